//! Makes problems fit to be judged: hides their answers, and makes the tests and time limits that they leave open.

use super::instance::Engine;
use super::result::Outcome;
use super::settled::SettledProblem;
use super::task::{Reuse, Submission, Task, TaskId};
use crate::model::{Fault, Observer, Seconds, Verdict};
use crate::problem::{CaseSelection, Problem, ProgramRole, TimeInference};
use crate::sandbox::{CancelToken, FileAccess, Isolation};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const TRIAL_LIMIT: Seconds = Seconds(Duration::from_secs(30));

/// Hides a problem, and its answers wherever their links lead.
fn hide(problem: &Problem, secrets: &mut FileAccess) {
    secrets.hide(&problem.root);
    secrets.hide(&problem.address);
    let root = problem.root.canonicalize().unwrap_or_default();
    let answers = problem.spec.cases.iter().map(|case| case.answer().path());
    let answers: Vec<PathBuf> = answers
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let elsewhere = answers.iter().filter(|answer| !answer.starts_with(&root));
    let folders: BTreeSet<&Path> = elsewhere.filter_map(|answer| answer.parent()).collect();
    for folder in folders {
        secrets.hide(folder);
    }
    for secret in problem
        .spec
        .additions
        .iter()
        .flat_map(|own| own.exposed_secrets())
    {
        secrets.hide(secret);
    }
    let is_exposed = secrets.exposure();
    for answer in answers.iter().filter(|answer| is_exposed(answer)) {
        secrets.hide(answer);
    }
}

impl Engine {
    /// No program of any of these problems can read any of them, or what lies at `also_hidden`.
    /// A problem whose time limit is inferred gains a warning that says so.
    pub fn settle(
        &self,
        problems: &mut [Problem],
        also_hidden: Option<&Path>,
        cancel: &CancelToken,
        observer: Observer,
    ) -> Result<Vec<SettledProblem>, Fault> {
        let mut secrets = self.secrets.clone();
        if self.options.isolation == Isolation::Isolated {
            if let Some(path) = also_hidden {
                secrets.hide(path);
            }
            for problem in problems.iter() {
                hide(problem, &mut secrets);
            }
        }
        let secrets = Arc::new(secrets);
        let with_time = |problem: &Problem, time| {
            let limits = problem.limits.settle(time);
            SettledProblem::new(problem.spec.clone(), limits, secrets.clone())
        };
        let settle = |problem: &mut Problem| {
            if !problem.unmade.is_empty() {
                let limits = problem.limits.for_jury(TRIAL_LIMIT);
                let trial = SettledProblem::new(problem.spec.clone(), limits, secrets.clone());
                self.make_tests(problem, &trial, cancel, observer)?;
            }
            let Some(inference) = problem.limits.pending_inference() else {
                return Ok(with_time(problem, None));
            };
            let trial = with_time(problem, Some(TRIAL_LIMIT));
            let time = self.infer_time_limit(problem, &trial, inference, cancel, observer)?;
            Ok(with_time(problem, time))
        };
        problems.iter_mut().map(settle).collect()
    }

    /// The measurements are cached, so the limit stays the same from one run to the next.
    fn infer_time_limit(
        &self,
        problem: &mut Problem,
        trial: &SettledProblem,
        inference: TimeInference,
        cancel: &CancelToken,
        observer: Observer,
    ) -> Result<Option<Seconds>, Fault> {
        self.require_isolation(cancel)?;
        // A checker that cannot be built is reported when the problem is judged.
        if self.judge_of(trial, cancel).is_err() {
            return Ok(None);
        }
        let examples = problem.tools.examples.iter().enumerate();
        let examples = examples.filter(|(_, example)| example.bounds_time);
        let tasks = examples.clone().filter_map(|(id, example)| {
            let submission = Submission::Sources(example.program.list(ProgramRole::Example).ok()?);
            let cases = CaseSelection::all(&problem.spec);
            Some(Task {
                reuse: Reuse::BuildsAndResults,
                ..Task::new(TaskId(id), trial.clone(), cases, submission)
            })
        });
        let mut results = self.judge_all(tasks.collect(), cancel, observer);
        if cancel.is_cancelled() {
            return Err(Fault::Cancelled);
        }
        let runs = examples.flat_map(|(id, example)| {
            let cases = match results.take(TaskId(id)).outcome {
                Outcome::Judged(cases, _) => cases,
                _ => Vec::new(),
            };
            let cases = cases.into_iter().flatten();
            let timed =
                cases.filter(|c| !matches!(c.verdict, Verdict::TimeLimit | Verdict::JudgeError));
            timed.map(|case| (Duration::from_secs_f64(case.cpu_ms / 1000.0), &example.name))
        });
        let (limit, note) = match runs.max() {
            Some((slowest, name)) => {
                let (limit, slowest) = (inference.limit_for(slowest), Seconds(slowest));
                let note = format!(
                    "the time limit of {limit} is inferred from {name}, which takes {slowest}"
                );
                (Some(limit), note)
            }
            None => {
                let note = "the package gives no time limit and no accepted submission could be timed, so it is 2 s";
                (None, note.into())
            }
        };
        let warning = format!("{}: {note}", problem.spec.name);
        problem.warnings.push(warning);
        Ok(limit)
    }
}
