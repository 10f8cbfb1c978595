//! What reports and feedback pages show to teachers and to students. `tests/browser` checks the
//! pages in a browser.

use crate::support::{SUM_PY, TestDir, require_tools};

fn class() -> TestDir {
    let dir = TestDir::with_case("1 2\n", "3\n");
    dir.write("class/ann/a.py", SUM_PY);
    dir
}

const GRADE: &str = "grade cases --submissions class --feedback pages --report all.html";

#[test]
fn every_format_says_that_a_problem_is_not_verified_and_why() {
    let dir = TestDir::with_files(&[
        ("problem.toml", "reference = 'solve'\nvalidator = 'check'"),
        ("1.in", "x"),
        ("1.out", "x"),
    ]);
    dir.write_script("solve", "cat")
        .write_script("check", "echo no digit; exit 1")
        .write_script("submissions/wrong_answer/right", "cat");
    let formats = ["table", "junit", "csv", "markdown", "html", "gradescope"];
    let files = formats.map(|format| format!("--report {format}=out/{format}"));
    let verify = format!("verify --format json {}", files.join(" "));
    dir.run(&verify)
        .assert_exit(1)
        .assert_contains("\"verified\": false");
    for format in formats {
        let text = dir.read(&format!("out/{format}"));
        for words in [
            "not verified",
            "the input of 1 is not valid",
            "no digit",
            "wrong_answer/right gets AC, but should get WA",
        ] {
            assert!(text.contains(words), "{format} lacks {words:?}\n{text}");
        }
    }
    let junit = dir.read("out/junit");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(junit.root_element().attribute("failures"), Some("2"));

    dir.write_script("check", "true")
        .write_script("submissions/wrong_answer/right", "echo y");
    dir.run(&verify)
        .assert_exit(0)
        .assert_contains("\"verified\": true");
    for format in formats {
        assert!(!dir.read(&format!("out/{format}")).contains("not verified"));
    }
}

#[test]
fn outdated_feedback_pages_are_removed_and_other_files_are_kept() {
    require_tools!("python3");
    let dir = class();
    dir.write("class/bob/a.py", SUM_PY)
        .write("class/cy/a.py", SUM_PY);
    dir.run(GRADE).assert_exit(0);
    dir.write("pages/copy.html", dir.read("pages/bob.html"))
        .write(
            "pages/cy.html",
            dir.read("pages/cy.html").replace("<h1>", "<h1>Well done, "),
        )
        .write("pages/index.html", "<html>mine</html>")
        .write("pages/teacher.html", dir.read("all.html"));
    for name in ["bob", "cy"] {
        std::fs::remove_dir_all(dir.path(&format!("class/{name}"))).unwrap();
    }
    dir.write("class/dee/a.py", SUM_PY);
    dir.run(GRADE)
        .assert_exit(0)
        .assert_contains("removed 1 outdated page from pages: bob.html")
        .assert_contains("also holds copy.html and cy.html,");
    assert!(!dir.exists("pages/bob.html"));
    for name in ["ann", "dee", "copy", "cy", "index", "teacher"] {
        assert!(dir.exists(&format!("pages/{name}.html")), "{name}");
    }
}

#[test]
fn adding_a_namesake_removes_the_page_with_the_shared_name() {
    require_tools!("python3");
    let dir = TestDir::with_case("1 2\n", "3\n");
    for id in [11, 12] {
        dir.write(
            &format!("class/김민수_{id}_assignsubmission_file/a.py"),
            SUM_PY,
        );
        dir.run(GRADE).assert_exit(0);
        assert_eq!(dir.exists("pages/김민수.html"), id == 11);
    }
    assert_eq!(std::fs::read_dir(dir.path("pages")).unwrap().count(), 2);
}

#[test]
fn only_the_teacher_sees_what_a_broken_checker_says() {
    require_tools!("python3");
    for (protocol, checker) in [
        ("testlib", "assert 'SECRET' == ''"),
        (
            "testlib",
            "import sys; print('SECRET', file=sys.stderr); sys.exit(3)",
        ),
        (
            "kattis",
            "import sys; print('SECRET', file=sys.stderr); sys.exit(5)",
        ),
    ] {
        let dir = class();
        dir.write("check.py", checker);
        let flags = format!("--checker check.py --protocol {protocol}");
        dir.run(&format!("{GRADE} {flags} --report gradescope=g.json"))
            .assert_exit(3);
        assert!(dir.read("all.html").contains("SECRET"), "{checker}");
        for text in [dir.read("pages/ann.html"), dir.read("g.json")] {
            assert!(!text.contains("SECRET") && text.contains("no fault of yours"));
        }
    }
}

#[test]
fn the_class_page_shows_each_input_and_answer_and_says_when_it_is_truncated() {
    require_tools!("python3");
    let dir = class();
    dir.write(
        "cases/2.in",
        format!("START {} FAR-END", "가 ".repeat(20_000)),
    )
    .write("cases/2.out", "THE-ANSWER");
    dir.run(GRADE).assert_exit(0);
    let page = dir.read("all.html");
    assert!(page.contains("START") && page.contains("THE-ANSWER") && page.contains("Cut: "));
    assert!(!page.contains("FAR-END") && !page.contains('\u{fffd}'));
    assert!(!dir.read("pages/ann.html").contains("THE-ANSWER"));
}

