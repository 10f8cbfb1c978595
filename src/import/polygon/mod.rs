//! Imports a package from Codeforces Polygon, as `problem.xml` describes it.

mod assets;
mod generated;
mod testset;
mod xml;

use crate::files::text::read_settings;
use crate::problem::{PackageFormat, ProblemDraft, ProblemError, Result};
use roxmltree::{Document, ParsingOptions};
use std::path::Path;

pub fn import(root: &Path) -> Result<ProblemDraft> {
    let path = root.join(PackageFormat::Polygon.manifest());
    let xml = read_settings(&path).map_err(|error| ProblemError::at(&path, error))?;
    let options = ParsingOptions {
        nodes_limit: 200_000,
        ..ParsingOptions::default()
    };
    let document =
        Document::parse_with_options(&xml, options).map_err(|e| ProblemError::at(&path, e))?;
    let mut problem = ProblemDraft::imported(root);
    // Polygon keeps its tests with the line ends of Windows, and converts them for Linux.
    problem.spec.io.normalize = true;
    let top = document.root_element();
    problem
        .aliases
        .extend(top.attribute("short-name").map(str::to_owned));
    testset::read(top, &mut problem)
        .and_then(|tests| {
            assets::read(top, &mut problem)?;
            generated::read(top, &tests, &mut problem)
        })
        .map_err(|what| ProblemError::at(&path, what))?;
    Ok(problem)
}
