//! Classifies the nodes of a syntax tree. The four grammars use different names for the same thing,
//! but never the same name for different things, so each list serves all of them.

use tree_sitter::Node;

pub const BLOCKS: &[&str] = &["block", "compound_statement", "constructor_body"];
pub const SWITCH_CASES: &[&str] = &["case_statement", "switch_block_statement_group"];
pub const LOOPS: &[&str] = &[
    "for_statement",
    "while_statement",
    "do_statement",
    "for_range_loop",
    "enhanced_for_statement",
];
pub const FUNCTIONS: &[&str] = &[
    "function_definition",
    "method_declaration",
    "constructor_declaration",
];
pub const CALLS: &[&str] = &["call", "call_expression", "method_invocation"];
pub const SUBSCRIPTS: &[&str] = &["subscript", "subscript_expression", "array_access"];
pub const MEMBERS: &[&str] = &["attribute", "field_expression", "field_access"];
pub const ASSIGNMENTS: &[&str] = &[
    "assignment",
    "augmented_assignment",
    "assignment_expression",
];
pub const BINARY_OPERATIONS: &[&str] = &[
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
];
pub const INTEGERS: &[&str] = &["integer", "number_literal", "decimal_integer_literal"];

pub const COMPARISON_OPERATORS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];
pub const LOGICAL_OPERATORS: &[&str] = &["&&", "||", "and", "or"];
pub const ARITHMETIC_OPERATORS: &[&str] = &["+", "-", "*", "/", "//", "%"];

pub fn is(node: Node, kinds: &[&str]) -> bool {
    kinds.contains(&node.kind())
}

/// Returns whether nothing inside `node` is worth editing.
pub fn is_never_edited(node: Node) -> bool {
    let kinds = [
        "preproc_include",
        "using_declaration",
        "template_argument_list",
        "import_declaration",
        "package_declaration",
        "marker_annotation",
        "annotation",
        "decorator",
        "type",
    ];
    is(node, &kinds)
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

/// Returns whether `node` is the child of its parent that the grammar calls `name`.
pub fn is_field(node: Node, name: &str) -> bool {
    node.parent().and_then(|parent| field(parent, name)) == Some(node)
}

pub fn has_parent(node: Node, kinds: &[&str]) -> bool {
    node.parent().is_some_and(|parent| is(parent, kinds))
}

/// Returns the children of `node`, without comments, keywords and punctuation.
pub fn parts(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor)
        .filter(|child| !child.is_extra())
        .collect()
}

/// Returns the nodes that contain `node`, from the inside out.
pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn enclosing<'t>(node: Node<'t>, kinds: &[&str]) -> Option<Node<'t>> {
    ancestors(node).find(|&ancestor| is(ancestor, kinds))
}

/// An expression with one operator between two operands.
#[derive(Clone, Copy)]
pub struct BinaryOperation<'t> {
    pub left: Node<'t>,
    pub operator: Node<'t>,
    pub right: Node<'t>,
}

impl<'t> BinaryOperation<'t> {
    pub fn of(node: Node<'t>) -> Option<Self> {
        let has_operands = is(node, BINARY_OPERATIONS) || is(node, ASSIGNMENTS);
        let node = Some(node).filter(|node| has_operands && node.child_count() == 3)?;
        Some(Self {
            left: node.child(0)?,
            operator: node.child(1)?,
            right: node.child(2)?,
        })
    }

    /// Returns the operation only if its operator is one of `operators`.
    pub fn with(node: Node<'t>, operators: &[&str]) -> Option<Self> {
        Self::of(node).filter(|operation| is(operation.operator, operators))
    }
}

/// Returns whether `node` is a name, a call or the like, which needs no parentheses as an operand.
pub fn is_simple_operand(node: Node) -> bool {
    is(node, &["identifier", "parenthesized_expression"])
        || [CALLS, SUBSCRIPTS, MEMBERS]
            .iter()
            .any(|kinds| is(node, kinds))
}

/// Returns whether `node` is the whole condition of an `if`, a loop or a conditional expression.
pub fn is_condition(node: Node) -> bool {
    const PARENTHESES: &[&str] = &["parenthesized_expression", "condition_clause"];
    let outer = node
        .parent()
        .filter(|&parent| is(parent, PARENTHESES))
        .unwrap_or(node);
    node.is_named()
        && !is(node, PARENTHESES)
        && is_field(outer, "condition")
        && !has_parent(outer, &["switch_statement", "switch_expression"])
}

/// Returns the function that a call names, and the call's arguments.
pub fn call_parts(node: Node) -> Option<(Node, Vec<Node>)> {
    let node = Some(node).filter(|&node| is(node, CALLS))?;
    let function = field(node, "function").or(field(node, "name"))?;
    let arguments = field(node, "arguments").filter(|list| list.kind() == "argument_list")?;
    Some((function, parts(arguments)))
}

/// Returns the array and the index of a subscript that has one index.
pub fn subscript_parts(node: Node) -> Option<(Node, Node)> {
    let node = Some(node).filter(|&node| is(node, SUBSCRIPTS))?;
    let [array, index] = parts(node)[..] else {
        return None;
    };
    match index.kind() {
        "subscript_argument_list" => Some((array, *parts(index).first()?)),
        _ => Some((array, index)),
    }
}
