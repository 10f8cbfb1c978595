//! Decides whether a worker's result is final, or the task goes to another worker. A mark must not
//! depend on which worker happened to take the task.

use super::registry::WorkerInfo;
use crate::engine::{SettledProblem, TaskOutcome, TaskResult};
use crate::model::FaultSource;
use std::ops::Range;

/// The times that count as close to the time limit, as multiples of that limit. A program is
/// stopped at the upper bound, so a longer time is a clear TLE.
const NEAR_THE_LIMIT: Range<f64> = 0.75..1.3;
/// A task that keeps getting machine faults is tried on at most this many workers. After that, it
/// goes only to a worker that has a language that all of the tried workers lack.
const MAX_WORKERS: usize = 3;

pub fn is_machine_at_fault(result: &TaskResult) -> bool {
    let machine = Some(FaultSource::Machine);
    matches!(&result.outcome, TaskOutcome::Fault(fault) if fault.fault_source() == machine)
        || result.outcome.cases().any(|case| case.fault == machine)
}

pub fn is_near_the_limit(result: &TaskResult, problem: &SettledProblem) -> bool {
    let Some(language) = result.program.language.as_deref() else {
        return false;
    };
    let limit = problem.time_limit_of(&language.into()).0;
    let mut timed = result.outcome.cases().filter(|case| case.fault.is_none());
    timed.any(|case| NEAR_THE_LIMIT.contains(&case.cpu().div_duration_f64(limit)))
}

/// Chooses the next worker for a task after the workers in `tried` have failed. It prefers a worker
/// that has a language that they lack.
pub fn replacement_worker<'a>(
    present: &[&'a WorkerInfo],
    tried: &[String],
) -> Option<&'a WorkerInfo> {
    let (failed, fresh): (Vec<&WorkerInfo>, Vec<&WorkerInfo>) =
        present.iter().partition(|info| tried.contains(&info.name));
    let new_languages = |info: &&WorkerInfo| {
        let is_new = |language: &&String| {
            failed
                .iter()
                .all(|other| !other.languages.contains(*language))
        };
        info.languages.iter().filter(is_new).count()
    };
    // Shuffling spreads tasks over the workers that are equally suitable.
    let mut fresh = fresh;
    fastrand::shuffle(&mut fresh);
    fresh
        .into_iter()
        .max_by_key(new_languages)
        .filter(|info| tried.len() < MAX_WORKERS || new_languages(info) > 0)
}

/// Chooses the worker that measures a program again when its time is close to the limit. Among the
/// workers that have the language, it takes the first in name order, so that every run makes the
/// same choice.
pub fn timing_worker<'a>(present: &[&'a WorkerInfo], language: &str) -> Option<&'a WorkerInfo> {
    let able = present
        .iter()
        .find(|info| info.languages.contains(language));
    able.or(present.first()).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn info(name: &str, languages: &[&str]) -> WorkerInfo {
        WorkerInfo {
            name: name.into(),
            version: String::new(),
            jobs: 1,
            languages: languages.iter().map(|name| name.to_string()).collect(),
        }
    }

    #[test]
    fn a_failed_task_goes_to_a_worker_with_other_tools_and_then_nowhere() {
        let replies = [
            info("a", &["c"]),
            info("b", &["c"]),
            info("c", &["c"]),
            info("d", &["c"]),
            info("e", &["c", "java"]),
        ];
        let present = Vec::from_iter(&replies);
        let next = |tried: &[&str]| {
            let tried = Vec::from_iter(tried.iter().map(|name| name.to_string()));
            replacement_worker(&present, &tried).map(|info| info.name.as_str())
        };
        assert_eq!(next(&["a"]), Some("e"));
        assert_eq!(next(&["a", "b", "c"]), Some("e"));
        assert_eq!(next(&["a", "b", "e"]), None);
        assert_eq!(timing_worker(&present, "c").unwrap().name, "a");
        assert_eq!(timing_worker(&present, "java").unwrap().name, "e");
    }
}
