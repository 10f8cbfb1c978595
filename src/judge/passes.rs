//! Judges a case of a multi-pass problem, whose validator writes the input of each further run.

use super::handover::Handover;
use super::protocol::{FEEDBACK, NEXT_INPUT};
use crate::model::{CaseResult, Fault, Verdict};
use crate::problem::Case;
use std::path::Path;
use tempfile::NamedTempFile;

/// The result is that of the last pass, with the time and memory of the most demanding one.
pub fn judge_passes(
    case: &Case,
    most: u32,
    scratch: &Path,
    judge_one: impl Fn(&Case, &Handover) -> Result<CaseResult, Fault>,
) -> Result<CaseResult, Fault> {
    let input = NamedTempFile::new_in(scratch)?.into_temp_path();
    let (mut case, mut earlier) = (case.clone(), None);
    let (mut cpu_ms, mut wall_ms, mut memory_kib) = (0.0, 0.0, 0);
    for pass in 1..=most {
        let handover = Handover::new(FEEDBACK, scratch, earlier);
        let mut result = judge_one(&case, &handover)?;
        cpu_ms = result.cpu_ms.max(cpu_ms);
        wall_ms = result.wall_ms.max(wall_ms);
        memory_kib = result.memory_kib.max(memory_kib);
        earlier = handover.into_kept();
        let next = (earlier.as_ref()).map(|kept| kept.path().join(FEEDBACK).join(NEXT_INPUT));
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
        return Ok(CaseResult {
            cpu_ms,
            wall_ms,
            memory_kib,
            ..result
        });
    }
    Err(Fault::Problem(format!(
        "the validator asks for more than {most} passes; `validation_passes` in problem.yaml sets that limit"
    )))
}
