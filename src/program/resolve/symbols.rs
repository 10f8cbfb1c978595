//! Lists the names that a source defines, and those that it mentions.

use crate::language::{TokenKind, TokenizedSource};
use std::collections::BTreeSet;

/// The keywords that precede the name of a type or a function, in any language.
const DEFINING_KEYWORDS: &str = "class struct interface enum record def function fn func fun";
const KEYWORDS: [&str; 6] = ["if", "for", "while", "switch", "catch", "synchronized"];

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

pub fn mentioned(name: &str, text: &str) -> BTreeSet<String> {
    let tokens = TokenizedSource::of_file(name, text).tokens();
    let code = tokens.filter(|token| token.kind != TokenKind::String && is_name(token.text));
    let names: BTreeSet<&str> = code.map(|name| name.text).collect();
    names.into_iter().map(Into::into).collect()
}

/// Returns the names of the functions, methods and types that a source defines.
pub fn defined(name: &str, text: &str) -> BTreeSet<String> {
    let source = TokenizedSource::of_file(name, text);
    let language = source.language;
    let mut found = BTreeSet::new();
    // `open` holds the token before each unclosed `(`. `closed` holds the token before the `(` that
    // was closed most recently.
    let (mut open, mut closed) = (Vec::new(), None);
    for window in source.windows() {
        let [_, first, second, token] = window.map(|token| token.text);
        match token {
            _ if DEFINING_KEYWORDS.split(' ').any(|word| word == second) && is_name(token) => {
                found.extend([token])
            }
            "=" if language.binding_keywords.contains(&first) => found.extend([second]),
            "(" => open.push(second),
            ")" => closed = open.pop(),
            "{" if !language.has_significant_indentation => found.extend(closed.take()),
            // Words such as `const` and `throws` may appear between the parameters and the body.
            _ if is_name(token) => {}
            _ => closed = None,
        }
    }
    found.retain(|name| is_name(name) && !KEYWORDS.contains(name));
    found.into_iter().map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_or_a_call_defines_nothing() {
        for (name, text, names) in [
            (
                "a.c",
                "int a(int);\nstatic int b(int x)\n{ if (c(x)) { d(); } }",
                "b",
            ),
            (
                "a.cpp",
                "class S { int top() const { return e(); } }; void S::pop() {}",
                "S pop top",
            ),
            (
                "A.java",
                "class A { void f() throws E { g(); } abstract void h(); }",
                "A f",
            ),
            (
                "a.py",
                "def f(x):\n  return g(x) or {1}\nclass C: pass",
                "C f",
            ),
            ("a.js", "const f = x => g(x); function h() {}", "f h"),
        ] {
            assert_eq!(Vec::from_iter(defined(name, text)).join(" "), names);
        }
    }
}
