//! Puts a marker's decisions into words, for the history and for messages about conflicts.

use crate::report::number;
use crate::server_data::{DecisionSubject, DecisionValue, MarkingDecision, ProblemMarks};

/// Describes a decision for the history, as in `style: 15`.
pub fn describe(decision: &MarkingDecision, marks: &ProblemMarks) -> String {
    let text_of = |value: &Option<DecisionValue>| match value {
        None => "nothing".to_owned(),
        Some(DecisionValue::Number(value)) => number(*value),
        Some(DecisionValue::File(name)) => name.clone(),
        Some(DecisionValue::Present) => String::new(),
        Some(DecisionValue::Comment { text, deduction }) => {
            format!("“{text}” ({})", number(-deduction))
        }
    };
    let label = match &decision.key.subject {
        DecisionSubject::Rubric(name) => name,
        DecisionSubject::Score => "the whole mark",
        DecisionSubject::DaysLate => "days late",
        DecisionSubject::File => "the graded file",
        DecisionSubject::SharedComment(_) => "a comment",
        DecisionSubject::Reviewed => {
            return if decision.value.is_some() {
                "done"
            } else {
                "not done"
            }
            .into();
        }
        DecisionSubject::Comment { number, place } => {
            let text = marks
                .comments
                .get(number)
                .map_or("a removed comment", |comment| &comment.text);
            let place = place
                .as_ref()
                .map(|(file, line)| format!(" on line {line} of {file}"))
                .unwrap_or_default();
            return format!(
                "{} “{text}”{place}",
                if decision.value.is_some() {
                    "gave"
                } else {
                    "took back"
                }
            );
        }
    };
    match decision.previous {
        None => format!("{label}: {}", text_of(&decision.value)),
        Some(_) => format!(
            "{label}: from {} to {}",
            text_of(&decision.previous),
            text_of(&decision.value)
        ),
    }
}
