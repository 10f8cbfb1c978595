//! The teacher's page for 1,000 students on the shipped problems, from made-up results.

use super::*;
use crate::model::{CasePreview, FilePreview, SourceText};
use std::{fs, path::Path};

const STUDENTS: usize = 1000;
const SOLUTIONS: [&str; 3] = ["solution.cpp", "Solution.java", "solution.py"];

/// Returns letters that differ for every `seed`, and that do not compress well.
fn letters(seed: impl std::fmt::Debug, count: usize) -> String {
    let hash = blake3::hash(format!("{seed:?}").as_bytes());
    let bytes = hash.as_bytes().iter().take(count);
    bytes.map(|byte| char::from(b'a' + byte % 26)).collect()
}

fn case_previews(folder: &Path, problem: &str) -> Vec<CasePreview> {
    let start = |path: &Path| {
        let mut text = fs::read_to_string(path).unwrap();
        let size = text.len() as u64;
        text.truncate(16 << 10);
        FilePreview::Cut { text, size }
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let entries = entries.into_iter().map(Result::unwrap);
    let inputs = entries.filter(|entry| entry.file_name() == "input.txt");
    let texts = inputs.map(|input| CasePreview {
        problem: problem.into(),
        name: (input.relative_path().parent().unwrap().display()).to_string(),
        hidden: false,
        command: None,
        assertions: Vec::new(),
        files: Vec::new(),
        input: start(input.path()),
        answer: Some(start(&input.path().with_file_name("expected.txt"))),
    });
    texts.collect()
}

/// Returns a shipped solution with a different comment on every line for each student.
fn source(folder: &Path, student: usize) -> SourceText {
    let name = SOLUTIONS[student % SOLUTIONS.len()];
    let text = fs::read_to_string(folder.join("submissions/accepted").join(name)).unwrap();
    let sign = if name.ends_with(".py") { "#" } else { "//" };
    let lines = text.lines().map(|line| {
        let comment = letters((student, line), 24);
        format!("{line} {sign} {comment}\n")
    });
    SourceText {
        name: name.into(),
        text: lines.collect::<String>().into(),
    }
}

fn failure(text: &CasePreview, student: usize) -> CaseResult {
    let row = |(line, side)| {
        diff_row(
            side,
            line,
            [&letters((student, &text.name, line), 20); 3].map(String::as_str),
        )
    };
    let sides = [
        DiffSide::Both,
        DiffSide::Expected,
        DiffSide::Actual,
        DiffSide::Both,
    ];
    let mut case = wrong_case(&text.name);
    let detail = case.detail.as_mut().unwrap();
    detail.difference.as_mut().unwrap().rows = (1..).zip(sides).map(row).collect();
    detail.input = match &text.input {
        FilePreview::Cut { text, size: ..1024 } => Some(text.clone()),
        _ => None,
    };
    case
}

#[test]
#[ignore = "slow; .ci/run runs it, and opens the page that it leaves in $LARGE_PAGE"]
fn the_page_for_a_thousand_students_stays_under_15_mb() {
    let problems = ["boj-4396", "swea-1868"].map(|name| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("cases")
            .join(name);
        (name, case_previews(&folder, name), folder)
    });
    let mut report = Report::new(grade(), Vec::new());
    for student in 0..STUDENTS {
        let name = format!("{}, {}", letters(student, 8), letters(!student, 6));
        for (number, (problem, texts, folder)) in problems.iter().enumerate() {
            // A third of the programs fail, each on half of the cases.
            let fails = (student / SOLUTIONS.len() + number).is_multiple_of(3);
            let cases = texts.iter().enumerate().map(|(at, text)| CaseResult {
                run: Some(RunStats {
                    termination: Termination::Exited,
                    cpu: Duration::from_micros((student * 31 + at * 17) as u64 % 977 * 100),
                    wall: Duration::from_millis(100),
                    memory_kib: 3000 + (student * at) as u64 % 9000,
                }),
                ..match fails && (student + at).is_multiple_of(2) {
                    true => failure(text, student),
                    false => case(&text.name, Verdict::Accepted),
                }
            });
            let mut result = judged(&name, problem, cases.collect());
            result.student_id = Some((20_260_000 + student).to_string());
            result.program.sources = vec![source(folder, student)];
            report.results.push(result);
        }
    }
    report.case_previews = problems.into_iter().flat_map(|problem| problem.1).collect();
    let page = render_report(ReportFormat::Html, Verbosity::Normal, &report);
    assert!(page.len() < 15_000_000, "{} bytes", page.len());
    if let Some(path) = std::env::var_os("LARGE_PAGE") {
        fs::write(path, page).unwrap();
    }
}
