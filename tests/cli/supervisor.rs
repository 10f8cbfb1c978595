//! Lets the same tests run on the portable supervisor, with `MINEJUDGE_SUPERVISOR=portable`.
//!
//! That one has no sandbox. Each command is then given `--no-sandbox`, and the tests of the
//! sandbox's own protections are left to the run on the other.

const RUNNING_COMMANDS: &str = "run grade audit bless gen verify stress export write judge";

pub fn has_sandbox() -> bool {
    std::env::var_os("MINEJUDGE_SUPERVISOR").is_none_or(|name| name != "portable")
}

macro_rules! needs_sandbox {
    () => {
        if !$crate::supervisor::has_sandbox() {
            return $crate::support::skipped("the portable supervisor has no sandbox");
        }
    };
}
pub(crate) use needs_sandbox;

/// To add to a line for the shell.
pub fn isolation_flag() -> &'static str {
    if has_sandbox() { "" } else { " --no-sandbox" }
}

pub fn choose_isolation(words: &mut Vec<String>) {
    let is_among = |list: &str, word: &String| list.split(' ').any(|known| known == word);
    let command = words
        .iter()
        .take(3)
        .position(|word| is_among(RUNNING_COMMANDS, word));
    let needs_none = words
        .iter()
        .any(|word| is_among("--no-sandbox --run-as help", word));
    if let (Some(at), false) = (command, has_sandbox() || needs_none) {
        words.insert(at + 1, "--no-sandbox".into());
    }
}
