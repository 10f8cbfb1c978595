//! Groups, points and what they need.

use crate::support::Desk;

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

fn failing(wrong: &str) -> Desk {
    let desk = Desk::with(&[("cases/problem.toml", GROUPS)]);
    for case in ["sample/1", "small/1", "small/2", "large/1", "large/2"] {
        desk.write(&format!("cases/{case}.in"), "1").write(
            &format!("cases/{case}.out"),
            if case == wrong { "2" } else { "1" },
        );
    }
    desk
}

#[test]
fn groups_score_by_their_rule_and_their_needs() {
    failing("").judge_command("cat", "").is("AC").scores(100.0);
    failing("large/2")
        .judge_command("cat", "")
        .is("WA")
        .scores(65.0);
    failing("small/1")
        .judge_command("cat", "")
        .scores(0.0)
        .says("needs small");
    let ran = failing("sample/1").judge_command("cat", "").scores(0.0);
    assert_eq!(ran.result()["groups"][2]["message"], "needs sample");
}

#[test]
fn a_judge_error_outranks_a_failure_and_leaves_the_score_open() {
    let desk = failing("large/1");
    desk.write("cases/small/3.in", "1")
        .judge_command("cat", "")
        .is("JE")
        .scores(None);
}

#[test]
fn a_case_in_no_group_gets_a_warning() {
    failing("")
        .write("cases/loose.in", "1")
        .write("cases/loose.out", "1")
        .judge_command("cat", "")
        .scores(100.0)
        .says("worth no points: loose");
}
