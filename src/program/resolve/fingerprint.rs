//! Computes a digest that is equal for sources which differ only in comments and formatting.

use super::decode::MAX_BYTES;
use crate::files::{Blob, Digest};
use crate::language::notebook::{Notebook, is_notebook};
use crate::language::{Token, TokenizedSource};
use crate::model::printable_lines;
use std::io::Read;

/// Returns the digest of a source's tokens, or `None` if the file has no code or cannot be read.
pub fn fingerprint(name: &str, blob: &Blob) -> Option<Digest> {
    let blob = &match is_notebook(name).then(|| Notebook::read(blob)) {
        Some(Ok(notebook)) => Blob::inline(notebook.code(), name.as_ref()),
        _ => blob.clone(),
    };
    let mut bytes = Vec::new();
    let file = crate::files::text::decoded(blob.open().ok()?);
    file.take(MAX_BYTES.0).read_to_end(&mut bytes).ok()?;
    bytes.retain(|&byte| byte != b'\r');
    // Invalid UTF-8 bytes are escaped instead of replaced, so that different invalid bytes give
    // different digests.
    let text = printable_lines(bytes);
    let code = normalized(name, &text);
    (!code.is_empty()).then(|| Digest::of(&code))
}

/// Returns the tokens of a source as one string, with a NUL after each token. Docstrings are left
/// out.
pub(super) fn normalized(name: &str, text: &str) -> String {
    let source = TokenizedSource::of_file(name, text);
    let (mut code, mut indents) = (String::new(), vec![0]);
    let (mut line_start, mut open_brackets, mut previous) = (0, 0usize, "\n");
    for Token { text, start, .. } in source.tokens_and_line_ends() {
        let starts_line = previous == "\n" && open_brackets == 0;
        let is_docstring = starts_line && (text.starts_with("\"\"\"") || text.starts_with("'''"));
        match text {
            "\n" if previous == "\\" => continue,
            "\n" => line_start = start + 1,
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        previous = text;
        if text == "\n" || is_docstring {
            continue;
        }
        if starts_line && source.language.has_significant_indentation {
            code.push_str("<statement>\0");
            push_block_marks(start - line_start, &mut indents, &mut code);
        }
        code.extend([text, "\0"]);
    }
    code
}

/// Appends a `<dedent>` or `<indent>` marker for each block that a line with this indentation
/// closes or opens. So the digest depends on the block structure, but not on the width of an
/// indent.
fn push_block_marks(indent: usize, open: &mut Vec<usize>, code: &mut String) {
    while open.pop_if(|outer| *outer > indent).is_some() {
        code.push_str("<dedent>\0");
    }
    if open.last() != Some(&indent) {
        open.push(indent);
        code.push_str("<indent>\0");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_white_space_are_left_out() {
        let same = |name, a, b| normalized(name, a) == normalized(name, b);
        assert!(same("a.c", "int a=1;/* x */", "// y\nint  a\n= 1 ;"));
        assert!(!same("a.c", "puts(\"a b\");", "puts(\"a  b\");"));
        assert!(!same("a.c", "f(\"// a\");", "f(\"// b\");"));
        assert!(!same("a.c", "int a;", "int b;"));
        assert!(same("a.py", "\"\"\"Mine\"\"\"\nf(a // 2) # x", "f(a//2)"));
        assert!(!same("a.py", "f(\"\"\"a\"\"\")", "f(\"\"\"b\"\"\")"));
    }

    #[test]
    fn python_s_block_structure_counts_but_not_the_width_of_an_indent() {
        let code = |text| normalized("a.py", text);
        let inside = code("if a:\n  f(1,\n2)\n  g()");
        assert_eq!(inside, code("if a:\n\n\tf(1, 2)\n# c\n\tg()"));
        assert_ne!(inside, code("if a:\n  f(1, 2)\ng()"));
        assert_ne!(code("return f()"), code("return\nf()"));
        assert_ne!(inside, code("if a:\n  f(1, 2)\n g()"));
        assert_ne!(inside, code("if a:\n  f(1, 2)\n   g()"));
    }
}
