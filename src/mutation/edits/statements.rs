//! Edits of whole statements: one too many, one that is missing, and the wrong kind of `if`.

use super::collector::EditCollector;
use super::collector::EditLikelihood::*;
use super::nodes::*;
use super::variables::DeclaredNames;
use crate::model::quoted;
use tree_sitter::Node;

const JUMPS: &[&str] = &["break_statement", "continue_statement", "return_statement"];

pub fn add_edits(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    remove_statement(node, edits);
    if node.kind() == "if_statement" || node.kind() == "elif_clause" {
        change_branch(node, edits);
    }
    if node.kind() == "while_statement" {
        replace_keyword(node, "if", edits);
    }
    if edits.repairs() {
        add_break(node, edits);
        if is(node, LOOPS) {
            add_to_loop(node, names, edits);
        }
    }
}

fn remove_statement(node: Node, edits: &mut EditCollector) {
    let is_simple = is(node, JUMPS) || is(node, &["expression_statement", "delete_statement"]);
    if !is_simple && node.kind() != "if_statement" && !is(node, LOOPS) {
        return;
    }
    let (Some(parent), text) = (node.parent(), edits.text(node)) else {
        return;
    };
    let is_in_list = is(parent, BLOCKS) || is(parent, SWITCH_CASES) || parent.kind() == "module";
    if text == ";" {
        // As in `if (a); b;`, the semicolon is the whole body of the statement before it.
        if !is_in_list {
            edits.replace(
                node.byte_range(),
                "",
                VeryHigh,
                "remove the `;` after a condition",
            );
        }
        return;
    }
    let is_documentation = parts(node).first().is_some_and(|it| it.kind() == "string");
    let left = match edits.is_python() {
        true if parent.named_child_count() == 1 || edits.indentation(node).is_none() => "pass",
        false if !is_in_list => ";",
        _ => "",
    };
    if !is_documentation {
        let summary = match node.child(0).filter(|first| !first.is_named()) {
            Some(keyword) => format!("remove the statement with `{}`", keyword.kind()),
            None => format!("remove {}", quoted(text)),
        };
        edits.replace(node.byte_range(), left, Medium, &summary);
    }
}

fn replace_keyword(statement: Node, keyword: &str, edits: &mut EditCollector) {
    if let Some(old) = statement.child(0) {
        edits.change(old, keyword, Low);
    }
}

/// Joins an `if` to the one before it or separates them, makes it a loop, or disables its branch.
fn change_branch(node: Node, edits: &mut EditCollector) {
    let (else_if, never) = if edits.is_python() {
        ("elif", "False")
    } else {
        ("else if", "0 == 1")
    };
    let is_open_if = |it: Node| {
        let mut chain = std::iter::successors(Some(it), |&it| {
            parts(it)
                .pop()
                .filter(|last| last.start_byte() > it.start_byte())
        });
        // Every `else` of the chain must go on with another `if`.
        it.kind() == "if_statement"
            && chain.all(|it| {
                it.kind() != "else_clause"
                    || parts(it)
                        .first()
                        .is_some_and(|it| it.kind() == "if_statement")
            })
    };
    let else_before = node.prev_sibling().filter(|it| it.kind() == "else");
    if node.kind() == "elif_clause" {
        replace_keyword(node, "if", edits);
    } else if let Some(keyword) = else_before {
        edits.replace(
            keyword.start_byte()..node.start_byte(),
            "",
            Low,
            "change `else if` to `if`",
        );
    } else {
        if node.prev_named_sibling().is_some_and(is_open_if) {
            replace_keyword(node, else_if, edits);
        }
        if field(node, "alternative").is_none() && edits.repairs() {
            replace_keyword(node, "while", edits);
        }
    }
    let condition = field(node, "condition").filter(|_| !edits.repairs());
    let inner = condition.and_then(|it| {
        if edits.is_python() {
            Some(it)
        } else {
            parts(it).pop()
        }
    });
    // An `if` on one line without `else` is removed as a whole, which has the same effect.
    let is_removed =
        node.start_position().row == node.end_position().row && node.kind() == "if_statement";
    if let Some(condition) = inner.filter(|_| !is_removed) {
        edits.replace(condition.byte_range(), never, Medium, "never take a branch");
    }
}

/// Adds a `break` at the end of a `case`, or at the end of an `if` inside a loop.
fn add_break(node: Node, edits: &mut EditCollector) {
    let likelihood = match is(node, BLOCKS) && is_field(node, "consequence") {
        true if enclosing(node, LOOPS).is_some() => Low,
        _ if is(node, SWITCH_CASES) => High,
        _ => return,
    };
    let is_open_end = |last: &Node| last.kind().ends_with("_statement") && !is(*last, JUMPS);
    if let Some(last) = parts(node).pop().filter(is_open_end) {
        edits.add_statement(last, "break", likelihood);
    }
}

/// Adds the step of a `while` loop's counter, or resets a variable for the loop's next round.
fn add_to_loop(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    let body = field(node, "body")
        .filter(|&body| is(body, BLOCKS))
        .map(parts)
        .unwrap_or_default();
    let Some(&last) = body.last() else { return };
    let has_word = |node: Node, word: &str| {
        let mut words = edits
            .text(node)
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|other| other == word)
    };
    let condition = field(node, "condition").filter(|_| node.kind() == "while_statement");
    let inner_loops = Vec::from_iter(body.iter().filter(|&&it| is(it, LOOPS)));
    let mut statements = Vec::new();
    for variable in names.nearest_variables(node.start_byte()) {
        let name = variable.name;
        if condition.is_some_and(|it| has_word(it, name))
            && names.may_be_number(variable.node, edits)
        {
            statements.extend([
                (format!("{name} += 1"), Low),
                (format!("{name} -= 1"), VeryLow),
            ]);
        }
        let declaration = variable
            .node
            .parent()
            .filter(|it| it.end_byte() <= node.start_byte());
        let value = declaration.and_then(|it| field(it, "value").or(field(it, "right")));
        if let Some(value) =
            value.filter(|&it| is(it, INTEGERS) || is(it, &["true", "false", "list", "string"]))
            && inner_loops.iter().any(|&&it| has_word(it, name))
        {
            statements.push((format!("{name} = {}", edits.text(value)), Medium));
        }
    }
    for (statement, likelihood) in statements {
        edits.add_statement(last, &statement, likelihood);
    }
}
