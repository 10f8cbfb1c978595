//! Reads the list of a class, as Excel, Canvas, Moodle or GitHub Classroom exports it.

use super::late::Lateness;
use super::names::{is_among, key};
use super::platform::PlatformId;
use super::sheet::{self, Record, Sheet, SheetError, records};
use super::worksheet::{Worksheet, participant};
use crate::model::{clip, printable};
use encoding_rs::Encoding;
use std::collections::HashMap;
use std::path::Path;

// Headings as `key` spells them. In each list, the earlier one is preferred.
const NAMES: &str = "성명 이름 학생명 학생이름 전체이름 name fullname studentname student 학생";
const FIRST_NAMES: &str = "firstname givenname first 이름";
const LAST_NAMES: &str = "lastname surname familyname last 성";
const IDS: &str = "학번 studentid studentnumber studentno sisuserid idnumber id번호 id userid \
    아이디 identifier 식별자";
const LOGINS: &str = "githubusername username 사용자이름 login loginid sisloginid netid email \
    emailaddress 이메일 이메일주소";
pub const TEAMS: &str = "team teamname group groups groupname 팀 조 그룹 모둠";
const NOT_STUDENTS: &str = "pointspossible studenttest total 합계 총계";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub line: usize,
    /// The first one is shown.
    pub names: Vec<String>,
    /// The first one is shown.
    pub ids: Vec<String>,
    pub logins: Vec<String>,
    pub platform_id: Option<PlatformId>,
    /// Under a heading that says so.
    pub team: Option<String>,
    /// Those under headings that we do not know, by column. One may be the team.
    pub other_cells: Vec<String>,
    pub lateness: Lateness,
    /// Moodle's worksheet says so.
    pub has_handed_in: bool,
}

impl Row {
    pub fn label(&self) -> &str {
        let mut known = self.names.iter().chain(&self.logins).chain(&self.ids);
        known.next().map_or("", String::as_str)
    }
}

#[derive(Debug)]
pub struct Roster {
    pub rows: Vec<Row>,
    /// Absent for a bare list.
    pub sheet: Option<Sheet>,
}

pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Roster, SheetError> {
    let text = sheet::text(path, encoding)?;
    let (delimiter, header) = head(&text.lines)?;
    let mut records: Vec<Record> = records(&text.lines, delimiter).collect();
    if let Some((header, _)) = &header {
        records.retain(|record| record.line > header.line && record.cells != header.cells);
    }
    let rows = rows(&records, header.as_ref().map(|(_, headings)| &headings[..]))?;
    let sheet = header.map(|(header, headings)| Sheet {
        header,
        headings,
        records,
        has_bom: text.has_bom,
    });
    Ok(Roster { rows, sheet })
}

fn is_known(heading: &str) -> bool {
    [NAMES, FIRST_NAMES, LAST_NAMES, IDS, LOGINS]
        .iter()
        .any(|list| is_among(list, heading))
}

fn known_headings(record: &Record) -> usize {
    record
        .headings()
        .iter()
        .filter(|heading| is_known(heading))
        .count()
}

/// The delimiter, and the header with its headings unless there is none.
type Head = (u8, Option<(Record, Vec<String>)>);

fn head(text: &str) -> Result<Head, SheetError> {
    let worksheet = Worksheet::find(text).filter(|sheet| {
        let first = &sheet.header.headings()[0];
        is_among("id identifier 식별자", first) || !is_known(first) && !is_among(TEAMS, first)
    });
    if let Some(sheet) = worksheet {
        let headings = sheet.headings(|heading| is_known(heading) || is_among(TEAMS, heading));
        return Ok((sheet.delimiter, Some((sheet.header, headings))));
    }
    let (header, delimiter) = sheet::header(text, known_headings).ok_or(SheetError::Empty)?;
    let headings = header.headings();
    Ok((
        delimiter,
        (known_headings(&header) > 0).then_some((header, headings)),
    ))
}

fn rows(records: &[Record], headings: Option<&[String]>) -> Result<Vec<Row>, SheetError> {
    let mut rows: Vec<Row> = Vec::new();
    let mut seen = HashMap::new();
    for record in records {
        let row = match headings {
            None => by_shape(record, rows.first())?,
            Some(headings) => by_heading(record, headings)?,
        };
        if row.label().is_empty() || is_among(NOT_STUDENTS, &key(row.label())) {
            continue;
        }
        check(record, &row)?;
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
        Err(SheetError::Empty)
    } else {
        Ok(rows)
    }
}

fn check(record: &Record, row: &Row) -> Result<(), SheetError> {
    for id in &row.ids {
        sheet::check_id(record, id)?;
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

fn by_heading(record: &Record, headings: &[String]) -> Result<Row, SheetError> {
    record.check_width(headings.len())?;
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
    let is_canvas = headings.iter().any(|heading| heading == "sisloginid")
        || matches!(headings[0].as_str(), "student" | "lastname")
            && headings.windows(2).any(|pair| pair == ["id", "section"]);
    let canvas = under("id")
        .pop()
        .filter(|_| is_canvas)
        .map(PlatformId::CanvasUser);
    let moodle = under("identifier 식별자").pop().and_then(|identifier| {
        participant(&identifier).map(|(_, number)| PlatformId::MoodleParticipant(number.into()))
    });
    let status = under("status")
        .pop()
        .filter(|_| moodle.is_some())
        .unwrap_or_default();
    let has_time = under("lastmodifiedsubmission")
        .iter()
        .any(|time| time != "-");
    let cells = headings.iter().zip(&record.cells);
    let other = |(heading, cell): (&String, &String)| match is_known(heading) {
        true => String::new(),
        false => cell.clone(),
    };
    Ok(Row {
        line: record.line,
        names,
        ids: under(IDS),
        logins: under(LOGINS),
        platform_id: canvas.or(moodle),
        team: under(TEAMS).into_iter().next(),
        other_cells: cells.map(other).collect(),
        lateness: Lateness::of_status(&status),
        has_handed_in: status.starts_with("Submitted")
            || has_time && !status.starts_with("No submission"),
    })
}

/// Without a header, a row may hold one name, one ID and addresses, in any order.
fn by_shape(record: &Record, first: Option<&Row>) -> Result<Row, SheetError> {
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
