//! Runs a failing C or C++ program once more under the sanitizers, to name the line.

use super::result_cache::{ResultLog, case_key};
use crate::judge::{Judge, SANITIZE_HINT};
use crate::model::{CaseResult, Verdict};
use crate::problem::Sources;
use crate::program::{Build, Builder};
use std::cell::LazyCell;
use std::collections::BTreeMap;

/// A program that has the answer, or whose line is known, has nothing more to tell.
pub fn is_unexplained(result: &CaseResult) -> bool {
    let is_explained =
        (result.cause.as_ref()).is_some_and(|c| c.kind.is_of_form() || c.place.is_some());
    matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer) && !is_explained
}

/// The smallest such case of each verdict. A hidden one stands apart, since students learn nothing from it.
fn smallest_failures(results: &[Option<CaseResult>]) -> Vec<usize> {
    let mut smallest = BTreeMap::new();
    for (index, result) in results.iter().enumerate() {
        if let Some(result) = result.as_ref().filter(|result| is_unexplained(result)) {
            let own = (result.case_bytes, index);
            let best = smallest
                .entry((result.verdict, result.hidden))
                .or_insert(own);
            *best = own.min(*best);
        }
    }
    smallest.into_values().map(|(_, index)| index).collect()
}

/// Changes the causes of `results`, and nothing else that counts.
pub fn add_findings(
    builder: Builder,
    judge: &Judge,
    sources: &Sources,
    log: Option<&ResultLog>,
    results: &mut [Option<CaseResult>],
) {
    let program = LazyCell::new(|| Build::for_diagnosis(builder, sources, &judge.spec));
    let known = LazyCell::new(|| log.map(ResultLog::findings).unwrap_or_default());
    for index in smallest_failures(results) {
        let case = &judge.spec.cases[index];
        let find = || {
            let found = judge
                .diagnose(builder.runner, program.as_ref()?, case)
                .ok()?;
            if let Some(log) = log.filter(|_| case.blobs().all(|blob| blob.is_intact())) {
                log.record_finding(case, &found);
            }
            found
        };
        let stored = log.and_then(|_| known.get(&case_key(case)).cloned());
        let (Some(found), Some(result)) = (stored.unwrap_or_else(find), &mut results[index]) else {
            continue;
        };
        result.cause = Some(found);
        if let Some(detail) = &mut result.detail {
            detail.hints.retain(|hint| hint != SANITIZE_HINT);
        }
    }
}
