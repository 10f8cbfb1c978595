//! Finds the package and classes of a Java source. They determine the name of the file, and the
//! class to run.

use crate::language::{TokenizedSource, describe_file, parse};
use std::ops::Range;
use tree_sitter::Node;

const ANY_FILE: &str = "Main.java";

/// The classes of one source that decide how it is built and started.
#[derive(Debug, Default, PartialEq)]
pub struct JavaClasses {
    /// The public top-level type. The compiler requires the file to have the same name.
    pub public_type: Option<String>,
    /// The JVM names, such as `pkg.Outer$Inner`, of the classes that declare `main`.
    pub with_main: Vec<String>,
}

/// Returns a rank if the class has one of the usual names for a main class. A lower rank is better.
pub fn rank(class: &str, entry: Option<&str>, public_type: Option<&str>) -> Option<usize> {
    let simple = class.rsplit('.').next();
    let usual = [entry, public_type, Some("Main"), Some("Solution")];
    usual
        .iter()
        .position(|&name| name == simple || name == Some(class))
}

impl JavaClasses {
    pub fn to_start(&self, entry: Option<&str>) -> Option<String> {
        let rank =
            |class: &&String| rank(class, entry, self.public_type.as_deref()).unwrap_or(usize::MAX);
        self.with_main.iter().min_by_key(rank).cloned()
    }
}

pub fn classes(source: &str) -> JavaClasses {
    // Limit the number of `main` methods. Building a class's full name takes time proportional to
    // its nesting depth, so very many of them would take quadratic time.
    const MAX_MAINS: usize = 64;
    let tokens = TokenizedSource::of_file(ANY_FILE, source).tokens();
    let tokens: Vec<&str> = tokens.map(|token| token.text).collect();
    let (mut mains, mut is_implicit_class) = (0, false);
    let mut classes = JavaClasses::default();
    let mut package = String::new();
    // One item for each unclosed `{`. It is the type's name if that brace starts the body of a
    // type.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for at in 0..tokens.len() {
        let follows_dot = at > 0 && tokens[at - 1] == ".";
        match tokens[at..] {
            ["package", ref rest @ ..] if at == 0 => {
                let length = rest.iter().take_while(|&&token| token != ";").count();
                package = rest[..length].concat() + ".";
            }
            ["public", ..] => is_public = scopes.is_empty(),
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                if !follows_dot =>
            {
                declared = Some(name);
                if std::mem::take(&mut is_public) && scopes.is_empty() {
                    classes.public_type.get_or_insert_with(|| name.to_owned());
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] if mains < MAX_MAINS => {
                mains += 1;
                let nesting: Vec<&str> = scopes.iter().flatten().copied().collect();
                let class = match nesting.is_empty() {
                    true => {
                        is_implicit_class = true;
                        format!("{package}Main")
                    }
                    false => format!("{package}{}", nesting.join("$")),
                };
                if !classes.with_main.contains(&class) {
                    classes.with_main.push(class);
                }
            }
            _ => {}
        }
    }
    // A file with a method outside any class is itself a class, which is named after the file. All
    // its types are then members of that class.
    if is_implicit_class {
        classes.public_type = None;
    }
    classes
}

/// The name and byte range of a source's package declaration, and of each top-level type.
#[derive(Default)]
pub struct JavaDeclarations {
    pub package: Option<(String, Range<usize>)>,
    pub types: Vec<(String, Range<usize>)>,
}

pub fn layout(source: &str) -> JavaDeclarations {
    let mut layout = JavaDeclarations::default();
    let Some(tree) = parse(describe_file(ANY_FILE), source) else {
        return layout;
    };
    for node in tree.root_node().named_children(&mut tree.walk()) {
        let entry = |name: Node| {
            Some((
                source.get(name.byte_range())?.replace(' ', ""),
                node.byte_range(),
            ))
        };
        match node.kind() {
            "package_declaration" => {
                let is_name = |child: &Node| child.kind().ends_with("identifier");
                layout.package = node
                    .children(&mut node.walk())
                    .find(is_name)
                    .and_then(entry);
            }
            "method_declaration" => {}
            _ => layout
                .types
                .extend(node.child_by_field_name("name").and_then(entry)),
        }
    }
    layout
}

/// Returns the byte ranges that must be removed from a source once the classes of `packages` have
/// moved to the default package: each import of such a class, and the package in each full name.
pub fn uses_of_packages(source: &str, packages: &[&String]) -> Vec<Range<usize>> {
    let tokens = Vec::from_iter(TokenizedSource::of_file(ANY_FILE, source).tokens());
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let mut ranges = Vec::new();
    for first in (1..tokens.len()).filter(|&at| text(at - 1) != ".") {
        // By convention, the name of a package starts with a small letter and that of a class does not.
        let mut class = first;
        while text(class).starts_with(char::is_lowercase) && text(class + 1) == "." {
            class += 2;
        }
        let package = Vec::from_iter((first..class).step_by(2).map(text)).join(".");
        let is_class = text(class) == "*" || text(class).starts_with(char::is_uppercase);
        if is_class && packages.contains(&&package) {
            ranges.push(match (text(first - 1), text(class + 1)) {
                ("import", ";") => tokens[first - 1].start..tokens[class + 1].range().end,
                _ => tokens[first].start..tokens[class].start,
            });
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_declare_nothing() {
        let source = r#"// public class Old {
            package swea . d4;
            /* class Fake { void main( */
            class Helper { String s = "class X { \" void main("; char c = '{'; Object o = Helper.class; }
            public final class 지뢰 { static class Inner { public static void main(String... a) {} } }"#;
        let expected = JavaClasses {
            public_type: Some("지뢰".into()),
            with_main: vec!["swea.d4.지뢰$Inner".into()],
        };
        assert_eq!(classes(source), expected);
    }

    #[test]
    fn a_record_beside_a_top_level_main_does_not_name_the_file() {
        let expected = JavaClasses {
            public_type: None,
            with_main: vec!["Main".into()],
        };
        assert_eq!(
            classes("public record P(int a) {} void main() {}"),
            expected
        );
    }
}
