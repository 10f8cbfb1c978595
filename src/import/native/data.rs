//! The folders whose files programs are given, and the check that no secret is among them.

use crate::files::clutter::is_system_file;
use crate::files::{Blob, NamedBlob};
use crate::problem::{Document, JuryProgram, ProblemDraft, Result};
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use toml::Spanned;
use walkdir::WalkDir;

const MAX_FILES: usize = 1000;
const MAX_LEVELS: usize = 16;

/// A path that stays inside the folder that it starts from, without any `./`.
pub fn inner_path(written: &str, outer: &str) -> Result<PathBuf, String> {
    if written.contains(['\\', '\0']) {
        return Err("write the path with `/` between its folders".into());
    }
    let parts = Path::new(written).components();
    let parts = parts.filter(|part| *part != Component::CurDir);
    match parts
        .clone()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        true => Ok(parts.collect()),
        false => Err(format!(
            "`{written}` leaves {outer}; write a path inside it"
        )),
    }
}

/// A path from the problem's folder, which no link leads out of.
pub fn in_problem(root: &Path, written: &str) -> Result<PathBuf, String> {
    let path = root.join(inner_path(written, "the problem's folder")?);
    require_inside(root, &path).map(|()| path)
}

fn require_inside(root: &Path, path: &Path) -> Result<(), String> {
    let real = path.ancestors().find_map(|path| path.canonicalize().ok());
    match real.zip(root.canonicalize().ok()) {
        Some((real, root)) if !real.starts_with(&root) => Err(format!(
            "{} is a link that leaves the problem's folder; copy what it leads to",
            path.display()
        )),
        _ => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    EveryCase,
    SomeCases,
}

struct Folder {
    path: PathBuf,
    files: Vec<NamedBlob>,
    audience: Audience,
    span: Range<usize>,
}

#[derive(Default)]
pub struct DataFolders(Vec<Folder>);

fn list(root: &Path, folder: &Path) -> Result<Vec<NamedBlob>, String> {
    if !folder.is_dir() {
        return Err(format!("there is no folder {}", folder.display()));
    }
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name();
    let mut files = Vec::new();
    for (count, entry) in (walk
        .into_iter()
        .filter_entry(|entry| !is_system_file(entry.file_name())))
    .enumerate()
    {
        let entry = entry.map_err(|error| error.to_string())?;
        if count == MAX_FILES || entry.depth() > MAX_LEVELS {
            return Err(format!(
                "the folder has more than {MAX_FILES} files or {MAX_LEVELS} levels"
            ));
        }
        require_inside(root, entry.path())?;
        if entry.file_type().is_file() {
            files.push(NamedBlob {
                name: entry.relative_path().to_string_lossy().into_owned(),
                blob: Blob::at(entry.path()),
            });
        }
    }
    Ok(files)
}

/// By their real paths, with the words for each.
fn secrets(problem: &ProblemDraft, manifest: &Path) -> HashMap<PathBuf, String> {
    let mut secrets = vec![(manifest, "problem.toml".to_owned())];
    if let Some(JuryProgram::Program(reference)) = &problem.tools.reference {
        secrets.push((&reference.path, "the reference".into()));
    }
    for example in &problem.tools.examples {
        secrets.push((
            &example.program.path,
            format!("the example {}", example.name),
        ));
    }
    for case in &problem.spec.cases {
        let written = case.expectation.writes.iter().map(|file| &file.blob);
        let answers = written
            .chain([case.answer()])
            .map(|blob| (blob, "an answer"));
        for (blob, what) in [(case.input(), "the input")].into_iter().chain(answers) {
            if !blob.is_inline() {
                secrets.push((blob.path(), format!("{what} of the case `{}`", case.name)));
            }
        }
    }
    let real = |(path, what): (&Path, String)| Some((path.canonicalize().ok()?, what));
    secrets.into_iter().filter_map(real).collect()
}

impl DataFolders {
    /// The files of the folder that a key names, or none without the key.
    pub fn read(
        &mut self,
        key: &Option<Spanned<String>>,
        audience: Audience,
        document: &Document,
        root: &Path,
    ) -> Result<Vec<NamedBlob>> {
        let Some(key) = key else {
            return Ok(Vec::new());
        };
        let blame = |what| document.error(key.span(), what);
        let path = in_problem(root, key.get_ref()).map_err(blame)?;
        if let Some(known) =
            (self.0.iter()).find(|known| known.path == path && known.audience == audience)
        {
            return Ok(known.files.clone());
        }
        let files = list(root, &path).map_err(blame)?;
        self.0.push(Folder {
            path,
            files: files.clone(),
            audience,
            span: key.span(),
        });
        Ok(files)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().map(|folder| &folder.path)
    }

    pub fn holds(&self, file: &Path) -> bool {
        self.paths().any(|folder| file.starts_with(folder))
    }

    pub fn require_no_secret(&self, problem: &ProblemDraft, document: &Document) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let secrets = secrets(problem, document.path());
        let own = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, folder)| folder.audience == Audience::SomeCases);
        let own: HashMap<PathBuf, usize> = own
            .filter_map(|(at, folder)| Some((folder.path.canonicalize().ok()?, at)))
            .collect();
        for (at, folder) in self.0.iter().enumerate() {
            let top = folder.path.canonicalize().unwrap_or_default();
            for file in &folder.files {
                let real = file.blob.path().canonicalize().unwrap_or_default();
                let secret = real.ancestors().find_map(|path| match own.get(path) {
                    // A case may be given a part of what another is given.
                    Some(&owner) if owner != at && (path == top || !top.starts_with(path)) => {
                        Some("one of another case's files")
                    }
                    _ => secrets.get(path).map(String::as_str),
                });
                if let Some(what) = secret {
                    let what = format!(
                        "programs can read all of this folder, and its {} is {what}; give them a folder of their own",
                        file.name
                    );
                    return Err(document.error(folder.span.clone(), what));
                }
            }
        }
        Ok(())
    }
}
