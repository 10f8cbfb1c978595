//! Edits of values: constants, bounds that are off by one, types that are too narrow, initial
//! values, and calls of the wrong function.

use super::collector::EditCollector;
use super::collector::EditLikelihood::{self, *};
use super::nodes::*;
use super::variables::DeclaredNames;
use crate::language::SyntaxFamily;
use crate::model::quoted;
use tree_sitter::Node;

/// Returns the pairs of words that are easily confused in a language.
fn confused_words(syntax: SyntaxFamily) -> impl Iterator<Item = &'static [&'static str; 2]> {
    let own: &[_] = match syntax {
        SyntaxFamily::C => &[
            ["true", "false"],
            ["INT_MIN", "INT_MAX"],
            ["front", "back"],
            ["first", "second"],
            ["lower_bound", "upper_bound"],
        ],
        SyntaxFamily::Java => &[
            ["true", "false"],
            ["MIN_VALUE", "MAX_VALUE"],
            ["print", "println"],
        ],
        SyntaxFamily::Python => &[
            ["True", "False"],
            ["all", "any"],
            ["append", "extend"],
            ["remove", "pop"],
            ["pop", "popleft"],
            ["bisect_left", "bisect_right"],
        ],
    };
    own.iter()
        .chain(&[["break", "continue"], ["min", "max"], ["floor", "ceil"]])
}

/// Each pair holds a type and a wider type.
const C_TYPES: &[[&str; 2]] = &[
    ["int", "long long"],
    ["int", "long"],
    ["int", "int64_t"],
    ["short", "int"],
    ["char", "int"],
    ["float", "double"],
    ["int", "double"],
];
const JAVA_TYPES: &[[&str; 2]] = &[["int", "long"], ["float", "double"], ["int", "double"]];
/// Each pair holds a conversion of `printf` or `scanf`, and the one that a wider type needs.
const C_CONVERSIONS: &[[&str; 2]] = &[["%d", "%lld"], ["%f", "%lf"], ["%d", "%f"], ["%c", " %c"]];

pub fn add_edits(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    confuse_word(node, edits);
    if !node.is_named() {
        return;
    }
    change_constant(node, edits);
    move_bound(node, names, edits);
    change_call(node, edits);
    if !edits.is_python() {
        change_type(node, edits);
        change_arithmetic_type(node, edits);
    }
    match edits.syntax {
        SyntaxFamily::C => {
            change_initial_value(node, edits);
            repair_formatted_call(node, edits);
        }
        SyntaxFamily::Java => compare_by_content(node, names, edits),
        SyntaxFamily::Python => {}
    }
}

fn confuse_word(node: Node, edits: &mut EditCollector) {
    let word = edits.text(node);
    let is_text = is(node, &["string_content", "string_fragment"]) || node.is_extra();
    if node.child_count() > 0 || is_text {
        return;
    }
    for &[a, b] in confused_words(edits.syntax).filter(|pair| pair.contains(&word)) {
        edits.change(node, if word == a { b } else { a }, Medium);
    }
}

fn change_constant(node: Node, edits: &mut EditCollector) {
    let text = edits.text(node).trim_end();
    let is_constant = is(node, INTEGERS) || node.kind() == "preproc_arg";
    let Some(number) = text
        .parse::<i32>()
        .ok()
        .filter(|_| is_constant)
        .map(i64::from)
    else {
        return;
    };
    let mut others = vec![
        (number + 1, Medium),
        (number - 1, if number == 0 { Low } else { Medium }),
    ];
    if number >= 10 {
        // An array is often too small, and a large constant often lacks a digit.
        others.push((
            if edits.repairs() {
                number * 10
            } else {
                number / 10
            },
            Medium,
        ));
    } else if number > 1 {
        others.push((0, VeryLow));
    }
    for (other, likelihood) in others {
        edits.change(node, &other.to_string(), likelihood);
    }
}

