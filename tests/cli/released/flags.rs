//! Tests each shared flag with every command that accepts it.

use super::{SHELL, USES_40_MB, problem};
use crate::support::{TestDir, files_under};

/// Three commands that each judge `class/ann.sh`.
const JUDGING: [&str; 3] = [
    "run --solution class/ann.sh",
    "grade --submissions class",
    "verify --reference class/ann.sh",
];

/// Three commands that each run `class/ann.sh` on the only input, and exit with 0 if it prints the
/// answer.
const AUTHORING: [&str; 3] = [
    "bless --check --reference class/ann.sh",
    "gen --check --reference class/ann.sh",
    "stress cases --runs 1 --shrink-time 1ms -s class/ann.sh --reference answer",
];

/// Creates a problem that every command can work on.
fn course(program: &str, answer: &str) -> TestDir {
    let manifest = format!("generator = '../make'\n[[generate]]\ncase = '1'\n{SHELL}");
    let dir = problem(&manifest, "7\n", answer);
    dir.write("class/ann.sh", program)
        .write_script("make", "echo 7")
        .write_script("answer", &format!("printf '{answer}'"));
    dir
}

fn every_command() -> impl Iterator<Item = &'static str> {
    JUDGING.into_iter().chain(AUTHORING)
}

#[track_caller]
fn assert_judged(dir: &TestDir, flags: &str, verdict: &str) {
    for command in JUDGING {
        let out = dir.run(&format!("{command} --format json {flags}"));
        assert_eq!(
            out.first_result()["verdict"],
            verdict,
            "{command} {flags}\n{out}"
        );
        let fails = verdict != "AC" && !command.starts_with("grade");
        out.assert_exit(fails.into());
    }
}

#[test]
fn limit_flags() {
    for (flag, program, verdict) in [
        ("--time-limit 50ms", "while :; do :; done", "TLE"),
        ("--memory-limit 16", USES_40_MB, "MLE"),
        ("--output-limit 1KiB", "yes '' | head -2000", "OLE"),
        ("--stack-limit 3MiB", "[ $(ulimit -s) = 3072 ]", "AC"),
    ] {
        assert_judged(&course(program, ""), flag, verdict);
    }
    // The default time limit would also stop the loop, so check the CPU time to see that the flag
    // took effect.
    let out = course("while :; do :; done", "").judge("-s class/ann.sh --time-limit 0.05");
    assert!(
        out.first_case()["cpu_ms"].as_f64().unwrap() < 1000.0,
        "{out}"
    );

    let dir = course("ulimit -s", "3072\n");
    for command in AUTHORING {
        let limits = "--time-limit 5s --memory-limit 1GiB --output-limit 1 --stack-limit 3";
        dir.run(&format!("{command} {limits}")).assert_exit(0);
    }
}

#[test]
fn comparison_flags() {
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
    let dir = course("cat", "7\n");
    for command in AUTHORING {
        dir.run(&format!("{command} --compare tokens --tolerance 1e-6"))
            .assert_exit(0);
    }
}

#[test]
fn checkers_and_interactors() {
    let dir = course("echo other", "7\n");
    for (protocol, body) in [
        ("", "grep -q other $2"),
        ("--protocol testlib", "grep -q other $2"),
        ("--protocol kattis", "grep -q other && exit 42; exit 43"),
        ("--protocol cms", "grep -q other $3 && echo 1 || echo 0"),
    ] {
        dir.write_script("check", body);
        assert_judged(&dir, &format!("--checker check {protocol}"), "AC");
    }
    dir.write_script("talk", "read reply; [ \"$reply\" = other ]");
    assert_judged(&dir, "--interactor talk", "AC");

    dir.write("class/ann.sh", "cat")
        .write_script("check", "grep -qx 7 && exit 42; exit 43");
    for command in AUTHORING {
        dir.run(&format!("{command} --checker check --protocol kattis"))
            .assert_exit(0);
    }
}

#[test]
fn files_in_place_of_the_standard_streams() {
    let dir = course("cat in.txt > out.txt", "7\n");
    dir.write_script("answer", "cat in.txt > out.txt");
    let flags = "--input-file in.txt --output-file out.txt";
    assert_judged(&dir, flags, "AC");
    for command in AUTHORING {
        dir.run(&format!("{command} {flags}")).assert_exit(0);
    }
    let command = "cat in.txt > out.txt; test -d \"$MINEJUDGE_CWD/class\"";
    dir.judge_command(command, flags).assert_verdict("AC");
}

