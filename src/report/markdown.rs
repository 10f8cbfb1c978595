//! Writes GitHub-flavoured Markdown. Text from users goes only into code spans and code blocks.
//! GitHub interprets nothing inside those, not even a URL, an `@mention` or an emoji code.

use super::failures::group_by_cause;
use super::figures::{Score, TimeAndMemoryText};
use super::{
    change, gradebook::Gradebook, summary, table::plain_explanation, verification, view::ResultView,
};
use crate::model::{Audience, ClassFindings, Report, printable, printable_lines};
use std::io::{self, Write};

const HARD_CASES_SHOWN: usize = 10;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let summary = summary::line(report);
    writeln!(out, "# minejudge report")?;
    if let Some(conclusion) = verification::conclusion(report) {
        writeln!(out, "\n**{conclusion}**")?;
    }
    let details = verification::details(report);
    if !details.is_empty() {
        writeln!(out, "\n{}", fence(&details.join("\n")))?;
    }
    for fault in report.faults() {
        writeln!(out, "\n{}", fence(&fault.to_string()))?;
    }
    writeln!(out, "\n**{summary}**")?;
    write_needs_you(report.review(), out)?;
    if report.is_grade() {
        write_class(&Gradebook::new(&report.results), out)?;
        write_mistakes(report.review(), out)?;
        write_changes(report.review(), out)?;
        write_copies(report.review(), out)?;
    } else {
        for result in &report.results {
            write_result(&ResultView::new(result, Audience::Staff), out)?;
        }
    }
    let warnings = Vec::from_iter(report.warnings.iter().map(ToString::to_string));
    if !warnings.is_empty() {
        let (count, text) = (warnings.len(), fence(&warnings.join("\n")));
        let title = format!("<summary>Warnings ({count})</summary>");
        writeln!(out, "\n<details>{title}\n\n{text}\n\n</details>")?;
    }
    Ok(())
}

fn write_needs_you(review: &ClassFindings, out: &mut dyn Write) -> io::Result<()> {
    if !review.needs_you.is_empty() {
        writeln!(out, "\n## Needs you")?;
    }
    for item in &review.needs_you {
        let about = [&item.submission, &item.problem].into_iter().flatten();
        let about: String = about.map(|name| code(name) + " ").collect();
        writeln!(out, "\n- {about}{}", code(&item.message))?;
        if let Some(rows) = &item.adjustment {
            let rows = fence(rows).replace('\n', "\n  ");
            writeln!(out, "\n  To settle it in the `--adjust` sheet:\n\n  {rows}")?;
        }
    }
    if !review.needs_you.is_empty() {
        writeln!(out, "\n## Marks")?;
    }
    Ok(())
}

fn write_class(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let names: String = book.problems.iter().map(|p| cell(p.name) + " | ").collect();
    let rules = "--:|".repeat(book.problems.len());
    writeln!(
        out,
        "\n| Student | ID | {names}Total |\n|---|---|{rules}--:|"
    )?;
    for student in &book.students {
        let id = cell(student.id.unwrap_or_default());
        write!(out, "| {} | {id} |", cell(student.name))?;
        for problem in &book.problems {
            if let Some(result) = student.on(problem) {
                let late = if result.late { " (late)" } else { "" };
                let earned = Score::of(result).earned();
                write!(out, " {earned} {}{late}", result.verdict)?;
            }
            write!(out, " |")?;
        }
        writeln!(out, " {} |", student.total)?;
    }
    write_adjusted(book, out)?;
    let hard_cases = book.hard_cases();
    if !hard_cases.is_empty() {
        writeln!(out, "\n## Cases that failed most\n")?;
        writeln!(out, "| Problem | Case | Failed |\n|---|---|--:|")?;
    }
    for case in hard_cases.iter().take(HARD_CASES_SHOWN) {
        let (problem, name) = (cell(case.problem), cell(case.name));
        let (failed, judged) = (case.failed, case.judged);
        writeln!(out, "| {problem} | {name} | {failed} of {judged} |")?;
    }
    for error in book.judge_errors() {
        writeln!(out, "\n## Judge error on {}\n", code(&error.place))?;
        let students = code(&error.students.join(", "));
        writeln!(out, "For {students}:\n\n{}", fence(error.reason))?;
    }
    Ok(())
}

fn write_adjusted(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let results = book.students.iter().flat_map(|student| &student.results);
    let adjusted = results.filter_map(|result| Some((result, result.adjusted.as_ref()?)));
    for (index, (result, adjusted)) in adjusted.enumerate() {
        if index == 0 {
            writeln!(out, "\n## Adjusted marks\n")?;
            writeln!(
                out,
                "| Student | Problem | Judged | Final | Comment | Steps |"
            )?;
            writeln!(out, "|---|---|--:|--:|---|---|")?;
        }
        let (student, problem) = (cell(&result.submission), cell(&result.problem));
        let judged = Score::new(adjusted.judged_score, result.max_score).earned();
        let (mark, comment) = (Score::of(result).earned(), cell(&adjusted.all_comments()));
        let steps = cell(&adjusted.steps.join("; "));
        writeln!(
            out,
            "| {student} | {problem} | {judged} | {mark} | {comment} | {steps} |"
        )?;
    }
    Ok(())
}

