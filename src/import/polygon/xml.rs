//! Looks things up in `problem.xml`, with errors that name the line.

use roxmltree::Node;
use std::path::{Component, Path, PathBuf};

pub fn children<'a>(node: Node<'a, 'a>, path: &[&'a str]) -> Vec<Node<'a, 'a>> {
    path.iter().fold(vec![node], |nodes, name| {
        let all = nodes.into_iter().flat_map(|node| node.children());
        all.filter(|child| child.has_tag_name(*name)).collect()
    })
}

pub fn child<'a>(node: Node<'a, 'a>, path: &[&'a str]) -> Option<Node<'a, 'a>> {
    children(node, path).into_iter().next()
}

pub fn at(node: Node, what: impl std::fmt::Display) -> String {
    format!(
        "line {}: {what}",
        node.document().text_pos_at(node.range().start).row
    )
}

pub fn text<'a>(node: Node<'a, 'a>, name: &'a str) -> Result<&'a str, String> {
    let text = child(node, &[name]).and_then(|found| found.text());
    text.map(str::trim)
        .ok_or_else(|| at(node, format!("<{name}> is missing")))
}

pub fn points(node: Node) -> Result<Option<f64>, String> {
    let parse = |text: &str| {
        text.parse()
            .ok()
            .filter(|points| (0.0..=1e9).contains(points))
    };
    let parsed = node
        .attribute("points")
        .map(|t| parse(t).ok_or_else(|| at(node, format!("`{t}` is no number of points"))));
    parsed.transpose()
}

pub fn inside(root: &Path, node: Node, path: &str) -> Result<PathBuf, String> {
    match Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        true => Ok(root.join(path)),
        false => Err(at(node, format!("the path {path} leaves the package"))),
    }
}
