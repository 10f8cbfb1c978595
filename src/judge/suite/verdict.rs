//! Turns the record of one test into the result of its case.

use super::events::{TestOutcome, TestReport};
use super::process::{TestEnding, TestRecord};
use crate::judge::result::case_result;
use crate::judge::run::ProgramRun;
use crate::judge::setup::RunSetup;
use crate::judge::verdict::{self, Judgement};
use crate::model::{
    CaseResult, CauseKind, CheckerScore, FailureCause, FailureDetail, FailureSignature, Verdict,
    innermost_call, last_lines, truncate,
};
use crate::problem::{Case, round_score};
use crate::program::Program;

const MAX_REPORT_LINES: usize = 40;
const NOT_COMPILED: &str = "this test does not compile with your code";

fn one_line(message: &str) -> String {
    truncate(&Vec::from_iter(message.split_whitespace()).join(" "), 300)
}

/// Returns the start of a framework's report, or `None` if it is empty.
fn shortened(report: &str) -> Option<String> {
    let mut all = report.trim_matches('\n').lines();
    let mut lines = Vec::from_iter(
        all.by_ref()
            .take(MAX_REPORT_LINES)
            .map(|line| truncate(line, 300)),
    );
    lines.extend(all.next().map(|_| "[the rest is not shown]".into()));
    Some(lines.join("\n")).filter(|text| !text.is_empty())
}

fn not_compiled(error: &str, program: &Program) -> Judgement {
    let message = program
        .explain_missing_symbol(error)
        .unwrap_or(NOT_COMPILED.into());
    let mut judgement = Judgement::new(Verdict::RuntimeError, message);
    judgement.detail.test_report = shortened(error);
    judgement
}

/// Returns the result of a test whose whole file does not compile with the program.
pub fn of_uncompiled_file(case: &Case, program: &Program) -> Option<CaseResult> {
    let error = program
        .uncompiled_tests
        .files
        .get(&case.invocation.test.as_ref()?.file)?;
    Some(unrun_failure(case, not_compiled(error, program)))
}

/// Returns the result of a test whose build failed with these errors.
pub fn of_failed_build(case: &Case, errors: &str) -> CaseResult {
    let mut judgement = Judgement::new(Verdict::RuntimeError, NOT_COMPILED);
    judgement.detail.test_report = shortened(errors);
    unrun_failure(case, judgement)
}

fn unrun_failure(case: &Case, judgement: Judgement) -> CaseResult {
    CaseResult {
        failure: Some(FailureSignature {
            case_bytes: case.invocation.size(),
            behaviour: NOT_COMPILED.into(),
        }),
        detail: Some(Box::new(judgement.detail)),
        ..CaseResult::not_run(&case.name, judgement.verdict, judgement.message)
    }
}

fn failed_assertion(message: &str, trace: &str, program: &Program) -> Judgement {
    let location = innermost_call(&program.sources, trace);
    let text = match &location {
        Some(place) => format!("An assertion fails, by way of {place}."),
        None => "An assertion of the test fails.".into(),
    };
    Judgement {
        cause: Some(FailureCause {
            location,
            ..FailureCause::new(CauseKind::Assertion, text)
        }),
        ..Judgement::new(Verdict::WrongAnswer, message)
    }
}

/// Applies the points that a test has awarded itself. As in Gradescope, they count even if the test
/// then fails, and a test that awards less than its weight is not passed.
fn add_partial_credit(judgement: &mut Judgement, score: f64, case: &Case) {
    let Some(weight) = case.expectation.full_score.filter(|&weight| weight > 0.0) else {
        return;
    };
    judgement.award = Some(CheckerScore::Credit(score / weight));
    if score < weight && judgement.verdict == Verdict::Accepted {
        judgement.verdict = Verdict::WrongAnswer;
        judgement.message = format!("the test awards {} of {weight} points", round_score(score));
    }
}

