//! Picks the line of a compiler's message by which compile errors are compared between students.

use crate::model::compiler_lines;
use regex::Regex;
use std::sync::LazyLock;

/// Each alternative captures the text of an error. Python names the kind of error, as in `SyntaxError:
/// invalid syntax`, and may add the file and the line in brackets.
static ERROR: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x) (undefined\ reference.*) | ^(error\[.*) | \berror:\ (.*) | ^\S+\.go:\d+:\d+:\ (.*)
        | \b(\w*Error:\ .*?) (?:\ \([^()]*,\ line\ \d+\))? $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Returns the first error in `message`, without the file and line, which differ between students.
/// If no line looks like an error, returns the first line.
pub fn first_error(message: &str) -> &str {
    let mut lines = compiler_lines(message).filter(|line| !line.contains(": warning: "));
    let error = lines.find_map(|line| Some(ERROR.captures(line)?.extract::<1>().1[0]));
    error.or(message.lines().next()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::first_error;

    #[test]
    fn the_place_is_left_out_and_quoted_source_is_not_taken_for_the_error() {
        for (message, error) in [
            (
                "error.c: In function 'f':\nerror.c:2:1: error: expected ';'",
                "expected ';'",
            ),
            (
                "a.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld",
                "undefined reference to `f'",
            ),
            (
                "  File \"a.py\", line 1\n    print(error\nSyntaxError: never closed",
                "SyntaxError: never closed",
            ),
            (
                "error[E0425]: no `x`\nerror: aborting",
                "error[E0425]: no `x`",
            ),
            (
                "a.js:1\nf('error: large'\n  ^^^\n\nSyntaxError: missing )",
                "SyntaxError: missing )",
            ),
            (
                "Sorry: IndentationError: unexpected indent (a.py, line 4)",
                "IndentationError: unexpected indent",
            ),
            ("# main\n./a.go:3:1: undefined: x", "undefined: x"),
            (
                "no class has a `main` method",
                "no class has a `main` method",
            ),
        ] {
            assert_eq!(first_error(message), error);
        }
    }
}
