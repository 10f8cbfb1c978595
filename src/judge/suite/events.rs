//! The messages between minejudge and a suite's runner. They travel on a socket of their own, and
//! never on the program's output.
//!
//! minejudge first sends a random secret, the id of each wanted test, and an empty line. With no
//! id, the runner lists and runs every test. The runner reads all this before it loads the
//! student's code.
//!
//! Each line from the runner holds the secret and the fields of one [`RunnerEvent`], separated by
//! tabs. A line without the secret is ignored. In ids and fields, a line end, a tab and a backslash
//! are written as `\n`, `\t` and `\\`. After `enter`, `start` and `end`, the runner waits for one
//! byte, so that time and output are counted for the right test.

use crate::model::Visibility;
use crate::problem::{DiscoveredTest, SuiteTest};

#[derive(Debug)]
pub enum RunnerEvent {
    /// `test ID NAME FILE WEIGHT VISIBILITY`: the suite has this test.
    Listed(DiscoveredTest),
    /// `generates ID`: this method creates tests when it runs. Their ids start with its id.
    Generates(String),
    /// `enter PREFIX`: the runner loads or sets up the tests whose ids start with this text.
    Enter(String),
    /// `start ID`
    Start(String),
    /// `end OUTCOME MESSAGE TRACE SCORE`: the result of the running test. If no test is running, it
    /// is the result of all the tests that were entered last.
    End(TestReport),
    /// `missing PACKAGE`: Python lacks a package that the framework needs.
    MissingPackage(String),
    /// `done`
    Done,
}

/// What the framework says about a test.
#[derive(Clone, Debug)]
pub struct TestReport {
    pub outcome: TestOutcome,
    pub message: String,
    /// The stack trace, as the language's runtime would print it.
    pub trace: String,
    /// The points that the test awarded itself, if it gives partial credit.
    pub score: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestOutcome {
    Passed,
    FailedAssertion,
    Exception,
    /// The test exceeded a time limit that the suite itself sets.
    TimedOut,
    /// The test was skipped while it ran.
    Skipped,
    /// The test is switched off, and was skipped before it ran.
    Disabled,
}

pub fn request(secret: &str, ids: &[&str]) -> String {
    let line = |text: &str| {
        text.replace('\\', r"\\")
            .replace('\n', r"\n")
            .replace('\t', r"\t")
            + "\n"
    };
    [secret]
        .iter()
        .chain(ids)
        .chain([&""])
        .map(|text| line(text))
        .collect()
}

fn unescaped(field: &str) -> String {
    let pieces = field
        .split(r"\\")
        .map(|piece| piece.replace(r"\n", "\n").replace(r"\t", "\t"));
    Vec::from_iter(pieces).join("\\")
}

fn number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1e9).contains(number))
}

impl RunnerEvent {
    pub fn parse(line: &[u8], secret: &str) -> Option<Self> {
        let line = String::from_utf8_lossy(line.strip_prefix(secret.as_bytes())?);
        let fields = Vec::from_iter(line.split('\t').skip(1).map(unescaped));
        Some(
            match Vec::from_iter(fields.iter().map(String::as_str))[..] {
                ["test", id, name, file, weight, visibility] => Self::Listed(DiscoveredTest {
                    name: name.into(),
                    test: SuiteTest {
                        id: id.into(),
                        file: file.into(),
                    },
                    weight: number(weight),
                    visibility: match visibility {
                        "" | "visible" => Visibility::Visible,
                        "after_due_date" => Visibility::AfterDueDate,
                        "after_published" => Visibility::AfterPublished,
                        _ => Visibility::Hidden,
                    },
                }),
                ["generates", id] => Self::Generates(id.into()),
                ["enter", prefix] => Self::Enter(prefix.into()),
                ["start", id] => Self::Start(id.into()),
                ["end", outcome, message, trace, score] => Self::End(TestReport {
                    outcome: match outcome {
                        "passed" => TestOutcome::Passed,
                        "failed" => TestOutcome::FailedAssertion,
                        "timeout" => TestOutcome::TimedOut,
                        "skipped" => TestOutcome::Skipped,
                        "disabled" => TestOutcome::Disabled,
                        _ => TestOutcome::Exception,
                    },
                    message: message.into(),
                    trace: trace.into(),
                    score: number(score).or(score.starts_with('-').then_some(0.0)),
                }),
                ["missing", package] => Self::MissingPackage(package.into()),
                ["done"] => Self::Done,
                _ => return None,
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_id_survives_the_round_trip_and_a_line_needs_the_secret() {
        for id in ["a", "a\tb\n", r"a\n\\t\", "한글[1]"] {
            let sent = request("s3", &[id]);
            let line = format!("s3\tstart\t{}", sent.lines().nth(1).unwrap());
            assert!(
                matches!(RunnerEvent::parse(line.as_bytes(), "s3"), Some(RunnerEvent::Start(read)) if read == id)
            );
            assert!(RunnerEvent::parse(line.as_bytes(), "s4").is_none());
        }
    }
}
