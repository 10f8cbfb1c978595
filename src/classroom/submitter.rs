//! Who submitted something, and which entries of the download are theirs.

use super::download::DownloadEntry;
use super::names::NamedProblems;
use super::platform::PlatformId;
use std::path::PathBuf;

/// A student or team, as named in the download.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Submitter {
    pub name: String,
    pub platform_id: Option<PlatformId>,
    /// Canvas's attachment number for one of the submitted files.
    pub attachment: Option<String>,
}

/// A file or folder of the download that belongs entirely to one student.
pub struct StudentEntry {
    pub entry: DownloadEntry,
    /// Its path among that student's files, without what the platform added to its name.
    pub own_path: PathBuf,
    pub named: NamedProblems,
    pub late: bool,
}

impl StudentEntry {
    /// Takes `entry` under its own name, as neither late nor for any particular problem.
    pub fn new(entry: &DownloadEntry) -> Self {
        Self {
            entry: entry.clone(),
            own_path: PathBuf::from(&entry.name),
            named: NamedProblems::default(),
            late: false,
        }
    }
}
