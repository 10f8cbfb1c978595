//! What the reports and pages tell, and to whom. `tests/browser` looks at them in a browser.

use crate::support::{Desk, SUM_PY, needs};

fn class() -> Desk {
    let desk = Desk::with_case("1 2\n", "3\n");
    desk.write("class/ann/a.py", SUM_PY);
    desk
}

const GRADE: &str = "grade cases --submissions class --feedback pages --report all.html";

#[test]
fn every_format_says_that_a_problem_is_not_verified_and_why() {
    let desk = Desk::with(&[
        ("problem.toml", "reference = 'solve'\nvalidator = 'check'"),
        ("1.in", "x"),
        ("1.out", "x"),
    ]);
    desk.script("solve", "cat")
        .script("check", "echo no digit; exit 1")
        .script("submissions/wrong_answer/right", "cat");
    let formats = ["table", "junit", "csv", "markdown", "html", "gradescope"];
    let files = formats.map(|format| format!("--report {format}=out/{format}"));
    let verify = format!("verify --format json {}", files.join(" "));
    desk.run(&verify).exits(1).says("\"verified\": false");
    for format in formats {
        let text = desk.read(&format!("out/{format}"));
        for words in [
            "not verified",
            "the input of 1 is not valid",
            "no digit",
            "wrong_answer/right gets AC, but should get WA",
        ] {
            assert!(text.contains(words), "{format} lacks {words:?}\n{text}");
        }
    }
    let junit = desk.read("out/junit");
    let junit = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(junit.root_element().attribute("failures"), Some("2"));

    desk.script("check", "true")
        .script("submissions/wrong_answer/right", "echo y");
    desk.run(&verify).exits(0).says("\"verified\": true");
    for format in formats {
        assert!(!desk.read(&format!("out/{format}")).contains("not verified"));
    }
}

#[test]
fn outdated_pages_go_and_every_other_file_stays() {
    needs!("python3");
    let desk = class();
    desk.write("class/bob/a.py", SUM_PY)
        .write("class/cy/a.py", SUM_PY);
    desk.run(GRADE).exits(0);
    desk.write("pages/copy.html", desk.read("pages/bob.html"))
        .write(
            "pages/cy.html",
            desk.read("pages/cy.html")
                .replace("<h1>", "<h1>Well done, "),
        )
        .write("pages/index.html", "<html>mine</html>")
        .write("pages/teacher.html", desk.read("all.html"));
    for name in ["bob", "cy"] {
        std::fs::remove_dir_all(desk.path(&format!("class/{name}"))).unwrap();
    }
    desk.write("class/dee/a.py", SUM_PY);
    desk.run(GRADE)
        .exits(0)
        .says("removed 1 outdated page from pages: bob.html")
        .says("also holds copy.html and cy.html,");
    assert!(!desk.has("pages/bob.html"));
    for name in ["ann", "dee", "copy", "cy", "index", "teacher"] {
        assert!(desk.has(&format!("pages/{name}.html")), "{name}");
    }
}

#[test]
fn a_namesake_who_joins_leaves_no_page_under_the_shared_name() {
    needs!("python3");
    let desk = Desk::with_case("1 2\n", "3\n");
    for id in [11, 12] {
        desk.write(
            &format!("class/김민수_{id}_assignsubmission_file/a.py"),
            SUM_PY,
        );
        desk.run(GRADE).exits(0);
        assert_eq!(desk.has("pages/김민수.html"), id == 11);
    }
    assert_eq!(std::fs::read_dir(desk.path("pages")).unwrap().count(), 2);
}

#[test]
fn only_the_teacher_sees_what_a_broken_checker_says() {
    needs!("python3");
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
        let desk = class();
        desk.write("check.py", checker);
        let flags = format!("--checker check.py --protocol {protocol}");
        desk.run(&format!("{GRADE} {flags} --report gradescope=g.json"))
            .exits(3);
        assert!(desk.read("all.html").contains("SECRET"), "{checker}");
        for text in [desk.read("pages/ann.html"), desk.read("g.json")] {
            assert!(!text.contains("SECRET") && text.contains("no fault of yours"));
        }
    }
}

#[test]
fn the_teacher_s_page_has_each_case_s_texts_and_says_what_is_cut() {
    needs!("python3");
    let desk = class();
    desk.write(
        "cases/2.in",
        format!("START {} FAR-END", "가 ".repeat(20_000)),
    )
    .write("cases/2.out", "THE-ANSWER");
    desk.run(GRADE).exits(0);
    let page = desk.read("all.html");
    assert!(page.contains("START") && page.contains("THE-ANSWER") && page.contains("Cut: "));
    assert!(!page.contains("FAR-END") && !page.contains('\u{fffd}'));
    assert!(!desk.read("pages/ann.html").contains("THE-ANSWER"));
}

/// The text of each marked line of the sources in `page`, with its remark.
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
    needs!("gcc", "javac", "python3", "node", "rustc");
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
        let desk = Desk::with_case("1 2\n", "3\n");
        desk.write(&format!("class/ann/{name}"), source);
        desk.run(&format!("{GRADE} --time-limit 20")).exits(0);
        for page in ["all.html", "pages/ann.html"] {
            let found = marked_lines(&desk.read(page));
            assert_eq!(found, [format!("{remark}: {line}")], "{name} in {page}");
        }
    }
}

#[test]
fn a_crash_on_a_hidden_case_is_marked_for_the_teacher_alone() {
    needs!("python3");
    let desk = Desk::with_case("1 2\n", "3\n");
    desk.write(
        "cases/problem.toml",
        "[[group]]\nname = 'all'\ncases = ['*']\npoints = 100\nhidden = true",
    )
    .write("class/ann/a.py", "raise ValueError");
    desk.run(GRADE).exits(0);
    assert_eq!(marked_lines(&desk.read("all.html")).len(), 1);
    assert!(marked_lines(&desk.read("pages/ann.html")).is_empty());
}

#[test]
fn markdown_has_what_needs_the_teacher_and_each_adjustment_change_and_copy() {
    needs!("python3");
    let desk = class();
    desk.write("class/bob/a.py", format!("# Mine.\n{SUM_PY}"))
        .write("class/cy/first.py", "print(1)")
        .write("class/cy/second.py", "print(2)")
        .write("adjust.csv", "student,change,comment\nbob,-5,Untidy\n");
    desk.run(&format!("{GRADE} --report old.json")).exits(3);
    desk.run(&format!(
        "{GRADE} --adjust adjust.csv --baseline old.json --format markdown"
    ))
    .exits(3)
    .says("## Needs you\n\n- `cy` `cases`")
    .says("`--adjust` sheet:\n\n  ```text\n  student,")
    .says("| `bob` | `cases` | 100 | 95 | `Untidy` |")
    .says("- `bob` `cases` `100 -> 95, lost 5")
    .says("- `cases`: `ann`, `bob`");
}
