//! A submission that cannot be judged never gets a zero. Items that need the teacher's attention
//! are listed separately from other warnings.

use super::course::*;
use serde_json::Value;

#[test]
fn work_that_cannot_be_judged_names_its_file() {
    let dir = course(&["sum"]);
    let files = [
        "a/a.ipynb",
        "b/a.py.txt",
        "c/scan.pdf",
        "d/Main.class",
        "e/out/sum.sh",
        "f.ipynb",
        "g.py.txt",
        "h.docx",
        "i/Program.cs",
    ];
    hand_in(&dir, &files.map(|name| (name, "x")));
    hand_in(&dir, &[("j/README.md", "x"), ("syllabus.pdf", "x")]);
    dir.write("roster.csv", "name\na\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n")
        .zip("class", "", "class.zip");
    for download in ["class", "class.zip"] {
        let flags = "--roster roster.csv --format json --feedback pages";
        let out = dir
            .run(&format!("grade --submissions {download} {flags}"))
            .assert_exit(3);
        for (result, file) in out.results().iter().zip(files) {
            assert!(
                result["verdict"] == "JE" && result["score"].is_null(),
                "{result}"
            );
            assert!(
                result["message"].as_str().unwrap().contains(file),
                "{result}"
            );
        }
        assert_eq!(marks(&out)[files.len()..], ["j MISSING 0", "k MISSING 0"]);
        assert_eq!(needs_you(&out).len(), files.len());
        let page = dir.read("pages/a.html");
        assert!(page.contains("a.ipynb") && !page.contains("nothing handed in"));
    }
}

#[test]
fn a_skipped_problem_is_missing_unless_some_file_may_be_for_it() {
    let dir = course(&["one", "two"]);
    for (student, other) in [
        ("a", "report.pdf"),
        ("b", "two.pdf"),
        ("c", "main.sh"),
        ("d", "one.pdf"),
    ] {
        dir.write(&format!("class/{student}/one.sh"), RIGHT)
            .write(&format!("class/{student}/{other}"), WRONG);
    }
    let marks = marks(&grade(&dir, ""));
    let second: Vec<_> = marks.iter().skip(1).step_by(2).collect();
    assert_eq!(second, ["a MISSING 0", "b JE ?", "c JE ?", "d MISSING 0"]);
}

#[test]
fn harmless_notes_are_not_listed_under_needs_you() {
    let dir = course(&["sum"]);
    for student in ["a", "b", "c", "d", "e"] {
        for file in ["README.md", "LICENSE", "docs/plan.png", "notes.txt"] {
            dir.write(&format!("class/{student}/{file}"), "x");
        }
        dir.write(&format!("class/{student}/sum.sh"), RIGHT);
    }
    dir.write("class/c/sum_new.sh", HALF);
    dir.run("grade --submissions class")
        .assert_exit(3)
        .assert_contains("Needs you (1)")
        .assert_contains("c/sum_new.sh")
        .assert_not_contains("README");
    dir.run("grade --submissions class -v")
        .assert_contains("a/README.md");
    let out = grade(&dir, "");
    assert_eq!(needs_you(&out).len(), 1);
    assert!(
        out.stderr.contains("needs you: c, sum: 2 candidates"),
        "{out}"
    );
    let warnings = report(&out)["warnings"].to_string();
    assert!(warnings.contains("a/README.md") && warnings.contains("2 candidates"));
}

#[test]
fn a_gradescope_report_is_written_for_any_upload() {
    let dir = course(&["sum"]);
    dir.write("good/sum.sh", RIGHT)
        .write("good/notes.sh", WRONG)
        .write("bad/essay.pdf", "x");
    let results = |folder: &str, code| -> Value {
        dir.run(&format!(
            "run cases/sum -s {folder} --report gradescope=r.json"
        ))
        .assert_exit(code);
        serde_json::from_str(&dir.read("r.json")).unwrap()
    };
    assert_eq!(results("good", 0)["score"], 100.0);
    let bad = results("bad", 3);
    let output = bad["output"].as_str().unwrap();
    assert!(
        output.contains("no source code") && output.contains("essay.pdf"),
        "{output}"
    );
    dir.run("run cases/sum -s bad").assert_exit(2);
}
