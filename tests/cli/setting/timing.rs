//! `verify --timing`. The programs use a fixed amount of CPU time, so no result depends on the
//! machine's speed.

use super::{echo_problem, json_of};
use crate::support::{TestDir, require_tools};

/// Returns a right program that uses `millis` of CPU time on the case `b/1`.
fn taking(millis: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int c = getchar(); while (c == '8' && clock() < {millis}000) {{}} putchar(c); }}"
    )
}

#[test]
fn slow_examples_run_past_the_limit_and_a_limit_is_suggested() {
    require_tools!("gcc");
    let dir = echo_problem("[limits]\ntime = '500ms'");
    dir.write("p/submissions/accepted/a.c", taking(110))
        .write("p/submissions/time_limit_exceeded/slow.c", taking(1000));
    let out = dir
        .run("verify p --timing --format json")
        .assert_exit(0)
        .assert_not_contains("warning:");
    let timing = &json_of(&out)["timing"][0];
    assert_eq!(
        (&timing["problem"], &timing["suggested_ms"]),
        (&"p".into(), &500.into()),
        "{timing}"
    );
    let slow = &timing["fastest_too_slow"];
    assert!(
        slow["cpu_ms"].as_f64().unwrap() >= 1000.0 && slow["at_least"] == false,
        "{timing}"
    );
    assert_eq!(timing["slowest_accepted"]["submission"], "accepted/a.c");
    dir.write("p/submissions/accepted/a.c", taking(300))
        .write("p/submissions/time_limit_exceeded/slow.c", taking(560))
        .run("verify p --timing")
        .assert_exit(0)
        .assert_contains("close to the time limit")
        .assert_contains("thin margin: time_limit_exceeded/slow.c")
        .assert_contains("no limit leaves a safe margin")
        .assert_contains("suggested limit: ");
}

#[test]
fn no_limit_is_suggested_without_an_accepted_solution() {
    let out = TestDir::with_case("1", "1").run("verify --timing --format json");
    assert!(json_of(&out)["timing"][0]["suggested_ms"].is_null());
    out.assert_contains("no time limit is suggested");
}
