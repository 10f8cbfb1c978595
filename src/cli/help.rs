//! Removes from each command's help the flags that do not affect that command. The flags are still
//! accepted, so that a script can pass the same flags to every command.

use clap::Command;

pub const PROBLEM_FLAGS: &str = "Problem settings (these override problem.toml)";
pub const ENGINE_FLAGS: &str = "Building and running";

const LIMITS: &str = "time-limit memory-limit";
const COMPARING: &str = "compare tolerance checker interactor";
const JUDGING: &str = "output-limit stack-limit ignore-case extract protocol input-file output-file \
                       source-encoding sanitize";
const RUNNING: &str = "jobs no-sandbox";

/// Lists, for each command, which flags its help shows under the headings `PROBLEM_FLAGS` and
/// `ENGINE_FLAGS`.
const SHOWN: [(&str, &[&str]); 9] = [
    (
        "run",
        &[
            LIMITS,
            COMPARING,
            JUDGING,
            RUNNING,
            "reference no-diagnose no-cache plain run-as",
        ],
    ),
    (
        "grade",
        &[
            LIMITS,
            COMPARING,
            JUDGING,
            RUNNING,
            "no-diagnose no-cache refresh plain run-as",
        ],
    ),
    (
        "audit",
        &[
            LIMITS,
            COMPARING,
            RUNNING,
            "reference generator validator source-encoding",
        ],
    ),
    ("serve", &[RUNNING, "source-encoding no-diagnose no-cache"]),
    ("export", &[LIMITS, COMPARING, "reference no-sandbox"]),
    ("bless", &[RUNNING, "reference validator"]),
    ("gen", &[RUNNING, "reference generator validator"]),
    (
        "verify",
        &[LIMITS, RUNNING, "reference validator sanitize plain"],
    ),
    (
        "stress",
        &[
            LIMITS,
            COMPARING,
            RUNNING,
            "reference generator validator sanitize",
        ],
    ),
];

const NOTE: &str =
    "More problem settings and build flags are accepted; `minejudge man` lists them all.";

pub fn focused(command: Command) -> Command {
    command.mut_subcommands(|command| {
        let Some((_, lists)) = SHOWN.iter().find(|(name, _)| *name == command.get_name()) else {
            return command;
        };
        let examples = command.get_after_help().cloned().unwrap_or_default();
        command
            .after_help(format!("{NOTE}\n\n{examples}"))
            .mut_args(|flag| {
                let is_shared =
                    matches!(flag.get_help_heading(), Some(PROBLEM_FLAGS | ENGINE_FLAGS));
                let mut shown = lists.iter().flat_map(|list| list.split_whitespace());
                match is_shared && !shown.any(|name| Some(name) == flag.get_long()) {
                    true => flag.hide(true),
                    false => flag,
                }
            })
    })
}
