//! Parses a class roster, as exported by Excel, Canvas, Moodle or GitHub Classroom.

use super::late::Lateness;
use super::names::{list_contains, name_key};
use super::platform::LmsUserId;
use super::sheet::{self, CsvError, CsvRow, CsvSheet, records};
use super::worksheet::{MoodleWorksheet, participant};
use crate::model::{printable, truncate};
use encoding_rs::Encoding;
use std::collections::HashMap;
use std::path::Path;

// These are the known headings, normalized by `name_key`. In each list, earlier ones are preferred.
const NAMES: &str = "성명 이름 학생명 학생이름 전체이름 name fullname studentname student 학생";
const FIRST_NAMES: &str = "firstname givenname first 이름";
const LAST_NAMES: &str = "lastname surname familyname last 성";
const IDS: &str = "학번 studentid studentnumber studentno sisuserid orgdefinedid idnumber id번호 id userid \
    아이디 identifier 식별자";
const LOGINS: &str = "githubusername username 사용자이름 login loginid sisloginid netid email \
    emailaddress 이메일 이메일주소";
pub const TEAMS: &str = "team teamname group groups groupname 팀 조 그룹 모둠";
const NOT_STUDENTS: &str = "pointspossible studenttest total 합계 총계";

/// One student on the roster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RosterRow {
    pub line: usize,
    /// The student's names. Reports show the first one.
    pub names: Vec<String>,
    /// The student's IDs. Reports show the first one.
    pub ids: Vec<String>,
    pub logins: Vec<String>,
    pub platform_id: Option<LmsUserId>,
    /// The student's team, if the roster has a column with a known heading for teams.
    pub team: Option<String>,
    /// The row's cells, indexed by column. The cells of the name, ID and login columns are left
    /// empty. One of the remaining cells may be the student's team.
    pub other_cells: Vec<String>,
    pub lateness: Lateness,
    /// True if Moodle's grading worksheet says that the student submitted something.
    pub has_submitted: bool,
}

impl RosterRow {
    /// Returns the text to show for the student: the name, or else the login, or else the ID.
    pub fn label(&self) -> &str {
        let mut known = self.names.iter().chain(&self.logins).chain(&self.ids);
        known.next().map_or("", String::as_str)
    }
}

#[derive(Debug)]
pub struct Roster {
    pub rows: Vec<RosterRow>,
    /// The roster's original cells, or `None` if the roster has no header.
    pub sheet: Option<CsvSheet>,
}

pub fn read(path: &Path, encoding: &'static Encoding) -> Result<Roster, CsvError> {
    let text = sheet::text(path, encoding)?;
    let (delimiter, header) = find_header(&text.lines)?;
    let mut records: Vec<CsvRow> = records(&text.lines, delimiter).collect();
    if let Some((header, _)) = &header {
        records.retain(|record| record.line > header.line && record.cells != header.cells);
    }
    let rows = parse_rows(&records, header.as_ref().map(|(_, headings)| &headings[..]))?;
    let sheet = header.map(|(header, headings)| CsvSheet {
        header,
        headings,
        records,
        has_bom: text.has_bom,
    });
    Ok(Roster { rows, sheet })
}

fn is_known(heading: &str) -> bool {
    let lists = [NAMES, FIRST_NAMES, LAST_NAMES, IDS, LOGINS];
    lists.iter().any(|list| list_contains(list, heading))
}

fn known_headings(record: &CsvRow) -> usize {
    record.headings().iter().filter(|h| is_known(h)).count()
}

/// A sheet's delimiter. If the sheet has a header, also the header row and its normalized headings.
type HeaderInfo = (u8, Option<(CsvRow, Vec<String>)>);

fn find_header(text: &str) -> Result<HeaderInfo, CsvError> {
    let worksheet = MoodleWorksheet::find(text).filter(|sheet| {
        let first = &sheet.header.headings()[0];
        list_contains("id identifier 식별자", first)
            || !is_known(first) && !list_contains(TEAMS, first)
    });
    if let Some(sheet) = worksheet {
        let headings = sheet.headings(|heading| is_known(heading) || list_contains(TEAMS, heading));
        return Ok((sheet.delimiter, Some((sheet.header, headings))));
    }
    let (header, delimiter) = sheet::header(text, known_headings).ok_or(CsvError::Empty)?;
    let (headings, is_header) = (header.headings(), known_headings(&header) > 0);
    Ok((delimiter, is_header.then_some((header, headings))))
}

