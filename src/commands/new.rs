//! `new`: starts a problem folder from files that are built into the binary.

use crate::files::atomic;
use crate::session::{Error, Result};
use std::path::Path;

/// Every file of the problems under `cases/`, `examples/` and `template/`, with its path in the
/// package.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Returns the folder and the name of each problem that `--from` accepts.
fn folders() -> impl Iterator<Item = (&'static str, &'static str)> {
    let folders = FILES
        .iter()
        .filter_map(|(path, _)| path.strip_suffix("problem.toml"));
    folders.filter_map(|folder| Some((folder, folder.split_terminator('/').nth(1)?)))
}

pub fn starting_points() -> impl Iterator<Item = &'static str> {
    folders().map(|(_, name)| name)
}

/// Returns the number of files written.
pub fn scaffold(folder: &Path, from: Option<&str>) -> Result<usize> {
    let is_free = folder
        .read_dir()
        .map_or(folder.symlink_metadata().is_err(), |mut entries| {
            entries.next().is_none()
        });
    if !is_free {
        return Err(Error::Usage(format!(
            "{} exists and is not an empty folder; choose another name",
            folder.display()
        )));
    }
    let named = folders().find(|&(_, name)| Some(name) == from);
    let prefix = named.map_or("template/", |(folder, _)| folder);
    let files: Vec<_> = FILES
        .iter()
        .filter_map(|&(path, bytes)| Some((folder.join(path.strip_prefix(prefix)?), bytes)))
        .collect();
    let files = Vec::from_iter(files.iter().map(|(path, bytes)| (path.as_path(), *bytes)));
    atomic::write_new_files(&files).map_err(|error| Error::Usage(error.to_string()))?;
    Ok(files.len())
}
