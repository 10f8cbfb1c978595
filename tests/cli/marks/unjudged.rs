//! Work that was handed in never becomes a 0, and what needs the teacher stands apart.

use super::course::*;
use serde_json::Value;

#[test]
fn work_that_cannot_be_judged_names_its_file() {
    let desk = course(&["sum"]);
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
    hand_in(&desk, &files.map(|name| (name, "x")));
    hand_in(&desk, &[("j/README.md", "x"), ("syllabus.pdf", "x")]);
    desk.write("roster.csv", "name\na\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n")
        .zip("class", "", "class.zip");
    for download in ["class", "class.zip"] {
        let flags = "--roster roster.csv --format json --feedback pages";
        let ran = desk
            .run(&format!("grade --submissions {download} {flags}"))
            .exits(3);
        for (result, file) in ran.results().iter().zip(files) {
            assert!(
                result["verdict"] == "JE" && result["score"].is_null(),
                "{result}"
            );
            assert!(
                result["message"].as_str().unwrap().contains(file),
                "{result}"
            );
        }
        assert_eq!(marks(&ran)[files.len()..], ["j MISSING 0", "k MISSING 0"]);
        assert_eq!(needs_you(&ran).len(), files.len());
        let page = desk.read("pages/a.html");
        assert!(page.contains("a.ipynb") && !page.contains("nothing handed in"));
    }
}

#[test]
fn a_skipped_problem_is_missing_unless_some_file_may_be_for_it() {
    let desk = course(&["one", "two"]);
    for (student, other) in [
        ("a", "report.pdf"),
        ("b", "two.pdf"),
        ("c", "main.sh"),
        ("d", "one.pdf"),
    ] {
        desk.write(&format!("class/{student}/one.sh"), RIGHT)
            .write(&format!("class/{student}/{other}"), WRONG);
    }
    let marks = marks(&grade(&desk, ""));
    let second: Vec<_> = marks.iter().skip(1).step_by(2).collect();
    assert_eq!(second, ["a MISSING 0", "b JE ?", "c JE ?", "d MISSING 0"]);
}

#[test]
fn harmless_notes_do_not_bury_what_needs_the_teacher() {
    let desk = course(&["sum"]);
    for student in ["a", "b", "c", "d", "e"] {
        for file in ["README.md", "LICENSE", "docs/plan.png", "notes.txt"] {
            desk.write(&format!("class/{student}/{file}"), "x");
        }
        desk.write(&format!("class/{student}/sum.sh"), RIGHT);
    }
    desk.write("class/c/sum_new.sh", HALF);
    desk.run("grade --submissions class")
        .exits(3)
        .says("Needs you (1)")
        .says("c/sum_new.sh")
        .never_says("README");
    desk.run("grade --submissions class -v").says("a/README.md");
    let ran = grade(&desk, "");
    assert_eq!(needs_you(&ran).len(), 1);
    assert!(
        ran.stderr.contains("needs you: c, sum: 2 candidates"),
        "{ran}"
    );
    let warnings = report(&ran)["warnings"].to_string();
    assert!(warnings.contains("a/README.md") && warnings.contains("2 candidates"));
}

#[test]
fn gradescope_gets_a_file_whatever_was_handed_in() {
    let desk = course(&["sum"]);
    desk.write("good/sum.sh", RIGHT)
        .write("good/notes.sh", WRONG)
        .write("bad/essay.pdf", "x");
    let results = |folder: &str, code| -> Value {
        desk.run(&format!(
            "run cases/sum -s {folder} --report gradescope=r.json"
        ))
        .exits(code);
        serde_json::from_str(&desk.read("r.json")).unwrap()
    };
    assert_eq!(results("good", 0)["score"], 100.0);
    let bad = results("bad", 3);
    let output = bad["output"].as_str().unwrap();
    assert!(
        output.contains("no source code") && output.contains("essay.pdf"),
        "{output}"
    );
    desk.run("run cases/sum -s bad").exits(2);
}
