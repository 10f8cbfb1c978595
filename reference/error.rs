//! Why an input was refused, in words that are safe to print.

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

/// The start of the user's text, with control and invisible characters escaped.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 24;
    let text = String::from_utf8_lossy(text.as_ref());
    let (shown, rest) = match text.char_indices().nth(SHOWN) {
        Some((end, _)) => (&text[..end], "…"),
        None => (&*text, ""),
    };
    format!("`{}{rest}`", shown.escape_debug())
}
