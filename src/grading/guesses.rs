//! Reports the marks that rest on a guess about which of a student's files is the program, so that a
//! wrong guess never costs marks without the teacher being told.

use super::alternatives::AlternativePrograms;
use super::attention::of_result;
use super::class::ClassSubmissions;
use crate::classroom::{StudentWork, without_filler};
use crate::model::{AttentionItem, SubmissionResult, Verdict, join_list};
use crate::problem::{PathProblemMatch, SourceFile};
use crate::report::number;
use std::collections::HashSet;
use std::path::Path;

/// Returns the path of the graded program, if it failed and there were others to choose from.
fn guessed_entry<'a>(work: &'a StudentWork, others: &AlternativePrograms) -> Option<&'a str> {
    match work {
        StudentWork::Program { entry, .. } if !others.paths.is_empty() => Some(entry),
        _ => None,
    }
}

/// Adds a note that names the chosen file to each failing result that had others to choose from.
pub fn add_notes(
    class: &ClassSubmissions,
    alternatives: &[AlternativePrograms],
    results: &mut [SubmissionResult],
) {
    for (((.., work), others), result) in class.pairs().zip(alternatives).zip(results) {
        if let Some(entry) = guessed_entry(work, others) {
            let others = join_list(others.paths);
            let note = format!("{entry} was taken as the program, and not {others}");
            result.program.notes.push(note);
        }
    }
}

/// Returns the "Needs you" items for doubtful choices. `results` must not be adjusted yet.
pub fn doubtful_choices(
    class: &ClassSubmissions,
    alternatives: &[AlternativePrograms],
    results: &[SubmissionResult],
) -> Vec<AttentionItem> {
    let all = class.pairs().zip(alternatives).zip(results);
    let mut items = Vec::from_iter(all.filter_map(|(((.., work), others), result)| {
        better_choice(guessed_entry(work, others)?, others, result)
    }));
    let subject = |item: &AttentionItem| (item.submission.clone(), item.problem.clone());
    let listed = HashSet::<_>::from_iter(items.iter().map(subject));
    let unrelated = unrelated_programs(class, results).into_iter();
    items.extend(unrelated.filter(|item| !listed.contains(&subject(item))));
    items
}

/// Returns an item if another program scores more than `entry`, or if some were not tried.
fn better_choice(
    entry: &str,
    others: &AlternativePrograms,
    result: &SubmissionResult,
) -> Option<AttentionItem> {
    let own = result.score?;
    let (doubt, path) = match others.best {
        Some((path, score)) if score > own => (
            format!(", but `{path}` would score {}", number(score)),
            path,
        ),
        _ => (others.untried_remark(), others.untried.first()?.as_str()),
    };
    let message = format!("`{entry}` was graded and scores {}{doubt}", number(own));
    Some(of_result(result, message, ("use", path)))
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
            && !student.is_decided(problem);
        is_unrelated.then(|| {
            let message = format!("`{entry}` passes no case and is not named after the problem, so it may be other work");
            of_result(result, message, ("score", "0"))
        })
    });
    items.collect()
}
