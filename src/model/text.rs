//! Escapes and shortens users' text, so that it is safe to put into a message.

use regex::{Captures, Regex};
use std::fmt::{Display, Write};
use std::sync::LazyLock;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Whether a character controls a terminal, reorders the text after it, or is illegal in XML.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn is_invisible(c: char) -> bool {
    (c.is_whitespace() && c != ' ')
        || matches!(
            c,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{3164}' | '\u{feff}'
        )
}

fn escape(bytes: &[u8], needs_escape: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                _ if !needs_escape(c) => text.write_char(c),
                '\t' | '\r' | '\n' => write!(text, "{}", c.escape_default()),
                '\0'..='\x7f' => write!(text, "\\x{:02X}", c as u32),
                _ => write!(text, "<U+{:04X}>", c as u32),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Returns `text` as one line that is safe in a terminal and in XML.
pub fn printable(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), is_unsafe)
}

/// Works like [`printable`], but keeps line feeds and tabs.
pub fn printable_lines(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), |c| is_unsafe(c) && c != '\n' && c != '\t')
}

/// Works like [`printable`], and also escapes characters that look like a space or are invisible.
pub fn visible(text: impl AsRef<[u8]>) -> String {
    escape(text.as_ref(), |c| is_unsafe(c) || is_invisible(c))
}

/// Returns at most `columns` terminal columns of `text`. It ends with `…` if it was cut.
pub fn truncate(text: &str, columns: usize) -> String {
    // Zero-width characters must not make the result arbitrarily long.
    let max_chars = columns * 3;
    if text.width() <= columns && text.chars().count() <= max_chars {
        return text.to_owned();
    }
    let mut used = 0;
    let fitting = text.chars().take(max_chars).take_while(|c| {
        used += c.width().unwrap_or(1);
        used < columns
    });
    fitting.chain(['…']).collect()
}

/// Returns `text` between backticks, escaped and shortened to fit in a sentence.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    format!(
        "`{}`",
        truncate(&visible(&text[..text.len().min(1024)]), 60)
    )
}

/// Returns the last few lines of what a program printed, or `None` if it printed nothing.
pub fn last_lines(text: &str) -> Option<String> {
    const MAX_LINES: usize = 12;
    let mut all = text.trim_end().lines().rev();
    let mut lines: Vec<String> =
        (all.by_ref().take(MAX_LINES).map(|line| truncate(line, 200))).collect();
    lines.extend(all.next().map(|_| "[the start is not shown]".into()));
    lines.reverse();
    Some(lines.join("\n")).filter(|tail| !tail.is_empty())
}

/// Returns a compiler's or a runtime's message without its numbers, its quoted names and its
/// suggestion of another name. What remains is equal for programs that have the same mistake.
pub fn message_pattern(message: &str) -> String {
    static VARIABLE_PARTS: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?i)[.;]? \(?did you mean.*|\B['‘`"].*?['’`"]|-?\b\d\w*"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    // Quoted punctuation stays, since a missing `;` and a missing `)` are different mistakes.
    let punctuation = |part: &Captures| match part[0].contains(char::is_alphanumeric) {
        true => String::new(),
        false => part[0].to_owned(),
    };
    VARIABLE_PARTS.replace_all(message, punctuation).into()
}

/// Returns a text such as "1 case" or "2 cases".
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns a text such as "a, b and c". After ten items, it ends with "and 5 more".
pub fn join_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(10).map(|i| i.to_string()).collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    match shown.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => shown.concat(),
    }
}
