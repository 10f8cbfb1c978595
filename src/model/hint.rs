//! Advice that comes with a failed case.

use super::{Bytes, SourceLocation};
use serde::{Deserialize, Serialize};

const STACK_ADVICE: &str = "look for recursion that is too deep or endless, or a large local array";
const FILE_ADVICE: &str =
    "but the input comes on standard input, as on a real judge; remove that line";

/// A likely reason for a failure, or a suggestion of what to try next. Unlike a `FailureCause`, a
/// hint has not been verified.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Hint {
    #[error("the expected output is not UTF-8; if it was saved as CP949, save it again as UTF-8")]
    AnswerNotUtf8,
    #[error("the expected output ends its lines with CR alone; save it with LF or CRLF")]
    AnswerHasLoneCr,
    /// A tolerance would accept the output. The text names that tolerance.
    #[error("{0}")]
    Tolerance(String),
    #[error("a stack overflow (the limit is {0}): {STACK_ADVICE}")]
    StackOverflow(Bytes),
    #[error("this may be a stack overflow (the limit is {0}): {STACK_ADVICE}")]
    PossibleStackOverflow(Bytes),
    #[error("most of the memory is stack, as in a stack overflow: {STACK_ADVICE}")]
    MemoryIsMostlyStack,
    #[error("--sanitize shows the line of a bad index, a bad pointer or a stack overflow")]
    TrySanitizers,
    /// Advice that is specific to the program's language, about a message that its runtime printed.
    #[error("{0}")]
    LanguageSpecific(String),
    #[error("if that module is a file of yours, give --solution the folder that holds both")]
    MissingModule,
    #[error("the command runs in a fresh folder; name your own files as \"$MINEJUDGE_CWD\"/NAME")]
    CommandInWorkDirectory,
    /// The sandbox blocked one of the user's own files. The text says how to allow it.
    #[error("{0}")]
    BlockedPath(String),
    #[error("the sandbox does not allow {0}, which the program called")]
    BlockedSystemCalls(String),
    #[error(
        "{location} opens the file {file}, {FILE_ADVICE}, or pass --input-file if the problem does use a file"
    )]
    OpensInputFile { location: String, file: String },
    #[error(r"{0} splits text at `\r\n`, but the input's lines end with `\n` alone; split at `\n`")]
    SplitsAtCrLf(SourceLocation),
    #[error("the program printed that to standard output instead")]
    PrintedToStdout,
    #[error("both sides were waiting; flush the output after each line")]
    FlushOutput,
}

impl Hint {
    /// Returns the hint without advice about the problem's files or minejudge's flags, which a
    /// student cannot change. Returns `None` if nothing else remains.
    pub fn for_student(&self) -> Option<String> {
        use Hint::*;
        match self {
            AnswerNotUtf8
            | AnswerHasLoneCr
            | Tolerance(_)
            | TrySanitizers
            | MissingModule
            | CommandInWorkDirectory
            | BlockedPath(_) => None,
            OpensInputFile { location, file } => {
                Some(format!("{location} opens the file {file}, {FILE_ADVICE}"))
            }
            _ => Some(self.to_string()),
        }
    }
}
