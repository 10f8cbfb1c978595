//! Finds the line and column of an offset in a text.

use super::cursor::StreamCursor;
use std::io::{self, Read};

pub const CONTEXT_LINES: usize = 2;

/// A position in one text. Lines and columns count from 1.
pub struct TextPosition {
    pub line: u64,
    pub column: u64,
    /// The byte offset of the first context line. Context lines are shown before the line of this
    /// position.
    pub context_offset: u64,
    /// The next few bytes. This is empty at the end of the text.
    pub ahead: Vec<u8>,
}

pub fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

pub fn locate(text: impl Read, offset: u64) -> io::Result<TextPosition> {
    let mut cursor = StreamCursor::new(text);
    let (mut line, mut column) = (1, 1);
    let mut line_starts = [0; CONTEXT_LINES + 1];
    cursor.advance_to(offset, |base, bytes| {
        let mut last_start = 0;
        for at in memchr::memchr_iter(b'\n', bytes) {
            line_starts.rotate_left(1);
            line_starts[CONTEXT_LINES] = base + at as u64 + 1;
            (line, column, last_start) = (line + 1, 1, at + 1);
        }
        let last_line = bytes[last_start..].iter();
        column += last_line.filter(|&&b| starts_character(b)).count() as u64;
    })?;
    let ahead = cursor.peek(256)?.iter().take(256).copied().collect();
    Ok(TextPosition {
        line,
        column,
        context_offset: line_starts[0],
        ahead,
    })
}
