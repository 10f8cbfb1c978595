//! Several generators, each with its own arguments.

use super::echo_problem;
use crate::support::{TestDir, require_tools};

/// A solution that is wrong only for the input 7, which no case has.
const FAILS_ON_SEVEN: &str = "print(input().replace('7', '0'))";

fn with_generators(keys: &str) -> TestDir {
    let dir = echo_problem(keys);
    dir.write_script("p/first", "echo $1")
        .write_script("p/seven", "echo 7")
        .write("class/kim/p.py", FAILS_ON_SEVEN);
    dir
}

#[test]
fn each_entry_runs_its_own_generator_with_its_arguments() {
    let dir = TestDir::with_files(&[(
        "problem.toml",
        r#"reference = "solve"
        generator = ["say 'own word'", "other"]
        generate = [
            {case = "default", args = [1]},
            {case = "named", generator = "other x", args = [2]},
            {case = "template", generator = "say -n {size}", args = [3]},
        ]"#,
    )]);
    dir.write_script("solve", "wc -l")
        .write_script("say", "printf '%s\\n' \"$@\"")
        .write_script("other", "echo other $*");
    dir.run("gen").assert_exit(0);
    let inputs =
        ["default", "named", "template"].map(|case| dir.read(&format!("{case}/input.txt")));
    assert_eq!(inputs, ["own word\n1\n", "other x 2\n", "3\n"]);
}

#[test]
fn stress_and_audit_use_every_generator() {
    require_tools!("python3");
    for keys in [
        "generator = ['first 5', 'first 7']",
        "generator = 'first 5'\n[[generate]]\ncase = 'later'\ngenerator = 'seven'",
    ] {
        let dir = with_generators(keys);
        dir.run("stress p -s class/kim/p.py --runs 4")
            .assert_exit(1)
            .assert_contains("WA on run 2");
        dir.run("audit p --submissions class --runs 4")
            .assert_exit(1)
            .assert_contains("kim");
        dir.run("stress p -s class/kim/p.py --runs 4 --generator 'p/first 6'")
            .assert_exit(0)
            .assert_contains("no failure in 4 runs and 4 cases");
    }
}

#[test]
fn placeholders_say_where_the_seed_and_the_size_go() {
    require_tools!("python3");
    with_generators("")
        .run("stress p -s class/kim/p.py --runs 60 --max-size 9 --generator 'p/first 1' --generator 'p/first {size} s={seed}'")
        .assert_exit(1)
        .assert_contains("(generator first 7 s=");
}

#[test]
fn an_entrys_generator_that_takes_other_arguments_is_left_out() {
    require_tools!("python3");
    with_generators(
        "generator = 'first 5'\n[[generate]]\ncase = 'later'\ngenerator = 'first'\nargs = [7]",
    )
    .run("stress p -s class/kim/p.py --runs 4")
    .assert_exit(0)
    .assert_contains("first is not used");
}

#[test]
fn an_autograder_takes_along_every_generator() {
    let dir = with_generators(
        "invalid_inputs = 'bad'\n[[generate]]\ncase = 'a/1'\ngenerator = '../shared.sh 2'",
    );
    dir.write("shared.sh", "echo $1").write("p/bad/1", "x\n");
    dir.run("export p --for gradescope --to out").assert_exit(0);
    dir.run("verify out/problems/p --strict")
        .assert_exit(0)
        .assert_contains("1 validator test, 1 generator call");
}
