//! The terminal output of `run`: a row for each case, and then an explanation of each failure.

use super::{
    explanation::{write_cause, write_explanation},
    fix::{suggest_search, write_search},
    layout::{BOLD, DIM, PLAIN, WIDTH, colour, left, paint, shorten, widest, write_wrapped},
    printed::write_printed,
};
use crate::{
    model::{Audience, CaseResult, SubmissionResult, Verdict, pluralize, printable},
    report::{
        failures::group_by_cause,
        figures::{Score, TimeAndMemoryText, award, traits},
        summary,
        view::ResultView,
    },
};
use std::io::{self, Write};

const MAX_UNFOLDED_ROWS: usize = 30;
const FAILURES_EXPLAINED: usize = 5;
const MESSAGE_LINES_SHOWN: usize = 40;
/// The width of a row without its name: the margin, verdict, time and memory.
const FIXED_COLUMNS: usize = 2 + 9 + 10 + 12;

pub fn write(results: &[SubmissionResult], verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    for result in results {
        write_result(result, verbose, out)?;
        if results.len() > 1 {
            let style = colour(result.verdict);
            write_wrapped("  ", &summary::of_result(result), style, out)?;
        }
        writeln!(out)?;
        write_printed(&result.cases, out)?;
        write_failures(result, verbose, out)?;
        write_search(result, out)?;
    }
    suggest_search(results, out)
}

pub fn write_heading(result: &SubmissionResult, out: &mut dyn Write) -> io::Result<()> {
    let mut traits = shorten(&traits(result), 32);
    if !traits.is_empty() {
        traits = format!(" ({traits})");
    }
    let problem = shorten(&result.problem, 30);
    let submission = shorten(
        &result.submission,
        WIDTH - 2 - widest([problem.clone() + &traits]),
    );
    writeln!(out, "{}: {submission}{traits}", paint(BOLD, problem))
}

/// Writes the compiler's errors, or the reason for a judge error.
pub fn write_message(message: &str, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = message.split_inclusive('\n');
    let shown = if verbose {
        usize::MAX
    } else {
        MESSAGE_LINES_SHOWN
    };
    for line in lines.by_ref().take(shown) {
        write_wrapped("  ", line, PLAIN, out)?;
    }
    match lines.count() {
        0 => Ok(()),
        rest => {
            let notice = format!("{}; -v shows all", pluralize(rest, "more line"));
            write_wrapped("  ", &notice, DIM, out)
        }
    }
}

fn write_result(result: &SubmissionResult, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    write_heading(result, out)?;
    write_cause(result.cause.as_ref(), out)?;
    write_message(&result.message, verbose, out)?;
    let rows = rows(&result.cases, verbose);
    let names = rows.iter().map(|row| &row.name);
    let names = names.chain(result.groups.iter().map(|group| &group.name));
    let columns = widest(names).clamp("Group".len(), WIDTH - FIXED_COLUMNS);
    if !rows.is_empty() {
        let header = format!("{:columns$}  Verdict{:>10}{:>12}", "Case", "Time", "Memory");
        writeln!(out, "  {}", paint(DIM, header))?;
    }
    for row in &rows {
        row.write(columns, out)?;
    }
    if !result.groups.is_empty() {
        let header = format!("{:columns$}  Verdict{:>10}", "Group", "Score");
        writeln!(out, "\n  {}", paint(DIM, header))?;
    }
    for group in &result.groups {
        let verdict = paint(colour(group.verdict), format_args!("{:4}", group.verdict));
        let score = Score::new(group.score, group.max_score).to_string();
        writeln!(
            out,
            "  {}  {verdict}{score:>13}",
            left(&group.name, columns)
        )?;
        write_wrapped("    ", &group.message, DIM, out)?;
    }
    for note in &result.program.notes {
        write_wrapped("  ", &format!("Note: {note}"), PLAIN, out)?;
    }
    Ok(())
}

pub fn write_failures(
    result: &SubmissionResult,
    verbose: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let result = ResultView::new(result, Audience::Staff);
    if verbose {
        for case in result.failures() {
            write_explanation(case, out)?;
            writeln!(out)?;
        }
        return Ok(());
    }
    let failures = group_by_cause(&result);
    for failure in failures.iter().take(FAILURES_EXPLAINED) {
        write_explanation(failure.smallest, out)?;
        write_wrapped("  ", &failure.others_sentence(), DIM, out)?;
        writeln!(out)?;
    }
    let rest = failures.iter().skip(FAILURES_EXPLAINED);
    match rest.map(|failure| 1 + failure.others.len()).sum() {
        0 => Ok(()),
        rest => writeln!(
            out,
            "{}; -v explains every one\n",
            pluralize(rest, "more failure")
        ),
    }
}

/// A row for one case, or for many consecutive cases with the same verdict.
struct TableRow {
    name: String,
    verdict: Verdict,
    usage: TimeAndMemoryText,
    remark: String,
}

fn rows(cases: &[CaseResult], verbose: bool) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for run in cases.chunk_by(|a, b| a.verdict == b.verdict && award(a) == award(b)) {
        let verdict = run[0].verdict;
        if verbose || verdict.is_failure() || run.len() <= MAX_UNFOLDED_ROWS {
            rows.extend(run.iter().map(TableRow::single));
        } else {
            let accepted = verdict == Verdict::Accepted;
            let worst = if accepted { "worst shown; " } else { "" };
            rows.push(TableRow {
                name: format!("({} cases {})", run.len(), verdict.meaning()),
                verdict,
                usage: TimeAndMemoryText::worst(run),
                remark: format!("{worst}-v lists all"),
            });
        }
    }
    rows
}

impl TableRow {
    fn single(case: &CaseResult) -> Self {
        let mut remarks = Vec::from_iter(award(case));
        // A failure's message is shown later, with its explanation.
        if !case.verdict.is_failure() && !case.message.is_empty() {
            remarks.push(case.message.trim_end().to_owned());
        }
        Self {
            name: case.name.clone(),
            verdict: case.verdict,
            usage: TimeAndMemoryText::of(case),
            remark: remarks.join("; "),
        }
    }

    fn write(&self, columns: usize, out: &mut dyn Write) -> io::Result<()> {
        let TimeAndMemoryText { time, memory } = &self.usage;
        let code = self.verdict.code();
        let mut figures = format!("{:1$}{time:>10}{memory:>12}", "", 7 - code.len());
        let room = (WIDTH - FIXED_COLUMNS - columns).saturating_sub(2);
        let fits = !self.remark.contains('\n') && (1..=room).contains(&widest([&self.remark]));
        if fits {
            figures += &format!("  {}", paint(DIM, printable(&self.remark)));
        }
        let (name, code) = (left(&self.name, columns), paint(colour(self.verdict), code));
        writeln!(out, "  {name}  {code}{}", figures.trim_end())?;
        if !fits {
            write_wrapped("    ", &self.remark, DIM, out)?;
        }
        Ok(())
    }
}
