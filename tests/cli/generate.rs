//! Writing generated inputs.

use crate::support::Desk;

fn with_generator(body: &str) -> Desk {
    let manifest = "reference = 'solve'\ngenerator = 'make'\n[[generate]]\ncase = 'random/01'\nargs = [7, 'x y']";
    let desk = Desk::with(&[("problem.toml", manifest)]);
    desk.script("solve", "wc -l").script("make", body);
    desk
}

#[test]
fn inputs_and_answers_are_written_once() {
    let desk = with_generator("printf '%s\\n' \"$@\"");
    desk.run("run").exits(2).says("minejudge gen");
    desk.write("1.in", "")
        .write("1.out", "0")
        .run("run")
        .exits(0)
        .says("writes them: random/01");
    std::fs::remove_file(desk.path("1.in")).unwrap();
    desk.run("gen --check").exits(1).says("missing");
    assert!(!desk.has("random"));
    desk.run("gen").exits(0).says("2 written");
    assert_eq!(
        [
            desk.read("random/01/input.txt"),
            desk.read("random/01/expected.txt")
        ],
        ["7\nx y\n", "2\n"]
    );
    desk.run("gen --check").exits(0).says("2 unchanged");
}

#[test]
fn a_stale_input_is_kept_unless_forced() {
    let desk = with_generator("echo new; echo more");
    desk.write("random/01.in", "old\n")
        .write("random/01.out", "1\n");
    for command in ["gen --check", "gen"] {
        desk.run(command).exits(1).says("- 1 | old");
        assert_eq!(desk.read("random/01.in"), "old\n");
    }
    desk.run("gen --force").exits(0);
    assert_eq!(
        [desk.read("random/01.in"), desk.read("random/01.out")],
        ["new\nmore\n", "2\n"]
    );
}

#[test]
fn check_finds_a_generator_that_is_not_deterministic() {
    with_generator("od -An -N16 -tx1 /dev/urandom")
        .run("gen --check")
        .exits(1)
        .says("not deterministic");
}

#[test]
fn a_failure_leaves_no_file() {
    let desk = with_generator("echo half; echo oops >&2; exit 4");
    desk.run("gen").exits(3).says("oops");
    desk.script("make", "echo 1")
        .script("solve", "exit 1")
        .run("gen")
        .exits(3)
        .says("reference failed");
    assert!(!desk.has("random"));
}
