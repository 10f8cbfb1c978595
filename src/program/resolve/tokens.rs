//! The one scanner of source code, which knows just enough of each family of languages.

use crate::language::is_header;

/// Languages whose files can be parts of one program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    C,
    Java,
    Kotlin,
    Go,
    Rust,
    Python,
    JavaScript,
    Unknown,
}

impl Family {
    pub fn of(name: &str) -> Self {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        match extension.to_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::C,
            "java" => Self::Java,
            "kt" => Self::Kotlin,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "py" | "py3" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            _ if is_header(name) => Self::C,
            _ => Self::Unknown,
        }
    }

    /// Whether all files are given to the compiler, and not only the one that starts the program.
    pub fn compiles_together(self) -> bool {
        matches!(self, Self::C | Self::Java | Self::Kotlin | Self::Go)
    }

    pub fn has_main(self) -> bool {
        self.compiles_together() || self == Self::Rust
    }
}

/// Words, quoted text and single characters, without comments or blanks other than line ends.
pub struct Tokens<'a> {
    rest: &'a str,
    family: Family,
    keeps_long_strings: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, family: Family) -> Self {
        Self {
            rest: text,
            family,
            keeps_long_strings: false,
        }
    }

    /// Text in triple quotes is then a token, and no comment.
    pub fn with_long_strings(self) -> Self {
        Self {
            keeps_long_strings: true,
            ..self
        }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Each token with its place in the text.
    pub fn placed(mut self) -> impl Iterator<Item = (usize, &'a str)> {
        let length = self.rest.len();
        std::iter::from_fn(move || {
            let token = self.next()?;
            Some((length - self.rest.len() - token.len(), token))
        })
    }
}

/// The tokens of each line of C or C++ that has any, with continued lines joined.
pub fn token_lines(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut tokens = Tokens::new(text, Family::C);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        for token in tokens.by_ref() {
            if token != "\n" {
                line.push(token);
            } else if line.pop_if(|last| *last == "\\").is_none() && !line.is_empty() {
                break;
            }
        }
        Some(line).filter(|line| !line.is_empty())
    })
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$') && !token.contains('"')
}

/// The length of the C++ raw string that `text` starts with.
fn raw_string_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("R\"")?;
    let open = inside.bytes().take(17).position(|byte| byte == b'(')?;
    let close = format!("){}\"", &inside[..open]);
    Some(
        inside
            .find(&close)
            .map_or(text.len(), |at| 2 + at + close.len()),
    )
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let is_python = self.family == Family::Python;
        loop {
            let text = self
                .rest
                .trim_start_matches(|c: char| c.is_whitespace() && !"\r\n".contains(c));
            let first = text.chars().next()?;
            let past = |open: usize, close: &str| {
                text[open..]
                    .find(close)
                    .map_or(text.len(), |at| open + at + close.len())
            };
            let (length, is_comment) = match first {
                _ if text.starts_with(if is_python { "#" } else { "//" }) => {
                    (text.find(['\r', '\n']).unwrap_or(text.len()), true)
                }
                _ if !is_python && text.starts_with("/*") => (past(2, "*/"), true),
                _ if text.starts_with("\"\"\"") || text.starts_with("'''") => {
                    (past(3, &text[..3]), !self.keeps_long_strings)
                }
                // In Rust a lone `'` starts a lifetime.
                '\'' if self.family == Family::Rust => (1, false),
                '`' if matches!(self.family, Family::JavaScript | Family::Go) => {
                    (past(1, "`"), false)
                }
                'R' if self.family == Family::C && raw_string_length(text).is_some() => {
                    (raw_string_length(text).unwrap_or(1), false)
                }
                // The quotes in `1'000` start no text.
                '0'..='9' if self.family == Family::C => (
                    text.find(|c| !is_word(c) && c != '\'')
                        .unwrap_or(text.len()),
                    false,
                ),
                '"' | '\'' => (quoted_length(text.as_bytes()), false),
                _ if is_word(first) => (text.find(|c| !is_word(c)).unwrap_or(text.len()), false),
                _ => (first.len_utf8(), false),
            };
            let token;
            (token, self.rest) = text.split_at(length);
            if !is_comment {
                return Some(if token == "\r" { "\n" } else { token });
            }
        }
    }
}

/// A quote that is never closed ends with its line, so that it hides nothing below.
fn quoted_length(text: &[u8]) -> usize {
    let mut escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(1) {
        match byte {
            b'\n' if !escaped => return at,
            _ if byte == text[0] && !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}
