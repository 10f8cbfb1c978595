//! Reads `@EXPECTED_RESULTS@:` and `@EXPECTED_SCORE@:`, with which an example solution tells
//! DOMjudge what it should get.

use super::walk;
use crate::files::text::open_regular;
use crate::model::{Verdict, quoted};
use crate::problem::{CRASHED, CaseResultRequirement, ExpectedResult, WRONG};
use std::io::Read;
use std::path::Path;

const TAGS: [&str; 2] = ["@EXPECTED_RESULTS@: ", "@EXPECTED_SCORE@: "];
/// DOMjudge's default limit on the size of a submission.
const MAX_SEARCHED_BYTES: u64 = 256 * 1024;

fn verdicts_named(name: &str) -> Result<&'static [Verdict], String> {
    Ok(match name.replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Verdict::Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => WRONG,
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[Verdict::TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" => CRASHED,
        "MEMORY-LIMIT" => &[Verdict::MemoryLimit],
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        _ => {
            return Err(format!(
                "{} is not a result; use CORRECT, WRONG-ANSWER, TIMELIMIT or RUN-ERROR",
                quoted(name)
            ));
        }
    })
}

fn parse(source: &str) -> Result<Option<ExpectedResult>, String> {
    let source = source.to_ascii_uppercase();
    let mut expected = None::<ExpectedResult>;
    for (_, rest) in TAGS.iter().filter_map(|tag| source.split_once(tag)) {
        let line = rest.lines().next().unwrap_or_default();
        // The tag may stand in a comment that ends on the same line.
        let value = line.trim().trim_end_matches(['*', '/', '"', ' ']);
        let expected = expected.get_or_insert_default();
        if let Ok(score) = value.parse() {
            expected.requirements.push(CaseResultRequirement {
                score: Some((score, score)),
                ..CaseResultRequirement::default()
            });
            continue;
        }
        for name in value.split(',') {
            expected.verdict.extend(verdicts_named(name.trim())?);
        }
    }
    Ok(expected)
}

/// Returns what the tags of the program at `path` ask for. In a folder, the first file with a tag
/// decides.
pub fn read(path: &Path) -> Result<Option<ExpectedResult>, String> {
    let of_file = |file: &Path| {
        let mut start = Vec::new();
        let mut file = open_regular(file).ok()?.take(MAX_SEARCHED_BYTES);
        file.read_to_end(&mut start).ok()?;
        parse(&String::from_utf8_lossy(&start)).transpose()
    };
    let in_folder = || walk::entries(path).iter().find_map(|file| of_file(file));
    of_file(path).or_else(in_folder).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_give_verdicts_and_a_score() {
        let source =
            "/* @expected_results@: correct, TIME_LIMIT_EXCEEDED */\r\n// @EXPECTED_SCORE@: 12.5";
        let expected = parse(source).unwrap().unwrap();
        assert_eq!(expected.verdict, [Verdict::Accepted, Verdict::TimeLimit]);
        assert_eq!(expected.requirements[0].score, Some((12.5, 12.5)));
        assert!(parse("int main() {}").unwrap().is_none());
        assert!(
            parse("@EXPECTED_RESULTS@: SLOW")
                .unwrap_err()
                .contains("`SLOW`")
        );
    }
}
