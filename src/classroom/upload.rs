//! Fills the marks into Canvas's gradebook export or Moodle's grading worksheet.

use super::decisions::quoted;
use super::names::{is_among, is_number, key};
use super::platform::{Platform, PlatformId};
use super::roster::TEAMS;
use super::sheet::{Record, Sheet};
use super::worksheet::participant;
use crate::model::{UploadRows, join_list};
use crate::report::number;
use std::collections::HashMap;

/// The sheet, and where in it the marks go.
pub struct UploadSheet<'a> {
    sheet: &'a Sheet,
    platform: Platform,
    id: usize,
    grade: usize,
    /// What the assignment is worth there, if the sheet says.
    pub points: Option<f64>,
}

pub struct Mark<'a> {
    pub student: &'a str,
    /// Absent where it is unknown.
    pub total: Option<f64>,
    pub max_total: f64,
    pub is_absent: bool,
    pub comment: String,
}

/// The last of a comma and a point is the decimal mark.
fn amount(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell
        .trim()
        .rsplit_once(['.', ','])
        .unwrap_or((cell.trim(), "0"));
    let value: f64 = format!("{}.{fraction}", whole.replace(['.', ',', ' '], ""))
        .parse()
        .ok()?;
    value.is_finite().then_some(value)
}

/// `HW1` and `4321` for `HW1 (4321)`.
fn title_and_id(heading: &str) -> Option<(&str, &str)> {
    let (title, id) = heading.strip_suffix(')')?.rsplit_once('(')?;
    is_number(id).then_some((title.trim_end(), id))
}

fn canvas_column(sheet: &Sheet, assignment: Option<&str>) -> Result<usize, String> {
    let headings = &sheet.header.cells;
    let all: Vec<usize> = (0..headings.len())
        .filter(|&at| title_and_id(&headings[at]).is_some())
        .collect();
    let mut fitting = all.clone();
    if let Some(name) = assignment {
        let spellings = |at: usize| {
            let (title, id) = title_and_id(&headings[at]).unwrap_or_default();
            [headings[at].as_str(), title, id]
        };
        fitting.retain(|&at| spellings(at).contains(&name));
        if fitting.is_empty() {
            fitting.extend(
                all.iter()
                    .filter(|&&at| spellings(at).map(key).contains(&key(name))),
            );
        }
    }
    let names = |columns: &[usize]| join_list(columns.iter().map(|&at| quoted(&headings[at])));
    match (&fitting[..], assignment) {
        (&[column], _) => Ok(column),
        _ if all.is_empty() => Err(
            "it has no assignment, such as `HW1 (4321)`; publish it in Canvas and export again"
                .into(),
        ),
        ([], Some(name)) => Err(format!(
            "it has no assignment {}, only {}",
            quoted(name),
            names(&all)
        )),
        _ => Err(format!(
            "choose one of {} with --assignment",
            names(&fitting)
        )),
    }
}

impl<'a> UploadSheet<'a> {
    pub fn new(
        sheet: Option<&'a Sheet>,
        platform: Platform,
        assignment: Option<&str>,
    ) -> Result<Self, String> {
        let found = match platform {
            Platform::Canvas => sheet.and_then(|sheet| Self::canvas(sheet, assignment)),
            Platform::Moodle => sheet.and_then(Self::moodle),
        };
        found.unwrap_or_else(|| {
            Err(match platform {
                Platform::Canvas => "it is not Canvas's gradebook export, which starts with `Student,ID` and has `Section`",
                Platform::Moodle => "it is not Moodle's grading worksheet as it was downloaded: each row starts with a participant, and has a grade (a number or nothing) before the same maximum",
            }.into())
        })
    }

    fn canvas(sheet: &'a Sheet, assignment: Option<&str>) -> Option<Result<Self, String>> {
        let id = sheet
            .column("id")
            .filter(|&id| Some(id - usize::from(id > 0)) == sheet.column("student firstname"))?;
        sheet.column("section")?;
        let possible = sheet
            .records
            .iter()
            .find(|row| row.cell(0).contains("Points Possible"));
        Some(canvas_column(sheet, assignment).map(|grade| {
            Self {
                sheet,
                platform: Platform::Canvas,
                id,
                grade,
                points: possible
                    .and_then(|row| amount(row.raw.get(grade)?))
                    .filter(|&points| points > 0.0),
            }
        }))
    }

