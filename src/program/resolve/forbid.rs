//! Checks a source against the problem's `forbid` patterns. Comments and the contents of strings
//! are ignored.

use crate::compare::UserRegex;
use crate::language::{TokenKind, TokenizedSource};
use crate::model::{truncate, visible};

/// The result of checking one source.
pub enum ForbiddenCodeResult {
    Passed,
    /// The message says where the source first uses something forbidden.
    Violated(String),
    /// The source was not checked, because it exceeds the parser's limits.
    Unchecked,
}

/// Returns the text with its comments and the contents of its strings replaced by spaces.
fn code_of(source: &TokenizedSource, text: &str) -> Vec<u8> {
    let blank = |byte| if byte == b'\n' { byte } else { b' ' };
    let mut code: Vec<u8> = text.bytes().map(blank).collect();
    for token in source.tokens() {
        let (bytes, out) = (token.text.as_bytes(), &mut code[token.range()]);
        if token.kind != TokenKind::String {
            out.copy_from_slice(bytes);
            continue;
        }
        for end in [0, bytes.len() - 1] {
            if b"\"'`".contains(&bytes[end]) {
                out[end] = bytes[end];
            }
        }
    }
    code
}

pub fn check(name: &str, text: &str, forbidden: &[UserRegex]) -> ForbiddenCodeResult {
    let source = TokenizedSource::of_file(name, text);
    if source.is_over_limits() {
        return ForbiddenCodeResult::Unchecked;
    }
    let code = code_of(&source, text);
    let found = forbidden
        .iter()
        .filter_map(|pattern| pattern.regex(false).ok()?.find(&code));
    let Some(found) = found.min_by_key(|found| found.start()) else {
        return ForbiddenCodeResult::Passed;
    };
    let used = found.as_bytes().trim_ascii();
    let start = found.end() - found.as_bytes().trim_ascii_start().len();
    let index = memchr::memchr_iter(b'\n', &code[..start]).count();
    let line = text.lines().nth(index).unwrap_or_default().trim();
    ForbiddenCodeResult::Violated(format!(
        "{name}:{}: this problem does not allow `{}`\n    {}",
        index + 1,
        truncate(&visible(used), 60),
        truncate(line, 200)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_and_its_line_is_named() {
        let forbidden = [UserRegex::new(r"\bsort\s*\(").unwrap()];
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
            (
                "a.c",
                "#define A \"sort(\" // sort(\n#define B \\\n sort(x)",
                Some(3),
            ),
            ("a.c", "#define A \"/*\"\nint a = sort(x); /* */", Some(2)),
            (
                "a.c",
                "void f() { FOR(i) puts(\"sort(\") \"sort(\" ) ) '\"' ]\n sort(x)",
                Some(2),
            ),
            ("a.c", "// sort(\rint a = sort(x);", Some(1)),
            ("a.cpp", "int a = f(-1'000, sort(x));", Some(1)),
            ("a.py", "f'{x:\">5} sort( {y:{sort(x)}}'", Some(1)),
            (
                "a.rs",
                "/* /* */ sort( */ const S: &str = r#\"\" sort(\"#;",
                None,
            ),
            (
                "a.kt",
                "val a = \"sort( $b$ sort(\" + \"\"\"\nsort(\n${sort(x)}\"\"\"",
                Some(3),
            ),
            ("a.rb", "puts 'sort(' + \"sort(\"\nsort(x)", Some(2)),
        ] {
            let found = match check(name, text, &forbidden) {
                ForbiddenCodeResult::Violated(message) => {
                    message.split(':').nth(1).unwrap().parse().ok()
                }
                ForbiddenCodeResult::Passed => None,
                ForbiddenCodeResult::Unchecked => panic!("{text} was not parsed"),
            };
            assert_eq!(found, line, "{text}");
        }
    }
}
