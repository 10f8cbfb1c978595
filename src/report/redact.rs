//! The only place that decides what a student may see of a result.

use crate::model::{FaultSource, SubmissionResult};

/// A broken checker's words may quote its source or the answer.
const PROBLEM_AT_FAULT: &str = "the problem's own files or checker failed, through no fault of yours; your teacher has the details";

/// Formats meant for students are rendered from this alone, never from the report.
pub fn for_student(result: &SubmissionResult) -> SubmissionResult {
    let mut result = result.clone();
    if result.fault == Some(FaultSource::Problem) && !result.message.is_empty() {
        result.message = PROBLEM_AT_FAULT.into();
    }
    for case in &mut result.cases {
        if let Some(message) = case.student_message.take() {
            case.message = message;
        }
        if case.fault == Some(FaultSource::Problem) {
            case.message = PROBLEM_AT_FAULT.into();
            case.detail = None;
        }
        if case.hidden {
            case.message.clear();
            (case.cause, case.case_bytes, case.behaviour) = (None, None, None);
            case.has_wrong_integer = false;
            case.printed = None;
            case.detail = None;
        }
        if let Some(detail) = &mut case.detail {
            // It names paths on the grader's machine.
            detail.rerun = None;
        }
    }
    result
}
