use super::*;
use crate::compare::{CompareMode, CompareRules, Tolerance};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;

fn message(expected: &str, actual: &str, rules: &CompareRules) -> Option<String> {
    let [expected, actual] =
        [expected, actual].map(|text| JsonValue::parse(text.as_bytes()).unwrap());
    compare_values(&expected, &actual, rules).map(|mismatch| mismatch.message)
}

#[test]
fn values_are_compared_and_not_their_spelling() {
    let rules = CompareRules::default();
    for (expected, actual) in [
        ("[1, 2]\n\n", "[1,2]"),
        ("3", "3.0"),
        ("2.50000", "2.5"),
        ("1e2", "100"),
        ("0", "-0.0"),
        ("0.10000000000000001", "0.1"),
        (r#""한\/""#, r#""\ud55c/""#),
        (r#"{"b": 1, "a": [2]}"#, r#"{"a":[2.0],"b":1}"#),
    ] {
        assert_eq!(message(expected, actual, &rules), None, "{expected}");
    }
    for (expected, actual, said) in [
        (
            "true",
            "1",
            "expected the boolean `true`, got the number `1`",
        ),
        (
            "\"1\"",
            "1",
            "expected the string `\"1\"`, got the number `1`",
        ),
        ("[]", "null", "expected the list `[]`, got `null`"),
        (
            "[[1],[2,3]]",
            "[[1],[2,4]]",
            "at [1][1]: expected `3`, got `4`",
        ),
        (
            "[[1,2]]",
            "[[1]]",
            "at [0]: expected a list of 2 items, got 1",
        ),
        (
            r#"{"a":1}"#,
            r#"{"a":2}"#,
            "at [\"a\"]: expected `1`, got `2`",
        ),
        (r#"{"a":1}"#, "{}", "the key `\"a\"` is missing"),
    ] {
        assert_eq!(message(expected, actual, &rules).as_deref(), Some(said));
    }
}

#[test]
fn a_tolerance_never_accepts_another_integer() {
    let rules = CompareRules {
        tolerance: Tolerance::from_epsilon(1e-6).ok(),
        ..CompareRules::default()
    };
    let huge = "9".repeat(400);
    for (expected, actual, is_equal) in [
        ("0.3", "0.30000000000000004", true),
        ("2", "1.9999999999", true),
        ("1000000007.0", "1000000008", true),
        ("1000000007", "1000000008", false),
        ("1000000007", "1000000008.0", false),
        ("9007199254740993", "9007199254740992", false),
        (&huge, &huge.replacen('9', "8", 1), false),
        ("1e999", "2e999", false),
        ("0.3", "0.31", false),
    ] {
        assert_eq!(
            message(expected, actual, &rules).is_none(),
            is_equal,
            "{actual}"
        );
    }
}

#[test]
fn unordered_frees_only_the_outermost_list() {
    let rules = CompareRules {
        mode: CompareMode::Unordered,
        ..CompareRules::default()
    };
    assert_eq!(message("[[1,2],3,3]", "[3,[1.0,2],3]", &rules), None);
    assert_eq!(
        message("[[1,2],3]", "[3,[2,1]]", &rules).unwrap(),
        "the item `[1,2]` is missing, and the item `[2,1]` is extra"
    );
    assert_eq!(
        message("[3]", "[3,3]", &rules).unwrap(),
        "the item `3` is extra"
    );
}

#[test]
fn text_that_is_not_json_is_refused_with_its_line() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for (text, line, words) in [
        (&b"[1,\n'a']"[..], 2, "expected value at `'a']`"),
        ("[\"한\", “a”]".as_bytes(), 1, "at `“a”]`"),
        (b"nums = [1]", 1, "expected value at `nums = [1]`"),
        (b" \n", 1, "it is empty"),
        (b"[1,\n2\n\n", 2, "before the value is complete"),
        (b"1 2", 1, "trailing characters"),
        (b"\n\"\xff\"", 2, "not UTF-8"),
        (br#""\ud800""#, 1, "surrogate"),
        (deep.as_bytes(), 1, "more than 100 deep"),
    ] {
        let error = JsonValue::parse(text).unwrap_err();
        assert!(
            error.line == line && error.what.contains(words),
            "{error:?}"
        );
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..3).prop_map(Value::from),
        r#"[a가"\\,:\]\n ]{0,3}"#.prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::btree_map("[ab\"]", inner, 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
    #[test]
    fn values_are_equal_exactly_when_serde_json_finds_them_equal(a in any_value(), b in any_value()) {
        let (rules, pretty) = (CompareRules::default(), format!("{a:#}"));
        let plain = JsonValue::parse(pretty.as_bytes()).unwrap();
        prop_assert_eq!(&serde_json::from_str::<Value>(plain.as_str()).unwrap(), &a);
        prop_assert_eq!(message(&pretty, &a.to_string(), &rules), None);
        prop_assert_eq!(message(&pretty, &b.to_string(), &rules).is_none(), a == b);
    }
}
