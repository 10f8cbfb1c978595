//! `export --for students`

use super::{MARKER, RIGHT, homework};
use crate::support::{Desk, SUM_PY, files_under, in_package, needs};

fn assert_no_marker(desk: &Desk, folder: &str) {
    for (name, bytes) in files_under(&desk.path(folder)) {
        let all = format!("{} {}", name.display(), String::from_utf8_lossy(&bytes));
        assert!(!all.contains(MARKER), "{all}");
    }
}

#[test]
fn nothing_hidden_goes_in_and_a_right_solution_passes() {
    needs!("python3");
    let desk = homework();
    let ran = desk.run("export hw --for students --to out").exits(0);
    assert_no_marker(&desk, "out");
    let files = files_under(&desk.path("out"));
    let listing: String = files
        .iter()
        .map(|(name, _)| format!("  {}\n", name.display()))
        .collect();
    assert!(ran.stdout.starts_with(&listing), "{ran}");
    ran.says("hw: 2 of 4 cases")
        .says("only hidden cases name it: late.txt")
        .never_says("the reference gets");
    desk.run("export hw --for students --to out.zip").exits(0);
    std::fs::remove_dir_all(desk.path("hw")).unwrap();
    desk.write("right.py", RIGHT)
        .write("wrong.py", "print(3)")
        .write("evil.py", "print(eval('3'))")
        .write("slow.py", "while True: pass")
        .write("a.c", "int main() {}");
    for export in ["out", "out.zip"] {
        let ran = desk.judge(&format!("{export} -s right.py")).is("AC");
        assert_eq!(ran.each("name"), "open/1 open/inline");
    }
    assert_eq!(desk.judge("out -s wrong.py").each("verdict"), "AC WA");
    desk.judge("out -s evil.py").is("CE");
    desk.judge("out -s a.c").is("CE").says("allows only");
    desk.judge("out -s slow.py --case open/1")
        .is("TLE")
        .says("500 ms");
    assert!(desk.read("out/problem.toml").contains("[limits.java]"));
}

#[test]
fn a_checker_that_needs_the_reference_is_refused() {
    let desk = homework();
    desk.write("hw/first.py", "from reference import word");
    desk.run("export hw --for students --to out")
        .exits(2)
        .says("hw/reference.py, which is the reference");
    assert!(!desk.has("out"));
}

#[test]
fn every_shipped_problem_gives_its_examples_the_same_verdicts_on_its_export() {
    needs!("gcc", "g++", "javac", "python3", "make", "pytest");
    let desk = Desk::new();
    for name in [
        "c-function",
        "java-class",
        "make-tool",
        "prompts",
        "pytest",
        "python-function",
    ] {
        desk.copy(&format!("examples/{name}"), &format!("all/{name}"));
    }
    desk.run("export all --for students --to out")
        .exits(0)
        .never_says("the reference gets");
    let mut compared = 0;
    for problem in std::fs::read_dir(desk.path("out")).unwrap().flatten() {
        let name = problem.file_name().into_string().unwrap();
        let examples = walkdir::WalkDir::new(in_package(&format!("examples/{name}/submissions")));
        for example in examples.min_depth(2).max_depth(2) {
            let solution = format!("--no-diagnose -s '{}'", example.unwrap().path().display());
            let verdicts = |folder: &str| {
                let result = desk.judge(&format!("{folder}/{name} {solution}")).result();
                let cases = result["cases"].as_array().unwrap().iter();
                let open = cases.filter(|case| case["hidden"] == false);
                let open = open.map(|case| format!("{} {}", case["name"], case["verdict"]));
                (result["verdict"] == "CE", open.collect::<Vec<_>>())
            };
            assert_eq!(verdicts("out"), verdicts("all"), "{name} {solution}");
            compared += 1;
        }
    }
    assert!(compared > 10);
}

#[test]
fn a_package_gives_its_samples_its_limits_and_its_way_of_comparing() {
    needs!("python3");
    let desk = Desk::with(&[
        (
            "p/problem.yaml",
            "validator_flags: float_absolute_tolerance 0.1\nlimits: {time_limit: 1.5}",
        ),
        ("p/data/sample/1.in", "1 2"),
        ("p/data/sample/1.ans", "3.05"),
        ("p/data/secret/1.in", "1 1"),
        ("p/data/secret/1.ans", "2 SECRET"),
        ("a.py", SUM_PY),
    ]);
    desk.run("export p --for students --to out")
        .exits(0)
        .says("both absolute and relative");
    assert_no_marker(&desk, "out");
    assert_eq!(desk.judge("out -s a.py").is("AC").each("name"), "sample/1");
    assert!(desk.read("out/problem.toml").contains("1.5s"));
    desk.write(
        "p/problem.yaml",
        "validation: custom\nvalidator_flags: x\nlimits: {time_limit: 1}",
    )
    .write("p/output_validators/v.py", "exit(42)");
    desk.run("export p --for students --to other")
        .exits(2)
        .says("passes arguments to its checker");
}

#[test]
fn data_that_looks_like_a_case_and_a_folder_of_headers_go_along_as_what_they_are() {
    needs!("gcc");
    let desk = Desk::with(&[
        (
            "p/problem.toml",
            "reference = 'r.c'\ncases = ['a*']\n[io]\nfiles = 'data'\n[languages.c]\ninclude = ['lib']\n[[case]]\nname = 'a2'\nhidden = true",
        ),
        (
            "p/r.c",
            "// SECRET\n#include <one.h>\nint main() { puts(ONE); }",
        ),
        ("p/lib/one.h", "#include <stdio.h>\n#define ONE \"1\""),
        ("p/data/x.in", ""),
        ("p/data/x.out", ""),
        ("p/a[1].in", ""),
        ("p/a[1].out", "1"),
        ("p/a2.in", "SECRET"),
        ("p/a2.out", "SECRET"),
        ("a.c", "#include <one.h>\nint main() { puts(ONE); }"),
    ]);
    desk.run("export p --for students --to out").exits(0);
    assert_no_marker(&desk, "out");
    std::fs::remove_dir_all(desk.path("p")).unwrap();
    assert_eq!(desk.judge("out -s a.c").is("AC").each("name"), "a[1]");
}

#[test]
fn nothing_is_overwritten_unasked_and_doubts_are_said() {
    let desk = Desk::with_case("1", "1");
    desk.write("taken/mine", "").write("old.zip", "mine");
    let export = |to: &str| desk.run(&format!("export --for students --to {to}"));
    export("taken --force").exits(2).says("not an empty folder");
    export("old.zip").exits(2).says("--force");
    export("cases/out").exits(2).says("lies in the problem");
    assert_eq!(desk.read("old.zip"), "mine");
    export("old.zip --force").exits(0).says("no case is hidden");
    desk.run("export old.zip --for students --to old.zip --force")
        .exits(2)
        .says("the problem itself");
    desk.script("wrong", "echo 2");
    export("a --reference wrong")
        .exits(0)
        .says("the reference gets WA on the export");
    desk.write("cases/2.in", "2");
    export("b").exits(2).says("no expected output cases/2.out");
    export("b --case 1").exits(0).says("1 of 2 cases");
    desk.write("cases/problem.toml", "[[case]]\nname = '*'\nhidden = true");
    export("c").exits(2).says("no open case");
}
