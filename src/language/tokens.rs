//! Turns a source's syntax tree into a flat list of tokens.
//!
//! Macros and syntax errors leave `ERROR` nodes in the trees of many students' sources. Those nodes
//! break the structure of a tree, but not the order of its tokens. So most analyses use the tokens
//! instead of the tree.
//!
//! The tree gives the positions of comments, strings, numbers and keywords. Simple rules split all
//! other text into tokens: the body of a `#define`, the unparsed text in an `ERROR` node, and any
//! whole source that has no grammar or exceeds the parser's limits.

use super::description::{Grammar, LanguageDescription};
use super::parser::{parse, walk};
use super::registry::describe_file;
use crate::mutex::lock;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use tree_sitter::{Node, Tree};

/// The cache of parsed sources is emptied when it holds this many spans, which is about 6 MiB.
const MAX_CACHED_SPANS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    /// A string, character or regular expression literal, or a part of one between interpolations.
    String,
    Number,
    Keyword,
    /// A name, a line end, or one character of punctuation.
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The byte offset in the source.
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// A byte range of the source, and the kind of token that the syntax tree found there.
type Span = (Range<usize>, TokenKind);

/// A source that has been parsed, and can list its tokens.
pub struct TokenizedSource<'a> {
    pub language: &'static LanguageDescription,
    text: &'a str,
    /// The spans in source order, or `None` if there is no syntax tree.
    spans: Option<Arc<[Span]>>,
}

impl<'a> TokenizedSource<'a> {
    /// Parses `text`. The extension of `file_name` selects the language.
    pub fn of_file(file_name: &str, text: &'a str) -> Self {
        Self::new(describe_file(file_name), text)
    }

