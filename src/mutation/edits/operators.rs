//! Edits of operators: another operator, a negation, and an operand too many.

use super::collector::EditCollector;
use super::collector::EditLikelihood::{self, *};
use super::nodes::*;
use crate::language::SyntaxFamily;
use crate::model::quoted;
use tree_sitter::Node;

/// Returns the operators that are often written in place of `operator`.
fn alternatives(operator: &str, is_python: bool) -> &'static [(&'static str, EditLikelihood)] {
    match operator {
        "<" => &[("<=", High), (">", Medium), (">=", Low), ("==", VeryLow)],
        ">" => &[(">=", High), ("<", Medium), ("<=", Low), ("==", VeryLow)],
        "<=" => &[("<", High), (">=", Medium), ("==", Medium), (">", Low)],
        ">=" => &[(">", High), ("<=", Medium), ("==", Medium), ("<", Low)],
        "==" => &[
            ("!=", Medium),
            ("<=", Low),
            (">=", Low),
            ("<", VeryLow),
            (">", VeryLow),
        ],
        "!=" => &[("==", Medium), ("<", Low), (">", Low)],
        "&&" => &[("||", High)],
        "||" => &[("&&", High)],
        "and" => &[("or", High)],
        "or" => &[("and", High)],
        "in" => &[("not in", Medium)],
        "not in" => &[("in", Medium)],
        "is" => &[("==", High), ("is not", Medium)],
        "is not" => &[("!=", High), ("is", Medium)],
        "+" => &[("-", Medium), ("*", VeryLow)],
        "-" => &[("+", Medium)],
        "*" => &[("+", Low), ("/", Low)],
        "/" if is_python => &[("//", High), ("%", Medium), ("*", Low)],
        "/" => &[("%", Medium), ("*", Low)],
        "//" => &[("/", High), ("%", Medium)],
        "%" if is_python => &[("//", Medium)],
        "%" => &[("/", Medium)],
        "^" if is_python => &[("**", High)],
        "&" => &[("|", Medium)],
        "|" => &[("&", Medium)],
        "+=" => &[("=", Medium), ("-=", Medium), ("*=", VeryLow)],
        "-=" => &[("+=", Medium), ("=", Low)],
        "*=" => &[("+=", Low), ("=", Low)],
        "/=" if is_python => &[("//=", High), ("%=", Low)],
        "/=" => &[("%=", Low)],
        "++" => &[("--", Medium)],
        "--" => &[("++", Medium)],
        _ => &[],
    }
}

pub fn add_edits(node: Node, edits: &mut EditCollector) {
    let operations = [BINARY_OPERATIONS, ASSIGNMENTS, &["update_expression"]];
    if !node.is_named() && operations.iter().any(|kinds| has_parent(node, kinds)) {
        for &(other, likelihood) in alternatives(node.kind(), edits.is_python()) {
            edits.change(node, other, likelihood);
        }
    }
    if node.is_named() {
        negate(node, edits);
    }
    if let Some(operation) = BinaryOperation::of(node) {
        confuse_assignment(node, operation, edits);
        remove_operand(node, operation, edits);
        swap_operands(node, operation, edits);
        if edits.repairs() {
            complete_comparison(node, operation, edits);
        }
    }
}

fn is_truth_value(node: Node) -> bool {
    let logical = node
        .parent()
        .and_then(|it| BinaryOperation::with(it, LOGICAL_OPERATORS));
    logical.is_some() || is_condition(node)
}

/// Removes a `!`, `not` or `-`, or adds a negation to a truth value.
fn negate(node: Node, edits: &mut EditCollector) {
    let not = if edits.is_python() { "not " } else { "!" };
    if is(
        node,
        &["unary_expression", "unary_operator", "not_operator"],
    ) {
        if let Some((operator, operand)) = node.child(0).zip(node.child(1)) {
            let summary = format!("remove {}", quoted(operator.kind()));
            edits.replace(
                node.start_byte()..operand.start_byte(),
                "",
                Medium,
                &summary,
            );
        }
    } else if is_simple_operand(node) && is_truth_value(node) {
        edits.wrap(node, [not, ""], Medium, "negate a condition");
    } else if BinaryOperation::with(node, LOGICAL_OPERATORS).is_some() && is_condition(node) {
        edits.wrap(node, [&format!("{not}("), ")"], Low, "negate a condition");
    }
}

