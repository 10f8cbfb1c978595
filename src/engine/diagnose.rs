//! Runs a failing C or C++ program once more under the sanitizers, to find the faulty line. If they
//! find nothing, it looks for an uninitialised variable. This changes only the explanation of the
//! failure, and never the verdict.

use super::prepared::PreparedProgram;
use super::result_cache::{CachedResults, case_key};
use crate::model::{CaseResult, FailureCause, Hint, Verdict};
use crate::problem::Case;
use std::cell::LazyCell;
use std::collections::BTreeMap;

/// Whether the sanitizers might help to explain `result`. They cannot help if the faulty line is
/// already known, or if the program has the right answer and only formats it wrongly.
fn is_unexplained(result: &CaseResult) -> bool {
    let explains = |cause: &FailureCause| cause.kind.is_presentation() || cause.location.is_some();
    matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer)
        && !result.cause.as_ref().is_some_and(explains)
}

fn set_cause(result: &mut CaseResult, cause: Option<FailureCause>) {
    if cause.is_some() {
        result.cause = cause;
        if let Some(detail) = &mut result.detail {
            detail.hints.retain(|hint| *hint != Hint::TrySanitizers);
        }
    }
}

impl PreparedProgram {
    /// Returns `None` if the sanitizers could not be run, and `Some(None)` if they found nothing.
    fn run_sanitizers(&self, case: &Case) -> Option<Option<FailureCause>> {
        let result = self.sanitized()?.run(case).result;
        let is_finding =
            |cause: &FailureCause| cause.location.is_some() && !cause.kind.is_presentation();
        match result.verdict {
            Verdict::JudgeError | Verdict::Skipped => None,
            Verdict::RuntimeError => Some(result.cause.filter(is_finding)),
            _ => Some(None),
        }
    }

    /// Like `run_sanitizers`, but also looks for an uninitialised variable.
    fn find_cause(&self, case: &Case) -> Option<Option<FailureCause>> {
        match self.run_sanitizers(case) {
            found @ Some(Some(_)) => found,
            nothing => self.find_uninitialised(case).map(Some).or(nothing),
        }
    }

    /// Returns whether the sanitizers find an error on `case`, or the result depends on an
    /// uninitialised variable.
    pub fn has_undefined_behaviour(&self, case: &Case) -> bool {
        self.find_cause(case).flatten().is_some()
    }

    /// Looks for the faulty line on `case`, and stores the cause in `result`. `result` must be this
    /// program's result on that case.
    pub fn diagnose(&self, case: &Case, result: &mut CaseResult) {
        if is_unexplained(result) {
            set_cause(result, self.find_cause(case).flatten());
        }
    }
}

/// Runs the sanitizers on the smallest unexplained failure of each verdict. Hidden and visible
/// cases are chosen separately, since students cannot see the diagnosis of a hidden case. `program`
/// is called only if a diagnosis is not cached in `log`.
pub fn diagnose_smallest_failures(
    cases: &[Case],
    results: &mut [Option<CaseResult>],
    log: Option<&CachedResults>,
    program: impl FnOnce() -> Option<PreparedProgram>,
) {
    let mut smallest = BTreeMap::new();
    for (index, result) in results.iter().enumerate() {
        if let Some(result) = result.as_ref().filter(|result| is_unexplained(result)) {
            let (kind, own) = (
                (result.verdict, cases[index].hidden),
                (result.case_bytes(), index),
            );
            let best = smallest.entry(kind).or_insert(own);
            *best = own.min(*best);
        }
    }
    let program = LazyCell::new(program);
    let cached = LazyCell::new(|| log.map(CachedResults::diagnoses).unwrap_or_default());
    for (_, index) in smallest.into_values() {
        let case = &cases[index];
        let run = || {
            let cause = program.as_ref()?.find_cause(case)?;
            log.inspect(|log| log.record_diagnosis(case_key(case), &cause));
            cause
        };
        let stored = log.and_then(|_| cached.get(&case_key(case)).cloned());
        if let Some(result) = &mut results[index] {
            set_cause(result, stored.unwrap_or_else(run));
        }
    }
}
