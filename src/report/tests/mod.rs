//! Tests of the formats through their public functions, on reports built here.

mod data_formats;
mod hostile_text;
mod large;
mod pages;
mod snapshots;
mod terminal;

use super::{ReportFormat, Verbosity};
use crate::model::*;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

fn run() -> ReportKind {
    ReportKind::Run
}

fn grade() -> ReportKind {
    ReportKind::Grade(Box::default())
}

fn verify() -> ReportKind {
    ReportKind::Verify(VerifySummary {
        problems: 1,
        ..VerifySummary::default()
    })
}

fn render(format: ReportFormat, kind: ReportKind, results: &[SubmissionResult]) -> String {
    render_report(
        format,
        Verbosity::Normal,
        &Report::new(kind, results.to_vec()),
    )
}

fn render_report(format: ReportFormat, verbosity: Verbosity, report: &Report) -> String {
    let mut out = Vec::new();
    super::write(format, report, verbosity, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Returns the table without colours, and asserts that it fits in 80 columns.
fn table(kind: ReportKind, verbosity: Verbosity, results: &[SubmissionResult]) -> String {
    let report = Report::new(kind, results.to_vec());
    let coloured = render_report(ReportFormat::Table, verbosity, &report);
    let text = anstream::adapter::strip_str(&coloured).to_string();
    for line in text.lines().filter(|line| !line.starts_with("  Re-run:")) {
        assert!(line.width() <= 80, "too wide: {line}");
    }
    text
}

fn case(name: &str, verdict: Verdict) -> CaseResult {
    CaseResult {
        run: Some(RunStats {
            termination: Termination::Exited,
            cpu: Duration::from_micros(1500),
            wall: Duration::from_millis(2),
            memory_kib: 3072,
        }),
        ..CaseResult::not_run(name, verdict, "")
    }
}

/// The middle one of the three pieces is marked.
fn diff_row(side: DiffSide, line: u64, pieces: [&str; 3]) -> DiffRow {
    let span = |(index, text): (usize, &str)| DiffSpan {
        text: text.to_owned(),
        marked: index == 1 && side != DiffSide::Both,
    };
    let spans = pieces.into_iter().enumerate().map(span).collect();
    DiffRow { side, line, spans }
}

fn wrong_case(name: &str) -> CaseResult {
    let rows = vec![
        diff_row(DiffSide::Expected, 1, ["지뢰", "*", "1"]),
        diff_row(DiffSide::Actual, 1, ["지뢰", "밭", "1"]),
        diff_row(DiffSide::Both, 2, ["**", "", ""]),
    ];
    let detail = FailureDetail {
        difference: Some(OutputDiff {
            line: 1,
            column: 3,
            rows,
        }),
        input: Some("the input\n".into()),
        rerun: Some(format!("minejudge run cases --case {name}")),
        ..FailureDetail::default()
    };
    CaseResult {
        message: "line 1, column 3: expected `*`".into(),
        detail: Some(Box::new(detail)),
        ..case(name, Verdict::WrongAnswer)
    }
}

fn judged(submission: &str, problem: &str, cases: Vec<CaseResult>) -> SubmissionResult {
    let failure = cases.iter().map(|c| c.verdict).find(|v| v.is_failure());
    let verdict = failure.unwrap_or(Verdict::Accepted);
    let mut result = SubmissionResult::empty(submission, problem, verdict, 100.0);
    result.program.language = Some("cpp".into());
    result.program.isolation = IsolationKind::Sandbox;
    result.cases = cases;
    let share = result.count(Verdict::Accepted) as f64 / result.cases.len() as f64;
    result.score = (verdict != Verdict::JudgeError).then_some(100.0 * share);
    result
}

fn unjudged(submission: &str, problem: &str, verdict: Verdict, message: &str) -> SubmissionResult {
    SubmissionResult {
        message: message.into(),
        ..SubmissionResult::empty(submission, problem, verdict, 100.0)
    }
}

/// Three students on two problems, with a late WA, a JE, a CE and a MISSING among them.
fn small_class() -> Vec<SubmissionResult> {
    let right = || vec![case("1", Verdict::Accepted), case("2", Verdict::Accepted)];
    let mut late = judged(
        "학생하나",
        "mines",
        vec![case("1", Verdict::Accepted), wrong_case("2")],
    );
    late.late = true;
    late.student_id = Some("2024001".into());
    vec![
        late,
        judged("학생하나", "clicks", right()),
        judged("student-02", "mines", right()),
        unjudged(
            "student-02",
            "clicks",
            Verdict::JudgeError,
            "two candidates:\na.py\nb.py",
        ),
        unjudged(
            "student-03",
            "mines",
            Verdict::CompileError,
            "a.cpp:1: error\n  int x\n",
        ),
        unjudged("student-03", "clicks", Verdict::Missing, ""),
    ]
}

#[test]
fn a_closed_pipe_is_reported_as_such_by_every_format() {
    struct Closed;
    impl std::io::Write for Closed {
        fn write(&mut self, _: &[u8]) -> std::io::Result<usize> {
            Err(std::io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    // The first report fits in the write buffers, and the second does not.
    for cases in [1, 1000] {
        let report = Report::new(run(), vec![judged("a", "p", vec![wrong_case("1"); cases])]);
        for format in ReportFormat::ALL
            .into_iter()
            .filter(|format| !format.is_upload())
        {
            let error = super::write(format, &report, Verbosity::Normal, &mut Closed).unwrap_err();
            assert_eq!(error.kind(), std::io::ErrorKind::BrokenPipe, "{format:?}");
        }
    }
}

#[test]
fn extensions_name_formats_in_any_letter_case() {
    assert_eq!(
        ReportFormat::from_extension("XML"),
        Some(ReportFormat::Junit)
    );
    assert_eq!(
        ReportFormat::from_extension("json"),
        Some(ReportFormat::Json)
    );
    assert_eq!(ReportFormat::from_extension("txt"), None);
}
