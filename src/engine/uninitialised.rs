//! Finds out whether a C or C++ program depends on an uninitialised local variable, which the
//! sanitizers do not see.
//!
//! The compiler's warning alone is often wrong. So the program is built twice, with its local
//! variables filled with zeros and with other bytes. The warning counts only if the two builds
//! behave differently on a case.

use super::compiler_warnings::CompilerWarning;
use super::prepared::{BuildComparison, PreparedProgram};
use super::result_cache::{CachedResults, case_key};
use crate::files::Digest;
use crate::model::{CaseResult, CauseKind, FailureCause, Verdict};
use crate::problem::Case;

/// At most this many of a program's accepted cases are run again.
const MAX_ACCEPTED_CASES: usize = 32;

/// Returns the cause that describes the first warning about an uninitialised variable. A warning
/// that is certain comes before one that is not.
fn cause_from(warnings: &[CompilerWarning]) -> Option<FailureCause> {
    let first_with = |words| {
        let variable = |warning: &CompilerWarning<'_>| {
            let name = warning
                .message
                .split_once(words)?
                .0
                .trim_matches(['‘', '’', '\'']);
            Some((name.to_owned(), warning.location.clone()))
        };
        warnings.iter().find_map(variable)
    };
    let (name, location) = first_with(" is used uninitialized")
        .or_else(|| first_with(" may be used uninitialized"))?;
    let text = format!(
        "The result depends on an uninitialised variable. The compiler warns that {location} may \
         read `{name}` before it has a value."
    );
    Some(FailureCause::new(CauseKind::Uninitialised, text).with_related_line(location))
}

impl PreparedProgram {
    /// Returns a cause if the result on `case` depends on an uninitialised variable.
    pub(super) fn find_uninitialised(&self, case: &Case) -> Option<FailureCause> {
        let build = || {
            let (with_pattern, warnings) = self.with_warnings()?;
            Some(BuildComparison {
                cause: cause_from(&warnings)?,
                first: self.variant_of_warning_build(&["-ftrivial-auto-var-init=zero"], None)?,
                second: with_pattern.clone(),
            })
        };
        let comparison = self.warning_check_builds.uninitialised.get_or_init(build);
        comparison.as_ref()?.confirmed_on(case)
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
    use super::super::compiler_warnings::own_warnings;
    use super::*;
    use crate::model::SourceText;

    #[test]
    fn a_certain_warning_in_an_own_file_is_preferred() {
        let sources = [SourceText {
            name: "my a.c".into(),
            text: "".into(),
        }];
        let warnings = "./driver.c:2:1: warning: ‘d’ is used uninitialized [-Wuninitialized]\n\
             ./my a.c:3:1: warning: ‘x’ may be used uninitialized [-Wmaybe-uninitialized]\n\
             ./my a.c:7:9: warning: ‘sum’ is used uninitialized [-Wuninitialized]";
        let text = cause_from(&own_warnings(warnings, &sources)).unwrap().text;
        assert!(text.contains("line 7 of my a.c may read `sum`"), "{text}");
        assert_eq!(cause_from(&own_warnings(warnings, &[])), None);
    }
}
