//! The verdicts and their fixed codes.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "PE")]
    PresentationError,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// Judging failed. This is not the contestant's fault, so the result has no score.
    #[serde(rename = "JE")]
    JudgeError,
    #[serde(rename = "SKIP")]
    Skipped,
    #[serde(rename = "MISSING")]
    Missing,
}

impl Verdict {
    /// Returns whether this is TLE or OLE, which an endless loop gets.
    pub fn is_over_limit(self) -> bool {
        matches!(self, Self::TimeLimit | Self::OutputLimit)
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::PresentationError => "PE",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Skipped => "SKIP",
            Self::Missing => "MISSING",
        }
    }

    /// Returns the verdict in words, for readers who do not know its code.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::PresentationError => "presentation error",
            Self::WrongAnswer => "wrong answer",
            Self::TimeLimit => "time limit exceeded",
            Self::MemoryLimit => "memory limit exceeded",
            Self::OutputLimit => "output limit exceeded",
            Self::RuntimeError => "runtime error",
            Self::CompileError => "compile error",
            Self::JudgeError => "judge error",
            Self::Skipped => "not run",
            Self::Missing => "nothing handed in",
        }
    }

    /// Whether the verdict says something about the program, which JE and SKIP do not.
    pub fn is_conclusive(self) -> bool {
        !matches!(self, Self::JudgeError | Self::Skipped)
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
