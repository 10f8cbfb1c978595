//! Writes the marks into Canvas's gradebook export or Moodle's grading worksheet.

use super::names::{is_number, list_contains, name_key};
use super::platform::{Lms, LmsUserId};
use super::roster::TEAMS;
use super::sheet::{CsvRow, CsvSheet, quoted};
use super::worksheet::{is_draft, is_locked, participant};
use crate::model::{LmsGradeRows, join_list};
use crate::report::number;
use std::collections::HashMap;

const NOT_CANVAS: &str =
    "it is not Canvas's gradebook export, which starts with `Student,ID` and has `Section`";
const NO_ASSIGNMENT: &str =
    "it has no assignment, such as `HW1 (4321)`; publish it in Canvas and export again";
const NOT_MOODLE: &str = "it is not Moodle's grading worksheet as it was downloaded: each row \
    starts with a participant, and has a grade (a number or nothing) before the same maximum";
/// Canvas's importer drops every column whose heading contains one of these, in this letter case.
const CANVAS_TOTALS: [&str; 8] = [
    "Current Score",
    "Current Points",
    "Current Grade",
    "Final Score",
    "Final Points",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

/// Canvas's gradebook export or Moodle's grading worksheet, with the positions of the ID column and
/// the grade column.
pub struct LmsSheetFiller<'a> {
    sheet: &'a CsvSheet,
    platform: Lms,
    id: usize,
    grade: usize,
    /// The assignment's maximum points on the platform, if the sheet gives them.
    pub points: Option<f64>,
}

/// One student's total and comment, to be written into the sheet that is uploaded to Canvas or
/// Moodle.
pub struct GradeToUpload<'a> {
    pub student: &'a str,
    /// The total score, or `None` if it is unknown.
    pub total: Option<f64>,
    pub max_total: f64,
    pub is_absent: bool,
    /// True if the student has no work, but may belong to a team whose members are not known.
    pub may_be_teammate: bool,
    pub comment: String,
}

/// Parses a grade. The last comma or point is the decimal separator.
fn parse_grade(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let whole = whole.replace(['.', ',', ' '], "");
    let value: f64 = format!("{whole}.{fraction}").parse().ok()?;
    value.is_finite().then_some(value)
}

/// Splits a Canvas heading such as `HW1 (4321)` into `HW1` and `4321`.
fn title_and_id(heading: &str) -> Option<(&str, &str)> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once('(')?;
    is_number(id).then_some((title.trim_end(), id))
}

/// Returns the column of `assignment`. If `assignment` is `None`, the sheet must have exactly one
/// assignment, whose column is returned.
fn canvas_column(sheet: &CsvSheet, assignment: Option<&str>) -> Result<usize, String> {
    let headings = &sheet.header.cells;
    let is_assignment = |&at: &usize| title_and_id(&headings[at]).is_some();
    let all: Vec<usize> = (0..headings.len()).filter(is_assignment).collect();
    if all.is_empty() {
        return Err(NO_ASSIGNMENT.into());
    }
    let mut matching = all.clone();
    if let Some(name) = assignment {
        let spellings = |at: usize| {
            let (title, id) = title_and_id(&headings[at]).unwrap_or_default();
            [headings[at].as_str(), title, id]
        };
        matching.retain(|&at| spellings(at).contains(&name));
        if matching.is_empty() {
            let is_similar = |&&at: &&usize| spellings(at).map(name_key).contains(&name_key(name));
            matching.extend(all.iter().filter(is_similar));
        }
    }
    let names = |columns: &[usize]| join_list(columns.iter().map(|&at| quoted(&headings[at])));
    match (&matching[..], assignment.map(quoted)) {
        (&[column], _) => Ok(column),
        ([], Some(name)) => Err(format!("it has no assignment {name}, only {}", names(&all))),
        (found, _) => Err(format!("choose one of {} with --assignment", names(found))),
    }
}

/// Returns the `ID` column if the sheet is Canvas's gradebook. In that gradebook, `ID` directly
/// follows the name column.
fn canvas_id_column(sheet: &CsvSheet) -> Option<usize> {
    let (name, id) = (sheet.column("student firstname")?, sheet.column("id")?);
    (id == name + 1 && sheet.column("section").is_some()).then_some(id)
}

impl<'a> LmsSheetFiller<'a> {
    /// Finds the ID and grade columns. An error says why the sheet does not suit `platform`.
    pub fn new(
        sheet: Option<&'a CsvSheet>,
        platform: Lms,
        assignment: Option<&str>,
    ) -> Result<Self, String> {
        let wrong_sheet = match platform {
            Lms::Canvas => NOT_CANVAS,
            Lms::Moodle => NOT_MOODLE,
        };
        let sheet = sheet.ok_or(wrong_sheet)?;
        let number_at = |row: &CsvRow, at: usize| parse_grade(row.raw.get(at)?);
        let mut rows = sheet.records.iter();
        let (id, grade, points) = match platform {
            Lms::Canvas => {
                let id = canvas_id_column(sheet).ok_or(wrong_sheet)?;
                let grade = canvas_column(sheet, assignment)?;
                let possible = rows.find(|row| row.cell(0).contains("Points Possible"));
                let points = possible.and_then(|row| number_at(row, grade));
                (id, grade, points.filter(|&points| points > 0.0))
            }
            Lms::Moodle => {
                let id = sheet.column("identifier 식별자").ok_or(wrong_sheet)?;
                let grade = sheet.column("grade").ok_or(wrong_sheet)?;
                if sheet.column("scale").is_some() {
                    return Err(
                        "the assignment is graded on a scale; give it points in Moodle".into(),
                    );
                }
                let maximum = sheet.column("maximumgrade");
                (id, grade, rows.find_map(|row| number_at(row, maximum?)))
            }
        };
        Ok(Self {
            sheet,
            platform,
            id,
            grade,
            points,
        })
    }

