//! Recognises Moodle's grading worksheet by the content of its columns, since the headings are in
//! the site's language.
//!
//! The columns are the participant, the name (unless grading is anonymous), other fields of the
//! user, the status, the team, the grade, the maximum grade, whether the grade can be changed,
//! two modification times, and the comments.

use super::late::Lateness;
use super::names::{is_number, list_contains};
use super::sheet::{CsvRow, MAX_TITLE_ROWS, records};
use std::collections::HashSet;

const STATUS: &str =
    "status statut estado estat stato stav tila durum статус 상태 状态 狀態 ステータス";
/// The word for "no", and the word with which the status of a draft starts, in lower case.
const NO: &str =
    "no nein non não nee nej nei nie ne nem ei hayır tidak không нет ні 아니요 아니오 いいえ 否";
const DRAFT: &str = "draft entwurf borrador brouillon bozza rascunho черновик 초안 草稿 下書き";

/// Returns whether a cell of the column "Grade can be changed" says no.
pub fn is_locked(can_be_changed: &str) -> bool {
    list_contains(NO, &can_be_changed.to_lowercase())
}

/// Returns whether a status says that the student uploaded files but did not submit them.
pub fn is_draft(status: &str) -> bool {
    let word = status.split(|c: char| !c.is_alphabetic()).next();
    word.is_some_and(|word| list_contains(DRAFT, &word.to_lowercase()))
}

/// Moodle's grading worksheet: a CSV sheet whose first column lists the participants.
pub struct MoodleWorksheet {
    pub delimiter: u8,
    pub header: CsvRow,
    rows: Vec<CsvRow>,
}

/// Splits a cell such as `Participant 12` or `Teilnehmer/in12` into the word and the number.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let (word, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    (is_number(number) && !word.is_empty()).then_some((word, number))
}

fn is_amount(cell: &str) -> bool {
    is_number(&cell.replace(['.', ','], ""))
}

impl MoodleWorksheet {
    /// Parses `text` as Moodle's grading worksheet. Returns `None` if a row does not start with a
    /// participant, or if two rows have the same participant.
    pub fn find(text: &str) -> Option<Self> {
        [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
            let is_wide = |row: &CsvRow| row.cells.iter().filter(|c| !c.is_empty()).count() >= 3;
            let mut first_rows = records(text, delimiter).take(MAX_TITLE_ROWS);
            let top = first_rows.position(|row| is_wide(&row))?;
            let mut rows = records(text, delimiter).skip(top);
            let (header, rows): (_, Vec<_>) = (rows.next()?, rows.collect());
            let (word, _) = participant(rows.first()?.cell(0))?;
            let numbers = rows.iter().filter_map(|row| participant(row.cell(0)));
            let numbers: HashSet<_> = numbers.filter(|(own, _)| *own == word).collect();
            let fits = numbers.len() == rows.len()
                && word.chars().count() >= 3
                && participant(header.cell(0)).is_none();
            fits.then_some(Self {
                delimiter,
                header,
                rows,
            })
        })
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    fn all(&self, column: usize, holds: impl Fn(&str) -> bool) -> bool {
        self.cells(column).all(holds)
    }

    fn distinct(&self, column: usize) -> usize {
        self.cells(column).collect::<HashSet<_>>().len()
    }

    /// Returns the worksheet's headings as Moodle writes them in English, normalized by `name_key`.
    /// A heading for which `is_known` is true is not translated.
    pub fn headings(&self, is_known: impl Fn(&str) -> bool) -> Vec<String> {
        let mut headings = self.header.headings();
        let (own, width) = (headings.clone(), headings.len());
        headings[0] = "identifier".into();
        let mut name = |column: Option<usize>, english: &str| {
            if let Some(column) = column
                && !is_known(&headings[column])
                && !headings.iter().any(|heading| heading == english)
            {
                headings[column] = english.into();
            }
        };
        let maximum = (3..width).rfind(|&at| {
            self.all(at, is_amount)
                && self.distinct(at) == 1
                && self.all(at - 1, |cell| cell.is_empty() || is_amount(cell))
        });
        // A hand-made list may end with a student number and a year, which look like a grade and a
        // maximum grade. Moodle's grading worksheet is different: more columns follow the maximum,
        // or all the grades are empty.
        let maximum = maximum.filter(|at| at + 1 < width || self.all(at - 1, str::is_empty));
        let grade = maximum.map(|at| at - 1);
        name(grade, "grade");
        name(maximum, "maximumgrade");

        let before_grade = || 1..grade.unwrap_or(width);
        let has_delay = |cell| Lateness::from_status(cell) != Lateness::OnTime;
        let status = (before_grade().find(|&at| list_contains(STATUS, &own[at])))
            .or_else(|| before_grade().find(|&at| self.cells(at).any(has_delay)));
        name(status, "status");
        let is_blind =
            status == Some(1) || grade == Some(2) || self.distinct(1) * 2 < self.rows.len();
        let has_names = !is_blind && !self.all(1, |cell| is_amount(cell) || cell.contains('@'));
        name(has_names.then_some(1), "fullname");
        let is_address = |&at: &usize| self.cells(at).any(|cell| cell.contains('@'));
        name(before_grade().find(is_address), "emailaddress");
        let is_id = |&at: &usize| self.all(at, is_number) && self.distinct(at) == self.rows.len();
        name((2..status.unwrap_or(0)).find(is_id), "idnumber");

        let after = maximum.map_or(width, |at| at + 1);
        let is_time = |cell: &str| cell == "-" || cell.contains(':');
        let times: Vec<usize> = (after..width).filter(|&at| self.all(at, is_time)).collect();
        if let [submitted, .., graded] = times[..] {
            name(
                (submitted > after).then(|| submitted - 1),
                "gradecanbechanged",
            );
            name(Some(submitted), "lastmodifiedsubmission");
            let comments = Some(graded + 1).filter(|&at| at < width);
            name(comments, "feedbackcomments");
        }
        headings
    }
}
