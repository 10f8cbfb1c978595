//! Reads a sanitizer's report.

use crate::model::{SourceLocation, clip};
use crate::program::Program;

pub struct Finding {
    pub what: String,
    /// The first line in the student's own files that the report names.
    pub place: Option<SourceLocation>,
    /// The first lines of the report.
    pub report: String,
}

impl Finding {
    pub fn message(&self) -> String {
        match &self.place {
            Some(SourceLocation { file, line }) => format!("{file}:{line}: {}", self.what),
            None => self.what.clone(),
        }
    }
}

fn what_is_wrong(line: &str) -> Option<&str> {
    // A program may print these words itself, but not directly after a line and column number.
    if let Some((place, what)) = line.split_once(": runtime error: ") {
        return place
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

pub fn finding(program: &Program, stderr: &str) -> Option<Finding> {
    if !program.sanitized {
        return None;
    }
    let report: Vec<&str> = stderr
        .lines()
        .skip_while(|line| what_is_wrong(line).is_none())
        .collect();
    let what = what_is_wrong(report.first()?)?;
    let place = report.iter().find_map(|line| {
        program.sources.iter().find_map(|source| {
            let after = line.split_once(&format!("{}:", source.name))?.1;
            let number = after.split(|c: char| !c.is_ascii_digit()).next()?;
            Some(SourceLocation {
                file: source.name.clone(),
                line: number.parse().ok()?,
            })
        })
    });
    let head: Vec<String> = report.iter().take(8).map(|line| clip(line, 200)).collect();
    Some(Finding {
        what: clip(what, 200),
        place,
        report: head.join("\n"),
    })
}
