//! Finds the lines of the student's own files in a compiler's messages or a stack trace.

use super::{SourceLocation, SourceText};

/// Returns the location of the innermost call in `trace` that is in one of `sources`. Python lists
/// the innermost call last, and other runtimes list it first.
pub fn innermost_call(sources: &[SourceText], trace: &str) -> Option<SourceLocation> {
    let mut calls = trace.lines().filter_map(|text| {
        sources.iter().find_map(|source| {
            Some(SourceLocation {
                line: line_named(text, &source.name)?,
                file: source.name.clone(),
            })
        })
    });
    match trace.contains("\", line ") {
        true => calls.next_back(),
        false => calls.next(),
    }
}

/// Returns the lines that a compiler wrote itself, without those in which it quotes the source.
/// Quoted source is indented, or has a line of carets below it.
pub fn compiler_lines(message: &str) -> impl Iterator<Item = &str> {
    let is_carets = |line: &str| line.contains('^') && line.chars().all(|c| " \t^~".contains(c));
    let next_lines = message.lines().skip(1).chain([""]);
    let is_quoted = move |line: &str, next| line.starts_with([' ', '\t']) || is_carets(next);
    (message.lines().zip(next_lines))
        .filter_map(move |(line, next)| (!is_quoted(line, next)).then_some(line))
}

/// Returns the line number that follows the file `name`, as in `src/a.c:3:1`, `File "src/a.py",
/// line 3` or `at A.main(A.java:3)`.
pub fn line_named(text: &str, name: &str) -> Option<usize> {
    let last_part = name.rsplit('/').next()?;
    text.match_indices(last_part).find_map(|(start, _)| {
        let (through, after) = text.split_at(start + last_part.len());
        let is_whole_path = through.strip_suffix(name).is_some_and(|before| {
            let before = before.trim_end_matches("./").trim_end_matches("file://");
            before.is_empty() || before.ends_with([' ', '\t', '"', '\'', '('])
        });
        // A Java stack trace gives the file's name without its folder.
        if !is_whole_path && !text[..start].ends_with('(') {
            return None;
        }
        Some(split_line_number(after)?.1)
    })
}

/// Splits the text after a file's name into a separator, a line number and the rest.
pub fn split_line_number(text: &str) -> Option<(&str, usize, &str)> {
    let mut separators = [":", "\", line ", ", line "].into_iter();
    let separator = separators.find(|separator| text.starts_with(separator))?;
    let number = &text[separator.len()..];
    let digits = number.split(|c: char| !c.is_ascii_digit()).next()?;
    Some((separator, digits.parse().ok()?, &number[digits.len()..]))
}

#[cfg(test)]
mod tests {
    use super::line_named;

    #[test]
    fn a_line_is_found_only_under_the_files_own_name() {
        for (text, name, line) in [
            ("src/a.c:3:1: error: x", "src/a.c", Some(3)),
            ("./a.go:12:2: undefined", "a.go", Some(12)),
            (" --> main.rs:2:5", "main.rs", Some(2)),
            ("  File \"내 답.py\", line 7, in f", "내 답.py", Some(7)),
            ("Sorry: TabError: mixed (a.py, line 4)", "a.py", Some(4)),
            ("\tat p.A.main(A.java:9)", "p/A.java", Some(9)),
            ("    at file://a.mjs:5:1", "a.mjs", Some(5)),
            ("data.c:3:1: error", "a.c", None),
            ("  File \"/usr/lib/random.py\", line 7", "random.py", None),
            ("a.c: In function 'main':", "a.c", None),
        ] {
            assert_eq!(line_named(text, name), line, "{text}");
        }
    }
}
