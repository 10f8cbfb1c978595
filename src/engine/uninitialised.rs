//! Finds out whether a C or C++ program depends on an uninitialised local variable, which the
//! sanitizers do not see.
//!
//! The compiler's warning alone is often wrong. So the program is built twice, with its local
//! variables filled with zeros and with other bytes. The warning counts only if the two builds
//! behave differently on a case. This needs GCC 12 or later.

use super::prepared::{FilledBuilds, PreparedProgram};
use super::result_cache::{CachedResults, case_key};
use crate::files::Digest;
use crate::model::{CaseResult, CauseKind, FailureCause, SourceLocation, SourceText, Verdict};
use crate::problem::Case;
use regex::Regex;
use std::sync::LazyLock;

/// At most this many of a program's accepted cases are run again.
const MAX_ACCEPTED_CASES: usize = 32;

/// GCC follows a variable through loops and branches only when it optimises, and `-Og` is the
/// quickest level that does so.
const FLAGS: [&str; 5] = [
    "-Og",
    "-Wuninitialized",
    "-Wmaybe-uninitialized",
    "-Wno-error",
    "-fno-diagnostics-show-caret",
];

static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m)^(?:\./)?(.+):(\d+):\d+: warning: [‘'](.+)[’'] (is|may be) used uninitialized";
    Regex::new(pattern).expect("the pattern is well-formed")
});

/// Returns the cause that describes the first warning about one of the program's own `sources`. A
/// warning that is certain comes before one that is not.
fn cause_from(warnings: &str, sources: &[SourceText]) -> Option<FailureCause> {
    let own = (WARNING.captures_iter(warnings))
        .filter(|warning| sources.iter().any(|source| source.name == warning[1]));
    let warning = own.min_by_key(|warning| &warning[4] != "is")?;
    let (file, line, name) = (&warning[1], warning[2].parse().ok()?, &warning[3]);
    Some(FailureCause {
        kind: CauseKind::Uninitialised,
        text: format!(
            "The result depends on an uninitialised variable. The compiler warns that line {line} \
             of {file} may read `{name}` before it has a value."
        ),
        location: Some(SourceLocation {
            file: file.into(),
            line,
        }),
    })
}

impl PreparedProgram {
    /// Returns `None` if the compiler has no warning to confirm, or cannot make these builds.
    fn filled_builds(&self) -> Option<&FilledBuilds> {
        let build = |fill| self.rebuilt_with(&[&FLAGS[..], &[fill]].concat());
        let both = || {
            let with_pattern = build("-ftrivial-auto-var-init=pattern")?;
            let program = with_pattern.program();
            Some(FilledBuilds {
                cause: cause_from(program.warnings.as_ref()?, &program.sources)?,
                with_zeros: build("-ftrivial-auto-var-init=zero")?,
                with_pattern,
            })
        };
        self.filled.get_or_init(both).as_ref()
    }

    /// Returns a cause if the result on `case` depends on an uninitialised variable.
    pub(super) fn find_uninitialised(&self, case: &Case) -> Option<FailureCause> {
        let builds = self.filled_builds()?;
        let outcome = |program: &Self| {
            let result = program.run(case).result;
            let behaviour = result.failure.map(|failure| failure.behaviour);
            let is_judged = !matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped);
            is_judged.then_some((result.verdict, behaviour))
        };
        let with_zeros = outcome(&builds.with_zeros)?;
        // The last run rules out a program whose output changes on every run anyway.
        let depends = outcome(&builds.with_pattern)? != with_zeros
            && outcome(&builds.with_zeros)? == with_zeros;
        depends.then(|| builds.cause.clone())
    }
}

/// Returns a cause if the program passes a case only because of the value that an uninitialised
/// variable happens to have. `program` is called only if the answer is not cached in `log`.
pub fn find_pass_by_chance(
    cases: &[Case],
    results: &[Option<CaseResult>],
    log: Option<&CachedResults>,
    program: impl FnOnce() -> Option<PreparedProgram>,
) -> Option<FailureCause> {
    let accepted = cases.iter().zip(results).filter_map(|(case, result)| {
        (result.as_ref()?.verdict == Verdict::Accepted).then_some(case)
    });
    let accepted = Vec::from_iter(accepted);
    let step = accepted.len().div_ceil(MAX_ACCEPTED_CASES);
    if step == 0 {
        return None;
    }
    let sample = || accepted.iter().copied().step_by(step);
    let key = Digest::of(&Vec::from_iter(sample().map(case_key)));
    if let Some(cached) = log.and_then(|log| log.diagnoses().remove(&key)) {
        return cached;
    }
    let program = program()?;
    // Most programs pass, so another build of each would slow a whole class down. It is skipped if
    // the ordinary build has already looked for such variables.
    let cause = match program.program().has_no_uninitialised_warning() {
        true => None,
        false => sample().find_map(|case| program.find_uninitialised(case)),
    };
    log.inspect(|log| log.record_diagnosis(key, &cause));
    cause
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_certain_warning_in_an_own_file_is_preferred() {
        let sources = [SourceText {
            name: "my a.c".into(),
            text: "".into(),
        }];
        let warnings = "./driver.c:2:1: warning: ‘d’ is used uninitialized [-Wuninitialized]\n\
             ./my a.c:3:1: warning: ‘x’ may be used uninitialized [-Wmaybe-uninitialized]\n\
             ./my a.c:7:9: warning: ‘sum’ is used uninitialized [-Wuninitialized]";
        let text = cause_from(warnings, &sources).unwrap().text;
        assert!(text.contains("line 7 of my a.c may read `sum`"), "{text}");
        assert_eq!(cause_from(warnings, &[]), None);
    }
}
