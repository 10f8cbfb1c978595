//! Defines an edit of one line, and collects the edits of one source.

use crate::language::SyntaxFamily;
use crate::model::quoted;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use tree_sitter::Node;

/// A longer line is not edited.
const MAX_LINE_BYTES: usize = 400;

/// Why a program is edited. Most edits serve both purposes. Some go in one direction only: a repair
/// widens a type, and a bug narrows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditPurpose {
    Repair,
    AddBug,
}

/// How likely it is that an edit makes or undoes a mistake that people really make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditLikelihood {
    VeryHigh,
    High,
    Medium,
    Low,
    VeryLow,
}

/// An edit that replaces one line of a source.
#[derive(Clone, Debug)]
pub struct LineEdit {
    /// The number of the line, from 1.
    pub line: usize,
    /// The bytes of the line in the source, without its line end.
    pub range: Range<usize>,
    /// The new text of the line. It has two lines if a statement is added.
    pub after: String,
    /// Describes the edit as an instruction, such as "change `<` to `<=`".
    pub summary: String,
    likelihood: EditLikelihood,
}

impl LineEdit {
    pub fn apply_to(&self, source: &str) -> String {
        [
            &source[..self.range.start],
            &self.after,
            &source[self.range.end..],
        ]
        .concat()
    }

    /// Returns a number by which edits are sorted, with the lowest tried first. An edit on a line
    /// that is suspected, such as the line of a crash, moves ahead of slightly more likely edits.
    pub fn rank(&self, is_on_suspected_line: bool) -> u8 {
        self.likelihood as u8 * 2 + if is_on_suspected_line { 0 } else { 3 }
    }
}

/// The index of a line, an old word, a new word and the edit's summary.
type WordChange = (usize, String, String, String);

/// The edits of one source that have been found so far.
pub struct EditCollector<'a> {
    pub source: &'a str,
    pub syntax: SyntaxFamily,
    purpose: EditPurpose,
    /// The bytes of each line, without its line end.
    lines: Vec<Range<usize>>,
    edits: Vec<LineEdit>,
    /// The places in each line at which a likely edit changes a word. People often repeat a mistake
    /// within a line, as in `r > 0 && c > 0`, so one more edit changes all these places together.
    word_changes: BTreeMap<WordChange, (EditLikelihood, Vec<Range<usize>>)>,
}

/// Returns the bytes of each line of `source`. A line ends with LF, CRLF or CR.
fn line_ranges(source: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while let Some(length) = source[start..].find(['\r', '\n']) {
        let end = start + length;
        lines.push(start..end);
        start = end
            + if source[end..].starts_with("\r\n") {
                2
            } else {
                1
            };
    }
    lines.push(start..source.len());
    lines
}

impl<'a> EditCollector<'a> {
    pub fn new(source: &'a str, syntax: SyntaxFamily, purpose: EditPurpose) -> Self {
        Self {
            source,
            syntax,
            purpose,
            lines: line_ranges(source),
            edits: Vec::new(),
            word_changes: BTreeMap::new(),
        }
    }

    pub fn repairs(&self) -> bool {
        self.purpose == EditPurpose::Repair
    }

    pub fn is_python(&self) -> bool {
        self.syntax == SyntaxFamily::Python
    }

