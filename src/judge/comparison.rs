//! Compares the output of a program that ended well with the answer.

use super::hints;
use super::output::{Answer, Output};
use super::setup::unreadable;
use super::verdict::Ruling;
use crate::compare::{self, Miss, Open, Rules, Sought};
use crate::files::{Blob, text::copy_normalized};
use crate::model::{Fault, Verdict};
use std::io::{self, BufRead, BufReader, Read};

fn without_bom<'a>(bytes: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut reader = BufReader::with_capacity(16, bytes);
    if reader.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        reader.consume(3);
    }
    Ok(Box::new(reader))
}

/// The whole text, with LF line ends.
pub fn text_of(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    copy_normalized(bytes, &mut text).map(|()| text)
}

pub fn answer_text(answer: &Blob) -> Result<Vec<u8>, Fault> {
    (answer.open().and_then(text_of)).map_err(|error| unreadable(answer, error))
}

/// What a selective comparison looks for. An answer in which that is nothing is at fault.
pub fn sought<'a>(answer: &Blob, rules: &'a Rules) -> Result<Sought<'a>, Fault> {
    let unusable = |why| {
        Fault::Problem(format!(
            "the answer in {} tests nothing: {why}",
            answer.shown()
        ))
    };
    Sought::new(answer_text(answer)?, rules).map_err(unusable)
}

pub fn ruling_on(miss: Miss, output: &Output) -> Ruling {
    let mut ruling = Ruling::new(Verdict::WrongAnswer, miss.message);
    ruling.detail.looked_for = Some(miss.looked_for);
    ruling.detail.found = miss.found;
    ruling.detail.output = Some(output.start().unwrap_or_default());
    ruling
}

pub fn compare_selectively(sought: &Sought, output: &Output) -> Result<Ruling, Fault> {
    Ok(
        match sought
            .miss(&text_of(output.open()?)?)
            .map_err(Fault::Problem)?
        {
            Some(miss) => ruling_on(miss, output),
            None => Ruling::new(Verdict::Accepted, ""),
        },
    )
}

pub fn compare_with(answer: &Answer, output: &Output, rules: &Rules) -> io::Result<Ruling> {
    let expected: Open = &|| answer.open();
    let actual: Open = &|| {
        if answer.is_text {
            without_bom(output.open()?)
        } else {
            output.open()
        }
    };
    let Some(mismatch) = compare::compare(expected()?, actual()?, rules)? else {
        return Ok(Ruling::new(Verdict::Accepted, ""));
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
    Ok(ruling)
}
