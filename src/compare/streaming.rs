//! The streaming comparison. It reads the answer and the output together, alternating between a run
//! of white space (a gap) and a token. It stops at the first difference that the rules do not
//! allow.

use super::cursor::StreamCursor;
use super::{CompareMode, CompareRules, TextOrBytes, ToleratedIntegerMismatch, fast_path};
use std::io::{self, Read};

/// A token longer than this is never treated as a number, and is compared in chunks.
const MAX_NUMBER_BYTES: usize = 4096;
const LOOKAHEAD: usize = MAX_NUMBER_BYTES + 2;

/// The first difference between an output and its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Whether all tokens are right, and only the white space between them is wrong.
    pub layout_only: bool,
    pub(super) offsets: MismatchOffsets,
}

/// The byte offsets in the answer and in the output at which the differing tokens or runs of white
/// space start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MismatchOffsets {
    pub expected: u64,
    pub actual: u64,
    /// The number of line ends that both runs of white space have before they differ.
    pub shared_lines: u64,
    pub is_token: bool,
}

/// A summary of the white space before a token. It leaves out white space that the compare mode
/// ignores.
#[derive(Default, PartialEq, Eq)]
struct WhiteSpaceGap {
    lines: u64,
    length: u64,
    digest: u64,
}

fn read_gap(
    cursor: &mut StreamCursor<impl Read>,
    rules: &CompareRules,
) -> io::Result<WhiteSpaceGap> {
    let mut gap = WhiteSpaceGap::default();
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
    let limit = bytes.len().min(MAX_NUMBER_BYTES);
    let end = (0..limit).find(|&at| rules.space_at(&bytes[at..]) > 0);
    &bytes[..end.unwrap_or(limit)]
}

/// Reads one token from each text, and returns whether they match.
fn read_same_token(
    expected: &mut StreamCursor<impl Read>,
    actual: &mut StreamCursor<impl Read>,
    rules: &CompareRules,
    tolerated: &mut Option<ToleratedIntegerMismatch>,
) -> io::Result<bool> {
    let mut is_long = false;
    loop {
        let answer = token_piece(expected.peek(LOOKAHEAD)?, rules);
        let output = token_piece(actual.peek(LOOKAHEAD)?, rules);
        let lengths = (answer.len(), output.len());
        let continues = lengths.0.max(lengths.1) == MAX_NUMBER_BYTES;
        is_long |= continues;
        let same = match is_long {
            true => rules.same_letters(answer, output),
            false => rules.same_token(answer, output),
        };
        if same && tolerated.is_none() && answer != output {
            *tolerated = ToleratedIntegerMismatch::of(answer, output);
        }
        if !same || !continues {
            expected.advance(lengths.0);
            actual.advance(lengths.1);
            return Ok(same);
        }
        expected.advance(MAX_NUMBER_BYTES);
        actual.advance(MAX_NUMBER_BYTES);
    }
}

/// Compares an output with its answer. Returns `None` if they match.
pub fn compare(
    expected: impl Read,
    actual: impl Read,
    rules: &CompareRules,
) -> io::Result<Option<Mismatch>> {
    compare_tracking_integers(expected, actual, rules, &mut None)
}

/// Returns whether an output in memory matches its answer.
pub(super) fn is_match(expected: &[u8], actual: &[u8], rules: &CompareRules) -> bool {
    matches!(compare(expected, actual, rules), Ok(None))
}

/// Like [`compare`], but also stores in `tolerated` the first wrong integer that the tolerance
/// accepts.
pub fn compare_tracking_integers(
    expected: impl Read,
    actual: impl Read,
    rules: &CompareRules,
    tolerated: &mut Option<ToleratedIntegerMismatch>,
) -> io::Result<Option<Mismatch>> {
    let (mut expected, mut actual) = (StreamCursor::new(expected), StreamCursor::new(actual));
    let mut wrong_layout = None;
    loop {
        let checks_layout = rules.mode != CompareMode::Tokens && wrong_layout.is_none();
        let (answer, output) = (expected.peek(LOOKAHEAD)?, actual.peek(LOOKAHEAD)?);
        let passed = match checks_layout {
            true => [fast_path::same_bytes(answer, output); 2].into(),
            false => fast_path::same_tokens(answer, output),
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
        if checks_layout && gaps_count && gaps.0 != gaps.1 {
            wrong_layout = Some(MismatchOffsets {
                expected: gap_starts.0,
                actual: gap_starts.1,
                shared_lines: gaps.0.lines.min(gaps.1.lines),
                is_token: false,
            });
        }
        if ended == (true, true) {
            let layout_only = rules.content_kind == TextOrBytes::Text;
            return Ok(wrong_layout.map(|offsets| Mismatch {
                layout_only,
                offsets,
            }));
        }
        let tokens = MismatchOffsets {
            expected: expected.offset(),
            actual: actual.offset(),
            shared_lines: 0,
            is_token: true,
        };
        if !read_same_token(&mut expected, &mut actual, rules, tolerated)? {
            return Ok(Some(Mismatch {
                layout_only: false,
                offsets: wrong_layout.unwrap_or(tokens),
            }));
        }
    }
}
