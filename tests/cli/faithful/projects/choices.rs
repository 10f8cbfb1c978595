//! Tests that a guess about which file is the program never costs marks without a word.

use super::{assert_grades, assert_row_settles, grade, list, sum_problem, verdicts};
use crate::support::{SUM_C, SUM_PY, TestDir, require_tools};

#[test]
fn a_stub_beside_the_real_program_needs_the_teacher_and_its_row_settles_it() {
    require_tools!("python3");
    let dir = sum_problem(&[
        ("class/ann/p/main.py", "print('Hi, PyCharm')\n"),
        ("class/ann/p/adding.py", SUM_PY),
        ("class/bob/main.py", "print(4)\n"),
        ("class/bob/scratch.py", "print(5)\n"),
        ("class/cat/main.py", SUM_PY),
        ("class/cat/scratch.py", "print(5)\n"),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "WA WA AC");
    let note = "bob/main.py was taken as the program, and not bob/scratch.py";
    assert_eq!(report["results"][1]["notes"][0], note);
    let [item] = list(&report, "needs_you") else {
        panic!("{report:#}")
    };
    let message = "`ann/p/main.py` was graded and scores 0, but `ann/p/adding.py` would score 100";
    assert_eq!(item["message"], message);
    assert_row_settles(&dir, &report, "AC WA AC");
}

#[test]
fn the_row_for_several_candidates_names_the_one_that_scores_most() {
    require_tools!("python3");
    let dir = sum_problem(&[("class/bob/a.py", SUM_PY)]);
    for number in 10..22 {
        dir.write(
            &format!("class/ann/prog_{number}.py"),
            format!("print({number})"),
        );
    }
    dir.write("class/ann/prog_16.py", SUM_PY);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "JE AC");
    let message = report["needs_you"][0]["message"].as_str().unwrap();
    let end = "; `ann/prog_16.py` would score 100, which is the most; \
               these other programs were not tried: ann/prog_20.py and ann/prog_21.py";
    assert!(
        message.starts_with("12 candidates") && message.ends_with(end),
        "{message}"
    );
    assert_eq!(
        report["warnings"].to_string().matches("candidates").count(),
        1
    );
    assert_row_settles(&dir, &report, "AC AC");
}

