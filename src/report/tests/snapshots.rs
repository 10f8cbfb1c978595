//! Snapshot tests of the complete terminal output. `INSTA_UPDATE=always cargo test snapshots`
//! updates the snapshots.

use super::*;
use crate::model::GroupResult;

fn group(name: &str, verdict: Verdict, score: f64, max_score: f64) -> GroupResult {
    GroupResult {
        name: name.into(),
        verdict,
        score: Some(score),
        max_score,
        hidden: false,
        message: String::new(),
    }
}

#[test]
fn cases_with_a_failure() {
    let hint = "the stack is limited to 1 MiB, and a recursion as deep as the board is large \
                needs more; --stack-limit changes it";
    let crash = CaseResult {
        message: "killed by SIGSEGV".into(),
        detail: Some(Box::new(FailureDetail {
            stderr: Some("depth 1000\ndepth 2000\n".into()),
            hints: vec![Hint::BlockedPath(hint.into())],
            ..FailureDetail::default()
        })),
        ..case("large/empty-300", Verdict::RuntimeError)
    };
    let cases = vec![
        case("small/예제", Verdict::Accepted),
        wrong_case("large/board"),
        crash,
        CaseResult::not_run("large/winding", Verdict::Skipped, ""),
    ];
    let mut result = SubmissionResult {
        score: Some(30.0),
        groups: vec![
            group("small", Verdict::Accepted, 30.0, 30.0),
            group("large", Verdict::WrongAnswer, 0.0, 70.0),
        ],
        ..judged("fill.cpp", "mines", cases)
    };
    result.program.notes = vec!["fill.cpp is not UTF-8".into()];
    insta::assert_snapshot!(table(run(), Verbosity::Normal, &[result]));
}

#[test]
fn class() {
    insta::assert_snapshot!(table(grade(), Verbosity::Verbose, &small_class()));
}

#[test]
fn matrix() {
    let row = |submission, problem, failures: &[(usize, Verdict)]| {
        let name = |n| format!("random/board-{n}");
        let mut cases: Vec<_> = (1..=12)
            .map(|n| case(&name(n), Verdict::Accepted))
            .collect();
        for &(at, verdict) in failures {
            cases[at].verdict = verdict;
        }
        judged(submission, problem, cases)
    };
    let slow = [8, 9, 10, 11].map(|at| (at, Verdict::TimeLimit));
    let results = [
        row("reference", "mines", &[]),
        row("time_limit_exceeded/searches-a-list.cpp", "mines", &slow),
        row(
            "wrong_answer/four-way.cpp",
            "mines",
            &[(1, Verdict::WrongAnswer)],
        ),
        row("accepted/clicks.cpp", "clicks", &[]),
        unjudged(
            "accepted/typo.cpp",
            "clicks",
            Verdict::CompileError,
            "error",
        ),
    ];
    insta::assert_snapshot!(table(verify(), Verbosity::Normal, &results));
}
