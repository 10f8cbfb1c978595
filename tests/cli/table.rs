//! What a person sees.

use crate::support::{BINARY, Desk, needs};
use unicode_width::UnicodeWidthStr;

#[test]
fn the_table_aligns_hangul_and_fits_80_columns() {
    let desk = Desk::new();
    for name in ["plain", "지뢰 찾기", &"아주긴이름".repeat(12)] {
        desk.write(&format!("cases/{name}.in"), "1")
            .write(&format!("cases/{name}.out"), "1");
    }
    let ran = desk.run("run --cmd cat").exits(0);
    assert!(ran.stdout.lines().all(|line| line.width() <= 80), "{ran}");
    let columns: Vec<usize> = ran
        .stdout
        .lines()
        .filter_map(|line| Some(line.split_once(" AC ")?.0.width()))
        .collect();
    assert_eq!(columns, [columns[0]; 3]);
}

#[test]
fn long_runs_of_accepted_cases_fold() {
    let desk = Desk::new();
    for case in 1..=100 {
        desk.write(&format!("cases/c{case}.in"), "1").write(
            &format!("cases/c{case}.out"),
            if case == 60 { "2" } else { "1" },
        );
    }
    desk.run("run --cmd cat")
        .exits(1)
        .says("c60")
        .never_says("c30 ")
        .says("99 of 100");
    desk.run("run --cmd cat -v").says("c30 ");
    assert_eq!(desk.run("run --cmd cat -q").stdout.lines().count(), 1);
}

#[test]
fn a_terminal_gets_colour_and_progress_unless_asked_otherwise() {
    needs!("script");
    let desk = Desk::with(&[
        ("cases/1.in", ""),
        ("cases/1.out", ""),
        ("cases/2.in", ""),
        ("cases/2.out", ""),
    ]);
    let on_terminal = |prefix: &str| {
        let line = format!("{prefix} TERM=xterm {BINARY} run --cmd true");
        desk.execute(desk.program("script", "-q /dev/null -c").arg(line))
            .exits(0)
    };
    on_terminal("").says("\x1b[32m").says("judging [");
    on_terminal("NO_COLOR=1").never_says("\x1b[32m");
    desk.run("run --cmd true")
        .never_says("\x1b")
        .never_says("judging");
    desk.run("run --cmd true --color always").says("\x1b[32m");
}

#[test]
fn the_rerun_command_repeats_just_that_case() {
    let name = "my cases/it's [odd]; $(touch hacked)";
    let desk = Desk::with(&[("my cases/ok.in", "1"), ("my cases/ok.out", "1")]);
    desk.write(&format!("{name}.in"), "1")
        .write(&format!("{name}.out"), "2");
    let first = desk
        .judge_command("cat | cat", "'my cases' --compare tokens --time-limit 3s")
        .is("WA")
        .case();
    let command = first["detail"]["rerun"].as_str().unwrap();
    assert!(
        command.contains("--time-limit 3s") && command.contains("--compare tokens"),
        "{command}"
    );
    let again = desk
        .execute(
            desk.program("sh", "-c")
                .arg(format!("{command} --format json")),
        )
        .is("WA");
    assert_eq!(again.each("name"), first["name"]);
    assert!(!desk.has("hacked"));
}

#[test]
fn every_format_is_written_from_one_run() {
    let desk = Desk::with_case("1", "2");
    let files = "--report r.json --report r.xml --report r.csv --report r.md --report out/r.html --report gradescope=g.json --report table=t.txt";
    desk.run(&format!("run --cmd cat {files}")).exits(1);
    for (file, mark) in [
        ("r.json", "\"schema\": 1"),
        ("r.xml", "<failure"),
        ("r.csv", "WA"),
        ("r.md", "| WA"),
        ("out/r.html", "<html"),
        ("g.json", "\"tests\""),
        ("t.txt", "WA: 0 of 1"),
    ] {
        assert!(
            desk.read(file).contains(mark),
            "{file}: {}",
            desk.read(file)
        );
    }
}

#[test]
fn each_help_has_an_example_and_the_man_page_has_them_all() {
    let desk = Desk::new();
    let manual = desk.run("man").exits(0).stdout;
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
        desk.run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("\n  minejudge {command}"));
        assert!(manual.contains(&format!(".SH \"MINEJUDGE {}\"", command.to_uppercase())));
    }
}

#[test]
fn each_shell_reads_its_completions() {
    for shell in ["bash", "zsh", "fish"] {
        needs!(shell);
        let desk = Desk::new();
        let script = desk
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("time-limit")
            .stdout;
        desk.write("script", script)
            .execute(&mut desk.program(shell, "-n script"))
            .exits(0);
    }
}

#[test]
fn help_shows_the_flags_that_matter_to_its_command() {
    let desk = Desk::with_case("1", "1");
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
        desk.run(&format!("{command} --help"))
            .says(shown)
            .never_says(left_out)
            .says("minejudge man");
    }
    desk.run("run --cmd cat --generator boj-4396 --refresh")
        .exits(0);
}