/// Changes `=` to `==` or `+=`, and `==` to `=`.
fn confuse_assignment(node: Node, operation: BinaryOperation, edits: &mut EditCollector) {
    let is_statement = has_parent(node, &["expression_statement"]);
    match operation.operator.kind() {
        "=" if is_truth_value(node) => edits.change(operation.operator, "==", VeryHigh),
        "=" if is_statement && enclosing(node, LOOPS).is_some() => {
            edits.change(operation.operator, "+=", Low)
        }
        "==" if is_statement => edits.change(operation.operator, "=", VeryHigh),
        "==" if !edits.repairs()
            && edits.syntax == SyntaxFamily::C
            && operation.left.kind() == "identifier"
            && is_condition(node) =>
        {
            edits.change(operation.operator, "=", Medium)
        }
        _ => {}
    }
}

/// Removes one condition from a chain of `&&` or `||`, or one term from a sum or a product.
fn remove_operand(node: Node, operation: BinaryOperation, edits: &mut EditCollector) {
    let BinaryOperation {
        left,
        operator,
        right,
    } = operation;
    let is_logical = is(operator, LOGICAL_OPERATORS);
    if !is_logical && !is(operator, ARITHMETIC_OPERATORS) {
        return;
    }
    let (likelihood, summary) = match edits.text(right) {
        _ if is_logical => (Medium, "remove a part of a condition".to_owned()),
        "1" => (High, format!("remove `{} 1`", operator.kind())),
        text => (
            Low,
            format!("remove {}", quoted(format!("{} {text}", operator.kind()))),
        ),
    };
    let on_one_line = |a: Node, b: Node| a.end_position().row == b.start_position().row;
    // A long condition may have one part on each line, with the operator at the start or at the end.
    let next_operator = node
        .next_sibling()
        .filter(|next| next.kind() == operator.kind());
    let range = match next_operator {
        _ if on_one_line(left, right) => left.end_byte()..right.end_byte(),
        Some(next) if !on_one_line(operator, right) => right.start_byte()..next.end_byte(),
        _ => operator.start_byte()..right.end_byte(),
    };
    edits.replace(range, "", likelihood, &summary);
    if is_logical && BinaryOperation::with(left, &[operator.kind()]).is_none() {
        let end = if on_one_line(left, right) {
            right.start_byte()
        } else {
            operator.end_byte()
        };
        edits.replace(left.start_byte()..end, "", likelihood, &summary);
    }
}

fn swap_operands(node: Node, operation: BinaryOperation, edits: &mut EditCollector) {
    let BinaryOperation {
        left,
        operator,
        right,
    } = operation;
    let is_statement = has_parent(node, &["expression_statement"]);
    let is_ordered = match operator.kind() {
        "-" | "/" | "//" | "%" => true,
        // In Python and Java, `+` also joins texts or lists.
        "+" => edits.syntax != SyntaxFamily::C && !is(right, INTEGERS),
        "=" => is_statement && right.kind() == left.kind(),
        _ => false,
    };
    if is_ordered
        && [left, right]
            .iter()
            .all(|&side| !is(side, BINARY_OPERATIONS))
    {
        let between = &edits.source[left.end_byte()..right.start_byte()];
        let swapped = [edits.text(right), between, edits.text(left)].concat();
        let summary = format!("swap the two sides of `{}`", operator.kind());
        edits.replace(node.byte_range(), &swapped, Low, &summary);
    }
}

/// Changes `a < b < c` in C to `a < b && b < c`, and `x == 1 or 2` to `x == 1 or x == 2`.
fn complete_comparison(node: Node, operation: BinaryOperation, edits: &mut EditCollector) {
    let BinaryOperation {
        left,
        operator,
        right,
    } = operation;
    let Some(first) = BinaryOperation::with(left, COMPARISON_OPERATORS) else {
        return;
    };
    let summary = "write out both comparisons";
    if is(operator, COMPARISON_OPERATORS) {
        let second = format!(" && {}", edits.text(first.right));
        edits.wrap(left, ["", &second], VeryHigh, summary);
    } else if is(node, BINARY_OPERATIONS)
        && is(operator, LOGICAL_OPERATORS)
        && !is(right, BINARY_OPERATIONS)
    {
        let start = &edits.source[left.start_byte()..first.right.start_byte()];
        let likelihood = if is_simple_operand(right) {
            Low
        } else {
            VeryHigh
        };
        edits.wrap(right, [start, ""], likelihood, summary);
    }
}
