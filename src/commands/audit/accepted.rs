//! The programs that pass all of a problem's cases.

use crate::engine::{Coverage, Reuse, SettledProblem, Submission, Task, TaskId};
use crate::files::Digest;
use crate::model::{SubmissionResult, Verdict};
use crate::problem::{ExampleSolution, Problem, ProgramRole, Sources};
use crate::session::Session;
use std::collections::HashMap;
use std::time::Duration;

/// One program, which several students may have handed in.
pub struct Accepted {
    /// Empty for an example that only serves as a witness.
    pub names: Vec<String>,
    pub sources: Sources,
    /// Its CPU time on the slowest case.
    pub time: Duration,
}

/// Those that pass every case, with equal ones as one. Also those that could not be judged, and why.
pub fn among(
    programs: Vec<(Option<String>, Sources)>,
    problem: &Problem,
    settled: &SettledProblem,
    session: &Session,
) -> (Vec<Accepted>, Vec<(String, String)>) {
    let (mut distinct, mut known) = (Vec::<Accepted>::new(), HashMap::new());
    for (name, sources) in programs {
        let files = sources
            .files
            .iter()
            .map(|file| (file.name.rsplit('/').next(), &file.blob));
        let key = Digest::of(&(Vec::from_iter(files), sources.role));
        let at = *known.entry(key).or_insert(distinct.len());
        if at == distinct.len() {
            distinct.push(Accepted {
                names: Vec::new(),
                sources,
                time: Duration::ZERO,
            });
        }
        distinct[at].names.extend(name);
    }
    let task = |(at, program): (usize, &Accepted)| {
        let submission = Submission::Sources(program.sources.clone());
        Task {
            reuse: Reuse::BuildsAndResults,
            coverage: Coverage::UntilFailure,
            ..Task::new(
                TaskId(at),
                settled.clone(),
                problem.selection.clone(),
                submission,
            )
        }
    };
    let mut judged = session.judge(distinct.iter().enumerate().map(task).collect());
    let (mut accepted, mut unjudged) = (Vec::new(), Vec::new());
    for (at, program) in distinct.into_iter().enumerate() {
        let result: SubmissionResult = judged.take(TaskId(at)).into_report("", &problem.spec);
        let slowest = result
            .cases
            .iter()
            .map(|case| case.cpu_ms)
            .fold(0.0, f64::max);
        match result.verdict {
            Verdict::Accepted if result.failures().is_empty() => accepted.push(Accepted {
                time: Duration::from_secs_f64(slowest / 1000.0),
                ..program
            }),
            Verdict::JudgeError => {
                unjudged.extend(
                    program
                        .names
                        .into_iter()
                        .map(|name| (name, result.message.clone())),
                );
            }
            _ => {}
        }
    }
    (accepted, unjudged)
}

/// The problem's own submissions that are `wanted`, each with its name.
pub fn examples(
    problem: &Problem,
    wanted: impl Fn(&ExampleSolution) -> bool,
) -> impl Iterator<Item = (String, Sources)> {
    let examples = problem
        .tools
        .examples
        .iter()
        .filter(move |example| wanted(example));
    examples.filter_map(|example| {
        Some((
            example.name.clone(),
            example.program.list(ProgramRole::Example).ok()?,
        ))
    })
}
