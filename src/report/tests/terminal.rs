//! Tests of the terminal output of `run`, `grade` and `verify`.

use super::*;
use unicode_normalization::UnicodeNormalization;

fn numbered(count: usize, make: impl Fn(&str) -> CaseResult) -> Vec<CaseResult> {
    (1..=count).map(|n| make(&format!("case-{n}"))).collect()
}

#[test]
fn a_failure_explains_itself_without_colour() {
    let mut accepted = case("예제", Verdict::Accepted);
    accepted.message = "ok, 2 numbers".into();
    let mut result = judged("a.cpp", "mines", vec![accepted, wrong_case("board")]);
    result.program.isolation = IsolationKind::None;
    let expected = "\
mines: a.cpp (cpp, not isolated)
  Case   Verdict      Time      Memory
  예제   AC         1.5 ms       3 MiB  ok, 2 numbers
  board  WA         1.5 ms       3 MiB

WA board: wrong answer
  line 1, column 3: expected `*`
  - expected  + actual
  - 1 | 지뢰*1
      |     ^
  + 1 | 지뢰밭1
      |     ^^
    2 | **
  Input:
    the input
  Re-run: minejudge run cases --case board

WA: 1 of 2 cases accepted (1 WA), score 50/100
";
    let results = [result];
    assert_eq!(table(run(), Verbosity::Normal, &results), expected);
    let quiet = table(run(), Verbosity::Quiet, &results);
    assert_eq!(quiet, "WA: 1 of 2 cases accepted (1 WA), score 50/100\n");
}

#[test]
fn hangul_aligns_composed_decomposed_and_clipped() {
    let long = "가나다라".repeat(20);
    let names: [String; 4] = [
        "ascii".into(),
        "한글".nfd().collect(),
        long.nfd().collect(),
        long,
    ];
    let cases = names.iter().map(|name| case(name, Verdict::Accepted));
    let text = table(
        run(),
        Verbosity::Normal,
        &[judged("a", "p", cases.collect())],
    );
    let starts = text.lines().filter_map(|line| line.split_once("  AC "));
    let columns: Vec<_> = starts.map(|(name, _)| name.width()).collect();
    assert_eq!(columns, [49; 4]);
}

#[test]
fn only_runs_of_more_than_thirty_fold() {
    let accepted = |count| numbered(count, |name| case(name, Verdict::Accepted));
    let thirty = table(run(), Verbosity::Normal, &[judged("a", "p", accepted(30))]);
    assert_eq!(thirty.matches("case-").count(), 30);

    let mut cases = accepted(31);
    cases[7].run.as_mut().unwrap().cpu = Duration::from_millis(250);
    cases[9].run.as_mut().unwrap().memory_kib = 9 << 10;
    cases.extend(numbered(40, |name| {
        CaseResult::not_run(name, Verdict::Skipped, "")
    }));
    let results = [judged("a", "p", cases)];
    let folded = table(run(), Verbosity::Normal, &results);
    assert!(
        folded.contains("(31 cases accepted)  AC         250 ms       9 MiB"),
        "{folded}"
    );
    assert!(folded.contains("(40 cases not run)") && !folded.contains("case-"));
    let verbose = table(run(), Verbosity::Verbose, &results);
    assert_eq!(verbose.matches("case-").count(), 71);
}

#[test]
fn later_failures_are_counted_but_a_judge_error_is_explained() {
    let mut cases = numbered(8, wrong_case);
    cases.push(CaseResult::not_run(
        "last",
        Verdict::JudgeError,
        "no expected output",
    ));
    let results = [judged("a", "p", cases)];
    let normal = table(run(), Verbosity::Normal, &results);
    assert_eq!(normal.matches("Re-run:").count(), 4);
    assert!(normal.contains("no expected output") && normal.contains("4 more failures; -v"));
    let verbose = table(run(), Verbosity::Verbose, &results);
    assert_eq!(verbose.matches("Re-run:").count(), 8);
}

