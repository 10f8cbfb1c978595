//! Tests the `audit` command, and the `stress` command without a generator.

use super::{c_program, report};
use crate::support::{TestDir, files_under, repo_path, require_tools};
use serde_json::Value;
use std::collections::BTreeSet;

fn largest_of_three(choice: &str) -> String {
    c_program(&format!(
        "int a, b, c; scanf(\"%d %d %d\", &a, &b, &c);\n{choice}"
    ))
}

const RIGHT: &str = "int m = a > b ? a : b; printf(\"%d\\n\", m > c ? m : c);";

fn class() -> TestDir {
    let dir = TestDir::with_files(&[(
        "max/problem.toml",
        "reference = 'reference.c'\n[limits]\ntime = '300ms'\n",
    )]);
    for (name, input) in [("1", "9 5 1"), ("2", "3 9 5"), ("3", "4 1 9")] {
        dir.write(&format!("max/{name}.in"), format!("{input}\n"))
            .write(&format!("max/{name}.out"), "9\n");
    }
    dir.write("max/4.in", "7 2 6\n").write("max/4.out", "7\n");
    for (name, choice) in [
        ("max/reference.c", RIGHT),
        (
            "class/right.c",
            "if (b > a) a = b; if (c > a) a = c; printf(\"%d\\n\", a);",
        ),
        (
            "class/ties.c",
            "printf(\"%d\\n\", a > b && a > c ? a : b > a && b > c ? b : c);",
        ),
        (
            "class/signs.c",
            "int m = 0; if (a > m) m = a; if (b > m) m = b; if (c > m) m = c; printf(\"%d\\n\", m);",
        ),
        (
            "class/loops.c",
            &format!("while (*(volatile int *)&a == b); {RIGHT}"),
        ),
        ("class/fails.c", "printf(\"%d\\n\", a);"),
    ] {
        dir.write(name, largest_of_three(choice));
    }
    dir
}

fn exposed(report: &Value) -> BTreeSet<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| finding["submission"].as_str().unwrap())
        .collect()
}

#[test]
fn mutated_inputs_expose_wrong_accepted_programs_and_no_file_is_written() {
    require_tools!("gcc");
    let dir = class();
    let before = files_under(&dir.path("max"));
    let audit = |jobs| {
        dir.run(&format!(
            "audit max --submissions class --seed 5 --format json -j {jobs}"
        ))
        .assert_exit(1)
    };
    let out = audit(2);
    let found = report(&out);
    assert_eq!(exposed(&found), ["loops", "signs", "ties"].into());
    for finding in found["findings"].as_array().unwrap() {
        let numbers = finding["input"].as_str().unwrap().split_whitespace();
        let numbers: Vec<i64> = numbers.map(|number| number.parse().unwrap()).collect();
        assert!(
            numbers.len() == 3 && numbers.iter().all(|number| number.abs() < 10),
            "{finding}"
        );
        assert_eq!(
            finding["expected"],
            format!("{}\n", numbers.iter().max().unwrap())
        );
        assert_eq!(
            (&finding["problem"], &finding["validated"]),
            (&"max".into(), &false.into())
        );
        assert_eq!(
            finding["verdict"],
            if finding["submission"] == "loops" {
                "TLE"
            } else {
                "WA"
            }
        );
    }
    assert!(found["proposed"].as_array().unwrap().len() <= 2, "{out}");
    assert_eq!(audit(1).stdout, out.stdout);
    assert_eq!(files_under(&dir.path("max")), before);
}

#[test]
fn saved_cases_fail_the_exposed_programs_and_overwrite_no_file() {
    require_tools!("gcc");
    let dir = class();
    dir.write("max/extra/1.in", "1 2 3\n")
        .write("max/extra/1.out", "3\n");
    dir.run("audit max --submissions class --seed 1 --save ../out")
        .assert_exit(2)
        .assert_contains("--save");
    dir.run("audit max --submissions class --seed 1 --save extra")
        .assert_exit(1)
        .assert_contains("(not validated")
        .assert_contains("Saved as max/extra/2.in")
        .assert_contains("3 of 4 accepted programs exposed");
    assert_eq!(dir.read("max/extra/1.in"), "1 2 3\n");
    let results = dir
        .run("grade max --submissions class --format json")
        .results();
    let accepted = results.iter().filter(|result| result["verdict"] == "AC");
    assert_eq!(
        Vec::from_iter(accepted.map(|result| &result["submission"])),
        ["right"]
    );
    dir.run("audit max --submissions class")
        .assert_exit(0)
        .assert_contains("there is no other")
        .assert_contains("no failure in 1 accepted program");
}

#[test]
fn the_docs_show_the_real_output_of_the_audit_example() {
    require_tools!("gcc", "python3");
    let dir = TestDir::new();
    dir.copy_from_repo("examples/prompts", "examples/prompts")
        .copy_from_repo("examples/prompts-class", "examples/prompts-class");
    let out = dir
        .run("audit examples/prompts --submissions examples/prompts-class --seed 1")
        .assert_exit(1);
    let page = std::fs::read_to_string(repo_path("docs/reference/audit.md")).unwrap();
    let (_, rest) = page.split_once("prompts-class --seed 1\n").unwrap();
    let (shown, _) = rest.split_once("```").unwrap();
    assert!(out.stdout.contains(shown), "{out}");
}

