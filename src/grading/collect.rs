//! `--collect`: copies the matched sources to `PROBLEM/STUDENT/…`, where plagiarism detectors
//! expect them.
//!
//! A hidden file in the folder lists each file's digest. With that list, the next run replaces the
//! files that this run wrote, and keeps any file that somebody has added or edited.

use super::class::{ClassSubmissions, StudentProgram};
use crate::files::atomic::{self, IfExists};
use crate::files::{Blob, Digest};
use crate::session::{Error, Result};
use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

const LIST: &str = ".minejudge-collected.json";

type FileDigests = BTreeMap<PathBuf, Option<Digest>>;

pub struct SourceExport<'a> {
    folder: &'a Path,
    files: BTreeMap<PathBuf, &'a Blob>,
    /// The files that an earlier run wrote, and that have not changed since.
    earlier: FileDigests,
}

fn folder_name(label: &str) -> String {
    let name = label.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_");
    let name = &name[..name.floor_char_boundary(200)];
    // A plagiarism detector would skip a hidden folder, and would read a name such as `-l` as a
    // command-line option.
    match name.starts_with(['.', '-']) || name.is_empty() {
        true => format!("_{name}"),
        false => name.into(),
    }
}

fn layout(class: &ClassSubmissions) -> BTreeMap<PathBuf, &Blob> {
    let (mut laid_out, mut programs, mut taken) = (BTreeMap::new(), HashSet::new(), HashSet::new());
    for StudentProgram {
        student,
        problem,
        entry,
        files: own,
    } in class.programs()
    {
        // A team's program is written only once. Otherwise the members would be reported for
        // copying from each other.
        if !programs.insert((problem, entry)) {
            continue;
        }
        let team = student
            .submitted
            .submitter
            .as_ref()
            .filter(|_| student.is_in_team);
        let name = folder_name(team.map_or(&student.label, |team| &team.name));
        let mut home = Path::new(&folder_name(&class.problems[problem].spec.name)).join(name);
        while !taken.insert(home.to_string_lossy().to_lowercase()) {
            home.as_mut_os_string().push("_");
        }
        let mut around = Path::new(&own[0].name).ancestors().skip(1);
        let top = around.find(|top| {
            own.iter()
                .all(|file| Path::new(&file.name).starts_with(top))
        });
        for file in &own {
            let below = Path::new(&file.name)
                .iter()
                .skip(top.map_or(0, |top| top.iter().count()));
            laid_out.insert(home.join(below.collect::<PathBuf>()), &file.blob);
        }
    }
    laid_out
}

impl<'a> SourceExport<'a> {
    /// Works out where each file goes. Fails if that would overwrite a file that minejudge did not
    /// write.
    pub fn plan(class: &'a ClassSubmissions, folder: &'a Path) -> Result<Self> {
        let list = fs::read(folder.join(LIST)).unwrap_or_default();
        let mut earlier: FileDigests = serde_json::from_slice(&list).unwrap_or_default();
        earlier.retain(|path, digest| {
            let is_inside = path
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            is_inside && digest.is_some() && Blob::at(folder.join(path)).digest() == *digest
        });
        let files = layout(class);
        for (path, blob) in files
            .iter()
            .filter(|(path, _)| !earlier.contains_key(*path))
        {
            let there = Blob::at(folder.join(path));
            if there.exists() && there.digest() != blob.digest() {
                let path = there.display_path();
                return Err(Error::Usage(format!(
                    "--collect would overwrite {path}; move it, or choose another folder"
                )));
            }
        }
        Ok(Self {
            folder,
            files,
            earlier,
        })
    }

    pub fn write(&self) -> Result<()> {
        self.replace().map_err(|error| {
            Error::Usage(format!(
                "cannot write into {}: {error}",
                self.folder.display()
            ))
        })
    }

    fn replace(&self) -> io::Result<()> {
        for path in self
            .earlier
            .keys()
            .filter(|path| !self.files.contains_key(*path))
        {
            fs::remove_file(self.folder.join(path))?;
            let around = path
                .ancestors()
                .skip(1)
                .filter(|path| path.file_name().is_some());
            for folder in around {
                // This removes the folder only if it is empty.
                let _ = fs::remove_dir(self.folder.join(folder));
            }
        }
        let mut written = FileDigests::new();
        for (path, blob) in &self.files {
            if self.earlier.get(path) != Some(&blob.digest()) {
                atomic::write(&self.folder.join(path), IfExists::Replace, |out| {
                    io::copy(&mut blob.open()?, out).map(drop)
                })?;
            }
            written.insert(path.clone(), blob.digest());
        }
        atomic::write(&self.folder.join(LIST), IfExists::Replace, |out| {
            Ok(serde_json::to_writer(out, &written)?)
        })
    }
}
