//! What the cases alone earn.

use super::course::Course;
use crate::classroom::{Authors, StudentWork};
use crate::engine::{Outcome, Reuse, SettledProblem, Submission, Task, TaskId};
use crate::model::{Fault, FaultSource, SubmissionResult, Verdict};
use crate::problem::ProblemSpec;
use crate::session::{Session, Solution, rerun};
use std::collections::HashMap;

/// One result for each of the course's pairs.
pub fn judge(
    course: &Course,
    settled: &[SettledProblem],
    session: &Session,
) -> Vec<SubmissionResult> {
    // The members of a team share one task, so that no accident of timing parts their marks.
    let mut first_with = HashMap::new();
    let mut tasks = Vec::new();
    let mut twins = Vec::new();
    for (at, (_, problem, work)) in course.pairs().enumerate() {
        let StudentWork::Program { sources, shown, .. } = work else {
            twins.push(at);
            continue;
        };
        let files: Vec<_> = sources.blobs().map(|blob| blob.path()).collect();
        twins.push(*first_with.entry((problem, shown, files)).or_insert(at));
        if twins[at] == at {
            let cases = course.problems[problem].selection.clone();
            let submission = Submission::Sources(sources.clone());
            tasks.push(Task {
                reuse: Reuse::BuildsAndResults,
                diagnosis: session.settings.diagnosis,
                ..Task::new(TaskId(at), settled[problem].clone(), cases, submission)
            });
        }
    }
    let mut judged = session.judge(tasks);

    let mut results: Vec<SubmissionResult> = Vec::new();
    for (at, (student, problem, work)) in course.pairs().enumerate() {
        let (label, problem) = (&student.label, &course.problems[problem]);
        let spec = &problem.spec;
        let result = match work {
            StudentWork::Missing => {
                SubmissionResult::empty(label, &spec.name, Verdict::Missing, spec.max_score())
            }
            StudentWork::Undecided { reason, .. } => {
                Outcome::Fault(Fault::Submission(reason.clone())).into_report(label, spec)
            }
            StudentWork::Program { .. } if twins[at] != at => results[twins[at]].clone(),
            StudentWork::Program { files, entry, .. } => {
                let mut result = judged.take(TaskId(at)).into_report(label, spec);
                let file = course.download.join(entry);
                if files.len() == 1 && file.is_file() {
                    rerun::add_commands(
                        &mut result,
                        problem,
                        &Solution::Path(file),
                        &session.settings,
                    );
                }
                result
            }
        };
        let result = match course.authors {
            Authors::Class => result,
            Authors::OneStudent => without_teacher(result, spec),
        };
        results.push(SubmissionResult {
            submission: label.clone(),
            student_id: student.id.clone(),
            ..result
        });
    }
    results
}

/// No teacher looks at an upload before its student does, and only the student can say what was meant.
fn without_teacher(result: SubmissionResult, spec: &ProblemSpec) -> SubmissionResult {
    let advice = "Upload the source files of one program for this problem.";
    match (result.verdict, result.fault) {
        (Verdict::Missing, _) => SubmissionResult {
            message: format!("No program was found. {advice}"),
            ..result
        },
        (_, Some(FaultSource::Submission)) if result.cases.is_empty() => {
            let reason = format!("{}\n{advice}", result.message);
            Outcome::CompileError(reason).into_report(&result.submission, spec)
        }
        _ => result,
    }
}
