//! Recognises a function that returns nothing, where the problem's own driver prints its value.

use crate::compare::{CompareRules, cause::read_if_short, compare};
use crate::judge::output::{AnswerFile, ProgramOutput};
use crate::judge::run::ProgramRun;
use crate::model::{CauseKind, FailureCause};
use std::io;

/// Returns a cause if the wrong `output` is the language's word for no value, either alone or after
/// the right answer.
pub fn of_returned_nothing(
    run: &ProgramRun,
    answer: &AnswerFile,
    output: &ProgramOutput,
    rules: &CompareRules,
) -> io::Result<Option<FailureCause>> {
    let word = run.program.language.description().nothing_value;
    let Some(word) = word.filter(|_| run.has_test_code()) else {
        return Ok(None);
    };
    let output = read_if_short(output.open()?)?.unwrap_or_default();
    let before = output.trim_ascii_end().strip_suffix(word.as_bytes());
    let Some(before) = before.filter(|text| text.is_empty() || text.ends_with(b"\n")) else {
        return Ok(None);
    };
    // A driver may send what the function prints to standard error.
    let printed = if before.is_empty() {
        run.stderr.as_bytes()
    } else {
        before
    };
    let has_printed_answer =
        !printed.is_empty() && compare(answer.open()?, printed, rules)?.is_none();
    let text = match (has_printed_answer, before.is_empty()) {
        (true, _) => format!(
            "It prints the right answer, but returns nothing, so the tests get `{word}`. Give the result with `return`."
        ),
        (false, true) => format!(
            "The tests get `{word}` from your code, which is the value of a function that returns nothing."
        ),
        (false, false) => return Ok(None),
    };
    Ok(Some(FailureCause::new(CauseKind::ReturnsNothing, text)))
}
