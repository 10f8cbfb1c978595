//! Looks up elements and values in `problem.xml`, with errors that name the line.

use crate::import::values::is_points;
use roxmltree::Node;
use std::path::{Component, Path, PathBuf};

/// Returns the descendants of `node` at a path of tag names, such as `tests/test`.
pub fn children<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let all = nodes.into_iter().flat_map(|node| node.children());
        all.filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn child<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    children(node, path).into_iter().next()
}

/// Prefixes a message with the line number of `node`.
pub fn at(node: Node, what: impl std::fmt::Display) -> String {
    let line = node.document().text_pos_at(node.range().start).row;
    format!("line {line}: {what}")
}

/// Returns the trimmed text of a required child element.
pub fn text<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str, String> {
    let text = child(node, name).and_then(|found| Some(found.text()?.trim()));
    text.ok_or_else(|| at(node, format!("<{name}> is missing")))
}

pub fn points(node: Node) -> Result<Option<f64>, String> {
    let parse = |text: &str| {
        let points = text.parse().ok().filter(is_points);
        points.ok_or_else(|| at(node, format!("`{text}` is not a number of points")))
    };
    node.attribute("points").map(parse).transpose()
}

/// Joins `path` to the package's folder, and checks that the result stays inside that folder.
pub fn inside(root: &Path, node: Node, path: &str) -> Result<PathBuf, String> {
    let mut parts = Path::new(path).components();
    match parts.all(|part| matches!(part, Component::Normal(_))) {
        true => Ok(root.join(path)),
        false => Err(at(node, format!("the path {path} leaves the package"))),
    }
}

/// Returns the file that an element's `path` attribute names.
pub fn path_of(node: Node, root: &Path) -> Result<PathBuf, String> {
    inside(root, node, node.attribute("path").unwrap_or_default())
}

/// Returns the package's resource files that exist.
pub fn resources(top: Node, root: &Path) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for node in children(top, "files/resources/file") {
        files.extend(Some(path_of(node, root)?).filter(|path| path.is_file()));
    }
    Ok(files)
}
