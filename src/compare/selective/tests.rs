//! Tests the `numbers`, `contains` and `extract` comparisons.

use super::*;
use crate::compare::Tolerance;

fn rules(mode: CompareMode, extract: Option<&str>) -> CompareRules {
    let extract = extract.map(|pattern| UserRegex::new(pattern).unwrap());
    CompareRules {
        mode,
        extract,
        ..CompareRules::default()
    }
}

/// Returns the message that describes the mismatch, or an empty string if the output passes.
fn judged(rules: &CompareRules, answer: &str, output: &str) -> String {
    let miss = OutputSearcher::new(answer.into(), rules)
        .unwrap()
        .mismatch(output.as_bytes());
    miss.unwrap().map(|miss| miss.message).unwrap_or_default()
}

#[test]
fn numbers_count_in_order_and_words_do_not() {
    let rules = rules(CompareMode::Numbers, None);
    for (output, message) in [
        ("n? Sum=3.0, mean:-1.50.", ""),
        ("13 -1.5", "number 1: expected `3`, got `13`"),
        ("3 1.5", "number 2: expected `-1.5`, got `1.5`"),
        ("3", "number 2: expected `-1.5`, but the output has no more"),
        ("none", "expected `3`, but the output has no number"),
        ("3 -1.5 7", "expected 2 numbers, but `7` follows"),
    ] {
        assert_eq!(judged(&rules, "sum 3\nmean -1.5\n", output), message);
    }
}

#[test]
fn contains_finds_whole_tokens_in_one_run() {
    let plain = rules(CompareMode::Contains, None);
    let close = CompareRules {
        tolerance: Tolerance::from_epsilon(0.01).ok(),
        ..plain.clone()
    };
    let any_case = CompareRules {
        ignore_case: true,
        ..plain.clone()
    };
    for (rules, answer, output, passes) in [
        (&plain, "3", "Enter n:3.", true),
        (&plain, "3", "13 -3 3.5 31 x3", false),
        (&plain, "a b", "x a\n  b y", true),
        (&plain, "a b", "a x b", false),
        (&plain, "***", "****", false),
        (&plain, "prime", "PRIME primes", false),
        (&any_case, "Été", "c'est l'ÉTÉ!", true),
        (&close, "pi 3.14", "pi 1 pi 3.1416 ok", true),
        (&close, "pi 3.14", "pi 3.3", false),
    ] {
        assert_eq!(
            judged(rules, answer, output).is_empty(),
            passes,
            "{answer} in {output}"
        );
    }
}

#[test]
fn extract_compares_the_groups_of_all_matches_and_nothing_else() {
    let rules = rules(CompareMode::Lines, Some(r"(\d+) is the median|(none)"));
    for (output, message) in [
        ("Give 3 numbers> 3 is the median!", ""),
        ("13 is the median", "value 1: expected `3`, got `13`"),
        (
            "3 is the median, none",
            "expected 1 value, but `none` follows",
        ),
        (
            "median: 3",
            r"nothing in the output matches `(\d+) is the median|(none)`",
        ),
    ] {
        assert_eq!(
            judged(&rules, "Enter 5 numbers: 3 is the median\n", output),
            message
        );
    }
    assert!(judged(&rules, "none", &"none ".repeat(2000)).contains("more than 1001 times"));
}

#[test]
fn an_answer_that_asks_for_nothing_is_refused() {
    for (mode, extract, answer) in [
        (CompareMode::Numbers, None, "impossible"),
        (CompareMode::Contains, None, " \n"),
        (CompareMode::Lines, Some("total (.)"), "sum 3"),
        (CompareMode::Lines, Some(r"(\d*)"), "sum"),
    ] {
        assert!(
            OutputSearcher::new(answer.into(), &rules(mode, extract)).is_err(),
            "{answer}"
        );
    }
}
