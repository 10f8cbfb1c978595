//! Lists small edits of a source in C, C++, Java or Python. Each edit changes one line, in a way
//! that people often get wrong.
//!
//! This module only reads syntax trees. It does not know whether an edited program compiles.

mod collector;
mod nodes;
mod operators;
mod python;
mod special_cases;
mod statements;
#[cfg(test)]
mod tests;
mod values;
mod variables;

pub use collector::{EditPurpose, LineEdit};

use crate::language::{describe_file, parse, walk};
use collector::EditCollector;
use variables::DeclaredNames;

/// A larger source is not edited.
const MAX_SOURCE_BYTES: usize = 128 * 1024;
/// Code that is nested more deeply in the syntax tree is not edited, because finding a node's parent
/// takes time in proportion to its depth.
const MAX_DEPTH: usize = 100;

/// Returns the edits of a source, with the most likely first. No two give the same text.
pub fn edits_of(file_name: &str, source: &str, purpose: EditPurpose) -> Vec<LineEdit> {
    let language = describe_file(file_name);
    let syntax = (language.syntax_family).filter(|_| source.len() <= MAX_SOURCE_BYTES);
    let Some((syntax, tree)) = syntax.and_then(|it| Some((it, parse(language, source)?))) else {
        return Vec::new();
    };
    let (mut nodes, mut ancestors) = (Vec::new(), vec![tree.root_node()]);
    walk(&tree, |node, parent| {
        while ancestors.last().is_some_and(|&last| last != parent) {
            ancestors.pop();
        }
        ancestors.push(node);
        nodes.push(node);
        ancestors.len() < MAX_DEPTH && !nodes::is_never_edited(node)
    });
    let mut edits = EditCollector::new(source, syntax, purpose);
    let names = DeclaredNames::of(&nodes, &edits);
    for &node in &nodes {
        operators::add_edits(node, &mut edits);
        values::add_edits(node, &names, &mut edits);
        variables::add_edits(node, &names, &mut edits);
        statements::add_edits(node, &names, &mut edits);
        if !edits.repairs() {
            special_cases::add_edits(node, &names, &mut edits);
        }
        if edits.is_python() {
            python::add_edits(node, &names, &mut edits);
        }
    }
    edits.finish()
}
