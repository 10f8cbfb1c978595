//! Tests the cause and the sentence that each kind of wrong output gets.

use super::*;
use crate::compare::compare;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn under(mode: CompareMode) -> CompareRules {
    CompareRules {
        mode,
        ..CompareRules::default()
    }
}

/// Returns the JSON name of the cause's kind, and the sentence that describes the cause.
fn cause_text(answer: &str, output: &[u8], rules: &CompareRules) -> String {
    assert!(
        compare(answer.as_bytes(), output, rules).unwrap().is_some(),
        "{answer:?} passes"
    );
    let cause = of_output(answer.as_bytes(), output, rules);
    cause.map_or("none".into(), |cause| {
        let kind = serde_json::to_value(cause.kind).unwrap();
        format!(
            "{}: {}",
            kind.as_str().unwrap(),
            cause.text.replace("It is right except for ", "")
        )
    })
}

#[track_caller]
fn check(mode: CompareMode, rows: &[(&str, &str, &str)]) {
    for (answer, output, sentence) in rows {
        assert_eq!(
            cause_text(answer, output.as_bytes(), &under(mode)),
            *sentence,
            "{answer:?} {output:?}"
        );
    }
}

#[test]
fn white_space_differences_are_located() {
    check(
        CompareMode::Exact,
        &[
            ("3\n", "3", "white-space: the missing newline at the end."),
            (
                "1 2\n",
                "1 2 \n",
                "white-space: 1 space too many at the end of line 1.",
            ),
            (
                "1\n2\n",
                "1 2\n",
                "white-space: a missing line break after `1` on line 1.",
            ),
            (
                "1\n2\n",
                "1\n\n2\n",
                "white-space: an extra empty line after line 1.",
            ),
            (
                "1\t2\n",
                "1 2\n",
                "white-space: 1 space in place of a tab after `1` on line 1.",
            ),
            (
                "a\n  b\n",
                "a\nb\n",
                "white-space: 2 spaces missing at the start of line 2.",
            ),
            (
                "1\n",
                "1\r\n",
                r"white-space: line ends of `\r\n` in place of `\n`.",
            ),
            (
                "* * *\n",
                "***\n",
                "white-space: 1 space missing after `*` on line 1 (the first of 2 such places).",
            ),
        ],
    );
}

#[test]
fn text_around_the_answer_is_quoted() {
    check(
        CompareMode::Lines,
        &[
            ("5\n", "Enter n: 5\n", "prompt: the prompt `Enter n: `."),
            (
                "3\n",
                "Enter 3 numbers: 3",
                "prompt: the prompt `Enter 3 numbers: `.",
            ),
            (
                "5\n",
                "수를 입력하세요 5\n",
                "prompt: the prompt `수를 입력하세요 `.",
            ),
            (
                "1\n2\n",
                "a? 1\nb? 2\n",
                "prompt: the prompts `a? ` and `b? `.",
            ),
            (
                "5\n",
                "The sum is 5\n",
                "extra-output: the extra output `The sum is ` at the start.",
            ),
            (
                "5\n",
                "5\nDone\n",
                "extra-output: the extra output `Done` at the end.",
            ),
            (
                "1\n2\n",
                "1\ni=7\n2\n",
                "extra-output: the extra output `i=7` on line 2.",
            ),
            (
                "",
                "5\n",
                "extra-output: the extra output `5` where none is expected.",
            ),
            (
                "#1 5\n#2 6\n",
                "1 5\n2 6\n",
                "missing-output: the missing `#` from line 1 on.",
            ),
            (
                "sum 5\n",
                "5\n",
                "missing-output: the missing `sum ` at the start.",
            ),
            (
                "min 1, max 2\n",
                "least 1, max 2\n",
                "wording: wording: `least` should be `min`.",
            ),
            (
                "1\n2\n3\n",
                "1\n2\n",
                "stops-early: It is right as far as it goes, but stops after `2` on line 2, where `3` should follow.",
            ),
            (
                "5\n6\n",
                " \n",
                "no-output: The output has only white space, where `5` should come first.",
            ),
        ],
    );
    check(
        CompareMode::Exact,
        &[(
            "5\n",
            "n: 5",
            "prompt: the prompt or other text `n: `, and for the missing newline at the end.",
        )],
    );
}

#[test]
fn numbers_letters_and_separators_are_told_apart() {
    check(
        CompareMode::Lines,
        &[
            (
                "Yes\n",
                "YES\n",
                "letter-case: letter case: `YES` should be `Yes`.",
            ),
            (
                "2.40\n",
                "2.400000\n",
                "number-format: the format of numbers: `2.400000` should be `2.40`, with 2 digits after the point.",
            ),
            (
                "2.33\n",
                "2.333333\n",
                "number-format: the format of numbers: `2.333333` should be `2.33`, with 2 digits after the point.",
            ),
            (
                "3\n",
                "3.0\n",
                "number-format: the format of numbers: `3.0` should be `3`, as an integer.",
            ),
            (
                "01:30\n",
                "1:30\n",
                "number-format: the format of numbers: `1` should be `01`, padded with zeros to 2 digits.",
            ),
            (
                "1234567\n",
                "1.23457e+06\n",
                "number-format: the format of numbers: `1.23457e+06` should be `1234567`, without an exponent.",
            ),
            (
                "2.67\n",
                "2.66\n",
                "rounding: rounding: `2.66` should be `2.67`.",
            ),
            (
                "2.50\n",
                "2.00\n",
                "rounding: a lost fraction: `2.00` should be `2.50` (integer arithmetic, a conversion or a print format can lose it).",
            ),
            (
                "4000000000\n",
                "-294967296\n",
                "overflow: an overflow: `-294967296` is what 32 bits keep of `4000000000`, so use a type that can hold it.",
            ),
            (
                "1 2\n",
                "1, 2\n",
                "separator: `, ` in place of a space after `1` on line 1.",
            ),
            (
                "1 2\n",
                "12\n",
                "separator: values that run together: a space is missing after `1` on line 1.",
            ),
        ],
    );
}

