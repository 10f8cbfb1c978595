//! Reads counts and rows of cells through one small buffer. The rules for white space are either
//! strict or lenient.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use super::error::{InputError, quote};

/// The largest side length of a board that the solvers accept. The validators use the smaller
/// limits of the problem statements.
pub const MAX_SOLVED_SIDE: usize = 10_000;

/// The size of the read buffer, which is small enough to stay in the CPU cache. Every line must fit
/// into the buffer.
const BUFFER_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// The input may have a BOM, blank lines and white space at line ends, and may lack the final
    /// newline.
    Lenient,
    Strict,
}

/// A reader of a puzzle's input that reports errors with their line numbers.
pub struct LineReader<R> {
    source: R,
    layout: Layout,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// The number of the line that was read last, counting from 1.
    number: usize,
}

impl<R: Read> LineReader<R> {
    pub fn lenient(source: R) -> Self {
        Self {
            source,
            layout: Layout::Lenient,
            buffer: vec![0; BUFFER_BYTES],
            unread: 0..0,
            number: 0,
        }
    }

    pub fn strict(source: R) -> Self {
        Self {
            layout: Layout::Strict,
            ..Self::lenient(source)
        }
    }

    /// Reads a line that holds one number from 1 to `max`.
    pub fn count(&mut self, what: &str, max: usize) -> Result<usize, InputError> {
        let line = self.next_line()?.map(|line| &self.buffer[line]);
        let count = line
            .filter(|text| self.layout == Layout::Lenient || matches!(text, [b'1'..=b'9', ..]))
            .and_then(|text| str::from_utf8(text).ok()?.parse().ok())
            .filter(|count| (1..=max).contains(count));
        count.ok_or_else(|| self.error(format!("{what} from 1 to {max}"), describe(line)))
    }

    /// Reads a line of `side` cells, each of which is `mark` or a dot.
    pub fn row(&mut self, side: usize, mark: u8) -> Result<&[u8], InputError> {
        let got = match self.next_line()?.map(|line| &self.buffer[line]) {
            Some(row) => match row.iter().position(|&cell| cell != mark && cell != b'.') {
                Some(at) => format!("{} from column {}", quote(&row[at..]), at + 1),
                None if row.len() == side => return Ok(row),
                None if row.is_empty() => describe(Some(row)),
                None => format!("a row of {}", row.len()),
            },
            None => describe(None),
        };
        let mark = char::from(mark);
        Err(self.error(format!("a row of {side} (`{mark}` or `.`)"), got))
    }

    /// A faster version of `row` for a caller that checks the cells itself. If a line end follows
    /// the next `side` bytes, this method calls `accept` with those bytes. It consumes the line if
    /// `accept` returns true.
    #[inline(always)]
    pub fn offer_row(&mut self, side: usize, accept: impl FnOnce(&[u8]) -> bool) -> bool {
        let (row, line_end) = match self.buffer[self.unread.clone()].split_at_checked(side) {
            Some((row, [b'\n', ..])) => (row, 1),
            Some((row, [b'\r', b'\n', ..])) if self.layout == Layout::Lenient => (row, 2),
            _ => return false,
        };
        let accepted = accept(row);
        if accepted {
            self.unread.start += side + line_end;
            self.number += 1;
        }
        accepted
    }

    /// Checks that no text is left over.
    pub fn finish(mut self) -> Result<(), InputError> {
        match self.next_line()?.map(|line| &self.buffer[line]) {
            None => Ok(()),
            left_over => Err(self.error(describe(None), describe(left_over))),
        }
    }

    /// Returns the range of the next line in the buffer. In lenient mode, the BOM, trailing white
    /// space and blank lines are skipped.
    fn next_line(&mut self) -> Result<Option<Range<usize>>, InputError> {
        while let Some(mut line) = self.next_raw_line()? {
            if self.layout == Layout::Strict {
                return Ok(Some(line));
            }
            let bom = "\u{feff}".as_bytes();
            if self.number == 1 && self.buffer[line.clone()].starts_with(bom) {
                line.start += bom.len();
            }
            line.end = line.start + trim_end(&self.buffer[line.clone()]).len();
            if !line.is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn next_raw_line(&mut self) -> Result<Option<Range<usize>>, InputError> {
        self.number += 1;
        let mut searched = 0;
        loop {
            let Range { start, end } = self.unread;
            if let Some(at) = memchr::memchr(b'\n', &self.buffer[start + searched..end]) {
                let newline = start + searched + at;
                self.unread.start = newline + 1;
                return Ok(Some(start..newline));
            }
            searched = end - start;
            if self.refill()? == 0 {
                break;
            }
        }
        match std::mem::take(&mut self.unread) {
            last if last.is_empty() => Ok(None),
            last if self.layout == Layout::Lenient => Ok(Some(last)),
            _ => Err(self.error("a final newline", describe(None))),
        }
    }

    /// Moves the unfinished line to the front of the buffer and reads more input. Returns the
    /// number of bytes read.
    fn refill(&mut self) -> Result<usize, InputError> {
        let kept = self.unread.len();
        if kept == BUFFER_BYTES {
            let expected = format!("a line shorter than {BUFFER_BYTES} bytes");
            return Err(self.error(expected, quote(&self.buffer)));
        }
        self.buffer.copy_within(self.unread.clone(), 0);
        loop {
            match self.source.read(&mut self.buffer[kept..]) {
                Ok(read) => {
                    self.unread = 0..kept + read;
                    return Ok(read);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(self.error("text", format!("a read error: {error}"))),
            }
        }
    }

    fn error(&self, expected: impl Into<String>, got: String) -> InputError {
        InputError {
            line: self.number,
            expected: expected.into(),
            got,
        }
    }
}

fn trim_end(mut line: &[u8]) -> &[u8] {
    while let Some(shorter) = line.trim_ascii_end().strip_suffix("\u{a0}".as_bytes()) {
        line = shorter;
    }
    line.trim_ascii_end()
}

fn describe(line: Option<&[u8]>) -> String {
    match line {
        None => "the end of the input".into(),
        Some([]) => "an empty line".into(),
        Some(text) => quote(text),
    }
}
