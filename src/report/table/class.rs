//! The terminal output of `grade`: a table of marks by student and problem, the cases that were
//! failed most often, and judge errors.

use super::{
    cases::{write_failures, write_heading, write_message},
    explanation::write_cause,
    fix::write_search,
    layout::{BOLD, DIM, PLAIN, WIDTH, colour, left, paint, right, shorten, widest, write_wrapped},
    mistakes::write_mistakes,
    review,
};
use crate::{
    model::{Report, SubmissionResult, Verdict},
    report::{
        figures::{Score, ran_unisolated},
        gradebook::{Gradebook, GradebookProblem},
    },
};
use anstyle::Style;
use std::io::{self, Write};

const HARD_CASES_SHOWN: usize = 5;
const MAX_NAME_WIDTH: usize = 28;
/// If the table is too wide, names are first shortened, down to this width. Only then is the table
/// split into several tables.
const MIN_NAME_WIDTH: usize = 12;

/// A title, and a cell for each student.
struct TableColumn {
    title: String,
    cells: Vec<(String, Style)>,
    width: usize,
}

impl TableColumn {
    fn new(title: &str, cells: impl Iterator<Item = (String, Style)>, gap: usize) -> Self {
        let cells: Vec<_> = cells.collect();
        let texts = cells.iter().map(|(text, _)| text.as_str());
        Self {
            title: title.to_owned(),
            width: gap + widest(texts.chain([title])),
            cells,
        }
    }
}

pub fn write(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let results = &report.results;
    let book = Gradebook::new(results);
    write_marks(&book, out)?;
    if results.iter().any(|result| result.late) {
        write_wrapped("", "* handed in late", DIM, out)?;
    }
    if book.unscored() > 0 {
        let legend = "? unknown: the judge failed, or not every case was run";
        write_wrapped("", legend, DIM, out)?;
    }
    if results
        .iter()
        .any(|r| ran_unisolated(r) && !r.cases.is_empty())
    {
        writeln!(out, "Programs were not isolated.")?;
    }
    writeln!(out)?;
    write_hard_cases(&book, verbose, out)?;
    write_mistakes(report.review().mistakes_and_starters().0, verbose, out)?;
    let needs_you = &report.review().needs_you;
    let is_listed = |reason: &str| needs_you.iter().any(|item| item.message == reason);
    for error in book.judge_errors().iter().filter(|e| !is_listed(e.reason)) {
        let heading = format!("JE on {}, for {}", error.place, error.students.join(", "));
        write_wrapped("", &heading, colour(Verdict::JudgeError), out)?;
        write_message(error.reason, verbose, out)?;
        writeln!(out)?;
    }
    let is_explained =
        |r: &&SubmissionResult| r.verdict.is_failure() && r.verdict != Verdict::Missing;
    for result in results.iter().filter(|_| verbose).filter(is_explained) {
        write_heading(result, out)?;
        write_cause(result.cause.as_ref(), out)?;
        write_message(&result.message, verbose, out)?;
        writeln!(out)?;
        write_failures(result, verbose, out)?;
        write_search(result, out)?;
    }
    review::write(report, verbose, out)
}

