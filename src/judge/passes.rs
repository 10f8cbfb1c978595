//! Judges a case of a multi-pass problem, whose checker writes the input for each further run.

use super::feedback_dir::{FEEDBACK, FeedbackDir};
use super::protocol::NEXT_INPUT;
use crate::model::{CaseResult, Fault, RunStats, Verdict};
use crate::problem::Case;
use std::path::Path;
use tempfile::NamedTempFile;

/// Returns the result of the last pass, with the highest time and memory of any pass.
pub fn judge_passes(
    case: &Case,
    max_passes: u32,
    scratch: &Path,
    judge_pass: impl Fn(&Case, &FeedbackDir) -> Result<CaseResult, Fault>,
) -> Result<CaseResult, Fault> {
    let input = NamedTempFile::new_in(scratch)?.into_temp_path();
    let (mut case, mut feedback) = (case.clone(), FeedbackDir::default());
    let mut highest: Option<RunStats> = None;
    for pass in 1..=max_passes {
        let mut result = judge_pass(&case, &feedback)?;
        if let (Some(run), Some(earlier)) = (&mut result.run, highest) {
            run.cpu = run.cpu.max(earlier.cpu);
            run.wall = run.wall.max(earlier.wall);
            run.memory_kib = run.memory_kib.max(earlier.memory_kib);
        }
        highest = result.run;
        feedback.previous = feedback.saved.take();
        let next =
            (feedback.previous.as_ref()).map(|dir| dir.path().join(FEEDBACK).join(NEXT_INPUT));
        if let Some(next) = next.filter(|n| result.verdict == Verdict::Accepted && n.is_file()) {
            std::fs::rename(next, &input)?;
            case = case.with_input(&*input);
            continue;
        }
        if result.verdict.is_failure() {
            let messages = [&mut result.message].into_iter();
            for message in messages.chain(&mut result.student_message) {
                message.insert_str(0, &format!("pass {pass}: "));
            }
        }
        return Ok(result);
    }
    Err(Fault::Problem(format!(
        "the validator asks for more than {max_passes} passes; `validation_passes` in problem.yaml sets that limit"
    )))
}
