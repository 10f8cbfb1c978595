//! Reads the start of each case's input and answer, for the teacher's page and for a server's samples.

use crate::files::{Blob, text::decoded};
use crate::model::{CasePreview, FilePreview};
use crate::problem::{Case, ExpectedOutput, Problem};
use std::io::{self, Read};

/// All previews together get this many bytes, so that the page stays small however many cases there
/// are.
const BYTES_FOR_ALL: usize = 2 << 20;
const MAX_BYTES_EACH: usize = 16 << 10;
const MIN_BYTES_EACH: usize = 256;

pub fn case_previews(problems: &[Problem]) -> Vec<CasePreview> {
    let cases = problems.iter().flat_map(|problem| {
        let cases = problem.selected_cases();
        cases.map(move |case| (problem, case))
    });
    let cases: Vec<_> = cases.collect();
    let share = BYTES_FOR_ALL / (2 * cases.len()).max(1);
    let max_bytes = share.clamp(MIN_BYTES_EACH, MAX_BYTES_EACH);
    cases
        .into_iter()
        .map(|(problem, case)| case_preview(problem, case, max_bytes))
        .collect()
}

/// Returns the preview of one case, with at most `max_bytes` of its input and of its answer.
pub fn case_preview(problem: &Problem, case: &Case, max_bytes: usize) -> CasePreview {
    let start = |blob| {
        start_of(blob, max_bytes).unwrap_or_else(|error| FilePreview::Unreadable {
            reason: error.to_string(),
        })
    };
    let files = case.invocation.files.iter();
    CasePreview {
        problem: problem.spec.name.clone(),
        name: case.name.clone(),
        hidden: case.hidden,
        command: case.invocation.command_line("program"),
        assertions: match &case.invocation.test {
            Some(test) => vec![format!("a passed test in {}", test.file)],
            None => assertions(&case.expectation),
        },
        files: files.map(|file| file.name.clone()).collect(),
        input: start(case.input()),
        answer: (case.answer().exists() && case.invocation.test.is_none())
            .then(|| start(case.answer())),
    }
}

fn assertions(expectation: &ExpectedOutput) -> Vec<String> {
    let exit = expectation.exit.map(|exit| exit.to_string());
    let matches =
        (expectation.matches.iter()).map(|pattern| format!("output that matches {pattern}"));
    let stderr =
        (expectation.stderr.iter()).map(|text| format!("standard error that contains {text}"));
    let writes = (expectation.writes.iter()).map(|file| format!("the file {}", file.name));
    exit.into_iter()
        .chain(matches)
        .chain(stderr)
        .chain(writes)
        .collect()
}

fn start_of(blob: &Blob, max_bytes: usize) -> io::Result<FilePreview> {
    let mut bytes = Vec::new();
    let mut text = decoded(blob.open()?).take(max_bytes as u64 + 1);
    text.read_to_end(&mut bytes)?;
    let mut text = String::from_utf8_lossy(&bytes).into_owned();
    if bytes.len() <= max_bytes {
        return Ok(FilePreview::Whole(text));
    }
    // Cutting the text may have split the last UTF-8 character, so that character is removed.
    text.pop();
    let size = blob.size();
    Ok(FilePreview::Cut { text, size })
}