fn write_mistakes(review: &ClassFindings, out: &mut dyn Write) -> io::Result<()> {
    let (mistakes, starters) = review.mistakes_and_starters();
    for (index, mistake) in mistakes.iter().enumerate() {
        if index == 0 {
            writeln!(out, "\n## The class by mistake\n")?;
            writeln!(
                out,
                "| Problem | Mistake | Smallest case | Students |\n|---|---|---|---|"
            )?;
        }
        let students: Vec<String> = mistake.students.iter().map(|name| cell(name)).collect();
        let (problem, summary) = (cell(&mistake.problem), cell(&mistake.summary));
        let case = cell(mistake.case.as_deref().unwrap_or_default());
        writeln!(
            out,
            "| {problem} | {summary} | {case} | {} |",
            students.join(", ")
        )?;
    }
    let starters = starters.iter().map(|it| (&it.problem, &it.students));
    write_students("No code but the starter code", starters, out)
}

fn write_changes(review: &ClassFindings, out: &mut dyn Write) -> io::Result<()> {
    let Some(changes) = &review.changes else {
        return Ok(());
    };
    writeln!(out, "\n## Changed since the baseline\n")?;
    if changes.is_empty() {
        writeln!(out, "No mark differs.")?;
    }
    for item in changes {
        let (student, problem) = (code(&item.submission), code(&item.problem));
        writeln!(
            out,
            "- {student} {problem} {}",
            code(&change::describe(item))
        )?;
    }
    Ok(())
}

fn write_copies(review: &ClassFindings, out: &mut dyn Write) -> io::Result<()> {
    let copies = review.copies.iter().map(|it| (&it.problem, &it.students));
    write_students("The same but for comments and white space", copies, out)
}

/// Writes a section with a line for each problem and its students, unless there are none.
fn write_students<'a>(
    title: &str,
    groups: impl Iterator<Item = (&'a String, &'a Vec<String>)>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for (index, (problem, students)) in groups.enumerate() {
        if index == 0 {
            writeln!(out, "\n## {title}\n")?;
        }
        let students: Vec<String> = students.iter().map(|name| code(name)).collect();
        writeln!(out, "- {}: {}", code(problem), students.join(", "))?;
    }
    Ok(())
}

fn write_result(result: &ResultView, out: &mut dyn Write) -> io::Result<()> {
    let (problem, submission) = (code(result.problem), code(result.submission));
    writeln!(out, "\n## {problem}: {submission}\n")?;
    let (summary, traits) = (&result.summary, code(&result.traits));
    writeln!(out, "{}", format!("{summary}. {traits}").trim_end())?;
    if let Some(expected) = result.expected.filter(|expected| !expected.met) {
        writeln!(out, "\n**Fault:** {}", code(&expected.message))?;
    }
    let cause = result.cause.map(|cause| &*cause.text).into_iter();
    let notes = result.notes.iter().map(String::as_str);
    for text in cause.chain([result.message]).chain(notes) {
        if !text.is_empty() {
            writeln!(out, "\n{}", fence(text))?;
        }
    }
    if let Some(search) = result.fix_search {
        let lines = search
            .fix()
            .map(|fix| format!("\nBefore:\n{}\nAfter:\n{}", fix.before, fix.after));
        writeln!(
            out,
            "\n{}",
            fence(&(super::fix::describe_search(search) + &lines.unwrap_or_default()))
        )?;
    }
    if !result.groups.is_empty() {
        writeln!(out, "\n| Group | Verdict | Score | |\n|---|---|--:|---|")?;
    }
    for group in result.groups {
        let (name, message) = (cell(&group.name), cell(&group.message));
        let score = Score::new(group.score, group.max_score);
        writeln!(out, "| {name} | {} | {score} | {message} |", group.verdict)?;
    }
    if !result.cases.is_empty() {
        writeln!(out, "\n| Case | Verdict | Time | Memory | Message |")?;
        writeln!(out, "|---|---|--:|--:|---|")?;
    }
    for case in &result.cases {
        let (name, verdict) = (cell(case.name), case.verdict);
        let award = case
            .award
            .as_ref()
            .map_or(String::new(), |award| format!(" ({award})"));
        let TimeAndMemoryText { time, memory } = &case.usage;
        let message = cell(case.explanation.message.lines().next().unwrap_or_default());
        let row = format!("{name} | {verdict}{award} | {time} | {memory} | {message}");
        writeln!(out, "| {row} |")?;
    }
    for group in group_by_cause(result) {
        let case = group.smallest;
        let text = plain_explanation(case) + &group.others_sentence();
        writeln!(out, "\n### {} {}\n", case.verdict, code(case.name))?;
        writeln!(out, "{}", fence(&text))?;
    }
    for case in &result.cases {
        for (title, text) in case.explanation.printed.iter().flat_map(|it| it.streams()) {
            writeln!(out, "\n### {}: {title}\n\n{}", code(case.name), fence(text))?;
        }
    }
    Ok(())
}

/// Returns a run of backticks that is longer than any in `text`, so that `text` cannot close it.
fn delimiter(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    let text = printable(text);
    if text.is_empty() {
        return text;
    }
    let ticks = delimiter(&text, 1);
    let gap = if text.contains('`') { " " } else { "" };
    format!("{ticks}{gap}{text}{gap}{ticks}")
}

fn cell(text: &str) -> String {
    // Markdown parsers disagree on whether `\\|` ends a table cell. So a `|` that follows a
    // backslash is written as `\x7C`.
    code(text).replace(r"\|", r"\\x7C").replace('|', r"\|")
}

fn fence(text: &str) -> String {
    let ticks = delimiter(text, 3);
    format!("{ticks}text\n{}\n{ticks}", printable_lines(text.trim_end()))
}