#[test]
fn prose_wraps_without_loss_and_the_command_stays_whole() {
    let name = "long/".repeat(30);
    let mut failure = wrong_case(&name);
    failure.message = "낱말 ".repeat(60) + &"x".repeat(200);
    let text = table(run(), Verbosity::Normal, &[judged("a", "p", vec![failure])]);
    assert_eq!(text.matches("낱말").count(), 60);
    assert_eq!(text.matches(&"x".repeat(40)).count(), 3);
    assert!(text.contains(&format!("minejudge run cases --case {name}\n")));
}

#[test]
fn wrapping_keeps_hyphenated_words_and_empty_lines_and_adds_none() {
    let (prose, word) = ("a".repeat(70), "b".repeat(77));
    let message = format!("{prose} --time-limit\n\n    {word}");
    let result = unjudged("a", "p", Verdict::CompileError, &message);
    let text = table(run(), Verbosity::Normal, &[result]);
    let expected = format!("  {prose}\n  --time-limit\n  \n  {word}\n");
    assert!(text.contains(&expected), "{text}");
}

#[test]
fn a_class_shows_marks_unknown_totals_and_judge_errors() {
    let expected = "\
Student         ID    mines   clicks  Total
학생하나   2024001  *50  WA  100  AC    150
student-02          100  AC    ?  JE      ?
student-03            0  CE  MISSING      0
* handed in late
? unknown: the judge failed, or not every case was run

Cases that failed most
  1 of 2  mines: 2

JE on clicks, for student-02
  two candidates:
  a.py
  b.py

3 students, 2 problems: mean 75/200, 0 with full marks, 1 without a total
";
    assert_eq!(table(grade(), Verbosity::Normal, &small_class()), expected);
    let verbose = table(grade(), Verbosity::Verbose, &small_class());
    assert!(verbose.contains("a.cpp:1: error") && verbose.contains("지뢰밭"));
}

#[test]
fn many_problems_fit_and_lose_no_mark() {
    for (problems, score, tables) in [(10, 100.0, 1), (10, 95.45, 2), (40, 95.45, 5)] {
        let result = |n| SubmissionResult {
            student_id: Some("2024123456".into()),
            score: Some(score),
            ..judged(
                &"student".repeat(9),
                &format!("problem-{n}"),
                vec![wrong_case("1")],
            )
        };
        let results: Vec<_> = (1..=problems).map(result).collect();
        let text = table(grade(), Verbosity::Normal, &results);
        let marks = text
            .split_whitespace()
            .filter(|word| word.parse() == Ok(score));
        assert_eq!(marks.count(), problems, "{text}");
        assert_eq!(text.matches("Student ").count(), tables, "{text}");
        assert!(text.contains("P10=problem-10"));
    }
}

#[test]
fn the_matrix_has_a_cell_for_each_case_and_no_explanations() {
    let accepted = || numbered(7, |name| case(name, Verdict::Accepted));
    let mut cases = accepted();
    cases[5] = wrong_case("case-6");
    let results = [
        judged("reference", "mines", accepted()),
        judged("wrong_answer/four-way-fill.cpp", "mines", cases),
    ];
    let expected = "\
mines (7 cases)
  Submission                           Slowest  1     6
  reference                      AC     1.5 ms  ..... ..
  wrong_answer/four-way-fill.cpp WA     1.5 ms  ..... W.
  6=case-6

Cells: .=AC  W=WA
2 submissions judged: 1 AC, 1 WA
verified: 1 problem, no fault
";
    assert_eq!(table(verify(), Verbosity::Normal, &results), expected);

    let slow = numbered(200, |name| case(name, Verdict::TimeLimit));
    let wide = table(
        verify(),
        Verbosity::Normal,
        &[judged(&"s".repeat(99), "p", slow)],
    );
    assert_eq!(wide.matches("TTTTT").count(), 40);
}
