//! What the sandbox isolates in particular setups, and what happens on a machine without a sandbox.

use crate::blocked_syscalls::block_syscall;
use crate::supervisor::require_sandbox;
use crate::support::{TestDir, count_processes_with, report_skipped};

#[test]
fn no_file_or_process_survives_from_one_case_to_the_next() {
    require_sandbox!();
    let dir = TestDir::with_files(&[
        ("cases/1.in", ""),
        ("cases/1.out", "fresh"),
        ("cases/2.in", ""),
        ("cases/2.out", "fresh"),
    ]);
    let (sleep, outside) = (
        format!("sleep 60.{}9", std::process::id()),
        dir.path("note"),
    );
    let places = format!(
        "note $HOME/note $TMPDIR/note ../note $0.note {}",
        outside.display()
    );
    dir.write_script("go", &format!("{sleep} &\ncat {places}\nfor place in {places}; do echo stale > $place; done\necho fresh"));
    dir.judge("-s go -j 1").assert_verdict("AC");
    assert_eq!(count_processes_with(&sleep), 0);
    assert_eq!(
        dir.run_command(
            dir.command("run --format json -s go -j 1 --no-sandbox")
                .env("HOME", dir.path(""))
        )
        .case_values("verdict"),
        "AC WA"
    );
}

#[test]
fn answers_stay_hidden_inside_a_readable_folder() {
    require_sandbox!();
    let dir = TestDir::new();
    let Ok(under_usr) = tempfile::tempdir_in("/usr/share") else {
        return report_skipped("/usr/share cannot be written");
    };
    let cases = under_usr.path().join("cases");
    let answer = cases.join("1.out").display().to_string();
    dir.write(&answer, "secret")
        .write(&answer.replace(".out", ".in"), "")
        .write_script("go", &format!("cat {answer}"));
    dir.write("linked/1.in", "");
    std::os::unix::fs::symlink(&answer, dir.path("linked/1.out")).unwrap();
    for problem in [cases.to_str().unwrap(), "linked"] {
        dir.judge(&format!("{problem} -s go --no-sandbox"))
            .assert_verdict("AC");
        dir.judge(&format!("{problem} -s go"))
            .assert_verdict("RE")
            .assert_contains("Permission denied");
    }
}

#[test]
fn cases_inside_a_solutions_folder_are_not_copied_with_it() {
    let dir = TestDir::with_case("", "secret");
    dir.write(
        "cases/problem.toml",
        "[languages.x]\nextensions = ['x']\nrun = 'sh {source}'",
    );
    dir.write("main.x", "cat ${0%/*}/cases/1.out || cat ${0%/*}/data")
        .write("data", "own");
    dir.judge("-s .")
        .assert_verdict("WA")
        .assert_contains("got `o`");
}

#[test]
fn a_toolchain_in_the_home_folder_does_not_make_the_rest_of_it_readable() {
    require_sandbox!();
    for prefix in ["home/.tools/v1", "home/.local"] {
        let dir = TestDir::with_case("", "library refused refused");
        let secrets = ["home/diary", "home/.local/share/keys"]
            .map(|name| dir.write(name, "secret").path(name).display().to_string());
        dir.write_script(
            &format!("{prefix}/bin/lang"),
            "cat ${0%/bin/lang}/lib/data; . $1",
        )
        .write(&format!("{prefix}/lib/data"), "library\n");
        dir.write(
            "cases/problem.toml",
            "[languages.x]\nextensions = ['x']\nrun = 'lang {source}'",
        );
        dir.write(
            "a.x",
            format!(
                "for file in {}; do cat $file || echo refused; done",
                secrets.join(" ")
            ),
        );
        let mut command = dir.command("run --format json --compare tokens -s a.x");
        dir.run_command(
            command
                .env("HOME", dir.path("home"))
                .env("PATH", dir.path(&format!("{prefix}/bin"))),
        )
        .assert_verdict("AC");
    }
}

#[test]
fn without_landlock_or_seccomp_minejudge_stops_and_suggests_no_sandbox() {
    require_sandbox!();
    let dir = TestDir::with_case("1\n.\nx\n", "0");
    dir.write_script(
        "go",
        &format!("touch {}; echo 0", dir.path("ran").display()),
    );
    for (call, reason) in [
        (libc::SYS_landlock_create_ruleset, "Landlock"),
        (libc::SYS_seccomp, "seccomp"),
    ] {
        let run = |arguments: &str| {
            let mut command = dir.command(arguments);
            block_syscall(&mut command, call, None, libc::ENOSYS);
            dir.run_command(&mut command)
        };
        for arguments in ["run -s go", "doctor"] {
            run(arguments)
                .assert_exit(3)
                .assert_contains(reason)
                .assert_contains("--no-sandbox");
        }
        assert!(!dir.exists("ran"));
        run("run --reference boj-4396").assert_exit(0);
        run("run -s go --no-sandbox")
            .assert_exit(0)
            .assert_contains("not isolated");
        std::fs::remove_file(dir.path("ran")).unwrap();
    }
}
