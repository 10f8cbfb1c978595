//! Parses the teacher's `--adjust` sheet, as saved by any spreadsheet program.

use super::names::is_number;
use super::sheet::{self, CsvError, CsvRow, quoted};
use super::submitted_files::DownloadWarning;
use crate::compare::closest_name;
use crate::problem::{ADJUST_COLUMNS, heading_key};
use crate::report::FORMULA_STARTS;
use encoding_rs::Encoding;
use std::collections::HashMap;
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

/// One row of the `--adjust` sheet. An empty cell is `None` and changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct AdjustmentRow {
    pub line: usize,
    pub student: String,
    pub problem: Option<String>,
    pub score: Option<CsvNumber>,
    pub change: Option<CsvNumber>,
    pub comment: Option<String>,
    /// The `use` column: the file or folder to grade.
    pub file: Option<String>,
    pub days_late: Option<u32>,
    pub code_file: Option<String>,
    pub code_line: Option<usize>,
    pub marker: Option<String>,
    pub code_version: Option<String>,
    /// The name of each rubric item that the row gives points for, and those points.
    pub rubric: Vec<(String, CsvNumber)>,
}

/// A number from a cell of the sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CsvNumber {
    value: f64,
    /// True for a number such as `1,250`, where the comma may be a thousands separator.
    may_be_thousands: bool,
    /// True if the number was written with `+` or `-`, or in parentheses, which mean a negative
    /// number in accounting.
    has_sign: bool,
}

impl CsvNumber {
    /// Returns the number as points. Fails if the number is ambiguous: `1,250` can mean 1.25 or
    /// 1250, and both values stay within `max_score`.
    pub fn points(self, max_score: f64) -> Result<f64, String> {
        let (small, large) = (self.value, (self.value * 1000.0).round());
        match self.may_be_thousands && large.abs() <= max_score {
            true => Err(format!(
                "the number may be {small} or {large}; write it with no separator or two decimals"
            )),
            false => Ok(small),
        }
    }
}

/// Returns the index of the column that has this heading.
fn column_of(heading: &str, columns: &[&str]) -> Option<usize> {
    let key = heading_key(heading);
    columns.iter().position(|column| heading_key(column) == key)
}

