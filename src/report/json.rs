//! Writes JSON that is safe to print in a terminal.

use serde::Serialize;
use std::io::{self, Write};

pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(ControlCharEscaper(out), value)?;
    writeln!(out)
}

/// Escapes DEL and the C1 control characters. JSON allows them unescaped, but a terminal would act
/// on them.
struct ControlCharEscaper<'a>(&'a mut dyn Write);

impl Write for ControlCharEscaper<'_> {
    /// serde_json never splits a character between writes.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = str::from_utf8(bytes).map_err(io::Error::other)?;
        let is_control = |&(_, c): &(usize, char)| matches!(c, '\x7f'..='\u{9f}');
        while let Some((at, control)) = rest.char_indices().find(is_control) {
            write!(self.0, "{}\\u{:04x}", &rest[..at], control as u32)?;
            rest = &rest[at + control.len_utf8()..];
        }
        self.0.write_all(rest.as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
