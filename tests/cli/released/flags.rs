//! The flags that several commands share, under each command that has them.

use super::{HUNGRY, SHELL, problem};
use crate::support::{Desk, files_under};

/// Each judges `class/ann.sh`, in its own way.
const JUDGING: [&str; 3] = [
    "run --solution class/ann.sh",
    "grade --submissions class",
    "verify --reference class/ann.sh",
];

/// Each runs `class/ann.sh` on the one input, and exits 0 if that gives the answer.
const AUTHORING: [&str; 3] = [
    "bless --check --reference class/ann.sh",
    "gen --check --reference class/ann.sh",
    "stress cases --runs 1 --shrink-time 1ms -s class/ann.sh --reference answer",
];

/// A problem on which every command has work to do.
fn course(program: &str, answer: &str) -> Desk {
    let manifest = format!("generator = '../make'\n[[generate]]\ncase = '1'\n{SHELL}");
    let desk = problem(&manifest, "7\n", answer);
    desk.write("class/ann.sh", program)
        .script("make", "echo 7")
        .script("answer", &format!("printf '{answer}'"));
    desk
}

fn every_command() -> impl Iterator<Item = &'static str> {
    JUDGING.into_iter().chain(AUTHORING)
}

#[track_caller]
fn assert_judged(desk: &Desk, flags: &str, verdict: &str) {
    for command in JUDGING {
        let ran = desk.run(&format!("{command} --format json {flags}"));
        assert_eq!(ran.result()["verdict"], verdict, "{command} {flags}\n{ran}");
        let fails = verdict != "AC" && !command.starts_with("grade");
        ran.exits(fails.into());
    }
}

#[test]
fn limits() {
    for (flag, program, verdict) in [
        ("--time-limit 50ms", "while :; do :; done", "TLE"),
        ("--memory-limit 16", HUNGRY, "MLE"),
        ("--output-limit 1KiB", "yes '' | head -2000", "OLE"),
        ("--stack-limit 3MiB", "[ $(ulimit -s) = 3072 ]", "AC"),
    ] {
        assert_judged(&course(program, ""), flag, verdict);
    }
    // The default limit would end the loop too.
    let ran = course("while :; do :; done", "").judge("-s class/ann.sh --time-limit 0.05");
    assert!(ran.case()["cpu_ms"].as_f64().unwrap() < 1000.0, "{ran}");

    let desk = course("ulimit -s", "3072\n");
    for command in AUTHORING {
        let limits = "--time-limit 5s --memory-limit 1GiB --output-limit 1 --stack-limit 3";
        desk.run(&format!("{command} {limits}")).exits(0);
    }
}

#[test]
fn comparing() {
    for (flag, output, verdict) in [
        ("--compare lines", "1 2 ", "AC"),
        ("--compare lines", "1  2", "PE"),
        ("--compare tokens", "1  2", "AC"),
        ("--compare exact", "1 2 ", "PE"),
        ("--tolerance 1e-2", "1.005 2", "AC"),
        ("--tolerance 0.01", "1.05 2", "WA"),
    ] {
        assert_judged(&course(&format!("echo '{output}'"), "1 2\n"), flag, verdict);
    }
    let desk = course("cat", "7\n");
    for command in AUTHORING {
        desk.run(&format!("{command} --compare tokens --tolerance 1e-6"))
            .exits(0);
    }
}

#[test]
fn checkers_and_interactors() {
    let desk = course("echo other", "7\n");
    for (protocol, body) in [
        ("", "grep -q other $2"),
        ("--protocol testlib", "grep -q other $2"),
        ("--protocol kattis", "grep -q other && exit 42"),
        ("--protocol cms", "grep -q other $3 && echo 1"),
    ] {
        desk.script("check", body);
        assert_judged(&desk, &format!("--checker check {protocol}"), "AC");
    }
    desk.script("talk", "read reply; [ $reply = other ]");
    assert_judged(&desk, "--interactor talk", "AC");

    desk.write("class/ann.sh", "cat").script("check", "exit 42");
    for command in AUTHORING {
        desk.run(&format!("{command} --checker check --protocol kattis"))
            .exits(0);
    }
}

#[test]
fn files_in_place_of_the_standard_streams() {
    let desk = course("cat in.txt > out.txt", "7\n");
    desk.script("answer", "cat in.txt > out.txt");
    let flags = "--input-file in.txt --output-file out.txt";
    assert_judged(&desk, flags, "AC");
    for command in AUTHORING {
        desk.run(&format!("{command} {flags}")).exits(0);
    }
    let command = "cat in.txt > out.txt; test -d \"$MINEJUDGE_CWD/class\"";
    desk.judge_command(command, flags).is("AC");
}

#[test]
fn the_problem_s_programs() {
    let desk = course("cat", "7\n");
    desk.script("yes", "true")
        .script("no", "false")
        .script("eight", "echo 8");
    for command in every_command() {
        desk.run(&format!("{command} --generator make --validator yes"))
            .exits(0);
    }
    for command in [JUDGING[2], AUTHORING[0], AUTHORING[1]] {
        desk.run(&format!("{command} --validator no")).exits(1);
    }
    desk.run(&format!("{} --generator eight", AUTHORING[1]))
        .exits(1);
    desk.run(&format!("{} --generator eight", AUTHORING[2]))
        .exits(1);
    desk.judge("--reference answer").is("AC");
    desk.judge("--reference eight").is("WA");
    desk.run("grade --submissions class --reference answer")
        .exits(0);

    desk.write("cases/1.in", "1\n1\n.\n")
        .write("cases/1.out", "#1 1\n");
    desk.run("verify --reference swea-1868 --validator swea-1868 --generator swea-1868")
        .exits(0);
}

