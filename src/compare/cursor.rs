//! A buffered reader that knows its offset in the stream, and can guarantee some lookahead.

use std::io::{self, Read};

const BUFFER_BYTES: usize = 64 * 1024;

pub struct StreamCursor<R> {
    source: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The stream offset of `buffer[0]`.
    base: u64,
    exhausted: bool,
}

impl<R: Read> StreamCursor<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: vec![0; BUFFER_BYTES],
            start: 0,
            end: 0,
            base: 0,
            exhausted: false,
        }
    }

    /// Returns at least `min_bytes` bytes from the current offset, or all that are left.
    #[inline]
    pub fn peek(&mut self, min_bytes: usize) -> io::Result<&[u8]> {
        if self.end - self.start < min_bytes && !self.exhausted {
            self.refill(min_bytes)?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn refill(&mut self, min_bytes: usize) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.base += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < min_bytes && !self.exhausted {
            let count = self.source.read(&mut self.buffer[self.end..])?;
            self.end += count;
            self.exhausted = count == 0;
        }
        Ok(())
    }

    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// Moves forward to `offset`, or to the end of the stream if that comes first. Calls `visit`
    /// with each skipped chunk and the chunk's offset.
    pub fn advance_to(&mut self, offset: u64, mut visit: impl FnMut(u64, &[u8])) -> io::Result<()> {
        loop {
            let here = self.offset();
            let bytes = self.peek(1)?;
            let count = offset.saturating_sub(here).min(bytes.len() as u64) as usize;
            if count == 0 {
                return Ok(());
            }
            visit(here, &bytes[..count]);
            self.advance(count);
        }
    }

    /// Moves past the next line feed, and calls `visit` with each chunk before it.
    pub fn advance_line(&mut self, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        loop {
            let bytes = self.peek(1)?;
            let line_end = memchr::memchr(b'\n', bytes);
            let count = line_end.unwrap_or(bytes.len());
            visit(&bytes[..count]);
            self.advance(count + usize::from(line_end.is_some()));
            if line_end.is_some() || count == 0 {
                return Ok(());
            }
        }
    }
}
