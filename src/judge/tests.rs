//! Unit tests for verdicts and scores. They start no process.

use super::interaction::{InteractorEnding, contestant_decides};
use super::protocol::{self, CheckerRun};
use super::score::{TotalScore, overall_verdict};
use super::verdict::{failure, is_borderline_timeout};
use crate::model::CheckerScore;
use crate::model::Verdict::{self, *};
use crate::model::{Bytes, CaseResult, FaultSource, LimitOverrides, Limits};
use crate::problem::{CheckerProtocol, CheckerScorePolicy, Group};
use crate::sandbox::{Execution, ProcessExit, StopReason};
use std::time::Duration;

/// Returns the default limits, which are 2 s and 512 MiB.
fn limits() -> Limits {
    LimitOverrides::default().with_defaults()
}

fn ended(exit: ProcessExit, stop: Option<StopReason>, cpu_ms: u64, memory_mib: u64) -> Execution {
    Execution {
        exit,
        stop,
        cpu: Duration::from_millis(cpu_ms),
        memory_bytes: memory_mib << 20,
        ..Execution::default()
    }
}

const KILLED: ProcessExit = ProcessExit::Signal(libc::SIGKILL);
const WELL: ProcessExit = ProcessExit::Code(0);

#[test]
fn a_passed_limit_outranks_the_crash_that_it_caused() {
    for (execution, stderr, verdict) in [
        (ended(WELL, None, 2000, 512), "", None),
        (ended(WELL, None, 2001, 1), "", Some(TimeLimit)),
        (ended(WELL, None, 1, 513), "", Some(MemoryLimit)),
        (
            ended(KILLED, Some(StopReason::Wall), 1, 1),
            "",
            Some(TimeLimit),
        ),
        (
            ended(KILLED, Some(StopReason::Cpu), 2600, 600),
            "",
            Some(MemoryLimit),
        ),
        (
            ended(KILLED, Some(StopReason::Output), 2600, 600),
            "",
            Some(OutputLimit),
        ),
        (
            ended(KILLED, Some(StopReason::Tasks), 1, 1),
            "",
            Some(RuntimeError),
        ),
        (
            ended(ProcessExit::SEGFAULT, None, 1, 1),
            "",
            Some(RuntimeError),
        ),
        (
            ended(ProcessExit::Code(1), None, 1, 1),
            "std::bad_alloc",
            Some(MemoryLimit),
        ),
        (ended(WELL, None, 1, 1), "std::bad_alloc", None),
    ] {
        let found = failure(&execution, &limits(), Bytes(0), stderr);
        assert_eq!(
            found.map(|judgement| judgement.verdict),
            verdict,
            "{execution:?}"
        );
    }
}

#[test]
fn a_runtimes_allowance_is_beyond_the_limit() {
    let execution = ended(WELL, None, 1, 600);
    assert!(failure(&execution, &limits(), Bytes::mib(96), "").is_none());
    assert!(failure(&execution, &limits(), Bytes::mib(80), "").is_some());
}

#[test]
fn only_a_narrow_miss_and_the_wall_limit_are_borderline() {
    let is_borderline = |execution| is_borderline_timeout(&execution, &limits(), Bytes(0));
    assert!(is_borderline(ended(WELL, None, 2100, 1)));
    assert!(is_borderline(ended(KILLED, Some(StopReason::Wall), 1, 1)));
    assert!(!is_borderline(ended(
        KILLED,
        Some(StopReason::Cpu),
        2700,
        1
    )));
    assert!(!is_borderline(ended(WELL, None, 1900, 1)));
}

#[test]
fn checkers_are_read_by_their_protocol_and_a_broken_one_is_the_problems_fault() {
    use CheckerProtocol::*;
    for (protocol, exit, stdout, stderr, verdict, credit) in [
        (Testlib, WELL, "", "", Accepted, None),
        (
            Testlib,
            ProcessExit::Code(2),
            "",
            "",
            PresentationError,
            None,
        ),
        (
            Testlib,
            ProcessExit::Code(7),
            "",
            "points 1",
            WrongAnswer,
            Some(0.25),
        ),
        (
            Testlib,
            ProcessExit::Code(7),
            "",
            "points 5",
            JudgeError,
            None,
        ),
        (
            Testlib,
            ProcessExit::Code(1),
            "",
            "Traceback (most recent call last):",
            JudgeError,
            None,
        ),
        (Kattis, ProcessExit::Code(43), "", "", WrongAnswer, None),
        (Kattis, WELL, "", "", JudgeError, None),
        (Cms, WELL, "1.0", "", Accepted, Some(1.0)),
        (Cms, ProcessExit::SEGFAULT, "1.0", "", JudgeError, None),
    ] {
        let judgement = protocol::judgement(&CheckerRun {
            role: "checker",
            protocol,
            limits: &limits(),
            allowance: Bytes(0),
            full_score: Some(4.0),
            score_use: CheckerScorePolicy::Counted,
            has_passes: false,
            execution: &ended(exit, None, 1, 1),
            stdout,
            stderr,
            in_own_terms: &str::to_owned,
            work: "/nowhere".as_ref(),
        });
        assert_eq!(
            (judgement.verdict, judgement.award),
            (verdict, credit.map(CheckerScore::Credit)),
            "{judgement:?}"
        );
        assert_eq!(
            judgement.fault,
            (verdict == JudgeError).then_some(FaultSource::Problem)
        );
    }
}

