//! The formats that a problem's statement may have.

use std::path::{Path, PathBuf};

/// The formats are in order of preference, for a package that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StatementFormat {
    Markdown,
    Html,
    Pdf,
}

impl StatementFormat {
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "md" | "markdown" => Some(Self::Markdown),
            "html" | "htm" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

/// A package's statement in LaTeX. A browser cannot show it, but an export carries it over.
#[derive(Clone, Debug)]
pub struct LatexStatement {
    pub path: PathBuf,
    pub dialect: LatexDialect,
    /// The two-letter code of the statement's language, if the package gives one.
    pub language: Option<String>,
}

/// The format whose commands a LaTeX statement uses for its title, sections and samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LatexDialect {
    Kattis,
    Polygon,
}

/// Returns the language code in a name such as `problem.ko.md` or `problem.pt-BR.tex`.
pub fn language_in_name(file: &Path) -> Option<String> {
    let code = Path::new(file.file_stem()?).extension()?.to_str()?;
    let (language, region) = code.split_once('-').unwrap_or((code, ""));
    let is_code = (2..=3).contains(&language.len())
        && language.bytes().all(|letter| letter.is_ascii_lowercase())
        && region.bytes().all(|letter| letter.is_ascii_uppercase());
    is_code.then(|| code.to_owned())
}
