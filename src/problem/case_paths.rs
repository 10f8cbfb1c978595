//! Chooses the file names of a new case so that they follow the pattern of the existing cases.

use super::case::Case;
use std::path::{Path, PathBuf};

/// A pattern for the paths of a new case's input and answer.
#[derive(Clone, Debug)]
pub struct CasePathPattern {
    folder: PathBuf,
    /// For the input and for the answer, the text before and after the case's name.
    around: [(String, String); 2],
}

impl CasePathPattern {
    /// Returns the pattern `PREFIXNAME.in` and `PREFIXNAME.ans`.
    pub fn with_prefix(folder: &Path, prefix: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            around: ["in", "ans"].map(|end| (prefix.to_owned(), format!(".{end}"))),
        }
    }

    /// Derives a pattern from the paths of `case`. The name of a new case replaces the last number
    /// in each path. Returns `None` if a path has no number.
    pub fn like(case: &Case, root: &Path) -> Option<Self> {
        let around = |path: &Path| {
            let path = path.strip_prefix(root).ok()?.to_str()?;
            let (before, after) = path.split_at(path.rfind(|c: char| c.is_ascii_digit())? + 1);
            let before = before.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((before.to_owned(), after.to_owned()))
        };
        Some(Self {
            folder: root.to_owned(),
            around: [around(case.input().path())?, around(case.answer().path())?],
        })
    }

    pub fn case(&self, name: &str) -> Case {
        let [input, answer] = self.around.each_ref().map(|(before, after)| {
            // Put `_` between two words, because the word `in` would not be recognized in a name
            // such as `inbig.txt`.
            let is_joined =
                before.ends_with(char::is_alphabetic) && name.starts_with(char::is_alphabetic);
            let gap = if is_joined { "_" } else { "" };
            self.folder.join(format!("{before}{gap}{name}{after}"))
        });
        Case::new(name.to_owned(), input, answer)
    }
}