#[test]
fn reference_generator_and_validator_flags() {
    let dir = course("cat", "7\n");
    dir.write_script("yes", "true")
        .write_script("no", "false")
        .write_script("eight", "echo 8");
    for command in every_command() {
        dir.run(&format!("{command} --generator make --validator yes"))
            .assert_exit(0);
    }
    for command in [JUDGING[2], AUTHORING[0], AUTHORING[1]] {
        dir.run(&format!("{command} --validator no")).assert_exit(1);
    }
    dir.run(&format!("{} --generator eight", AUTHORING[1]))
        .assert_exit(1);
    dir.run(&format!("{} --generator eight", AUTHORING[2]))
        .assert_exit(1);
    dir.judge("--reference answer").assert_verdict("AC");
    dir.judge("--reference eight").assert_verdict("WA");
    dir.run("grade --submissions class --reference answer")
        .assert_exit(0);

    dir.write("cases/1.in", "1\n1\n.\n")
        .write("cases/1.out", "#1 1\n");
    dir.run("verify --reference swea-1868 --validator swea-1868 --generator swea-1868")
        .assert_exit(0);
}

#[test]
fn paths_and_case() {
    let dir = course("cat", "7\n");
    for name in ["edge/a", "edge/b", "other"] {
        dir.write(&format!("cases/{name}.in"), name)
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
            let out = dir.run(&format!("{command} --format json {arguments}"));
            assert_eq!(
                out.assert_exit(0).case_values("name"),
                names,
                "{command} {arguments}"
            );
        }
    }
    dir.write("cases/other.out", "wrong");
    for command in &AUTHORING[..2] {
        dir.run(&format!("{command} cases --case 1")).assert_exit(0);
    }
    for folder in ["test", "."] {
        let dir = TestDir::new();
        dir.write(&format!("{folder}/1.in"), "")
            .write(&format!("{folder}/1.out"), "");
        assert_eq!(
            dir.judge_command("true", "")
                .assert_verdict("AC")
                .case_values("name"),
            "1"
        );
    }
}

#[test]
fn build_and_run_flags() {
    for command in every_command() {
        let dir = course("cat", "7\n");
        dir.run(&format!("{command} --no-cache")).assert_exit(0);
        assert_eq!(files_under(&dir.path(".cache")), [], "{command}");
        dir.run(&format!("{command} -j 1 --sanitize"))
            .assert_exit(0);
        dir.run(&format!("{command} --jobs 256 --source-encoding utf-8"))
            .assert_exit(0);

        let outside = format!("cat {}", dir.path("cases/1.out").display());
        dir.write("class/ann.sh", outside);
        dir.run(&format!("{command} --no-sandbox")).assert_exit(0);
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
        let dir = course("", text);
        dir.write("class/ann.sh", [b"echo ", bytes].concat());
        assert_judged(&dir, &format!("--source-encoding {name}"), "AC");
    }
}

#[test]
fn formats_and_report_files() {
    for command in JUDGING {
        let dir = course("cat", "7\n");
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
            let out = dir.run(&format!("{command} {flags}")).assert_exit(0);
            assert!(out.stdout.contains(mark), "{command} {flags}\n{out}");
            for file in files {
                assert!(dir.read(&file).contains(mark), "{command} {flags}: {file}");
            }
        }
    }
}

#[test]
fn display_flags() {
    let dir = course("cat", "7\n");
    for command in every_command() {
        for flags in [
            "-q --color never",
            "--quiet",
            "-v --color auto",
            "--verbose",
        ] {
            dir.run(&format!("{command} {flags}"))
                .assert_exit(0)
                .assert_not_contains("\x1b");
        }
    }
    for n in 2..=40 {
        dir.write(&format!("cases/n{n}.in"), "")
            .write(&format!("cases/n{n}.out"), "");
    }
    dir.run("run --cmd cat").assert_not_contains("n17");
    for arguments in ["run -v", "run --verbose", "-v run"] {
        dir.run(&format!("{arguments} --cmd cat"))
            .assert_contains("n17");
    }
    for arguments in ["run -q", "run --quiet", "-q run"] {
        let out = dir.run(&format!("{arguments} --cmd cat --case 1"));
        assert_eq!(out.stdout.lines().count(), 1, "{out}");
    }
    for arguments in ["run --color always", "--color=always run"] {
        dir.run(&format!("{arguments} --cmd cat --case 1"))
            .assert_contains("\x1b[");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    let dir = course("cat", "7\n");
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
            dir.run(&format!("{command} {flags}")).assert_exit(2);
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
        dir.run(arguments).assert_exit(2);
    }
}
