//! Where a new case goes among cases whose names follow a pattern.

use super::case::Case;
use std::path::{Path, PathBuf};

/// The paths of an input and its answer, each as the text before and after the new case's name.
#[derive(Clone, Debug)]
pub struct CasePlace {
    folder: PathBuf,
    around: [(String, String); 2],
}

impl CasePlace {
    /// `STARTNAME.in` and `STARTNAME.ans`.
    pub fn starting_with(folder: &Path, start: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            around: ["in", "ans"].map(|end| (start.to_owned(), format!(".{end}"))),
        }
    }

    /// The paths of `case` with the name in place of its number, if it has one.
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
            // In `inbig.txt` the word `in` would be lost.
            let is_joined =
                before.ends_with(char::is_alphabetic) && name.starts_with(char::is_alphabetic);
            let gap = if is_joined { "_" } else { "" };
            self.folder.join(format!("{before}{gap}{name}{after}"))
        });
        Case::new(name.to_owned(), input, answer)
    }
}
