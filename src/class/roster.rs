//! Reads the list of a class, as Excel, Canvas, Moodle or GitHub Classroom exports it.

use super::names::{is_among, is_number, key};
use super::platform::PlatformId;
use super::sheet::{self, Record, RosterError, records};
use crate::model::{clip, printable};
use encoding_rs::Encoding;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

/// The header is looked for in so many rows.
const TITLE_ROWS: usize = 30;

// Headings as `key` spells them. In each list, the earlier one is preferred.
const NAMES: &str = "성명 이름 학생명 학생이름 전체이름 name fullname studentname student 학생";
const FIRST_NAMES: &str = "firstname givenname first 이름";
const LAST_NAMES: &str = "lastname surname familyname last 성";
const IDS: &str = "학번 studentid studentnumber studentno sisuserid idnumber id번호 id userid \
    아이디 identifier 식별자";
const LOGINS: &str = "githubusername username 사용자이름 login loginid sisloginid netid email \
    emailaddress 이메일 이메일주소";
const NOT_STUDENTS: &str = "pointspossible studenttest total 합계 총계";

#[derive(Debug, Default, PartialEq)]
pub struct Row {
    pub line: usize,
    /// The first one is shown.
    pub names: Vec<String>,
    /// The first one is shown.
    pub ids: Vec<String>,
    pub logins: Vec<String>,
    pub platform_id: Option<PlatformId>,
}

impl Row {
    pub fn label(&self) -> &str {
        let mut known = self.names.iter().chain(&self.logins).chain(&self.ids);
        known.next().map_or("", String::as_str)
    }
}

pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Vec<Row>, RosterError> {
    parse(&sheet::text(path, encoding)?)
}

impl Record {
    fn error(&self, message: impl Into<String>) -> RosterError {
        RosterError::Line(self.line, message.into())
    }

    /// `학번 (ID)` is `학번`.
    fn headings(&self) -> Vec<String> {
        self.cells
            .iter()
            .map(|cell| key(cell.split('(').next().unwrap_or_default()))
            .collect()
    }

    fn known_headings(&self) -> usize {
        let is_known = |heading: &&String| {
            [NAMES, FIRST_NAMES, LAST_NAMES, IDS, LOGINS]
                .iter()
                .any(|list| is_among(list, heading))
        };
        self.headings().iter().filter(is_known).count()
    }
}

fn parse(text: &str) -> Result<Vec<Row>, RosterError> {
    // The header is the first row, under any delimiter, with the most known headings. Tab wins a
    // tie, so that under a lone `Name` a comma is part of the name.
    let splits = [b',', b';', b'|', b'\t'].into_iter().flat_map(|delimiter| {
        records(text, delimiter)
            .take(TITLE_ROWS)
            .map(move |row| (row, delimiter))
    });
    let header_line = |row: &Record| (row.known_headings() > 0).then_some(row.line);
    let best = splits.max_by_key(|(row, _)| {
        (
            row.known_headings(),
            Reverse(header_line(row)),
            row.cells.len(),
        )
    });
    let (header, delimiter) = best.ok_or(RosterError::Empty)?;
    let header_line = header_line(&header);

    let mut rows: Vec<Row> = Vec::new();
    let mut seen = HashMap::new();
    let headings = header.headings();
    for record in records(text, delimiter) {
        let row = match header_line {
            None => by_shape(&record, rows.first())?,
            Some(line) if record.line <= line || record.cells == header.cells => continue,
            Some(_) => by_heading(&record, &headings)?,
        };
        if row.label().is_empty() || is_among(NOT_STUDENTS, &key(row.label())) {
            continue;
        }
        check(&record, &row)?;
        let id = row.ids.first().or(row.logins.first());
        let identity = id.map_or_else(|| (false, row.label().into()), |id| (true, id.clone()));
        match rows.get(*seen.entry(identity).or_insert(rows.len())) {
            None => rows.push(row),
            // One student in two sections.
            Some(first) if id.is_some() && first.names == row.names => {}
            Some(first) => {
                let value = printable(id.map_or(row.label(), String::as_str));
                let advice = "give each student an ID of their own";
                return Err(record.error(format!(
                    "`{value}` is also on line {}; {advice}",
                    first.line
                )));
            }
        }
    }
    if rows.is_empty() {
        Err(RosterError::Empty)
    } else {
        Ok(rows)
    }
}

