//! Finds a problem's statement, in one of the formats that a browser can be given.

use super::walk;
use crate::problem::{LatexDialect, LatexStatement, StatementFormat, language_in_name};
use std::path::{Path, PathBuf};

/// The folders in which the package formats keep a statement. DOMjudge keeps it at the top.
const FOLDERS: [&str; 4] = ["statement", "problem_statement", "testo", ""];
const NAMES: &str = "problem statement testo";

/// Checks the file that the key `statement` names.
pub fn check(path: PathBuf) -> Result<PathBuf, String> {
    match StatementFormat::of(&path) {
        None => Err(
            "a statement is a file of Markdown, HTML or PDF, whose name ends in .md, .html or .pdf"
                .into(),
        ),
        Some(_) if !path.is_file() => Err(format!("there is no file {}", path.display())),
        Some(_) => Ok(path),
    }
}

/// Chooses among a package's statements. English comes first, and then the better format.
pub fn best(files: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let ranked = files.filter(|path| path.is_file()).filter_map(|path| {
        let is_english =
            walk::stem(&path).ends_with(".en") || path.iter().any(|part| part == "english");
        Some((!is_english, StatementFormat::of(&path)?, path))
    });
    ranked.min().map(|(.., path)| path)
}

/// Returns the statement that has a usual name, such as `statement.md` or `statement/problem.ko.pdf`.
pub fn with_usual_name(root: &Path) -> Option<PathBuf> {
    let folders = FOLDERS.iter().map(|folder| root.join(folder));
    best(folders.flat_map(|folder| walk::entries_with_stem(&folder, NAMES)))
}

/// Chooses among a package's LaTeX statements. English comes first.
pub fn best_latex(statements: impl Iterator<Item = LatexStatement>) -> Option<LatexStatement> {
    let existing = statements.filter(|statement| statement.path.is_file());
    existing.min_by_key(|statement| {
        statement
            .language
            .as_deref()
            .is_some_and(|code| code != "en")
    })
}

/// Returns a Kattis package's `problem.tex` or `problem.LANGUAGE.tex`.
pub fn kattis_latex(root: &Path) -> Option<LatexStatement> {
    let files = FOLDERS[..2]
        .iter()
        .flat_map(|folder| walk::entries(&root.join(folder)));
    let is_statement = |path: &PathBuf| {
        walk::base_name(path).starts_with("problem.") && walk::has_extension(path, "tex")
    };
    best_latex(files.filter(is_statement).map(|path| LatexStatement {
        language: language_in_name(&path),
        dialect: LatexDialect::Kattis,
        path,
    }))
}
