//! Every key of `problem.toml` in format 1, apart from `[languages]`.

use super::{SHELL, USES_40_MB, problem};
use crate::support::TestDir;

#[test]
fn format_title_aliases_and_cases() {
    let top = "format = 1\ntitle = 'Echo'\naliases = ['parrot', 4396]\ncases = ['data/**']";
    let dir = problem(&format!("{top}\n{SHELL}"), "left", "out");
    dir.write("cases/data/deep/1.in", "1")
        .write("cases/data/deep/1.out", "1");
    let out = dir.judge_command("cat", "").assert_verdict("AC");
    assert_eq!(out.case_values("name"), "data/deep/1");

    // Each student has a second program, so only an alias can select the right file.
    for file in ["ann/parrot.sh", "bob/hw_4396.sh"] {
        dir.write(&format!("class/{file}"), "cat");
    }
    for file in ["ann/other.sh", "bob/other.sh"] {
        dir.write(&format!("class/{file}"), "exit 1");
    }
    let out = dir
        .run("grade --submissions class --format json")
        .assert_exit(0);
    assert_eq!(out.case_values("verdict"), "AC AC");
}

#[test]
fn reference_validator_generator_and_recipes() {
    let manifest = "reference = 'tools/solve'\nvalidator = 'tools/valid'\ngenerator = 'tools/make'
        [[generate]]\ncase = 'random/01'\nargs = ['a b', 300]
        [[generate]]\ncase = 'bare'";
    let dir = TestDir::with_files(&[("p/problem.toml", manifest)]);
    dir.write_script("p/tools/solve", "tr a-z A-Z")
        .write_script("p/tools/valid", "grep -q args")
        .write_script("p/tools/make", "echo \"args $#:$1:$2\"");
    dir.run("gen p").assert_exit(0);
    assert_eq!(dir.read("p/random/01/input.txt"), "args 2:a b:300\n");
    assert_eq!(dir.read("p/random/01/expected.txt"), "ARGS 2:A B:300\n");
    assert_eq!(dir.read("p/bare/input.txt"), "args 0::\n");
    dir.judge("p").assert_verdict("AC");
    for (body, code) in [("exit 0", 0), ("exit 42", 0), ("exit 1", 1)] {
        dir.write_script("p/tools/valid", body)
            .run("verify p")
            .assert_exit(code);
    }
}

#[test]
fn a_built_in_reference_brings_its_validator_and_generator() {
    for name in ["boj-4396", "swea-1868"] {
        let manifest = format!("reference = '{name}'\n[[generate]]\ncase = 'a'\nargs = [7, 5]");
        let dir = TestDir::with_files(&[("p/problem.toml", &manifest)]);
        dir.run("gen p").assert_exit(0);
        dir.run("verify p").assert_exit(0);
        let padded = dir.read("p/a/input.txt") + "\n";
        dir.write("p/a/input.txt", padded)
            .run("verify p")
            .assert_exit(1);
    }
}

#[test]
fn each_limit_applies_to_all_languages_or_to_one() {
    // Each program passes under the default limits.
    for (limit, body, answer, verdict) in [
        ("time = '50ms'", "sleep 2", "", "TLE"),
        ("memory = '16MiB'", USES_40_MB, "", "MLE"),
        ("output = '1KiB'", "yes '' | head -2000", "", "OLE"),
        ("stack = '3MiB'", "ulimit -s", "3072", "AC"),
    ] {
        for table in ["limits", "limits.shell"] {
            problem(&format!("{SHELL}[{table}]\n{limit}"), "", answer)
                .write("a.sh", body)
                .judge("-s a.sh")
                .assert_verdict(verdict);
        }
    }
}

#[test]
fn language_limits_override_problem_limits_and_flags_override_both() {
    let limits = "[limits]\nstack = 1\n[limits.binary]\nstack = 2\n[limits.command]\nstack = 3
        [limits.python]\nstack = 4";
    let dir = problem(&format!("{SHELL}{limits}"), "", "");
    dir.write_script("go", "ulimit -s")
        .write("a.sh", "ulimit -s");
    for (program, kib) in [
        ("-s a.sh", "1024"),
        ("-s go", "2048"),
        ("--cmd ./go", "3072"),
        ("--cmd ./go --language python", "4096"),
        ("-s go --stack-limit 5", "5120"),
    ] {
        dir.write("cases/1.out", kib)
            .judge(program)
            .assert_verdict("AC");
    }
}

#[test]
fn units_keep_their_meaning() {
    for (limit, kib) in [
        ("", "524288"),
        ("memory = 64", "65536"),
        ("memory = '64'", "65536"),
        ("stack = 1.5", "1536"),
        ("stack = '600KB'", "600"),
        ("stack = '600KiB'", "600"),
        ("stack = '2MB'", "2048"),
        ("stack = '2 MiB'", "2048"),
        ("memory = '1GB'", "1048576"),
        ("memory = '1GiB'", "1048576"),
    ] {
        problem(&format!("[limits]\n{limit}"), "", kib)
            .judge_command("ulimit -s", "")
            .assert_verdict("AC");
    }
    for time in ["1", "0.5", "'1'", "'500ms'", "'1.5s'", "'60min'"] {
        problem(&format!("[limits]\ntime = {time}"), "", "")
            .judge_command("true", "")
            .assert_verdict("AC");
    }
    // Each value is just over the maximum of one hour, so its rejection shows that the unit is
    // converted correctly.
    for time in ["3601", "'3601s'", "'3600001ms'", "'61min'"] {
        problem(&format!("[limits]\ntime = {time}"), "", "")
            .judge_command("true", "")
            .assert_exit(2);
    }
}