/// Returns `remark: code` for each source line that `page` highlights as faulty.
fn marked_lines(page: &str) -> Vec<String> {
    let lines = page.split("<li class=\"faulty\" data-remark=\"").skip(1);
    let bare = |line: &str| {
        let (remark, rest) = line.split_once("\">").unwrap();
        let line = rest.split("<li").next().unwrap();
        let line = line.split("</ol>").next().unwrap();
        let texts = line.split(['<', '>']).step_by(2);
        format!("{remark}: {}", texts.collect::<String>().trim())
    };
    lines.map(bare).collect()
}

#[test]
fn the_line_of_a_compile_error_or_a_crash_is_marked() {
    require_tools!("gcc", "javac", "python3", "node", "rustc");
    let java = "class Main {\nstatic int f(int n) {\nreturn 1 / n;\n}\npublic static void main(String[] a) {\nf(0);\n}\n}";
    let crash = "crashed here on 1";
    for (name, source, remark, line) in [
        (
            "a.c",
            "#warning no\nint main() {\nreturn x;\n}",
            "compile error",
            "return x;",
        ),
        (
            "a.c",
            "#include <assert.h>\r\nint main() {\r\nassert(0);\r\n}",
            crash,
            "assert(0);",
        ),
        ("a.py", "x = 1\ny = = 2\n", "compile error", "y = = 2"),
        ("a.py", "x = 1\n  y = 2\n", "compile error", "y = 2"),
        (
            "src/내 답.py",
            "def f():\n  return 1 // 0\nf()",
            crash,
            "return 1 // 0",
        ),
        ("Main.java", java, crash, "return 1 / n;"),
        (
            "other.java",
            "public class Main {\nint x = y;\n}",
            "compile error",
            "int x = y;",
        ),
        ("a.js", "let a;\na.b;\n", crash, "a.b;"),
        ("a.rs", "fn main() {\npanic!();\n}", crash, "panic!();"),
    ] {
        let dir = TestDir::with_case("1 2\n", "3\n");
        dir.write(&format!("class/ann/{name}"), source);
        dir.run(&format!("{GRADE} --time-limit 20")).assert_exit(0);
        for page in ["all.html", "pages/ann.html"] {
            let found = marked_lines(&dir.read(page));
            assert_eq!(found, [format!("{remark}: {line}")], "{name} in {page}");
        }
    }
}

#[test]
fn a_crash_on_a_hidden_case_is_marked_for_the_teacher_alone() {
    require_tools!("python3");
    let dir = TestDir::with_case("1 2\n", "3\n");
    dir.write(
        "cases/problem.toml",
        "[[group]]\nname = 'all'\ncases = ['*']\npoints = 100\nhidden = true",
    )
    .write("class/ann/a.py", "raise ValueError");
    dir.run(GRADE).assert_exit(0);
    assert_eq!(marked_lines(&dir.read("all.html")).len(), 1);
    assert!(marked_lines(&dir.read("pages/ann.html")).is_empty());
}

#[test]
fn markdown_lists_needs_you_adjustments_changes_and_copies() {
    require_tools!("python3");
    let dir = class();
    dir.write("class/bob/a.py", format!("# Mine.\n{SUM_PY}"))
        .write("class/cy/first.py", "print(1)")
        .write("class/cy/second.py", "print(2)")
        .write("adjust.csv", "student,change,comment\nbob,-5,Untidy\n");
    dir.run(&format!("{GRADE} --report old.json"))
        .assert_exit(3);
    dir.run(&format!(
        "{GRADE} --adjust adjust.csv --baseline old.json --format markdown"
    ))
    .assert_exit(3)
    .assert_contains("## Needs you\n\n- `cy` `cases`")
    .assert_contains("`--adjust` sheet:\n\n  ```text\n  student,")
    .assert_contains(
        "| `bob` | `cases` | 100 | 95 | `Untidy` | `Changed by the teacher: 100 - 5 = 95` |",
    )
    .assert_contains("- `bob` `cases` `100 -> 95, lost 5")
    .assert_contains("- `cases`: `ann`, `bob`");
}

#[test]
fn a_student_gets_the_data_files_that_the_case_uses_and_none_of_a_hidden_case() {
    require_tools!("python3");
    let manifest = "[io]\nfiles = 'files'\n[[case]]\nname = 'open'\nargs = ['a.txt']\nstdout = 'x'\n\
                    [[case]]\nname = 'closed'\nargs = ['b.txt']\nstdout = 'x'\nhidden = true";
    let dir = TestDir::with_files(&[
        ("cases/problem.toml", manifest),
        ("cases/files/a.txt", "OPEN DATA"),
        ("cases/files/b.txt", "SECRET"),
        ("class/ann/a.py", "print(1)"),
    ]);
    dir.run(&format!("{GRADE} --report gradescope=g.json"))
        .assert_exit(0);
    for text in [dir.read("pages/ann.html"), dir.read("g.json")] {
        assert!(
            text.contains("OPEN DATA") && !text.contains("SECRET"),
            "{text}"
        );
    }
}

#[test]
fn show_output_reaches_the_page_and_markdown() {
    let dir = TestDir::with_case("", "Right\n");
    dir.run("run --cmd 'echo Right; echo ASIDE | tr A-Z a-z >&2' --show-output --report a.html --report a.md")
        .assert_exit(0);
    for name in ["a.html", "a.md"] {
        let text = dir.read(name);
        assert!(
            text.contains("standard output") && text.contains("aside\n"),
            "{text}"
        );
    }
}
