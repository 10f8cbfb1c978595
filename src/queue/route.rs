//! Whether a worker's result stands, or the task goes to one more worker. No mark may depend on who took it.

use super::roll::Card;
use crate::engine::{Outcome, SettledProblem, TaskResult};
use crate::model::{FaultSource, Verdict};
use std::ops::Range;

/// As shares of the limit. A program is stopped at the upper one, so a time past it says no more.
const NEAR_THE_LIMIT: Range<f64> = 0.75..1.3;
/// Workers that get a task which fails for reasons of their own.
const MAX_WORKERS: usize = 3;

pub fn is_machine_at_fault(result: &TaskResult) -> bool {
    match &result.outcome {
        Outcome::Fault(fault) => fault.blame() == Some(FaultSource::Machine),
        Outcome::Judged(cases, _) => cases
            .iter()
            .flatten()
            .any(|case| case.fault == Some(FaultSource::Machine)),
        Outcome::CompileError(_) => false,
    }
}

pub fn is_near_the_limit(result: &TaskResult, problem: &SettledProblem) -> bool {
    let (Outcome::Judged(cases, _), Some(language)) = (&result.outcome, &result.language) else {
        return false;
    };
    let limit_ms = problem.time_limit_of(language).0.as_secs_f64() * 1000.0;
    let timed = cases
        .iter()
        .flatten()
        .filter(|case| case.verdict != Verdict::JudgeError);
    timed
        .into_iter()
        .any(|case| NEAR_THE_LIMIT.contains(&(case.cpu_ms / limit_ms)))
}

/// Who should try after the workers in `tried` have failed. It prefers one that has a language which they lack.
pub fn substitute<'a>(present: &[&'a Card], tried: &[String]) -> Option<&'a Card> {
    let (failed, fresh): (Vec<&Card>, Vec<&Card>) =
        present.iter().partition(|card| tried.contains(&card.name));
    let news = |card: &&Card| {
        let is_new = |language: &&String| {
            failed
                .iter()
                .all(|other| !other.languages.contains(*language))
        };
        card.languages.iter().filter(is_new).count()
    };
    // Tasks spread over those that are equally good.
    let mut fresh = fresh;
    fastrand::shuffle(&mut fresh);
    fresh
        .into_iter()
        .max_by_key(news)
        .filter(|card| tried.len() < MAX_WORKERS || news(card) > 0)
}

/// The first by name that can judge the language, so that the choice is the same from run to run.
pub fn timekeeper<'a>(present: &[&'a Card], language: &str) -> Option<&'a Card> {
    let able = present
        .iter()
        .find(|card| card.languages.contains(language));
    able.or(present.first()).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(name: &str, languages: &[&str]) -> Card {
        Card {
            name: name.into(),
            version: String::new(),
            jobs: 1,
            languages: languages.iter().map(|name| name.to_string()).collect(),
        }
    }

    #[test]
    fn a_failed_task_goes_to_a_worker_with_other_tools_and_then_nowhere() {
        let cards = [
            card("a", &["c"]),
            card("b", &["c"]),
            card("c", &["c"]),
            card("d", &["c"]),
            card("e", &["c", "java"]),
        ];
        let present = Vec::from_iter(&cards);
        let next = |tried: &[&str]| {
            let tried = Vec::from_iter(tried.iter().map(|name| name.to_string()));
            substitute(&present, &tried).map(|card| card.name.as_str())
        };
        assert_eq!(next(&["a"]), Some("e"));
        assert_eq!(next(&["a", "b", "c"]), Some("e"));
        assert_eq!(next(&["a", "b", "e"]), None);
        assert_eq!(timekeeper(&present, "c").unwrap().name, "a");
        assert_eq!(timekeeper(&present, "java").unwrap().name, "e");
    }
}
