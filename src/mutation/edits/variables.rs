//! Finds the names that a source declares, and makes the edits that use the wrong one.

use super::collector::EditCollector;
use super::collector::EditLikelihood::*;
use super::nodes::*;
use std::ops::Range;
use tree_sitter::Node;

/// A name is replaced by at most this many others. Those that are declared nearest to it are chosen.
const MAX_REPLACEMENTS: usize = 8;
/// The share of characters that a misspelt name must have in common with the name that was meant.
const MIN_SIMILARITY: f32 = 0.6;
const NUMBER_TYPES: &[&str] = &[
    "int", "long", "short", "char", "float", "double", "size_t", "ll", "auto", "var",
];

/// What a name stands for. A name is replaced only by names of the same kind.
#[derive(PartialEq)]
pub enum NameKind<'a> {
    /// A variable with its declared type, which is empty in Python. `dimensions` counts the `[]`
    /// and `*` around its name.
    Variable {
        type_name: &'a str,
        dimensions: usize,
    },
    Function,
    /// A module or a class in Python.
    Other,
}

pub struct DeclaredName<'a> {
    pub name: &'a str,
    pub kind: NameKind<'a>,
    /// The name's own node in the declaration.
    pub node: Node<'a>,
    /// The bytes of the source in which the name can be used.
    scope: Range<usize>,
}

/// Every declaration in a source, in order. In Python, each assignment counts as a declaration.
pub struct DeclaredNames<'a> {
    all: Vec<DeclaredName<'a>>,
    /// The variables that a Python source uses but does not declare, such as misspelt names.
    undefined: Vec<Node<'a>>,
}

/// Returns the kind and the scope of a name that the identifier `node` declares in Python.
fn python_declaration(node: Node) -> Option<(NameKind<'static>, Range<usize>)> {
    let patterns = [
        "pattern_list",
        "tuple_pattern",
        "list_pattern",
        "list_splat_pattern",
    ];
    let target = ancestors(node)
        .take_while(|&it| is(it, &patterns))
        .last()
        .unwrap_or(node);
    let (parent, variable) = (
        target.parent()?,
        NameKind::Variable {
            type_name: "",
            dimensions: 0,
        },
    );
    let is_first = parent.named_child(0) == Some(target);
    let (kind, inside) = match parent.kind() {
        "function_definition" if is_first => (NameKind::Function, parent),
        "class_definition" if is_first => (NameKind::Other, parent),
        "dotted_name" | "aliased_import" => (NameKind::Other, node),
        "for_in_clause" if is_first => return Some((variable, parent.parent()?.byte_range())),
        "parameters" | "lambda_parameters" | "as_pattern_target" => (variable, node),
        "assignment"
        | "for_statement"
        | "named_expression"
        | "default_parameter"
        | "typed_parameter"
        | "typed_default_parameter"
            if is_first =>
        {
            (variable, node)
        }
        _ => return None,
    };
    let scope = enclosing(inside, &["function_definition", "lambda", "module"])?;
    Some((kind, scope.byte_range()))
}

/// Returns the kind and the scope of a name that the identifier `node` declares in C, C++ or Java.
fn typed_declaration<'a>(
    node: Node,
    edits: &EditCollector<'a>,
) -> Option<(NameKind<'a>, Range<usize>)> {
    let (mut declarator, mut dimensions) = (node, 0);
    let declaration = loop {
        let parent = declarator.parent()?;
        let is_declared = is_field(declarator, "declarator") || is_field(declarator, "name");
        match parent.kind() {
            "function_declarator" | "method_declaration" if is_declared => {
                return Some((NameKind::Function, 0..edits.source.len()));
            }
            "array_declarator" | "pointer_declarator" if is_declared => dimensions += 1,
            "init_declarator" | "variable_declarator" if is_declared => {}
            "reference_declarator" => {}
            "declaration" | "local_variable_declaration" | "field_declaration" => break parent,
            "parameter_declaration"
            | "formal_parameter"
            | "for_range_loop"
            | "enhanced_for_statement"
                if is_declared =>
            {
                break parent;
            }
            _ => return None,
        }
        declarator = parent;
    };
    let owner = match declaration.kind() {
        "parameter_declaration" | "formal_parameter" => enclosing(declaration, FUNCTIONS)?,
        _ if is(declaration, LOOPS) => declaration,
        _ => declaration.parent()?,
    };
    let start = if declaration.kind() == "field_declaration" {
        owner.start_byte()
    } else {
        node.start_byte()
    };
    let type_name = edits.text(field(declaration, "type")?);
    Some((
        NameKind::Variable {
            type_name,
            dimensions,
        },
        start..owner.end_byte(),
    ))
}

/// Returns whether `node` is an identifier that stands by itself, unlike the `b` in `a.b`.
fn is_free_name(node: Node) -> bool {
    let is_member = ["attribute", "field"]
        .iter()
        .any(|name| is_field(node, name))
        || is_field(node, "name") && node.prev_sibling().is_some_and(|it| is(it, &[".", "::"]))
        || is_field(node, "name") && has_parent(node, &["keyword_argument"]);
    node.kind() == "identifier" && !is_member
}

fn is_called(node: Node) -> bool {
    node.parent()
        .and_then(call_parts)
        .is_some_and(|(function, _)| function == node)
}

