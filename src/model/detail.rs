//! What explains one failed case. Every part is bounded in size when it is made.

use super::Hint;
use serde::{Deserialize, Serialize};

/// Apart from `difference`, the text is raw: each format escapes it for its own medium.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailureDetail {
    pub difference: Option<OutputDiff>,
    /// For answers numbered `#k`: "47 of 50 match; #3, #17 and #40 differ".
    pub tally: Option<String>,
    /// Where only parts of the output count: those of the answer, and those of the output.
    pub looked_for: Option<String>,
    pub found: Option<String>,
    /// The command line, for a case with arguments or a shell line.
    pub command: Option<String>,
    /// The names of the files that the case puts into the work folder.
    pub files: Option<String>,
    /// The whole input, when it is small.
    pub input: Option<String>,
    /// Where there is no diff: the start of the output, or its end if the program did not end well.
    pub output: Option<String>,
    /// The last lines of standard error.
    pub stderr: Option<String>,
    /// The last lines exchanged with an interactor, each labelled with who wrote it.
    pub dialogue: Option<String>,
    pub hints: Vec<Hint>,
    /// A shell command that judges only this case again.
    pub rerun: Option<String>,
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
    /// Whether this piece differs from the other side.
    pub marked: bool,
}
