//! Problems in which the solution talks with an interactor.

use crate::supervisor::needs_sandbox;
use crate::support::Desk;

/// Asks for the double of its input, twice.
const DOUBLER: &str = "for round in 1 2; do cat $1; read reply || { echo no reply >&2; exit 1; }
    [ $reply = $(($(cat $1) * 2)) ] || { echo wrong double >&2; exit 1; }; done";
const RIGHT: &str = "while read n; do echo $((n * 2)); done";

fn with_cases(count: u32) -> Desk {
    let desk = Desk::with(&[(
        "cases/problem.toml",
        "[compare]\ninteractor = 'talk'\n[limits]\ntime = '200ms'",
    )]);
    for case in 1..=count {
        desk.write(&format!("cases/{case}.in"), "21");
    }
    desk.script("cases/talk", DOUBLER);
    desk
}

#[test]
fn verdicts_do_not_depend_on_timing() {
    let desk = with_cases(50);
    for (body, verdict) in [
        (RIGHT, "AC"),
        ("read n; echo 5; read n", "WA"),
        ("true", "WA"),
        ("read n; kill -SEGV $$", "RE"),
        ("read n; echo 42; kill -SEGV $$", "RE"),
        ("read n; echo 42; read n; echo 42; exit 1", "RE"),
        // The rejection stands whatever the contestant does next.
        ("echo 5; kill -SEGV $$", "WA"),
        ("echo 5; sleep 100", "WA"),
        ("yes 5", "WA"),
    ] {
        let ran = desk.script("go", body).judge("-s go -j 4").is(verdict);
        assert!(
            ran.each("verdict").split(' ').all(|each| each == verdict),
            "{body}\n{ran}"
        );
    }
}

#[test]
fn a_deadlock_ends_at_the_wall_limit_and_shows_the_dialogue() {
    let ran = with_cases(1)
        .script("go", "read n; echo 42; read n; read n")
        .judge("-s go")
        .is("TLE")
        .says("wall time")
        .says("flush");
    assert_eq!(
        ran.case()["detail"]["dialogue"],
        "judge:   21\nprogram: 42\njudge:   21\n"
    );
}

#[test]
fn a_broken_interactor_is_a_judge_error() {
    with_cases(1)
        .script("cases/talk", "kill -SEGV $$")
        .judge_command(RIGHT, "")
        .is("JE")
        .says("the interactor crashed");
}

#[test]
fn the_contestant_cannot_read_the_interactor_s_files() {
    needs_sandbox!();
    let desk = with_cases(1);
    desk.script("go", "n=$(cat ../work0/input ../work1/input | head -1); echo $((n * 2)); echo $((n * 2)); cat > /dev/null");
    desk.judge("-s go -j 1 --no-sandbox").is("AC");
    desk.judge("-s go -j 1").is("WA");
}

#[test]
fn a_checker_judges_what_the_interactor_wrote() {
    let desk = with_cases(1);
    desk.script("cases/talk", "cat $1; read reply; echo $reply > $2")
        .script("check", "cmp $2 $3")
        .write("cases/1.out", "42");
    desk.judge_command(RIGHT, "--checker check").is("AC");
    desk.judge_command("echo 7", "--checker check").is("WA");
}

#[test]
fn a_solution_that_floods_a_slow_interactor_is_out_of_time() {
    let desk = with_cases(1);
    desk.script(
        "cases/talk",
        "while read line; do sleep 0.001; done; exit 1",
    );
    desk.script("go", "yes 1 | head -c 30000000")
        .judge("-s go")
        .is("TLE")
        .says("more than the interactor could deal with");
}