#[test]
fn an_interactor_that_hangs_is_not_excused_by_the_contestants_waiting() {
    assert!(!contestant_decides(
        InteractorEnding::Hung,
        Some(StopReason::Wall)
    ));
    assert!(contestant_decides(
        InteractorEnding::Hung,
        Some(StopReason::Cpu)
    ));
    assert!(contestant_decides(
        InteractorEnding::LeftWaiting,
        Some(StopReason::Wall)
    ));
    assert!(!contestant_decides(InteractorEnding::Rejected, None));
}

#[test]
fn a_submission_has_je_else_its_first_failure() {
    let of = |verdicts: &[Verdict]| overall_verdict(verdicts.iter().copied());
    assert_eq!(of(&[Accepted, TimeLimit, WrongAnswer, Skipped]), TimeLimit);
    assert_eq!(of(&[WrongAnswer, JudgeError]), JudgeError);
    assert_eq!(of(&[Accepted, Skipped]), Skipped);
}

fn score(scoring: Option<&Group>, results: &[Option<CaseResult>]) -> TotalScore {
    super::score::score(scoring, results, &|_, _| {
        unreachable!("no group has a grader")
    })
}

fn results(verdicts: &[Verdict]) -> Vec<Option<CaseResult>> {
    let result = |&verdict| Some(CaseResult::not_run("", verdict, ""));
    verdicts.iter().map(result).collect()
}

/// Returns three groups. Case 0 is worth 10 points. Cases 1 to 3 share 30 points. Cases 4 and 5
/// together are worth 60 points, and count only if case 0 passes.
fn three_groups() -> Group {
    let last = Group {
        needs: vec!["sample".into()],
        ..Group::all_or_nothing(Some("large"), &[4, 5], 60.0)
    };
    let sample = Group::all_or_nothing(Some("sample"), &[0], 10.0);
    Group::total(
        vec![
            sample,
            Group::sum_of_cases(Some("small"), &[1, 2, 3], 30.0),
            last,
        ],
        6,
    )
}

#[test]
fn groups_share_or_withhold_their_points() {
    for (failing, total) in [
        (None, 100.0),
        (Some(2), 90.0),
        (Some(5), 40.0),
        (Some(0), 30.0),
    ] {
        let verdicts = (0..6).map(|at| {
            if Some(at) == failing {
                WrongAnswer
            } else {
                Accepted
            }
        });
        let scored = score(
            Some(&three_groups()),
            &results(&verdicts.collect::<Vec<_>>()),
        );
        assert_eq!((scored.score, scored.max_score), (Some(total), 100.0));
    }
}

#[test]
fn a_score_that_depends_on_a_judge_error_is_unknown_and_never_zero() {
    let results = results(&[JudgeError, Accepted, Accepted, Accepted, Accepted, Accepted]);
    let scored = score(Some(&three_groups()), &results);
    let groups: Vec<_> = scored.groups.iter().map(|group| group.score).collect();
    assert_eq!((scored.score, groups), (None, vec![None, Some(30.0), None]));
}

#[test]
fn credit_counts_as_the_group_says() {
    let mut results = results(&[WrongAnswer, Accepted]);
    results[0].as_mut().unwrap().award = Some(CheckerScore::Credit(0.5));
    let total = |group: Group| score(Some(&group), &results).score;
    assert_eq!(total(Group::sum_of_cases(None, &[0, 1], 100.0)), Some(75.0));
    assert_eq!(total(Group::min_of_cases(None, &[0, 1], 100.0)), Some(50.0));
    assert_eq!(
        total(Group::all_or_nothing(None, &[0, 1], 100.0)),
        Some(0.0)
    );
}