impl<'a> DeclaredNames<'a> {
    pub fn of(nodes: &[Node<'a>], edits: &EditCollector<'a>) -> Self {
        let declared = |&node: &Node<'a>| {
            let node = Some(node).filter(|&it| is(it, &["identifier", "field_identifier"]))?;
            let (kind, scope) = match edits.is_python() {
                true => python_declaration(node)?,
                false => typed_declaration(node, edits)?,
            };
            Some(DeclaredName {
                name: edits.text(node),
                kind,
                node,
                scope,
            })
        };
        let mut names = Self {
            all: nodes.iter().filter_map(declared).collect(),
            undefined: Vec::new(),
        };
        let is_undefined = |&node: &Node| {
            edits.is_python()
                && is_free_name(node)
                && !is_called(node)
                && names.declaration_of(node, edits).is_none()
        };
        names.undefined = nodes.iter().copied().filter(is_undefined).collect();
        names
    }

    fn in_scope(&self, at: usize) -> impl DoubleEndedIterator<Item = &DeclaredName<'a>> {
        self.all.iter().filter(move |it| it.scope.contains(&at))
    }

    fn declaration_of(&self, node: Node, edits: &EditCollector) -> Option<&DeclaredName<'a>> {
        let name = edits.text(node);
        self.in_scope(node.start_byte()).rfind(|it| it.name == name)
    }

    /// Returns the names of the wanted kind that can be used at the byte `at`. Those that are
    /// declared just before it come first.
    pub fn nearest(
        &self,
        at: usize,
        is_wanted: impl Fn(&NameKind) -> bool,
    ) -> Vec<&DeclaredName<'a>> {
        let (earlier, later): (Vec<_>, Vec<_>) = (self.in_scope(at))
            .filter(|it| is_wanted(&it.kind))
            .partition(|it| it.node.start_byte() <= at);
        let mut nearest = Vec::<&DeclaredName>::new();
        for name in earlier.into_iter().rev().chain(later) {
            if nearest.len() <= MAX_REPLACEMENTS && nearest.iter().all(|it| it.name != name.name) {
                nearest.push(name);
            }
        }
        nearest
    }

    pub fn nearest_variables(&self, at: usize) -> Vec<&DeclaredName<'a>> {
        self.nearest(at, |kind| matches!(kind, NameKind::Variable { .. }))
    }

    pub fn is_variable(&self, node: Node, edits: &EditCollector) -> bool {
        self.declaration_of(node, edits)
            .is_some_and(|it| matches!(it.kind, NameKind::Variable { .. }))
    }

    /// Returns `false` only if `node` is a variable whose declared type is not a number.
    pub fn may_be_number(&self, node: Node, edits: &EditCollector) -> bool {
        match self.declaration_of(node, edits).map(|it| &it.kind) {
            Some(&NameKind::Variable {
                type_name,
                dimensions,
            }) => {
                let is_number = |word: &str| {
                    NUMBER_TYPES.contains(&word) || word.starts_with("int") && word.ends_with("_t")
                };
                dimensions == 0 && (type_name.is_empty() || type_name.split(' ').any(is_number))
            }
            declared => declared.is_none(),
        }
    }
}

fn similarity(a: &str, b: &str) -> f32 {
    similar::TextDiff::from_chars(a, b).ratio()
}

pub fn add_edits(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    if !is_free_name(node) {
        return;
    }
    let (at, name) = (node.start_byte(), edits.text(node));
    let own_declaration = names
        .all
        .binary_search_by_key(&at, |it| it.node.start_byte());
    if let Ok(index) = own_declaration {
        if edits.repairs() {
            declare_undefined_name(&names.all[index], names, edits);
        }
        if !has_parent(node, &["assignment"]) {
            return;
        }
    }
    let Some(declared) = names.declaration_of(node, edits) else {
        if edits.is_python() && edits.repairs() {
            replace_undefined_name(node, names, edits);
        }
        return;
    };
    let others = names.nearest(at, |kind| {
        *kind == declared.kind && *kind != NameKind::Other
    });
    let others = others
        .iter()
        .filter(|it| it.name != name && it.name != "main");
    for (position, other) in others.enumerate() {
        // Names such as `i` and `j`, or `num1` and `num2`, are the easiest to confuse.
        let is_alike = name.len() == other.name.len()
            && name
                .bytes()
                .zip(other.name.bytes())
                .filter(|(a, b)| a != b)
                .count()
                == 1;
        let likelihood = match position {
            _ if own_declaration.is_ok() => VeryLow,
            ..3 if is_alike => Medium,
            ..3 => Low,
            _ if is_alike => Low,
            _ => VeryLow,
        };
        edits.change(node, other.name, likelihood);
    }
}

/// Replaces a name that Python does not know with one that is declared.
fn replace_undefined_name(node: Node, names: &DeclaredNames, edits: &mut EditCollector) {
    let (name, is_function) = (edits.text(node), is_called(node));
    let is_wanted =
        |kind: &NameKind| (*kind == NameKind::Function) == is_function && *kind != NameKind::Other;
    for other in names.nearest(node.start_byte(), is_wanted) {
        let likelihood = match similarity(name, other.name) >= MIN_SIMILARITY {
            true => VeryHigh,
            // An unknown function is nearly always one of Python's own.
            false if is_function => continue,
            false => High,
        };
        edits.change_as(
            node,
            other.name,
            likelihood,
            "correct a name that is not defined",
        );
    }
}

/// Renames a declaration to a name that is used in its scope but not declared.
fn declare_undefined_name(
    declared: &DeclaredName,
    names: &DeclaredNames,
    edits: &mut EditCollector,
) {
    let used = names
        .undefined
        .iter()
        .filter(|it| declared.scope.contains(&it.start_byte()));
    for &undefined in used
        .take(MAX_REPLACEMENTS)
        .filter(|_| matches!(declared.kind, NameKind::Variable { .. }))
    {
        edits.change_as(
            declared.node,
            edits.text(undefined),
            High,
            "correct a name that is not defined",
        );
    }
}
