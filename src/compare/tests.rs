//! Tests the streaming comparison against a simple implementation that keeps both texts in memory.

use super::*;
use crate::model::DiffSide;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn rules(mode: CompareMode) -> CompareRules {
    CompareRules {
        mode,
        ..CompareRules::default()
    }
}

/// Returns `None` if the output is accepted. Otherwise returns whether only its white space is
/// wrong.
fn plain(expected: &str, actual: &str, mode: CompareMode) -> Option<bool> {
    let lines = |text: &str| -> Vec<String> {
        text.trim_end()
            .split('\n')
            .map(|line| line.trim_end().to_owned())
            .collect()
    };
    let same_tokens = expected.split_whitespace().eq(actual.split_whitespace());
    let accepted = match mode {
        CompareMode::Exact => expected == actual,
        CompareMode::Lines => lines(expected) == lines(actual),
        CompareMode::Tokens => same_tokens,
        CompareMode::Numbers | CompareMode::Contains | CompareMode::Unordered => {
            unreachable!("these are not compared as streams")
        }
    };
    (!accepted).then_some(same_tokens)
}

fn explained(
    expected: &str,
    actual: &str,
    rules: &CompareRules,
) -> Option<(String, crate::model::OutputDiff)> {
    let mismatch = compare(expected.as_bytes(), actual.as_bytes(), rules).unwrap()?;
    let answer: TextOpener = &|| Ok(Box::new(expected.as_bytes()));
    let output: TextOpener = &|| Ok(Box::new(actual.as_bytes()));
    Some(explain(answer, output, mismatch, rules).unwrap())
}

/// Generates two texts that mostly agree. A common prefix is added so that the texts cross the end
/// of a read buffer.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let pieces = [
        "1", "22", "고", "a", " ", " ", "\n", "\n", "\r\n", "\t", "\u{a0}", "",
    ];
    let piece = || prop::sample::select(pieces.to_vec());
    let edits = prop::collection::vec((piece(), prop::option::weighted(0.1, piece())), 0..30);
    let filler = prop::sample::select(vec!["x", " ", "x\n"]);
    let length = prop_oneof![8 => Just(0), 1 => 4080..4100usize, 1 => 65_515..65_540usize];
    (filler, length, edits).prop_map(|(filler, length, edits)| {
        let mut answer = filler.repeat(length / filler.len());
        let mut output = answer.clone();
        for (piece, replacement) in edits {
            answer += piece;
            output += replacement.unwrap_or(piece);
        }
        (answer, output)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(4396),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_the_plain_comparison((expected, actual) in near_texts()) {
        for mode in [CompareMode::Lines, CompareMode::Tokens, CompareMode::Exact] {
            let found = compare(expected.as_bytes(), actual.as_bytes(), &rules(mode)).unwrap();
            prop_assert_eq!(found.map(|m| m.layout_only), plain(&expected, &actual, mode));
            if let Some((message, _)) = explained(&expected, &actual, &rules(mode)) {
                let (wanted, got) = message.split_once("expected ").unwrap().1.split_once(", got ").unwrap();
                prop_assert_ne!(wanted, got);
            }
        }
    }
}

#[test]
fn messages_point_at_the_first_differing_character() {
    for (expected, actual, message) in [
        (
            "**\n**\n",
            "*.\n**\n",
            "line 1, column 2: expected `*`, got `.`",
        ),
        (
            "0012\n",
            "0013\n",
            "line 1, column 4: expected `2`, got `3`",
        ),
        (
            "가나다\n",
            "가나라\n",
            "line 1, column 3: expected `다`, got `라`",
        ),
        (
            "a\n120\n",
            "a\n95\n",
            "line 2, column 1: expected `120`, got `95`",
        ),
        (
            "1 2\n",
            "1\n2\n",
            "line 1, column 2: expected a space, got the end of the line",
        ),
        (
            "1\n",
            "\n1\n",
            "line 1, column 1: expected `1`, got an empty line",
        ),
        (
            "1\n2\n",
            "1\n",
            "line 2, column 1: expected `2`, got the end of the output",
        ),
        (
            "1\n",
            "1 2\n",
            "line 1, column 3: expected the end of the output, got `2`",
        ),
        (
            "1\n",
            "",
            "line 1, column 1: expected `1`, got no output at all",
        ),
        (
            "1 2\n",
            "1\t2\n",
            "line 1, column 2: expected a space, got `\\t`",
        ),
    ] {
        assert_eq!(
            explained(expected, actual, &rules(CompareMode::Lines))
                .unwrap()
                .0,
            message
        );
    }
}

#[test]
fn a_missing_line_is_one_row_of_the_diff() {
    let (_, difference) = explained(
        "a\nb\nc\nd\ne\n",
        "a\nc\nd\ne\n",
        &rules(CompareMode::Lines),
    )
    .unwrap();
    let sides: Vec<DiffSide> = difference.rows.iter().map(|row| row.side).collect();
    assert_eq!(
        sides,
        [
            DiffSide::Both,
            DiffSide::Expected,
            DiffSide::Both,
            DiffSide::Both
        ]
    );
}

#[test]
fn a_difference_far_along_a_line_is_in_sight() {
    let line = |middle| format!("{0}{middle}{0}\n", "지".repeat(50_000));
    let (_, difference) = explained(&line('*'), &line('.'), &rules(CompareMode::Lines)).unwrap();
    assert_eq!(difference.column, 50_001);
    for (row, cell) in difference.rows.iter().zip(["*", "."]) {
        let marked: Vec<&str> = row
            .spans
            .iter()
            .filter(|s| s.marked)
            .map(|s| &*s.text)
            .collect();
        assert_eq!(marked, [cell]);
    }
    assert_eq!(difference.rows.len(), 2);
}
