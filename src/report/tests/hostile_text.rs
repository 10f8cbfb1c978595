//! Puts text that looks like a spreadsheet formula, markup or a terminal control sequence into
//! every field that users control, and checks that each format escapes it.

use super::*;
use crate::{
    model::{
        AttentionItem, CasePreview, DuplicateGroup, FilePreview, GroupResult, MarkComment,
        RubricScore, ScoreAdjustment, ScoreChange, SourceText,
    },
    report::feedback_pages,
};

/// Harmless text to compare with `HOSTILE`. It has the same number of lines and is also long,
/// because pages add markup for long names and for each line.
const PLAIN: &str = "plain words\nin three\nlines";
const HOSTILE: &str = "=1+1</script><script>\"'><evil>]]>&amp;\x1b[5m\0\u{ffff}\u{9b}\u{202e}\r\
                       \n```\n# evil | a\\|b `[evil](x)`";

fn report_of(text: &str) -> Report {
    let some = || Some(text.to_owned());
    let rows = vec![diff_row(DiffSide::Actual, 1, [text; 3])];
    let detail = FailureDetail {
        looked_for: Some(text.into()),
        found: Some(text.into()),
        command: Some(text.into()),
        command_kind: Default::default(),
        files: Some(text.into()),
        file_excerpts: vec![crate::model::CaseFileExcerpt {
            name: some(),
            text: text.into(),
            cut_from: None,
        }],
        difference: Some(OutputDiff {
            line: 1,
            column: 1,
            rows,
        }),
        test_report: some(),
        tally: some(),
        input: some(),
        output: some(),
        stderr: some(),
        dialogue: some(),
        hints: vec![Hint::BlockedSystemCalls(text.into())],
        rerun: some(),
    };
    let case = |verdict| CaseResult {
        message: text.into(),
        detail: Some(Box::new(detail.clone())),
        ..case(text, verdict)
    };
    let verdicts = [
        Verdict::JudgeError,
        Verdict::WrongAnswer,
        Verdict::Accepted,
        Verdict::Skipped,
    ];
    let result = SubmissionResult {
        student_id: some(),
        adjusted: Some(ScoreAdjustment {
            judged_score: Some(1.0),
            comments: [None, some()]
                .map(|file| MarkComment {
                    text: text.into(),
                    change: Some(-1.0),
                    line: file.as_ref().map(|_| 1),
                    file,
                })
                .into(),
            markers: [text.into()].into(),
            steps: vec![text.into()],
        }),
        rubric: vec![RubricScore {
            name: text.into(),
            points: 2.0,
            description: text.into(),
            score: Some(1.0),
        }],
        message: text.into(),
        groups: vec![GroupResult {
            name: text.into(),
            verdict: Verdict::Accepted,
            score: Some(0.0),
            max_score: 1.0,
            hidden: false,
            message: text.into(),
        }],
        program: ProgramInfo {
            language: some(),
            notes: vec![text.into()],
            sources: vec![SourceText {
                name: text.into(),
                text: text.into(),
            }],
            ..ProgramInfo::default()
        },
        ..judged(text, text, verdicts.map(case).to_vec())
    };
    let review = ClassFindings {
        needs_you: vec![AttentionItem {
            submission: some(),
            problem: some(),
            message: format!("{text}?"),
            adjustment: Some(format!("student\n{text}")),
        }],
        changes: Some(vec![ScoreChange {
            submission: text.into(),
            problem: text.into(),
            before: None,
            after: Some(1.0),
            cases: Vec::new(),
            reason: text.into(),
        }]),
        copies: vec![DuplicateGroup {
            problem: text.into(),
            students: vec![text.into(); 2],
        }],
        ..ClassFindings::default()
    };
    Report {
        kind: ReportKind::Grade(Box::new(review)),
        case_previews: vec![CasePreview {
            problem: text.into(),
            name: text.into(),
            hidden: false,
            command: Some(text.into()),
            assertions: vec![text.into()],
            files: vec![text.into()],
            input: FilePreview::Whole(text.into()),
            answer: Some(FilePreview::Unreadable {
                reason: text.into(),
            }),
        }],
        results: vec![result],
        warnings: vec![Warning::General(text.into())],
    }
}

fn in_every_view(format: ReportFormat, text: &str) -> [String; 3] {
    let report = report_of(text);
    [run(), report.kind.clone(), verify()].map(|kind| {
        render_report(
            format,
            Verbosity::Verbose,
            &Report {
                kind,
                ..report.clone()
            },
        )
    })
}

