//! What reading a download depends on.

use crate::problem::Problem;
use encoding_rs::Encoding;
use std::path::Path;

/// Whose work a download holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Authors {
    Class,
    OneStudent,
}

pub struct Intake<'a> {
    pub authors: Authors,
    pub problems: &'a [Problem],
    /// Of names and sheets that are not UTF-8.
    pub encoding: &'static Encoding,
    pub roster: Option<&'a Path>,
    pub adjust: Option<&'a Path>,
    /// An empty private folder. Zip files are unpacked into it; the caller removes it.
    pub scratch: &'a Path,
}
