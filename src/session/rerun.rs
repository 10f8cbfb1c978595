//! Writes the command that judges one case again, as the user would type it.

use super::settings::{CommandSettings, Flag};
use super::solution::SolutionChoice;
use crate::model::SubmissionResult;
use crate::problem::Problem;

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| "''".into(), Into::into)
}

pub fn format_flag((name, value): Flag) -> String {
    match value {
        None => format!(" --{name}"),
        Some(value) if value.starts_with('-') => format!(" --{name}={}", quoted(&value)),
        Some(value) => format!(" --{name} {}", quoted(&value)),
    }
}

pub fn add_commands(
    result: &mut SubmissionResult,
    problem: &Problem,
    solution: &SolutionChoice,
    settings: &CommandSettings,
) {
    let program = std::env::args_os().next().unwrap_or("minejudge".into());
    let program = quoted(&program.to_string_lossy());
    let address = match problem.user_path.to_string_lossy() {
        address if address.starts_with('-') => quoted(&format!("./{address}")),
        address => quoted(&address),
    };
    let solution = match solution {
        SolutionChoice::Reference => None,
        SolutionChoice::Path(path) if *path == problem.user_path => None,
        SolutionChoice::Path(path) => Some(("solution", Some(path.to_string_lossy().into_owned()))),
        SolutionChoice::Command(line) => Some(("cmd", Some(line.to_string_lossy().into_owned()))),
    };
    let language = settings.language.clone().map(String::from);
    let language = (language.is_some() && language == result.program.language)
        .then_some(("language", language));
    let flags = solution.into_iter().chain(language).chain(settings.flags());
    let flags: String = flags.map(format_flag).collect();
    for case in &mut result.cases {
        if let Some(detail) = &mut case.detail {
            let pattern = globset::escape(&case.name).replace('\\', "\\\\");
            let only = format_flag(("case", Some(pattern)));
            detail.rerun = Some(format!("{program} run {address}{only}{flags}"));
        }
    }
}
