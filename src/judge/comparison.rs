//! Compares the output of a program that ended normally with the answer.

use super::hints;
use super::output::{Answer, Output};
use super::setup::unreadable;
use super::verdict::Ruling;
use crate::compare::{
    self, CompareRules, Mismatch, Miss, Open, SelectiveMatcher, WrongInteger, cause,
};
use crate::files::{Blob, Digest, text::copy_normalized};
use crate::model::{Cause, CauseKind, Fault, Hint, Verdict};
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

/// Returns the matcher for a comparison of only parts of the output. It is the problem's fault if
/// the answer has no such parts.
pub fn sought<'a>(answer: &Blob, rules: &'a CompareRules) -> Result<SelectiveMatcher<'a>, Fault> {
    let unusable = |why| {
        Fault::Problem(format!(
            "the answer in {} tests nothing: {why}",
            answer.shown()
        ))
    };
    SelectiveMatcher::new(answer_text(answer)?, rules).map_err(unusable)
}

pub fn ruling_on(miss: Miss, output: &Output) -> Ruling {
    let mut ruling = Ruling::new(Verdict::WrongAnswer, miss.message);
    ruling.detail.looked_for = Some(miss.looked_for);
    ruling.detail.found = miss.found;
    ruling.detail.output = Some(output.start().unwrap_or_default());
    ruling
}

fn accepted(forgiven: Option<WrongInteger>) -> Ruling {
    let mut ruling = Ruling::new(Verdict::Accepted, "");
    if let Some(WrongInteger { expected, actual }) = forgiven {
        ruling.message = format!("the tolerance accepts {actual} for the integer {expected}");
        ruling.has_wrong_integer = true;
    }
    ruling
}

pub fn compare_selectively(sought: &SelectiveMatcher, output: &Output) -> Result<Ruling, Fault> {
    let text = text_of(output.open()?)?;
    let Some(miss) = sought.miss(&text).map_err(Fault::Problem)? else {
        return Ok(accepted(sought.wrong_integer(&text)));
    };
    let mut ruling = ruling_on(miss, output);
    if text.len() <= cause::MAX_BYTES {
        let (found, hint) = sought.cause(&text);
        ruling.cause = found;
        ruling.detail.hints.extend(hint.map(Hint::Tolerance));
        let values = sought
            .values(&text)
            .filter(|[_, values]| !values.is_empty());
        ruling.output = values.map(|[_, values]| Digest::of_bytes(&values));
    }
    Ok(ruling)
}

/// Adds the output's digest to a rejection, and a cause if the output is empty. This applies
/// whether a comparison or a checker rejected it.
pub fn note_output(ruling: &mut Ruling, output: &Output) -> io::Result<()> {
    if matches!(
        ruling.verdict,
        Verdict::WrongAnswer | Verdict::PresentationError
    ) {
        if ruling.output.is_none() {
            ruling.output = Some(Digest::of_stream(output.open()?)?);
        }
        if ruling.cause.is_none() && output.open()?.read(&mut [0])? == 0 {
            ruling.cause = Some(cause::no_output(b""));
        }
    }
    Ok(())
}

/// Rewords the cause of an empty output if the program printed the answer to standard error.
pub fn note_wrong_stream(
    cause: &mut Cause,
    answer: &Answer,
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
    ruling: &mut Ruling,
    [expected, actual]: [Open<'a>; 2],
    mismatch: Mismatch,
    rules: &CompareRules,
) -> io::Result<()> {
    let Some((answer, output)) = cause::read_short(expected()?)?.zip(cause::read_short(actual()?)?)
    else {
        ruling.cause = cause::of_mismatch(expected, actual, mismatch)?;
        return Ok(());
    };
    ruling.cause = cause::of_output(&answer, &output, rules);
    if mismatch.layout_only {
        // Its tokens are right, so only a cause about white space can be true.
        let found = ruling
            .cause
            .take()
            .filter(|cause| cause.kind == CauseKind::WhiteSpace);
        ruling.cause = found.or(cause::of_mismatch(expected, actual, mismatch)?);
        return Ok(());
    }
    let passes = |rules: &CompareRules| {
        let mut forgiven = None;
        let compared = compare::compare_noting(&answer[..], &output[..], rules, &mut forgiven);
        matches!(compared, Ok(None)) && forgiven.is_none()
    };
    let hint = cause::tolerance_hint(&answer, rules, passes);
    ruling.detail.hints.extend(hint.map(Hint::Tolerance));
    Ok(())
}

pub fn compare_with(answer: &Answer, output: &Output, rules: &CompareRules) -> io::Result<Ruling> {
    let expected: Open = &|| answer.open();
    let actual: Open = &|| {
        if answer.is_text {
            without_bom(output.open()?)
        } else {
            output.open()
        }
    };
    let mut forgiven = None;
    let Some(mismatch) = compare::compare_noting(expected()?, actual()?, rules, &mut forgiven)?
    else {
        return Ok(accepted(forgiven));
    };
    let (message, difference) = compare::explain(expected, actual, mismatch, rules)?;
    let verdict = if mismatch.layout_only {
        Verdict::PresentationError
    } else {
        Verdict::WrongAnswer
    };
    let mut ruling = Ruling::new(verdict, message);
    ruling.detail.difference = Some(difference);
    ruling.detail.tally = compare::tally(expected()?, actual()?, rules)?;
    let mut start = Vec::new();
    expected()?.take(4096).read_to_end(&mut start)?;
    ruling.detail.hints = hints::about_answer(&start, answer.is_text);
    add_cause(&mut ruling, [expected, actual], mismatch, rules)?;
    Ok(ruling)
}
