//! `gen`, which writes generated inputs and their answers.

use crate::support::TestDir;

fn with_generator(body: &str) -> TestDir {
    let manifest = "reference = 'solve'\ngenerator = 'make'\n[[generate]]\ncase = 'random/01'\nargs = [7, 'x y']";
    let dir = TestDir::with_files(&[("problem.toml", manifest)]);
    dir.write_script("solve", "wc -l")
        .write_script("make", body);
    dir
}

#[test]
fn inputs_and_answers_are_written_once() {
    let dir = with_generator("printf '%s\\n' \"$@\"");
    dir.run("run")
        .assert_exit(2)
        .assert_contains("minejudge gen");
    dir.write("1.in", "")
        .write("1.out", "0")
        .run("run")
        .assert_exit(0)
        .assert_contains("writes them: random/01");
    std::fs::remove_file(dir.path("1.in")).unwrap();
    dir.run("gen --check")
        .assert_exit(1)
        .assert_contains("missing");
    assert!(!dir.exists("random"));
    dir.run("gen").assert_exit(0).assert_contains("2 written");
    assert_eq!(
        [
            dir.read("random/01/input.txt"),
            dir.read("random/01/expected.txt")
        ],
        ["7\nx y\n", "2\n"]
    );
    dir.run("gen --check")
        .assert_exit(0)
        .assert_contains("2 unchanged");
}

#[test]
fn a_stale_input_is_kept_unless_forced() {
    let dir = with_generator("echo new; echo more");
    dir.write("random/01.in", "old\n")
        .write("random/01.out", "1\n");
    for command in ["gen --check", "gen"] {
        dir.run(command).assert_exit(1).assert_contains("- 1 | old");
        assert_eq!(dir.read("random/01.in"), "old\n");
    }
    dir.run("gen --force").assert_exit(0);
    assert_eq!(
        [dir.read("random/01.in"), dir.read("random/01.out")],
        ["new\nmore\n", "2\n"]
    );
}

#[test]
fn check_finds_a_generator_that_is_not_deterministic() {
    with_generator("od -An -N16 -tx1 /dev/urandom")
        .run("gen --check")
        .assert_exit(1)
        .assert_contains("not deterministic");
}

#[test]
fn a_failure_leaves_no_file() {
    let dir = with_generator("echo half; echo oops >&2; exit 4");
    dir.run("gen").assert_exit(3).assert_contains("oops");
    dir.write_script("make", "echo 1")
        .write_script("solve", "exit 1")
        .run("gen")
        .assert_exit(3)
        .assert_contains("reference failed");
    assert!(!dir.exists("random"));
}