/// Returns how likely it is that a number in the place of `node` is off by one.
fn off_by_one_likelihood(node: Node, edits: &EditCollector) -> Option<EditLikelihood> {
    let parent = node.parent()?;
    let callee = || Some(edits.text(call_parts(parent.parent()?)?.0));
    let comparison = BinaryOperation::with(parent, COMPARISON_OPERATORS);
    let is_index =
        |subscript: Node| subscript_parts(subscript).is_some_and(|(_, index)| index == node);
    match parent.kind() {
        "argument_list" => (callee()? == "range").then_some(High),
        "slice" | "dimensions_expr" => Some(Medium),
        "array_declarator" => is_field(node, "size").then_some(Medium),
        "subscript_argument_list" => Some(Low),
        "return_statement" => Some(Low),
        _ if is_index(parent) || comparison.is_some_and(|it| it.right == node) => Some(Low),
        "init_declarator" | "variable_declarator" => is_field(node, "value").then_some(VeryLow),
        _ => (is(parent, ASSIGNMENTS) && is_field(node, "right")).then_some(VeryLow),
    }
}

fn move_bound(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    let arithmetic = BinaryOperation::with(node, ARITHMETIC_OPERATORS);
    // In `n + 1`, changing the constant does the same.
    let ends_with_constant =
        arithmetic.is_some_and(|it| is(it.operator, &["+", "-"]) && is(it.right, INTEGERS));
    let is_number = is_simple_operand(node) && names.may_be_number(node, edits);
    if (is_number || arithmetic.is_some() && !ends_with_constant)
        && let Some(likelihood) = off_by_one_likelihood(node, edits)
    {
        edits.wrap(node, ["", " + 1"], likelihood, "add `+ 1`");
        edits.wrap(node, ["", " - 1"], likelihood, "add `- 1`");
    }
}

/// Swaps two arguments or two indexes, or leaves out a call such as `abs`.
fn change_call(node: Node, edits: &mut EditCollector) {
    let arguments = call_parts(node)
        .map(|(_, arguments)| arguments)
        .unwrap_or_default();
    let indexes =
        subscript_parts(node).and_then(|(array, last)| Some([subscript_parts(array)?.1, last]));
    let pairs = arguments
        .array_windows()
        .copied()
        .map(|pair| (pair, "swap two arguments"));
    for ([a, b], summary) in pairs.chain(indexes.map(|pair| (pair, "swap two indexes"))) {
        if is_simple_operand(a) && is_simple_operand(b) {
            let between = &edits.source[a.end_byte()..b.start_byte()];
            let swapped = [edits.text(b), between, edits.text(a)].concat();
            edits.replace(a.start_byte()..b.end_byte(), &swapped, Low, summary);
        }
    }
    if let (Some((function, _)), &[argument]) = (call_parts(node), &arguments[..])
        && !has_parent(node, &["expression_statement"])
        && !is(function, MEMBERS)
        && is_simple_operand(argument)
    {
        let name = edits.text(function);
        let likelihood = if name.ends_with("abs") {
            Medium
        } else {
            VeryLow
        };
        let summary = format!("remove the call of {}", quoted(name));
        edits.replace(
            node.byte_range(),
            edits.text(argument),
            likelihood,
            &summary,
        );
    }
}

/// Widens the type of a declaration to repair it, or narrows it to add a bug.
fn change_type(node: Node, edits: &mut EditCollector) {
    let Some(declaration) = node.parent().filter(|_| is_field(node, "type")) else {
        return;
    };
    let declared = field(declaration, "declarator").map_or("", |it| edits.text(it));
    if declared.starts_with("main") || has_parent(declaration, &["for_statement"]) {
        return;
    }
    let types = if edits.syntax == SyntaxFamily::C {
        C_TYPES
    } else {
        JAVA_TYPES
    };
    let (old, repairs) = (edits.text(node), edits.repairs());
    let pairs = types.iter().map(|&[narrow, wide]| {
        if repairs {
            (narrow, wide)
        } else {
            (wide, narrow)
        }
    });
    for (_, new) in pairs.filter(|&(from, _)| from == old) {
        match new {
            // One 64-bit type is enough to try.
            "long" | "int64_t" if edits.syntax == SyntaxFamily::C => {}
            // People rarely write `short` or `char` where they need `int`, so this would be no realistic bug.
            "short" | "char" => {}
            "double" if old == "int" => edits.change(node, new, Low),
            _ => edits.change(node, new, Medium),
        }
    }
}

