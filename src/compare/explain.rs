//! Finds the first differing character of a mismatch, and says in one line what is wrong there.

use super::cursor::StreamCursor;
use super::fast_path::common_prefix;
use super::position::{TextPosition, locate, starts_character};
use super::rules::number;
use super::streaming::MismatchOffsets;
use super::{CompareMode, CompareRules, Mismatch, excerpt};
use crate::model::{OutputDiff, truncate, visible};
use std::io::{self, Read};

const MAX_QUOTE_CHARS: usize = 24;

/// A function that opens a text from its start. It may be called several times.
pub type TextOpener<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

fn word<'a>(bytes: &'a [u8], rules: &CompareRules) -> &'a [u8] {
    let end = (0..bytes.len()).find(|&at| rules.space_at(&bytes[at..]) > 0);
    &bytes[..end.unwrap_or(bytes.len())]
}

/// Returns the offset of the first differing character in each text, and whether the message should
/// quote the whole token. When a whole token is quoted, as for a number, the offsets point to the
/// start of the tokens.
fn narrow(
    expected: TextOpener,
    actual: TextOpener,
    offsets: MismatchOffsets,
    rules: &CompareRules,
) -> io::Result<(u64, u64, bool)> {
    let (mut answer, mut output) = (StreamCursor::new(expected()?), StreamCursor::new(actual()?));
    for (cursor, offset) in [
        (&mut answer, offsets.expected),
        (&mut output, offsets.actual),
    ] {
        cursor.advance_to(offset, |_, _| {})?;
        for _ in 0..offsets.shared_lines {
            cursor.advance_line(|_| {})?;
        }
    }
    let words = [
        word(answer.peek(256)?, rules),
        word(output.peek(256)?, rules),
    ];
    // A row of a game board may consist only of digits, so without a tolerance such a token is not
    // treated as one number.
    let whole = offsets.is_token
        && (words.iter().any(|word| word.is_empty())
            || (rules.tolerance.is_some() && number(words[0]).is_some())
            || (words[0][0] != words[1][0] && words.iter().all(|word| number(word).is_some())));
    if whole {
        return Ok((answer.offset(), output.offset(), true));
    }
    loop {
        let (a, b) = (answer.peek(8)?, output.peek(8)?);
        let mut common = match rules.ignore_case {
            true => (a.iter().zip(b))
                .take_while(|(x, y)| x.eq_ignore_ascii_case(y))
                .count(),
            false => common_prefix(a, b),
        };
        // Stop before the end of the buffer, where a character may be cut in two.
        let continues = common == a.len().min(b.len()) && common >= 8;
        common -= if continues { 4 } else { 0 };
        while common > 0 && !continues && a.get(common).is_some_and(|&b| !starts_character(b)) {
            common -= 1;
        }
        answer.advance(common);
        output.advance(common);
        if !continues {
            return Ok((answer.offset(), output.offset(), false));
        }
    }
}

/// Describes what a text has at `position`, for "expected …, got …".
fn describe(position: &TextPosition, whole: bool, rules: &CompareRules) -> String {
    let ahead = &position.ahead[..];
    let first_chunk = ahead.utf8_chunks().next();
    let first_character = first_chunk.and_then(|chunk| chunk.valid().chars().next());
    let first_character = first_character.map_or(1, char::len_utf8);
    match ahead {
        [] => "the end of the output".into(),
        [b'\r', b'\n', ..] if rules.mode != CompareMode::Exact => "the end of the line".into(),
        [b'\n', ..] if position.column == 1 => "an empty line".into(),
        [b'\n', ..] => "the end of the line".into(),
        [b' ', ..] => "a space".into(),
        _ if whole => format!(
            "`{}`",
            truncate(&visible(word(ahead, rules)), MAX_QUOTE_CHARS)
        ),
        _ => format!("`{}`", visible(&ahead[..first_character])),
    }
}

/// Returns a one-line message and a short diff for a mismatch that `compare` found.
pub fn explain<'a>(
    expected: TextOpener<'a>,
    actual: TextOpener<'a>,
    mismatch: Mismatch,
    rules: &CompareRules,
) -> io::Result<(String, OutputDiff)> {
    let (answer_offset, output_offset, whole) = narrow(expected, actual, mismatch.offsets, rules)?;
    let answer = locate(expected()?, answer_offset)?;
    let output = locate(actual()?, output_offset)?;
    let has_ended = output.ahead.is_empty();
    let &TextPosition { line, column, .. } = if has_ended { &answer } else { &output };
    let wanted = describe(&answer, whole, rules);
    let got = match output_offset == 0 && has_ended {
        true => "no output at all".into(),
        false => describe(&output, whole, rules),
    };
    let message = format!("line {line}, column {column}: expected {wanted}, got {got}");
    // If one text has ended, the line to show is the one on which the other continues.
    let shown_line = |side: &TextPosition| match rules.mode {
        CompareMode::Tokens => side.line,
        _ => line.min(side.line),
    };
    let sides = [(expected, &answer), (actual, &output)];
    let [answer, output] = sides.map(|(open, position)| {
        let has_ended = position.ahead.is_empty();
        let column = if has_ended { column } else { position.column };
        excerpt::read(open()?, position, shown_line(position), column, rules)
    });
    let rows = excerpt::rows(&answer?, &output?, rules);
    Ok((message, OutputDiff { line, column, rows }))
}
