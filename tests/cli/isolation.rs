//! What the sandbox keeps apart in particular set-ups, and what happens where there is none.

use crate::denial::deny;
use crate::supervisor::needs_sandbox;
use crate::support::{Desk, processes_with, skipped};

#[test]
fn nothing_carries_over_or_outlives_its_case() {
    needs_sandbox!();
    let desk = Desk::with(&[
        ("cases/1.in", ""),
        ("cases/1.out", "fresh"),
        ("cases/2.in", ""),
        ("cases/2.out", "fresh"),
    ]);
    let (sleep, outside) = (
        format!("sleep 60.{}9", std::process::id()),
        desk.path("note"),
    );
    let places = format!(
        "note $HOME/note $TMPDIR/note ../note $0.note {}",
        outside.display()
    );
    desk.script("go", &format!("{sleep} &\ncat {places}\nfor place in {places}; do echo stale > $place; done\necho fresh"));
    desk.judge("-s go -j 1").is("AC");
    assert_eq!(processes_with(&sleep), 0);
    assert_eq!(
        desk.execute(
            desk.command("run --format json -s go -j 1 --no-sandbox")
                .env("HOME", desk.path(""))
        )
        .each("verdict"),
        "AC WA"
    );
}

#[test]
fn answers_stay_hidden_inside_a_readable_folder() {
    needs_sandbox!();
    let desk = Desk::new();
    let Ok(under_usr) = tempfile::tempdir_in("/usr/share") else {
        return skipped("/usr/share cannot be written");
    };
    let cases = under_usr.path().join("cases");
    let answer = cases.join("1.out").display().to_string();
    desk.write(&answer, "secret")
        .write(&answer.replace(".out", ".in"), "")
        .script("go", &format!("cat {answer}"));
    desk.write("linked/1.in", "");
    std::os::unix::fs::symlink(&answer, desk.path("linked/1.out")).unwrap();
    for problem in [cases.to_str().unwrap(), "linked"] {
        desk.judge(&format!("{problem} -s go --no-sandbox"))
            .is("AC");
        desk.judge(&format!("{problem} -s go"))
            .is("RE")
            .says("Permission denied");
    }
}

#[test]
fn a_solution_s_folder_does_not_bring_the_cases_in_it() {
    let desk = Desk::with_case("", "secret");
    desk.write(
        "cases/problem.toml",
        "[languages.x]\nextensions = ['x']\nrun = 'sh {source}'",
    );
    desk.write("main.x", "cat ${0%/*}/cases/1.out || cat ${0%/*}/data")
        .write("data", "own");
    desk.judge("-s .").is("WA").says("got `o`");
}

#[test]
fn a_toolchain_in_the_home_folder_opens_no_more_of_it() {
    needs_sandbox!();
    for prefix in ["home/.tools/v1", "home/.local"] {
        let desk = Desk::with_case("", "library refused refused");
        let secrets = ["home/diary", "home/.local/share/keys"]
            .map(|name| desk.write(name, "secret").path(name).display().to_string());
        desk.script(
            &format!("{prefix}/bin/lang"),
            "cat ${0%/bin/lang}/lib/data; . $1",
        )
        .write(&format!("{prefix}/lib/data"), "library\n");
        desk.write(
            "cases/problem.toml",
            "[languages.x]\nextensions = ['x']\nrun = 'lang {source}'",
        );
        desk.write(
            "a.x",
            format!(
                "for file in {}; do cat $file || echo refused; done",
                secrets.join(" ")
            ),
        );
        let mut command = desk.command("run --format json --compare tokens -s a.x");
        desk.execute(
            command
                .env("HOME", desk.path("home"))
                .env("PATH", desk.path(&format!("{prefix}/bin"))),
        )
        .is("AC");
    }
}

#[test]
fn without_isolation_it_stops_and_names_the_way_out() {
    needs_sandbox!();
    let desk = Desk::with_case("1\n.\nx\n", "0");
    desk.script(
        "go",
        &format!("touch {}; echo 0", desk.path("ran").display()),
    );
    for (call, reason) in [
        (libc::SYS_landlock_create_ruleset, "Landlock"),
        (libc::SYS_seccomp, "seccomp"),
    ] {
        let run = |arguments: &str| {
            let mut command = desk.command(arguments);
            deny(&mut command, call, None, libc::ENOSYS);
            desk.execute(&mut command)
        };
        for arguments in ["run -s go", "doctor"] {
            run(arguments).exits(3).says(reason).says("--no-sandbox");
        }
        assert!(!desk.has("ran"));
        run("run --reference boj-4396").exits(0);
        run("run -s go --no-sandbox").exits(0).says("not isolated");
        std::fs::remove_file(desk.path("ran")).unwrap();
    }
}
