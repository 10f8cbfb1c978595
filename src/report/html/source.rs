//! Renders a source for the pages: coloured, with numbered lines, and marked where it failed.

use super::{faulty_lines, highlight};
use crate::language::TokenKind;
use crate::model::{MarkComment, SourceText};
use crate::report::figures::with_change;
use crate::report::view::ResultView;
use askama::Template;
use std::collections::BTreeMap;

#[derive(Template)]
#[template(path = "source.html")]
pub struct SourceListing<'a> {
    name: &'a str,
    text: String,
    remarks: BTreeMap<usize, String>,
    /// The teacher's comments, by line number.
    comments: BTreeMap<usize, Vec<String>>,
    is_open: bool,
}

/// Returns the name of the source that a comment is about, if exactly one fits. A sheet may name a file
/// by a longer or a shorter path than the result does, or not at all if there is only one.
fn source_of<'a>(comment: &MarkComment, sources: &'a [SourceText]) -> Option<&'a String> {
    let (file, names) = (comment.file.as_deref(), || {
        sources.iter().map(|source| &source.name)
    });
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short)
            .is_some_and(|start| start.ends_with(['/', '_']))
    };
    let mut similar = names()
        .filter(|name| file.is_none_or(|file| ends_with(file, name) || ends_with(name, file)));
    names()
        .find(|name| Some(name.as_str()) == file)
        .or_else(|| similar.next().filter(|_| similar.next().is_none()))
}

impl<'a> SourceListing<'a> {
    pub fn new(result: &ResultView, source: &'a SourceText) -> Self {
        let remarks = faulty_lines::remarks(result, &source.name);
        let mut comments = BTreeMap::<_, Vec<_>>::new();
        for comment in result
            .adjusted
            .iter()
            .flat_map(|adjusted| &adjusted.comments)
        {
            if let Some(line) = comment
                .line
                .filter(|_| source_of(comment, result.sources) == Some(&source.name))
            {
                comments.entry(line).or_default().push(with_change(comment));
            }
        }
        Self {
            name: &source.name,
            // Compilers count a lone CR as the end of a line.
            text: source.text.replace("\r\n", "\n").replace('\r', "\n"),
            is_open: result.cases.is_empty() || !remarks.is_empty() || !comments.is_empty(),
            remarks,
            comments,
        }
    }

    /// Shows the lines without a click.
    pub fn opened(self) -> Self {
        Self {
            is_open: true,
            ..self
        }
    }

    fn lines(&self) -> Vec<Vec<(TokenKind, &str)>> {
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        let (mut lines, mut line) = (Vec::new(), Vec::new());
        for (kind, piece) in highlight::pieces(self.name, text) {
            for (index, part) in piece.split('\n').enumerate() {
                if index > 0 {
                    lines.push(std::mem::take(&mut line));
                }
                if !part.is_empty() {
                    line.push((kind, part));
                }
            }
        }
        lines.push(line);
        lines
    }

    fn comments_on(&self, index: &usize) -> &[String] {
        self.comments.get(&(index + 1)).map_or(&[], Vec::as_slice)
    }

    fn remark(&self, index: &usize) -> Option<&String> {
        self.remarks.get(&(index + 1))
    }
}
