//! Groups, points and what they need.

use crate::support::TestDir;

const GROUPS: &str = "
[[group]]
name = 'sample'
[[group]]
name = 'small'
cases = ['small/*']
points = 30
needs = ['sample']
[[group]]
name = 'large'
points = 70
scoring = 'each'
needs = ['small']
";

fn failing(wrong: &str) -> TestDir {
    let dir = TestDir::with_files(&[("cases/problem.toml", GROUPS)]);
    for case in ["sample/1", "small/1", "small/2", "large/1", "large/2"] {
        dir.write(&format!("cases/{case}.in"), "1").write(
            &format!("cases/{case}.out"),
            if case == wrong { "2" } else { "1" },
        );
    }
    dir
}

#[test]
fn groups_score_by_their_rule_and_their_needs() {
    failing("")
        .judge_command("cat", "")
        .assert_verdict("AC")
        .assert_score(100.0);
    failing("large/2")
        .judge_command("cat", "")
        .assert_verdict("WA")
        .assert_score(65.0);
    failing("small/1")
        .judge_command("cat", "")
        .assert_score(0.0)
        .assert_contains("needs small");
    let out = failing("sample/1")
        .judge_command("cat", "")
        .assert_score(0.0);
    assert_eq!(out.first_result()["groups"][2]["message"], "needs sample");
}

#[test]
fn a_judge_error_outranks_a_failure_and_leaves_the_score_open() {
    let dir = failing("large/1");
    dir.write("cases/small/3.in", "1")
        .judge_command("cat", "")
        .assert_verdict("JE")
        .assert_score(None);
}

#[test]
fn a_case_in_no_group_gets_a_warning() {
    failing("")
        .write("cases/loose.in", "1")
        .write("cases/loose.out", "1")
        .judge_command("cat", "")
        .assert_score(100.0)
        .assert_contains("worth no points: loose");
}
