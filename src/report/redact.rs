//! The only place that decides what a student may see of a result.

use crate::model::SubmissionResult;

/// Formats meant for students are rendered from this alone, never from the report.
pub fn for_student(result: &SubmissionResult) -> SubmissionResult {
    let mut result = result.clone();
    for case in &mut result.cases {
        if let Some(message) = case.student_message.take() {
            case.message = message;
        }
        if case.hidden {
            case.message.clear();
            case.detail = None;
        }
        if let Some(detail) = &mut case.detail {
            // It names paths on the grader's machine.
            detail.rerun = None;
        }
    }
    result
}
