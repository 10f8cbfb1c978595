//! `run`: one program on the cases of each problem.

use super::error::{Error, Result};
use super::rerun;
use super::session::{Session, Target, warnings_of};
use super::solution::Solution;
use super::tolerance;
use crate::engine::{Coverage, Outcome, Submission, Task, TaskId};
use crate::model::{Fault, Report, listed};
use crate::problem::{Need, Problem};

/// The problems, and for each a task whose ID is its index.
pub fn tasks(
    session: &Session,
    target: &Target,
    solution: &Solution,
    coverage: Coverage,
) -> Result<(Vec<Problem>, Vec<Task>)> {
    let mut problems = session.load(target, Need::Cases)?;
    solution.require_one_problem(&problems)?;
    let settled = session.settle(&mut problems, solution.surroundings().as_deref())?;
    let mut tasks = Vec::new();
    for (index, (problem, settled)) in problems.iter().zip(settled).enumerate() {
        let submission = solution.submission(session, problem)?;
        let task = Task::new(
            TaskId(index),
            settled,
            problem.selection.clone(),
            submission,
        );
        tasks.push(Task {
            coverage,
            diagnosis: session.settings.diagnosis,
            ..task
        });
    }
    Ok((problems, tasks))
}

/// Who reads the result, and so must hear of files that make no program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// They typed the command, and get an error.
    Author,
    /// They see only the report.
    Student,
}

pub fn run(
    session: &Session,
    target: &Target,
    solution: &Solution,
    coverage: Coverage,
    reader: Reader,
) -> Result<Report> {
    let (problems, tasks) = tasks(session, target, solution, coverage)?;
    let handed_in = match tasks.first().map(|task| &task.submission) {
        Some(Submission::Sources(sources)) if !sources.files.is_empty() => {
            listed(sources.files.iter().map(|file| &file.name))
        }
        _ => "nothing".into(),
    };
    let mut judged = session.judge(tasks);
    let mut results = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let mut result = judged.take(TaskId(index));
        result.outcome = match (result.outcome, solution) {
            (Outcome::Fault(Fault::Submission(what)), _) => match reader {
                Reader::Author => return Err(Error::Usage(what)),
                Reader::Student => {
                    Fault::Submission(format!("{what}\nHanded in: {handed_in}")).into()
                }
            },
            (Outcome::CompileError(errors), Solution::Reference) => {
                Fault::Problem(format!("the reference does not compile:\n{errors}")).into()
            }
            (outcome, _) => outcome,
        };
        let mut result = result.into_report(&solution.label(), &problem.spec);
        rerun::add_commands(&mut result, problem, solution, &session.settings);
        results.push(result);
    }
    let warnings = [
        warnings_of(&problems),
        tolerance::warnings(session, &results),
    ]
    .concat();
    Ok(Report {
        also_read: problems
            .iter()
            .flat_map(|problem| problem.tools.data.clone())
            .collect(),
        ..Report::new(results, warnings)
    })
}