/// Parses the students. Fails if two students cannot be distinguished.
fn parse_rows(records: &[CsvRow], headings: Option<&[String]>) -> Result<Vec<RosterRow>, CsvError> {
    let mut rows: Vec<RosterRow> = Vec::new();
    let mut seen = HashMap::new();
    for record in records {
        let row = match headings {
            None => parse_headerless(record, rows.first())?,
            Some(headings) => parse_by_heading(record, headings)?,
        };
        if row.label().is_empty() || list_contains(NOT_STUDENTS, &name_key(row.label())) {
            continue;
        }
        check(record, &row)?;
        let id = row.ids.first().or(row.logins.first());
        let identity = id.map_or_else(|| (false, row.label().into()), |id| (true, id.clone()));
        match rows.get(*seen.entry(identity).or_insert(rows.len())) {
            None => rows.push(row),
            // The same student is listed again, as happens for a student in two sections.
            Some(first) if id.is_some() && first.names == row.names => {}
            Some(first) => {
                let value = printable(id.map_or(row.label(), String::as_str));
                let advice = "give each student an ID of their own";
                let message = format!("`{value}` is also on line {}; {advice}", first.line);
                return Err(record.error(message));
            }
        }
    }
    if rows.is_empty() {
        return Err(CsvError::Empty);
    }
    Ok(rows)
}

/// Rejects IDs that a spreadsheet rounded, and names or IDs that span several lines.
fn check(record: &CsvRow, row: &RosterRow) -> Result<(), CsvError> {
    for id in &row.ids {
        sheet::check_id(record, id)?;
    }
    if let Some(cell) = row.names.iter().chain(&row.ids).find(|c| c.contains('\n')) {
        let cell = truncate(&printable(cell), 40);
        let message = format!("`{cell}` runs over several lines; is a quotation mark missing?");
        return Err(record.error(message));
    }
    Ok(())
}

/// Parses a row of a roster that has a header.
fn parse_by_heading(record: &CsvRow, headings: &[String]) -> Result<RosterRow, CsvError> {
    record.check_width(headings.len())?;
    let cells = || headings.iter().zip(&record.cells);
    // Returns the non-empty cells under the headings in `list`, in the order of the list.
    let under = |list: &str| -> Vec<String> {
        let column = |wanted| cells().filter(move |(h, cell)| *h == wanted && !cell.is_empty());
        let found = list.split(' ').flat_map(column);
        // Brightspace writes `#` before an ID or a user name.
        let value = |(heading, cell): (&String, &String)| match heading.as_str() {
            "orgdefinedid" | "username" => cell.trim_start_matches('#').to_owned(),
            _ => cell.clone(),
        };
        found.map(value).filter(|cell| !cell.is_empty()).collect()
    };
    let mut names = under(NAMES);
    match (under(FIRST_NAMES).first(), under(LAST_NAMES).first()) {
        (Some(first), Some(last)) => {
            names.retain(|name| name != first);
            let is_hangul = |name: &str| name.chars().all(|c| ('가'..='힣').contains(&c));
            names.push(match is_hangul(first) && is_hangul(last) {
                true => format!("{last}{first}"),
                false => format!("{first} {last}"),
            });
        }
        (first, last) => names.extend(first.or(last).filter(|_| names.is_empty()).cloned()),
    }
    let is_canvas = headings.iter().any(|heading| heading == "sisloginid")
        || matches!(headings[0].as_str(), "student" | "lastname")
            && headings.windows(2).any(|pair| pair == ["id", "section"]);
    let canvas_id = under("id").pop().filter(|_| is_canvas);
    let moodle = under("identifier 식별자").pop().and_then(|identifier| {
        participant(&identifier).map(|(_, number)| LmsUserId::MoodleParticipant(number.into()))
    });
    let status = under("status").pop().filter(|_| moodle.is_some());
    let status = status.unwrap_or_default();
    let has_time = under("lastmodifiedsubmission").iter().any(|t| t != "-");
    let other = |(heading, cell): (&String, &String)| match is_known(heading) {
        true => String::new(),
        false => cell.clone(),
    };
    Ok(RosterRow {
        line: record.line,
        names,
        ids: under(IDS),
        logins: under(LOGINS),
        platform_id: canvas_id.map(LmsUserId::CanvasUser).or(moodle),
        team: under(TEAMS).into_iter().next(),
        other_cells: cells().map(other).collect(),
        lateness: Lateness::from_status(&status),
        has_submitted: status.starts_with("Submitted")
            || has_time && !status.starts_with("No submission"),
    })
}

/// Parses a row of a roster without a header. It may have one name, one ID and email addresses, in
/// any order.
fn parse_headerless(record: &CsvRow, first: Option<&RosterRow>) -> Result<RosterRow, CsvError> {
    let mut row = RosterRow {
        line: record.line,
        ..RosterRow::default()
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
