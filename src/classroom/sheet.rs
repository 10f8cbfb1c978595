//! Reads a sheet, such as a roster, as rows of tidy cells, each with its line number.

use super::names::{is_among, is_number, key};
use crate::model::Bytes;
use encoding_rs::{Encoding, UTF_8};
use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const LARGEST: Bytes = Bytes::mib(8);
/// The header is looked for in so many rows.
pub const TITLE_ROWS: usize = 30;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is over the limit of {LARGEST}")]
    TooLarge,
    #[error("it is a workbook or other binary file; save it as \"CSV UTF-8\"")]
    Binary,
    #[error("it lists no students")]
    Empty,
    #[error("line {0}: {1}")]
    Line(usize, String),
}

#[derive(Clone, Debug)]
pub struct Record {
    pub line: usize,
    pub cells: Vec<String>,
    /// As the file has them.
    pub raw: Vec<String>,
}

pub struct Text {
    /// With LF line ends.
    pub lines: String,
    pub has_bom: bool,
}

/// A sheet that has a header, to be written out again.
#[derive(Debug)]
pub struct Sheet {
    pub header: Record,
    /// In English where they could be translated, as `key` spells them.
    pub headings: Vec<String>,
    pub records: Vec<Record>,
    pub has_bom: bool,
}

impl Sheet {
    pub fn column(&self, headings: &str) -> Option<usize> {
        self.headings
            .iter()
            .position(|heading| is_among(headings, heading))
    }
}

impl Record {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn error(&self, message: impl Into<String>) -> SheetError {
        SheetError::Line(self.line, message.into())
    }

    /// A comma in a cell that is not in quotes would move the cells after it.
    pub fn check_width(&self, columns: usize) -> Result<(), SheetError> {
        match self.cells.iter().skip(columns).all(String::is_empty) {
            true => Ok(()),
            false => {
                Err(self
                    .error("it has more cells than the header; put a cell with a comma in quotes"))
            }
        }
    }

    /// As `key` spells them. `학번 (ID)` is `학번`.
    pub fn headings(&self) -> Vec<String> {
        let heading = |cell: &String| key(cell.split('(').next().unwrap_or_default());
        self.cells.iter().map(heading).collect()
    }
}

/// `encoding` is for a file that has no BOM.
pub fn text(path: &Path, encoding: &'static Encoding) -> Result<Text, SheetError> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST.0 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST.0 {
        return Err(SheetError::TooLarge);
    }
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if text.contains('\0') {
        return Err(SheetError::Binary);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let line = text
            .lines()
            .take_while(|line| !line.contains('\u{fffd}'))
            .count()
            + 1;
        let advice = match encoding == UTF_8 {
            true => "save it as \"CSV UTF-8\", or name its encoding, as in --source-encoding cp949",
            false => {
                "--source-encoding holds for sheets too, unless they have a BOM, so save it as \
                 Excel's \"CSV UTF-8\", which adds one, or leave the flag out"
            }
        };
        return Err(SheetError::Line(
            line,
            format!("it is not {} text; {advice}", encoding.name()),
        ));
    }
    // Excel's `sep=;` line is no row, but it counts as a line.
    let rows = text
        .strip_prefix("sep=")
        .and_then(|rest| rest.find('\n').map(|end| &rest[end..]));
    Ok(Text {
        lines: rows.unwrap_or(&text).into(),
        has_bom: Encoding::for_bom(&bytes).is_some(),
    })
}

/// The first row, under any delimiter, with the most known headings, and that delimiter. Tab wins
/// a tie, so that under a lone `Name` a comma is part of the name.
pub fn header(text: &str, known: impl Fn(&Record) -> usize) -> Option<(Record, u8)> {
    let splits = [b',', b';', b'|', b'\t'].into_iter().flat_map(|delimiter| {
        let rows = records(text, delimiter).take(TITLE_ROWS);
        rows.map(move |row| (row, delimiter))
    });
    splits.max_by_key(|(row, _)| {
        let known = known(row);
        (
            known,
            Reverse((known > 0).then_some(row.line)),
            row.cells.len(),
        )
    })
}

/// The rows that are not blank.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true);
    let records = reader
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .map(|record| {
            // The reader places a record at the start of the empty lines before it.
            let (line, start) = record
                .position()
                .map_or((1, 0), |at| (at.line(), at.byte()));
            let empty_lines = text.as_bytes()[start as usize..]
                .iter()
                .take_while(|&&b| b == b'\n');
            Record {
                line: line as usize + empty_lines.count(),
                cells: record.iter().map(tidy).collect(),
                raw: record.iter().map(Into::into).collect(),
            }
        });
    records.filter(|record| {
        record
            .cells
            .iter()
            .any(|cell| cell.contains(char::is_alphanumeric))
    })
}

/// Spreadsheets keep a cell as text by writing `="007"` or `'007`.
fn tidy(cell: &str) -> String {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{200b}\u{feff}".contains(c));
    let cell = cell
        .strip_prefix('=')
        .filter(|rest| rest.starts_with('"'))
        .unwrap_or(cell);
    let cell = cell
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(cell);
    let cell = cell
        .strip_prefix('\'')
        .filter(|rest| is_number(rest))
        .unwrap_or(cell);
    whole_number(cell).unwrap_or_else(|| cell.nfc().collect())
}

/// The digits of an ID that was formatted as a quantity: `20240001.0` or `20,240,001`.
fn whole_number(cell: &str) -> Option<String> {
    let cell: String = cell.nfkc().collect();
    let whole = [".0", ".00", ",0", ",00"]
        .iter()
        .find_map(|zeros| cell.strip_suffix(zeros));
    let groups: Vec<&str> = whole.unwrap_or(&cell).split([',', '.', ' ']).collect();
    let (first, rest) = groups.split_first()?;
    let is_grouped = first.len() <= 3 && rest.iter().all(|group| group.len() == 3);
    (groups.iter().all(|group| is_number(group)) && (rest.is_empty() || is_grouped))
        .then(|| groups.concat())
}

pub fn check_id(record: &Record, id: &str) -> Result<(), SheetError> {
    if id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
        return Err(record.error(format!(
            "a spreadsheet rounded the ID to `{id}`; format the column as text"
        )));
    }
    Ok(())
}
