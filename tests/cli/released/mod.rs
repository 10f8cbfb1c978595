//! Scripts, problems and configs that were written for a released version keep working.
//!
//! The files in this folder test the interface of the first release (0.1.0, commit 4e3d707), and
//! `latest` tests that of the latest release. A failure means that compatibility is broken: fix the
//! code, not the test.

mod commands;
mod flags;
mod languages;
mod latest;
mod manifest;
mod reports;
mod server_data;

use crate::support::{RunOutput, TestDir};
use std::process::Child;

/// A language that needs no compiler.
const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";
/// A command that uses 40 MB for long enough to be measured, and prints nothing.
const USES_40_MB: &str = "dd if=/dev/zero of=/dev/null bs=40M count=4 2> /dev/null";

/// Creates a problem with one case and this `problem.toml`.
fn problem(manifest: &str, input: &str, answer: &str) -> TestDir {
    let dir = TestDir::with_case(input, answer);
    dir.write("cases/problem.toml", manifest);
    dir
}

/// Returns the rows of a CSV report, with each measurement replaced by `#`.
#[track_caller]
fn csv_rows(out: &RunOutput) -> Vec<String> {
    let text = out.stdout.strip_prefix('\u{feff}').expect("a BOM");
    assert!(text.ends_with("\r\n"), "{out}");
    let mut sheet = csv::Reader::from_reader(text.as_bytes());
    let header = sheet.headers().unwrap().clone();
    let mut rows = vec![header.iter().collect::<Vec<_>>().join(",")];
    for row in sheet.records().map(Result::unwrap) {
        let cells = header.iter().zip(&row).map(|(column, cell)| match column {
            "cpu_ms" | "wall_ms" if cell.parse::<f64>().is_ok() => "#",
            "memory_kib" if cell.parse::<u64>().is_ok() => "#",
            _ => cell,
        });
        rows.push(cells.collect::<Vec<_>>().join(","));
    }
    rows
}

/// Kills the process when dropped, so that a failed test does not leave it running.
struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
    }
}
