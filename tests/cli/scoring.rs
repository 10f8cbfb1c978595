//! Scoring groups, their points and their dependencies.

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

fn problem_that_fails(wrong: &str) -> TestDir {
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
    problem_that_fails("")
        .judge_command("cat", "")
        .assert_verdict("AC")
        .assert_score(100.0);
    problem_that_fails("large/2")
        .judge_command("cat", "")
        .assert_verdict("WA")
        .assert_score(65.0);
    problem_that_fails("small/1")
        .judge_command("cat", "")
        .assert_score(0.0)
        .assert_contains("needs small");
    let out = problem_that_fails("sample/1")
        .judge_command("cat", "")
        .assert_score(0.0);
    assert_eq!(out.first_result()["groups"][2]["message"], "needs sample");
}

#[test]
fn a_judge_error_overrides_a_failure_and_makes_the_score_unknown() {
    let dir = problem_that_fails("large/1");
    dir.write("cases/small/3.in", "1")
        .judge_command("cat", "")
        .assert_verdict("JE")
        .assert_score(None);
}

#[test]
fn a_case_in_no_group_gets_a_warning() {
    problem_that_fails("")
        .write("cases/loose.in", "1")
        .write("cases/loose.out", "1")
        .judge_command("cat", "")
        .assert_score(100.0)
        .assert_contains("worth no points: loose");
}
