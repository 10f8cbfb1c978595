//! Finds the programs that differ only in comments and white space.

use super::class::ClassSubmissions;
use crate::engine::Engine;
use crate::files::{Blob, Digest};
use crate::model::DuplicateGroup;
use crate::problem::{Problem, ProgramPath, ProgramRole};
use crate::program::resolve::fingerprint;
use crate::session::{Error, Result};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The folders, inside a problem, that may hold its starter code.
const STARTER_FOLDERS: [&str; 2] = ["starter", "attachments"];

/// The fingerprints of the files that the students were given.
pub struct StarterCode(HashSet<Digest>);

fn listed_files(path: &Path) -> Result<Vec<(String, Blob)>> {
    let sources = ProgramPath::at(path)
        .list(ProgramRole::Example)
        .map_err(Error::of_named_program)?;
    Ok(sources
        .files
        .into_iter()
        .map(|file| (file.name, file.blob))
        .collect())
}

impl StarterCode {
    pub fn read(paths: &[PathBuf], problems: &[Problem]) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            path.metadata()
                .map_err(|error| Error::Usage(format!("--starter {}: {error}", path.display())))?;
            files.extend(listed_files(path)?);
        }
        for problem in problems {
            let folders = STARTER_FOLDERS.map(|name| problem.root.join(name));
            files.extend(
                folders
                    .iter()
                    .filter_map(|folder| listed_files(folder).ok())
                    .flatten(),
            );
            let rules = &problem.spec.rules;
            let provided = rules
                .includes
                .values()
                .flatten()
                .chain(&rules.default_includes);
            files.extend(provided.map(|file| (file.name.clone(), file.blob.clone())));
        }
        Ok(Self(
            files
                .iter()
                .filter_map(|(name, blob)| fingerprint(name, blob))
                .collect(),
        ))
    }
}

/// Returns the groups of students whose programs are duplicates, ordered by problem and then by
/// student.
pub fn find(
    class: &ClassSubmissions,
    starter: &StarterCode,
    engine: &Engine,
) -> Vec<DuplicateGroup> {
    let fingerprinted = engine.map(class.programs(), |program| {
        let files = program.files.iter();
        let all = files.filter_map(|file| fingerprint(&file.name, &file.blob));
        let own = all.filter(|print| !starter.0.contains(print));
        let mut prints: Vec<String> = own.map(|print| print.to_string()).collect();
        prints.sort();
        (prints, program)
    });
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for (at, (prints, program)) in fingerprinted.into_iter().enumerate() {
        if !prints.is_empty() {
            let group = groups.entry((program.problem, prints)).or_default();
            group.push((at, &program.student.label, program.entry));
        }
    }
    // Team members who share one submitted file do not count as copying from each other.
    groups.retain(|_, group| group.iter().any(|(.., entry)| *entry != group[0].2));
    let mut groups: Vec<_> = groups
        .into_iter()
        .map(|((problem, _), group)| (problem, group))
        .collect();
    groups.sort();
    let copies = groups.into_iter().map(|(problem, group)| DuplicateGroup {
        problem: class.problems[problem].spec.name.clone(),
        students: group
            .into_iter()
            .map(|(_, label, _)| label.clone())
            .collect(),
    });
    copies.collect()
}