    /// Returns the text of `node`. The parser adds a line end to the source, which is left out.
    pub fn text(&self, node: Node) -> &'a str {
        let end = node.end_byte().min(self.source.len());
        self.source.get(node.start_byte()..end).unwrap_or_default()
    }

    fn line_index(&self, at: usize) -> usize {
        self.lines.partition_point(|line| line.start <= at) - 1
    }

    /// Returns the bytes of the line that holds the byte `at`.
    pub fn line_at(&self, at: usize) -> Range<usize> {
        self.lines[self.line_index(at)].clone()
    }

    /// Returns the white space before `node`, or `None` if `node` does not start its line.
    pub fn indentation(&self, node: Node) -> Option<&'a str> {
        let start = node.start_byte();
        let before = self.source.get(self.line_at(start).start..start)?;
        before
            .bytes()
            .all(|byte| matches!(byte, b' ' | b'\t'))
            .then_some(before)
    }

    /// Adds an edit that replaces the bytes in `range`. It is dropped if they are not in one line.
    pub fn replace(
        &mut self,
        range: Range<usize>,
        new: &str,
        likelihood: EditLikelihood,
        summary: &str,
    ) {
        let index = self.line_index(range.start);
        let line = self.lines[index].clone();
        let start = self.source.get(line.start..range.start);
        let end = self.source.get(range.end..line.end);
        if let Some((start, end)) = start.zip(end).filter(|_| line.len() <= MAX_LINE_BYTES) {
            let after = [start, new, end].concat();
            self.edits.push(LineEdit {
                line: index + 1,
                range: line,
                after: if after.trim().is_empty() {
                    String::new()
                } else {
                    after
                },
                summary: summary.into(),
                likelihood,
            });
        }
    }

    /// Adds an edit that replaces `node`, and whose summary quotes both texts.
    pub fn change(&mut self, node: Node, new: &str, likelihood: EditLikelihood) {
        let summary = format!("change {} to {}", quoted(self.text(node)), quoted(new));
        self.change_as(node, new, likelihood, &summary);
    }

    /// Adds an edit that replaces `node`.
    pub fn change_as(&mut self, node: Node, new: &str, likelihood: EditLikelihood, summary: &str) {
        let count = self.edits.len();
        self.replace(node.byte_range(), new, likelihood, summary);
        if self.edits.len() > count && node.child_count() == 0 && likelihood <= EditLikelihood::High
        {
            let line = self.line_index(node.start_byte());
            let key = (line, self.text(node).into(), new.into(), summary.into());
            let (_, places) = self
                .word_changes
                .entry(key)
                .or_insert((likelihood, Vec::new()));
            places.push(node.byte_range());
        }
    }

    /// Adds an edit that puts `before` and `after` around `node`.
    pub fn wrap(
        &mut self,
        node: Node,
        [before, after]: [&str; 2],
        likelihood: EditLikelihood,
        summary: &str,
    ) {
        let new = [before, self.text(node), after].concat();
        self.replace(node.byte_range(), &new, likelihood, summary);
    }

    /// Adds an edit that puts a new statement after `previous`, in the same block.
    pub fn add_statement(&mut self, previous: Node, statement: &str, likelihood: EditLikelihood) {
        let (end, semicolon) = (previous.end_byte(), if self.is_python() { "" } else { ";" });
        let line_end = self.line_at(end).end;
        let rest = self
            .source
            .get(end..line_end)
            .unwrap_or_default()
            .trim_start();
        let ends_line = rest.is_empty() || rest.starts_with("//") || rest.starts_with('#');
        let (at, separator) = match self.indentation(previous).filter(|_| ends_line) {
            Some(indentation) => (line_end, format!("\n{indentation}")),
            None => (end, if self.is_python() { "; " } else { " " }.to_owned()),
        };
        let summary = format!("add {}", quoted(statement));
        self.replace(
            at..at,
            &format!("{separator}{statement}{semicolon}"),
            likelihood,
            &summary,
        );
    }

    /// Returns the edits, with the most likely first and without repeats.
    pub fn finish(mut self) -> Vec<LineEdit> {
        for ((_, _, new, summary), (likelihood, mut places)) in
            std::mem::take(&mut self.word_changes)
        {
            places.dedup();
            if let [first, .., last] = &places[..] {
                let gaps = places
                    .windows(2)
                    .map(|pair| &self.source[pair[0].end..pair[1].start]);
                let text: String = gaps.flat_map(|gap| [&new, gap]).chain([&*new]).collect();
                self.replace(first.start..last.end, &text, likelihood, &summary);
            }
        }
        self.edits.sort_by_key(|edit| (edit.likelihood, edit.line));
        let (source, mut seen) = (self.source, HashSet::new());
        self.edits.retain(|edit| {
            source[edit.range.clone()] != edit.after && seen.insert((edit.line, edit.after.clone()))
        });
        self.edits
    }
}
