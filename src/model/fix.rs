//! What `--find-fix` reports about one program.

use serde::{Deserialize, Serialize};

/// One line of a source before and after an edit, as reports show it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EditedLine {
    pub file: String,
    pub line: usize,
    pub before: String,
    /// It is empty if the line's only statement is removed, and has two lines if one is added.
    pub after: String,
    /// Describes the edit as an instruction, such as "change `<` to `<=`". Programs that need the
    /// same fix have the same summary.
    pub summary: String,
}

/// An edit that makes a program pass every case, but does not make it right.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RejectedFix {
    pub change: EditedLine,
    /// The start of a new input that the edited program fails. It is `None` if the program passes
    /// those too, but has a memory error or reads an uninitialised variable.
    pub input: Option<String>,
}

/// How the search for an edit that makes a program pass has ended. Only staff may see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FixSearchResult {
    Found {
        fix: EditedLine,
        tried: usize,
        /// The number of inputs, other than the cases, on which the edited program agrees with the
        /// reference.
        new_inputs: usize,
    },
    NotFound {
        tried: usize,
        /// The number of edits that there are, which is more than `tried` if the search ran out of tries.
        possible: usize,
        /// The first edit that passed every case but failed a further check.
        rejected: Option<RejectedFix>,
    },
    /// The program is in a language that is not edited, or has no line that can be edited.
    NoEdits,
    /// The program passed every case when it was run again, so any edit would seem to fix it.
    PassesUnchanged,
}

impl FixSearchResult {
    pub fn fix(&self) -> Option<&EditedLine> {
        match self {
            Self::Found { fix, .. } => Some(fix),
            _ => None,
        }
    }

    pub fn tried(&self) -> usize {
        match *self {
            Self::Found { tried, .. } | Self::NotFound { tried, .. } => tried,
            Self::NoEdits | Self::PassesUnchanged => 0,
        }
    }
}
