//! Spots the habits in a source that explain its failures.

use super::tokens::{Family, Tokens};
use crate::model::SourceLocation;
use crate::program::plan::FixedInput;

const OPENERS: [&str; 8] = [
    "open(",
    "setIn(",
    "FileInputStream(",
    "FileReader(",
    "File(",
    "ifstream",
    "readFileSync(",
    "File::open(",
];

pub fn fixed_input(name: &str, text: &str) -> Option<FixedInput> {
    let mut conditions = 0usize;
    text.lines().zip(1..).find_map(|(line, number)| {
        let line = line.trim();
        // Such lines are usually kept from the judge by `#ifndef ONLINE_JUDGE`.
        conditions += usize::from(line.starts_with("#if"));
        conditions = conditions.saturating_sub(usize::from(line.starts_with("#endif")));
        let code = line.split("//").next()?.replace(" (", "(");
        if conditions > 0 || code.starts_with(['#', '*']) || code.starts_with("/*") {
            return None;
        }
        let call = &code[OPENERS
            .iter()
            .filter_map(|opener| code.find(opener))
            .min()?..];
        let (before, rest) = call.split_once(['"', '\''])?;
        let mut literals = rest.split(['"', '\'']).step_by(2);
        let file = literals.next()?;
        let is_first_argument = before.trim_end().ends_with('(') && !before.contains(')');
        let is_input =
            is_first_argument && !code.contains("/dev/stdin") && literals.next() != Some("w");
        is_input.then(|| FixedInput {
            place: format!("{name}, line {number}"),
            file: file.to_owned(),
        })
    })
}

/// A C program that sets no exit code of its own.
pub fn void_main(name: &str, text: &str) -> Option<SourceLocation> {
    if Family::of(name) != Family::C || !text.contains("void") {
        return None;
    }
    let tokens = Tokens::new(text, Family::C).placed();
    let tokens = Vec::from_iter(tokens.filter(|(_, token)| !token.trim().is_empty()));
    let found = (tokens.windows(2)).find(|pair| (pair[0].1, pair[1].1) == ("void", "main"))?;
    tokens
        .iter()
        .all(|&(_, token)| token != "exit")
        .then(|| SourceLocation {
            file: name.to_owned(),
            line: text[..found[0].0].matches('\n').count() + 1,
        })
}

/// For a source that does not compile.
pub fn no_break_space(name: &str, text: &str) -> Option<String> {
    let lines = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains('\u{a0}'));
    let lines: Vec<usize> = lines.map(|(_, number)| number).collect();
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    (!lines.is_empty()).then(|| {
        format!(
            "{name} has U+00A0, a no-break space, on {noun} {}. Code pasted from a web page often \
             does; replace it with a plain space",
            crate::model::join_list(&lines)
        )
    })
}

/// Whether a C++ source starts, after any comments, by including the whole standard library.
pub fn includes_everything_first(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        text = match (text.strip_prefix("//"), text.strip_prefix("/*")) {
            (Some(comment), _) => comment.split_once('\n').map_or("", |(_, rest)| rest),
            (_, Some(comment)) => comment.split_once("*/").map_or("", |(_, rest)| rest),
            _ => break,
        };
    }
    let first: String = text
        .lines()
        .next()
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    first.starts_with("#include<bits/stdc++.h>") || first.starts_with("#include\"bits/stdc++.h\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ways_to_read_standard_input_are_no_fixed_file() {
        for (line, file) in [
            (r#"ifstream in("a.in");"#, Some("a.in")),
            (
                r#"Scanner in = new Scanner(new File("res/a.txt"));"#,
                Some("res/a.txt"),
            ),
            (r#"rows = open(0).read().split("\n")"#, None),
            ("readFileSync(linux ? '/dev/stdin' : './input.txt')", None),
            ("readFileSync(0, 'utf8')", None),
            (r#"freopen("log.txt", "w", stderr);"#, None),
            (r#"// freopen("a.in", "r", stdin);"#, None),
        ] {
            assert_eq!(
                fixed_input("a", line).map(|found| found.file).as_deref(),
                file,
                "{line}"
            );
        }
    }
}
