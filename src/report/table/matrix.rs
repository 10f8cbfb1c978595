//! The terminal output of `verify`: a grid with a row for each solution and a one-character column
//! for each case.

use super::layout::{BOLD, DIM, PLAIN, WIDTH, colour, left, paint, shorten, widest, write_wrapped};
use crate::{
    model::{CaseResult, Verdict, pluralize, printable},
    report::{
        figures::{TimeAndMemoryText, ran_unisolated, symbol},
        gradebook::{Gradebook, GradebookProblem},
    },
};
use std::{
    collections::BTreeSet,
    io::{self, Write},
};

/// A longer name gets a line of its own, because a name that is cut may look like another.
const MAX_LABEL_WIDTH: usize = 45;
/// The number of cells in one block of the grid. The heading of each block is the number of its
/// first case.
const BLOCK: usize = 5;
/// The width of a row without its label and cells: the margin, verdict and time.
const FIXED_COLUMNS: usize = 2 + 5 + 9 + 1;
const CASES_NAMED: usize = 60;

type Row<'a> = Vec<Option<&'a CaseResult>>;

pub fn write(book: &Gradebook, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut verdicts = BTreeSet::new();
    for problem in &book.problems {
        let results = || problem.results.iter();
        let mut unisolated = results().filter(|r| ran_unisolated(r) && !r.cases.is_empty());
        // A built-in reference always runs without the sandbox, so it does not cause the remark
        // "not isolated".
        let remark = match unisolated.any(|r| !r.program.is_built_in) {
            true => ", not isolated",
            false => "",
        };
        let name = paint(BOLD, shorten(problem.name, 50));
        let cases = pluralize(problem.cases.len(), "case");
        writeln!(out, "{name} ({cases}{remark})")?;
        let rows: Vec<Row> = results().map(|result| problem.row(result)).collect();
        write_rows(problem, &rows, out)?;
        write_case_names(problem, &rows, verbose, out)?;
        writeln!(out)?;
        verdicts.extend(results().flat_map(|r| &r.cases).map(|case| case.verdict));
    }
    let keys = verdicts.iter().map(|&v| format!("{}={v}", symbol(v)));
    let keys = keys.collect::<Vec<_>>().join("  ");
    if !keys.is_empty() {
        write_wrapped("", &format!("Cells: {keys}"), DIM, out)?;
    }
    Ok(())
}

fn write_rows(problem: &GradebookProblem, rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    let widths = problem
        .results
        .iter()
        .map(|result| widest([&result.submission]));
    let fitting = widths.filter(|&width| width <= MAX_LABEL_WIDTH);
    let labels = fitting.fold("Submission".len(), usize::max);
    let band = (WIDTH - FIXED_COLUMNS - labels) / (BLOCK + 1) * BLOCK;
    let cases = problem.cases.len();
    for start in (0..cases.max(1)).step_by(band) {
        let end = cases.min(start + band);
        let numbers = (start..end).step_by(BLOCK);
        let ruler: String = numbers.map(|at| format!(" {:<BLOCK$}", at + 1)).collect();
        let header = format!("{:labels$}{:>14} {ruler}", "Submission", "Slowest");
        writeln!(out, "  {}", paint(DIM, header.trim_end()))?;
        for (result, row) in problem.results.iter().zip(rows) {
            let mut label = left(&result.submission, labels);
            if widest([&result.submission]) > labels {
                write_wrapped("  ", &result.submission, PLAIN, out)?;
                label = left("", labels);
            }
            let verdict = paint(colour(result.verdict), format_args!("{:4}", result.verdict));
            let time = TimeAndMemoryText::worst(&result.cases).time;
            let blocks = row[start..end].chunks(BLOCK);
            let cells: String = blocks.map(block).collect();
            let line = format!("  {label} {verdict}{time:>9} {cells}");
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    Ok(())
}

fn block(cases: &[Option<&CaseResult>]) -> String {
    let cell = |verdict: Verdict| paint(colour(verdict), symbol(verdict));
    let cells = cases
        .iter()
        .map(|c| c.map_or(" ".into(), |c| cell(c.verdict)));
    format!(" {}", cells.collect::<String>())
}

/// Writes the legend of case numbers. It lists the cases that some solution failed, or all under
/// `-v`. A case whose name is its number needs no entry.
fn write_case_names(
    problem: &GradebookProblem,
    rows: &[Row],
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let fails = |row: &Row, at: usize| row[at].is_some_and(|case| case.verdict.is_failure());
    let mut keys: Vec<_> = (problem.cases.iter().enumerate())
        .filter(|&(at, _)| verbose || rows.iter().any(|row| fails(row, at)))
        .filter(|&(at, name)| name.parse() != Ok(at + 1))
        .map(|(at, name)| format!("{}={}", at + 1, printable(name)))
        .collect();
    if !verbose && keys.len() > CASES_NAMED {
        let rest = keys.drain(CASES_NAMED..).count();
        keys.push(format!("and {rest} more; -v names all"));
    }
    write_wrapped("  ", &keys.join(", "), DIM, out)
}
