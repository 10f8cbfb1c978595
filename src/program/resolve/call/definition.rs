//! Finds the definitions of a function among a source's tokens.

use crate::language::{Token, TokenKind, TokenizedSource};
use regex::Regex;
use std::sync::LazyLock;

/// One definition of the function. A source has several if the function is overloaded.
#[derive(Debug, Default, PartialEq)]
pub struct FunctionDefinition<'a> {
    /// The classes around a Java or C++ definition, the outermost first.
    pub classes: Vec<&'a str>,
    /// The words in the declared types of the parameters and of the result.
    pub type_words: Vec<&'a str>,
    /// Whether a JSDoc comment declares that the function returns nothing.
    pub is_documented_as_void: bool,
}

/// Matches a type in a JSDoc comment, or in a docstring as LeetCode writes it.
static DOCUMENTED_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"@(?<tag>param|returns?)\s*\{(?<js>[^}\n]*)\}|:r?type[^:\n]*:(?<python>.*)";
    Regex::new(pattern).expect("the pattern is valid")
});

/// The tokens of a signature are read up to this number, so that the search takes linear time.
const MAX_SIGNATURE_TOKENS: usize = 500;

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty())
}

impl<'a> FunctionDefinition<'a> {
    fn add_documentation(&mut self, text: &'a str) {
        for found in DOCUMENTED_TYPE.captures_iter(text) {
            let declared = found.name("js").or(found.name("python"));
            let declared = declared.map_or("", |declared| declared.as_str().trim());
            self.type_words.extend(words(declared));
            if found.name("tag").is_some_and(|tag| tag.as_str() != "param") {
                self.is_documented_as_void = ["void", "undefined"].contains(&declared);
            }
        }
    }
}

pub fn in_python<'a>(source: &TokenizedSource<'a>, name: &str) -> Vec<FunctionDefinition<'a>> {
    let tokens = Vec::from_iter(source.tokens());
    let starts =
        (2..tokens.len()).filter(|&at| [tokens[at - 2].text, tokens[at - 1].text] == ["def", name]);
    let definition = |start: usize| {
        let (mut found, mut depth) = (FunctionDefinition::default(), 0);
        let mut pairs = tokens[start - 1..].windows(2).take(MAX_SIGNATURE_TOKENS);
        for pair in pairs.by_ref() {
            match pair[1].text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth -= 1,
                ":" if depth == 0 => break,
                // This is the name of a parameter.
                _ if depth == 1 && ["(", ","].contains(&pair[0].text) => {}
                text => found.type_words.extend(words(text)),
            }
        }
        if let Some([_, docstring]) = pairs.next() {
            found.add_documentation(docstring.text);
        }
        found
    };
    starts.map(definition).collect()
}

pub fn in_javascript<'a>(source: &TokenizedSource<'a>, name: &str) -> Vec<FunctionDefinition<'a>> {
    const MODIFIERS: [&str; 8] = [
        "export", "default", "static", "async", "function", "var", "let", "const",
    ];
    let tokens = Vec::from_iter(source.all_tokens().filter(|token| token.text != "\n"));
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let is_method = |at: usize| {
        let mut rest = (at..at + MAX_SIGNATURE_TOKENS).skip_while(|&at| text(at) != ")");
        text(at + 1) == "(" && rest.nth(1).is_some_and(|at| text(at) == "{")
    };
    let is_defined = |&at: &usize| {
        let is_declared = at > 0 && MODIFIERS.contains(&text(at - 1));
        text(at) == name && (is_declared || text(at + 1) == "=" || is_method(at))
    };
    let definition = |mut at: usize| {
        // The name may end a path, as in `Solution.prototype.name = …`.
        while at > 1 && text(at - 1) == "." {
            at -= 2;
        }
        let before = tokens[..at].iter().rev();
        let before = before.skip_while(|token| MODIFIERS.contains(&token.text));
        let comments = Vec::from_iter(before.take_while(|token| token.kind == TokenKind::Comment));
        let mut found = FunctionDefinition::default();
        for comment in comments.iter().rev() {
            found.add_documentation(comment.text);
        }
        found
    };
    (0..tokens.len())
        .filter(is_defined)
        .map(definition)
        .collect()
}

/// Returns the tokens of a source without the lines of the preprocessor.
fn without_directives<'a>(source: &TokenizedSource<'a>) -> Vec<&'a str> {
    let (mut kept, mut is_directive, mut previous) = (Vec::new(), false, "\n");
    for Token { text, .. } in source.tokens_and_line_ends() {
        match text {
            "\n" => is_directive &= previous == "\\",
            _ if previous == "\n" && text.starts_with('#') => is_directive = true,
            _ if !is_directive => kept.push(text),
            _ => {}
        }
        previous = text;
    }
    kept
}

