//! Collects the files of the problem folder that is being written.

use crate::files::{Blob, NamedBlob};
use crate::problem::ProblemSpec;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use toml::Value;

/// The files of a problem folder, with their paths inside that folder. Nothing is written to disk
/// yet.
#[derive(Default)]
pub struct ProblemFiles {
    pub files: Vec<NamedBlob>,
    /// The ways in which the written problem is less strict than the original, because
    /// `problem.toml` cannot express some rule.
    pub relaxed_rules: BTreeSet<&'static str>,
    pub warnings: Vec<String>,
}

/// The state of one call of [`super::write`].
pub struct ProblemWriter<'a> {
    pub spec: &'a ProblemSpec,
    pub output: ProblemFiles,
    /// Maps the digest of a set of case files to the folder that was written for that set.
    pub folders: BTreeMap<String, String>,
}

impl ProblemWriter<'_> {
    /// Adds a file, and returns its path as a value for the manifest.
    pub fn add(&mut self, name: String, blob: &Blob) -> Value {
        let (value, blob) = (name.as_str().into(), blob.clone());
        self.output.files.push(NamedBlob { name, blob });
        value
    }

    /// Adds a source file, with the package's constants substituted.
    pub fn add_code(&mut self, name: String, blob: &Blob) -> Value {
        let rules = &self.spec.rules;
        if !rules.constants.is_empty()
            && let Ok(source) = blob.open().and_then(io::read_to_string)
        {
            return self.add(
                name,
                &Blob::inline(rules.substitute_constants(source), blob.path()),
            );
        }
        self.add(name, blob)
    }

    /// Records a way in which the copy is more lenient than the original.
    pub fn relax(&mut self, how: &'static str) {
        self.output.relaxed_rules.insert(how);
    }
}
