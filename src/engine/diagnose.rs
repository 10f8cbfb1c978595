//! Builds and runs a failing program again, to find the faulty line or the reason for a crash. This
//! changes only the explanation of the failure, and never the verdict.

use super::java_readers::may_lack_input;
use super::prepared::PreparedProgram;
use super::result_cache::{CachedResults, case_key};
use crate::language::LanguageConfig;
use crate::model::{CaseResult, CauseKind, FailureCause, Hint, Termination, Verdict};
use crate::problem::Case;
use std::cell::LazyCell;
use std::collections::BTreeMap;

/// If a diagnosis replaces a misleading cause, at most this many other cases with that cause are
/// diagnosed too.
const MAX_CORRECTED_CASES: usize = 16;

/// How the failures of a language's programs are investigated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DiagnosisMethod {
    /// The program runs under the sanitizers. For C and C++, the compiler's warnings are tested too.
    SanitizersAndWarnings,
    /// A Java program runs with one shared reader of standard input.
    SharedReader,
}

impl DiagnosisMethod {
    pub fn of(config: &LanguageConfig) -> Option<Self> {
        match config.sanitize {
            Some(_) => Some(Self::SanitizersAndWarnings),
            None => (config.description().starts_by_class).then_some(Self::SharedReader),
        }
    }

    /// Whether this method might add to what is known of `result`. None can if the program has the
    /// right answer and only formats it wrongly.
    fn may_explain(self, result: &CaseResult) -> bool {
        // A memory error is investigated further even if its line is known, because a bad return value
        // can be the real mistake behind it.
        let is_final = |cause: &FailureCause| {
            cause.kind.is_presentation()
                || cause.location.is_some() && cause.kind != CauseKind::MemoryError
        };
        match self {
            Self::SanitizersAndWarnings => {
                matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer)
                    && !result.cause.as_ref().is_some_and(is_final)
            }
            Self::SharedReader => {
                result.cause_kind() == Some(CauseKind::Exception) && may_lack_input(result)
            }
        }
    }
}

fn set_cause(result: &mut CaseResult, cause: Option<FailureCause>) {
    if cause.is_some() {
        result.cause = cause;
        if let Some(detail) = &mut result.detail {
            detail.hints.retain(|hint| *hint != Hint::TrySanitizers);
        }
    }
}

/// Returns the cause of a result under the sanitizers, if it says more than an ordinary run can.
fn sanitizer_finding(result: &CaseResult) -> Option<FailureCause> {
    let has_report =
        (result.run).is_some_and(|run| run.termination == Termination::AbortedBySanitizer);
    let cause = result
        .cause
        .clone()
        .filter(|_| result.verdict == Verdict::RuntimeError)?;
    let is_finding = cause.location.is_some() || has_report && cause.kind != CauseKind::Exception;
    (is_finding && !cause.kind.is_presentation()).then_some(cause)
}

impl PreparedProgram {
    /// Returns `None` if the sanitizers could not be run, and `Some(None)` if they found nothing.
    fn run_sanitizers(&self, case: &Case, result: &CaseResult) -> Option<Option<FailureCause>> {
        if self.program().sanitized {
            return Some(sanitizer_finding(result));
        }
        let result = self.sanitized()?.run(case).result;
        (result.verdict.is_conclusive()).then(|| sanitizer_finding(&result))
    }

    /// Returns `None` if the search could not be made, and `Some(None)` if it found nothing.
    fn find_cause(
        &self,
        method: DiagnosisMethod,
        case: &Case,
        result: &CaseResult,
    ) -> Option<Option<FailureCause>> {
        if method == DiagnosisMethod::SharedReader {
            return Some(self.find_second_reader(case, result.cause.as_ref()?));
        }
        let found = self.run_sanitizers(case, result);
        let warned = match found.as_ref().and_then(Option::as_ref) {
            None => (self.find_bad_return(case)).or_else(|| self.find_uninitialised(case)),
            Some(cause) if cause.kind == CauseKind::MemoryError => self.find_bad_return(case),
            Some(_) => None,
        };
        warned.map(Some).or(found)
    }

    /// Returns whether this is a C or C++ program in which the sanitizers find an error on `case`, or
    /// whose result depends on an uninitialised variable.
    pub fn has_undefined_behaviour(&self, case: &Case) -> bool {
        let has_finding = |program: &Self| sanitizer_finding(&program.run(case).result).is_some();
        self.language().description().is_c_or_cpp()
            && (self.sanitized().is_some_and(has_finding)
                || self.find_uninitialised(case).is_some())
    }

    /// Looks for the faulty line on `case`, and stores the cause in `result`. `result` must be this
    /// program's result on that case.
    pub fn diagnose(&self, case: &Case, result: &mut CaseResult) {
        let config = self.spec().languages.config(self.language());
        let method = config.and_then(DiagnosisMethod::of);
        if let Some(method) = method.filter(|method| method.may_explain(result)) {
            set_cause(result, self.find_cause(method, case, result).flatten());
        }
    }
}

/// Diagnoses the smallest unexplained failure of each verdict. Hidden and visible cases are chosen
/// separately, since students cannot see the diagnosis of a hidden case. `program` is called only if
/// a diagnosis is not cached in `log`.
pub fn diagnose_smallest_failures(
    method: DiagnosisMethod,
    cases: &[Case],
    results: &mut [Option<CaseResult>],
    log: Option<&CachedResults>,
    program: impl FnOnce() -> Option<PreparedProgram>,
) {
    let mut unexplained = BTreeMap::<_, Vec<_>>::new();
    for (case, result) in cases.iter().zip(results) {
        if let Some(result) = result.as_mut().filter(|result| method.may_explain(result)) {
            let alike = unexplained.entry((result.verdict, case.hidden));
            alike.or_default().push((case, result));
        }
    }
    let program = LazyCell::new(program);
    let cached = LazyCell::new(|| log.map(CachedResults::diagnoses).unwrap_or_default());
    let diagnose = |case: &Case, result: &mut CaseResult| {
        let run = || {
            let cause = program.as_ref()?.find_cause(method, case, result)?;
            log.inspect(|log| log.record_diagnosis(case_key(case), &cause));
            cause
        };
        let stored = log.and_then(|_| cached.get(&case_key(case)).cloned());
        let cause = stored.unwrap_or_else(run);
        set_cause(result, cause);
    };
    for mut failures in unexplained.into_values() {
        failures.sort_by_key(|(_, result)| result.case_bytes());
        let (case, smallest) = failures.remove(0);
        let first_kind = smallest.cause_kind();
        diagnose(case, smallest);
        if first_kind.is_some() && smallest.cause_kind() != first_kind {
            failures.retain(|(_, result)| result.cause_kind() == first_kind);
            for (case, result) in failures.into_iter().take(MAX_CORRECTED_CASES) {
                diagnose(case, result);
            }
        }
    }
}
