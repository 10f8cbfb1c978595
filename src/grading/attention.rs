//! Builds the "Needs you" list: what the teacher must look at before the marks are final.

use super::alternatives::AlternativePrograms;
use super::class::ClassSubmissions;
use super::first_error::first_error;
use crate::classroom::{
    DownloadWarning, Lateness, LmsUserId, Student, StudentWork, UndecidedChoice,
};
use crate::model::{AttentionItem, FaultSource, SubmissionResult, Verdict, join_list, truncate};
use crate::problem::{ADJUST_COLUMNS, Problem};
use crate::report::{number, spreadsheet_text};
use std::collections::BTreeMap;

/// A case that every program fails is reported as suspicious, but only if at least this many
/// programs were judged.
const MIN_FOR_SUSPICION: usize = 2;

/// A suggested row has the columns up to `days_late`. Scripts rely on that header.
const SUGGESTED_COLUMNS: usize = 7;

pub fn of_download(notices: &[DownloadWarning]) -> impl Iterator<Item = AttentionItem> {
    let urgent = notices.iter().filter(|notice| notice.is_urgent);
    urgent.map(|notice| AttentionItem::new(notice.to_string()))
}

/// Returns CSV text for the `--adjust` file: the header line and one row. A cell in capital letters
/// is a placeholder for the teacher to fill in.
fn adjustment(cells: &[(&str, &str)]) -> Option<String> {
    let cell = |column| {
        let found = cells.iter().find(|(name, _)| *name == column);
        found.map_or(String::new(), |(_, text)| spreadsheet_text(text))
    };
    let mut sheet = csv::Writer::from_writer(Vec::new());
    let columns = ADJUST_COLUMNS.into_iter().take(SUGGESTED_COLUMNS);
    sheet.write_record(columns.clone()).ok()?;
    sheet.write_record(columns.map(cell)).ok()?;
    let text = String::from_utf8(sheet.into_inner().ok()?).ok()?;
    Some(text.trim_end().into())
}

/// Returns an `AttentionItem` if it is uncertain which student this work belongs to.
pub fn of_owner((student, work): &(Student, Vec<StudentWork>)) -> Option<AttentionItem> {
    let message = student.owner_warning.clone()?;
    // If Moodle's grading worksheet belongs to another assignment, no `--adjust` row can fix that,
    // so none is suggested.
    let is_worksheets = matches!(student.platform_id, Some(LmsUserId::MoodleParticipant(_)));
    let entry = work.iter().find_map(|work| match work {
        StudentWork::Program { entry, .. } => Some(entry),
        _ => None,
    });
    let file = entry.or(student.submitted.files.first().map(|file| &file.path));
    Some(AttentionItem {
        submission: Some(student.label.clone()),
        adjustment: file
            .filter(|_| !is_worksheets)
            .and_then(|file| adjustment(&[("student", "STUDENT"), ("use", file)])),
        ..AttentionItem::new(message)
    })
}

/// Returns an `AttentionItem` if the work is late by an unknown number of days. Canvas marks it only as
/// late, and Moodle's worksheet may give the delay in words that minejudge cannot parse.
pub fn of_delay((student, _): &(Student, Vec<StudentWork>)) -> Option<AttentionItem> {
    let is_unread =
        student.lateness(0, false) == Lateness::Late && !student.submitted.files.is_empty();
    is_unread.then(|| AttentionItem {
        submission: Some(student.label.clone()),
        adjustment: adjustment(&[("student", &student.label), ("days_late", "DAYS")]),
        ..AttentionItem::new("it is not known how late the work is, so it counts as 1 day".into())
    })
}

/// Returns the `AttentionItem`s for JE results. Each submission whose program files could not be
/// determined gets its own item. Every other reason for JE gets one item, which lists the affected
/// students.
pub fn of_results(
    class: &ClassSubmissions,
    alternatives: &[AlternativePrograms],
    results: &[SubmissionResult],
) -> Vec<AttentionItem> {
    let mut items = Vec::new();
    let mut affected: BTreeMap<(&str, String), Vec<&str>> = BTreeMap::new();
    let open = results
        .iter()
        .zip(class.pairs().zip(alternatives))
        .filter(|(result, _)| result.is_unresolved_error());
    for (result, ((.., work), others)) in open {
        let (student, problem) = (result.submission.as_str(), result.problem.as_str());
        if result.fault == Some(FaultSource::Submission) {
            items.push(of_unclear_work(result, work, others));
            continue;
        }
        let case = result
            .cases
            .iter()
            .find(|c| c.verdict == Verdict::JudgeError);
        let message = case.map_or(&result.message, |case| &case.message);
        let cause = truncate(message.lines().next().unwrap_or_default(), 200);
        affected.entry((problem, cause)).or_default().push(student);
    }
    items.extend(affected.into_iter().map(|((problem, cause), students)| {
        let (student, whom) = match students[..] {
            [only] => (Some(only), String::new()),
            _ => (None, format!(" for {}", join_list(students))),
        };
        let row = [
            ("student", student.unwrap_or("STUDENT")),
            ("problem", problem),
            ("score", "SCORE"),
        ];
        AttentionItem {
            submission: student.map(Into::into),
            problem: Some(problem.into()),
            message: format!("no score{whom}: {cause}"),
            adjustment: adjustment(&row),
        }
    }));
    items
}

