//! The names that a source defines, and those that it only mentions.

use super::tokens::{Family, Tokens, is_name};
use std::collections::BTreeSet;

const DEFINERS: [&str; 10] = [
    "class",
    "struct",
    "interface",
    "enum",
    "record",
    "def",
    "function",
    "fn",
    "func",
    "fun",
];
const KEYWORDS: [&str; 6] = ["if", "for", "while", "switch", "catch", "synchronized"];

pub fn mentioned(name: &str, text: &str) -> BTreeSet<String> {
    let names: BTreeSet<&str> = Tokens::new(text, Family::of(name))
        .filter(|token| is_name(token))
        .collect();
    names.into_iter().map(Into::into).collect()
}

/// Its functions, methods and types.
pub fn defined(name: &str, text: &str) -> BTreeSet<String> {
    let family = Family::of(name);
    let mut found = BTreeSet::new();
    // The word before each open parenthesis, and before the last one to be closed.
    let (mut open, mut closed) = (Vec::new(), None);
    let mut before = ["", ""];
    for token in Tokens::new(text, family).filter(|&token| token != "\n") {
        match (before, token) {
            ([_, definer], _) if DEFINERS.contains(&definer) && is_name(token) => {
                found.insert(token);
            }
            (["const" | "let" | "var", name], "=") if family == Family::JavaScript => {
                found.insert(name);
            }
            ([_, name], "(") => open.push(name),
            (_, ")") => closed = open.pop(),
            (_, "{") if family != Family::Python => found.extend(closed.take()),
            // Words such as `const` and `throws` may stand before the body.
            _ if is_name(token) => {}
            _ => closed = None,
        }
        before = [before[1], token];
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
