//! Reads a sanitizer's report.

use crate::model::{SourceLocation, SourceText, split_line_number, truncate};
use crate::program::Program;

pub struct SanitizerReport {
    pub what: String,
    /// The innermost line of the student's own source that was running when the error happened. For
    /// a leak, it is the line that allocated the memory.
    pub location: Option<SourceLocation>,
    /// The calls that were running when the error happened, as the sanitizer printed them.
    pub stack: String,
    pub origin: Option<MemoryOrigin>,
    /// The first lines of the report.
    pub report: String,
}

/// The line of the student's own source that allocated, freed or defined the misused memory.
pub struct MemoryOrigin {
    pub location: SourceLocation,
    /// What that line did, such as "allocated".
    pub verb: &'static str,
}

const LEAK_PREFIX: &str = "memory leak: ";
/// The words with which a report starts to tell the history of the memory, and the verb for each.
const ORIGIN_HEADINGS: [(&str, &str); 3] = [
    ("freed by thread", "freed"),
    ("allocated by thread", "allocated"),
    ("' defined in '", "defines"),
];

impl SanitizerReport {
    pub fn is_leak(&self) -> bool {
        self.what.starts_with(LEAK_PREFIX)
    }

    pub fn message(&self) -> String {
        match &self.location {
            Some(SourceLocation { file, line }) => format!("{file}:{line}: {}", self.what),
            None => self.what.clone(),
        }
    }
}

fn what_is_wrong(line: &str) -> Option<&str> {
    // The program's own output may also contain "runtime error:". So the text counts as a
    // sanitizer's report only directly after a line and column number.
    if let Some((location, what)) = line.split_once(": runtime error: ") {
        return location
            .ends_with(|c: char| c.is_ascii_digit())
            .then_some(what);
    }
    match line.split_once("ERROR: AddressSanitizer: ") {
        Some((_, what)) => what.split(" on ").next(),
        None => line
            .strip_prefix("ERROR: ")
            .filter(|what| what.starts_with(LEAK_PREFIX)),
    }
}

/// Returns the first line of one of `sources` that these lines of a report name.
fn first_own_line(lines: &[&str], sources: &[SourceText]) -> Option<SourceLocation> {
    let in_line = |line: &str, source: &SourceText| {
        let mut names = line.match_indices(&source.name);
        names.find_map(|(at, name)| {
            // The student's `list.c` is not the tests' `test_list.c`.
            let is_whole_name = at == 0 || line[..at].ends_with([' ', '/', '\'']);
            let (_, line, _) = split_line_number(&line[at + name.len()..])?;
            let file = name.to_owned();
            is_whole_name.then_some(SourceLocation { file, line })
        })
    };
    (lines.iter()).find_map(|line| sources.iter().find_map(|source| in_line(line, source)))
}

fn origin_in(paragraph: &[&str], sources: &[SourceText]) -> Option<MemoryOrigin> {
    let is_in_paragraph = |words| paragraph.iter().any(|line| line.contains(words));
    let (_, verb) = (ORIGIN_HEADINGS.into_iter()).find(|(words, _)| is_in_paragraph(*words))?;
    let location = first_own_line(paragraph, sources)?;
    Some(MemoryOrigin { location, verb })
}

pub fn finding(program: &Program, stderr: &str) -> Option<SanitizerReport> {
    if !program.sanitized {
        return None;
    }
    let report: Vec<&str> = stderr
        .lines()
        .skip_while(|line| what_is_wrong(line).is_none())
        .collect();
    let what = what_is_wrong(report.first()?)?;
    // The first paragraph has the error and its stack. Later ones tell the history of the memory.
    let mut paragraphs = report.split(|line| line.is_empty());
    let stack = paragraphs.next()?;
    let head: Vec<String> = report
        .iter()
        .take(8)
        .map(|line| truncate(line, 200))
        .collect();
    Some(SanitizerReport {
        what: truncate(what, 200),
        location: first_own_line(stack, &program.sources),
        stack: stack.join("\n"),
        origin: paragraphs.find_map(|paragraph| origin_in(paragraph, &program.sources)),
        report: head.join("\n"),
    })
}
