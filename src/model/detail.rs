//! The details that explain one failed case. Each text is cut to a maximum size when it is created.

use super::{Bytes, Hint};
use serde::{Deserialize, Serialize};

/// Apart from `difference`, these texts are not escaped. Each output format escapes them itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailureDetail {
    pub difference: Option<OutputDiff>,
    /// For answers that are numbered `#k`, a text such as "47 of 50 match; #3, #17 and #40 differ".
    pub tally: Option<String>,
    /// If only selected text of the output is compared, such as its numbers, this is the text
    /// selected from the answer. `found` is the text selected from the output.
    pub looked_for: Option<String>,
    pub found: Option<String>,
    /// The command line or the call, unless the program only reads an input and prints an answer.
    pub command: Option<String>,
    #[serde(default)]
    pub command_kind: CommandKind,
    /// The names of the files that the case puts into the work folder.
    pub files: Option<String>,
    /// The whole input, if it is small.
    pub input: Option<String>,
    /// The start of an input that is not small, and of the data files that the run refers to.
    #[serde(default)]
    pub file_excerpts: Vec<CaseFileExcerpt>,
    /// An excerpt of the output, set if there is no diff. It is the start of the output, or the end
    /// if the program crashed or was stopped.
    pub output: Option<String>,
    /// The last lines of standard error.
    pub stderr: Option<String>,
    /// The last lines exchanged with an interactor, each labelled with who wrote it.
    pub dialogue: Option<String>,
    /// What a test framework reports about a failed test: its whole message, and the stack trace.
    pub test_report: Option<String>,
    pub hints: Vec<Hint>,
    /// A shell command that judges only this case again.
    pub rerun: Option<String>,
}

/// What the command of a case starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CommandKind {
    #[default]
    Program,
    /// The problem's driver, which calls the student's code.
    Driver,
    /// The student's function, so the command is a call and not a command line.
    Function,
}

/// The text of one of a case's files, or its start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseFileExcerpt {
    /// The name in the work directory, or `None` for the input.
    pub name: Option<String>,
    pub text: String,
    /// The size of the whole file, if `text` is only its start.
    pub cut_from: Option<Bytes>,
}

/// Where the output first differs from the answer, and the lines around that place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputDiff {
    pub line: u64,
    pub column: u64,
    pub rows: Vec<DiffRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffRow {
    pub side: DiffSide,
    pub line: u64,
    pub spans: Vec<DiffSpan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffSide {
    Both,
    Expected,
    Actual,
}

/// A piece of a line, with its invisible characters already made visible.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffSpan {
    pub text: String,
    /// Whether this piece is highlighted as a difference between the output and the answer.
    pub marked: bool,
}
