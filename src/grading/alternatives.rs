//! Judges the other programs that a student may have meant, so that the teacher can be offered the
//! best of them. No mark depends on this.

use super::class::ClassSubmissions;
use crate::classroom::{DownloadScope, Student, StudentWork, UndecidedChoice, sources_using};
use crate::engine::{SettledProblem, Submission, Task};
use crate::model::{SubmissionResult, Verdict, join_list};
use crate::problem::ProgramSources;
use crate::session::Session;

/// The number of other programs that are judged for one student and problem. If there are more, the
/// teacher is asked to look at them.
const MAX_JUDGED: usize = 10;

/// The programs that could be graded in place of one result. Each is given by its path in the
/// download.
#[derive(Default)]
pub struct AlternativePrograms<'a> {
    pub paths: &'a [String],
    /// The first program with the highest score, and that score.
    pub best: Option<(&'a str, f64)>,
    /// The last programs of `paths`, which were not judged because there are too many.
    pub untried: &'a [String],
}

impl AlternativePrograms<'_> {
    /// Returns the end of a message that names the untried programs. It is empty if there are none.
    pub fn untried_remark(&self) -> String {
        match self.untried {
            [] => String::new(),
            rest => format!("; these other programs were not tried: {}", join_list(rest)),
        }
    }
}

/// Returns the student's files and the programs to try, if none was chosen or the chosen one failed.
fn in_doubt<'a>(
    (student, problem, work): (&Student, usize, &'a StudentWork),
    result: &SubmissionResult,
) -> Option<(&'a ProgramSources, &'a [String])> {
    let has_lost_marks = result.verdict.is_failure() && result.verdict != Verdict::JudgeError;
    match work {
        _ if student.is_decided(problem) => None,
        StudentWork::Program {
            sources,
            passed_over,
            ..
        } if has_lost_marks => Some((sources, passed_over)),
        StudentWork::Undecided {
            choice: UndecidedChoice::Programs { sources, paths },
            ..
        } => Some((sources, paths)),
        _ => None,
    }
}

/// Returns the alternatives to each of `results`, in the same order.
pub fn judge<'a>(
    class: &'a ClassSubmissions,
    settled: &[SettledProblem],
    results: &[SubmissionResult],
    session: &Session,
) -> Vec<AlternativePrograms<'a>> {
    let (mut all, mut tasks, mut tried) = (Vec::new(), Vec::new(), Vec::new());
    for (pair @ (student, problem, _), result) in class.pairs().zip(results) {
        let mut others = AlternativePrograms::default();
        if let Some((sources, paths)) = in_doubt(pair, result) {
            others.paths = paths;
            // Nobody reads "Needs you" before an autograder's result reaches the student.
            if !matches!(class.scope, DownloadScope::OneStudent) {
                let (first, untried) = paths.split_at(paths.len().min(MAX_JUDGED));
                others.untried = untried;
                for path in first {
                    let cases = class.problems[problem].selection.clone();
                    let submission =
                        Submission::Sources(sources_using(student, problem, sources, path));
                    tasks.push(Task::new(settled[problem].clone(), cases, submission).cached());
                    tried.push((all.len(), problem, path));
                }
            }
        }
        all.push(others);
    }
    if tasks.is_empty() {
        return all;
    }
    for ((at, problem, path), judged) in tried.into_iter().zip(session.judge(tasks)) {
        let spec = &class.problems[problem].spec;
        if let Some(score) = judged.into_report(&results[at].submission, spec).score
            && all[at].best.is_none_or(|(_, best)| score > best)
        {
            all[at].best = Some((path, score));
        }
    }
    all
}
