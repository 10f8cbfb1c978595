//! Glob patterns for case names. A pattern that matches a folder matches everything in it.

use super::case::Case;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub struct CasePatterns {
    /// The patterns as plain text. A case matches if its name equals one of these strings, even if
    /// the name contains glob characters.
    literals: Vec<String>,
    globs: GlobSet,
}

impl CasePatterns {
    /// Compiles patterns in which `*` also matches `/`.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        Self::build(patterns, false)
    }

    /// Compiles a pattern in which `*` does not match `/`.
    pub fn per_segment(pattern: &str) -> Result<Self, String> {
        Self::build(&[pattern.to_owned()], true)
    }

    fn build(patterns: &[String], literal_separator: bool) -> Result<Self, String> {
        let (mut literals, mut globs) = (Vec::new(), GlobSetBuilder::new());
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            let pattern: String = pattern.nfc().collect();
            let mut builder = GlobBuilder::new(&pattern);
            let glob = builder.literal_separator(literal_separator).build();
            match glob {
                Ok(glob) => drop(globs.add(glob)),
                // A test's name may end in any parameters, as in `test_sum[5-3]`.
                Err(_) if pattern.ends_with(']') => {}
                Err(e) => return Err(format!("`{pattern}` is not a pattern: {}", e.kind())),
            }
            literals.push(pattern);
        }
        let globs = globs.build().map_err(|error| error.to_string())?;
        Ok(Self { literals, globs })
    }

    /// Returns whether a pattern matches the case's name, or another name of its test.
    pub fn matches_case(&self, case: &Case) -> bool {
        self.matches(&case.name) || case.test_aliases().iter().any(|name| self.matches(name))
    }

    pub fn matches(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        let mut prefixes = folders.chain([name]);
        prefixes.any(|name| self.globs.is_match(name) || self.literals.iter().any(|p| p == name))
    }
}