#[test]
fn right_parts_in_wrong_places_are_recognised() {
    check(
        CompareMode::Lines,
        &[
            (
                "a\nb\nc\n",
                "c\nb\na\n",
                "order: It has the right lines in reverse order: `a` should come before `c`.",
            ),
            (
                "1 2 3\n",
                "1 3 2\n",
                "order: It has the right values in the wrong order: `2` should come before `3`.",
            ),
            (
                "1 2 3\n4 5 6\n",
                "1 4\n2 5\n3 6\n",
                "transposed: The grid is right except that its rows and columns are swapped.",
            ),
            (
                "1*.\n11.\n...\n",
                "11.\n*1.\n...\n",
                "transposed: The grid is right except that its rows and columns are swapped.",
            ),
            (
                "1*.\n11.\n...\n",
                ".1*\n.11\n...\n",
                "shifted: The grid is shifted one column to the right; check whether its indexes start at 0 or at 1.",
            ),
        ],
    );
}

#[test]
fn unprintable_bytes_are_shown() {
    let rules = under(CompareMode::Lines);
    for (output, sentence) in [
        (
            &b"ab\xff\n"[..],
            r"unprintable: `\xFF` on line 1, which is what EOF becomes as a char.",
        ),
        (
            b"\x1b[1mab\x1b[0m\n",
            r"unprintable: `\x1B` on line 1 (the first of 2 such bytes), a terminal's code for a colour or the like.",
        ),
        (
            b"x\n\0",
            r"unprintable: It prints `\x00` on line 2, the zero that ends a C string.",
        ),
    ] {
        assert_eq!(cause_text("ab\n", output, &rules), sentence);
    }
}

#[test]
fn a_wrong_value_gets_no_cause() {
    for (answer, output) in [
        ("3\n", "4\n"),
        ("3\n", "13\n"),
        ("12\n", "1\n"),
        ("5\n", "-5\n"),
        ("0.2\n", "0.1\n"),
        ("1 23\n", "12 3\n"),
        ("3\n", "Enter 3 numbers: 5\n"),
        ("3\n", "Enter 3 numbers:\n"),
        ("5\n", "Enter n: 6\n"),
        ("prime\n", "not prime\n"),
        ("7 is prime\n", "7 is not prime\n"),
        ("YES\n", "NO\n"),
        ("4294967296\n", "0\n"),
        ("1.1\n*2*\n", "1.2\n*2*\n"),
        ("*.\n.*\n", "*.\n..\n"),
        ("(())\n", "()()\n"),
    ] {
        assert_eq!(
            cause_text(answer, output.as_bytes(), &under(CompareMode::Lines)),
            "none",
            "{answer:?} {output:?}"
        );
    }
}

#[test]
fn what_the_rules_forgive_is_never_blamed() {
    let lenient = CompareRules {
        ignore_case: true,
        tolerance: Tolerance::from_epsilon(0.01).ok(),
        ..under(CompareMode::Tokens)
    };
    assert_eq!(
        cause_text("Yes\n1.00\n", b"n? YES   1.001", &lenient),
        "prompt: the prompt `n? `."
    );
}

#[test]
fn the_tightest_tolerance_that_passes_is_suggested() {
    let hint = |answer: &str, output: &str| {
        let passes = |rules: &CompareRules| {
            compare(answer.as_bytes(), output.as_bytes(), rules)
                .unwrap()
                .is_none()
        };
        tolerance_hint(answer.as_bytes(), &under(CompareMode::Lines), passes).unwrap_or_default()
    };
    assert!(hint("0.3333333", "0.333333").contains("--tolerance 1e-6"));
    assert_eq!(hint("0.5", "0.7"), "");
    assert_eq!(hint("1000000", "1000001"), "");
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn white_space_is_blamed_only_where_nothing_else_differs(
        answer in "[ 0-2a합.,\n*-]{0,8}",
        output in "[ 0-2aA합.,:\n\r\u{a0}*-]{0,12}",
        mode in prop::sample::select(&[CompareMode::Exact, CompareMode::Lines, CompareMode::Tokens][..]),
    ) {
        let cause = of_output(answer.as_bytes(), output.as_bytes(), &under(mode));
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        if cause.is_some_and(|cause| cause.kind == CauseKind::WhiteSpace) {
            prop_assert_eq!(letters(&answer), letters(&output));
        }
    }

    #[test]
    fn a_prompt_is_found_before_any_answer(answer in "[0-9]{1,3}([ \n][0-9a-z]{1,3}){0,5}\n") {
        let output = format!("Give 2 Values: {answer}");
        prop_assert_eq!(cause_text(&answer, output.as_bytes(), &under(CompareMode::Lines)), "prompt: the prompt or other text `Give 2 Values: `.");
    }
}
