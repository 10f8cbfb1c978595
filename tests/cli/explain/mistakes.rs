//! How `grade` finds and lists together the students who made the same mistake.

use super::report;
use crate::support::{TestDir, require_tools};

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
    assert!(field(0, "summary").contains("the prompt `Sum: `"));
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
        "The class by mistake\n  3 students on sum: cat; dan; gus\n    Fails only through prompts.",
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