#[test]
fn the_validator_filters_mutated_inputs() {
    require_tools!("gcc");
    let dir = class();
    dir.write(
        "positive.c",
        largest_of_three("if (a < 1 || b < 1 || c < 1) return 1;"),
    );
    let found = report(
        &dir.run("audit max --submissions class --seed 2 --validator positive.c --format json")
            .assert_exit(1),
    );
    assert_eq!(exposed(&found), ["loops", "ties"].into());
    assert_eq!(found["findings"][0]["validated"], true);
    dir.write("none.c", c_program("return 1;"));
    dir.run("audit max --submissions class --validator none.c --runs 5")
        .assert_exit(3)
        .assert_contains("nothing was tried");
}

#[test]
fn without_a_validator_an_input_needs_a_clean_reference_run_and_an_agreeing_program() {
    require_tools!("gcc");
    let reading = |last: &str| c_program(&format!("int n; scanf(\"%d\", &n);\n{last}"));
    let table = "static int t[4] = {0, 1, 4, 9};";
    let dir = TestDir::with_files(&[
        ("p/1.in", "2\n"),
        ("p/1.out", "4\n"),
        ("class/a.c", &reading("printf(\"%d\\n\", n * n);")),
        (
            "class/b.c",
            &reading("printf(\"%d\\n\", n < 0 || n > 3 ? 0 : n * n);"),
        ),
        (
            "outside.c",
            &reading(&format!(
                "{table} printf(\"%d\\n\", t[n] * (n >= 0 && n < 4));"
            )),
        ),
        (
            "alone.c",
            &reading("if (n < 0 || n > 3) puts(\"illegal\"); else printf(\"%d\\n\", n * n);"),
        ),
        (
            "clean.c",
            &reading("printf(\"%d\\n\", n < 0 || n > 3 ? 0 : n * n);"),
        ),
    ]);
    for (reference, code) in [("outside.c", 0), ("alone.c", 0), ("clean.c", 1)] {
        dir.run(&format!(
            "audit p --submissions class --seed 1 --runs 40 --reference {reference}"
        ))
        .assert_exit(code);
    }
}

#[test]
fn audit_reports_why_it_cannot_run() {
    require_tools!("gcc");
    let dir = class();
    dir.run("audit max")
        .assert_exit(2)
        .assert_contains("--submissions");
    dir.run("audit max --submissions class --reference class/fails.c")
        .assert_exit(3)
        .assert_contains("the reference got WA");
    dir.write("two/ann/a.c", largest_of_three(RIGHT))
        .write("two/ann/b.c", largest_of_three(""));
    dir.write("two/bob/a.c", largest_of_three(RIGHT));
    dir.run("audit max --submissions two --runs 5")
        .assert_exit(3)
        .assert_contains("ann is not audited");
    dir.write(
        "args/problem.toml",
        "[[case]]\nname = 'a'\nargs = ['1']\nstdout = '1'\n",
    );
    dir.run("audit args --submissions class --reference max/reference.c")
        .assert_exit(2)
        .assert_contains("no generator, and no case to mutate");
}

#[test]
fn stress_mutates_the_cases_where_there_is_no_generator() {
    require_tools!("gcc");
    let dir = class();
    dir.run("stress max -s class/ties.c --seed 1 --save found")
        .assert_exit(1)
        .assert_contains("a mutation of")
        .assert_contains("not validated");
    dir.judge("max -s class/ties.c").assert_verdict("WA");
    dir.run("stress max -s class/right.c --runs 100")
        .assert_exit(0)
        .assert_contains("no failure");
}

#[test]
fn the_generator_exposes_each_shipped_wrong_answer_that_passes_the_sample() {
    require_tools!("g++");
    for problem in ["boj-4396", "swea-1868"] {
        let dir = TestDir::new();
        let shipped = format!("cases/{problem}");
        dir.copy_from_repo(&format!("{shipped}/sample"), "p/sample")
            .copy_from_repo(&format!("{shipped}/submissions/wrong_answer"), "class");
        dir.write(
            "class/right.cpp",
            std::fs::read(repo_path(&format!(
                "{shipped}/submissions/accepted/solution.cpp"
            )))
            .unwrap(),
        );
        let flags =
            format!("p --submissions class --reference {problem} --format json --no-diagnose");
        let results = dir.run(&format!("grade {flags}")).results();
        let wrongly_accepted = results
            .iter()
            .filter(|result| result["verdict"] == "AC" && result["submission"] != "right");
        let wrongly_accepted = BTreeSet::from_iter(
            wrongly_accepted.map(|result| result["submission"].as_str().unwrap()),
        );
        let found = report(
            &dir.run(&format!("audit {flags} --seed 1 --max-size 30"))
                .assert_exit(1),
        );
        assert_eq!(exposed(&found), wrongly_accepted);
    }
}
