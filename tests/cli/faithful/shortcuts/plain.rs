//! `--plain` takes no shortcut, and gives the same verdicts and scores as the default.

use super::{grade, verdicts};
use crate::support::{RunOutput, SUM_C, SUM_PY, TestDir, files_under, require_tools};

const LINKER_C: &str = include_str!("../../../fixtures/linker.c");

/// Returns the verdicts of the programs, those of their cases, and the scores.
fn marks(out: &RunOutput) -> (String, String, Vec<Option<f64>>) {
    let scores = Vec::from_iter(out.results().iter().map(|r| r["score"].as_f64()));
    (verdicts(out), out.case_values("verdict"), scores)
}

#[test]
fn plain_gives_the_same_verdicts_and_scores_and_leaves_the_cache_alone() {
    require_tools!("gcc", "g++", "javac", "python3");
    let dir = TestDir::with_case("1 2", "3");
    dir.write("cases/2.in", "2 2").write("cases/2.out", "4");
    let java = |value: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    dir.write("class/a.c", SUM_C)
        .write("class/b.c", SUM_C.replace("a + b", "a * b"))
        .write("class/c.c", SUM_C.replace("a + b", "lost()"))
        .write("class/d.cpp", SUM_C)
        .write("class/e.java", java("3"))
        .write("class/f.java", java("4"))
        .write("class/g.py", SUM_PY);
    let plain = grade(&dir, "--plain --no-diagnose");
    assert_eq!(verdicts(&plain), "AC WA CE AC WA WA AC");
    assert_eq!(files_under(&dir.path(".cache")), []);
    assert_eq!(marks(&grade(&dir, "--no-diagnose")), marks(&plain));
}

#[test]
fn plain_gives_the_same_marks_on_every_shipped_example() {
    require_tools!("gcc", "g++", "javac", "python3", "make", "pytest");
    let dir = TestDir::new();
    dir.copy_from_repo("examples", "examples")
        .copy_from_repo("cases", "cases");
    let entries = std::fs::read_dir(dir.path("examples")).unwrap().flatten();
    let problems = entries.filter(|entry| entry.path().join("problem.toml").exists());
    let mut commands = Vec::from_iter(
        problems.map(|entry| format!("verify examples/{}", entry.file_name().display())),
    );
    assert!(commands.len() >= 6, "{commands:?}");
    commands
        .push("grade examples/prompts --submissions examples/prompts-class --no-diagnose".into());
    commands.push("grade cases --submissions examples/class --no-diagnose".into());
    for command in commands {
        let [default, plain] = ["", "--plain"].map(|flag| {
            marks(
                &dir.run(&format!("{command} --format json {flag}"))
                    .assert_exit(0),
            )
        });
        assert!(default.0.contains("AC"), "{command}");
        assert_eq!(default, plain, "{command}");
    }
}

#[test]
fn plain_uses_neither_gold_nor_a_cached_build() {
    require_tools!("gcc", "ld.gold");
    let dir = TestDir::with_case("", "plain");
    dir.write("a.c", LINKER_C);
    dir.judge("-s a.c --no-diagnose").assert_verdict("WA");
    dir.judge("-s a.c --plain").assert_verdict("AC");
}

#[test]
fn plain_builds_each_copy_of_a_source() {
    let config = "[languages.x]\nextensions = ['x']\nrun = 'cat {dir}/stamp'\n\
                  compile = ['sh', '-c', 'od -An -N8 -tx8 /dev/urandom > stamp']";
    let dir = TestDir::with_case("", "never");
    dir.write("cases/problem.toml", config)
        .write("class/a/main.x", "same")
        .write("class/b/main.x", "same");
    for (flag, is_shared) in [("--no-cache", true), ("--plain", false)] {
        let results = grade(&dir, flag).results();
        let [a, b] = [0, 1].map(|at| &results[at]["cases"][0]["behaviour"]);
        assert_eq!(a == b, is_shared, "{flag}");
    }
}

#[test]
fn a_program_that_gold_cannot_link_is_linked_even_after_many_warnings() {
    require_tools!("gcc", "ld.gold");
    let dir = TestDir::with_case("", "plain");
    let source = LINKER_C.replace("__attribute__((weak))", "");
    dir.write("a.c", "#warning many\n".repeat(30) + &source)
        .judge("-s a.c")
        .assert_verdict("AC");
}
