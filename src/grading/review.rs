//! Builds a class's report: the marks, the warnings, "Needs you", copies and common mistakes.

use super::baseline::Baseline;
use super::class::Course;
use super::copies::{self, Starter};
use super::marking::{LatePenalty, mark};
use super::{attention, judging, mistakes};
use crate::classroom::{Mark, Notice, Platform, PlatformId, UploadSheet};
use crate::model::{
    AttentionItem, ClassReview, Report, ReportKind, SubmissionResult, Verdict, Warning, join_list,
};
use crate::session::run_as::open_to_programs;
use crate::session::{Error, Result, Session, case_previews, result_warnings, warnings_of};
use std::collections::{HashMap, HashSet};

/// The teacher's settings for what happens after judging.
pub struct Marking<'a> {
    pub penalty: Option<LatePenalty>,
    pub baseline: Option<Baseline>,
    pub starter: Starter,
    pub upload: Option<Platform>,
    /// The name of the Canvas column to fill in.
    pub assignment: Option<&'a str>,
}

fn upload_sheet<'a>(course: &'a Course, marking: &Marking) -> Result<Option<UploadSheet<'a>>> {
    let open = |platform| {
        UploadSheet::new(course.sheet.as_ref(), platform, marking.assignment).map_err(|what| {
            Error::Usage(format!(
                "cannot fill in the --roster for {platform}: {what}"
            ))
        })
    };
    marking.upload.map(open).transpose()
}

pub fn grade(course: &mut Course, marking: &Marking, session: &Session) -> Result<Report> {
    // An unusable roster is refused before any program is run.
    upload_sheet(course, marking)?;
    let open = open_to_programs(session.settings.engine, &[&course.download])?;
    course.problems[0].warnings.extend(open);
    let settled = session.settle(&mut course.problems, Some(&course.download))?;
    session.require_isolation()?;
    let mut results = judging::judge(course, &settled, session);
    for (result, pair) in results.iter_mut().zip(course.pairs()) {
        mark(result, pair, marking.penalty);
    }

    let mut needs_you: Vec<_> = attention::of_download(&course.notices).collect();
    needs_you.extend(course.students.iter().filter_map(attention::of_owner));
    needs_you.extend(attention::of_results(course, &results));
    for (result, (student, problem, _)) in results.iter().zip(course.pairs()) {
        needs_you.extend(attention::of_unchecked_forbid(result, student, problem));
    }
    if marking.penalty.is_some_and(|penalty| penalty.is_per_day) {
        needs_you.extend(course.students.iter().filter_map(attention::of_delay));
    }
    let problems = course.problems.iter();
    needs_you.extend(problems.filter_map(|p| attention::of_cases(p, &results)));
    let mut warnings = warnings_of(&course.problems);
    warnings.extend(result_warnings::warnings(session, &results));
    let upload = upload_sheet(course, marking)?.map(|sheet| {
        let (rows, remarks) = sheet.fill(&marks(course, &results));
        needs_you.extend(remarks.into_iter().map(AttentionItem::new));
        for warning in upload_warnings(course, marking, &sheet, &results) {
            session.engine.warn(&warning);
            warnings.push(Warning::General(warning));
        }
        rows
    });

    let listed: HashSet<&String> = needs_you.iter().map(|item| &item.message).collect();
    let is_note = |notice: &&Notice| !notice.is_urgent && !listed.contains(&notice.reason);
    let notes = course.notices.iter().filter(is_note);
    warnings.extend(notes.map(|notice| Warning::Download(notice.to_string())));
    let review = ClassReview {
        needs_you,
        changes: (marking.baseline.as_ref()).map(|baseline| baseline.changes(&results)),
        copies: copies::find(course, &marking.starter, &session.engine),
        mistakes: mistakes::find(&course.problems, &settled, &results, session),
        upload,
    };
    Ok(Report {
        kind: ReportKind::Grade(Box::new(review)),
        results,
        warnings,
        case_previews: case_previews(&course.problems),
    })
}

/// Returns each student's mark under the roster's own ID, so that it goes into the row that their
/// work was matched to.
fn marks<'a>(
    course: &'a Course,
    results: &[SubmissionResult],
) -> HashMap<&'a PlatformId, Mark<'a>> {
    let students = course
        .students
        .iter()
        .zip(results.chunks(course.problems.len()));
    let marks = students.filter_map(|((student, _), own)| {
        let max_total: f64 = own.iter().map(|result| result.max_score).sum();
        let mut comments: Vec<&str> = own
            .iter()
            .filter_map(|r| Some(r.adjusted.as_ref()?.comment.as_str()))
            .collect();
        comments.retain(|comment| !comment.is_empty());
        comments.dedup();
        let total: Option<f64> = own.iter().map(|result| result.score).sum();
        let mark = Mark {
            student: &student.label,
            total: total.filter(|_| max_total > 0.0),
            max_total,
            is_absent: own
                .iter()
                .all(|r| r.verdict == Verdict::Missing && r.adjusted.is_none()),
            comment: comments.join("\n"),
        };
        Some((student.row.as_ref()?.platform_id.as_ref()?, mark))
    });
    marks.collect()
}

fn upload_warnings(
    course: &Course,
    marking: &Marking,
    sheet: &UploadSheet,
    results: &[SubmissionResult],
) -> Vec<String> {
    let mut warnings = Vec::new();
    if sheet.points.is_none() {
        warnings.push(
            "the roster does not say what the assignment is worth, so the totals are not scaled"
                .into(),
        );
    }
    let unlisted = course
        .students
        .iter()
        .filter(|(student, _)| student.row.is_none());
    let unlisted = join_list(unlisted.map(|(student, _)| &student.label));
    if !unlisted.is_empty() {
        warnings.push(format!(
            "the sheet to upload has no row that is surely that of {unlisted}"
        ));
    }
    if marking.upload == Some(Platform::Canvas)
        && marking.penalty.is_some()
        && results.iter().any(|r| r.late)
    {
        warnings.push(
            "if the course has a late policy in Canvas, it comes on top of --late-penalty".into(),
        );
    }
    warnings
}
