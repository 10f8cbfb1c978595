//! Infers the time limit of a package that gives none, from its accepted submissions.

use super::batch::{self, Entry, Policy};
use super::candidate::Candidate;
use super::{Context, Error, Result};
use crate::judge::Judge;
use crate::model::{Seconds, Verdict};
use crate::problem::Problem;
use crate::program::Role;
use crate::sandbox::interrupt;
use std::time::Duration;

const TRIAL_LIMIT: Seconds = Seconds(Duration::from_secs(30));

/// The measurements are cached, so the limit stays the same from one run to the next.
pub fn settle_time_limit(context: Context, problem: &mut Problem) -> Result<()> {
    let (None, Some(inference)) = (problem.limits.time, problem.time_inference) else {
        return Ok(());
    };
    context.require_sandbox()?;
    let mut trial = problem.clone();
    trial.limits.time = Some(TRIAL_LIMIT);
    trial.cases.iter_mut().for_each(|case| case.selected = true);
    // A checker that cannot be built is reported when the problem is judged.
    let Ok(judge) = Judge::new(context.builder, &trial) else {
        return Ok(());
    };
    let entries = context.stage(
        "reading",
        trial.examples.iter().filter(|e| e.bounds_time).collect(),
        |example| Entry {
            label: example.name.clone(),
            judge: &judge,
            candidate: Candidate::stage(context, &example.source, &trial, Role::Example),
        },
    );
    let results = batch::judge_all(context, &entries, Policy::Remember);
    if interrupt::requested() {
        return Err(Error::Interrupted);
    }
    let runs = results.iter().flat_map(|result| {
        result
            .cases
            .iter()
            .map(move |case| (case, &result.submission))
    });
    let runs =
        runs.filter(|(case, _)| !matches!(case.verdict, Verdict::TimeLimit | Verdict::JudgeError));
    let note = match runs.max_by(|a, b| a.0.cpu_ms.total_cmp(&b.0.cpu_ms)) {
        Some((slowest, name)) => {
            let seconds = slowest.cpu_ms / 1000.0;
            let steps = (seconds * inference.factor / inference.step).ceil().max(1.0);
            let limit = Seconds(Duration::from_secs_f64(steps * inference.step));
            problem.limits.time = Some(limit);
            format!("the time limit of {limit} is inferred from {name}, which takes {}", Seconds(Duration::from_secs_f64(seconds)))
        }
        None => "the package gives no time limit and no accepted submission could be timed, so it is 2 s".into(),
    };
    problem.warnings.push(format!("{}: {note}", problem.name));
    Ok(())
}
