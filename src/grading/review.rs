//! Builds a class's report: the marks, the warnings, the "Needs you" list for the teacher,
//! duplicate programs and common mistakes.

use super::baseline::BaselineReport;
use super::class::ClassSubmissions;
use super::copies::{self, StarterCode};
use super::marking::mark;
use super::teams::{canvas_teams, may_be_teammate};
use super::{alternatives, attention, guesses, judging, mistakes};
use crate::classroom::{
    DownloadWarning, GradeToUpload, LatePenalty, Lms, LmsSheetFiller, LmsUserId,
};
use crate::model::{
    AttentionItem, ClassFindings, Report, ReportKind, SubmissionResult, Verdict, Warning, join_list,
};
use crate::report::Score;
use crate::session::run_as::warn_if_readable;
use crate::session::{Error, Result, Session, case_previews, result_warnings, warnings_of};
use std::collections::{HashMap, HashSet};

/// The teacher's settings for what happens after judging.
pub struct GradingOptions<'a> {
    pub penalty: Option<LatePenalty>,
    pub baseline: Option<BaselineReport>,
    pub starter: StarterCode,
    pub upload: Option<Lms>,
    /// The name of the Canvas column to fill in.
    pub assignment: Option<&'a str>,
    /// Whether "Needs you" lists unmarked rubric items and outdated decisions.
    pub lists_hand_marking: bool,
    /// Under `--find-fix`, the most edits to try on each failing program.
    pub fix_tries: Option<usize>,
}

fn upload_sheet<'a>(
    class: &'a ClassSubmissions,
    marking: &GradingOptions,
) -> Result<Option<LmsSheetFiller<'a>>> {
    let open = |platform| {
        LmsSheetFiller::new(class.sheet.as_ref(), platform, marking.assignment).map_err(|what| {
            Error::Usage(format!(
                "cannot fill in the --roster for {platform}: {what}"
            ))
        })
    };
    marking.upload.map(open).transpose()
}

pub fn grade(
    class: &mut ClassSubmissions,
    marking: &GradingOptions,
    session: &Session,
) -> Result<Report> {
    // An unusable roster is refused before any program is run.
    upload_sheet(class, marking)?;
    let open = warn_if_readable(session.settings.engine, &[&class.download])?;
    class.problems[0].warnings.extend(open);
    let settled = session.settle(&mut class.problems, Some(&class.download))?;
    session.require_isolation()?;
    // Edited programs run on this machine, even if workers judge the class.
    marking
        .fix_tries
        .map(|_| session.engine.require_isolation())
        .transpose()?;
    let mut results = judging::judge(class, &settled, session);
    if let Some(tries) = marking.fix_tries {
        judging::find_fixes(class, &settled, &mut results, tries, session);
    }
    let alternatives = alternatives::judge(class, &settled, &results, session);
    guesses::add_notes(class, &alternatives, &mut results);
    let guesses = guesses::doubtful_choices(class, &alternatives, &results);
    let penalty = marking
        .penalty
        .or_else(|| class.server.as_ref()?.settings.late_penalty);
    for (result, pair) in results.iter_mut().zip(class.pairs()) {
        mark(result, pair, &class.problems[pair.1].rubric, penalty);
    }

    let problems = class.problems.iter();
    let mut needs_you =
        Vec::from_iter(problems.filter_map(|p| attention::of_shared_compile_error(p, &results)));
    needs_you.extend(attention::of_download(&class.notices));
    needs_you.extend(class.students.iter().filter_map(attention::of_owner));
    needs_you.extend(attention::of_results(class, &alternatives, &results));
    needs_you.extend(guesses);
    for (result, (student, problem, _)) in results.iter().zip(class.pairs()) {
        needs_you.extend(attention::of_unchecked_forbid(result, student, problem));
        needs_you.extend(
            attention::of_outdated(result, student, problem).filter(|_| marking.lists_hand_marking),
        );
    }
    if penalty.is_some_and(|penalty| penalty.is_per_day) {
        needs_you.extend(class.students.iter().filter_map(attention::of_delay));
    }
    let problems = class.problems.iter();
    needs_you.extend(problems.filter_map(|p| attention::of_cases(p, &results)));
    let marked_by_hand = class.problems.iter().filter(|_| marking.lists_hand_marking);
    needs_you.extend(marked_by_hand.filter_map(|p| attention::of_unmarked(p, &results)));
    let mut warnings = warnings_of(&class.problems);
    warnings.extend(result_warnings::warnings(session, &results));
    let upload = upload_sheet(class, marking)?.map(|sheet| {
        let (rows, remarks) = sheet.fill(&marks(class, &results));
        needs_you.extend(remarks.into_iter().map(AttentionItem::new));
        let teams = canvas_teams(class, &results);
        needs_you.extend(teams.iter().filter_map(|team| team.different_totals()));
        for warning in upload_warnings(class, marking, &sheet, &results) {
            session.engine.warn(&warning);
            warnings.push(Warning::General(warning));
        }
        rows
    });

    // An item about a JE starts with the result's message, which a notice may repeat.
    let errors = results.iter().filter(|result| result.is_unresolved_error());
    let listed = needs_you.iter().map(|item| &item.message);
    let listed: HashSet<&String> = listed.chain(errors.map(|result| &result.message)).collect();
    let is_note = |notice: &&DownloadWarning| !notice.is_urgent && !listed.contains(&notice.reason);
    let notes = class.notices.iter().filter(is_note);
    warnings.extend(notes.map(|notice| Warning::Download(notice.to_string())));
    let programs = copies::fingerprints(class, &marking.starter, &session.engine);
    let review = ClassFindings {
        needs_you,
        changes: (marking.baseline.as_ref()).map(|baseline| baseline.changes(&results)),
        copies: copies::find(class, &programs),
        mistakes: mistakes::find(&class.problems, &settled, &results, &programs, session),
        upload,
    };
    Ok(Report {
        kind: ReportKind::Grade(Box::new(review)),
        results,
        warnings,
        case_previews: case_previews(&class.problems),
    })
}

