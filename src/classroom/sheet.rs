//! Reads a CSV sheet, such as a roster, as rows of cleaned cells with their line numbers.

use super::names::{is_number, list_contains, name_key};
use crate::model::{Bytes, printable, truncate};
use encoding_rs::{Encoding, UTF_8};
use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const MAX_SHEET_SIZE: Bytes = Bytes::mib(8);
/// The header must be within this many rows of the top.
pub const MAX_TITLE_ROWS: usize = 30;

/// Why a sheet could not be read.
#[derive(Debug, thiserror::Error)]
pub enum CsvError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is over the limit of {MAX_SHEET_SIZE}")]
    TooLarge,
    #[error("it is a workbook or other binary file; save it as \"CSV UTF-8\"")]
    Binary,
    #[error("it lists no students")]
    Empty,
    #[error("line {0}: {1}")]
    Line(usize, String),
}

/// One row of a sheet.
#[derive(Clone, Debug)]
pub struct CsvRow {
    pub line: usize,
    /// The cells without the padding and quoting that spreadsheet programs add.
    pub cells: Vec<String>,
    /// The cells exactly as they are in the file.
    pub raw: Vec<String>,
}

/// The decoded content of a sheet.
pub struct CsvText {
    /// The text, with LF line endings.
    pub lines: String,
    pub has_bom: bool,
}

/// A sheet with a header, kept so that it can be written out again with the marks filled in.
#[derive(Debug)]
pub struct CsvSheet {
    pub header: CsvRow,
    /// The headings normalized by `name_key`, and translated into English where possible.
    pub headings: Vec<String>,
    pub records: Vec<CsvRow>,
    pub has_bom: bool,
}

impl CsvSheet {
    /// Returns the first column whose heading is in the space-separated `list`.
    pub fn column(&self, list: &str) -> Option<usize> {
        self.headings.iter().position(|h| list_contains(list, h))
    }
}

impl CsvRow {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn error(&self, message: impl Into<String>) -> CsvError {
        CsvError::Line(self.line, message.into())
    }

    /// Rejects a row with more than `columns` cells, since an unquoted comma has probably split a
    /// cell in two.
    pub fn check_width(&self, columns: usize) -> Result<(), CsvError> {
        let message = "it has more cells than the header; put a cell with a comma in quotes";
        match self.cells.iter().skip(columns).all(String::is_empty) {
            true => Ok(()),
            false => Err(self.error(message)),
        }
    }

    /// Returns the cells as headings, normalized by `name_key`. A part in parentheses is
    /// dropped, so `학번 (ID)` becomes `학번`.
    pub fn headings(&self) -> Vec<String> {
        let heading = |cell: &String| name_key(cell.split('(').next().unwrap_or_default());
        self.cells.iter().map(heading).collect()
    }
}

/// Reads and decodes the sheet at `path`. `encoding` is used unless the file has a BOM.
pub fn text(path: &Path, encoding: &'static Encoding) -> Result<CsvText, CsvError> {
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(MAX_SHEET_SIZE.0 + 1);
    file.read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_SHEET_SIZE.0 {
        return Err(CsvError::TooLarge);
    }
    let (text, encoding, malformed) = encoding.decode(&bytes);
    if text.contains('\0') {
        return Err(CsvError::Binary);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let valid_lines = text.lines().take_while(|line| !line.contains('\u{fffd}'));
        let advice = match encoding == UTF_8 {
            true => "save it as \"CSV UTF-8\", or name its encoding, as in --source-encoding cp949",
            false => {
                "--source-encoding applies to sheets too, unless they have a BOM, so save it as \
                 Excel's \"CSV UTF-8\", which adds one, or leave the flag out"
            }
        };
        let message = format!("it is not {} text; {advice}", encoding.name());
        return Err(CsvError::Line(valid_lines.count() + 1, message));
    }
    // Excel's `sep=;` line is not a row, so it is removed. Its line ending is kept, so that line
    // numbers stay correct.
    let start = text.find('\n').filter(|_| text.starts_with("sep="));
    Ok(CsvText {
        lines: text[start.unwrap_or(0)..].into(),
        has_bom: Encoding::for_bom(&bytes).is_some(),
    })
}

/// Finds the header row and the delimiter. Tries each delimiter, and returns the first row that has
/// the most `known` headings. In a tie, tab is chosen, so that a sheet whose only column is `Name`
/// can have commas in the names.
pub fn header(text: &str, known: impl Fn(&CsvRow) -> usize) -> Option<(CsvRow, u8)> {
    let splits = [b',', b';', b'|', b'\t'].into_iter().flat_map(|delimiter| {
        let rows = records(text, delimiter).take(MAX_TITLE_ROWS);
        rows.map(move |row| (row, delimiter))
    });
    splits.max_by_key(|(row, _)| {
        let known = known(row);
        let line = (known > 0).then_some(row.line);
        (known, Reverse(line), row.cells.len())
    })
}

/// Returns the rows that contain a letter or a digit.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = CsvRow> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(|record| {
        // If empty lines precede the record, the `csv` crate reports the position of the first
        // empty line.
        let position = record.position();
        let (line, start) = position.map_or((1, 0), |at| (at.line(), at.byte()));
        let rest = text.as_bytes()[start as usize..].iter();
        CsvRow {
            line: line as usize + rest.take_while(|&&byte| byte == b'\n').count(),
            cells: record.iter().map(clean_cell).collect(),
            raw: record.iter().map(Into::into).collect(),
        }
    });
    rows.filter(|row| row.cells.iter().any(|c| c.contains(char::is_alphanumeric)))
}

/// Trims a cell, and turns `="007"` or `'007` into `007`. Spreadsheets use those forms to keep a
/// number as text.
fn clean_cell(cell: &str) -> String {
    let mut cell = cell.trim_matches(|c: char| c.is_whitespace() || "\u{200b}\u{feff}".contains(c));
    if cell.starts_with("=\"") {
        cell = &cell[1..];
    }
    let unquoted = cell.strip_prefix('"').and_then(|c| c.strip_suffix('"'));
    cell = unquoted.unwrap_or(cell);
    if cell.strip_prefix('\'').is_some_and(is_number) {
        cell = &cell[1..];
    }
    whole_number(cell).unwrap_or_else(|| cell.nfc().collect())
}

/// Returns the digits of an ID that was formatted as a quantity, such as `20240001.0` or
/// `20,240,001`.
fn whole_number(cell: &str) -> Option<String> {
    let cell: String = cell.nfkc().collect();
    let zero_fractions = [".0", ".00", ",0", ",00"];
    let whole = zero_fractions.iter().find_map(|end| cell.strip_suffix(end));
    let groups: Vec<&str> = whole.unwrap_or(&cell).split([',', '.', ' ']).collect();
    let (first, rest) = groups.split_first()?;
    let is_grouped = first.len() <= 3 && rest.iter().all(|group| group.len() == 3);
    (groups.iter().all(|group| is_number(group)) && (rest.is_empty() || is_grouped))
        .then(|| groups.concat())
}

/// Rejects an ID that a spreadsheet turned into scientific notation, such as `2.02E+07`.
pub fn check_id(record: &CsvRow, id: &str) -> Result<(), CsvError> {
    if id.to_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
        let message = format!("a spreadsheet rounded the ID to `{id}`; format the column as text");
        return Err(record.error(message));
    }
    Ok(())
}

/// Returns a cell in backticks for a message, made printable and cut to a readable length.
pub fn quoted(cell: &str) -> String {
    format!("`{}`", truncate(&printable(cell), 120))
}
