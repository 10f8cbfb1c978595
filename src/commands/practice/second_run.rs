//! Runs some cases a second time, to show output that judging did not capture. This never changes a
//! verdict.
//!
//! Output can be missing for two reasons. A case without an answer was not run at all. A program
//! that was killed lost the output that its runtime had buffered.

use crate::engine::{Engine, Task};
use crate::model::{
    Bytes, CaseResult, FaultSource, SubmissionResult, Termination, Verdict, pluralize,
};
use crate::problem::{Case, ExpectedExit, Problem};

/// Without `--show-output`, at most this many cases are run again. The terminal report explains the
/// same number of failures.
const MAX_CASES: usize = 5;
const SHOWN_UNASKED: Bytes = Bytes::kib(32);

fn lacks_answer(case: &Case, result: &CaseResult) -> bool {
    let is_missing = case.expectation.uses_answer() && !case.answer().exists();
    is_missing && result.fault == Some(FaultSource::Problem)
}

fn was_killed(result: &CaseResult) -> bool {
    match result.verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit => true,
        Verdict::RuntimeError => result
            .run
            .is_some_and(|run| run.termination != Termination::Exited),
        _ => false,
    }
}

fn show_unanswered(result: &mut CaseResult, case: &Case, again: CaseResult) {
    if case.answer().display_path().is_empty() {
        result.message = format!(
            "there is no expected output in {}",
            case.input().display_path()
        );
    }
    if again.verdict.is_failure() {
        let (verdict, message) = (again.verdict, &again.message);
        result.message += &format!("\nThe program gets {verdict} on it: {message}");
    }
    *result = CaseResult {
        verdict: result.verdict,
        fault: result.fault,
        disclosure: result.disclosure,
        message: std::mem::take(&mut result.message),
        ..again
    };
}

/// Replaces the output in `result` with the output of the unbuffered second run. The second run is
/// slower and may be stopped earlier, so its output is used only if it printed at least as much as
/// the first run.
fn show_buffered(result: &mut CaseResult, again: CaseResult) {
    let (Some(detail), Some(other), true) = (
        &mut result.detail,
        again.detail,
        again.verdict == result.verdict,
    ) else {
        return;
    };
    let lines = |text: &Option<String>| text.as_ref().map_or(0, |text| text.lines().count());
    let came_as_far = match (&result.printed, &again.printed) {
        (Some(first), Some(second)) => second.output().len() >= first.output().len(),
        _ => result.verdict != Verdict::TimeLimit || lines(&detail.output) == 0,
    };
    if came_as_far && other.output.is_some() {
        detail.output = other.output;
        if let (Some(first), Some(second)) = (&mut result.printed, again.printed) {
            (first.stdout, first.file) = (second.stdout, second.file);
        }
    }
}

/// Adds the output of cases that have no answer, and output that a killed program had buffered.
pub fn add_missing_output(
    engine: &Engine,
    problem: &Problem,
    task: &Task,
    report: &mut SubmissionResult,
) -> Option<()> {
    let (mut unanswered, mut killed, mut left_out) = (Vec::new(), Vec::new(), 0);
    let mut has_timed_out = false;
    for (case, result) in problem.selected_cases().zip(&mut report.cases) {
        let is_wanted = |chosen: usize| case.capture_limit.is_some() || chosen < MAX_CASES;
        if lacks_answer(case, result) {
            match is_wanted(unanswered.len()) {
                true => unanswered.push((case, result)),
                false => left_out += 1,
            }
        } else if was_killed(result) && is_wanted(killed.len()) {
            // Running a TLE case again takes the whole time limit again.
            let is_slow = result.verdict == Verdict::TimeLimit;
            let has_output = result.detail.as_ref().is_some_and(|d| d.output.is_some());
            if !is_slow || case.capture_limit.is_some() || !has_timed_out && !has_output {
                killed.push((case, result));
            }
            has_timed_out |= is_slow;
        }
    }
    if unanswered.is_empty() && killed.is_empty() || problem.spec.interactor.is_some() {
        return None;
    }
    let program = engine.prepare(&task.submission, &task.problem).ok()?.ok()?;
    engine.map(unanswered.into_iter(), |(case, result)| {
        let mut case = case.clone();
        case.expectation.exit = Some(ExpectedExit::SUCCESS);
        case.capture_limit = case.capture_limit.or(Some(SHOWN_UNASKED));
        show_unanswered(result, &case, program.run(&case).result);
    });
    if !killed.is_empty()
        && let Some(program) = program.unbuffered()
    {
        engine.map(killed.into_iter(), |(case, result)| {
            show_buffered(result, program.run(case).result);
        });
    }
    if left_out > 0 {
        let cases = pluralize(left_out, "more case");
        report.program.notes.push(format!(
            "--show-output gives the output of {cases} without an answer"
        ));
    }
    let first = report.cases.iter().find(|case| case.fault.is_some());
    if let (Some(case), false) = (first, report.message.is_empty()) {
        report.message = case.message.lines().next().unwrap_or_default().to_owned();
    }
    Some(())
}
