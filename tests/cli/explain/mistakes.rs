//! How `grade` finds and lists together the students who made the same mistake.

use super::report;
use crate::support::{TestDir, require_tools};
use serde_json::Value;

fn class() -> TestDir {
    let dir = TestDir::with_files(&[
        ("sum/problem.toml", ""),
        ("sum/large.in", "100 -300\n"),
        ("sum/large.out", "-200\n"),
        ("sum/plain.in", "1 2\n"),
        ("sum/plain.out", "3\n"),
        ("sum/small.in", "1 -3\n"),
        ("sum/small.out", "-2\n"),
    ]);
    for (name, last) in [
        (
            "sum/submissions/wrong_answer/no-sign.py",
            "print(abs(a + b))",
        ),
        ("sum/submissions/wrong_answer/product.py", "print(a * b)"),
        ("class/ann.py", "print(a + b)"),
        ("class/bob.py", "print(max(a + b, -a - b))"),
        ("class/cat.py", "print('Sum:', a + b)"),
        ("class/dan.py", "print('<b>Result</b>?', a + b)"),
        ("class/eve.py", "print(abs(b + a))"),
        ("class/fay.py", "print(a + abs(b))"),
        ("class/gus.py", "print('Answer>', a + b)"),
        ("class/hal.py", "print(a +"),
    ] {
        dir.write(name, format!("a, b = map(int, input().split())\n{last}\n"));
    }
    dir
}

#[test]
fn programs_that_fail_alike_are_grouped_with_the_largest_group_first() {
    require_tools!("python3");
    let out = class()
        .run("grade sum --submissions class --format json")
        .assert_exit(0);
    let mistakes = report(&out)["mistakes"].as_array().unwrap().clone();
    let students = Vec::from_iter(
        mistakes
            .iter()
            .map(|mistake| mistake["students"].to_string()),
    );
    assert_eq!(
        students,
        [
            r#"["cat","dan","gus"]"#,
            r#"["bob","eve"]"#,
            r#"["fay"]"#,
            r#"["hal"]"#
        ]
    );
    let field = |at: usize, name: &str| mistakes[at][name].as_str().unwrap_or("-").to_owned();
    let fields = |at| {
        ["problem", "cause", "case", "example", "like"]
            .map(|name| field(at, name))
            .join(" ")
    };
    assert_eq!(fields(0), "sum prompt plain cat -");
    assert_eq!(
        fields(1),
        "sum - small bob submissions/wrong_answer/no-sign.py"
    );
    assert_eq!(fields(2), "sum - small fay -");
    assert!(field(0, "summary").contains("the prompt or other text `Sum: `"));
    assert!(field(1, "summary").contains("no-sign.py"));
    assert!(field(3, "summary").contains("SyntaxError"));
}

#[test]
fn the_teacher_sees_the_groups_and_students_do_not() {
    require_tools!("python3");
    let dir = class();
    dir.run(
        "grade sum --submissions class --report class.html --report class.md --feedback pages",
    )
    .assert_contains(
        "The class by mistake\n  3 students on sum: cat; dan; gus\n    Fails only through prompts or other text.",
    )
    .assert_contains("Smallest case: small. Example: bob");
    for page in ["class.html", "class.md"] {
        assert!(
            dir.read(page)
                .contains("exactly as submissions/wrong_answer/no-sign.py does")
        );
    }
    assert!(!dir.read("class.html").contains("<b>Result"));
    assert!(!dir.read("pages/bob.html").contains("no-sign"));
}

#[test]
fn a_class_without_failures_has_no_mistakes() {
    require_tools!("python3");
    let dir = class();
    dir.write("good/ann.py", dir.read("class/ann.py"));
    let out = dir.run("grade sum --submissions good --format json");
    assert_eq!(report(&out)["mistakes"], serde_json::json!([]));
}

