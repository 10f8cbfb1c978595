//! Finds the common mistakes in a source that explain its failures.

use crate::language::{TokenizedSource, describe_file};
use crate::model::SourceLocation;
use crate::program::plan::HardcodedInputFile;

const FILE_OPENING_CALLS: [&str; 8] = [
    "open(",
    "setIn(",
    "FileInputStream(",
    "FileReader(",
    "File(",
    "ifstream",
    "readFileSync(",
    "File::open(",
];

pub fn fixed_input(name: &str, text: &str) -> Option<HardcodedInputFile> {
    let mut conditions = 0usize;
    text.lines().zip(1..).find_map(|(line, number)| {
        let line = line.trim();
        // Skip lines inside `#if` blocks. Such a block is usually `#ifndef ONLINE_JUDGE`, which the
        // judge does not compile.
        conditions += usize::from(line.starts_with("#if"));
        conditions = conditions.saturating_sub(usize::from(line.starts_with("#endif")));
        let code = line.split("//").next()?.replace(" (", "(");
        if conditions > 0 || code.starts_with(['#', '*']) || code.starts_with("/*") {
            return None;
        }
        let call = &code[FILE_OPENING_CALLS
            .iter()
            .filter_map(|opener| code.find(opener))
            .min()?..];
        let (before, rest) = call.split_once(['"', '\''])?;
        let mut literals = rest.split(['"', '\'']).step_by(2);
        let file = literals.next()?;
        let is_first_argument = before.trim_end().ends_with('(') && !before.contains(')');
        let is_input =
            is_first_argument && !code.contains("/dev/stdin") && literals.next() != Some("w");
        is_input.then(|| HardcodedInputFile {
            place: format!("{name}, line {number}"),
            file: file.to_owned(),
        })
    })
}

/// Returns the location of `void main` in a C program that never calls `exit`.
pub fn void_main(name: &str, text: &str) -> Option<SourceLocation> {
    // Search the text first, so that most sources do not need to be parsed.
    let follows_void = |(at, _)| text[..at].trim_end().ends_with("void");
    if !describe_file(name).is_c_or_cpp() || !text.match_indices("main").any(follows_void) {
        return None;
    }
    let source = TokenizedSource::of_file(name, text);
    let [.., void, _] = source
        .windows()
        .find(|[.., a, b]| (a.text, b.text) == ("void", "main"))?;
    let calls_exit = source.tokens().any(|token| token.text == "exit");
    (!calls_exit).then(|| SourceLocation {
        file: name.to_owned(),
        line: text[..void.start].matches('\n').count() + 1,
    })
}

/// Returns a hint about no-break spaces, which is shown if the source does not compile.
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
