//! Finds the programs that differ only in comments and white space.

use super::class::{ClassSubmissions, StudentProgram};
use crate::engine::Engine;
use crate::files::archive::{self, ArchiveLimits};
use crate::files::{Blob, Digest};
use crate::language::is_header;
use crate::language::notebook::is_notebook;
use crate::model::{Bytes, DuplicateGroup};
use crate::problem::{Problem, ProgramPath, ProgramRole};
use crate::program::resolve::fingerprint;
use crate::session::{Error, Result};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The folders, inside a problem, that may hold its starter code.
const STARTER_FOLDERS: [&str; 2] = ["starter", "attachments"];
const STARTER_ZIP_LIMITS: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(128),
    entries: 20_000,
};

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

/// Lists the files at `path`, with the contents of each zip file in its place. The zip files are
/// unpacked into new folders inside `temp_dir`.
fn unpacked_files(path: &Path, temp_dir: &Path) -> Result<Vec<(String, Blob)>> {
    let mut files = Vec::new();
    for (name, blob) in listed_files(path)? {
        if !name.to_lowercase().ends_with(".zip") {
            files.push((name, blob));
            continue;
        }
        let zip = if path.is_dir() {
            &path.join(name)
        } else {
            path
        };
        let unpack = || {
            let folder = tempfile::tempdir_in(temp_dir)?.keep();
            archive::unpack(zip, &folder, encoding_rs::UTF_8, STARTER_ZIP_LIMITS).map(|()| folder)
        };
        match unpack() {
            Ok(folder) => files.extend(listed_files(&folder)?),
            // In a folder, a zip file may be data that no program is compared with.
            Err(_) if path.is_dir() => {}
            Err(error) => {
                let what = format!("--starter {}: {error}", path.display());
                return Err(Error::Usage(what));
            }
        }
    }
    Ok(files)
}

impl StarterCode {
    pub fn read(paths: &[PathBuf], problems: &[Problem], engine: &Engine) -> Result<Self> {
        let (mut files, temp_dir) = (Vec::new(), engine.new_temp_dir()?);
        for path in paths {
            path.metadata()
                .map_err(|error| Error::Usage(format!("--starter {}: {error}", path.display())))?;
            let found = unpacked_files(path, temp_dir.path())?;
            let is_source = |(name, _): &(String, Blob)| {
                is_header(name)
                    || is_notebook(name)
                    || (problems.iter()).any(|p| p.spec.languages.of_file(name).is_some())
            };
            if !found.iter().any(is_source) {
                engine.warn(&format!(
                    "--starter {} holds no source file; name a source file, a folder or a zip file",
                    path.display()
                ));
            }
            files.extend(found);
        }
        for problem in problems {
            let folders = STARTER_FOLDERS.map(|name| problem.root.join(name));
            files.extend(
                folders
                    .iter()
                    .filter_map(|folder| unpacked_files(folder, temp_dir.path()).ok())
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

/// A program, with the sorted fingerprints of those of its files that are not starter code.
pub struct ProgramFingerprints<'a> {
    pub program: StudentProgram<'a>,
    pub own_code: Vec<String>,
}

pub fn fingerprints<'a>(
    class: &'a ClassSubmissions,
    starter: &StarterCode,
    engine: &Engine,
) -> Vec<ProgramFingerprints<'a>> {
    engine.map(class.programs(), |program| {
        let files = program.files.iter();
        let all = files.filter_map(|file| fingerprint(&file.name, &file.blob));
        let own = all.filter(|print| !starter.0.contains(print));
        let mut own_code: Vec<String> = own.map(|print| print.to_string()).collect();
        own_code.sort();
        ProgramFingerprints { program, own_code }
    })
}

/// Returns the groups of students whose programs are duplicates, ordered by problem and then by
/// student.
pub fn find(class: &ClassSubmissions, programs: &[ProgramFingerprints]) -> Vec<DuplicateGroup> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for (at, ProgramFingerprints { program, own_code }) in programs.iter().enumerate() {
        if !own_code.is_empty() {
            let group = groups.entry((program.problem, own_code)).or_default();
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
