//! The environment variables that minejudge reads or sets.

use super::{CORRECT, echo_problem};
use crate::support::{RunOutput, TestDir, files_under};

fn run_with(dir: &TestDir, variable: &str, value: &str, arguments: &str) -> RunOutput {
    dir.run_command(dir.command(arguments).env(variable, value))
}

#[test]
fn the_cache_has_a_place_and_a_size() {
    let dir = echo_problem("");
    dir.write("a.sh", CORRECT);
    let other = dir.path("other").display().to_string();
    run_with(&dir, "XDG_CACHE_HOME", &other, "run -s a.sh").assert_exit(0);
    assert!(!files_under(&dir.path("other/minejudge")).is_empty());
    run_with(&dir, "MINEJUDGE_CACHE_SIZE", "1GiB", "run -s a.sh").assert_exit(0);
    run_with(&dir, "MINEJUDGE_CACHE_SIZE", "large", "run -s a.sh").assert_exit(2);
}

#[test]
fn the_config_is_under_xdg_config_home_or_else_under_home() {
    let dir = echo_problem("");
    dir.write("a.sh", CORRECT)
        .write("home/.config/minejudge/config.toml", "not TOML");
    let config_home = dir.path("home/.config").display().to_string();
    run_with(&dir, "XDG_CONFIG_HOME", &config_home, "run -s a.sh").assert_exit(2);
    let mut command = dir.command("run -s a.sh");
    command.env("HOME", dir.path("home"));
    dir.run_command(&mut command).assert_exit(0);
    dir.run_command(command.env_remove("XDG_CONFIG_HOME"))
        .assert_exit(2);
}

#[test]
fn no_color_outranks_clicolor_force() {
    let dir = echo_problem("");
    let mut command = dir.command("run --cmd cat");
    dir.run_command(command.env("CLICOLOR_FORCE", "1"))
        .assert_contains("\x1b[");
    dir.run_command(command.env("NO_COLOR", "1"))
        .assert_not_contains("\x1b");
}

#[test]
fn the_portable_supervisor_can_be_chosen_and_has_no_sandbox() {
    let dir = echo_problem("");
    dir.write("a.sh", CORRECT);
    let run = |arguments| run_with(&dir, "MINEJUDGE_SUPERVISOR", "portable", arguments);
    run("run -s a.sh --no-sandbox").assert_exit(0);
    run("doctor").assert_exit(3);
}

#[test]
fn a_command_with_an_output_file_gets_minejudge_cwd_and_runs_under_tmpdir() {
    let dir = echo_problem("");
    let command = "test -d \"$MINEJUDGE_CWD/cases\" && pwd | grep -q '/\\.tmp/' && cat > out";
    dir.judge_command(command, "--output-file out")
        .assert_verdict("AC");
}

#[cfg(feature = "queue")]
#[test]
fn a_missing_file_of_nats_credentials_is_reported_by_its_variable() {
    crate::supervisor::require_sandbox!();
    // The test owns this port. Nothing connects to it, because the files are opened first.
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let queue = format!("--queue nats://{}", server.local_addr().unwrap());
    let dir = echo_problem("reference = 'solve.sh'");
    dir.write("cases/solve.sh", CORRECT)
        .write("class/ann.sh", CORRECT);
    for command in [
        "worker --name a -j 1 --no-cache",
        "grade --submissions class --settle-on a --queue-wait 1s",
        "verify",
    ] {
        for variable in ["NATS_CREDS", "NATS_CA", "NATS_CERT", "NATS_KEY"] {
            run_with(&dir, variable, "absent", &format!("{command} {queue}"))
                .assert_exit(3)
                .assert_contains(variable);
        }
    }
    dir.run(&format!("verify {queue} --no-sandbox"))
        .assert_exit(2);
}
