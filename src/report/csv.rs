//! Writes CSV for spreadsheets. A class's report becomes a gradebook, and any other report has one
//! row for each case.

use super::{figures::number, gradebook::Gradebook, verification};
use crate::model::{CaseResult, Report, ScoreAdjustment, SubmissionResult, printable_lines};
use std::io::{self, Write};
use unicode_normalization::UnicodeNormalization;

/// A spreadsheet may take a cell that starts with one of these for a formula.
pub const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

type Sheet<'a> = csv::Writer<&'a mut dyn Write>;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // Without a BOM, Excel reads the file in the system's legacy code page.
    out.write_all("\u{feff}".as_bytes())?;
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    let written = match report.is_grade() {
        true => write_students(&Gradebook::new(&report.results), &mut sheet),
        false => write_cases(report, &mut sheet),
    };
    // The csv crate's own conversion to `io::Error` loses the `ErrorKind`. The caller needs that
    // kind to recognise a closed pipe.
    written.map_err(|error| match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    })?;
    sheet.flush()
}

fn write_students(book: &Gradebook, sheet: &mut Sheet) -> csv::Result<()> {
    let mut header = ["student", "id", "late"].map(String::from).to_vec();
    for problem in &book.problems {
        header.push(text(problem.name));
        header.push(text(&format!("{} verdict", problem.name)));
    }
    header.extend(["total", "max_total"].map(String::from));
    // The columns of marks by hand come last, so that the others keep their places.
    let has_line_comment = |result: &SubmissionResult| {
        result
            .adjusted
            .iter()
            .flat_map(|it| &it.comments)
            .any(|it| it.place().is_some())
    };
    let by_hand = Vec::from_iter(book.problems.iter().filter(|problem| {
        problem
            .results
            .iter()
            .any(|result| !result.rubric.is_empty() || has_line_comment(result))
    }));
    for problem in &by_hand {
        let names = problem.results[0]
            .rubric
            .iter()
            .map(|item| &*item.name)
            .chain(["comments"]);
        header.extend(names.map(|name| text(&format!("{} {name}", problem.name))));
    }
    sheet.write_record(header)?;
    for student in &book.students {
        let mut row = vec![
            text(student.name),
            text(student.id.unwrap_or_default()),
            if student.is_late() { "late" } else { "" }.to_owned(),
        ];
        for problem in &book.problems {
            let result = student.on(problem);
            row.push(score(result.and_then(|result| result.score)));
            row.push(result.map_or(String::new(), |r| r.verdict.to_string()));
        }
        row.extend([score(student.total.points), number(student.total.max)]);
        for result in by_hand.iter().filter_map(|problem| student.on(problem)) {
            row.extend(result.rubric.iter().map(|item| score(item.score)));
            row.push(text(
                &result
                    .adjusted
                    .as_ref()
                    .map(ScoreAdjustment::all_comments)
                    .unwrap_or_default(),
            ));
        }
        sheet.write_record(row)?;
    }
    Ok(())
}

fn write_cases(report: &Report, sheet: &mut Sheet) -> csv::Result<()> {
    let header = "submission problem case verdict cpu_ms wall_ms memory_kib message";
    sheet.write_record(header.split(' '))?;
    for result in &report.results {
        let stand_in = (result.cases.is_empty())
            .then(|| CaseResult::not_run("", result.verdict, &result.message));
        for case in result.cases.iter().chain(&stand_in) {
            let measured = |value| score(case.run.map(|_| value));
            sheet.write_record([
                text(&result.submission),
                text(&result.problem),
                text(&case.name),
                case.verdict.to_string(),
                measured(case.cpu().as_secs_f64() * 1000.0),
                measured(case.wall().as_secs_f64() * 1000.0),
                measured((case.memory().0 / 1024) as f64),
                text(&case.message),
            ])?;
        }
    }
    for reason in verification::reasons(report) {
        let verdict = verification::NOT_VERIFIED;
        sheet.write_record(["", "", "", verdict, "", "", "", &text(&reason)])?;
    }
    Ok(())
}

fn score(points: Option<f64>) -> String {
    points.map(number).unwrap_or_default()
}

/// Returns a cell that no spreadsheet evaluates as a formula. It is in Unicode NFC, since Excel
/// draws decomposed Hangul as separate letters.
pub fn text(raw: &str) -> String {
    let cell: String = printable_lines(raw).nfc().collect();
    if cell.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{cell}")
    } else {
        cell
    }
}
