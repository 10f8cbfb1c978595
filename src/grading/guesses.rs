//! Checks the marks that rest on a guess about which of a student's files is the program, so that a
//! wrong guess never costs marks without the teacher being told.

use super::attention::of_result;
use super::class::ClassSubmissions;
use crate::classroom::{DownloadScope, Student, StudentWork, sources_using, without_filler};
use crate::engine::{SettledProblem, Submission, Task};
use crate::model::{AttentionItem, SubmissionResult, Verdict, join_list};
use crate::problem::{PathProblemMatch, SourceFile};
use crate::report::number;
use crate::session::Session;
use std::collections::HashSet;
use std::path::Path;

/// The number of other programs that are judged for one student and problem. If there are more, the
/// teacher is asked to look at them.
const MAX_OTHER_PROGRAMS: usize = 5;

/// Returns the "Needs you" items for doubtful choices, and adds a note that names the chosen file
/// to each failing result that had others to choose from. No score is changed.
pub fn check(
    class: &ClassSubmissions,
    settled: &[SettledProblem],
    results: &mut [SubmissionResult],
    session: &Session,
) -> Vec<AttentionItem> {
    let (mut tasks, mut doubtful) = (Vec::new(), Vec::new());
    for (at, (student, problem, work)) in class.pairs().enumerate() {
        let StudentWork::Program {
            sources,
            entry,
            passed_over,
            ..
        } = work
        else {
            continue;
        };
        let result = &mut results[at];
        let has_lost_marks = result.verdict.is_failure() && result.verdict != Verdict::JudgeError;
        if !has_lost_marks || passed_over.is_empty() || is_decided(student, problem) {
            continue;
        }
        let others = join_list(passed_over);
        (result.program.notes).push(format!(
            "{entry} was taken as the program, and not {others}"
        ));
        // Nobody reads "Needs you" before an autograder's result reaches the student.
        if matches!(class.scope, DownloadScope::OneStudent) {
            continue;
        }
        tasks.extend(passed_over.iter().take(MAX_OTHER_PROGRAMS).map(|path| {
            let cases = class.problems[problem].selection.clone();
            let submission = Submission::Sources(sources_using(student, sources, path));
            Task::new(settled[problem].clone(), cases, submission).cached()
        }));
        doubtful.push((at, problem, entry, passed_over));
    }
    let mut items = Vec::new();
    let judged = if tasks.is_empty() {
        Vec::new()
    } else {
        session.judge(tasks)
    };
    let mut judged = judged.into_iter();
    for (at, problem, entry, passed_over) in doubtful {
        let (result, spec) = (&results[at], &class.problems[problem].spec);
        let tried = passed_over.iter().take(MAX_OTHER_PROGRAMS).zip(&mut judged);
        let scores = tried.filter_map(|(path, other)| {
            Some((path, other.into_report(&result.submission, spec).score?))
        });
        let Some(own) = result.score else {
            scores.for_each(drop);
            continue;
        };
        let best = scores.max_by(|a, b| a.1.total_cmp(&b.1));
        let graded = format!("`{entry}` was graded and scores {}", number(own));
        let (message, path) = match (best, passed_over.get(MAX_OTHER_PROGRAMS..)) {
            (Some((path, score)), _) if score > own => (
                format!("{graded}, but `{path}` would score {}", number(score)),
                path,
            ),
            (_, Some(rest @ [first, ..])) => (
                format!(
                    "{graded}; these other programs were not tried: {}",
                    join_list(rest)
                ),
                first,
            ),
            _ => continue,
        };
        items.push(of_result(result, message, ("use", path)));
    }
    let listed = HashSet::<_>::from_iter(
        items
            .iter()
            .map(|item| (item.submission.clone(), item.problem.clone())),
    );
    let unrelated = unrelated_programs(class, results).into_iter();
    items.extend(
        unrelated.filter(|item| !listed.contains(&(item.submission.clone(), item.problem.clone()))),
    );
    items
}

/// Returns whether the teacher has already chosen the student's file or set the score.
fn is_decided(student: &Student, problem: usize) -> bool {
    let adjustment = student.adjustments.get(&problem);
    adjustment.is_some_and(|it| it.file.is_some() || it.score.is_some())
}

/// Lists the programs that may be work for another assignment, as in a repository that holds a
/// whole course. Such a program passes no case, lies in a folder of its own, and has a name that
/// neither the problem nor any program that passes a case has.
fn unrelated_programs(
    class: &ClassSubmissions,
    results: &[SubmissionResult],
) -> Vec<AttentionItem> {
    let programs = class
        .pairs()
        .zip(results)
        .filter_map(|((student, problem, work), result)| match work {
            StudentWork::Program {
                sources,
                files,
                entry,
                ..
            } => Some((student, problem, &sources.files[files[0]], entry, result)),
            _ => None,
        });
    let passes_a_case = |result: &SubmissionResult| {
        result
            .cases
            .iter()
            .any(|case| case.verdict == Verdict::Accepted)
    };
    let stem = |file: &SourceFile| {
        let stem = Path::new(&file.name).file_stem().unwrap_or_default();
        without_filler(&stem.to_string_lossy()).to_lowercase()
    };
    let (working, failing): (Vec<_>, Vec<_>) =
        programs.partition(|(.., result)| passes_a_case(result));
    let usual_names = HashSet::<_>::from_iter(working.iter().map(|(_, _, file, ..)| stem(file)));
    let items = failing.into_iter().filter_map(|(student, problem, file, entry, result)| {
        let is_unrelated = file.problem_match == PathProblemMatch::Unnamed
            && file.name.contains('/')
            && !(stem(file).is_empty() || usual_names.contains(&stem(file)))
            && !result.cases.is_empty()
            && result.fault.is_none()
            && !is_decided(student, problem);
        is_unrelated.then(|| {
            let message = format!("`{entry}` passes no case and is not named after the problem, so it may be other work");
            of_result(result, message, ("score", "0"))
        })
    });
    items.collect()
}
