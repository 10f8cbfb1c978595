//! Imports a package from Codeforces Polygon, as `problem.xml` describes it.

mod assets;
mod generated;
mod program_tests;
mod testset;
mod xml;

use super::{statement, walk};
use crate::problem::{
    LatexDialect, LatexStatement, PackageFormat, ProblemDraft, ProblemError, Result,
};
use roxmltree::{Document, Node, ParsingOptions};
use std::path::Path;

/// Polygon's names for the languages of statements, each with its code.
const LANGUAGES: &str = "english:en russian:ru korean:ko chinese:zh japanese:ja spanish:es \
    portuguese:pt french:fr german:de italian:it polish:pl ukrainian:uk vietnamese:vi arabic:ar \
    persian:fa turkish:tr indonesian:id romanian:ro hungarian:hu bulgarian:bg kazakh:kk uzbek:uz";

fn latex_statement(node: Node, root: &Path) -> Option<LatexStatement> {
    let path = xml::path_of(node, root).ok()?;
    let mut known = LANGUAGES
        .split_whitespace()
        .filter_map(|pair| pair.split_once(':'));
    let language = known.find(|(name, _)| node.attribute("language") == Some(name));
    walk::has_extension(&path, "tex").then(|| LatexStatement {
        path,
        dialect: LatexDialect::Polygon,
        language: language.map(|(_, code)| code.into()),
    })
}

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
    let latex = xml::children(top, "statements/statement").into_iter();
    problem.tools.latex_statement =
        statement::best_latex(latex.filter_map(|node| latex_statement(node, &problem.root)));
    let tests = testset::read(top, problem)?;
    assets::read(top, problem)?;
    program_tests::read(top, problem)?;
    generated::read(top, &tests, problem)
}
