//! What counts as the same output.

use crate::support::TestDir;

fn judged(
    expected: impl AsRef<[u8]>,
    output: impl AsRef<[u8]>,
    flags: &str,
) -> crate::support::RunOutput {
    TestDir::with_case("", expected)
        .write("said", output)
        .judge_command("cat said", flags)
}

#[test]
fn an_expected_file_as_windows_saves_it_is_the_clean_one() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        "\u{feff}지뢰 1\r\n2\r\n"
            .encode_utf16()
            .flat_map(to_bytes)
            .collect()
    };
    for saved in [
        "지뢰 1\r\n2\r\n".into(),
        "\u{feff}지뢰 1\n2".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        for mode in ["lines", "tokens"] {
            judged(&saved, "지뢰 1\n2\n", &format!("--compare {mode}")).assert_verdict("AC");
        }
        judged(&saved, "지뢰 1\n3\n", "")
            .assert_verdict("WA")
            .assert_contains("line 2, column 1");
    }
}

#[test]
fn an_expected_file_that_cannot_be_read_as_meant_gets_a_hint() {
    judged(b"\xC1\xF6\xB7\xDA\n", "지뢰\n", "")
        .assert_verdict("WA")
        .assert_contains("CP949");
    judged("1\r2\r", "1\n2\n", "")
        .assert_verdict("PE")
        .assert_contains("CR alone");
}

#[test]
fn each_mode_forgives_what_it_says() {
    for (expected, output, verdicts) in [
        ("1 2\n", "1 2\n", ["AC", "AC", "AC"]),
        ("1 2\n", "1 2 \u{a0}\r\n\n\n", ["AC", "AC", "PE"]),
        ("1 2\n", "1 2", ["AC", "AC", "PE"]),
        ("1 2\n", "\u{feff}1 2\n", ["AC", "AC", "WA"]),
        ("1 2\n", "1\n2\n", ["PE", "AC", "PE"]),
        ("1 2\n", "\n1 2\n", ["PE", "AC", "PE"]),
        ("1\n", "1 2\n", ["WA", "WA", "WA"]),
        ("1 2\n", "1\n", ["WA", "WA", "WA"]),
        ("1\n", "", ["WA", "WA", "WA"]),
        ("yes\n", "YES\n", ["WA", "WA", "WA"]),
    ] {
        for (mode, verdict) in ["lines", "tokens", "exact"].into_iter().zip(verdicts) {
            judged(expected, output, &format!("--compare {mode}")).assert_verdict(verdict);
        }
    }
}

#[test]
fn a_tolerance_applies_to_finite_numbers_and_is_inclusive() {
    for (expected, output, verdict) in [
        ("1.0", "nan", "WA"),
        ("inf", "0", "WA"),
        ("inf", "inf", "AC"),
        ("0.0", "0.0", "AC"),
        ("0", "-0.0", "AC"),
        ("2.0", "2", "AC"),
        ("0.3", "0.4", "AC"),
        ("0.3", "0.4001", "WA"),
        ("1000", "1100", "AC"),
        ("1000", "1101", "WA"),
        ("x 1", "y 1", "WA"),
        ("1 2", "1.01\n2", "PE"),
    ] {
        judged(expected, output, "--tolerance 0.1").assert_verdict(verdict);
    }
}

#[test]
fn a_huge_tolerance_is_refused_with_its_likely_meaning() {
    judged("1", "1", "--tolerance 1e6")
        .assert_exit(2)
        .assert_contains("did you mean 1e-6");
    let dir = TestDir::with_case("", "1");
    dir.write("cases/problem.toml", "[compare]\ntolerance = 1e9")
        .judge_command("true", "")
        .assert_exit(2)
        .assert_contains("line 2")
        .assert_contains("1e-9");
}

#[test]
fn what_cannot_be_seen_is_spelled_out() {
    for (output, shown) in [
        (&b"a\xFFb"[..], "\\xFF"),
        (b"a\x1b[2Jb", "\\x1B"),
        ("a\u{a0}b".as_bytes(), "<U+00A0>"),
        (b"a\tb", "\\t"),
    ] {
        let dir = TestDir::with_case("", "a b\n");
        dir.write("said", output)
            .run("run --cmd 'cat said; cat said >&2'")
            .assert_exit(1)
            .assert_contains(shown)
            .assert_not_contains("\x1b");
    }
}

#[test]
fn a_case_without_an_answer_is_a_judge_error_that_points_to_bless() {
    TestDir::with_files(&[("cases/1.in", "1")])
        .judge_command("cat", "")
        .assert_verdict("JE")
        .assert_contains("minejudge bless")
        .assert_score(None);
}

#[test]
fn numbered_answers_are_tallied() {
    for prefix in [|k| format!("#{k} "), |k| format!("Case #{k}: ")] {
        let text = |wrong: &[u32]| {
            (1..=50)
                .map(|k| format!("{}{}\n", prefix(k), u8::from(wrong.contains(&k))))
                .collect::<String>()
        };
        judged(text(&[]), text(&[3, 17, 40]), "")
            .assert_verdict("WA")
            .assert_contains("47 of 50 match; #3, #17 and #40 differ");
    }
}

#[test]
fn a_difference_deep_in_a_long_output_is_placed_exactly() {
    let text = |odd: &str| format!("{0}ab{odd}d\n{0}", "0123456789\n".repeat(100_000));
    judged(text("c"), text("X"), "")
        .assert_verdict("WA")
        .assert_contains("line 100001, column 3: expected `c`, got `X`");
}