/// Finds the definitions in Java or C++ that are at the top level or directly in a class.
pub fn in_braces<'a>(source: &TokenizedSource<'a>, name: &str) -> Vec<FunctionDefinition<'a>> {
    const MAX_NESTED_CLASSES: usize = 16;
    let tokens = without_directives(source);
    let (mut found, mut classes, mut blocks, mut start) = (Vec::new(), Vec::new(), 0usize, 0);
    for (at, &token) in tokens.iter().enumerate() {
        // These are the tokens since the last declaration ended.
        let head = &tokens[start..at];
        match token {
            "{" if blocks > 0 => blocks += 1,
            "{" => match class_declared_by(head).filter(|_| classes.len() < MAX_NESTED_CLASSES) {
                Some(class) => classes.push(class),
                None => {
                    blocks = 1;
                    found.extend(function_declared_by(head, name, &classes));
                }
            },
            "}" if blocks > 0 => blocks -= 1,
            "}" => drop(classes.pop()),
            ";" => {}
            _ => continue,
        }
        start = at + 1;
    }
    found
}

fn class_declared_by<'a>(head: &[&'a str]) -> Option<&'a str> {
    let is_keyword = |token: &&str| ["class", "struct", "interface", "enum"].contains(token);
    let keyword = head.iter().rposition(is_keyword)?;
    let rest = &head[keyword + 1..];
    let is_other = rest.contains(&"(") || rest.contains(&"=");
    rest.first().copied().filter(|_| !is_other)
}

fn function_declared_by<'a>(
    head: &[&'a str],
    name: &str,
    classes: &[&'a str],
) -> Option<FunctionDefinition<'a>> {
    let at = head.windows(2).position(|pair| pair == [name, "("])?;
    let mut classes = classes.to_vec();
    match head[..at] {
        [.., class, ":", ":"] => classes.push(class),
        // The name is used in an initial value, and is not declared here.
        ref before
            if before
                .last()
                .is_none_or(|last| [":", ",", "=", ".", "("].contains(last)) =>
        {
            return None;
        }
        _ => {}
    }
    // A word before a comma or a closing parenthesis is the name of a parameter.
    let types = head
        .windows(2)
        .filter(|pair| ![",", ")"].contains(&pair[1]));
    Some(FunctionDefinition {
        classes,
        type_words: types.flat_map(|pair| words(pair[0])).collect(),
        is_documented_as_void: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes_of(file: &str, text: &str) -> Vec<String> {
        let found = in_braces(&TokenizedSource::of_file(file, text), "f");
        found.iter().map(|one| one.classes.join(".")).collect()
    }

    #[test]
    fn a_definition_is_found_with_its_classes_and_a_call_is_not() {
        let cpp = "#define OPEN {\nint f(int);\nstruct N { int v; N() : v(f(1)) {} };\n\
            template <class T> struct N *g(T) { return f(2); }\n\
            class Solution { public: auto f(int a) const -> vector<int> { if (f(a)) {} } };\n\
            int Solution::f(char) {}\nint f(int x) {}";
        assert_eq!(classes_of("a.cpp", cpp), ["Solution", "Solution", ""]);
        let java = "// int f() {\npublic class Main { int[] a = {f(1)}; \
            @SuppressWarnings(\"x\") static class Solution { int[] f(int a) throws A, B {} } }";
        assert_eq!(classes_of("A.java", java), ["Main.Solution"]);
    }

    #[test]
    fn the_name_of_a_parameter_is_not_a_type() {
        let has_node = |file: &str, text: &str| {
            let source = TokenizedSource::of_file(file, text);
            let found = match file {
                "a.py" => in_python(&source, "f"),
                "a.js" => in_javascript(&source, "f"),
                _ => in_braces(&source, "f"),
            };
            found[0].type_words.contains(&"Node")
        };
        for (file, text, expected) in [
            ("a.py", "def f(a, Node): return Node", false),
            ("a.py", "def f(a: 'Optional[Node]'): pass", true),
            ("a.py", "def f(a):\n  '''\n  :type a: Node\n  '''", true),
            (
                "a.js",
                "/** For Node. @param {number} a */ var f = a => a",
                false,
            ),
            ("a.js", "/** @param {Node[]} a */\nvar f = a => a", true),
            ("a.cpp", "struct Node {}; int f(int Node) {}", false),
            ("a.cpp", "Node *f(int a) {}", true),
        ] {
            assert_eq!(has_node(file, text), expected, "{text}");
        }
    }

    #[test]
    fn only_the_comment_before_the_function_declares_it_void() {
        for (text, expected) in [
            (
                "/** @return {void} */\n// Mine\nexport function f() {}",
                true,
            ),
            ("class Solution {\n/** @returns {void} */\nf(a) {} }", true),
            (
                "/** @return {void} */\nfunction g() {}\nconst f = () => 1",
                false,
            ),
            (
                "/** @param {void} a\n@return {number} */ var f = function () {}",
                false,
            ),
        ] {
            let found = in_javascript(&TokenizedSource::of_file("a.js", text), "f");
            assert_eq!(found[0].is_documented_as_void, expected, "{text}");
        }
    }
}
