//! Checks a case's assertions: a pattern in the output, text on standard error, and written files.

use super::comparison::{answer_text, compare_with, mismatch_judgement, text_of};
use super::execute::RunWithOutput;
use super::output::{AnswerFile, ProgramOutput};
use super::setup::unreadable;
use super::verdict::Judgement;
use crate::compare::{CompareMode, CompareRules, OutputSearchMismatch, lowercase};
use crate::files::{NamedBlob, text::decoded};
use crate::model::{Fault, Hint, Verdict, last_lines, truncate, visible};
use crate::problem::ExpectedOutput;
use std::io::Read;

/// Fails if the case's own answer does not match its `matches` pattern, since correct programs
/// would then fail too.
pub fn require_consistent(expectation: &ExpectedOutput) -> Result<(), Fault> {
    let (Some(pattern), answer) = (&expectation.matches, &expectation.answer) else {
        return Ok(());
    };
    let regex = pattern
        .regex(expectation.rules.ignore_case)
        .map_err(Fault::Problem)?;
    match !answer.exists() || regex.is_match(&answer_text(answer)?) {
        true => Ok(()),
        false => Err(Fault::Problem(format!(
            "`matches` finds nothing in the answer {}: {pattern}",
            answer.display_path()
        ))),
    }
}

fn check_pattern(
    expectation: &ExpectedOutput,
    output: &ProgramOutput,
) -> Result<Option<Judgement>, Fault> {
    let Some(pattern) = &expectation.matches else {
        return Ok(None);
    };
    let regex = pattern
        .regex(expectation.rules.ignore_case)
        .map_err(Fault::Problem)?;
    let miss = || OutputSearchMismatch {
        message: "nothing in the output matches the pattern".into(),
        looked_for: pattern.to_string(),
        found: None,
    };
    Ok((!regex.is_match(&text_of(output.open()?)?)).then(|| mismatch_judgement(miss(), output)))
}

fn check_stderr(expectation: &ExpectedOutput, executed: &RunWithOutput) -> Option<Judgement> {
    let wanted = expectation.stderr.as_ref()?;
    let plain = |text: &str| match (text.replace("\r\n", "\n"), expectation.rules.ignore_case) {
        (text, true) => lowercase(text.as_bytes()),
        (text, false) => text.into_bytes(),
    };
    let holds_it = |text: &str| memchr::memmem::find(&plain(text), &plain(wanted)).is_some();
    if holds_it(&executed.run.stderr) {
        return None;
    }
    let what = format!(
        "standard error does not contain `{}`",
        truncate(&visible(wanted), 60)
    );
    let mut judgement = Judgement::new(Verdict::WrongAnswer, what);
    judgement.detail.looked_for = Some(truncate(wanted, 2000));
    judgement.detail.stderr = Some(last_lines(&executed.run.stderr).unwrap_or_default());
    judgement.detail.output = executed.output.start();
    if judgement.detail.output.as_deref().is_some_and(holds_it) {
        judgement.detail.hints.push(Hint::PrintedToStdout);
    }
    Some(judgement)
}

/// Compares a file that the program wrote with its expected content. The whole file is compared,
/// even if the case compares only selected text of standard output, such as its numbers.
pub fn compare_written(
    wanted: &NamedBlob,
    written: &ProgramOutput,
    rules: &CompareRules,
) -> Result<Option<Judgement>, Fault> {
    let mut start = Vec::new();
    let read =
        (wanted.blob.open()).and_then(|file| decoded(file).take(8192).read_to_end(&mut start));
    read.map_err(|error| unreadable(&wanted.blob, error))?;
    let rules = match rules.mode {
        _ if start.contains(&0) => CompareRules {
            mode: CompareMode::Exact,
            ..CompareRules::default()
        },
        CompareMode::Numbers | CompareMode::Contains | CompareMode::Unordered => CompareRules {
            mode: CompareMode::Lines,
            extract: None,
            ..*rules
        },
        _ => CompareRules {
            extract: None,
            ..*rules
        },
    };
    let answer = AnswerFile {
        blob: wanted.blob.clone(),
        is_text: rules.reads_text(),
    };
    let mut judgement = compare_with(&answer, written, &rules)?;
    judgement.message = format!("the file {}, {}", wanted.name, judgement.message);
    if let Some(cause) = &mut judgement.cause {
        cause.text = format!("In {}: {}", wanted.name, cause.text);
    }
    Ok(judgement.verdict.is_failure().then_some(judgement))
}

/// Returns the failure for the first assertion that the run does not meet.
pub fn unmet(
    expectation: &ExpectedOutput,
    executed: &RunWithOutput,
) -> Result<Option<Judgement>, Fault> {
    if let Some(judgement) = check_pattern(expectation, &executed.output)?
        .or_else(|| check_stderr(expectation, executed))
    {
        return Ok(Some(judgement));
    }
    for (wanted, written) in expectation.writes.iter().zip(&executed.written) {
        let judgement = match written {
            Some(written) => compare_written(wanted, written, &expectation.rules)?,
            None => Some(executed.lacks_file(&wanted.name, &wanted.blob)),
        };
        if judgement.is_some() {
            return Ok(judgement);
        }
    }
    Ok(None)
}