    /// Parses `text`, or reuses the cached result of a recent parse. The cache helps because
    /// grading reads each source several times, and reads the problem's provided sources again for
    /// every student.
    pub fn new(language: &'static LanguageDescription, text: &'a str) -> Self {
        type Parsed = BTreeMap<(&'static str, [u8; 32]), Option<Arc<[Span]>>>;
        static CACHE: Mutex<(Parsed, usize)> = Mutex::new((BTreeMap::new(), 0));
        let key = (language.name, blake3::hash(text.as_bytes()).into());
        let cached = lock(&CACHE).0.get(&key).cloned();
        let spans = cached.unwrap_or_else(|| {
            let parsed = parse(language, text).zip(language.grammar.as_ref());
            let spans = parsed.map(|(tree, grammar)| spans_of(&tree, grammar, text));
            let (cache, size) = &mut *lock(&CACHE);
            if *size > MAX_CACHED_SPANS {
                (*cache, *size) = Default::default();
            }
            // Count the overhead of a cache entry as four spans.
            *size += 4 + spans.as_deref().map_or(0, <[Span]>::len);
            cache.entry(key).or_insert(spans).clone()
        });
        Self {
            language,
            text,
            spans,
        }
    }

    /// Returns whether the language has a grammar, but the source exceeds the parser's limits.
    pub fn is_over_limits(&self) -> bool {
        self.language.grammar.is_some() && self.spans.is_none()
    }

    /// Returns every token, including comments and line ends. A line end is always `"\n"`.
    pub fn all_tokens(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let (language, source) = (self.language, self.text);
        let spans = self.spans.clone().unwrap_or_default();
        let (mut end, mut next_span) = (0, 0);
        std::iter::from_fn(move || {
            let is_blank = |c: char| c.is_whitespace() && c != '\r' && c != '\n';
            let rest = source[end..].trim_start_matches(is_blank);
            let start = source.len() - rest.len();
            // Skip any span that starts inside the previous token. Such a span means that the
            // parser misread that token.
            let is_past = |(range, _): &Span| range.start < end || range.end <= start;
            while spans.get(next_span).is_some_and(is_past) {
                next_span += 1;
            }
            let (kind, length) = match spans.get(next_span) {
                Some((range, kind)) if range.start <= start => (*kind, range.end - start),
                // A name inside an interpolation ends where the surrounding string literal
                // continues.
                Some((range, TokenKind::String)) if rest.starts_with(is_word_character) => {
                    unexplained_token(&source[start..range.start], language)?
                }
                _ => unexplained_token(rest, language)?,
            };
            end = start + length;
            let text = match &rest[..length] {
                "\r" => "\n",
                text => text,
            };
            Some(Token { kind, text, start })
        })
    }

    /// Returns the tokens and line ends, without comments.
    pub fn tokens_and_line_ends(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        self.all_tokens()
            .filter(|token| token.kind != TokenKind::Comment)
    }

    /// Returns the tokens without comments and line ends.
    pub fn tokens(&self) -> impl Iterator<Item = Token<'a>> + use<'a> {
        self.tokens_and_line_ends()
            .filter(|token| token.text != "\n")
    }

    /// Returns each token of [`Self::tokens`] together with the three tokens before it. At the
    /// start of the source, empty tokens fill the missing places.
    pub fn windows(&self) -> impl Iterator<Item = [Token<'a>; 4]> + use<'a> {
        let empty = Token {
            kind: TokenKind::Other,
            text: "",
            start: 0,
        };
        self.tokens().scan([empty; 4], |window, token| {
            *window = [window[1], window[2], window[3], token];
            Some(*window)
        })
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn spans_of(tree: &Tree, grammar: &Grammar, text: &str) -> Arc<[Span]> {
    let mut spans = Vec::new();
    let is_string = |node: Node| node.is_named() && grammar.strings.contains(&node.kind());
    let is_interpolation = |node: &Node| grammar.interpolations.contains(&node.kind());
    // The last node can include the newline that was appended to the parser's input, so clamp the
    // range to `text`.
    let range_of = |node: Node| node.start_byte().min(text.len())..node.end_byte().min(text.len());
    walk(tree, |node, parent| {
        let range = range_of(node);
        let Some(written) = text.get(range.clone()) else {
            return true;
        };
        if is_string(parent) {
            return is_interpolation(&node);
        } else if grammar.comments.contains(&node.kind()) {
            spans.push((
                range.start..range.start + written.trim_end().len(),
                TokenKind::Comment,
            ));
            return false;
        } else if is_string(node) && is_closed(node) {
            // A prefix such as `f` or `u8R` is a token of its own.
            let mut start = range.end - written.trim_start_matches(char::is_alphanumeric).len();
            for code in node.children(&mut node.walk()).filter(is_interpolation) {
                spans.push((start..range_of(code).start, TokenKind::String));
                start = range_of(code).end;
            }
            spans.push((start..range.end, TokenKind::String));
        } else if node.child_count() == 0 {
            // The `#` of a directive and the sign of a number are tokens of their own.
            let word = written.strip_prefix(['#', '-', '+']).unwrap_or(written);
            let start = range.end - word.len();
            if let Some(kind) = leaf_kind(node, parent, word).filter(|_| !word.is_empty()) {
                spans.extend([(range.start..start, kind), (start..range.end, kind)]);
            }
        }
        true
    });
    spans.retain(|(range, _)| !range.is_empty());
    spans.sort_by_key(|(range, _)| range.start);
    spans.into()
}

/// Returns whether a string has its closing quote in the source. During error recovery, the parser
/// may insert a quote that is not there.
fn is_closed(string: Node) -> bool {
    let last = string.child(string.child_count().saturating_sub(1));
    last.is_none_or(|quote| !quote.is_missing())
}

/// Returns the token kind of a leaf node, or `None` if [`unexplained_token`] should tokenize its
/// text instead.
fn leaf_kind(leaf: Node, parent: Node, written: &str) -> Option<TokenKind> {
    let is_name = ["identifier", "_name", "_arg", "_content"]
        .iter()
        .any(|end| leaf.kind().ends_with(end));
    let starts_with_digit = written
        .trim_start_matches('.')
        .starts_with(|c: char| c.is_ascii_digit());
    if is_name || leaf.is_error() || written.contains(char::is_whitespace) {
        None
    } else if starts_with_digit {
        Some(TokenKind::Number)
    } else if written.chars().all(is_word_character) {
        Some(TokenKind::Keyword)
    } else {
        // The `'` of a Rust lifetime does not start a character literal.
        (written == "'" && !parent.is_error()).then_some(TokenKind::Other)
    }
}

/// Returns the kind and length of the first token of `text`, by rules that most languages share.
fn unexplained_token(text: &str, language: &LanguageDescription) -> Option<(TokenKind, usize)> {
    let until = |is_end: fn(char) -> bool| text.find(is_end).unwrap_or(text.len());
    let through = |skip: usize, close: &str| {
        let found = text[skip..].find(close);
        found.map_or(text.len(), |at| skip + at + close.len())
    };
    Some(match text.chars().next()? {
        _ if text.starts_with(language.line_comment) => {
            (TokenKind::Comment, until(|c| c == '\r' || c == '\n'))
        }
        '/' if text.starts_with("/*") => (TokenKind::Comment, through(2, "*/")),
        _ if text.starts_with("\"\"\"") || text.starts_with("'''") => {
            (TokenKind::String, through(3, &text[..3]))
        }
        '"' | '\'' => (TokenKind::String, quoted_length(text.as_bytes())),
        // The `'` in `1'000` is a digit separator, and does not start a character literal.
        '0'..='9' if language.is_c_or_cpp() => (
            TokenKind::Number,
            until(|c| !is_word_character(c) && c != '\''),
        ),
        first if is_word_character(first) => (TokenKind::Other, until(|c| !is_word_character(c))),
        first => (TokenKind::Other, first.len_utf8()),
    })
}

/// Returns the length of the quoted literal at the start of `text`. A literal without a closing
/// quote ends at the end of its line, so that it does not hide the following lines.
fn quoted_length(text: &[u8]) -> usize {
    let mut escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(1) {
        match byte {
            b'\n' if !escaped => return at,
            b'\r' => {}
            _ if byte == text[0] && !escaped => return at + 1,
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    text.len()
}
