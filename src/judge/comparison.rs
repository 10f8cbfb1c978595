//! Compares the output of a program that ended well with the answer.

use super::hints;
use super::output::{Answer, Output};
use super::verdict::Ruling;
use crate::compare::{self, Open, Rules};
use crate::model::Verdict;
use std::io::{self, BufRead, BufReader, Read};

fn without_bom<'a>(bytes: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut reader = BufReader::with_capacity(16, bytes);
    if reader.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        reader.consume(3);
    }
    Ok(Box::new(reader))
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