#[test]
fn the_file_that_a_row_names_still_runs_under_the_driver() {
    require_tools!("python3");
    let dir = sum_problem(&[
        (
            "cases/problem.toml",
            "[submission]\nprovided = 'provided'\nsave_as = 'solution.py'",
        ),
        (
            "cases/provided/main.py",
            "import solution\nprint(solution.VALUE)",
        ),
        ("class/ann/v1/solution.py", "VALUE = 4"),
        ("class/ann/v2/solution.py", "VALUE = 3"),
        ("class/bob/solution.py", "VALUE = 3"),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "JE AC");
    assert_row_settles(&dir, &report, "AC AC");
}

#[test]
fn the_row_for_two_makefiles_names_the_project_that_scores_most() {
    require_tools!("gcc", "make");
    let makefile = "add: add.c\n\tgcc -o add add.c\n";
    let dir = sum_problem(&[
        (
            "cases/problem.toml",
            "[submission]\nbuild = 'make'\nrun = './add'",
        ),
        ("class/ann/draft/Makefile", makefile),
        ("class/ann/draft/add.c", "int main(void) { return 0; }"),
        ("class/ann/final/Makefile", makefile),
        ("class/ann/final/add.c", SUM_C),
        ("class/bob/Makefile", makefile),
        ("class/bob/add.c", SUM_C),
    ]);
    let report = grade(&dir, "--submissions class");
    assert_eq!(verdicts(&report), "JE AC");
    assert_row_settles(&dir, &report, "AC AC");
}

#[test]
fn a_program_that_is_named_like_a_test_is_tried_too() {
    require_tools!("python3");
    let dir = sum_problem(&[
        ("class/ann/main.py", ""),
        ("class/ann/test.py", "import three\nprint(three.VALUE)"),
        ("class/ann/three.py", "VALUE = 3"),
        ("class/bob/main.py", SUM_PY),
    ]);
    let report = grade(&dir, "--submissions class");
    let message = report["needs_you"][0]["message"].as_str().unwrap();
    assert!(
        message.ends_with("`ann/test.py` would score 100"),
        "{message}"
    );
}

#[test]
fn the_scripts_of_generated_documentation_are_no_program() {
    require_tools!("gcc");
    let dir = sum_problem(&[
        ("class/ann/a.c", SUM_C),
        ("class/ann/html/index.html", "<html>"),
        ("class/ann/html/search/all.js", "var all = [];"),
        ("class/bob/a.c", SUM_C),
    ]);
    assert_grades(&dir, "AC AC");
}

#[test]
fn a_higher_number_in_a_numbered_folder_is_another_exercise() {
    require_tools!("python3");
    let dir = TestDir::new();
    for problem in ["6", "7"] {
        dir.write(&format!("cases/{problem}/1.in"), "1 2\n")
            .write(&format!("cases/{problem}/1.out"), "3\n")
            .write(&format!("cases/{problem}/problem.toml"), "");
    }
    dir.write("class/ann/week7/7.py", SUM_PY)
        .write("class/ann/week7/8.py", "print(8)")
        .write("class/bob/week7/8.py", "print(8)")
        .write("class/cat/week7/1.py", SUM_PY);
    assert_grades(&dir, "MISSING AC MISSING MISSING MISSING AC");
}

#[test]
fn other_work_that_passes_no_case_needs_the_teacher() {
    require_tools!("python3");
    let dir = sum_problem(&[
        ("class/ann/week1/cash.py", "print('change')"),
        ("class/bob/week2/adding.py", SUM_PY),
        ("class/cat/week2/adding.py", "print(4)"),
    ]);
    let report = grade(&dir, "--submissions class");
    let [item] = list(&report, "needs_you") else {
        panic!("{report:#}")
    };
    assert_eq!(item["submission"], "ann");
}

#[test]
fn a_compile_error_that_everybody_shares_heads_the_list() {
    require_tools!("gcc");
    let source = format!("#include \"course.h\"\n{SUM_C}");
    let dir = sum_problem(&[
        ("class/ann/a.c", &source),
        ("class/bob/b.c", &format!("\n\n{source}")),
        ("class/cat/a.ipynb", "{}"),
    ]);
    let report = grade(&dir, "--submissions class");
    let first = report["needs_you"][0]["message"].as_str().unwrap();
    assert!(
        first.starts_with("no program compiles") && first.contains("course.h"),
        "{first}"
    );

    dir.write("class/bob/b.c", "int main( {");
    assert!(
        !grade(&dir, "--submissions class")
            .to_string()
            .contains("no program compiles")
    );
}

/// Each student has a right program, with folders, names, stubs and clutter that a seed chooses.
#[test]
fn a_wrapped_right_program_never_loses_marks_without_the_teacher_being_told() {
    require_tools!("python3", "gcc");
    const FOLDERS: [&str; 8] = [
        "src", "Week 7", "과제", "hw (1)", "app", "it's", "v2.0", "untitled",
    ];
    const CLUTTER: [&str; 12] = [
        ".idea/misc.xml",
        ".vscode/run.py",
        "venv/lib/six.py",
        "README.md",
        "docs/index.html",
        "docs/script.js",
        "build/old.o",
        "cmake-build-debug/CMakeFiles/id.c",
        "input.txt",
        "__MACOSX/._main.c",
        "report.pdf",
        ".gitignore",
    ];
    const STUBS: [(&str, &str); 7] = [
        ("main.py", ""),
        ("main.py", "print('Hi')"),
        ("__main__.py", "print(0)"),
        ("scratch.py", "x = 1 / 0"),
        ("setup.py", "import os"),
        ("main.c", "int main(void) { return 0; }"),
        ("notes.c", "/* to do */"),
    ];
    let (dir, mut random) = (sum_problem(&[]), fastrand::Rng::with_seed(1));
    for student in 0..60 {
        let mut folders = vec![format!("class/student-{student}")];
        for depth in 0..random.usize(..4) {
            folders.push(format!(
                "{}/{}",
                folders[depth],
                random.choice(FOLDERS).unwrap()
            ));
        }
        for _ in 0..random.usize(..5) {
            let folder = random.choice(&folders).unwrap();
            dir.write(
                &format!("{folder}/{}", random.choice(CLUTTER).unwrap()),
                "4",
            );
        }
        for _ in 0..random.usize(..3) {
            let (name, text) = random.choice(STUBS).unwrap();
            dir.write(
                &format!("{}/{name}", random.choice(&folders).unwrap()),
                text,
            );
        }
        let stem = random.choice(["main", "adding", "Lab 3", "풀이"]).unwrap();
        let (extension, text) = random.choice([("py", SUM_PY), ("c", SUM_C)]).unwrap();
        dir.write(
            &format!("{}/{stem}.{extension}", folders.last().unwrap()),
            text,
        );
    }
    let report = grade(&dir, "--submissions class");
    let (right, others): (Vec<_>, Vec<_>) =
        (list(&report, "results").iter()).partition(|result| result["verdict"] == "AC");
    assert!(
        right.len() >= 20 && !others.is_empty(),
        "{}",
        verdicts(&report)
    );
    for result in others {
        let is_about_it = |item: &serde_json::Value| item["submission"] == result["submission"];
        assert!(
            list(&report, "needs_you").iter().any(is_about_it),
            "{result:#}"
        );
    }
}
