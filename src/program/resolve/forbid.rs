//! Holds a source to the problem's `forbid`.

use super::tokens::{Family, Tokens};
use crate::compare::TextPattern;
use crate::model::{clip, visible};

/// Copies what stands in braces, which is code even inside a string.
fn keep_interpolations(string: &[u8], opener: &[u8], out: &mut [u8]) {
    let (mut depth, mut at) = (0, 0);
    while let Some(&byte) = string.get(at) {
        match byte {
            b'{' if depth == 0 && string.get(at + 1) == Some(&b'{') => at += 1,
            b'{' if depth > 0 || string[..=at].ends_with(opener) => depth += 1,
            b'}' if depth > 0 => depth -= 1,
            _ => {}
        }
        if depth > 0 {
            out[at] = byte;
        }
        at += 1;
    }
}

/// The text with spaces for its comments and for the insides of its strings.
fn code_of(text: &str, family: Family) -> Vec<u8> {
    let blank = |byte| if byte == b'\n' { byte } else { b' ' };
    let mut code: Vec<u8> = text.bytes().map(blank).collect();
    let mut before = "";
    for (at, token) in Tokens::new(text, family).with_long_strings().placed() {
        let (bytes, out) = (token.as_bytes(), &mut code[at..at + token.len()]);
        let is_format = ["f", "rf", "fr"]
            .iter()
            .any(|prefix| before.eq_ignore_ascii_case(prefix));
        match bytes {
            [quote @ (b'"' | b'\'' | b'`'), _, ..] | [b'R', quote @ b'"', ..] => {
                match family {
                    Family::Python if is_format => keep_interpolations(bytes, b"{", out),
                    Family::JavaScript if *quote == b'`' => keep_interpolations(bytes, b"${", out),
                    Family::Kotlin => keep_interpolations(bytes, b"${", out),
                    _ => {}
                }
                (out[0], out[bytes.len() - 1]) = (*quote, *quote);
            }
            b"\n" => {}
            _ => out.copy_from_slice(bytes),
        }
        before = token;
    }
    code
}

/// Says where the source first uses something forbidden, if it does.
pub fn breach(name: &str, text: &str, forbidden: &[TextPattern]) -> Option<String> {
    if forbidden.is_empty() {
        return None;
    }
    let code = code_of(text, Family::of(name));
    let found = forbidden
        .iter()
        .filter_map(|pattern| pattern.regex(false).ok()?.find(&code));
    let found = found.min_by_key(|found| found.start())?;
    let used = found.as_bytes().trim_ascii();
    let start = found.end() - found.as_bytes().trim_ascii_start().len();
    let index = memchr::memchr_iter(b'\n', &code[..start]).count();
    let line = text.lines().nth(index).unwrap_or_default().trim();
    Some(format!(
        "{name}:{}: this problem does not allow `{}`\n    {}",
        index + 1,
        clip(&visible(used), 60),
        clip(line, 200)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_and_its_line_is_named() {
        let forbidden = [TextPattern::new(r"\bsort\s*\(").unwrap()];
        for (name, text, line) in [
            (
                "a.py",
                "# sort(x)\n'sort(' + \"\"\"\nsort(\n\"\"\"\nresort(x)",
                None,
            ),
            ("a.py", "x = 7 // 2\r\n\r\ny.sort ()", Some(3)),
            ("a.py", "print(f'{{sort(}}')\nprint(f'{sort(x)}')", Some(2)),
            ("a.c", "/* sort(\n*/ puts(\"a\\\" sort(\"); // sort(", None),
            ("a.c", "char c = '\"'; sort /* */ (x);", Some(1)),
            (
                "a.cpp",
                "auto s = R\"x(\n\" sort(\n)x\";\nf(1'000, sort(x));",
                Some(4),
            ),
            ("a.js", "`\nsort( {sort(} http://`\n`${a.sort()}`", Some(3)),
            (
                "A.java",
                "String s = \"\"\"\nsort(\"\"\"; // 한글\nArrays.sort(a);",
                Some(3),
            ),
        ] {
            let found = breach(name, text, &forbidden);
            let place = found
                .as_deref()
                .and_then(|found| found.split(':').nth(1)?.parse().ok());
            assert_eq!(place, line, "{text}: {found:?}");
        }
    }
}
