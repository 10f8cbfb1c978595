//! Tests `bless`, `gen`, `stress` and `audit` when another process kills one of the programs that
//! they run.

use super::fault_injection::{find_descendant, send_signal};
use crate::supervisor::has_sandbox;
use crate::support::{RunOutput, TestDir, files_under, require_tools};
use rustix::process::Signal;
use std::time::Duration;

/// Each command, with the programs that it runs on a new input.
const COMMANDS: [(&str, &[&str]); 4] = [
    ("bless p", &["validator", "reference"]),
    ("gen p", &["generator", "validator", "reference"]),
    (
        "stress p -s a.c --runs 1 --seed 1",
        &["generator", "validator", "reference", "solution"],
    ),
    (
        "audit p --case old --submissions class --runs 1 --seed 1",
        &["generator", "validator", "reference", "solution"],
    ),
];

/// Returns a C program that reads `n` and then runs `body`. If `n` is not 1, the program first sets
/// its process name to `name` and sleeps, so that a test can find it and kill it. In the case
/// `old`, `n` is 1.
fn killable(name: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>\n\
         int main(void) {{ int n = 0; scanf(\"%d\", &n);\n\
         if (n != 1) {{ prctl(PR_SET_NAME, \"{name}\"); usleep(400000); }}\n{body} }}\n"
    )
}

/// A problem whose answer is twice its input. The case `new` has no answer yet.
fn doubling_problem() -> TestDir {
    let manifest = "reference = 'ref.c'\nvalidator = 'val.c'\ngenerator = 'gen.c'\n\
        [[generate]]\ncase = 'made'\nargs = ['1']";
    let double = r#"printf("%d\n", 2 * n);"#;
    TestDir::with_files(&[
        ("p/problem.toml", manifest),
        ("p/ref.c", &killable("reference", double)),
        ("p/val.c", &killable("validator", "return n < 1;")),
        ("p/gen.c", &killable("generator", r#"puts("7");"#)),
        ("p/old.in", "1\n"),
        ("p/old.out", "2\n"),
        ("p/new.in", "5\n"),
        ("a.c", &killable("solution", double)),
        ("class/ann.c", &killable("solution", double)),
    ])
}

/// Runs minejudge, and kills each process called `name`, for at most `times` processes.
fn run_killing(dir: &TestDir, arguments: &str, name: &str, times: usize) -> RunOutput {
    let mut harness = dir.command(&format!("{arguments} -j 1")).spawn().unwrap();
    let mut killed = Vec::new();
    while harness.try_wait().unwrap().is_none() {
        let found = find_descendant(&harness, name);
        if let Some(pid) = found.filter(|pid| killed.len() < times && !killed.contains(pid)) {
            send_signal(pid, Signal::KILL);
            killed.push(pid);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(!killed.is_empty(), "{arguments}: no {name} was seen");
    dir.wait_for(harness)
}

fn remove_written_files(dir: &TestDir) {
    for name in ["p/new.out", "p/made.in", "p/made.out"] {
        let _ = std::fs::remove_file(dir.path(name));
    }
}

#[test]
fn a_program_that_is_killed_once_is_retried_and_changes_nothing() {
    require_tools!("gcc");
    let dir = doubling_problem();
    for (arguments, programs) in COMMANDS {
        let undisturbed = dir.run(arguments).assert_exit(0).stdout;
        let files = files_under(&dir.path("p"));
        for name in programs {
            remove_written_files(&dir);
            let output = run_killing(&dir, arguments, name, 1).assert_exit(0);
            assert_eq!(output.stdout, undisturbed, "{arguments}: {name}");
            assert_eq!(files_under(&dir.path("p")), files, "{arguments}: {name}");
        }
        remove_written_files(&dir);
    }
}

#[test]
fn a_program_that_is_always_killed_gives_a_judge_error_and_nothing_is_written() {
    require_tools!("gcc");
    let dir = doubling_problem();
    let files = files_under(&dir.path("p"));
    for (arguments, programs) in COMMANDS {
        // Only the sandbox can tell that a solution did not send the signal to itself.
        let is_known = |name: &&&str| ["generator", "validator"].contains(name) || has_sandbox();
        for name in programs.iter().filter(is_known) {
            run_killing(&dir, arguments, name, usize::MAX)
                .assert_exit(3)
                .assert_contains("SIGKILL")
                .assert_not_contains("not valid");
            assert_eq!(files_under(&dir.path("p")), files, "{arguments}: {name}");
        }
    }
}
