//! The error for a rejected input, with a message that is safe to print.

use std::fmt;

#[derive(Debug)]
pub struct InputError {
    pub(super) line: usize,
    pub(super) expected: String,
    pub(super) got: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (line, expected, got) = (self.line, &self.expected, &self.got);
        write!(f, "line {line}: expected {expected}, got {got}")
    }
}

impl std::error::Error for InputError {}

/// Quotes the start of the user's text, with control and invisible characters escaped.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    const MAX_CHARS: usize = 24;
    let text = String::from_utf8_lossy(text.as_ref());
    let (shown, rest) = match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => (&text[..end], "…"),
        None => (&*text, ""),
    };
    format!("`{}{rest}`", shown.escape_debug())
}
