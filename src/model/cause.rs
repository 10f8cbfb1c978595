//! The cause of a failure. A cause is a fact that was checked, and never a guess.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureCause {
    pub kind: CauseKind,
    /// One sentence for the student or contestant. It may quote the case's data.
    pub text: String,
    pub location: Option<SourceLocation>,
    #[serde(default)]
    pub line_role: CauseLineRole,
}

/// What the line that a cause names has to do with the failure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CauseLineRole {
    /// The program was running this line when it failed.
    #[default]
    Failing,
    /// The program failed elsewhere. For example, this line allocated the memory that was misused.
    Related,
}

/// A line in the submission's own source files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    pub file: String,
    pub line: usize,
}

/// The kinds of cause. If an output is wrong in several ways, the kind that comes first in this
/// list is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CauseKind {
    Exception,
    Assertion,
    MemoryError,
    DivisionByZero,
    UndefinedBehaviour,
    Uninitialised,
    VoidMain,
    Unportable,
    ExitCode,
    DoesNotEnd,
    ReturnsNothing,
    NoOutput,
    SameOutput,
    Unprintable,
    Overflow,
    NotANumber,
    Transposed,
    Shifted,
    Order,
    StopsEarly,
    Prompt,
    ExtraOutput,
    MissingOutput,
    Wording,
    Rounding,
    NumberFormat,
    LetterCase,
    Separator,
    WhiteSpace,
}

impl fmt::Display for SourceLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of {}", self.line, self.file)
    }
}

impl FailureCause {
    pub fn new(kind: CauseKind, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
            location: None,
            line_role: CauseLineRole::Failing,
        }
    }

    /// Returns this cause with a line that explains the failure, though the program failed elsewhere.
    pub fn with_related_line(self, location: SourceLocation) -> Self {
        Self {
            location: Some(location),
            line_role: CauseLineRole::Related,
            ..self
        }
    }

    /// Whether `other` only repeats this cause. That is so if it has the same kind, and has either
    /// the same location or no location.
    pub fn covers(&self, other: &Self) -> bool {
        self.kind == other.kind && (other.location.is_none() || other.location == self.location)
    }
}

impl CauseKind {
    /// Whether this kind means that the program computed the right answer, and only formatted it
    /// wrongly.
    pub fn is_presentation(self) -> bool {
        use CauseKind::*;
        matches!(
            self,
            VoidMain
                | ExitCode
                | Prompt
                | Wording
                | NumberFormat
                | LetterCase
                | Separator
                | WhiteSpace
        )
    }

    /// Returns a phrase that describes this kind of cause.
    pub fn title(self) -> &'static str {
        match self {
            Self::Exception => "an uncaught exception",
            Self::Assertion => "a failed assertion",
            Self::MemoryError => "a memory error",
            Self::DivisionByZero => "a division by zero",
            Self::UndefinedBehaviour => "undefined behaviour",
            Self::Uninitialised => "an uninitialised variable",
            Self::VoidMain => "`void main`",
            Self::Unportable => "code that is only for Windows",
            Self::ExitCode => "the exit code",
            Self::DoesNotEnd => "a program that does not end",
            Self::ReturnsNothing => "a function that returns nothing",
            Self::NoOutput => "no output",
            Self::SameOutput => "one output for every input",
            Self::Unprintable => "unprintable bytes",
            Self::Overflow => "an overflow",
            Self::NotANumber => "a value that is no number",
            Self::Transposed => "swapped rows and columns",
            Self::Shifted => "a shifted grid",
            Self::Order => "the order",
            Self::StopsEarly => "output that stops early",
            Self::Prompt => "prompts or other text",
            Self::ExtraOutput => "extra output",
            Self::MissingOutput => "missing output",
            Self::Wording => "wording",
            Self::Rounding => "rounding",
            Self::NumberFormat => "the format of numbers",
            Self::LetterCase => "letter case",
            Self::Separator => "separators",
            Self::WhiteSpace => "white space",
        }
    }
}
