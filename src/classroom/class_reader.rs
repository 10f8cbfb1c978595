//! The settings with which a download is read.

use crate::problem::Problem;
use encoding_rs::Encoding;
use std::path::Path;

/// Whether a download contains the work of a whole class or of one student.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DownloadScope {
    Class,
    OneStudent,
}

/// The settings for reading a download. Its `read` method returns the class.
pub struct ClassReader<'a> {
    pub scope: DownloadScope,
    pub problems: &'a [Problem],
    /// The encoding of file names and sheets that are not UTF-8.
    pub encoding: &'static Encoding,
    pub roster: Option<&'a Path>,
    pub adjust: Option<&'a Path>,
    /// An empty private folder. Zip files are unpacked into it; the caller removes it.
    pub temp_dir: &'a Path,
}
