//! Renders a source for the pages: coloured, with numbered lines, and marked where it failed.

use super::{faulty_lines, highlight};
use crate::language::TokenKind;
use crate::model::SourceText;
use crate::report::view::ResultView;
use askama::Template;
use std::collections::BTreeMap;

#[derive(Template)]
#[template(path = "source.html")]
pub struct SourceListing<'a> {
    name: &'a str,
    text: String,
    remarks: BTreeMap<usize, String>,
    is_open: bool,
}

impl<'a> SourceListing<'a> {
    pub fn new(result: &ResultView, source: &'a SourceText) -> Self {
        let remarks = faulty_lines::remarks(result, &source.name);
        Self {
            name: &source.name,
            // Compilers count a lone CR as the end of a line.
            text: source.text.replace("\r\n", "\n").replace('\r', "\n"),
            is_open: result.cases.is_empty() || !remarks.is_empty(),
            remarks,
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

    fn remark(&self, index: &usize) -> Option<&String> {
        self.remarks.get(&(index + 1))
    }
}
