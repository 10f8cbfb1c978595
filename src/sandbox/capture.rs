//! Keeps the start and the end of a stream of any length.

use std::io::{self, Write};

const KEPT_AT_EACH_END: usize = 16 * 1024;

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: Vec<u8>,
    dropped: u64,
}

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        let room = KEPT_AT_EACH_END - self.head.len();
        let (head, tail) = bytes.split_at(room.min(bytes.len()));
        self.head.extend_from_slice(head);
        self.tail.extend_from_slice(tail);
        if self.tail.len() > 2 * KEPT_AT_EACH_END {
            let excess = self.tail.len() - KEPT_AT_EACH_END;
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

impl Write for Excerpt {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
