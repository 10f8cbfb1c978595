//! How an output is compared with the answer.

use crate::support::TestDir;

fn judge_output(
    expected: impl AsRef<[u8]>,
    output: impl AsRef<[u8]>,
    flags: &str,
) -> crate::support::RunOutput {
    TestDir::with_case("", expected)
        .write("said", output)
        .judge_command("cat said", flags)
}

#[test]
fn an_answer_may_have_a_bom_crlf_or_utf16() {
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
            judge_output(&saved, "지뢰 1\n2\n", &format!("--compare {mode}")).assert_verdict("AC");
        }
        judge_output(&saved, "지뢰 1\n3\n", "")
            .assert_verdict("WA")
            .assert_contains("line 2, column 1");
    }
}

#[test]
fn an_answer_in_a_legacy_encoding_or_with_cr_line_ends_gets_a_hint() {
    judge_output(b"\xC1\xF6\xB7\xDA\n", "지뢰\n", "")
        .assert_verdict("WA")
        .assert_contains("CP949");
    judge_output("1\r2\r", "1\n2\n", "")
        .assert_verdict("PE")
        .assert_contains("CR alone");
}

#[test]
fn each_mode_ignores_the_documented_differences() {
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
            judge_output(expected, output, &format!("--compare {mode}")).assert_verdict(verdict);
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
        judge_output(expected, output, "--tolerance 0.1").assert_verdict(verdict);
    }
}

#[test]
fn a_huge_tolerance_is_rejected_with_a_suggestion() {
    judge_output("1", "1", "--tolerance 1e6")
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
fn invisible_characters_are_shown_escaped() {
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
fn numbered_answers_report_how_many_match() {
    for prefix in [|k| format!("#{k} "), |k| format!("Case #{k}: ")] {
        let text = |wrong: &[u32]| {
            (1..=50)
                .map(|k| format!("{}{}\n", prefix(k), u8::from(wrong.contains(&k))))
                .collect::<String>()
        };
        judge_output(text(&[]), text(&[3, 17, 40]), "")
            .assert_verdict("WA")
            .assert_contains("47 of 50 match; #3, #17 and #40 differ");
    }
}

#[test]
fn a_difference_in_a_long_output_has_the_exact_line_and_column() {
    let text = |odd: &str| format!("{0}ab{odd}d\n{0}", "0123456789\n".repeat(100_000));
    judge_output(text("c"), text("X"), "")
        .assert_verdict("WA")
        .assert_contains("line 100001, column 3: expected `c`, got `X`");
}