fn check(record: &Record, row: &Row) -> Result<(), RosterError> {
    let is_rounded = |id: &&String| {
        id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
    };
    if let Some(id) = row.ids.iter().find(is_rounded) {
        return Err(record.error(format!(
            "a spreadsheet rounded the ID to `{id}`; format the column as text"
        )));
    }
    match row
        .names
        .iter()
        .chain(&row.ids)
        .find(|cell| cell.contains('\n'))
    {
        Some(cell) => {
            let cell = clip(&printable(cell), 40);
            Err(record.error(format!(
                "`{cell}` runs over several lines; is a quotation mark missing?"
            )))
        }
        None => Ok(()),
    }
}

fn by_heading(record: &Record, headings: &[String]) -> Result<Row, RosterError> {
    if record
        .cells
        .iter()
        .skip(headings.len())
        .any(|cell| !cell.is_empty())
    {
        return Err(
            record.error("it has more cells than the header; put a name with a comma in quotes")
        );
    }
    let under = |list: &str| -> Vec<String> {
        let columns = || {
            headings
                .iter()
                .zip(&record.cells)
                .filter(|(_, cell)| !cell.is_empty())
        };
        let cells = list
            .split(' ')
            .flat_map(|wanted| columns().filter(move |(heading, _)| *heading == wanted));
        cells.map(|(_, cell)| cell.clone()).collect()
    };
    let mut names = under(NAMES);
    match (under(FIRST_NAMES).first(), under(LAST_NAMES).first()) {
        (Some(first), Some(last)) => {
            names.retain(|name| name != first);
            let is_hangul = last
                .chars()
                .chain(first.chars())
                .all(|c| ('가'..='힣').contains(&c));
            names.push(if is_hangul {
                format!("{last}{first}")
            } else {
                format!("{first} {last}")
            });
        }
        (first, last) => names.extend(first.or(last).filter(|_| names.is_empty()).cloned()),
    }
    let is_canvas = headings.iter().any(|heading| heading == "sisloginid");
    let canvas = under("id")
        .pop()
        .filter(|_| is_canvas)
        .map(PlatformId::CanvasUser);
    // Moodle's grading worksheet has `Participant 7`, in the site's language.
    let moodle = under("identifier 식별자").pop().and_then(|identifier| {
        let number = identifier
            .trim_start_matches(|c: char| c.is_alphabetic() || c == '/')
            .trim_start();
        (is_number(number) && number != identifier)
            .then(|| PlatformId::MoodleParticipant(number.into()))
    });
    Ok(Row {
        line: record.line,
        names,
        ids: under(IDS),
        logins: under(LOGINS),
        platform_id: canvas.or(moodle),
    })
}

/// Without a header, a row may hold one name, one ID and addresses, in any order.
fn by_shape(record: &Record, first: Option<&Row>) -> Result<Row, RosterError> {
    let mut row = Row {
        line: record.line,
        ..Row::default()
    };
    for cell in record.cells.iter().filter(|cell| !cell.is_empty()) {
        let digits = cell.chars().filter(char::is_ascii_digit).count();
        match cell {
            _ if cell.contains('@') => row.logins.push(cell.clone()),
            _ if digits * 2 > cell.chars().count() => row.ids.push(cell.clone()),
            _ => row.names.push(cell.clone()),
        }
    }
    let follows_title =
        first.is_some_and(|first| first.ids.len() < row.ids.len() && !row.names.is_empty());
    if row.names.len() > 1 || row.ids.len() > 1 || follows_title {
        return Err(record.error(
            "cannot tell which cell is the name and which the ID; add a header row, such as `name,id` or `이름,학번`",
        ));
    }
    Ok(row)
}