/// Returns the item for work whose program could not be determined. If there are several
/// candidates, its row names the one with the highest score.
fn of_unclear_work(
    result: &SubmissionResult,
    work: &StudentWork,
    candidates: &AlternativePrograms,
) -> AttentionItem {
    if let Some((path, score)) = candidates.best {
        let (reason, score, untried) =
            (&result.message, number(score), candidates.untried_remark());
        let message = format!("{reason}; `{path}` would score {score}, which is the most{untried}");
        return of_result(result, message, ("use", path));
    }
    let file = match work {
        StudentWork::Undecided {
            choice: UndecidedChoice::File(path),
            ..
        } => Some(path),
        StudentWork::Undecided {
            choice: UndecidedChoice::Programs { paths, .. },
            ..
        } => paths.first(),
        _ => None,
    };
    let decision = file.map_or(("score", "SCORE"), |path| ("use", path));
    of_result(result, result.message.clone(), decision)
}

/// Returns an `AttentionItem` if no program for the problem compiles and all have the same first
/// error, which points to the problem's own files or flags.
pub fn of_shared_compile_error(
    problem: &Problem,
    results: &[SubmissionResult],
) -> Option<AttentionItem> {
    let name = &problem.spec.name;
    let is_program = |r: &&SubmissionResult| {
        r.problem == *name && r.verdict != Verdict::Missing && r.fault.is_none()
    };
    let programs = Vec::from_iter(results.iter().filter(is_program));
    let error = first_error(&programs.get(MIN_FOR_SUSPICION - 1)?.message);
    let is_shared = programs.iter().all(|result| {
        result.verdict == Verdict::CompileError && first_error(&result.message) == error
    });
    is_shared.then(|| AttentionItem {
        problem: Some(name.clone()),
        ..AttentionItem::new(format!(
            "no program compiles, and all have the same error; check the problem's provided files, flags and rules: {}",
            truncate(error, 200)
        ))
    })
}

/// Returns an `AttentionItem` if the problem has cases that no program passed.
pub fn of_cases(problem: &Problem, results: &[SubmissionResult]) -> Option<AttentionItem> {
    let name = &problem.spec.name;
    let judged = results
        .iter()
        .filter(|r| r.problem == *name && !r.cases.is_empty());
    let judged: Vec<_> = judged.collect();
    let is_failed_by_all = |at: usize| {
        let mut verdicts = judged.iter().map(|result| result.cases[at].verdict);
        verdicts.all(|verdict| verdict.is_failure() && verdict != Verdict::JudgeError)
    };
    let cases = judged.get(MIN_FOR_SUSPICION - 1)?.cases.iter().enumerate();
    let failed = cases.filter(|&(at, _)| is_failed_by_all(at));
    let failed: Vec<&String> = failed.map(|(_, case)| &case.name).collect();
    (!failed.is_empty()).then(|| {
        let failed = join_list(failed);
        let message = format!("everybody fails {failed}; the expected output may be wrong");
        AttentionItem {
            problem: Some(name.clone()),
            ..AttentionItem::new(message)
        }
    })
}

/// Returns an `AttentionItem` if the program was judged without being checked against the problem's
/// `forbid` rules. Returns `None` if the teacher has already set its score.
pub fn of_unchecked_forbid(
    result: &SubmissionResult,
    student: &Student,
    problem: usize,
) -> Option<AttentionItem> {
    let is_decided = student
        .adjustments
        .get(&problem)
        .is_some_and(|a| a.score.is_some());
    let warning = result.unchecked_forbid_warning().filter(|_| !is_decided)?;
    Some(of_result(
        result,
        warning + "; check it by hand",
        ("score", "SCORE"),
    ))
}

/// Returns an `AttentionItem` if some decisions do not count, because the student's files have changed
/// since they were made.
pub fn of_outdated(
    result: &SubmissionResult,
    student: &Student,
    problem: usize,
) -> Option<AttentionItem> {
    let rows = join_list(
        &student
            .adjustments
            .get(&problem)
            .filter(|it| !it.outdated.is_empty())?
            .outdated,
    );
    let advice = match &result.code_version {
        Some(version) => format!(
            "look at the new files, and then set the code_version to {version}, or confirm the decision on the server"
        ),
        None => "there are no files now".into(),
    };
    Some(AttentionItem {
        submission: Some(result.submission.clone()),
        problem: Some(result.problem.clone()),
        ..AttentionItem::new(format!(
            "the files have changed since they were marked, so this is not counted: {rows}; {advice}"
        ))
    })
}

/// Returns an `AttentionItem` if some students have no mark because a rubric item is unmarked.
pub fn of_unmarked(problem: &Problem, results: &[SubmissionResult]) -> Option<AttentionItem> {
    let is_unmarked = |result: &&SubmissionResult| {
        result.problem == problem.spec.name
            && result.score.is_none()
            && result.rubric.iter().any(|item| item.score.is_none())
    };
    let students = join_list(
        results
            .iter()
            .filter(is_unmarked)
            .map(|result| &result.submission),
    );
    let columns = join_list(problem.rubric.iter().map(|item| format!("`{}`", item.name)));
    (!students.is_empty()).then(|| AttentionItem {
        problem: Some(problem.spec.name.clone()),
        ..AttentionItem::new(format!("the rubric is not fully marked for {students}; an --adjust sheet gives those points under {columns}"))
    })
}

/// Returns an `AttentionItem` about one result. `decision` is the column and the cell that the
/// suggested `--adjust` row sets.
pub fn of_result(
    result: &SubmissionResult,
    message: String,
    decision: (&str, &str),
) -> AttentionItem {
    let (student, problem) = (&*result.submission, &*result.problem);
    AttentionItem {
        submission: Some(student.into()),
        problem: Some(problem.into()),
        message,
        adjustment: adjustment(&[("student", student), ("problem", problem), decision]),
    }
}