/// Adds or removes a cast, which decides whether a product overflows or a quotient is rounded.
fn change_arithmetic_type(node: Node, edits: &mut EditCollector) {
    if let ("cast_expression", Some(value)) = (node.kind(), field(node, "value")) {
        edits.replace(
            node.start_byte()..value.start_byte(),
            "",
            Medium,
            "remove a cast",
        );
    }
    if let Some(operation) = BinaryOperation::with(node, &["*", "/"]).filter(|_| edits.repairs())
        && !is(operation.left, BINARY_OPERATIONS)
    {
        let cast = match (operation.operator.kind(), edits.syntax) {
            ("/", _) => "(double)",
            (_, SyntaxFamily::C) => "(long long)",
            _ => "(long)",
        };
        edits.wrap(
            operation.left,
            [cast, ""],
            Medium,
            &format!("add the cast `{cast}`"),
        );
    }
}

/// Gives a local variable of C or C++ an initial value, or takes it away to add a bug.
fn change_initial_value(node: Node, edits: &mut EditCollector) {
    let is_local = |declaration: Node| {
        declaration.kind() == "declaration" && enclosing(declaration, FUNCTIONS).is_some()
    };
    let declared_type = node
        .parent()
        .filter(|&it| is_local(it))
        .and_then(|it| field(it, "type"));
    if !declared_type.is_some_and(|it| is(it, &["primitive_type", "sized_type_specifier"])) {
        return;
    }
    let summary = "give a variable an initial value";
    match (node.kind(), edits.repairs()) {
        ("identifier", true) => {
            let name = edits.text(node);
            let is_read_in = [format!("&{name}"), format!(">> {name}")]
                .iter()
                .any(|it| edits.source.contains(it));
            edits.wrap(
                node,
                ["", " = 0"],
                if is_read_in { Low } else { High },
                summary,
            );
            edits.wrap(
                node,
                ["", " = 1"],
                if is_read_in { VeryLow } else { Low },
                summary,
            );
        }
        ("array_declarator", true) => edits.wrap(node, ["", " = {0}"], High, summary),
        ("init_declarator", false) => {
            if let [name, value] = parts(node)[..]
                && (is(value, INTEGERS) || is(value, &["true", "false", "initializer_list"]))
            {
                edits.replace(
                    name.end_byte()..node.end_byte(),
                    "",
                    Medium,
                    "remove an initial value",
                );
            }
        }
        _ => {}
    }
}

/// Repairs a conversion of `printf` or `scanf`, or adds the `&` that `scanf` needs.
fn repair_formatted_call(node: Node, edits: &mut EditCollector) {
    let Some((function, arguments)) = call_parts(node).filter(|_| edits.repairs()) else {
        return;
    };
    let (reads, prints) = (
        edits.text(function) == "scanf",
        edits.text(function) == "printf",
    );
    let Some((&format, values)) = arguments.split_first().filter(|_| reads || prints) else {
        return;
    };
    for &[old, new] in C_CONVERSIONS
        .iter()
        .filter(|[old, _]| reads || *old == "%d")
    {
        for (at, _) in edits.text(format).match_indices(old) {
            let start = format.start_byte() + at;
            edits.replace(
                start..start + old.len(),
                new,
                Low,
                &format!("change `{old}` to `{new}`"),
            );
        }
    }
    for &value in values
        .iter()
        .filter(|&&value| reads && is_simple_operand(value))
    {
        edits.wrap(value, ["&", ""], High, "add `&`");
    }
}

/// Makes Java compare two objects by their content, where `==` compares their identity.
fn compare_by_content(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    let is_object =
        |side: Node| !is(side, INTEGERS) && !is(side, &["character_literal", "null_literal"]);
    if let Some(BinaryOperation {
        left,
        operator,
        right,
    }) = BinaryOperation::with(node, &["==", "!="])
        && edits.repairs()
        && is_simple_operand(left)
        && is_object(right)
    {
        let is_text = right.kind() == "string_literal" || !names.may_be_number(left, edits);
        let not = if operator.kind() == "!=" { "!" } else { "" };
        let new = format!("{not}{}.equals({})", edits.text(left), edits.text(right));
        edits.replace(
            node.byte_range(),
            &new,
            if is_text { VeryHigh } else { Low },
            "compare with `equals`",
        );
    }
}
