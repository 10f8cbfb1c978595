//! Lets the same tests run on the portable supervisor, with `MINEJUDGE_SUPERVISOR=portable`.
//!
//! The portable supervisor has no sandbox, so each command gets `--no-sandbox`, and the tests of
//! the sandbox's protections are skipped.

const COMMANDS_THAT_RUN_PROGRAMS: &str =
    "run grade audit bless gen verify stress export write judge";

pub fn has_sandbox() -> bool {
    cfg!(target_os = "linux")
        && std::env::var_os("MINEJUDGE_SUPERVISOR").is_none_or(|name| name != "portable")
}

macro_rules! require_sandbox {
    () => {
        if !$crate::supervisor::has_sandbox() {
            return $crate::support::report_skipped("the portable supervisor has no sandbox");
        }
    };
}
pub(crate) use require_sandbox;

/// Returns the `--no-sandbox` flag if the supervisor needs it, or an empty string. Append it to a
/// shell command that runs minejudge.
pub fn isolation_flag() -> &'static str {
    if has_sandbox() { "" } else { " --no-sandbox" }
}

/// Inserts `--no-sandbox` after the subcommand if the supervisor has no sandbox.
pub fn choose_isolation(words: &mut Vec<String>) {
    let is_in = |list: &str, word: &String| list.split(' ').any(|known| known == word);
    let command = words
        .iter()
        .take(3)
        .position(|word| is_in(COMMANDS_THAT_RUN_PROGRAMS, word));
    let needs_no_flag = words
        .iter()
        .any(|word| is_in("--no-sandbox --run-as help", word));
    if let (Some(at), false) = (command, has_sandbox() || needs_no_flag) {
        words.insert(at + 1, "--no-sandbox".into());
    }
}
