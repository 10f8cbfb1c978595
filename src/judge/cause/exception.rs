//! Reads the uncaught exception that a runtime prints when it ends a program.

use super::CrashDescription;
use crate::language::runtime_messages;
use crate::model::{CauseKind, SourceLocation, SourceText, innermost_call, printable, truncate};
use regex::Regex;
use std::sync::LazyLock;

/// Each pattern has the groups `name` and `message`. If it matches several times, the last match is
/// the original exception.
static REPORTS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    runtime_messages(|of| of.exception_patterns)
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
        .collect()
});

/// Plain explanations of the most common exceptions. Each key is the start of an exception's text.
const MEANINGS: [(&str, &str); 3] = [
    (
        "InputMismatchException",
        "the next value of the input is not of the type that it reads",
    ),
    (
        "ValueError: not enough values to unpack",
        "there are fewer values than names on the left",
    ),
    (
        "ValueError: too many values to unpack",
        "there are more values than names on the left",
    ),
];

pub struct UncaughtException<'a> {
    pub name: String,
    pub message: &'a str,
    /// The end of standard error, beginning where this exception's report begins.
    trace: &'a str,
    whole: &'a str,
}

pub fn find(stderr: &str) -> Option<UncaughtException<'_>> {
    // Most crashes print nothing, so returning early avoids the cost of compiling the regular
    // expressions.
    if stderr.is_empty() {
        return None;
    }
    let found = REPORTS
        .iter()
        .find_map(|report| report.captures_iter(stderr).last())?;
    Some(UncaughtException {
        name: found["name"].to_owned(),
        message: found
            .name("message")
            .map_or("", |message| message.as_str().trim()),
        trace: &stderr[found.get_match().start()..],
        whole: stderr,
    })
}

impl UncaughtException<'_> {
    pub fn location(&self, sources: &[SourceText]) -> Option<SourceLocation> {
        innermost_call(sources, self.trace).or_else(|| innermost_call(sources, self.whole))
    }

    /// Returns whether the runtime listed the calls that were running, which C and C++ do not.
    pub fn has_stack_trace(&self) -> bool {
        ["\n  File \"", "\n\tat ", "\n    at "]
            .iter()
            .any(|call| self.trace.contains(call))
    }

    fn meaning(&self, words: &str, is_call: bool) -> Option<&'static str> {
        let quoted = self.message.rsplit(['\'', '"']).nth(1).unwrap_or_default();
        let is_conversion = [
            "ValueError: invalid literal",
            "ValueError: could not convert",
            "NumberFormatException",
        ];
        if is_conversion.iter().any(|start| words.starts_with(start)) && quoted.trim().contains(' ')
        {
            return Some("that line has several values, so split it first");
        }
        let lacks_line = ["EOFError", "NoSuchElementException: No line"]
            .iter()
            .any(|start| words.starts_with(start));
        let lacks_value =
            words == "NoSuchElementException" && self.trace.contains("java.util.Scanner");
        if is_call && (lacks_line || lacks_value) {
            return Some(
                "the function gets its arguments as parameters, and there is no input to read",
            );
        } else if lacks_line || lacks_value {
            // This does not say that the input is too short, because another reader may have taken the rest.
            return Some("there is no input left to read");
        }
        let known = MEANINGS.iter().find(|(start, _)| words.starts_with(start));
        known.map(|(_, meaning)| *meaning)
    }

    /// `is_call` says whether the problem calls a function.
    pub(super) fn describe(&self, is_call: bool) -> CrashDescription {
        let words = match self.message {
            "" => self.name.clone(),
            message => format!("{}: {message}", self.name),
        };
        let shown = |text: &str| truncate(&printable(text), 160);
        let what = match self.name.as_str() {
            // These assertions are the bounds checks in the C++ library's containers.
            "Assertion" if self.message.contains("size()") && self.message.starts_with("__") => {
                return CrashDescription::new(
                    CauseKind::MemoryError,
                    "uses an index past the end of a container",
                );
            }
            "Assertion"
                if self.message.starts_with('!')
                    && self.message.ends_with("empty()")
                    && self.trace.starts_with('/') =>
            {
                return CrashDescription::new(
                    CauseKind::MemoryError,
                    "takes an element from an empty container",
                );
            }
            "Assertion" => format!("fails the assertion `{}`", shown(self.message)),
            "panic" => format!("panics with `{}`", shown(self.message)),
            _ => format!("raises `{}`", shown(&words)),
        };
        let meaning = self
            .meaning(&words, is_call)
            .map(|meaning| format!(": {meaning}"));
        CrashDescription::new(CauseKind::Exception, what + &meaning.unwrap_or_default())
    }
}
