//! Lists the mutants of a whole program, which may have several sources.

use super::edits::{EditPurpose, LineEdit, edits_of};
use crate::language::can_edit;
use crate::model::{EditedLine, SourceLocation};
use crate::problem::{ProblemSpec, ProgramSources};
use crate::program::resolve::{EditableSource, editable_sources};

/// The mutants of one program, with the most likely edit first. They are numbered from 0.
pub struct ProgramMutants<'a> {
    pub original: &'a ProgramSources,
    files: Vec<EditableSource>,
    /// Each edit, with the index of its source in `files`.
    edits: Vec<(usize, LineEdit)>,
    /// The number of mutants that the program has, including those past the limit.
    pub possible: usize,
}

impl<'a> ProgramMutants<'a> {
    /// Lists at most `limit` mutants. Edits of the `suspected` lines are preferred.
    pub fn new(
        original: &'a ProgramSources,
        spec: &ProblemSpec,
        purpose: EditPurpose,
        suspected: &[&SourceLocation],
        limit: usize,
    ) -> Self {
        let files = editable_sources(original, spec, can_edit);
        let (mut edits, mut possible) = (Vec::new(), 0);
        let rank = |(index, edit): &(usize, LineEdit)| {
            let is_here =
                |at: &&SourceLocation| at.line == edit.line && at.file == files[*index].name;
            edit.rank(suspected.iter().any(is_here))
        };
        for (index, file) in files.iter().enumerate() {
            let own = edits_of(&file.name, &file.text, purpose);
            possible += own.len();
            edits.extend(own.into_iter().map(|edit| (index, edit)));
            edits.sort_by_cached_key(rank);
            edits.truncate(limit);
        }
        Self {
            original,
            files,
            edits,
            possible,
        }
    }

    pub fn count(&self) -> usize {
        self.edits.len()
    }

    pub fn sources(&self, number: usize) -> ProgramSources {
        let (index, edit) = &self.edits[number];
        let file = &self.files[*index];
        file.replaced_in(self.original, &edit.apply_to(&file.text))
    }

    pub fn change(&self, number: usize) -> EditedLine {
        let (index, edit) = &self.edits[number];
        let file = &self.files[*index];
        EditedLine {
            file: file.name.clone(),
            line: edit.line,
            before: EditableSource::readable(&file.text[edit.range.clone()]),
            after: EditableSource::readable(&edit.after),
            summary: EditableSource::readable(&edit.summary),
        }
    }
}
