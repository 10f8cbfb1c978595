//! What two sources share if they are the same but for comments and white space.

use super::decode::MAX_BYTES;
use super::tokens::{Family, Tokens};
use crate::files::{Blob, Digest};
use crate::model::printable_lines;
use std::io::Read;

/// `None` for a file without code.
pub fn fingerprint(name: &str, blob: &Blob) -> Option<Digest> {
    let mut bytes = Vec::new();
    let file = crate::files::text::decoded(blob.open().ok()?);
    file.take(MAX_BYTES.0).read_to_end(&mut bytes).ok()?;
    bytes.retain(|&byte| byte != b'\r');
    // Bytes that are not UTF-8 are spelled out, so that two strings of them stay two.
    let text = printable_lines(bytes);
    let tokens = code(&text, Family::of(name));
    (!tokens.is_empty()).then(|| Digest::of(&tokens))
}

fn code<'a>(text: &'a str, family: Family) -> Vec<&'a str> {
    let mut before = "\n";
    let is_code = |token: &&'a str| {
        let is_docstring =
            before == "\n" && (token.starts_with("\"\"\"") || token.starts_with("'''"));
        before = token;
        *token != "\n" && !is_docstring
    };
    Tokens::new(text, family)
        .with_long_strings()
        .filter(is_code)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_white_space_are_left_out() {
        let same = |family, a, b| code(a, family) == code(b, family);
        assert!(same(Family::C, "int a=1;/* x */", "// y\nint  a\n= 1 ;"));
        assert!(!same(Family::C, "puts(\"a b\");", "puts(\"a  b\");"));
        assert!(!same(Family::C, "f(\"// a\");", "f(\"// b\");"));
        assert!(!same(Family::C, "int a;", "int b;"));
        assert!(same(
            Family::Python,
            "\"\"\"Mine\"\"\"\nf(a // 2) # x",
            "f(a//2)"
        ));
        assert!(!same(
            Family::Python,
            "f(\"\"\"a\"\"\")",
            "f(\"\"\"b\"\"\")"
        ));
    }
}