/// Returns each student's mark, keyed by the Canvas or Moodle ID in the roster. The mark then goes
/// into the roster row that the student's work was matched to.
fn marks<'a>(
    class: &'a ClassSubmissions,
    results: &[SubmissionResult],
) -> HashMap<&'a LmsUserId, GradeToUpload<'a>> {
    let students = class
        .students
        .iter()
        .zip(results.chunks(class.problems.len()));
    let has_unknown_team = class.students.iter().any(|(s, _)| s.has_unknown_teammates);
    let marks = students.filter_map(|((student, _), own)| {
        let max_total: f64 = own.iter().map(|result| result.max_score).sum();
        let mut comments = Vec::from_iter(
            own.iter()
                .map(|result| feedback_comment(result, own.len() > 1)),
        );
        comments.retain(|comment| !comment.is_empty());
        comments.dedup();
        let total: Option<f64> = own.iter().map(|result| result.score).sum();
        let mark = GradeToUpload {
            student: &student.label,
            total: total.filter(|_| max_total > 0.0),
            max_total,
            is_absent: own
                .iter()
                .all(|r| r.verdict == Verdict::Missing && r.adjusted.is_none()),
            may_be_teammate: has_unknown_team && may_be_teammate(student),
            comment: comments.join("\n"),
        };
        Some((student.row.as_ref()?.platform_id.as_ref()?, mark))
    });
    marks.collect()
}

/// Returns the rubric's points and the comments, as text for a platform's feedback field.
fn feedback_comment(result: &SubmissionResult, names_problem: bool) -> String {
    let Some(adjusted) = &result.adjusted else {
        return String::new();
    };
    let problem = if names_problem {
        format!("{}, ", result.problem)
    } else {
        String::new()
    };
    let marked = result.rubric.iter().filter(|item| item.score.is_some());
    let items = marked.map(|item| {
        format!(
            "{problem}{}: {}",
            item.name,
            Score::new(item.score, item.points)
        )
    });
    Vec::from_iter(items.chain(Some(adjusted.all_comments()).filter(|text| !text.is_empty())))
        .join("\n")
}

fn upload_warnings(
    class: &ClassSubmissions,
    marking: &GradingOptions,
    sheet: &LmsSheetFiller,
    results: &[SubmissionResult],
) -> Vec<String> {
    let mut warnings = Vec::new();
    if sheet.points.is_none() {
        warnings.push(
            "the roster does not say what the assignment is worth, so the totals are not scaled"
                .into(),
        );
    }
    let unlisted = class
        .students
        .iter()
        .filter(|(student, _)| student.row.is_none());
    let unlisted = join_list(unlisted.map(|(student, _)| &student.label));
    if !unlisted.is_empty() {
        warnings.push(format!(
            "the sheet to upload has no row that is surely that of {unlisted}"
        ));
    }
    if marking.upload == Some(Lms::Canvas)
        && marking.penalty.is_some()
        && results.iter().any(|r| r.late)
    {
        warnings.push(
            "if the course has a late policy in Canvas, it comes on top of --late-penalty".into(),
        );
    }
    if marking.upload == Some(Lms::Moodle) && marking.baseline.is_some() {
        warnings.push(
            "Moodle skips a row whose mark has changed since the worksheet was downloaded, as by an \
             earlier upload; download it again, or tick \"Allow updating records that have been \
             modified more recently in Moodle than in the spreadsheet\""
                .into(),
        );
    }
    warnings
}
