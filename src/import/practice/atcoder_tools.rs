//! Reads the `metadata.json` that atcoder-tools leaves next to a problem's samples.

use crate::compare::{CompareMode, Tolerance};
use crate::files::text;
use crate::problem::ProblemDraft;
use serde::Deserialize;

#[derive(Deserialize)]
struct AtcoderMetadata {
    /// Other programs also write a `metadata.json`. This key is required so that their files are
    /// rejected.
    #[serde(rename = "sample_in_pattern")]
    _pattern: String,
    timeout_ms: Option<f64>,
    judge: Option<AtcoderTolerance>,
}

#[derive(Deserialize)]
struct AtcoderTolerance {
    error_type: Option<String>,
    diff: Option<f64>,
}

/// Sets the time limit and the tolerance, if the problem's folder has a `metadata.json`.
pub fn read_settings(problem: &mut ProblemDraft) {
    let text = text::read_settings(&problem.root.join("metadata.json")).unwrap_or_default();
    let Ok(metadata) = serde_json::from_str::<AtcoderMetadata>(&text) else {
        return;
    };
    let time = (metadata.timeout_ms).and_then(|count| format!("{count}ms").parse().ok());
    problem.limits.all.time = problem.limits.all.time.or(time);
    if let Some(AtcoderTolerance { error_type, diff }) = metadata.judge
        && let Some(Ok(mut tolerance)) = diff.map(Tolerance::from_epsilon)
    {
        match error_type.as_deref() {
            Some("absolute") => tolerance.relative = 0.0,
            Some("relative") => tolerance.absolute = 0.0,
            _ => {}
        }
        for case in problem.all_cases_mut() {
            let rules = &mut case.expectation.rules;
            (rules.mode, rules.tolerance) = (CompareMode::Tokens, Some(tolerance));
        }
    }
}
