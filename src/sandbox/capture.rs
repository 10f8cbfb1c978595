//! Keeps the start and the end of a stream of any length.

use crate::model::Bytes;
use std::io::{self, Write};

const KEPT_AT_EACH_END: usize = 16 * 1024;

/// The start and the end of a program's output, with a count of the bytes dropped between them.
#[derive(Clone, Debug)]
pub struct OutputExcerpt {
    each_end: usize,
    head: Vec<u8>,
    tail: Vec<u8>,
    dropped: u64,
}

impl Default for OutputExcerpt {
    fn default() -> Self {
        Self::with_capacity(None)
    }
}

impl OutputExcerpt {
    /// Returns an empty excerpt that drops nothing from a stream of up to `size` bytes. The
    /// capacity is never less than the default capacity.
    pub fn with_capacity(size: Option<Bytes>) -> Self {
        Self {
            each_end: KEPT_AT_EACH_END.max(size.unwrap_or_default().0.div_ceil(2) as usize),
            head: Vec::new(),
            tail: Vec::new(),
            dropped: 0,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let room = self.each_end - self.head.len();
        let (head, tail) = bytes.split_at(room.min(bytes.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > 2 * self.each_end {
            let excess = self.tail.len() - self.each_end;
            self.tail.drain(..excess);
            self.dropped += excess as u64;
        }
    }

    pub fn text(&self) -> String {
        let gap = match self.dropped {
            0 => String::new(),
            count => format!("\n[{count} bytes left out]\n"),
        };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), &self.tail].concat()).into_owned()
    }
}

impl Write for OutputExcerpt {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