    fn account(&self, row: &CsvRow) -> Option<LmsUserId> {
        let cell = row.cell(self.id);
        match self.platform {
            Lms::Canvas => Some(LmsUserId::CanvasUser(cell.into())),
            Lms::Moodle => Some(LmsUserId::MoodleParticipant(participant(cell)?.1.into())),
        }
    }

    /// Returns the sheet with the marks filled in, and the warnings that the teacher should read
    /// before uploading the sheet.
    pub fn fill(&self, marks: &HashMap<&LmsUserId, GradeToUpload>) -> (LmsGradeRows, Vec<String>) {
        let sheet = self.sheet;
        let (mut unknown, mut excused, mut zeroed) = (Vec::new(), Vec::new(), Vec::new());
        let (mut teammates, mut locked, mut drafts) = (Vec::new(), Vec::new(), Vec::new());
        let comments = sheet.column("feedbackcomments");
        let moodle_column = |name| sheet.column(name).filter(|_| self.platform == Lms::Moodle);
        let (can_be_changed, status) =
            (moodle_column("gradecanbechanged"), moodle_column("status"));
        let mut rows = vec![sheet.header.raw.clone()];
        for record in &sheet.records {
            let mut row = record.raw.clone();
            row.resize(sheet.headings.len(), String::new());
            if let Some(mark) = self.account(record).and_then(|account| marks.get(&account)) {
                if can_be_changed.is_some_and(|at| is_locked(record.cell(at))) {
                    locked.push(mark.student);
                }
                if status.is_some_and(|at| is_draft(record.cell(at))) {
                    drafts.push(mark.student);
                }
                let cell = &mut row[self.grade];
                match mark.total {
                    _ if cell.trim().eq_ignore_ascii_case("EX") => excused.push(mark.student),
                    _ if mark.may_be_teammate => teammates.push(mark.student),
                    None => unknown.push(mark.student),
                    Some(total) => {
                        if mark.is_absent && parse_grade(cell).is_some_and(|old| old > 0.0) {
                            zeroed.push(mark.student);
                        }
                        // Both platforms accept a decimal point, whatever the site's language.
                        let scaled = self.points.map(|points| total / mark.max_total * points);
                        *cell = number(scaled.unwrap_or(total));
                    }
                }
                if let Some(at) = comments {
                    add_comment(&mut row[at], &mark.comment);
                }
            }
            rows.push(row);
        }
        // The team column is removed, because Canvas would turn it into a new assignment.
        if self.platform == Lms::Canvas {
            let is_team = |at: usize| {
                list_contains(TEAMS, &sheet.headings[at])
                    && title_and_id(&sheet.header.cells[at]).is_none()
            };
            for at in (0..sheet.headings.len()).rev().filter(|&at| is_team(at)) {
                rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
        let mut warnings = Vec::new();
        let mut warn = |students: Vec<&str>, what: &str| {
            if !students.is_empty() {
                let (platform, students) = (self.platform, students.join("; "));
                warnings.push(format!("the sheet for {platform} {what}: {students}"));
            }
        };
        warn(
            unknown,
            "leaves the cell as it was where the total is unknown",
        );
        warn(excused, "leaves `EX` for those who are excused");
        warn(zeroed, "replaces a mark with 0 where nothing was handed in");
        warn(
            teammates,
            "leaves the cell as it was for those who may be in a team that handed in, since a 0 \
             would go to the whole team; add a `Team` column to the roster, or give them a `score`",
        );
        warn(
            locked,
            "has marks that Moodle will skip, since they are locked or overridden in its gradebook",
        );
        warn(drafts, "has marks for drafts, which were never submitted");
        let heading = &sheet.header.cells[self.grade];
        if self.platform == Lms::Canvas
            && let Some(total) = CANVAS_TOTALS.iter().find(|total| heading.contains(*total))
        {
            warnings.push(format!(
                "Canvas will not import the column {}, since it takes a heading with `{total}` for \
                 a total; rename that heading in the sheet, and keep the number in parentheses",
                quoted(heading)
            ));
        }
        let has_bom = sheet.has_bom;
        (LmsGradeRows { rows, has_bom }, warnings)
    }
}

/// Appends `comment` to a feedback cell, which Moodle reads as HTML. The teacher's own text is
/// kept.
fn add_comment(cell: &mut String, comment: &str) {
    let html = comment
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('\n', "<br>");
    if cell.contains(&html) {
        return;
    }
    // A comment that starts like a formula is wrapped in an HTML tag, so that no spreadsheet
    // evaluates it.
    match cell.is_empty() && !html.starts_with(['=', '+', '-', '@']) {
        true => *cell = html,
        false => *cell += &format!("<p>{html}</p>"),
    }
}
