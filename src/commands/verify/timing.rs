//! Measures how far the solutions are from the time limit, and suggests a limit.

use super::solutions::JudgedSolution;
use super::verifier::ProblemVerifier;
use crate::engine::{CaseStopPolicy, Task};
use crate::model::{CaseResult, Fault, ProblemTiming, Seconds, SolutionTime, Verdict};
use crate::problem::{CaseSelection, MIN_ACCEPTED_MARGIN, MIN_TOO_SLOW_MARGIN};
use std::collections::HashSet;
use std::time::Duration;

/// A solution that exceeds the time limit is run again with this multiple of the limit.
const EXTENDED_LIMIT_FACTOR: u32 = 4;
/// A suggested limit is a multiple of the first of these that leaves both margins, in milliseconds.
const ROUND_STEPS: [f64; 4] = [1000.0, 500.0, 100.0, 10.0];

/// Returns the time of the slowest of `cases`, which are runs of `solution`.
fn slowest<'a>(
    verifier: &ProblemVerifier,
    solution: &JudgedSolution,
    cases: impl Iterator<Item = &'a CaseResult>,
) -> Option<SolutionTime> {
    // A solution that sleeps or waits is stopped without using the processor.
    let time_of = |case: &CaseResult| match case.verdict {
        Verdict::TimeLimit => case.cpu().max(case.wall() / 2),
        _ => case.cpu(),
    };
    let case = cases.max_by_key(|case| time_of(case))?;
    let (limits, language) = (verifier.settled.limits(), &solution.result.program.language);
    let limits = language
        .as_deref()
        .map_or(limits.all, |name| limits.of(&name.into()));
    Some(SolutionTime {
        solution: solution.result.submission.clone(),
        case: case.name.clone(),
        time: Seconds(time_of(case)),
        limit: limits.time,
        is_lower_bound: case.verdict == Verdict::TimeLimit,
    })
}

fn warn_if_close(verifier: &mut ProblemVerifier, accepted: &SolutionTime) {
    let SolutionTime {
        solution,
        case,
        time,
        limit,
        ..
    } = accepted;
    if accepted.share_of_limit() > 1.0 / MIN_ACCEPTED_MARGIN && time <= limit {
        verifier.warn(format!(
            "{solution} takes {time} on {case}, close to the time limit of {limit}"
        ));
    }
}

pub fn warn_of_slow_accepted(verifier: &mut ProblemVerifier, solutions: &[JudgedSolution]) {
    for solution in solutions {
        if solution.expected.is_accepted()
            && solution.result.verdict == Verdict::Accepted
            && let Some(time) = slowest(verifier, solution, solution.result.cases.iter())
        {
            warn_if_close(verifier, &time);
        }
    }
}

/// Returns the solution's time. The cases on which it exceeded the limit are run again with a longer
/// one, until a case exceeds that too.
fn time_past_limit(verifier: &ProblemVerifier, solution: &JudgedSolution) -> Option<SolutionTime> {
    let first_runs = solution.result.cases.iter();
    let stopped = first_runs
        .clone()
        .filter(|case| case.verdict == Verdict::TimeLimit);
    let stopped: HashSet<&String> = stopped.map(|case| &case.name).collect();
    if stopped.is_empty() {
        return slowest(verifier, solution, first_runs);
    }
    let extended = verifier.settled.variant(|_, limits| {
        for limits in limits.by_language.values_mut().chain([&mut limits.all]) {
            limits.time.0 *= EXTENDED_LIMIT_FACTOR;
        }
    });
    let cases = &verifier.problem.spec.cases;
    let indexes = (0..cases.len()).filter(|&index| stopped.contains(&cases[index].name));
    let task = Task {
        coverage: CaseStopPolicy::UntilFailure,
        ..Task::new(
            extended,
            CaseSelection(indexes.collect()),
            solution.submission.clone(),
        )
    };
    let result = verifier.session.judge(vec![task]).remove(0);
    let runs = || {
        result
            .outcome
            .cases()
            .filter(|case| case.verdict.is_conclusive())
    };
    let mut time =
        slowest(verifier, solution, runs()).or(slowest(verifier, solution, first_runs))?;
    time.is_lower_bound |= runs().count() < stopped.len();
    Some(time)
}

