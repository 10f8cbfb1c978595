//! Finds the programs that pass all of a problem's cases.

use crate::engine::{CaseStopPolicy, SettledProblem, Submission, Task};
use crate::files::Digest;
use crate::model::Verdict;
use crate::problem::{ExampleSolution, Problem, ProgramRole, ProgramSources};
use crate::session::Session;
use std::collections::HashMap;
use std::time::Duration;

/// One accepted program, which several students may have handed in.
pub struct AcceptedProgram {
    /// The names of the submissions that are this program. It is empty for an example solution that
    /// is run only as evidence that an input is legal.
    pub names: Vec<String>,
    pub submission: Submission,
    /// Its CPU time on its slowest case.
    pub time: Duration,
}

/// Judges `programs`, treating identical ones as one. Returns those that pass every case, and the
/// name and the reason for each that could not be judged.
pub fn find_accepted(
    programs: Vec<(Option<String>, ProgramSources)>,
    problem: &Problem,
    settled: &SettledProblem,
    session: &Session,
) -> (Vec<AcceptedProgram>, Vec<(String, String)>) {
    let (mut distinct, mut indexes) = (Vec::<(Vec<String>, Submission)>::new(), HashMap::new());
    for (name, sources) in programs {
        let files = (sources.files.iter()).map(|file| (file.name.rsplit('/').next(), &file.blob));
        let key = Digest::of(&(Vec::from_iter(files), sources.role));
        let index = *indexes.entry(key).or_insert(distinct.len());
        if index == distinct.len() {
            distinct.push((Vec::new(), Submission::Sources(sources)));
        }
        distinct[index].0.extend(name);
    }
    let task = |(_, submission): &(_, Submission)| Task {
        coverage: CaseStopPolicy::UntilFailure,
        ..Task::new(
            settled.clone(),
            problem.selection.clone(),
            submission.clone(),
        )
        .cached()
    };
    let results = session.judge(distinct.iter().map(task).collect());
    let (mut accepted, mut unjudged) = (Vec::new(), Vec::new());
    for ((names, submission), result) in distinct.into_iter().zip(results) {
        let result = result.into_report("", &problem.spec);
        let time = result.slowest_case_time();
        if result.verdict == Verdict::JudgeError {
            unjudged.extend(names.into_iter().map(|name| (name, result.message.clone())));
        } else if result.verdict == Verdict::Accepted && result.failed_cases().next().is_none() {
            accepted.push(AcceptedProgram {
                names,
                submission,
                time,
            });
        }
    }
    (accepted, unjudged)
}

/// Returns the name and the sources of each example solution for which `is_wanted` returns true.
pub fn examples(
    problem: &Problem,
    is_wanted: impl Fn(&ExampleSolution) -> bool,
) -> impl Iterator<Item = (String, ProgramSources)> {
    let examples = problem.tools.examples.iter().filter(move |e| is_wanted(e));
    examples.filter_map(|e| Some((e.name.clone(), e.program.list(ProgramRole::Example).ok()?)))
}
