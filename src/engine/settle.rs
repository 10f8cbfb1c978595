//! Prepares problems for judging. It hides their answers from programs, generates their missing
//! test files, and infers a time limit for each problem that does not state one.

use super::generate_tests::generate_tests;
use super::instance::Engine;
use super::settled::SettledProblem;
use super::task::{Submission, Task};
use crate::model::{CaseResult, Fault, Seconds, Verdict};
use crate::mutex::lock;
use crate::problem::{CaseSelection, ExampleSolution, Problem, SecretFiles, TimeInference};
use crate::sandbox::{Isolation, ReadAccessRules};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use std::time::Duration;

/// The time limit for a package's own solutions, while they write answers or are being timed.
const JURY_TIME_LIMIT: Seconds = Seconds(Duration::from_secs(30));

/// Forbids programs to read the problem's folder, and any answers that are outside that folder
/// because of symbolic links.
fn hide(problem: &Problem, secrets: &mut ReadAccessRules) {
    secrets.hide(&problem.root);
    secrets.hide(&problem.user_path);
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
    if let Some(user_config) = &problem.spec.user_build {
        user_config
            .exposed_secrets()
            .into_iter()
            .for_each(|path| secrets.hide(path));
    }
    let is_exposed = secrets.readable_test();
    for answer in answers.iter().filter(|answer| is_exposed(answer)) {
        secrets.hide(answer);
    }
}

/// Hides the problem's secret files inside the `opened` folders. Hiding the problem's folder is not
/// enough for those, because the sandbox lets an opened path outrank a hidden folder around it.
fn hide_inside(opened: &BTreeSet<PathBuf>, problem: &Problem, secrets: &mut ReadAccessRules) {
    if opened.is_empty() {
        return;
    }
    let files = SecretFiles::of(problem);
    let root = problem.root.canonicalize().unwrap_or_default();
    for folder in opened {
        let closed = files.inside(folder);
        // A folder around the problem may also hold the submissions, so it cannot be listed.
        let is_around = root.starts_with(folder) && root != *folder;
        if !closed.is_empty() && !is_around {
            secrets.keep_listable(folder);
        }
        for path in closed {
            secrets.hide(&path);
        }
    }
}

impl Engine {
    pub(super) fn hide_problems(&self, problems: &[Problem], also_hidden: Option<&Path>) {
        if self.shared.options.isolation == Isolation::Isolated {
            also_hidden.inspect(|path| self.hide(path));
            let opened = problems.iter().flat_map(Problem::opened_paths).collect();
            for problem in problems {
                let secrets = &mut lock(&self.shared.secrets);
                hide(problem, secrets);
                hide_inside(&opened, problem, secrets);
            }
        }
    }

    /// Prepares `problems` for judging. From now on, no program can read their files or
    /// `also_hidden`. A problem whose time limit is inferred gets a warning that says so.
    pub fn settle(
        &self,
        problems: &mut [Problem],
        also_hidden: Option<&Path>,
    ) -> Result<Vec<SettledProblem>, Fault> {
        self.hide_problems(problems, also_hidden);
        let with_time = |problem: &Problem, time| {
            SettledProblem::new(problem.spec.clone(), problem.limits.settle(time))
        };
        let settle = |problem: &mut Problem| {
            if !problem.pending.is_empty() {
                let limits = problem.limits.for_jury(JURY_TIME_LIMIT);
                let lenient = SettledProblem::new(problem.spec.clone(), limits);
                generate_tests(self, problem, &lenient)?;
            }
            let Some(inference) = problem.limits.pending_inference() else {
                return Ok(with_time(problem, None));
            };
            let lenient = with_time(problem, Some(JURY_TIME_LIMIT));
            let time = self.infer_time_limit(problem, &lenient, inference)?;
            Ok(with_time(problem, time))
        };
        problems.iter_mut().map(settle).collect()
    }

    /// Derives a time limit from the running times of the package's accepted solutions. They are
    /// timed on `lenient`, which is the same problem with a generous time limit. The measurements
    /// are cached, so the limit stays the same from one run to the next.
    fn infer_time_limit(
        &self,
        problem: &mut Problem,
        lenient: &SettledProblem,
        inference: TimeInference,
    ) -> Result<Option<Seconds>, Fault> {
        self.require_isolation()?;
        // A checker that cannot be built is reported when the problem is judged.
        if self.judge_of(lenient).is_err() {
            return Ok(None);
        }
        let examples = problem
            .tools
            .examples
            .iter()
            .filter(|e| e.must_fit_time_limit);
        let named_task = |example: &ExampleSolution| {
            let submission = Submission::of_example(example).ok()?;
            let task = Task::new(
                lenient.clone(),
                CaseSelection::all(&problem.spec),
                submission,
            );
            Some((example.name.clone(), task.cached()))
        };
        let (names, tasks): (Vec<_>, _) = examples.filter_map(named_task).unzip();
        let results = self.judge_all(tasks);
        self.check_cancelled()?;
        let runs = results.iter().zip(&names).flat_map(|(result, name)| {
            let is_timed = |case: &&CaseResult| {
                !matches!(case.verdict, Verdict::TimeLimit | Verdict::JudgeError)
            };
            result
                .outcome
                .cases()
                .filter(is_timed)
                .map(move |case| (case.cpu(), name))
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
