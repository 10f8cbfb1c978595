//! Reads a roster's file as rows of tidy cells, each with its line number.

use super::names::{is_number, key};
use crate::model::Bytes;
use encoding_rs::{Encoding, UTF_8};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const LARGEST: Bytes = Bytes::mib(8);
/// The header is looked for in so many rows.
pub const TITLE_ROWS: usize = 30;

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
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
}

impl Record {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn error(&self, message: impl Into<String>) -> RosterError {
        RosterError::Line(self.line, message.into())
    }

    /// As `key` spells them. `학번 (ID)` is `학번`.
    pub fn headings(&self) -> Vec<String> {
        let heading = |cell: &String| key(cell.split('(').next().unwrap_or_default());
        self.cells.iter().map(heading).collect()
    }
}

/// With LF line ends. `encoding` is for a file that has no BOM and is not UTF-8.
pub fn text(path: &Path, encoding: &'static Encoding) -> Result<String, RosterError> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(LARGEST.0 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST.0 {
        return Err(RosterError::TooLarge);
    }
    let encoding = str::from_utf8(&bytes).map_or(encoding, |_| UTF_8);
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if text.contains('\0') {
        return Err(RosterError::Binary);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let line = text
            .lines()
            .take_while(|line| !line.contains('\u{fffd}'))
            .count()
            + 1;
        let advice =
            "save it as \"CSV UTF-8\", or name its encoding, as in --source-encoding cp949";
        return Err(RosterError::Line(
            line,
            format!("it is not {} text; {advice}", encoding.name()),
        ));
    }
    // Excel's `sep=;` line is no row, but it counts as a line.
    Ok(
        match text
            .strip_prefix("sep=")
            .and_then(|rest| rest.find('\n').map(|end| &rest[end..]))
        {
            Some(rows) => rows.into(),
            None => text,
        },
    )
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
