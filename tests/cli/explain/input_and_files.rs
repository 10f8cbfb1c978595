//! Causes and hints about how a program reads its input, and where it puts its output.

use super::assert_cause;
use crate::support::{TestDir, require_tools};

#[test]
fn a_second_reader_is_blamed_only_if_sharing_one_changes_the_result() {
    require_tools!("javac");
    let dir = TestDir::with_case("2\n3\n", "5\n");
    let cause = |ask: &str, main: &str| {
        let source = format!(
            "import java.io.*; import java.util.*;\npublic class Main {{\n\
             static int ask() throws Exception {{ {ask} }}\n\
             public static void main(String[] x) throws Exception {{ System.out.println({main}); }} }}"
        );
        dir.write("Main.java", source);
        let out = dir
            .judge("-s Main.java --time-limit 20")
            .assert_verdict("RE");
        out.first_case()["cause_text"].as_str().unwrap().to_owned()
    };
    let twice = cause("return new Scanner(System.in).nextInt();", "ask() + ask()");
    assert!(
        twice.starts_with("Line 3") && twice.contains("the first `Scanner` takes the input"),
        "{twice}"
    );
    let line = "new BufferedReader(new InputStreamReader(System.in)).readLine()";
    let twice = cause(
        &format!("return Integer.parseInt({line});"),
        "ask() + ask()",
    );
    assert!(twice.contains("the first `BufferedReader`"), "{twice}");
    let once = cause(
        "Scanner s = new Scanner(System.in); while (true) s.nextInt();",
        "ask()",
    );
    assert!(once.ends_with("there is no input left to read."), "{once}");
}

#[test]
fn a_missing_file_gets_the_place_where_the_text_went() {
    let manifest =
        "[[case]]\nname = 'w'\nfiles = 'given'\nwrites = { 'o.txt' = 'expected/o.txt' }\n";
    let writes = TestDir::with_files(&[
        ("cases/problem.toml", manifest),
        ("cases/expected/o.txt", "yes\n"),
        ("cases/given/i.txt", "yes\n"),
    ]);
    let output_file = TestDir::with_case("", "yes\n");
    for (dir, flags) in [(writes, ""), (output_file, "--output-file o.txt")] {
        let case = |command| {
            dir.judge_command(command, flags)
                .assert_verdict("WA")
                .first_case()
        };
        for (command, words) in [
            ("echo yes", "the text for `o.txt` on standard output"),
            ("echo yes >&2", "the text for `o.txt` on standard error"),
            ("echo yes > O.txt", "to the file `O.txt` instead"),
            (
                "echo no > p.txt",
                "It creates `p.txt`, but no file `o.txt`.",
            ),
            (
                "echo no",
                "It prints on standard output, but creates no file",
            ),
        ] {
            assert_cause(&case(command), "no-output", words);
        }
        assert!(case("true").get("cause").is_none());
    }
}

#[test]
fn splitting_at_windows_line_ends_gets_a_hint() {
    require_tools!("node");
    let dir = TestDir::with_case("1\r\n2 3\r\n", "5\n");
    let read = "const text = require('fs').readFileSync(0, 'utf8');";
    let hint = r"line 2 of a.js splits text at `\r\n`";
    dir.write(
        "a.js",
        format!("{read}\ntext.split(\"\\r\\n\")[1].split(' ');"),
    );
    dir.run("run -s a.js")
        .assert_contains("TypeError")
        .assert_contains(hint);
    dir.write("cases/problem.toml", "[io]\nnormalize = false");
    dir.run("run -s a.js")
        .assert_exit(1)
        .assert_not_contains(hint);
}
