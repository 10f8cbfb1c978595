//! A preview of a case's input and answer, for the teacher's page.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct CasePreview {
    pub problem: String,
    pub name: String,
    pub hidden: bool,
    pub command: Option<String>,
    /// A phrase for each of the case's assertions.
    pub assertions: Vec<String>,
    /// The names of the files in the program's work folder.
    pub files: Vec<String>,
    pub input: FilePreview,
    /// `None` if there is no answer file, as in an interactive problem.
    pub answer: Option<FilePreview>,
}

#[derive(Clone, Debug, Serialize)]
pub enum FilePreview {
    Whole(String),
    /// The start of the file, and the whole file's size in bytes.
    Cut {
        text: String,
        size: u64,
    },
    Unreadable {
        reason: String,
    },
}