/// Reads the sheet at `path`, and adds a notice for each column that is not used. `rubric` has the names
/// of the problems' rubric items.
pub fn read(
    path: &Path,
    rubric: &[&str],
    encoding: &'static Encoding,
    notices: &mut Vec<DownloadWarning>,
) -> Result<Vec<AdjustmentRow>, CsvError> {
    let text = sheet::text(path, encoding)?.lines;
    let columns = [&ADJUST_COLUMNS[..], rubric].concat();
    let known = |row: &CsvRow| {
        row.cells
            .iter()
            .filter_map(|h| column_of(h, &columns))
            .count()
    };
    let Some((header, delimiter)) = sheet::header(&text, known) else {
        return Ok(Vec::new());
    };
    let positions = locate_columns(&header, &columns, path, notices)?;
    let mut seen = HashMap::new();
    let mut rows = Vec::new();
    for record in sheet::records(&text, delimiter) {
        if record.line <= header.line || record.cells == header.cells {
            continue;
        }
        record.check_width(header.cells.len())?;
        let row = parse_row(&record, &positions, rubric)?;
        if let Some(line) = seen.insert(record.cells.clone(), record.line)
            && row.change.is_some()
        {
            return Err(record.error(format!(
                "it repeats line {line}, so its change would count twice"
            )));
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Finds the position of each of `columns` in the sheet. Fails if an unknown heading looks like a misspelling of a
/// missing column.
fn locate_columns(
    header: &CsvRow,
    columns: &[&str],
    path: &Path,
    notices: &mut Vec<DownloadWarning>,
) -> Result<Vec<Option<usize>>, CsvError> {
    let mut positions = vec![None; columns.len()];
    let mut others = Vec::new();
    for (at, heading) in header.headings().into_iter().enumerate() {
        match column_of(&header.cells[at], columns) {
            Some(column) if positions[column].replace(at).is_some() => {
                return Err(header.error(format!("there are two columns `{}`", columns[column])));
            }
            None if !heading.is_empty() => others.push((heading, quoted(&header.cells[at]))),
            _ => {}
        }
    }
    let unplaced = (0..columns.len()).filter(|&column| positions[column].is_none());
    let absent: Vec<&str> = unplaced.map(|column| columns[column]).collect();
    for (heading, shown) in others {
        if let Some(meant) = closest_name(&heading, &absent, 0.75) {
            return Err(header.error(format!("the column {shown} is not known; is it `{meant}`?")));
        }
        let reason = format!("the column {shown} is not read");
        notices.push(DownloadWarning::new(path.display().to_string(), reason));
    }
    if positions[0].is_none() || positions[2..].iter().all(Option::is_none) {
        let rest = columns[2..].join(", ");
        let message = format!("expected a header with `student` and any of {rest}");
        return Err(header.error(message));
    }
    Ok(positions)
}

fn parse_row(
    record: &CsvRow,
    positions: &[Option<usize>],
    items: &[&str],
) -> Result<AdjustmentRow, CsvError> {
    let [
        student,
        problem,
        score,
        change,
        comment,
        file,
        days_late,
        code_file,
        code_line,
        marker,
        code_version,
    ] = std::array::from_fn(|column| positions[column]);
    let tidy =
        |at: Option<usize>| Some(record.cell(at?).to_owned()).filter(|cell| !cell.is_empty());
    // People type an apostrophe before `=`, `+`, `-` or `@` so that a spreadsheet does not read the
    // cell as a formula. That apostrophe is removed.
    let text = |at: Option<usize>| {
        let cell = record.raw.get(at?)?.trim();
        let is_formula = |rest: &&str| rest.starts_with(FORMULA_STARTS);
        let cell = cell.strip_prefix('\'').filter(is_formula).unwrap_or(cell);
        (!cell.is_empty()).then(|| cell.nfc().collect::<String>())
    };
    // If `sign_advice` is given, a number with a sign is an error, and the message includes that
    // advice.
    let number = |name: &str, at, sign_advice: Option<&str>| {
        let Some(cell) = text(at) else {
            return Ok(None);
        };
        let complaint = match (parse_number(&cell), sign_advice) {
            (None, _) => "is not a number, such as 7 or 7.5".into(),
            (Some(number), Some(advice)) if number.has_sign => format!("has a sign; {advice}"),
            (number, _) => return Ok(number),
        };
        Err(record.error(format!("{name} {} {complaint}", quoted(&cell))))
    };
    let advice = "`score` sets the mark, and the column `change` adds to it";
    let score = number("score", score, Some(advice))?;
    let days_late = number("days_late", days_late, Some("write 0 for an extension"))?;
    let student = tidy(student).ok_or_else(|| record.error("it names no student"))?;
    sheet::check_id(record, &student)?;
    let comment = text(comment);
    // An unclosed quotation mark makes the following rows part of the comment. To detect this, look
    // for a line of the comment that has as many delimiters as a row.
    let columns = record.cells.len().max(3);
    let is_row = |line: &str| {
        [',', ';', '\t']
            .iter()
            .any(|&d| line.split(d).count() == columns)
    };
    let mut later_lines = comment.iter().flat_map(|text| text.lines().skip(1));
    if later_lines.any(is_row) {
        let message = "the comment runs into the rows below; is a quotation mark missing?";
        return Err(record.error(message));
    }
    let mut rubric = Vec::new();
    for (&name, &at) in items.iter().zip(&positions[ADJUST_COLUMNS.len()..]) {
        rubric.extend(
            number(name, at, Some("give the points that were earned"))?
                .map(|points| (name.to_owned(), points)),
        );
    }
    let whole = |cell: String| {
        cell.parse().ok().filter(|line| *line > 0).ok_or_else(|| {
            record.error(format!(
                "code_line {} is not the number of a line, such as 12",
                quoted(&cell)
            ))
        })
    };
    let (code_file, code_line) = (
        text(code_file).map(|path| path.replace('\\', "/")),
        tidy(code_line).map(whole).transpose()?,
    );
    if comment.is_none() && (code_file.is_some() || code_line.is_some()) {
        return Err(record.error("it names a place in the code, but has no `comment` for it"));
    }
    let code_version = tidy(code_version).map(|version| version.to_lowercase());
    let is_version = |text: &str| {
        text.strip_prefix('v').is_some_and(|digits| {
            digits.len() == 12 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
    };
    if let Some(other) = code_version.as_ref().filter(|text| !is_version(text)) {
        return Err(record.error(format!(
            "code_version {} is not a version; copy it from the JSON report, or leave it empty",
            quoted(other)
        )));
    }
    Ok(AdjustmentRow {
        line: record.line,
        code_file,
        code_line,
        marker: text(marker),
        code_version,
        rubric,
        student,
        problem: tidy(problem),
        score,
        change: number("change", change, None)?,
        comment,
        file: text(file),
        // Part of a day counts as a whole day.
        days_late: days_late.map(|days| days.value.ceil() as u32),
    })
}

/// Parses a number whose decimal separator is a point or a comma. Accepts the various ways in which
/// spreadsheets write a negative number.
fn parse_number(cell: &str) -> Option<CsvNumber> {
    let cell: String = cell.nfkc().filter(|c| !c.is_whitespace()).collect();
    let cell = cell.trim_start_matches(['=', '\'']).trim_matches('"');
    let in_brackets = cell.strip_prefix('(').and_then(|c| c.strip_suffix(')'));
    let negative = cell.strip_prefix(['-', '−', '–']).or(in_brackets);
    let digits = negative.or(cell.strip_prefix('+')).unwrap_or(cell);
    let (mantissa, exponent) = digits.split_once('E').unwrap_or((digits, "0"));
    let exponent: i8 = exponent.parse().ok()?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    if !is_number(&format!("{whole}{fraction}")) || whole.len() > 9 {
        return None;
    }
    let size: f64 = format!("0{whole}.{fraction}0e{exponent}").parse().ok()?;
    Some(CsvNumber {
        value: if negative.is_some() { -size } else { size },
        may_be_thousands: fraction.len() == 3 && mantissa == digits && size >= 1.0,
        has_sign: digits != cell,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_spreadsheets_write_them() {
        let value = |cell| parse_number(cell).map(|number| number.value);
        for cell in [
            "7.5",
            "7,5",
            "+7.50",
            " 7.5\u{a0}",
            "'7.5",
            "=\"7.5\"",
            "７.５",
            "7,50E+00",
            "75E-01",
        ] {
            assert_eq!(value(cell), Some(7.5), "{cell}");
        }
        for cell in ["-0.5", "−0,5", "(0.5)", "-.5", "'-0.5"] {
            assert_eq!(value(cell), Some(-0.5), "{cell}");
        }
        for cell in [
            "-", ".", "NaN", "inf", "1e3", "50%", "7/10", "1.2.3", "--1", "07-May",
        ] {
            assert_eq!(value(cell), None, "{cell}");
        }
    }
}
