//! Compares the output of a program that ended normally with the answer.

use super::hints;
use super::output::{AnswerFile, ProgramOutput};
use super::setup::unreadable;
use super::verdict::Judgement;
use crate::compare::{
    self, CompareRules, Mismatch, OutputSearchMismatch, OutputSearcher, TextOpener,
    ToleratedIntegerMismatch, cause,
};
use crate::files::{Blob, Digest, text::copy_normalized};
use crate::model::{CauseKind, FailureCause, Fault, Hint, Verdict};
use std::io::{self, BufRead, BufReader, Read};

fn without_bom<'a>(bytes: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut reader = BufReader::with_capacity(16, bytes);
    if reader.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        reader.consume(3);
    }
    Ok(Box::new(reader))
}

/// Reads the whole text, with its line ends changed to LF.
pub fn text_of(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    copy_normalized(bytes, &mut text).map(|()| text)
}

pub fn answer_text(answer: &Blob) -> Result<Vec<u8>, Fault> {
    (answer.open().and_then(text_of)).map_err(|error| unreadable(answer, error))
}

/// Returns the matcher for a mode that compares only selected text of the output, such as its
/// numbers. If the answer has no such text, that is a fault in the problem.
pub fn selective_matcher<'a>(
    answer: &Blob,
    rules: &'a CompareRules,
) -> Result<OutputSearcher<'a>, Fault> {
    let unusable = |why| {
        Fault::Problem(format!(
            "the answer in {} tests nothing: {why}",
            answer.display_path()
        ))
    };
    OutputSearcher::new(answer_text(answer)?, rules).map_err(unusable)
}

pub fn mismatch_judgement(miss: OutputSearchMismatch, output: &ProgramOutput) -> Judgement {
    let mut judgement = Judgement::new(Verdict::WrongAnswer, miss.message);
    judgement.detail.looked_for = Some(miss.looked_for);
    judgement.detail.found = miss.found;
    judgement.detail.output = Some(output.start().unwrap_or_default());
    judgement
}

fn accepted(forgiven: Option<ToleratedIntegerMismatch>) -> Judgement {
    let mut judgement = Judgement::new(Verdict::Accepted, "");
    if let Some(ToleratedIntegerMismatch { expected, actual }) = forgiven {
        judgement.message = format!("the tolerance accepts {actual} for the integer {expected}");
        judgement.has_wrong_integer = true;
    }
    judgement
}

pub fn compare_selectively(
    matcher: &OutputSearcher,
    output: &ProgramOutput,
) -> Result<Judgement, Fault> {
    let text = text_of(output.open()?)?;
    let Some(miss) = matcher.mismatch(&text).map_err(Fault::Problem)? else {
        return Ok(accepted(matcher.wrong_integer(&text)));
    };
    let mut judgement = mismatch_judgement(miss, output);
    if text.len() <= cause::MAX_BYTES {
        let (found, hint) = matcher.cause(&text);
        judgement.cause = found;
        judgement.detail.hints.extend(hint.map(Hint::Tolerance));
        let values = matcher
            .values(&text)
            .filter(|[_, values]| !values.is_empty());
        judgement.output = values.map(|[_, values]| Digest::of_bytes(&values));
    }
    Ok(judgement)
}

/// Adds the output's digest to a rejecting judgement, and also a cause if the output is empty. This
/// applies whether the built-in comparison or a checker rejected the output.
pub fn note_output(judgement: &mut Judgement, output: &ProgramOutput) -> io::Result<()> {
    if matches!(
        judgement.verdict,
        Verdict::WrongAnswer | Verdict::PresentationError
    ) {
        if judgement.output.is_none() {
            judgement.output = Some(Digest::of_stream(output.open()?)?);
        }
        if judgement.cause.is_none() && output.open()?.read(&mut [0])? == 0 {
            judgement.cause = Some(cause::no_output(b"", b""));
        }
    }
    Ok(())
}

/// Rewords the cause of an empty output if the program printed the answer to standard error.
pub fn note_wrong_stream(
    cause: &mut FailureCause,
    answer: &AnswerFile,
    stderr: &str,
    rules: &CompareRules,
) -> io::Result<()> {
    if cause.kind == CauseKind::NoOutput
        && compare::compare(answer.open()?, stderr.as_bytes(), rules)?.is_none()
    {
        cause.text =
            "It prints the right answer, but on standard error; print it on standard output."
                .into();
    }
    Ok(())
}

fn add_cause<'a>(
    judgement: &mut Judgement,
    [expected, actual]: [TextOpener<'a>; 2],
    mismatch: Mismatch,
    rules: &CompareRules,
) -> io::Result<()> {
    let Some((answer, output)) =
        cause::read_if_short(expected()?)?.zip(cause::read_if_short(actual()?)?)
    else {
        judgement.cause = cause::of_mismatch(expected, actual, mismatch)?;
        return Ok(());
    };
    judgement.cause = cause::of_output(&answer, &output, rules);
    if mismatch.layout_only {
        // The output's tokens are right, so only a cause about white space can be true.
        let found = judgement
            .cause
            .take()
            .filter(|cause| cause.kind == CauseKind::WhiteSpace);
        judgement.cause = found.or(cause::of_mismatch(expected, actual, mismatch)?);
        return Ok(());
    }
    let passes = |rules: &CompareRules| {
        let mut forgiven = None;
        let compared =
            compare::compare_tracking_integers(&answer[..], &output[..], rules, &mut forgiven);
        matches!(compared, Ok(None)) && forgiven.is_none()
    };
    let hint = cause::tolerance_hint(&answer, rules, passes);
    judgement.detail.hints.extend(hint.map(Hint::Tolerance));
    Ok(())
}

pub fn compare_with(
    answer: &AnswerFile,
    output: &ProgramOutput,
    rules: &CompareRules,
) -> io::Result<Judgement> {
    compare_texts(&|| answer.open(), answer.is_text, output, rules)
}

pub fn compare_texts<'a>(
    expected: TextOpener<'a>,
    is_text: bool,
    output: &'a ProgramOutput,
    rules: &CompareRules,
) -> io::Result<Judgement> {
    let expected: TextOpener = &|| expected();
    let actual: TextOpener = &|| {
        if is_text {
            without_bom(output.open()?)
        } else {
            output.open()
        }
    };
    let mut forgiven = None;
    let Some(mismatch) =
        compare::compare_tracking_integers(expected()?, actual()?, rules, &mut forgiven)?
    else {
        return Ok(accepted(forgiven));
    };
    let (message, difference) = compare::explain(expected, actual, mismatch, rules)?;
    let verdict = if mismatch.layout_only {
        Verdict::PresentationError
    } else {
        Verdict::WrongAnswer
    };
    let mut judgement = Judgement::new(verdict, message);
    judgement.detail.difference = Some(difference);
    judgement.detail.tally = compare::tally(expected()?, actual()?, rules)?;
    let mut start = Vec::new();
    expected()?.take(4096).read_to_end(&mut start)?;
    judgement.detail.hints = hints::about_answer(&start, is_text);
    add_cause(&mut judgement, [expected, actual], mismatch, rules)?;
    Ok(judgement)
}