/// Writes the table of marks, with problem names and verdicts if they fit the width. Otherwise the
/// columns are numbered and show only scores, and the table is split if necessary.
fn write_marks(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let students = || book.students.iter();
    let ids = students().map(|s| (shorten(s.id.unwrap_or_default(), 14), PLAIN));
    let ids = book.has_ids().then(|| TableColumn::new("ID", ids, 1));
    let total = TableColumn::new("Total", students().map(|s| (s.total.earned(), BOLD)), 2);
    let names = widest(students().map(|s| s.name)).clamp("Student".len(), MAX_NAME_WIDTH);
    let room = WIDTH.saturating_sub(width(&ids) + total.width);

    let problems = || book.problems.iter();
    let mut marks: Vec<_> = problems().map(|p| named_column(book, p)).collect();
    let numbered = names + width(&marks) > room;
    if numbered {
        let columns = problems().enumerate();
        marks = columns.map(|(i, p)| numbered_column(book, p, i)).collect();
    }
    let names = names.min(room.saturating_sub(width(&marks)).max(MIN_NAME_WIDTH));
    let mut rest = marks.as_slice();
    while !rest.is_empty() {
        let fitting = (1..=rest.len()).take_while(|&n| names + width(&rest[..n]) <= room);
        let (shown, later) = rest.split_at(fitting.last().unwrap_or(1));
        let columns: Vec<_> = ids.iter().chain(shown).chain([&total]).collect();
        write_columns(book, names, &columns, out)?;
        if !later.is_empty() {
            writeln!(out)?;
        }
        rest = later;
    }
    if numbered {
        let keys = (1..)
            .zip(problems())
            .map(|(n, p)| format!("P{n}={}", p.name));
        let legend = keys.collect::<Vec<_>>().join(", ") + "\n- nothing handed in";
        write_wrapped("", &legend, DIM, out)?;
    }
    Ok(())
}

fn width<'a>(columns: impl IntoIterator<Item = &'a TableColumn>) -> usize {
    columns.into_iter().map(|column| column.width).sum()
}

/// Whether a penalty or the teacher changed the score, so that the verdict alone would mislead.
fn is_decided(result: &SubmissionResult) -> bool {
    result
        .adjusted
        .as_ref()
        .is_some_and(|adjusted| adjusted.judged_score != result.score)
}

fn named_column(book: &Gradebook, problem: &GradebookProblem) -> TableColumn {
    let cells = cells(book, problem, |result| match result.verdict {
        Verdict::Missing if !is_decided(result) => "MISSING".to_owned(),
        verdict => format!("{} {verdict:>3}", Score::of(result).earned()),
    });
    TableColumn::new(&shorten(problem.name, 20), cells.into_iter(), 2)
}

fn numbered_column(book: &Gradebook, problem: &GradebookProblem, index: usize) -> TableColumn {
    let cells = cells(book, problem, |result| match result.verdict {
        _ if is_decided(result) => Score::of(result).earned(),
        Verdict::Missing => "-".to_owned(),
        Verdict::CompileError | Verdict::JudgeError => result.verdict.to_string(),
        _ => Score::of(result).earned(),
    });
    TableColumn::new(&format!("P{}", index + 1), cells.into_iter(), 1)
}

fn cells(
    book: &Gradebook,
    problem: &GradebookProblem,
    text: fn(&SubmissionResult) -> String,
) -> Vec<(String, Style)> {
    let cell = |result: &SubmissionResult| {
        let late = if result.late { "*" } else { "" };
        (format!("{late}{}", text(result)), colour(result.verdict))
    };
    let results = book.students.iter().map(|student| student.on(problem));
    results.map(|r| r.map(cell).unwrap_or_default()).collect()
}

fn write_columns(
    book: &Gradebook,
    names: usize,
    columns: &[&TableColumn],
    out: &mut dyn Write,
) -> io::Result<()> {
    let titles: String = columns.iter().map(|c| right(&c.title, c.width)).collect();
    writeln!(out, "{}", paint(BOLD, left("Student", names) + &titles))?;
    for (row, student) in book.students.iter().enumerate() {
        write!(out, "{}", left(student.name, names))?;
        for column in columns {
            let (text, style) = &column.cells[row];
            write!(out, "{}", paint(*style, right(text, column.width)))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_hard_cases(book: &Gradebook, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut cases = book.hard_cases();
    if cases.is_empty() {
        return Ok(());
    }
    if !verbose {
        cases.truncate(HARD_CASES_SHOWN);
    }
    writeln!(out, "{}", paint(BOLD, "Cases that failed most"))?;
    let counts = cases
        .iter()
        .map(|c| format!("{} of {}", c.failed, c.judged));
    let columns = widest(counts.clone());
    for (case, count) in cases.iter().zip(counts) {
        let name = format!("{}: {}", case.problem, case.name);
        let name = shorten(&name, WIDTH - columns - 4);
        writeln!(out, "  {count:>columns$}  {name}")?;
    }
    writeln!(out)
}
