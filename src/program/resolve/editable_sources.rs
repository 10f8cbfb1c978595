//! Reads the sources that form a submitted program, so that a copy of the program can be edited.

use super::call::select_program;
use super::decode::{self, ProgramSizeQuota};
use crate::files::Blob;
use crate::problem::{ProblemSpec, ProgramSources};

/// One source of a program, as opposed to a file that the problem provides or that is not used.
pub struct EditableSource {
    /// Its index in `ProgramSources::files`.
    index: usize,
    /// The name that reports use for it.
    pub name: String,
    /// The decoded text. A part of it must go through [`EditableSource::readable`] before it is shown.
    pub text: String,
}

/// Returns the program's sources whose names pass `is_wanted`. There are none if the files do not
/// form a program.
pub fn editable_sources(
    sources: &ProgramSources,
    spec: &ProblemSpec,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<EditableSource> {
    let Ok(selection) = select_program(sources, spec) else {
        return Vec::new();
    };
    let (root, mut quota) = (selection.root(sources), ProgramSizeQuota::new());
    let read = |&index: &usize| {
        let file = Some(&sources.files[index]).filter(|file| is_wanted(&file.name))?;
        let bytes = quota.read(&file.blob).ok()?.ok()?;
        Some(EditableSource {
            index,
            name: file.name_under(root),
            text: decode::decode(&bytes, spec.build.encoding).0,
        })
    };
    selection.files.iter().filter_map(read).collect()
}

impl EditableSource {
    /// Returns a copy of `sources` in which this source has the new `text`.
    pub fn replaced_in(&self, sources: &ProgramSources, text: &str) -> ProgramSources {
        let mut sources = sources.clone();
        let blob = &mut sources.files[self.index].blob;
        // The byte order mark makes the copy UTF-8, whatever `--source-encoding` says.
        *blob = Blob::inline(
            decode::with_raw_bytes(&format!("\u{feff}{text}")),
            blob.path(),
        );
        sources
    }

    pub fn readable(text: &str) -> String {
        decode::for_reader(text)
    }
}
