//! Tests that a long output costs time in proportion to its length.

use crate::support::{BINARY, TestDir};

#[test]
fn the_search_for_a_cause_is_quick_when_long_numbers_are_run_together() {
    let numbers = |first: u32| Vec::from_iter((first..first + 40_000).map(|n| n.to_string()));
    let dir = TestDir::with_case(numbers(2).concat(), numbers(1).join(" "));
    // A quadratic search takes minutes, and the limit on CPU time would end it.
    let line = format!("-c 'ulimit -t 20; exec \"$0\" run --cmd cat --format json' {BINARY}");
    dir.run_command(&mut dir.command_for("sh", &line))
        .assert_verdict("WA");
}
