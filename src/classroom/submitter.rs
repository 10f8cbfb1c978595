//! Who submitted something, and which files and folders of the download belong to that submitter.

use super::brightspace::AttemptTime;
use super::download::DownloadEntry;
use super::names::ProblemsInPath;
use super::platform::LmsUserId;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A student or team, as named in the download.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Submitter {
    pub name: String,
    pub platform_id: Option<LmsUserId>,
    /// Canvas's attachment number for one of the submitted files.
    pub attachment: Option<String>,
    /// Brightspace's number for the user. No roster has it, so it only keeps namesakes apart.
    pub brightspace_user: Option<String>,
}

/// A file or folder of the download that belongs entirely to one student.
pub struct SubmittedEntry {
    pub entry: DownloadEntry,
    /// The entry's path within the student's submission, without the text that Canvas or Moodle
    /// added to the name.
    pub own_path: PathBuf,
    pub named: ProblemsInPath,
    pub late: bool,
    /// When the entry was submitted, if the download has every attempt.
    pub time: Option<AttemptTime>,
}

impl SubmittedEntry {
    /// Wraps `entry` and keeps its name unchanged. The result is not marked as late, and is not
    /// assigned to a problem.
    pub fn new(entry: &DownloadEntry) -> Self {
        Self {
            entry: entry.clone(),
            own_path: PathBuf::from(&entry.name),
            named: ProblemsInPath::default(),
            late: false,
            time: None,
        }
    }
}
