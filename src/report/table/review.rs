//! Writes the sections below a class's table: adjusted marks, changed marks, duplicate programs,
//! and the "Needs you" list for the teacher.

use super::layout::{BOLD, DIM, PLAIN, colour, paint, write_wrapped};
use crate::model::{AttentionItem, Report, ScoreChange, Verdict, printable};
use crate::report::{change::describe, figures::number};
use std::io::{self, Write};

const LINES_SHOWN: usize = 10;

pub fn write(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    let shown = if verbose { usize::MAX } else { LINES_SHOWN };
    let starters = report.review().mistakes_and_starters().1.iter();
    let starters =
        starters.map(|group| format!("{}: {}", group.problem, group.students.join("; ")));
    write_list(
        "No code but the starter code",
        starters.collect(),
        shown,
        out,
    )?;
    let adjusted = report.results.iter().filter_map(|result| {
        let adjusted = result.adjusted.as_ref()?;
        let (before, after) = (score(adjusted.judged_score), score(result.score));
        let (student, problem) = (&result.submission, &result.problem);
        let steps = String::from_iter(adjusted.steps.iter().map(|step| format!("\n  {step}")));
        Some(format!(
            "{student}, {problem}: {before} -> {after}  {}{steps}",
            adjusted.all_comments()
        ))
    });
    write_list("Adjusted or penalised", adjusted.collect(), shown, out)?;
    let copies = report.review().copies.iter();
    let copies = copies.map(|copies| format!("{}: {}", copies.problem, copies.students.join("; ")));
    write_list(
        "The same but for comments and white space",
        copies.collect(),
        shown,
        out,
    )?;
    match report.review().changes.as_deref() {
        None => {}
        Some([]) => writeln!(out, "No mark differs from the baseline.\n")?,
        Some(changes) => write_list(
            "Changed since the baseline",
            changes.iter().map(change).collect(),
            usize::MAX,
            out,
        )?,
    }
    write_needs_you(&report.review().needs_you, out)
}

fn score(points: Option<f64>) -> String {
    points.map_or("?".into(), number)
}

fn write_list(
    title: &str,
    lines: Vec<String>,
    shown: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", paint(BOLD, title))?;
    for line in lines.iter().take(shown) {
        write_wrapped("  ", line.trim_end(), PLAIN, out)?;
    }
    if lines.len() > shown {
        write_wrapped(
            "  ",
            &format!("{} more; -v shows all", lines.len() - shown),
            DIM,
            out,
        )?;
    }
    writeln!(out)
}

fn change(change: &ScoreChange) -> String {
    let (student, problem) = (&change.submission, &change.problem);
    format!("{student}, {problem}: {}", describe(change))
}

/// Writes the "Needs you" list, which comes last so that it stays on the screen. The `--adjust`
/// rows are never wrapped, so that they can be copied.
fn write_needs_you(items: &[AttentionItem], out: &mut dyn Write) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    let heading = format!("Needs you ({})", items.len());
    writeln!(
        out,
        "{}",
        paint(colour(Verdict::JudgeError).bold(), heading)
    )?;
    let mut header = None;
    for (number, item) in (1..).zip(items) {
        write_wrapped("  ", &format!("{number}. {item}"), PLAIN, out)?;
        if let Some((columns, row)) = item
            .adjustment
            .as_ref()
            .and_then(|text| text.split_once('\n'))
        {
            header = Some(columns);
            writeln!(out, "     {}", paint(DIM, printable(row)))?;
        }
    }
    if let Some(columns) = header {
        writeln!(
            out,
            "  Such a row settles its item in an --adjust sheet that has the header"
        )?;
        writeln!(out, "     {}", paint(DIM, columns))?;
    }
    writeln!(out)
}
