//! Reads a sanitizer's report.

use crate::model::{SourceLocation, truncate};
use crate::program::Program;

pub struct SanitizerReport {
    pub what: String,
    /// The first line of the student's own source that the report mentions.
    pub location: Option<SourceLocation>,
    /// The first lines of the report.
    pub report: String,
}

impl SanitizerReport {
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
            .filter(|what| what.starts_with("memory leak: ")),
    }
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
    let location = report.iter().find_map(|line| {
        program.sources.iter().find_map(|source| {
            let after = line.split_once(&format!("{}:", source.name))?.1;
            let number = after.split(|c: char| !c.is_ascii_digit()).next()?;
            Some(SourceLocation {
                file: source.name.clone(),
                line: number.parse().ok()?,
            })
        })
    });
    let head: Vec<String> = report
        .iter()
        .take(8)
        .map(|line| truncate(line, 200))
        .collect();
    Some(SanitizerReport {
        what: truncate(what, 200),
        location,
        report: head.join("\n"),
    })
}
