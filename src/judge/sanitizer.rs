//! Reads a sanitizer's report.

use crate::model::clip;
use crate::program::Program;

pub struct Finding {
    /// What it found, after the first line that it names in the author's own files.
    pub message: String,
    /// The start of the report.
    pub report: String,
}

fn what_is_wrong(line: &str) -> Option<&str> {
    // A program may print these words too, but not after a line and a column.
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
        program.own_files.iter().find_map(|name| {
            let after = line.split_once(&format!("{name}:"))?.1;
            let number: String = after.chars().take_while(char::is_ascii_digit).collect();
            (!number.is_empty()).then(|| format!("{name}:{number}: "))
        })
    });
    let head: Vec<String> = report.iter().take(8).map(|line| clip(line, 200)).collect();
    Some(Finding {
        message: format!("{}{}", place.unwrap_or_default(), clip(what, 200)),
        report: head.join("\n"),
    })
}
