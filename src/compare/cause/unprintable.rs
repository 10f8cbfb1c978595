//! Finds unprintable bytes that the output has and the answer does not.

use crate::model::{CauseKind, FailureCause, quoted};
use regex::bytes::Regex;
use std::sync::LazyLock;

static COLOUR_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[A-Za-z]").expect("the pattern is valid"));

/// The unprintable characters found in an output: the first such character, its line, and their
/// total count.
pub struct UnprintableChars {
    first: Vec<u8>,
    line: usize,
    count: usize,
    /// The output without the unprintable characters.
    pub rest: String,
}

fn is_unprintable(c: char) -> bool {
    c.is_control() && !c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{fffd}')
}

pub fn find(answer: &str, output: &[u8]) -> Option<UnprintableChars> {
    if answer.contains(is_unprintable) {
        return None;
    }
    let (mut rest, mut first, mut count) = (String::new(), None, 0);
    let mut note = |bytes: &[u8], before: &str| {
        first.get_or_insert_with(|| (bytes.to_vec(), before.matches('\n').count() + 1));
        count += 1;
    };
    let plain = COLOUR_CODE.replace_all(output, &b"\x1b"[..]);
    for chunk in plain.utf8_chunks() {
        for c in chunk.valid().chars() {
            match is_unprintable(c) {
                true => note(c.to_string().as_bytes(), &rest),
                false => rest.push(c),
            }
        }
        if !chunk.invalid().is_empty() {
            note(chunk.invalid(), &rest);
        }
    }
    let (first, line) = first?;
    Some(UnprintableChars {
        first,
        line,
        count,
        rest,
    })
}

impl UnprintableChars {
    pub fn cause(&self, is_otherwise_right: bool) -> FailureCause {
        let what = match self.first[..] {
            [0] => "the zero that ends a C string",
            [0x08] => "a backspace, which erases nothing in a file",
            [0x1b] => "a terminal's code for a colour or the like",
            [0xff] => "which is what EOF becomes as a char",
            [0xef, 0xbf, 0xbd] => "which stands for bytes that could not be decoded",
            _ if str::from_utf8(&self.first).is_err() => "which is not UTF-8 text",
            _ => "which no screen shows",
        };
        let more = match self.count {
            1 => String::new(),
            count => format!(" (the first of {count} such bytes)"),
        };
        let lead = match is_otherwise_right {
            true => "It is right except for",
            false => "It prints",
        };
        let (byte, line) = (quoted(&self.first), self.line);
        let text = format!("{lead} {byte} on line {line}{more}, {what}.");
        FailureCause::new(CauseKind::Unprintable, text)
    }
}
