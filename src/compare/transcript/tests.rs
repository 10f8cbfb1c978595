use super::*;
use crate::compare::{OutputSearcher, Tolerance, is_match};
use proptest::{prelude::*, test_runner::RngSeed};

fn rules(mode: CompareMode) -> CompareRules {
    CompareRules {
        mode,
        ..CompareRules::default()
    }
}

fn expected(text: &str, input: &str, output: &str, rules: &CompareRules) -> ExpectedText {
    let transcript = Transcript::new(text.into(), input.into()).unwrap();
    transcript.expected_text(output.as_bytes(), rules).unwrap()
}

fn passes(text: &str, input: &str, output: &str, rules: &CompareRules) -> bool {
    let (left, output) = (expected(text, input, output, rules).text, output.as_bytes());
    match rules.is_selective() {
        true => OutputSearcher::new(left, rules).unwrap().mismatch(output) == Ok(None),
        false => is_match(&left, output, rules),
    }
}

#[test]
fn typed_lines_are_removed_wherever_the_output_needs() {
    for (text, input, output, is_right) in [
        ("a? 3\nb? 4\nSum: 7\n", "3\n4\n", "a? b? Sum: 7\n", true),
        ("a? 3\nb? 4\nSum: 7\n", "3\n4\n\n\n", "a? b? Sum: 7", true),
        (
            "a? 3\nb? 4\nSum: 7\n",
            "3\n4\n",
            "a? 3\nb? 4\nSum: 7\n",
            false,
        ),
        ("a? 3\nb? 4\nSum: 7\n", "3\n4\n", "a?\nb?\nSum: 7\n", false),
        (
            "Pick 1 to 3\n> 3\nOK 3\n",
            "3\n",
            "Pick 1 to 3\n> OK 3\n",
            true,
        ),
        (
            "Hi\nName: \nAge: 5 \nBye\n",
            "\n5\n",
            "Hi\nName: Age: Bye\n",
            true,
        ),
        (
            "Hi\nName:\nAge: 5\nBye\n",
            "\n5\n",
            "Hi\nName: Age: Bye\n",
            true,
        ),
        ("x: 1\nx: \nBye\n", "1\n\n", "x: x: Bye\n", true),
        ("1\n1\n1\n", "1\n1\n", "1\n1\n", false),
    ] {
        let passes = passes(text, input, output, &rules(CompareMode::Lines));
        assert_eq!(passes, is_right, "{text:?} {output:?}");
    }
}

#[test]
fn the_other_rules_guide_the_search() {
    let (text, input) = ("Up to 2\nR: 2\nArea 12.566\nR: 2\n", "2\n2\n");
    let lenient = CompareRules {
        tolerance: Tolerance::from_epsilon(1e-3).ok(),
        ignore_case: true,
        ..CompareRules::default()
    };
    assert!(passes(
        text,
        input,
        "up to 2\nr: area 12.5664\nr: ",
        &lenient
    ));
    assert!(passes(
        text,
        input,
        "Up to 2 R:\nArea  12.566 R:",
        &rules(CompareMode::Tokens)
    ));
    assert!(passes(
        text,
        input,
        "max 2.0? 12.5660",
        &rules(CompareMode::Numbers)
    ));
    assert!(!passes(
        text,
        input,
        "2 2 12.566",
        &rules(CompareMode::Numbers)
    ));
}

#[test]
fn after_a_difference_the_typed_lines_are_removed_at_their_prompts() {
    let text = "Hello\nTop 10\nn: 0\nn: 5\nSum: 5\n";
    let left = expected(text, "0\n5\n", "Hi\n", &rules(CompareMode::Lines));
    assert_eq!(left.text, b"Hello\nTop 10\nn: n: Sum: 5\n");
}

#[test]
fn an_input_line_that_the_transcript_lacks_is_named() {
    let error = Transcript::new("b: 2\na: 1\n".into(), "1\n2\n".into()).err();
    assert_eq!(error.map(|line| line.number), Some(2));
}

#[test]
fn many_equal_lines_are_decided_within_the_budget() {
    let (lines, half) = (rules(CompareMode::Lines), "1\n".repeat(20_000));
    let text = half.repeat(2);
    assert!(passes(&text, &half, &half, &lines));
    let wrong = half.clone() + "2\n";
    assert!(!expected(&text, &half, &wrong, &lines).is_uncertain);
}

/// Returns every text that removing the `typed` lines from `lines` can leave.
fn every_remainder(lines: &[String], typed: &[String]) -> Vec<String> {
    let Some((line, rest)) = lines.split_first() else {
        return Vec::from_iter(typed.is_empty().then(String::new));
    };
    let kept = every_remainder(rest, typed).into_iter();
    let mut all = Vec::from_iter(kept.map(|text| format!("{line}\n{text}")));
    if let Some(prompt) = typed.first().and_then(|first| line.strip_suffix(first)) {
        let removed = every_remainder(rest, &typed[1..]).into_iter();
        all.extend(removed.map(|text| format!("{prompt}{text}")));
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]
    #[test]
    fn an_output_passes_exactly_when_some_removal_leaves_it(
        lines in prop::collection::vec("([ab ]{0,2}[ab])?", 1..8),
        typed in prop::collection::vec("[ab]", 0..4),
        other in "[ab \n]{0,6}",
        mode in prop::sample::select(vec![CompareMode::Lines, CompareMode::Tokens, CompareMode::Exact]),
    ) {
        let joined = |lines: &[String]| String::from_iter(lines.iter().map(|line| format!("{line}\n")));
        let (text, input, rules) = (joined(&lines), joined(&typed), rules(mode));
        let all = every_remainder(&lines, &typed);
        prop_assert_eq!(Transcript::new(text.clone().into(), input.clone().into()).is_ok(), !all.is_empty());
        for output in all.iter().chain(all.first().map(|_| &other)) {
            let fits = all.iter().any(|left| is_match(left.as_bytes(), output.as_bytes(), &rules));
            prop_assert_eq!(passes(&text, &input, output, &rules), fits, "{:?}", output);
        }
    }
}
