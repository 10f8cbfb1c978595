//! Picks the line of a compiler's message by which compile errors are compared between students.

/// Returns the first error in `message`, without the file and line, which differ between students.
/// If no line looks like an error, returns the first line.
pub fn first_error(message: &str) -> &str {
    let mut lines = message.lines();
    let error = lines.clone().find_map(|line| {
        // Python names the kind of error, as in `SyntaxError: invalid syntax`.
        let named = || {
            Some(
                line[..line.find("Error: ")?]
                    .rfind(' ')
                    .map_or(0, |at| at + 1),
            )
        };
        let after = |mark: &str| Some(line.find(mark)? + mark.len());
        let rust = || line.starts_with("error[").then_some(0);
        let start = line.find("undefined reference").or_else(named);
        Some(&line[start.or_else(|| after("error: ")).or_else(rust)?..])
    });
    error.or(lines.next()).unwrap_or_default()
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
                "no class has a `main` method",
                "no class has a `main` method",
            ),
        ] {
            assert_eq!(first_error(message), error);
        }
    }
}
