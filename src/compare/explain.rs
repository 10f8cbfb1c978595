//! Finds the first differing character of a mismatch, and says in one line what is wrong there.

use super::cursor::Cursor;
use super::position::{Position, locate, starts_character};
use super::rules::number;
use super::skim::common_prefix;
use super::walk::Place;
use super::{CompareMode, CompareRules, Mismatch, excerpt};
use crate::model::{OutputDiff, clip, visible};
use std::io::{self, Read};
const LONGEST_QUOTE: usize = 24;

/// Opens a text from its start, as often as asked.
pub type Open<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + 'a>>;

fn word<'a>(bytes: &'a [u8], rules: &CompareRules) -> &'a [u8] {
    let end = (0..bytes.len()).find(|&at| rules.space_at(&bytes[at..]) > 0);
    &bytes[..end.unwrap_or(bytes.len())]
}

/// Moves both offsets to the first differing character, except that numbers are quoted whole.
fn narrow(
    expected: Open,
    actual: Open,
    place: Place,
    rules: &CompareRules,
) -> io::Result<(u64, u64, bool)> {
    let (mut ours, mut theirs) = (Cursor::new(expected()?), Cursor::new(actual()?));
    for (cursor, offset) in [(&mut ours, place.expected), (&mut theirs, place.actual)] {
        cursor.pass_to(offset, |_, _| {})?;
        for _ in 0..place.shared_lines {
            cursor.pass_line(|_| {})?;
        }
    }
    let words = [word(ours.peek(256)?, rules), word(theirs.peek(256)?, rules)];
    // A row of a board may be all digits, so without a tolerance the column must still be exact.
    let whole = place.is_token
        && (words.iter().any(|word| word.is_empty())
            || (rules.tolerance.is_some() && number(words[0]).is_some())
            || (words[0][0] != words[1][0] && words.iter().all(|word| number(word).is_some())));
    if whole {
        return Ok((ours.offset(), theirs.offset(), true));
    }
    loop {
        let (a, b) = (ours.peek(8)?, theirs.peek(8)?);
        let mut common = match rules.ignore_case {
            true => (a.iter().zip(b))
                .take_while(|(x, y)| x.eq_ignore_ascii_case(y))
                .count(),
            false => common_prefix(a, b),
        };
        // Stop short of the window's edge, where a character may be cut in two.
        let goes_on = common == a.len().min(b.len()) && common >= 8;
        common -= if goes_on { 4 } else { 0 };
        while common > 0 && !goes_on && a.get(common).is_some_and(|&b| !starts_character(b)) {
            common -= 1;
        }
        ours.advance(common);
        theirs.advance(common);
        if !goes_on {
            return Ok((ours.offset(), theirs.offset(), false));
        }
    }
}

fn describe(position: &Position, whole: bool, rules: &CompareRules) -> String {
    let ahead = &position.ahead[..];
    let first_character = ahead
        .utf8_chunks()
        .next()
        .and_then(|c| c.valid().chars().next());
    match ahead {
        [] => "the end of the output".into(),
        [b'\r', b'\n', ..] if rules.mode != CompareMode::Exact => "the end of the line".into(),
        [b'\n', ..] if position.column == 1 => "an empty line".into(),
        [b'\n', ..] => "the end of the line".into(),
        [b' ', ..] => "a space".into(),
        _ if whole => format!("`{}`", clip(&visible(word(ahead, rules)), LONGEST_QUOTE)),
        _ => format!(
            "`{}`",
            visible(&ahead[..first_character.map_or(1, char::len_utf8)])
        ),
    }
}

pub fn explain<'a>(
    expected: Open<'a>,
    actual: Open<'a>,
    mismatch: Mismatch,
    rules: &CompareRules,
) -> io::Result<(String, OutputDiff)> {
    let (our_offset, their_offset, whole) = narrow(expected, actual, mismatch.place, rules)?;
    let ours = locate(expected()?, our_offset)?;
    let theirs = locate(actual()?, their_offset)?;
    let &Position { line, column, .. } = if theirs.ahead.is_empty() {
        &ours
    } else {
        &theirs
    };
    let message = format!(
        "line {line}, column {column}: expected {}, got {}",
        describe(&ours, whole, rules),
        match their_offset == 0 && theirs.ahead.is_empty() {
            true => "no output at all".into(),
            false => describe(&theirs, whole, rules),
        }
    );
    // Where one text has ended, the line to show is the one on which the other goes on.
    let shown_line = |side: &Position| match rules.mode {
        CompareMode::Tokens => side.line,
        _ => line.min(side.line),
    };
    let sides = [(expected, &ours), (actual, &theirs)];
    let [ours, theirs] = sides.map(|(open, position)| {
        let column = if position.ahead.is_empty() {
            column
        } else {
            position.column
        };
        excerpt::read(open()?, position, shown_line(position), column, rules)
    });
    let rows = excerpt::rows(&ours?, &theirs?, rules);
    Ok((message, OutputDiff { line, column, rows }))
}