/// Returns the smallest round limit that leaves both margins. If there is none, returns the limit
/// that leaves the same margin on both sides. The arguments are in milliseconds.
fn suggest(accepted: f64, too_slow: Option<f64>) -> Seconds {
    let (lowest, too_slow) = (
        accepted * MIN_ACCEPTED_MARGIN,
        too_slow.unwrap_or(f64::INFINITY),
    );
    let round_up = |time: f64, step: f64| (time / step).ceil().max(1.0) * step;
    let mut candidates = ROUND_STEPS.iter().map(|&step| round_up(lowest, step));
    let millis = match candidates.find(|limit| limit * MIN_TOO_SLOW_MARGIN <= too_slow) {
        Some(limit) => limit,
        None if accepted < too_slow => round_up((accepted * too_slow).sqrt(), 1.0),
        None => round_up(lowest, ROUND_STEPS[0]),
    };
    Seconds(Duration::from_millis(millis as u64))
}

fn warn_of_thin_margins(verifier: &mut ProblemVerifier, timing: &ProblemTiming) {
    let Some(slow) = &timing.fastest_too_slow else {
        return;
    };
    let share = slow.share_of_limit();
    if share < MIN_TOO_SLOW_MARGIN {
        verifier.warn(format!(
            "thin margin: {} should be too slow, but takes only {} with a limit of {}",
            slow.solution, slow.time, slow.limit
        ));
    }
    let needed = MIN_ACCEPTED_MARGIN * MIN_TOO_SLOW_MARGIN;
    if let Some(fast) = &timing.slowest_accepted
        && !slow.is_lower_bound
        && share < fast.share_of_limit() * needed
    {
        verifier.warn(format!(
            "no limit leaves a safe margin, because {} is less than {needed} times as slow as {}; add larger cases",
            slow.solution, fast.solution
        ));
    }
}

pub fn measure(verifier: &mut ProblemVerifier, solutions: &[JudgedSolution]) -> Result<(), Fault> {
    let (mut accepted, mut too_slow) = (Vec::new(), Vec::new());
    let has_all_cases = verifier.problem.selection.0.len() == verifier.problem.spec.cases.len();
    for solution in solutions {
        let has_timed_out = solution.result.verdict == Verdict::TimeLimit;
        let may_pass = solution.expected.verdict.contains(&Verdict::Accepted);
        if solution.expected.is_accepted() {
            accepted.extend(time_past_limit(verifier, solution));
        } else if has_timed_out && !may_pass || has_all_cases && solution.expected.is_too_slow() {
            too_slow.extend(time_past_limit(verifier, solution));
        }
    }
    verifier.session.engine.check_cancelled()?;
    accepted
        .iter()
        .for_each(|time| warn_if_close(verifier, time));
    let by_share =
        |a: &SolutionTime, b: &SolutionTime| a.share_of_limit().total_cmp(&b.share_of_limit());
    let slowest_accepted = accepted.into_iter().max_by(by_share);
    let fastest_too_slow = too_slow.into_iter().min_by(by_share);
    // The time in a language with a limit of its own is scaled to the problem's limit.
    let limit = verifier.settled.limits().all.time;
    let millis = |time: &SolutionTime| time.share_of_limit() * limit.0.as_secs_f64() * 1000.0;
    let suggested = (slowest_accepted.as_ref())
        .map(|time| suggest(millis(time), fastest_too_slow.as_ref().map(millis)));
    if suggested.is_none() {
        verifier.skip("no time limit is suggested, because no accepted solution was timed");
    }
    let timing = ProblemTiming {
        problem: verifier.problem.spec.name.clone(),
        limit,
        slowest_accepted,
        fastest_too_slow,
        suggested,
    };
    warn_of_thin_margins(verifier, &timing);
    verifier
        .findings
        .summary
        .timing
        .get_or_insert_default()
        .push(timing);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn the_suggestion_is_the_roundest_limit_that_leaves_both_margins() {
        for (accepted, too_slow, millis) in [
            (0.0, None, 1000),
            (700.0, None, 2000),
            (700.0, Some(2900.0), 1500),
            (30.0, Some(400.0), 100),
            (400.0, Some(900.0), 600),
            (900.0, Some(400.0), 2000),
        ] {
            assert_eq!(suggest(accepted, too_slow).0.as_millis(), millis);
        }
    }
}