#[test]
fn modes_and_tolerance() {
    for (setting, output, verdict) in [
        ("", "1 2 ", "AC"),
        ("", "1  2", "PE"),
        ("mode = 'lines'", "1 2 ", "AC"),
        ("mode = 'lines'", "1  2", "PE"),
        ("mode = 'tokens'", "1  2", "AC"),
        ("mode = 'tokens'", "1 2.0", "WA"),
        ("mode = 'exact'", "1 2", "AC"),
        ("mode = 'exact'", "1 2 ", "PE"),
        ("tolerance = 1e-2", "1.005 2", "AC"),
        ("tolerance = 1e-2", "1.05 2", "WA"),
        ("tolerance = 1", "1.5 2", "AC"),
    ] {
        problem(&format!("[compare]\n{setting}"), "", "1 2\n")
            .judge_command(&format!("echo '{output}'"), "")
            .assert_verdict(verdict);
    }
}

#[test]
fn checker_protocol_and_full_score() {
    let testlib = "[ \"$(cat $1 $2 $3 | xargs)\" = 'in out ans' ]";
    let kattis = "[ \"$(cat $1 $2 - | xargs)\" = 'in ans out' ] && exit 42";
    let cms = "[ \"$(cat $1 $2 $3 | xargs)\" = 'in ans out' ] && echo 0.5";
    for (setting, body, verdict, score) in [
        ("", testlib, "AC", 100.0),
        ("protocol = 'testlib'", testlib, "AC", 100.0),
        ("protocol = 'kattis'", kattis, "AC", 100.0),
        ("protocol = 'cms'", cms, "WA", 50.0),
        ("full_score = 40", "echo points 10 >&2; exit 7", "WA", 25.0),
    ] {
        problem(
            &format!("[compare]\nchecker = 'check'\n{setting}"),
            "in\n",
            "ans\n",
        )
        .write_script("cases/check", body)
        .judge_command("echo out", "")
        .assert_verdict(verdict)
        .assert_score(score);
    }
}

#[test]
fn interactor() {
    let dir = TestDir::with_files(&[
        ("cases/problem.toml", "[compare]\ninteractor = 'talk'"),
        ("cases/1.in", "21\n"),
    ]);
    dir.write_script("cases/talk", "cat $1; read reply; [ \"$reply\" = 42 ]");
    dir.judge_command("read n; echo $((n * 2))", "")
        .assert_verdict("AC");
    dir.judge_command("read n; echo $n", "")
        .assert_verdict("WA");
}

#[test]
fn io() {
    for (setting, bytes) in [
        ("", "2"),
        ("normalize = true", "2"),
        ("normalize = false", "6"),
    ] {
        problem(&format!("[io]\n{setting}"), "\u{feff}a\r\n", bytes)
            .judge_command("wc -c", "")
            .assert_verdict("AC");
    }
    problem("[io]\ninput = 'in.txt'\noutput = 'out.txt'", "7", "7")
        .write_script("go", "cat in.txt > out.txt; echo noise")
        .judge("-s go")
        .assert_verdict("AC");
}

#[test]
fn groups() {
    let manifest = "group = [
        { name = 'good', points = 1 },
        { name = 'default', cases = ['good/*', 'half'], points = 2 },
        { name = 'all', cases = ['good/*', 'half'], points = 4, scoring = 'all' },
        { name = 'each', cases = ['good/*', 'half'], points = 8, scoring = 'each' },
        { name = 'min', cases = ['good/*', 'half'], points = 16, scoring = 'min' },
        { name = 'met', cases = ['good'], points = 0.5, needs = ['good'] },
        { name = 'unmet', cases = ['good'], points = 32, needs = ['good', 'all'] },
        { name = 'secret', hidden = true },
        ]\n[compare]\nchecker = 'check'\nprotocol = 'cms'";
    let dir = TestDir::with_files(&[("cases/problem.toml", manifest)]);
    for (name, credit) in [("good/1", "1"), ("half", "0.5"), ("secret/1", "1")] {
        dir.write(&format!("cases/{name}.in"), credit)
            .write(&format!("cases/{name}.out"), "");
    }
    dir.write_script("cases/check", "cat $1");
    let result = dir
        .judge_command("true", "")
        .assert_verdict("WA")
        .assert_score(15.5)
        .first_result();
    assert_eq!(result["max_score"], 63.5);
    let fields = |list: &str, field: &str| {
        let values = result[list].as_array().unwrap().iter();
        let values: Vec<_> = values.map(|item| item[field].to_string()).collect();
        values.join(" ")
    };
    assert_eq!(fields("groups", "score"), "1.0 0.0 0.0 6.0 8.0 0.5 0.0 0.0");
    assert_eq!(fields("cases", "hidden"), "false false true");
}
