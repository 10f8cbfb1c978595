//! Judges every student's programs. The scores are those of the cases alone, before any adjustment.

use super::class::ClassSubmissions;
use super::rerun_target;
use crate::classroom::{DownloadScope, Student, StudentWork};
use crate::engine::{SettledProblem, Submission, Task, TaskOutcome, TaskResult};
use crate::model::{Fault, FaultSource, SubmissionResult, Verdict};
use crate::mutation::FixFinder;
use crate::problem::ProblemSpec;
use crate::server_data::Ranking;
use crate::session::{Session, SolutionChoice, rerun};
use std::collections::HashMap;

/// Returns one result for each student and problem, in the order of [`ClassSubmissions::pairs`].
pub fn judge(
    class: &ClassSubmissions,
    settled: &[SettledProblem],
    session: &Session,
) -> Vec<SubmissionResult> {
    // The members of a team share one task, so that variation in running time cannot give them
    // different marks.
    let (mut tasks, mut task_indexes) = (Vec::new(), HashMap::new());
    let mut task_of = |problem: usize, work: &StudentWork| {
        let StudentWork::Program {
            sources,
            description,
            ..
        } = work
        else {
            return None;
        };
        let files: Vec<_> = sources.blobs().map(|blob| blob.path().to_owned()).collect();
        let index = task_indexes
            .entry((problem, description.clone(), files))
            .or_insert_with(|| {
                let cases = class.problems[problem].selection.clone();
                let submission = Submission::Sources(sources.clone());
                let mut task = Task::new(settled[problem].clone(), cases, submission).cached();
                task.diagnosis = session.settings.diagnosis;
                tasks.push(task);
                tasks.len() - 1
            });
        Some(*index)
    };
    let stored =
        |student: &Student, problem: usize| class.server.as_ref()?.result_of(student, problem);
    let indexes = Vec::from_iter(class.pairs().map(|(student, problem, work)| {
        match stored(student, problem) {
            Some(_) => None,
            None => task_of(problem, work),
        }
    }));
    let mut judged = session.judge(tasks).into_iter();
    let mut results: Vec<SubmissionResult> = Vec::new();
    // For each task so far, the index in `results` of the first student who uses that task.
    let mut first_results: Vec<usize> = Vec::new();
    for ((student, problem, work), index) in class.pairs().zip(indexes) {
        let stored = stored(student, problem);
        let (label, problem) = (&student.label, &class.problems[problem]);
        let spec = &problem.spec;
        let of_teammate = index.and_then(|index| Some(&results[*first_results.get(index)?]));
        let mut result = match (work, stored.or(of_teammate)) {
            (_, Some(known)) => known.clone(),
            (StudentWork::Missing, _) => {
                SubmissionResult::empty(label, &spec.name, Verdict::Missing, spec.max_score())
            }
            (StudentWork::Undecided { reason, .. }, _) => {
                TaskResult::from(Fault::Submission(reason.clone())).into_report(label, spec)
            }
            (StudentWork::Program { .. }, None) => {
                first_results.push(results.len());
                let result = judged.next().unwrap_or(Fault::Cancelled.into());
                let mut result = result.into_report(label, spec);
                if result.cases.iter().any(|case| case.detail.is_some())
                    && let Some(path) = rerun_target::find(class, student, problem, work)
                {
                    let solution = SolutionChoice::Path(path);
                    rerun::add_commands(&mut result, problem, &solution, &session.settings);
                }
                result
            }
        };
        if let DownloadScope::OneStudent = class.scope {
            result = for_autograder(result, spec);
        }
        if class
            .server
            .as_ref()
            .is_some_and(|it| it.settings.ranking == Ranking::Icpc)
            && result.verdict.is_conclusive()
        {
            result.score = Some(if result.verdict == Verdict::Accepted {
                result.max_score
            } else {
                0.0
            });
        }
        (result.submission, result.student_id) = (label.clone(), student.id.clone());
        results.push(result);
    }
    results
}

/// Searches for a fix of each failing program. `results` are those of [`judge`].
pub fn find_fixes(
    class: &ClassSubmissions,
    settled: &[SettledProblem],
    results: &mut [SubmissionResult],
    tries: usize,
    session: &Session,
) {
    for (at, (problem, settled)) in class.problems.iter().zip(settled).enumerate() {
        let programs = class
            .pairs()
            .zip(&mut *results)
            .filter_map(|(pair, result)| match pair {
                (_, problem, StudentWork::Program { sources, .. }) if problem == at => {
                    Some((sources, result))
                }
                _ => None,
            });
        FixFinder::new(session, problem, settled, tries).search_all(programs.collect());
    }
}

/// Adapts a result for an autograder, where no teacher checks an upload before the student sees the
/// result. If it is unclear which files form the program, the upload gets CE with advice for the
/// student. When a whole class is graded, the same upload gets JE.
fn for_autograder(result: SubmissionResult, spec: &ProblemSpec) -> SubmissionResult {
    let advice = "Upload the source files of one program for this problem.";
    match (result.verdict, result.fault) {
        (Verdict::Missing, _) => SubmissionResult {
            message: format!("No program was found. {advice}"),
            ..result
        },
        (_, Some(FaultSource::Submission)) if result.cases.is_empty() => {
            let outcome = TaskOutcome::CompileError(format!("{}\n{advice}", result.message));
            TaskResult::from(outcome).into_report(&result.submission, spec)
        }
        _ => result,
    }
}
