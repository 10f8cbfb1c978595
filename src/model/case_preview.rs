//! What a case gives and asks for, as the teacher's page shows it.

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct CasePreview {
    pub problem: String,
    pub name: String,
    pub hidden: bool,
    pub command: Option<String>,
    /// What it asks for beside the answer, each in a phrase.
    pub demands: Vec<String>,
    /// The names of the files in the program's work folder.
    pub files: Vec<String>,
    pub input: FilePreview,
    /// Absent where there is no such file, as under an interactor.
    pub answer: Option<FilePreview>,
}

#[derive(Clone, Debug, Serialize)]
pub enum FilePreview {
    Whole(String),
    /// The start, and the size of the whole file in bytes.
    Cut {
        text: String,
        size: u64,
    },
    Unreadable {
        reason: String,
    },
}