#[test]
fn paths_and_case() {
    let desk = course("cat", "7\n");
    for name in ["edge/a", "edge/b", "other"] {
        desk.write(&format!("cases/{name}.in"), name)
            .write(&format!("cases/{name}.out"), name);
    }
    for (arguments, names) in [
        ("", "1 edge/a edge/b other"),
        ("cases/edge", "edge/a edge/b"),
        ("cases/other.in", "other"),
        ("cases/1.in cases/other.in", "1 other"),
        ("cases --case edge", "edge/a edge/b"),
        ("--case '*/b' --case 1", "1 edge/b"),
    ] {
        for command in JUDGING {
            let ran = desk.run(&format!("{command} --format json {arguments}"));
            assert_eq!(ran.exits(0).each("name"), names, "{command} {arguments}");
        }
    }
    desk.write("cases/other.out", "wrong");
    for command in &AUTHORING[..2] {
        desk.run(&format!("{command} cases --case 1")).exits(0);
    }
    for folder in ["test", "."] {
        let desk = Desk::new();
        desk.write(&format!("{folder}/1.in"), "")
            .write(&format!("{folder}/1.out"), "");
        assert_eq!(desk.judge_command("true", "").is("AC").each("name"), "1");
    }
}

#[test]
fn building_and_running() {
    for command in every_command() {
        let desk = course("cat", "7\n");
        desk.run(&format!("{command} --no-cache")).exits(0);
        assert_eq!(files_under(&desk.path(".cache")), [], "{command}");
        desk.run(&format!("{command} -j 1 --sanitize")).exits(0);
        desk.run(&format!("{command} --jobs 256 --source-encoding utf-8"))
            .exits(0);

        let outside = format!("cat {}", desk.path("cases/1.out").display());
        desk.write("class/ann.sh", outside);
        desk.run(&format!("{command} --no-sandbox")).exits(0);
    }
}

#[test]
fn source_encoding() {
    for (name, bytes, text) in [
        ("cp949", &b"\xb0\xa1"[..], "가"),
        ("MS949", b"\xb0\xa1", "가"),
        ("uhc", b"\xb0\xa1", "가"),
        ("euckr", b"\xb0\xa1", "가"),
        ("euc-kr", b"\xb0\xa1", "가"),
        ("shift_jis", b"\x82\xa0", "あ"),
        ("windows-1252", b"\xe9", "é"),
    ] {
        let desk = course("", text);
        desk.write("class/ann.sh", [b"echo ", bytes].concat());
        assert_judged(&desk, &format!("--source-encoding {name}"), "AC");
    }
}

#[test]
fn formats_and_report_files() {
    for command in JUDGING {
        let desk = course("cat", "7\n");
        for (format, extensions, mark) in [
            ("table", "", "AC"),
            ("json", "json JSON", "\"schema\""),
            ("junit", "xml", "<testsuite "),
            ("csv", "csv", "\u{feff}s"),
            ("markdown", "md markdown", "# minejudge report"),
            ("html", "html htm", "<html"),
            ("gradescope", "", "\"tests\""),
        ] {
            let mut flags = format!("--format {format} --report {format}=named");
            let mut files = vec!["named".to_owned()];
            for extension in extensions.split_whitespace() {
                flags += &format!(" --report r.{extension}");
                files.push(format!("r.{extension}"));
            }
            let ran = desk.run(&format!("{command} {flags}")).exits(0);
            assert!(ran.stdout.contains(mark), "{command} {flags}\n{ran}");
            for file in files {
                assert!(desk.read(&file).contains(mark), "{command} {flags}: {file}");
            }
        }
    }
}

#[test]
fn display() {
    let desk = course("cat", "7\n");
    for command in every_command() {
        for flags in [
            "-q --color never",
            "--quiet",
            "-v --color auto",
            "--verbose",
        ] {
            desk.run(&format!("{command} {flags}"))
                .exits(0)
                .never_says("\x1b");
        }
    }
    for n in 2..=40 {
        desk.write(&format!("cases/n{n}.in"), "")
            .write(&format!("cases/n{n}.out"), "");
    }
    desk.run("run --cmd cat").never_says("n17");
    for arguments in ["run -v", "run --verbose", "-v run"] {
        desk.run(&format!("{arguments} --cmd cat")).says("n17");
    }
    for arguments in ["run -q", "run --quiet", "-q run"] {
        let ran = desk.run(&format!("{arguments} --cmd cat --case 1"));
        assert_eq!(ran.stdout.lines().count(), 1, "{ran}");
    }
    for arguments in ["run --color always", "--color=always run"] {
        desk.run(&format!("{arguments} --cmd cat --case 1"))
            .says("\x1b[");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let desk = course("cat", "7\n");
    for flags in [
        "--no-such-flag",
        "-q -v",
        "-j 0",
        "--time-limit soon",
        "--compare tokens --checker answer",
        "--tolerance 0.1 --checker answer",
        "--source-encoding none",
    ] {
        for command in every_command() {
            desk.run(&format!("{command} {flags}")).exits(2);
        }
    }
    for arguments in [
        "",
        "run -s answer --cmd cat",
        "run --cmd cat absent",
        "run --cmd cat --case absent",
        "run --cmd cat --language absent",
        "run --cmd cat --report r.unknown",
        "grade",
        "bless --check --force",
        "gen --check --force",
        "stress cases",
        "new",
        "solve absent",
        "completions absent",
    ] {
        desk.run(arguments).exits(2);
    }
}
