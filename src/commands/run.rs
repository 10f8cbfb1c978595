//! `run`: judges one program on the cases of each problem.

use super::practice::{PastedInput, add_missing_output};
use crate::engine::{CaseStopPolicy, Submission, Task, TaskOutcome};
use crate::model::{Fault, Report, ReportKind, Verdict, join_list};
use crate::mutation::FixFinder;
use crate::problem::{Problem, RequiredTestData};
use crate::program::resolve::resolve;
use crate::session::{
    Error, ProblemSelection, Result, Session, SolutionChoice, rerun, result_warnings, warnings_of,
};
use std::path::PathBuf;

/// What `run` is asked to do.
pub struct RunRequest<'a> {
    pub session: &'a Session,
    pub target: &'a ProblemSelection,
    pub solution: &'a SolutionChoice,
    pub coverage: CaseStopPolicy,
    /// Under `--find-fix`, the most edits to try.
    pub fix_tries: Option<usize>,
    /// Whether the report is for a student, who never sees the command's errors. If so, files that
    /// do not form a program give a JE in the report instead of a usage error.
    pub is_for_student: bool,
}

pub struct RunReport {
    pub report: Report,
    /// The files that the results depend on, in addition to the source and the cases. `--watch`
    /// watches them too.
    pub dependencies: Vec<PathBuf>,
}

/// Returns the problem's data files, and the user's own headers that the program includes.
fn dependencies(problem: &Problem, submission: &Submission) -> Vec<PathBuf> {
    let sources = submission
        .sources()
        .filter(|_| problem.spec.practice_config().is_some());
    let plan = sources.and_then(|sources| resolve(sources, &problem.spec).ok()?.ok());
    let headers = plan
        .map(|plan| plan.source_info.watched_paths)
        .unwrap_or_default();
    [problem.tools.data_paths.clone(), headers].concat()
}

impl RunRequest<'_> {
    /// Returns one task for each problem.
    pub fn tasks(&self, problems: &mut [Problem]) -> Result<Vec<Task>> {
        let (session, solution) = (self.session, self.solution);
        solution.require_one_problem(problems)?;
        let settled = session.settle(problems, solution.parent_folder().as_deref())?;
        let task = |(problem, settled): (&Problem, _)| {
            let submission = solution.submission(session, problem)?;
            Ok(Task {
                coverage: self.coverage,
                diagnosis: session.settings.diagnosis,
                ..Task::new(settled, problem.selection.clone(), submission)
            })
        };
        problems.iter().zip(settled).map(task).collect()
    }

    pub fn run(&self) -> Result<RunReport> {
        self.judge(self.session.load(self.target, RequiredTestData::Cases)?)
    }

    /// Runs once on the user's own input. Also returns that input's path, if it was saved as a case.
    pub fn run_pasted(&self, pasted: &PastedInput) -> Result<(RunReport, Option<PathBuf>)> {
        let mut problems = self.session.load(self.target, RequiredTestData::Nothing)?;
        if problems.len() > 1 {
            let paths = join_list(problems.iter().map(|problem| problem.user_path.display()));
            let message = format!("an input is for one problem; name one of {paths}");
            return Err(Error::Usage(message));
        }
        let destination = pasted.destination(&problems[0])?;
        // A pasted input with its answer is saved even if the program does not compile.
        let complete = destination.as_ref().zip(pasted.answer.as_ref());
        let mut saved = complete
            .map(|(to, answer)| pasted.save(to, answer))
            .transpose()?;
        pasted.select_in(&mut problems[0], self.session.engine.scratch())?;
        let mut outcome = self.judge(problems)?;
        for case in &mut outcome.report.results[0].cases {
            if let Some(detail) = &mut case.detail {
                detail.rerun = None;
            }
            if let (None, Some(to), Some(printed), Verdict::Accepted) =
                (&saved, &destination, &case.printed, case.verdict)
            {
                saved = Some(pasted.save_output(to, printed.output())?);
            }
        }
        Ok((outcome, saved))
    }

    /// Handles the outcomes that are not a failure of the judged program. If it is unclear which
    /// files form the program, that is a usage error, or a JE in a student's report. A reference
    /// that does not compile is a fault in the problem.
    fn adjust_outcome(&self, outcome: TaskOutcome, submission: &Submission) -> Result<TaskOutcome> {
        Ok(match (outcome, self.solution) {
            (TaskOutcome::Fault(Fault::Submission(reason)), _) if !self.is_for_student => {
                return Err(Error::Usage(reason));
            }
            (TaskOutcome::Fault(Fault::Submission(reason)), _) => {
                let files = submission.sources().into_iter().flat_map(|s| &s.files);
                let names = join_list(files.map(|file| &file.name));
                let names = if names.is_empty() { "nothing" } else { &names };
                Fault::Submission(format!("{reason}\nHanded in: {names}")).into()
            }
            (TaskOutcome::CompileError(errors), SolutionChoice::Reference) => {
                Fault::Problem(format!("the reference does not compile:\n{errors}")).into()
            }
            (outcome, _) => outcome,
        })
    }

    fn judge(&self, mut problems: Vec<Problem>) -> Result<RunReport> {
        let (session, tasks) = (self.session, self.tasks(&mut problems)?);
        let (mut report, mut files) = (Report::new(ReportKind::Run, Vec::new()), Vec::new());
        let judged = session.judge(tasks.clone());
        for ((problem, task), mut result) in problems.iter().zip(&tasks).zip(judged) {
            files.extend(dependencies(problem, &task.submission));
            result.outcome = self.adjust_outcome(result.outcome, &task.submission)?;
            let mut result = result.into_report(&self.solution.label(), &problem.spec);
            if problem.spec.practice_config().is_some() {
                add_missing_output(&session.engine, problem, task, &mut result);
            }
            if let Some((tries, sources)) = self.fix_tries.zip(task.submission.sources()) {
                FixFinder::new(session, problem, &task.problem, tries)
                    .search_all(vec![(sources, &mut result)]);
            }
            rerun::add_commands(&mut result, problem, self.solution, &session.settings);
            report.results.push(result);
        }
        report.warnings = warnings_of(&problems);
        (report.warnings).extend(result_warnings::warnings(session, &report.results));
        Ok(RunReport {
            report,
            dependencies: files,
        })
    }
}
