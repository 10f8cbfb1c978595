//! `run`: one program on the cases of each problem.

use super::practice::{Pasted, show_more};
use crate::engine::{Coverage, Outcome, Submission, Task, TaskId};
use crate::model::{Fault, Report, Verdict, join_list};
use crate::problem::{Problem, RequiredFiles};
use crate::program::resolve::resolve;
use crate::session::{
    Error, Result, Session, Solution, Target, rerun, result_warnings, warnings_of,
};
use std::path::PathBuf;

/// The problems, and for each a task whose ID is its index.
pub fn tasks(
    session: &Session,
    target: &Target,
    solution: &Solution,
    coverage: Coverage,
) -> Result<(Vec<Problem>, Vec<Task>)> {
    tasks_on(
        session,
        session.load(target, RequiredFiles::Cases)?,
        solution,
        coverage,
    )
}

fn tasks_on(
    session: &Session,
    mut problems: Vec<Problem>,
    solution: &Solution,
    coverage: Coverage,
) -> Result<(Vec<Problem>, Vec<Task>)> {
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
    judge(
        session,
        tasks(session, target, solution, coverage)?,
        solution,
        reader,
    )
}

/// One run on the user's own input. Also gives the path of that input, if it was saved as a case.
pub fn run_pasted(
    session: &Session,
    target: &Target,
    solution: &Solution,
    pasted: &Pasted,
) -> Result<(Report, Option<PathBuf>)> {
    let mut problems = session.load(target, RequiredFiles::Recipes)?;
    if problems.len() > 1 {
        let paths = join_list(problems.iter().map(|problem| problem.address.display()));
        return Err(Error::Usage(format!(
            "an input is for one problem; name one of {paths}"
        )));
    }
    let place = pasted.place(&problems[0])?;
    // What was typed is kept even if the program does not compile.
    let given = place.as_ref().zip(pasted.answer.as_ref());
    let mut saved = given
        .map(|(place, answer)| pasted.save(place, answer))
        .transpose()?;
    pasted.select_in(&mut problems[0], session.runner().sandbox.scratch())?;
    let tasks = tasks_on(session, problems, solution, Coverage::EveryCase)?;
    let mut report = judge(session, tasks, solution, Reader::Author)?;
    for case in report
        .results
        .iter_mut()
        .flat_map(|result| &mut result.cases)
    {
        if let Some(detail) = &mut case.detail {
            detail.rerun = None;
        }
        if let (None, Some(place), Some(printed), Verdict::Accepted) =
            (&saved, &place, &case.printed, case.verdict)
        {
            saved = Some(pasted.save_output(place, printed.output())?);
        }
    }
    Ok((report, saved))
}

/// What the result depends on beside the source and the cases: data, and the user's own headers.
fn also_read(problem: &Problem, task: &Task) -> Vec<PathBuf> {
    let plan = match (&task.submission, problem.spec.practice()) {
        (Submission::Sources(sources), Some(_)) => resolve(sources, &problem.spec).ok(),
        _ => None,
    };
    let own = plan.and_then(Result::ok).map(|plan| plan.about.also_read);
    [problem.tools.data.clone(), own.unwrap_or_default()].concat()
}

fn judge(
    session: &Session,
    (problems, tasks): (Vec<Problem>, Vec<Task>),
    solution: &Solution,
    reader: Reader,
) -> Result<Report> {
    let also_read = problems
        .iter()
        .zip(&tasks)
        .flat_map(|(p, task)| also_read(p, task));
    let also_read = also_read.collect();
    let parts = tasks
        .iter()
        .map(|task| (task.problem.clone(), task.submission.clone()));
    let parts: Vec<_> = parts.collect();
    let handed_in = match tasks.first().map(|task| &task.submission) {
        Some(Submission::Sources(sources)) if !sources.files.is_empty() => {
            join_list(sources.files.iter().map(|file| &file.name))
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
        if problem.spec.practice().is_some() {
            let (settled, submission) = &parts[index];
            show_more(session, (problem, settled), submission, &mut result);
        }
        rerun::add_commands(&mut result, problem, solution, &session.settings);
        results.push(result);
    }
    let warnings = [
        warnings_of(&problems),
        result_warnings::warnings(session, &results),
    ]
    .concat();
    Ok(Report {
        also_read,
        ..Report::new(results, warnings)
    })
}
