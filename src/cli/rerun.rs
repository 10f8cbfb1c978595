//! Writes the command that judges one case again, as the user would type it.

use super::Cli;
use crate::model::SubmissionResult;
use crate::problem::Problem;
use clap::CommandFactory;
use std::ffi::OsString;
use std::path::Path;

/// The flags of this invocation that can change a verdict.
const KEPT: [&str; 17] = [
    "solution",
    "cmd",
    "reference",
    "time_limit",
    "memory_limit",
    "output_limit",
    "stack_limit",
    "compare",
    "tolerance",
    "checker",
    "interactor",
    "protocol",
    "input_file",
    "output_file",
    "source_encoding",
    "sanitize",
    "no_sandbox",
];

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".into(), Into::into)
}

fn flag(name: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    format!(" --{}{joint}{}", name.replace('_', "-"), quoted(value))
}

pub struct Rerun {
    program: String,
    flags: String,
    language: Option<String>,
}

impl Rerun {
    pub fn of_this_invocation() -> Self {
        let words: Vec<OsString> = std::env::args_os().collect();
        let matches = Cli::command()
            .try_get_matches_from(&words)
            .unwrap_or_default();
        let mut flags = String::new();
        for name in KEPT {
            let values = matches
                .subcommand()
                .and_then(|(_, given)| given.try_get_raw(name).ok().flatten());
            for value in values.into_iter().flatten() {
                match (name, &*value.to_string_lossy()) {
                    ("sanitize" | "no_sandbox", "true") => {
                        flags += &format!(" --{}", name.replace('_', "-"))
                    }
                    ("sanitize" | "no_sandbox", _) => {}
                    (_, value) => flags += &flag(name, value),
                }
            }
        }
        let program = quoted(
            &words
                .first()
                .map_or("minejudge".into(), |word| word.to_string_lossy()),
        );
        let given = matches
            .subcommand()
            .and_then(|(_, given)| given.try_get_one("language").ok().flatten());
        Self {
            program,
            flags,
            language: given.cloned(),
        }
    }

    /// `solution` is for commands that have no `--solution` of their own.
    pub fn add_to(
        &self,
        result: &mut SubmissionResult,
        problem: &Problem,
        solution: Option<&Path>,
    ) {
        let address = problem.address.to_string_lossy();
        let address = quoted(&format!(
            "{}{address}",
            if address.starts_with('-') { "./" } else { "" }
        ));
        let solution = solution
            .map(|path| flag("solution", &path.to_string_lossy()))
            .unwrap_or_default();
        // Under `grade`, the flag is for some students only.
        let language = self
            .language
            .as_ref()
            .filter(|&name| Some(name) == result.language.as_ref());
        let language = language
            .map(|name| flag("language", name))
            .unwrap_or_default();
        for case in &mut result.cases {
            if let Some(detail) = &mut case.detail {
                let only = flag("case", &globset::escape(&case.name).replace('\\', "\\\\"));
                detail.rerun = Some(format!(
                    "{} run {address}{only}{solution}{language}{}",
                    self.program, self.flags
                ));
            }
        }
    }
}
