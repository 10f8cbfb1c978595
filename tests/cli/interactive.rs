//! Problems in which the solution talks with an interactor.

use crate::supervisor::require_sandbox;
use crate::support::TestDir;

/// An interactor with two rounds. In each round, it sends the input number and expects that number
/// doubled.
const DOUBLER: &str = "for round in 1 2; do cat $1; read reply || { echo no reply >&2; exit 1; }
    [ $reply = $(($(cat $1) * 2)) ] || { echo wrong double >&2; exit 1; }; done";
const RIGHT: &str = "while read n; do echo $((n * 2)); done";

fn with_cases(count: u32) -> TestDir {
    let dir = TestDir::with_files(&[(
        "cases/problem.toml",
        "[compare]\ninteractor = 'talk'\n[limits]\ntime = '200ms'",
    )]);
    for case in 1..=count {
        dir.write(&format!("cases/{case}.in"), "21");
    }
    dir.write_script("cases/talk", DOUBLER);
    dir
}

#[test]
fn verdicts_do_not_depend_on_timing() {
    let dir = with_cases(50);
    for (body, verdict) in [
        (RIGHT, "AC"),
        ("read n; echo 5; read n", "WA"),
        ("true", "WA"),
        ("read n; kill -SEGV $$", "RE"),
        ("read n; echo 42; kill -SEGV $$", "RE"),
        ("read n; echo 42; read n; echo 42; exit 1", "RE"),
        // Once the interactor rejects an answer, the verdict is WA whatever the contestant does
        // next.
        ("echo 5; kill -SEGV $$", "WA"),
        ("echo 5; sleep 100", "WA"),
        ("yes 5", "WA"),
    ] {
        let out = dir
            .write_script("go", body)
            .judge("-s go -j 4")
            .assert_verdict(verdict);
        assert!(
            out.case_values("verdict")
                .split(' ')
                .all(|each| each == verdict),
            "{body}\n{out}"
        );
    }
}

#[test]
fn a_deadlock_ends_at_the_wall_limit_and_shows_the_dialogue() {
    let out = with_cases(1)
        .write_script("go", "read n; echo 42; read n; read n")
        .judge("-s go")
        .assert_verdict("TLE")
        .assert_contains("wall time")
        .assert_contains("flush");
    assert_eq!(
        out.first_case()["detail"]["dialogue"],
        "judge:   21\nprogram: 42\njudge:   21\n"
    );
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    with_cases(1)
        .write_script("cases/talk", "kill -SEGV $$")
        .judge_command(RIGHT, "")
        .assert_verdict("JE")
        .assert_contains("the interactor crashed");
}

#[test]
fn the_contestant_cannot_read_the_interactors_files() {
    require_sandbox!();
    let dir = with_cases(1);
    dir.write_script("go", "n=$(cat ../work000000/input ../work000001/input | head -1); echo $((n * 2)); echo $((n * 2)); cat > /dev/null");
    dir.judge("-s go -j 1 --no-sandbox").assert_verdict("AC");
    dir.judge("-s go -j 1").assert_verdict("WA");
}

#[test]
fn a_checker_judges_what_the_interactor_wrote() {
    let dir = with_cases(1);
    dir.write_script("cases/talk", "cat $1; read reply; echo $reply > $2")
        .write_script("check", "cmp $2 $3")
        .write("cases/1.out", "42");
    dir.judge_command(RIGHT, "--checker check")
        .assert_verdict("AC");
    dir.judge_command("echo 7", "--checker check")
        .assert_verdict("WA");
}

#[test]
fn a_solution_that_floods_a_slow_interactor_gets_tle() {
    let dir = with_cases(1);
    dir.write_script(
        "cases/talk",
        "while read line; do sleep 0.001; done; exit 1",
    );
    dir.write_script("go", "yes 1 | head -c 30000000")
        .judge("-s go")
        .assert_verdict("TLE")
        .assert_contains("more than the interactor could deal with");
}
