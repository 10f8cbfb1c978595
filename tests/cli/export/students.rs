//! `export --for students`, which writes a handout without hidden data.

use super::{MARKER, RIGHT, homework};
use crate::support::{SUM_PY, TestDir, files_under, repo_path, require_tools};

fn assert_no_marker(dir: &TestDir, folder: &str) {
    for (name, bytes) in files_under(&dir.path(folder)) {
        let all = format!("{} {}", name.display(), String::from_utf8_lossy(&bytes));
        assert!(!all.contains(MARKER), "{all}");
    }
}

#[test]
fn the_handout_has_no_hidden_data_and_a_correct_solution_passes() {
    require_tools!("python3");
    let dir = homework();
    let out = dir.run("export hw --for students --to out").assert_exit(0);
    assert_no_marker(&dir, "out");
    let files = files_under(&dir.path("out"));
    let listing: String = files
        .iter()
        .map(|(name, _)| format!("  {}\n", name.display()))
        .collect();
    assert!(out.stdout.starts_with(&listing), "{out}");
    out.assert_contains("hw: 2 of 4 cases")
        .assert_contains("only hidden cases name it: late.txt")
        .assert_not_contains("the reference gets");
    dir.run("export hw --for students --to out.zip")
        .assert_exit(0);
    std::fs::remove_dir_all(dir.path("hw")).unwrap();
    dir.write("right.py", RIGHT)
        .write("wrong.py", "print(3)")
        .write("evil.py", "print(eval('3'))")
        .write("slow.py", "while True: pass")
        .write("a.c", "int main() {}");
    for export in ["out", "out.zip"] {
        let out = dir
            .judge(&format!("{export} -s right.py"))
            .assert_verdict("AC");
        assert_eq!(out.case_values("name"), "open/1 open/inline");
    }
    assert_eq!(dir.judge("out -s wrong.py").case_values("verdict"), "AC WA");
    dir.judge("out -s evil.py").assert_verdict("CE");
    dir.judge("out -s a.c")
        .assert_verdict("CE")
        .assert_contains("allows only");
    dir.judge("out -s slow.py --case open/1")
        .assert_verdict("TLE")
        .assert_contains("500 ms");
    assert!(dir.read("out/problem.toml").contains("[limits.java]"));
}

#[test]
fn a_checker_that_needs_the_reference_is_refused() {
    let dir = homework();
    dir.write("hw/first.py", "from reference import word");
    dir.run("export hw --for students --to out")
        .assert_exit(2)
        .assert_contains("hw/reference.py, which is the reference");
    assert!(!dir.exists("out"));
}

#[test]
fn example_submissions_get_the_same_verdicts_on_the_exported_problem() {
    require_tools!("gcc", "g++", "javac", "python3", "make", "pytest");
    let dir = TestDir::new();
    for name in [
        "c-function",
        "java-class",
        "make-tool",
        "prompts",
        "pytest",
        "python-function",
    ] {
        dir.copy_from_repo(&format!("examples/{name}"), &format!("all/{name}"));
    }
    dir.run("export all --for students --to out")
        .assert_exit(0)
        .assert_not_contains("the reference gets");
    let mut compared = 0;
    for problem in std::fs::read_dir(dir.path("out")).unwrap().flatten() {
        let name = problem.file_name().into_string().unwrap();
        let examples = walkdir::WalkDir::new(repo_path(&format!("examples/{name}/submissions")));
        for example in examples.min_depth(2).max_depth(2) {
            let solution = format!("--no-diagnose -s '{}'", example.unwrap().path().display());
            let verdicts = |folder: &str| {
                let result = dir
                    .judge(&format!("{folder}/{name} {solution}"))
                    .first_result();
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
fn an_exported_package_keeps_its_samples_limits_and_comparison() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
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
    dir.run("export p --for students --to out")
        .assert_exit(0)
        .assert_contains("both absolute and relative");
    assert_no_marker(&dir, "out");
    assert_eq!(
        dir.judge("out -s a.py")
            .assert_verdict("AC")
            .case_values("name"),
        "sample/1"
    );
    assert!(dir.read("out/problem.toml").contains("1.5s"));
    dir.write(
        "p/problem.yaml",
        "validation: custom\nvalidator_flags: x\nlimits: {time_limit: 1}",
    )
    .write("p/output_validators/v.py", "exit(42)");
    dir.run("export p --for students --to other")
        .assert_exit(2)
        .assert_contains("passes arguments to its checker");
}

#[test]
fn data_files_named_like_cases_and_header_folders_are_exported_correctly() {
    require_tools!("gcc");
    let dir = TestDir::with_files(&[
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
    dir.run("export p --for students --to out").assert_exit(0);
    assert_no_marker(&dir, "out");
    std::fs::remove_dir_all(dir.path("p")).unwrap();
    assert_eq!(
        dir.judge("out -s a.c")
            .assert_verdict("AC")
            .case_values("name"),
        "a[1]"
    );
}

#[test]
fn export_checks_its_target_and_warns_about_suspicious_problems() {
    let dir = TestDir::with_case("1", "1");
    dir.write("taken/mine", "").write("old.zip", "mine");
    let export = |to: &str| dir.run(&format!("export --for students --to {to}"));
    export("taken --force")
        .assert_exit(2)
        .assert_contains("not an empty folder");
    export("old.zip").assert_exit(2).assert_contains("--force");
    export("cases/out")
        .assert_exit(2)
        .assert_contains("lies in the problem");
    assert_eq!(dir.read("old.zip"), "mine");
    export("old.zip --force")
        .assert_exit(0)
        .assert_contains("no case is hidden");
    dir.run("export old.zip --for students --to old.zip --force")
        .assert_exit(2)
        .assert_contains("the problem itself");
    dir.write_script("wrong", "echo 2");
    export("a --reference wrong")
        .assert_exit(0)
        .assert_contains("the reference gets WA on the export");
    dir.write("cases/2.in", "2");
    export("b")
        .assert_exit(2)
        .assert_contains("no expected output cases/2.out");
    export("b --case 1")
        .assert_exit(0)
        .assert_contains("1 of 2 cases");
    dir.write("cases/problem.toml", "[[case]]\nname = '*'\nhidden = true");
    export("c").assert_exit(2).assert_contains("no open case");
}
