//! Explanations for a program that compiles on the student's machine, but not here.

use super::assert_cause;
use crate::support::{TestDir, require_tools};
use serde_json::json;

#[test]
fn an_include_that_works_only_on_windows_is_unportable() {
    require_tools!("gcc");
    let dir = TestDir::with_case("", "");
    dir.write("hw/adder.h", "").write("hw/lib/sum.h", "");
    let result = |path: &str| {
        dir.write(
            "hw/main.c",
            format!("\n#include {path}\nint main(void) {{}}\n"),
        );
        dir.judge("-s hw").assert_verdict("CE").first_result()
    };
    for (path, words) in [
        (
            "\"Adder.h\"",
            "letter case matters in file names on Linux: write `adder.h`",
        ),
        (
            r#""lib\sum.h""#,
            "a backslash separates folders only on Windows: write `lib/sum.h`",
        ),
        ("<Stdio.h>", "write `stdio.h`"),
    ] {
        let result = result(path);
        assert_cause(&result, "unportable", words);
        assert_eq!(result["cause_at"], json!({"file": "main.c", "line": 2}));
    }
    assert!(result("\"Absent.h\"").get("cause").is_none());
}

#[test]
fn a_changed_copy_of_a_provided_file_is_said_to_be_replaced() {
    require_tools!("gcc");
    let dir = TestDir::new();
    dir.copy_from_repo("examples/c-function", "cases");
    let header = dir.read("cases/provided/reverse.h");
    dir.write(
        "hw/reverse.c",
        dir.read("cases/reference.c").replace("+ 1", "+ ONE"),
    )
    .write("hw/reverse.h", format!("#define ONE 1\n{header}"));
    dir.run("run -s hw")
        .assert_contains("CE")
        .assert_contains("reverse.h is replaced by the provided file");
    dir.write("hw/reverse.h", format!("/* A comment. */\n{header}"));
    dir.run("run -s hw")
        .assert_exit(1)
        .assert_not_contains("is replaced");
}
