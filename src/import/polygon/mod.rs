//! Imports a package from Codeforces Polygon, as `problem.xml` describes it.

mod assets;
mod generated;
mod testset;
mod xml;

use super::{statement, walk};
use crate::problem::{PackageFormat, ProblemDraft, ProblemError, Result};
use roxmltree::{Document, Node, ParsingOptions};
use std::path::Path;

pub fn import(root: &Path) -> Result<ProblemDraft> {
    let path = root.join(PackageFormat::Polygon.manifest());
    let xml = walk::read_text(&path)?;
    let options = ParsingOptions {
        nodes_limit: 200_000,
        ..ParsingOptions::default()
    };
    let document =
        Document::parse_with_options(&xml, options).map_err(|e| ProblemError::at(&path, e))?;
    let mut problem = ProblemDraft::imported(root);
    // Polygon stores its tests with Windows line ends, and converts them for Linux.
    problem.spec.io.normalize = true;
    read(document.root_element(), &mut problem).map_err(|what| ProblemError::at(&path, what))?;
    Ok(problem)
}

fn read(top: Node, problem: &mut ProblemDraft) -> Result<(), String> {
    problem.aliases = Vec::from_iter(top.attribute("short-name").map(str::to_owned));
    let names = xml::children(top, "names/name");
    let english = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"));
    problem.title = english
        .or(names.first())
        .and_then(|name| name.attribute("value"))
        .map(Into::into);
    let statements = xml::children(top, "statements/statement").into_iter();
    problem.statement =
        statement::best(statements.filter_map(|node| xml::path_of(node, &problem.root).ok()));
    let tests = testset::read(top, problem)?;
    assets::read(top, problem)?;
    generated::read(top, &tests, problem)
}
