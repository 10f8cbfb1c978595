//! The edits that only Python needs: indentation, a missing `return`, and values of the wrong type,
//! which a compiler would reject in the other languages.

use super::collector::EditCollector;
use super::collector::EditLikelihood::*;
use super::nodes::*;
use super::variables::DeclaredNames;
use tree_sitter::Node;

pub fn add_edits(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    if has_parent(node, &["block", "module"])
        && node.start_position().row == node.end_position().row
        && !node.is_extra()
    {
        change_indentation(node, edits);
    }
    if node.kind() == "else_clause" {
        move_else_to_loop(node, edits);
    }
    if !edits.repairs() {
        return;
    }
    match node.kind() {
        "function_definition" => add_return(node, names, edits),
        "return_statement" => change_returned_value(node, names, edits),
        "expression_statement" => use_discarded_value(node, edits),
        "for_statement" | "for_in_clause" => change_iterated_value(node, edits),
        _ => change_type(node, edits),
    }
}

/// Returns the last statement in the last block of a compound statement.
fn last_inner_statement(statement: Node) -> Option<Node> {
    let mut last_parts = std::iter::successors(parts(statement).pop(), |&it| parts(it).pop());
    parts(last_parts.find(|it| it.kind() == "block")?).pop()
}

fn previous_statement(node: Node) -> Option<Node> {
    std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling)
        .find(|it| !it.is_extra())
}

/// Returns the statements that end with `node`, from the inside out.
fn statements_ending_with(node: Node) -> impl Iterator<Item = Node> {
    let outer = ancestors(node).take_while(move |it| it.kind() != "function_definition");
    let is_end = |(&inner, &outer): (&Node, &Node)| parts(outer).last() == Some(&inner);
    let chain = Vec::from_iter([node].into_iter().chain(outer));
    let length = chain
        .iter()
        .zip(&chain[1..])
        .take_while(|&pair| is_end(pair))
        .count();
    chain
        .into_iter()
        .skip(1)
        .take(length)
        .filter(|it| it.kind().ends_with("_statement"))
}

fn indent_like(node: Node, model: Node, summary: &str, edits: &mut EditCollector) {
    if let Some((old, new)) = edits.indentation(node).zip(edits.indentation(model)) {
        edits.replace(
            node.start_byte() - old.len()..node.start_byte(),
            new,
            High,
            summary,
        );
    }
}

/// Moves a statement into the block that ends before it, or out of the block that it ends.
fn change_indentation(node: Node, edits: &mut EditCollector) {
    let Some(previous) = previous_statement(node) else {
        return;
    };
    let what = if node.kind() == "return_statement" {
        "a `return`"
    } else {
        "a statement"
    };
    for outer in statements_ending_with(node) {
        indent_like(node, outer, &format!("move {what} out of its block"), edits);
    }
    let first = Some(previous)
        .filter(|it| it.kind().ends_with("_statement"))
        .and_then(last_inner_statement);
    for inner in std::iter::successors(first, |&it| last_inner_statement(it)) {
        indent_like(
            node,
            inner,
            &format!("move {what} into the block above it"),
            edits,
        );
    }
}

/// Makes the `else` of an `if` the `else` of the loop around it, so that it runs only once the loop
/// has found nothing.
fn move_else_to_loop(node: Node, edits: &mut EditCollector) {
    let is_open_loop = |&it: &Node| is(it, LOOPS) && field(it, "alternative").is_none();
    for outer in statements_ending_with(node).filter(is_open_loop) {
        indent_like(node, outer, "move an `else` out of its loop", edits);
    }
}

/// Returns the values that a function may have been meant to return at the byte `at`.
fn likely_results(
    function: Node,
    at: usize,
    names: &DeclaredNames,
    edits: &EditCollector,
) -> Vec<String> {
    let text = edits.text(function);
    if text.contains("return True") || text.contains("return False") {
        return vec!["False".into(), "True".into(), "0".into()];
    }
    let variables = names
        .nearest_variables(at)
        .into_iter()
        .map(|it| it.name.to_owned());
    let parameters = field(function, "parameters").map(parts).unwrap_or_default();
    let lengths = parameters
        .into_iter()
        .map(|it| format!("len({})", edits.text(it)));
    lengths
        .chain(variables)
        .chain(["0", "[]"].map(String::from))
        .collect()
}

/// Adds a `return` to a function that can reach its end.
fn add_return(function: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    if let Some(last) = last_inner_statement(function).filter(|it| it.kind() != "return_statement")
    {
        let likelihood = if edits.text(function).contains("return") {
            Medium
        } else {
            Low
        };
        for value in likely_results(function, last.end_byte() - 1, names, edits) {
            edits.add_statement(last, &format!("return {value}"), likelihood);
        }
    }
}

fn change_returned_value(statement: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    let Some(function) = enclosing(statement, FUNCTIONS) else {
        return;
    };
    for value in likely_results(function, statement.start_byte(), names, edits) {
        edits.change_as(
            statement,
            &format!("return {value}"),
            Low,
            "return another value",
        );
    }
    if let Some(value) = parts(statement)
        .pop()
        .filter(|it| it.kind() == "identifier")
    {
        edits.wrap(value, ["", "[::-1]"], VeryLow, "reverse the result");
    }
}