fn of_report(report: &TestReport, run: &ProgramRun, trace: &str) -> Judgement {
    let message = one_line(&run.program.with_original_names(&report.message));
    let mut judgement = match report.outcome {
        TestOutcome::Passed => Judgement::new(Verdict::Accepted, ""),
        TestOutcome::FailedAssertion => failed_assertion(&message, trace, run.program),
        TestOutcome::Exception => {
            verdict::reported_out_of_memory(&run.limits, &format!("\n{message}"))
                .unwrap_or_else(|| Judgement::new(Verdict::RuntimeError, message))
        }
        TestOutcome::TimedOut => Judgement::new(Verdict::TimeLimit, message),
        TestOutcome::Skipped | TestOutcome::Disabled => {
            let what =
                format!("the test is skipped with your code, so it earns nothing: {message}");
            Judgement::new(Verdict::WrongAnswer, what.trim_end_matches(": "))
        }
    };
    judgement.detail.test_report = shortened(trace);
    if let Some(score) = report.score {
        add_partial_credit(&mut judgement, score, run.case);
    }
    judgement
}

fn of_ended_process(run: &ProgramRun) -> Judgement {
    let early_exit = || {
        Judgement::new(
            Verdict::RuntimeError,
            "the program exits with code 0 before the test has ended",
        )
    };
    run.failure().unwrap_or_else(early_exit)
}

/// Returns the test's result, and whether the test should be run again with nothing else running.
pub fn of_test(setup: &RunSetup, test: &TestRecord) -> (CaseResult, bool) {
    let RunSetup { program, case, .. } = *setup;
    let report = match &test.ending {
        TestEnding::Reported(report) => Some(report),
        TestEnding::ProcessEnded | TestEnding::NotFound => None,
    };
    let stderr = program.with_original_names(&test.step.stderr);
    let trace = report
        .map(|report| program.with_original_names(&report.trace))
        .unwrap_or_default();
    let is_exception = report.is_some_and(|report| report.outcome == TestOutcome::Exception);
    let run = ProgramRun {
        program,
        case,
        limits: test.limits,
        execution: test.step.execution.clone(),
        // The cause of an exception is found in its trace, as if the runtime had printed it.
        stderr: if is_exception {
            format!("{stderr}\n{trace}")
        } else {
            stderr.clone()
        },
        captured: case.capture_limit.map(|_| (test.step.stdout.clone(), None)),
        call: None,
    };
    let uncompiled = program
        .uncompiled_tests
        .error_of_function(report.map_or(&test.step.stdout, |report| &report.message));
    let over_limit = verdict::exceeded_limit(&run.execution, &run.limits, program.allowance);
    let mut judgement = match (uncompiled, over_limit, &test.ending) {
        (Some(error), ..) => not_compiled(error, program),
        (_, Some(judgement), _) => judgement,
        (_, _, TestEnding::Reported(report)) => of_report(report, &run, &trace),
        (_, _, TestEnding::ProcessEnded) => of_ended_process(&run),
        (_, _, TestEnding::NotFound) => Judgement::new(
            Verdict::RuntimeError,
            "with your code, the framework does not find this test",
        ),
    };

    if !test.was_started && matches!(test.ending, TestEnding::ProcessEnded) {
        judgement.message += ", while the test was being loaded or set up";
    }
    let has_sanitizer_report = judgement.detail.stderr.is_some();
    judgement.detail.output = last_lines(&test.step.stdout).filter(|_| uncompiled.is_none());
    let is_doubtful = uncompiled.is_none() && run.is_unreliable()
        || report.is_some_and(|report| report.outcome == TestOutcome::TimedOut)
            && run.execution.had_cpu_contention();
    let mut result = case_result(setup, &run, judgement);
    if let Some(detail) = result.detail.as_deref_mut() {
        if uncompiled.is_some() {
            // The crash itself says nothing about the student's code.
            *detail = FailureDetail {
                test_report: detail.test_report.take(),

                ..FailureDetail::default()
            };
            result.cause = None;
        } else if !has_sanitizer_report {
            detail.stderr = last_lines(&stderr);
        }
    }
    if let Some(printed) = &mut result.printed {
        printed.stderr = stderr;
    }
    (result, is_doubtful)
}