    fn moodle(sheet: &'a Sheet) -> Option<Result<Self, String>> {
        let (id, grade) = (sheet.column("identifier 식별자")?, sheet.column("grade")?);
        if sheet.column("scale").is_some() {
            return Some(Err(
                "the assignment is graded on a scale; give it points in Moodle".into(),
            ));
        }
        let most = sheet.column("maximumgrade");
        let points = most.and_then(|at| {
            sheet
                .records
                .iter()
                .find_map(|row| amount(row.raw.get(at)?))
        });
        let platform = Platform::Moodle;
        Some(Ok(Self {
            sheet,
            platform,
            id,
            grade,
            points,
        }))
    }

    fn account(&self, row: &Record) -> Option<PlatformId> {
        let cell = row.cell(self.id);
        match self.platform {
            Platform::Canvas => Some(PlatformId::CanvasUser(cell.into())),
            Platform::Moodle => Some(PlatformId::MoodleParticipant(participant(cell)?.1.into())),
        }
    }

    /// The filled sheet, and what the teacher should know before uploading it.
    pub fn fill(&self, marks: &HashMap<&PlatformId, Mark>) -> (UploadRows, Vec<String>) {
        let sheet = self.sheet;
        let (mut unknown, mut excused, mut zeroed) = (Vec::new(), Vec::new(), Vec::new());
        let comments = sheet.column("feedbackcomments");
        let mut rows = vec![sheet.header.raw.clone()];
        for record in &sheet.records {
            let mut row = record.raw.clone();
            row.resize(sheet.headings.len(), String::new());
            if let Some(mark) = self.account(record).and_then(|account| marks.get(&account)) {
                let cell = &mut row[self.grade];
                match mark.total {
                    _ if cell.trim().eq_ignore_ascii_case("EX") => excused.push(mark.student),
                    None => unknown.push(mark.student),
                    Some(total) => {
                        if mark.is_absent && amount(cell).is_some_and(|old| old > 0.0) {
                            zeroed.push(mark.student);
                        }
                        // Both importers read a decimal point in every language.
                        *cell = number(
                            self.points
                                .map_or(total, |points| total / mark.max_total * points),
                        );
                    }
                }
                if let Some(at) = comments {
                    add_comment(&mut row[at], &mark.comment);
                }
            }
            rows.push(row);
        }
        // Canvas would make a new assignment of a column that the teacher added.
        if self.platform == Platform::Canvas {
            let is_team = |at: usize| {
                is_among(TEAMS, &sheet.headings[at])
                    && title_and_id(&sheet.header.cells[at]).is_none()
            };
            for at in (0..sheet.headings.len()).rev().filter(|&at| is_team(at)) {
                rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
        let remarks = [
            (
                unknown,
                "leaves the cell as it was where the total is unknown",
            ),
            (excused, "leaves `EX` for those who are excused"),
            (zeroed, "replaces a mark with 0 where nothing was handed in"),
        ];
        let remarks = remarks
            .into_iter()
            .filter(|(students, _)| !students.is_empty());
        let remarks = remarks.map(|(students, what)| {
            format!(
                "the sheet for {} {what}: {}",
                self.platform,
                students.join("; ")
            )
        });
        (
            UploadRows {
                rows,
                has_bom: sheet.has_bom,
            },
            remarks.collect(),
        )
    }
}

/// Moodle takes the cell as HTML. What the teacher wrote there stays.
fn add_comment(cell: &mut String, comment: &str) {
    let html = comment
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('\n', "<br>");
    if cell.contains(&html) {
        return;
    }
    // Nor may a spreadsheet take it for a formula.
    match cell.is_empty() && !html.starts_with(['=', '+', '-', '@']) {
        true => *cell = html,
        false => *cell += &format!("<p>{html}</p>"),
    }
}
