//! Compares an example solution's result with the result that its problem expects.

use super::example::{CaseResultRequirement, ExpectedResult};
use crate::model::{CaseResult, SubmissionResult, Verdict};

fn alternatives(verdicts: &[Verdict]) -> String {
    verdicts
        .iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(" or ")
}

fn on_case(case: &CaseResult) -> String {
    let reason = if case.message.is_empty() {
        String::new()
    } else {
        format!(" ({})", case.message)
    };
    format!("{} on {}{reason}", case.verdict, case.name)
}

fn outcome(result: &SubmissionResult) -> String {
    let deciding = result
        .cases
        .iter()
        .find(|case| case.verdict == result.verdict && case.verdict.is_failure());
    deciding.map_or(result.verdict.to_string(), on_case)
}

fn unmet_requirement(
    requirement: &CaseResultRequirement,
    result: &SubmissionResult,
    has_all_cases: bool,
) -> Option<String> {
    let in_scope = |name: &str| {
        requirement
            .scope
            .as_ref()
            .is_none_or(|scope| scope.matches(name))
    };
    let cases = || {
        result
            .cases
            .iter()
            .filter(|case| in_scope(&case.name) && case.verdict != Verdict::Skipped)
    };
    if let Some(permitted) = &requirement.permitted
        && let Some(case) = cases().find(|case| !permitted.contains(&case.verdict))
    {
        return Some(format!(
            "gets {}, where only {} is permitted",
            on_case(case),
            alternatives(permitted)
        ));
    }
    if !has_all_cases {
        return None;
    }
    if let Some(required) = requirement
        .required
        .as_ref()
        .filter(|r| cases().all(|case| !r.contains(&case.verdict)))
    {
        return Some(format!(
            "should get {} on some case, but does not",
            alternatives(required)
        ));
    }
    if let Some(text) = requirement
        .message
        .as_ref()
        .filter(|text| cases().all(|case| !case.message.contains(*text)))
    {
        return Some(format!(
            "should make the checker say `{text}`, but does not"
        ));
    }
    let (low, high) = requirement.score?;
    let score = match requirement.scope {
        None => result.score,
        Some(_) => {
            result
                .groups
                .iter()
                .find(|group| in_scope(&group.name))?
                .score
        }
    };
    let wanted = if low == high {
        low.to_string()
    } else {
        format!("from {low} to {high}")
    };
    score
        .filter(|score| !(low - 1e-6..=high + 1e-6).contains(score))
        .map(|score| format!("scores {score}, but should score {wanted}"))
}

/// Returns how `result` differs from `expected`, if it does. If `has_all_cases` is false, an
/// expected failure may be in a case that was not run, so only the forbidden verdicts are checked.
pub fn unmet_expectation(
    expected: &ExpectedResult,
    result: &SubmissionResult,
    has_all_cases: bool,
) -> Option<String> {
    match result.verdict {
        Verdict::Skipped => return None,
        Verdict::CompileError if expected.verdict.contains(&Verdict::CompileError) => return None,
        Verdict::CompileError => return Some(format!("does not compile:\n{}", result.message)),
        Verdict::JudgeError if result.count(Verdict::JudgeError) == 0 => {
            return Some(format!("cannot be judged: {}", result.message));
        }
        Verdict::JudgeError => return Some(format!("gets {}", outcome(result))),
        _ => {}
    }
    let wanted = &expected.verdict;
    if (has_all_cases || expected.is_accepted())
        && !wanted.is_empty()
        && !wanted.contains(&result.verdict)
    {
        return Some(format!(
            "gets {}, but should get {}",
            outcome(result),
            alternatives(wanted)
        ));
    }
    // A package's grader may accept a solution and still give it no points.
    let is_nothing = |score| score <= 0.0 && result.verdict != Verdict::Accepted;
    if let Some(score) = result
        .score
        .filter(|&score| expected.partial && (is_nothing(score) || score >= result.max_score))
    {
        return Some(format!(
            "scores {score} of {}, but should score only a part",
            result.max_score
        ));
    }
    expected
        .requirements
        .iter()
        .find_map(|requirement| unmet_requirement(requirement, result, has_all_cases))
}