/// Returns, stores or calls a value that a statement throws away.
fn use_discarded_value(statement: Node, edits: &mut EditCollector) {
    let Some(value) = parts(statement)
        .pop()
        .filter(|&it| !is(it, ASSIGNMENTS) && it.kind() != "string")
    else {
        return;
    };
    let (call, is_in_function) = (call_parts(value), enclosing(statement, FUNCTIONS).is_some());
    match &call {
        Some((function, arguments)) if edits.text(*function) == "print" => {
            if let ([printed], true) = (&arguments[..], is_in_function) {
                let new = format!("return {}", edits.text(*printed));
                edits.change_as(statement, &new, High, "change `print` to `return`");
            }
            return;
        }
        _ if value.kind() == "attribute" => {
            edits.wrap(value, ["", "()"], VeryHigh, "add `()` to call a method")
        }
        Some((function, _)) if function.kind() == "attribute" => {}
        _ if is_in_function => edits.wrap(value, ["return ", ""], High, "add `return`"),
        _ => {}
    }
    // `text.strip()`, `sorted(items)` and `count + 1` each leave their variable unchanged.
    let object = call.as_ref().and_then(|(function, arguments)| {
        field(*function, "object").or(arguments.first().copied())
    });
    let variable = object
        .or(field(value, "left"))
        .filter(|it| it.kind() == "identifier");
    if let Some(variable) = variable {
        let target = format!("{} = ", edits.text(variable));
        edits.wrap(
            value,
            [&target, ""],
            if call.is_some() { Low } else { High },
            "store a result that is thrown away",
        );
    }
}

fn change_iterated_value(node: Node, edits: &mut EditCollector) {
    let Some(value) = field(node, "right") else {
        return;
    };
    match call_parts(value).map(|(function, arguments)| (edits.text(function), arguments)) {
        Some(("len", _)) => edits.wrap(value, ["range(", ")"], VeryHigh, "add `range`"),
        Some(("range", arguments)) => {
            for argument in arguments.into_iter().filter(|it| it.kind() == "identifier") {
                edits.wrap(argument, ["len(", ")"], Low, "add `len`");
            }
        }
        None if value.kind() == "identifier" => {
            edits.wrap(value, ["", "[:]"], Low, "loop over a copy");
            edits.wrap(value, ["range(len(", "))"], Low, "loop over the indexes");
            edits.wrap(value, ["enumerate(", ")"], VeryLow, "add `enumerate`");
        }
        _ => {}
    }
}

/// Turns an expression into one of the type that its place needs.
fn change_type(node: Node, edits: &mut EditCollector) {
    let (text, operation) = (edits.text(node), BinaryOperation::of(node));
    let is_empty = |it: Node| ["[]", "()", "tuple()", "list()"].contains(&edits.text(it));
    if let Some(BinaryOperation {
        left,
        operator,
        right,
    }) = operation
    {
        let is_method_call =
            call_parts(right).is_some_and(|(function, _)| function.kind() == "attribute");
        match operator.kind() {
            "==" | "!=" if is_empty(right) => {
                let new = format!("len({}) {} 0", edits.text(left), operator.kind());
                edits.change_as(node, &new, High, "test for an empty sequence by its length");
            }
            // A method such as `append` returns `None`.
            "=" | "+="
                if is_method_call
                    && edits
                        .text(right)
                        .starts_with(&format!("{}.", edits.text(left))) =>
            {
                edits.replace(
                    left.start_byte()..right.start_byte(),
                    "",
                    High,
                    "do not store the result of a method",
                );
            }
            "=" if right.kind() == "attribute" => {
                edits.wrap(right, ["", "()"], Medium, "add `()` to call a method")
            }
            "=" if right.kind() == "identifier" => {
                edits.wrap(right, ["", "[:]"], VeryLow, "make a copy")
            }
            "+" | "+=" if is_simple_operand(right) => {
                let item = edits.text(right);
                let item = if right.kind() == "parenthesized_expression" {
                    &item[1..item.len() - 1]
                } else {
                    item
                };
                for new in [format!("[{item}]"), format!("({item},)")] {
                    edits.change_as(right, &new, Low, "add an item as a sequence of one");
                }
            }
            _ => {}
        }
    }
    match (node.kind(), &parts(node)[..]) {
        ("list", []) => edits.change(node, "()", VeryLow),
        ("tuple", []) => edits.change(node, "[]", Low),
        ("list", &[item]) => edits.change_as(
            node,
            edits.text(item),
            Low,
            "use an item in place of a list of one",
        ),
        ("subscript", &[value, _]) => {
            edits.change_as(node, edits.text(value), Low, "remove an index")
        }
        ("call", _) if text == "input()" || text.ends_with("readline()") => {
            edits.wrap(node, ["int(", ")"], Medium, "convert the input to a number");
            edits.wrap(
                node,
                ["", ".strip()"],
                Medium,
                "remove the white space around the input",
            );
        }
        _ => {}
    }
}
