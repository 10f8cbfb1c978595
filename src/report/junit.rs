//! JUnit XML: a `testsuite` for each result, a `testcase` for each case.

use super::{figures::Score, table::plain_explanation, verification, view::CaseView};
use crate::model::{Audience, VerifyFault};
use crate::model::{CaseResult, Report, SubmissionResult, Verdict};
use askama::Template;
use std::{
    borrow::Cow,
    io::{self, Write},
};

#[derive(Template)]
#[template(path = "junit.xml", whitespace = "preserve")]
struct JunitDocument<'a> {
    /// The reasons why verification failed. A fault that already appears in a solution's own
    /// `testsuite` is not repeated here.
    faults: Vec<String>,
    suites: Vec<TestSuite<'a>>,
    counts: TestCounts,
}

struct TestSuite<'a> {
    result: &'a SubmissionResult,
    cases: Cow<'a, [CaseResult]>,
    counts: TestCounts,
}

#[derive(Default)]
struct TestCounts {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    seconds: f64,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let suites: Vec<_> = report.results.iter().map(TestSuite::new).collect();
    let mut counts = TestCounts::of(suites.iter().flat_map(|suite| suite.cases.iter()));
    let is_in_suite = |fault: &&VerifyFault| matches!(fault, VerifyFault::UnexpectedResult { .. });
    let faults = match report.faults() {
        [] => verification::reasons(report),
        all => all
            .iter()
            .filter(|f| !is_in_suite(f))
            .map(ToString::to_string)
            .collect(),
    };
    counts.tests += faults.len();
    counts.failures += faults.len();
    JunitDocument {
        faults,
        suites,
        counts,
    }
    .write_into(out)?;
    writeln!(out)
}

impl<'a> TestSuite<'a> {
    fn new(result: &'a SubmissionResult) -> Self {
        let mut cases = Cow::from(&result.cases);
        if let Some(expected) = &result.expected {
            // Under `verify` a wrong solution is supposed to fail, so only an unexpected result is
            // a failure.
            if !expected.met {
                let verdict = Some(result.verdict).filter(|verdict| verdict.is_failure());
                let verdict = verdict.unwrap_or(Verdict::WrongAnswer);
                let message = format!(
                    "{}: {}: {} {}",
                    verification::NOT_VERIFIED,
                    result.problem,
                    result.submission,
                    expected.message
                );
                let stand_in = CaseResult::not_run("expectation", verdict, message);
                cases.to_mut().push(stand_in);
            } else {
                let failed = cases.to_mut().iter_mut();
                let failed = failed.filter(|case| case.verdict.is_failure());
                failed.for_each(|case| case.verdict = Verdict::Accepted);
            }
        // The submission failed although none of its cases did. A failing test is added, because CI
        // would otherwise treat the suite as passed.
        } else if result.verdict.is_failure() && !cases.iter().any(|case| case.verdict.is_failure())
        {
            let stand_in = CaseResult::not_run("submission", result.verdict, &result.message);
            cases.to_mut().push(stand_in);
        }
        Self {
            result,
            counts: TestCounts::of(cases.iter()),
            cases,
        }
    }
}

impl TestCounts {
    fn of<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Self {
        let mut counts = Self::default();
        for case in cases {
            counts.tests += 1;
            counts.seconds += case.wall().as_secs_f64();
            match case.verdict {
                Verdict::Accepted => {}
                Verdict::Skipped => counts.skipped += 1,
                Verdict::JudgeError => counts.errors += 1,
                _ => counts.failures += 1,
            }
        }
        counts
    }
}

fn headline(case: &CaseResult) -> &str {
    let first_line = case.message.lines().next();
    first_line.unwrap_or(case.verdict.meaning())
}

fn explanation(case: &CaseResult) -> String {
    plain_explanation(&CaseView::new(case, Audience::Staff))
}
