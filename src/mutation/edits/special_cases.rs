//! Bugs that make a program forget a special case: a value of zero, or two values that are equal.
//!
//! Students' programs often have such a gap, although no change of an operator in the reference
//! makes it. For example, a loop over the digits of a number may print nothing for 0.

use super::collector::EditCollector;
use super::collector::EditLikelihood::*;
use super::nodes::*;
use super::variables::DeclaredNames;
use tree_sitter::Node;

pub fn add_edits(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    match node.kind() {
        "identifier" => forget_zero(node, names, edits),
        "else" => forget_equal_values(node, edits),
        _ => {}
    }
}

/// Skips the statement that prints the variable `node` if its value is zero, or empty in Python.
fn forget_zero(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    let is_printed = |&statement: &Node| {
        let start = edits
            .text(statement)
            .split(['(', '<'])
            .next()
            .unwrap_or_default();
        (start.contains("print") || start.contains("cout"))
            && edits.indentation(statement).is_some()
    };
    let statement = enclosing(node, &["expression_statement"]).filter(is_printed);
    if let Some(statement) =
        statement.filter(|&it| has_parent(it, BLOCKS) || has_parent(it, &["module"]))
        && names.is_variable(node, edits)
        && names.may_be_number(node, edits)
        && !ancestors(node).any(|it| is(it, SUBSCRIPTS) || is(it, MEMBERS))
    {
        let name = edits.text(node);
        let guard = if edits.is_python() {
            format!("if {name}: ")
        } else {
            format!("if ({name} != 0) ")
        };
        edits.wrap(
            statement,
            [&guard, ""],
            Medium,
            "forget to print a zero or an empty value",
        );
    }
}

/// Changes the `else` after `if (a < b)` to `else if (a > b)`, so that no branch is taken for equal values.
fn forget_equal_values(keyword: Node, edits: &mut EditCollector) {
    let is_last = keyword
        .next_named_sibling()
        .is_some_and(|it| it.kind() != "if_statement");
    // In Python, the `else` may follow an `elif`.
    let branch = keyword
        .parent()
        .and_then(|it| it.prev_named_sibling())
        .filter(|it| it.kind() == "elif_clause");
    let branch = branch.or(ancestors(keyword)
        .take(2)
        .find(|it| it.kind() == "if_statement"));
    let condition = branch
        .and_then(|it| field(it, "condition"))
        .filter(|_| is_last);
    let condition = condition.and_then(|it| {
        if edits.is_python() {
            Some(it)
        } else {
            parts(it).pop()
        }
    });
    if let Some(comparison) = condition.and_then(|it| BinaryOperation::with(it, &["<", ">"])) {
        let opposite = if comparison.operator.kind() == "<" {
            ">"
        } else {
            "<"
        };
        let test = format!(
            "{} {opposite} {}",
            edits.text(comparison.left),
            edits.text(comparison.right)
        );
        let new = if edits.is_python() {
            format!("elif {test}")
        } else {
            format!("else if ({test})")
        };
        if !new.contains(['\r', '\n']) {
            edits.change_as(keyword, &new, Medium, "forget that two values may be equal");
        }
    }
}
