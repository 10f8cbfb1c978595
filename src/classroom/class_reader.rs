//! The settings for reading a download, which is the folder or zip file of the students'
//! submissions.

use crate::problem::Problem;
use encoding_rs::Encoding;
use std::path::{Path, PathBuf};

/// Whether a download contains the work of a whole class or of one student.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DownloadScope {
    Class,
    OneStudent,
}

/// The settings for reading a download of submissions. The `read` method returns the
/// [`ClassDownload`].
pub struct DownloadReader<'a> {
    pub scope: DownloadScope,
    pub problems: &'a [Problem],
    /// The encoding of file names and sheets that are not UTF-8.
    pub encoding: &'static Encoding,
    pub roster: Option<&'a Path>,
    pub adjust: &'a [PathBuf],
    /// An empty private folder that zip files are unpacked into. The caller removes the folder.
    pub temp_dir: &'a Path,
}
