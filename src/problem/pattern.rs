//! Glob patterns over case names. A pattern that matches a folder matches all that is in it.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub struct CasePatterns {
    written: Vec<String>,
    globs: GlobSet,
}

impl CasePatterns {
    /// `*` may cross a `/`.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        Self::build(patterns, false)
    }

    /// `*` stays within one name.
    pub fn within_names(pattern: &str) -> Result<Self, String> {
        Self::build(&[pattern.to_owned()], true)
    }

    fn build(patterns: &[String], literal_separator: bool) -> Result<Self, String> {
        let tidy = |p: &String| {
            p.trim_start_matches("./")
                .trim_end_matches('/')
                .nfc()
                .collect()
        };
        let written: Vec<String> = patterns.iter().map(tidy).collect();
        let mut globs = GlobSetBuilder::new();
        for pattern in &written {
            let glob = GlobBuilder::new(pattern)
                .literal_separator(literal_separator)
                .build();
            globs.add(glob.map_err(|e| format!("`{pattern}` is not a pattern: {}", e.kind()))?);
        }
        let globs = globs.build().map_err(|error| error.to_string())?;
        Ok(Self { written, globs })
    }

    pub fn matches(&self, name: &str) -> bool {
        let ends = name
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([name.len()]);
        let mut prefixes = ends.map(|end| &name[..end]);
        prefixes.any(|name| self.globs.is_match(name) || self.written.iter().any(|p| p == name))
    }
}