/// Grades Python programs, which are named `a`, `b` and so on, on the cases 1 and 2.
fn grade_sources(sources: &[&str], flags: &str) -> (TestDir, Value) {
    let dir = TestDir::with_case("1\n", "1\n");
    dir.write("cases/2.in", "22\n")
        .write("cases/2.out", "22\n")
        .write("given.py", "print(0)\n");
    for (name, source) in ('a'..).zip(sources) {
        dir.write(&format!("class/{name}.py"), source);
    }
    let report = report(&dir.run(&format!("grade --submissions class --format json {flags}")));
    (dir, report)
}

/// Returns `students: summary` for each group of mistakes.
fn groups(report: &Value) -> Vec<String> {
    let group = |mistake: &Value| {
        let students = mistake["students"].as_array().unwrap().iter();
        let students = String::from_iter(students.map(|name| name.as_str().unwrap()));
        format!("{students}: {}", mistake["summary"].as_str().unwrap())
    };
    report["mistakes"]
        .as_array()
        .unwrap()
        .iter()
        .map(group)
        .collect()
}

#[test]
fn one_compile_error_on_different_lines_is_one_group_with_the_compilers_message() {
    require_tools!("python3");
    let sources = [
        "if 1:\nx",
        "\n\nwhile 1:\ny",
        "\nif 2:\n\n\nz",
        "print \"error: too large\"",
    ];
    let groups = groups(&grade_sources(&sources, "").1);
    assert_eq!(groups.len(), 2, "{groups:?}");
    assert!(
        groups[0].starts_with("abc: Does not compile. IndentationError: expected an"),
        "{groups:?}"
    );
    assert!(
        groups[1].starts_with("d: Does not compile. SyntaxError: Missing parentheses"),
        "{groups:?}"
    );
}

#[test]
fn unrelated_exceptions_of_one_type_are_different_mistakes() {
    require_tools!("python3");
    let sources = [
        "len(5)",
        "\nlen(2.5)",
        "1 + input()",
        "input()()",
        "int(input())[0]",
    ];
    let groups = groups(&grade_sources(&sources, "").1);
    assert_eq!(groups.len(), 4, "{groups:?}");
    assert!(
        groups[0].starts_with("ab: Fails 2 of 2 cases. Line 1 of a.py"),
        "{groups:?}"
    );
}

#[test]
fn a_summary_counts_and_explains_each_verdict() {
    require_tools!("python3");
    let source = "n = int(input())\nwhile n == 1: pass\nprint(5)";
    let groups = groups(&grade_sources(&[source], "--time-limit 1s").1);
    for words in [
        "Fails 2 of 2 cases (1 WA, 1 TLE).",
        "TLE: over the",
        "WA: line 1",
    ] {
        assert!(groups[0].contains(words), "{groups:?}");
    }
}

#[test]
fn untouched_starter_code_is_listed_apart_from_the_mistakes() {
    require_tools!("python3");
    let flags = "--starter given.py --report table=class.txt --report class.md --report class.html";
    let (dir, report) = grade_sources(&["print(0)", "print(0) # Later.", "print(1 - 1)"], flags);
    let groups = groups(&report);
    assert!(
        groups[0].starts_with("c: ") && groups[1].starts_with("ab: Has no code but"),
        "{groups:?}"
    );
    assert_eq!(report["mistakes"][1]["starter_code"], true);
    for name in ["class.txt", "class.md", "class.html"] {
        let text = dir.read(name);
        assert!(
            text.contains("No code but the starter code") && !text.contains("Has no code"),
            "{text}"
        );
    }
}

#[test]
fn python_programs_that_differ_in_indentation_are_not_copies() {
    require_tools!("python3");
    let inside = "for i in 1, 2:\n  n = i\n  print(n)";
    let sources = [
        inside,
        "for i in 1, 2:\n  n = i\nprint(n)",
        &inside.replace("  ", "\t"),
    ];
    let copies = &grade_sources(&sources, "").1["copies"];
    assert_eq!(
        *copies,
        serde_json::json!([{"problem": "cases", "students": ["a", "c"]}])
    );
}