#[test]
fn no_format_lets_a_control_character_through() {
    for format in ReportFormat::ALL
        .into_iter()
        .filter(|format| !format.is_upload())
    {
        for text in in_every_view(format, HOSTILE) {
            assert!(text.contains("=1+1"), "{format:?}");
            assert!(
                !text.contains("\x1b[5m") && !text.contains(['\0', '\u{9b}']),
                "{format:?}"
            );
            let is_raw = format == ReportFormat::Json;
            assert_eq!(
                text.contains(['\u{ffff}', '\u{202e}']),
                is_raw,
                "{format:?}"
            );
        }
    }
}

#[test]
fn the_table_fits_whatever_the_names_hold() {
    for text in [
        "",
        "\n",
        HOSTILE,
        &"넓".repeat(300),
        &"\t\u{301}".repeat(300),
    ] {
        let mut results = report_of(text).results;
        // Diff rows are cut to size when they are made, so the table does not wrap them.
        for case in &mut results[0].cases {
            case.detail.as_mut().unwrap().difference = None;
        }
        for kind in [run(), grade(), verify()] {
            assert!(table(kind, Verbosity::Verbose, &results).contains("JE"));
        }
    }
}

#[test]
fn json_gives_the_text_back_unchanged() {
    let [text, ..] = in_every_view(ReportFormat::Json, HOSTILE);
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(report["results"][0]["submission"], HOSTILE);
}

#[test]
fn junit_stays_well_formed() {
    let [text, ..] = in_every_view(ReportFormat::Junit, HOSTILE);
    let document = roxmltree::Document::parse(&text).unwrap();
    let mut cases = document
        .descendants()
        .filter(|n| n.has_tag_name("testcase"));
    let name = cases.next().unwrap().attribute("name").unwrap();
    assert!(name.starts_with("=1+1</script><script>\"'><evil>]]>&amp;\\x1B[5m\\x00<U+FFFF>"));
    assert_eq!(cases.count(), 3);
}

#[test]
fn no_cell_is_a_formula() {
    for formula in [
        HOSTILE,
        "+1+1",
        "-1+1",
        "@SUM(1+1)",
        " =1+1",
        "\t=1+1",
        "\n=1+1",
        "＝1+1",
    ] {
        for text in in_every_view(ReportFormat::Csv, formula) {
            let mut reader = csv::ReaderBuilder::new();
            let rows = reader.has_headers(false).from_reader(text.as_bytes());
            let rows: Vec<_> = rows.into_records().map(Result::unwrap).collect();
            let cells: Vec<_> = rows
                .iter()
                .flatten()
                .filter(|c| c.contains("1+1"))
                .collect();
            assert!(
                cells.len() >= 4 && cells.iter().all(|c| c.starts_with('\'')),
                "{cells:?}"
            );
        }
    }
}

#[test]
fn pages_gain_no_tag_or_quote() {
    let pages = |text| {
        let feedback: Vec<_> = feedback_pages(&report_of(text), Audience::Student)
            .map(|page| page.1)
            .collect();
        in_every_view(ReportFormat::Html, text)
            .into_iter()
            .chain(feedback)
    };
    // Text between backticks is shown as code, which is the only markup that a text may add.
    let markup = |page: &str| {
        let page = page.replace("<code>", "").replace("</code>", "");
        page.matches(['<', '>', '"', '\'']).collect::<String>()
    };
    for (hostile, plain) in pages(HOSTILE).zip(pages(PLAIN)) {
        assert_eq!(markup(&hostile), markup(&plain));
    }
}

/// Returns the Markdown without its code spans and code blocks. Each of those starts and ends with
/// the same number of backticks.
fn outside_code(markdown: &str) -> String {
    let (mut outside, mut opener) = (Vec::new(), None);
    for run in markdown
        .as_bytes()
        .chunk_by(|a, b| (*a == b'`') == (*b == b'`'))
    {
        match opener {
            None if run[0] == b'`' => opener = Some(run),
            None => outside.extend(run),
            Some(ticks) if ticks == run => opener = None,
            Some(_) => {}
        }
    }
    String::from_utf8(outside).unwrap()
}

#[test]
fn markdown_keeps_the_text_inside_code_and_inside_its_cell() {
    let plain = in_every_view(ReportFormat::Markdown, "plain");
    let cell_ends = |text: &str| -> Vec<_> {
        let rows = text.lines().filter(|line| line.starts_with('|'));
        rows.map(|row| row.replace(r"\|", "").matches('|').count())
            .collect()
    };
    for (hostile, plain) in in_every_view(ReportFormat::Markdown, HOSTILE)
        .iter()
        .zip(&plain)
    {
        assert_eq!(outside_code(hostile), outside_code(plain));
        assert_eq!(cell_ends(hostile), cell_ends(plain));
    }
}
