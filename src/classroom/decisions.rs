//! Reads the teacher's `--adjust` sheet, as any spreadsheet saves it.

use super::handin::Notice;
use super::names::is_number;
use super::sheet::{self, Record, SheetError};
use crate::compare::closest;
use crate::model::{clip, printable};
use encoding_rs::Encoding;
use std::collections::HashMap;
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

pub const COLUMNS: [&str; 7] = [
    "student",
    "problem",
    "score",
    "change",
    "comment",
    "use",
    "days_late",
];

/// One row. A cell that is left empty decides nothing.
#[derive(Debug)]
pub struct Decision {
    pub record: Record,
    pub student: String,
    pub problem: Option<String>,
    pub score: Option<Amount>,
    pub change: Option<Amount>,
    pub comment: Option<String>,
    pub file: Option<String>,
    pub days_late: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub value: f64,
    /// As in `1,250`, where the mark may also be the thousands' separator.
    pub may_be_thousands: bool,
}

fn column_of(heading: &str) -> Option<usize> {
    let singular = heading.strip_suffix('s').unwrap_or(heading);
    COLUMNS
        .iter()
        .position(|known| known.replace('_', "") == singular)
}

pub fn read(
    path: &Path,
    encoding: &'static Encoding,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Decision>, SheetError> {
    let text = sheet::text(path, encoding)?.lines;
    let known = |row: &Record| row.headings().iter().filter_map(|h| column_of(h)).count();
    let Some((header, delimiter)) = sheet::header(&text, known) else {
        return Ok(Vec::new());
    };
    let places = places(&header, path, notices)?;
    let mut seen = HashMap::new();
    let mut decisions = Vec::new();
    for record in sheet::records(&text, delimiter) {
        if record.line <= header.line || record.cells == header.cells {
            continue;
        }
        record.check_width(header.cells.len())?;
        let decision = decision(record, places)?;
        let record = &decision.record;
        if let Some(line) = seen.insert(record.cells.clone(), record.line)
            && decision.change.is_some()
        {
            return Err(record.error(format!(
                "it repeats line {line}, so its change would count twice"
            )));
        }
        decisions.push(decision);
    }
    Ok(decisions)
}

/// Where each of [`COLUMNS`] is.
type Places = [Option<usize>; COLUMNS.len()];

fn places(header: &Record, path: &Path, notices: &mut Vec<Notice>) -> Result<Places, SheetError> {
    let mut places = Places::default();
    let mut others = Vec::new();
    for (at, heading) in header.headings().into_iter().enumerate() {
        match column_of(&heading) {
            Some(column) if places[column].replace(at).is_some() => {
                return Err(header.error(format!("there are two columns `{}`", COLUMNS[column])));
            }
            None if !heading.is_empty() => others.push((heading, quoted(&header.cells[at]))),
            _ => {}
        }
    }
    for (heading, shown) in others {
        let absent = COLUMNS
            .into_iter()
            .zip(places)
            .filter(|(_, at)| at.is_none());
        let absent: Vec<&str> = absent.map(|(name, _)| name).collect();
        if let Some(meant) = closest(&heading, &absent, 0.75) {
            return Err(header.error(format!("the column {shown} is not known; is it `{meant}`?")));
        }
        notices.push(Notice::new(
            path.display().to_string(),
            format!("the column {shown} is not read"),
        ));
    }
    if places[0].is_none() || places[2..].iter().all(Option::is_none) {
        let rest = COLUMNS[2..].join(", ");
        return Err(header.error(format!(
            "expected a header with `student` and any of {rest}"
        )));
    }
    Ok(places)
}

pub fn quoted(cell: &str) -> String {
    format!("`{}`", clip(&printable(cell), 120))
}

fn decision(record: Record, places: Places) -> Result<Decision, SheetError> {
    let [student, problem, score, change, comment, file, days_late] = places;
    let tidy =
        |at: Option<usize>| Some(record.cell(at?).to_owned()).filter(|cell| !cell.is_empty());
    // A leading apostrophe keeps a spreadsheet from reading the cell as a formula.
    let text = |at: Option<usize>| {
        let cell = record.raw.get(at?)?.trim();
        let rest = cell
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        Some(rest.unwrap_or(cell).nfc().collect::<String>()).filter(|cell| !cell.is_empty())
    };
    let number = |name: &str, at| {
        let parsed = text(at).map(|cell| {
            amount(&cell).ok_or_else(|| {
                record.error(format!(
                    "{name} {} is not a number, such as 7 or 7.5",
                    quoted(&cell)
                ))
            })
        });
        parsed.transpose()
    };
    let unsigned = |name, at, advice| match number(name, at)? {
        Some((_, Signed(true))) => Err(record.error(format!(
            "{name} {} has a sign; {advice}",
            quoted(&text(at).unwrap_or_default())
        ))),
        found => Ok(found.map(|(amount, _)| amount)),
    };
    let advice = "`score` sets the mark, and the column `change` adds to it";
    let score = unsigned("score", score, advice)?;
    let days_late = unsigned("days_late", days_late, "write 0 for an extension")?;
    let student = tidy(student).ok_or_else(|| record.error("it names no student"))?;
    sheet::check_id(&record, &student)?;
    let comment = text(comment);
    // An open quotation mark swallows the rows below, with as many delimiters as a row has.
    let holds_row = |text: &String| {
        let is_row = |line: &str| {
            [',', ';', '\t']
                .iter()
                .any(|&d| line.matches(d).count() + 1 == record.cells.len().max(3))
        };
        text.lines().skip(1).any(is_row)
    };
    if comment.as_ref().is_some_and(holds_row) {
        return Err(
            record.error("the comment runs into the rows below; is a quotation mark missing?")
        );
    }
    Ok(Decision {
        student,
        problem: tidy(problem),
        score,
        change: number("change", change)?.map(|(amount, _)| amount),
        comment,
        file: text(file),
        // A day that has begun counts.
        days_late: days_late.map(|days| days.value.ceil() as u32),
        record,
    })
}

#[derive(Debug, PartialEq)]
struct Signed(bool);

/// With a decimal point or comma, and any of the ways in which spreadsheets write a minus.
fn amount(cell: &str) -> Option<(Amount, Signed)> {
    let cell: String = cell.nfkc().filter(|c| !c.is_whitespace()).collect();
    let cell = cell.trim_start_matches(['=', '\'']).trim_matches('"');
    let in_brackets = cell
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let negative = cell.strip_prefix(['-', '−', '–']).or(in_brackets);
    let digits = negative.or(cell.strip_prefix('+')).unwrap_or(cell);
    let (mantissa, exponent) = digits.split_once('E').unwrap_or((digits, "0"));
    let exponent: i8 = exponent.parse().ok()?;
    let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    if !is_number(&format!("{whole}{fraction}")) || whole.len() > 9 {
        return None;
    }
    let size: f64 = format!("0{whole}.{fraction}0e{exponent}").parse().ok()?;
    let amount = Amount {
        value: if negative.is_some() { -size } else { size },
        may_be_thousands: fraction.len() == 3 && mantissa == digits && size >= 1.0,
    };
    Some((amount, Signed(digits != cell)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_spreadsheets_write_them() {
        let value = |cell| amount(cell).map(|(amount, _)| amount.value);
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
