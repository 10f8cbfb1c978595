//! A JSON value that keeps every digit of its numbers.
//!
//! `serde_json` checks the syntax, but its `Value` rounds large integers and takes many times the
//! memory of its text. So a value stays text, in one spelling, and is split into items on demand.

use crate::model::quoted;
use serde::de::IgnoredAny;
use std::fmt;

const MAX_DEPTH: usize = 100;

/// Valid JSON without white space, in which strings have no needless escapes and the members of an
/// object are sorted. Numbers keep their spelling.
#[derive(Clone, Debug, PartialEq)]
pub struct JsonValue(String);

#[derive(Debug, PartialEq)]
pub struct JsonError {
    /// The line in the parsed text, from 1.
    pub line: usize,
    pub what: String,
}

/// Splits valid JSON into strings, numbers, literals and brackets, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b",:".contains(byte);
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| !is_separator(byte))?;
        end = start + 1;
        match bytes[start] {
            b'[' | b']' | b'{' | b'}' => {}
            b'"' => {
                while bytes[end] != b'"' {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                end += 1;
            }
            _ => {
                let continues = |byte: &&u8| !is_separator(byte) && !b"]}".contains(byte);
                end += bytes[end..].iter().take_while(continues).count();
            }
        }
        Some((start, &text[start..end]))
    })
}

fn depth_after(depth: usize, token: &str) -> usize {
    match token {
        "[" | "{" => depth + 1,
        "]" | "}" => depth - 1,
        _ => depth,
    }
}

/// Returns the items of a valid list, or the keys and values of a valid object in turn.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    let inner = &text[1..text.len() - 1];
    let mut tokens = tokens(inner);
    std::iter::from_fn(move || {
        let (start, first) = tokens.next()?;
        let (mut depth, mut end) = (depth_after(0, first), start + first.len());
        while depth > 0 {
            let (at, token) = tokens.next()?;
            (depth, end) = (depth_after(depth, token), at + token.len());
        }
        Some(&inner[start..end])
    })
}

/// Appends valid JSON in the spelling of [`JsonValue`]. Fails with the string that is not Unicode.
fn write_plainly<'a>(text: &'a str, out: &mut String) -> Result<(), &'a str> {
    match text.as_bytes()[0] {
        b'[' => {
            out.push('[');
            for (index, item) in items(text).enumerate() {
                out.extend((index > 0).then_some(','));
                write_plainly(item, out)?;
            }
            out.push(']');
        }
        b'{' => {
            let (mut members, mut items) = (Vec::new(), items(text));
            while let (Some(key), Some(value)) = (items.next(), items.next()) {
                let mut member = String::new();
                write_plainly(key, &mut member)?;
                member.push(':');
                write_plainly(value, &mut member)?;
                members.push(member);
            }
            members.sort();
            out.extend(["{", &members.join(","), "}"]);
        }
        b'"' if text.contains('\\') => {
            let string: String = serde_json::from_str(text).map_err(|_| text)?;
            *out += &serde_json::Value::from(string).to_string();
        }
        _ => *out += text,
    }
    Ok(())
}

/// Returns the offset of `part`, which must be a slice of `whole`.
pub(super) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Quotes the text at the error, because a character from a web page may be invisible in an editor.
fn syntax_error(text: &str, error: &serde_json::Error) -> JsonError {
    let (line, column) = (error.line(), error.column());
    // A word that starts like `null`, `true` or `false` has a message of its own.
    let message = error
        .to_string()
        .replace("expected ident", "expected value");
    let reason = message.split(" at line ").next().unwrap_or_default();
    let faulty = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let before = &faulty[..faulty.floor_char_boundary(column.saturating_sub(1))];
    let rest = &faulty[before.trim_end_matches(char::is_alphanumeric).len()..];
    let what = match error.is_eof() {
        true => "it ends before the value is complete".into(),
        false => format!("{reason} at {}", quoted(rest)),
    };
    JsonError { line, what }
}

impl JsonValue {
    pub fn parse(bytes: &[u8]) -> Result<Self, JsonError> {
        let error_at = |offset: usize, what: String| JsonError {
            line: memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1,
            what,
        };
        let text = str::from_utf8(bytes)
            .map_err(|error| error_at(error.valid_up_to(), "it is not UTF-8".into()))?;
        if text.trim_ascii().is_empty() {
            return Err(error_at(0, "it is empty".into()));
        }
        serde_json::from_str::<IgnoredAny>(text.trim_ascii_end())
            .map_err(|error| syntax_error(text, &error))?;
        let mut depth = 0;
        for (offset, token) in tokens(text) {
            depth = depth_after(depth, token);
            if depth > MAX_DEPTH {
                return Err(error_at(
                    offset,
                    format!("it is nested more than {MAX_DEPTH} deep"),
                ));
            }
        }
        let mut plain = String::with_capacity(text.len());
        write_plainly(text.trim_ascii(), &mut plain).map_err(|string| {
            let what = "a string has half of a surrogate pair".into();
            error_at(offset_in(text, string), what)
        })?;
        Ok(Self(plain))
    }

    /// Reads one value from each line that is not blank.
    pub fn parse_lines(bytes: &[u8]) -> Result<Vec<Self>, JsonError> {
        let lines = (1..).zip(bytes.split(|&byte| byte == b'\n'));
        let lines = lines.filter(|(_, bytes)| !bytes.trim_ascii().is_empty());
        let parse = |(line, bytes)| Self::parse(bytes).map_err(|error| JsonError { line, ..error });
        lines.map(parse).collect()
    }

    /// Returns `None` unless this value is a list.
    pub fn list_items(&self) -> Option<impl Iterator<Item = Self>> {
        let is_list = self.0.starts_with('[');
        is_list.then(|| items(&self.0).map(|item| Self(item.into())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for JsonValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
