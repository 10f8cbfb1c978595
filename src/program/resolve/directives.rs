//! Reads the preprocessor directives of a C or C++ source.

use crate::language::{Token, TokenizedSource};

/// The maximum number of tokens that are read from one line. Later tokens are ignored, which limits
/// the memory use.
const MAX_LINE_TOKENS: usize = 1 << 16;

/// The file that an `#include` names.
pub struct IncludeDirective {
    pub path: String,
    /// Whether the path is in quotes, and not in angle brackets.
    pub is_quoted: bool,
}

/// Returns the tokens of each non-empty line. A line that ends in a backslash is joined with the
/// next line.
pub fn token_lines(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut tokens = TokenizedSource::of_file("source.h", text).tokens_and_line_ends();
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        for Token { text, .. } in tokens.by_ref() {
            if text != "\n" {
                line.extend((line.len() < MAX_LINE_TOKENS).then_some(text));
            } else if line.pop_if(|last| *last == "\\").is_none() && !line.is_empty() {
                break;
            }
        }
        Some(line).filter(|line| !line.is_empty())
    })
}

/// Returns the slice of `text` from the first token to the last token. The tokens must be slices of
/// `text`.
pub fn spanned<'a>(text: &'a str, tokens: &[&str]) -> &'a str {
    let offset = |token: &str| token.as_ptr().addr() - text.as_ptr().addr();
    match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => &text[offset(first)..offset(last) + last.len()],
        _ => "",
    }
}

/// Returns `text` up to the end of the last line that has `word`. The rest need not be parsed.
pub fn through_last<'a>(text: &'a str, word: &str) -> &'a str {
    let line_end = |at: usize| {
        text[at..]
            .find('\n')
            .map_or(text.len(), |length| at + length)
    };
    &text[..text.rfind(word).map_or(0, line_end)]
}

/// Returns every `#include` of a source, regardless of `#if` conditions. As in the preprocessor, a
/// line has at most one directive, so the total size of the paths never exceeds the size of the
/// source.
pub fn includes(text: &str) -> Vec<IncludeDirective> {
    let include = |line: Vec<&str>| {
        let (path, is_quoted) = match line[..] {
            ["#", "include", "<", ..] => (spanned(text, &line[2..])[1..].split('>').next()?, false),
            ["#", "include", path, ..] => (path.trim_matches('"'), true),
            _ => return None,
        };
        let path = path.to_owned();
        Some(IncludeDirective { path, is_quoted })
    };
    token_lines(through_last(text, "include"))
        .filter_map(include)
        .collect()
}
