//! Walks both texts in step, a gap and a token at a time, to the first difference that counts.

use super::cursor::Cursor;
use super::{CompareMode, CompareRules, Dialect, WrongInteger, skim};
use std::io::{self, Read};

/// A longer token is never a number, and is compared piece by piece.
const LONGEST_NUMBER: usize = 4096;
const LOOKAHEAD: usize = LONGEST_NUMBER + 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// The tokens are right, and only the white space between them is not.
    pub layout_only: bool,
    pub(super) place: Place,
}

/// The starts of the two gaps or tokens that differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub expected: u64,
    pub actual: u64,
    /// Line ends that both gaps have before they differ.
    pub shared_lines: u64,
    pub is_token: bool,
}

/// The white space before a token, reduced to what the mode cares about.
#[derive(Default, PartialEq, Eq)]
struct Gap {
    lines: u64,
    length: u64,
    digest: u64,
}

fn read_gap(cursor: &mut Cursor<impl Read>, rules: &CompareRules) -> io::Result<Gap> {
    let mut gap = Gap::default();
    loop {
        let bytes = cursor.peek(2)?;
        let width = rules.space_at(bytes);
        if width == 0 {
            return Ok(gap);
        }
        if bytes[0] == b'\n' && rules.mode == CompareMode::Lines {
            (gap.lines, gap.length, gap.digest) = (gap.lines + 1, 0, 0);
        } else {
            let mixed = (gap.digest ^ u64::from(bytes[0])).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (gap.length, gap.digest) = (gap.length + 1, mixed.rotate_left(29));
        }
        cursor.advance(width);
    }
}

fn token_piece<'a>(bytes: &'a [u8], rules: &CompareRules) -> &'a [u8] {
    let most = bytes.len().min(LONGEST_NUMBER);
    let end = (0..most).find(|&at| rules.space_at(&bytes[at..]) > 0);
    &bytes[..end.unwrap_or(most)]
}

fn read_same_token(
    expected: &mut Cursor<impl Read>,
    actual: &mut Cursor<impl Read>,
    rules: &CompareRules,
    forgiven: &mut Option<WrongInteger>,
) -> io::Result<bool> {
    let mut is_long = false;
    loop {
        let ours = token_piece(expected.peek(LOOKAHEAD)?, rules);
        let theirs = token_piece(actual.peek(LOOKAHEAD)?, rules);
        let lengths = (ours.len(), theirs.len());
        let goes_on = lengths.0.max(lengths.1) == LONGEST_NUMBER;
        is_long |= goes_on;
        let same = match is_long {
            true => rules.same_letters(ours, theirs),
            false => rules.same_token(ours, theirs),
        };
        if same && forgiven.is_none() && ours != theirs {
            *forgiven = WrongInteger::of(ours, theirs);
        }
        if !same || !goes_on {
            expected.advance(lengths.0);
            actual.advance(lengths.1);
            return Ok(same);
        }
        expected.advance(LONGEST_NUMBER);
        actual.advance(LONGEST_NUMBER);
    }
}

pub fn compare(
    expected: impl Read,
    actual: impl Read,
    rules: &CompareRules,
) -> io::Result<Option<Mismatch>> {
    compare_noting(expected, actual, rules, &mut None)
}

/// It also notes the first wrong integer that the tolerance lets pass.
pub fn compare_noting(
    expected: impl Read,
    actual: impl Read,
    rules: &CompareRules,
    forgiven: &mut Option<WrongInteger>,
) -> io::Result<Option<Mismatch>> {
    let (mut expected, mut actual) = (Cursor::new(expected), Cursor::new(actual));
    let mut wrong_layout = None;
    loop {
        let minds_layout = rules.mode != CompareMode::Tokens && wrong_layout.is_none();
        let (ours, theirs) = (expected.peek(LOOKAHEAD)?, actual.peek(LOOKAHEAD)?);
        let passed = match minds_layout {
            true => [skim::same_bytes(ours, theirs); 2].into(),
            false => skim::same_tokens(ours, theirs),
        };
        expected.advance(passed.0);
        actual.advance(passed.1);

        let gap_starts = (expected.offset(), actual.offset());
        let gaps = (
            read_gap(&mut expected, rules)?,
            read_gap(&mut actual, rules)?,
        );
        let ended = (expected.peek(1)?.is_empty(), actual.peek(1)?.is_empty());
        let gaps_count = ended == (false, false) || rules.mode == CompareMode::Exact;
        if minds_layout && gaps_count && gaps.0 != gaps.1 {
            wrong_layout = Some(Place {
                expected: gap_starts.0,
                actual: gap_starts.1,
                shared_lines: gaps.0.lines.min(gaps.1.lines),
                is_token: false,
            });
        }
        if ended == (true, true) {
            let layout_only = rules.dialect == Dialect::Text;
            return Ok(wrong_layout.map(|place| Mismatch { layout_only, place }));
        }
        let tokens = Place {
            expected: expected.offset(),
            actual: actual.offset(),
            shared_lines: 0,
            is_token: true,
        };
        if !read_same_token(&mut expected, &mut actual, rules, forgiven)? {
            return Ok(Some(Mismatch {
                layout_only: false,
                place: wrong_layout.unwrap_or(tokens),
            }));
        }
    }
}
