//! Terminal output: the table, colours, help, the man page and completions.

use crate::support::{BINARY, TestDir, require_tools};
use unicode_width::UnicodeWidthStr;

#[test]
fn the_table_aligns_hangul_and_fits_80_columns() {
    let dir = TestDir::new();
    for name in ["plain", "지뢰 찾기", &"아주긴이름".repeat(12)] {
        dir.write(&format!("cases/{name}.in"), "1")
            .write(&format!("cases/{name}.out"), "1");
    }
    let out = dir.run("run --cmd cat").assert_exit(0);
    assert!(out.stdout.lines().all(|line| line.width() <= 80), "{out}");
    let columns: Vec<usize> = out
        .stdout
        .lines()
        .filter_map(|line| Some(line.split_once(" AC ")?.0.width()))
        .collect();
    assert_eq!(columns, [columns[0]; 3]);
}

#[test]
fn long_runs_of_accepted_cases_fold() {
    let dir = TestDir::new();
    for case in 1..=100 {
        dir.write(&format!("cases/c{case}.in"), "1").write(
            &format!("cases/c{case}.out"),
            if case == 60 { "2" } else { "1" },
        );
    }
    dir.run("run --cmd cat")
        .assert_exit(1)
        .assert_contains("c60")
        .assert_not_contains("c30 ")
        .assert_contains("99 of 100");
    dir.run("run --cmd cat -v").assert_contains("c30 ");
    assert_eq!(dir.run("run --cmd cat -q").stdout.lines().count(), 1);
}

#[test]
fn a_terminal_gets_colour_and_progress_unless_asked_otherwise() {
    require_tools!("script");
    let dir = TestDir::with_files(&[
        ("cases/1.in", ""),
        ("cases/1.out", ""),
        ("cases/2.in", ""),
        ("cases/2.out", ""),
    ]);
    let on_terminal = |prefix: &str| {
        let line = format!("{prefix} TERM=xterm {BINARY} run --cmd true");
        dir.run_command(dir.command_for("script", "-q /dev/null -c").arg(line))
            .assert_exit(0)
    };
    on_terminal("")
        .assert_contains("\x1b[32m")
        .assert_contains("judging [");
    on_terminal("NO_COLOR=1").assert_not_contains("\x1b[32m");
    dir.run("run --cmd true")
        .assert_not_contains("\x1b")
        .assert_not_contains("judging");
    dir.run("run --cmd true --color always")
        .assert_contains("\x1b[32m");
}

#[test]
fn the_rerun_command_repeats_just_that_case() {
    let name = "my cases/it's [odd]; $(touch hacked)";
    let dir = TestDir::with_files(&[("my cases/ok.in", "1"), ("my cases/ok.out", "1")]);
    dir.write(&format!("{name}.in"), "1")
        .write(&format!("{name}.out"), "2");
    let first = dir
        .judge_command("cat | cat", "'my cases' --compare tokens --time-limit 3s")
        .assert_verdict("WA")
        .first_case();
    let command = first["detail"]["rerun"].as_str().unwrap();
    assert!(
        command.contains("--time-limit 3s") && command.contains("--compare tokens"),
        "{command}"
    );
    let again = dir
        .run_command(
            dir.command_for("sh", "-c")
                .arg(format!("{command} --format json")),
        )
        .assert_verdict("WA");
    assert_eq!(again.case_values("name"), first["name"]);
    assert!(!dir.exists("hacked"));
}

#[test]
fn every_format_is_written_from_one_run() {
    let dir = TestDir::with_case("1", "2");
    let files = "--report r.json --report r.xml --report r.csv --report r.md --report out/r.html --report gradescope=g.json --report table=t.txt";
    dir.run(&format!("run --cmd cat {files}")).assert_exit(1);
    for (file, mark) in [
        ("r.json", "\"schema\": 1"),
        ("r.xml", "<failure"),
        ("r.csv", "WA"),
        ("r.md", "| WA"),
        ("out/r.html", "<html"),
        ("g.json", "\"tests\""),
        ("t.txt", "WA: 0 of 1"),
    ] {
        assert!(dir.read(file).contains(mark), "{file}: {}", dir.read(file));
    }
}

#[test]
fn each_help_has_an_example_and_the_man_page_has_them_all() {
    let dir = TestDir::new();
    let manual = dir.run("man").assert_exit(0).stdout;
    for command in [
        "run",
        "listen",
        "grade",
        "audit",
        "export",
        "worker",
        "bless",
        "gen",
        "verify",
        "stress",
        "new",
        "solve",
        "doctor",
        "completions",
        "man",
    ] {
        dir.run(&format!("{command} --help"))
            .assert_exit(0)
            .assert_contains("Example")
            .assert_contains(&format!("\n  minejudge {command}"));
        assert!(manual.contains(&format!(".SH \"MINEJUDGE {}\"", command.to_uppercase())));
    }
}

#[test]
fn each_shell_can_parse_its_completions() {
    for shell in ["bash", "zsh", "fish"] {
        require_tools!(shell);
        let dir = TestDir::new();
        let script = dir
            .run(&format!("completions {shell}"))
            .assert_exit(0)
            .assert_contains("time-limit")
            .stdout;
        dir.write("script", script)
            .run_command(&mut dir.command_for(shell, "-n script"))
            .assert_exit(0);
    }
}

#[test]
fn help_shows_the_flags_that_matter_to_its_command() {
    let dir = TestDir::with_case("1", "1");
    for (command, shown, left_out) in [
        ("run", "--time-limit", "--generator"),
        ("grade", "--run-as", "--validator"),
        ("audit", "--generator", "--no-diagnose"),
        ("export", "--checker", "--jobs"),
        ("bless", "--reference", "--checker"),
        ("gen", "--generator", "--sanitize"),
        ("verify", "--validator", "--generator"),
        ("stress", "--generator", "--refresh"),
    ] {
        dir.run(&format!("{command} --help"))
            .assert_contains(shown)
            .assert_not_contains(left_out)
            .assert_contains("minejudge man");
    }
    dir.run("run --cmd cat --generator boj-4396 --refresh")
        .assert_exit(0);
}
