//! Tests `--find-fix` under `run` and `grade`.

use super::{c_program, report};
use crate::support::{RunOutput, TestDir, files_under, require_tools};
use serde_json::{Value, json};

const MISSES_LAST_PY: &str =
    "n = int(input())\ntotal = 0\nfor i in range(n):\n    total += i\nprint(total)\n";

/// Creates the problem `sum`, which asks for 1 + 2 + … + n.
fn sum_problem(manifest: &str) -> TestDir {
    let dir = TestDir::with_files(&[("sum/problem.toml", manifest)]);
    for n in [1, 4, 10] {
        dir.write(&format!("sum/{n}.in"), format!("{n}\n"))
            .write(&format!("sum/{n}.out"), format!("{}\n", n * (n + 1) / 2));
    }
    dir
}

fn sum_in_c(declaration: &str, condition: &str) -> String {
    c_program(&format!(
        "int n;\n{declaration}\nscanf(\"%d\", &n);\nfor (int i = 1; {condition}; i++) sum += i;\nprintf(\"%d\\n\", sum);"
    ))
}

fn fix_of(out: RunOutput) -> Value {
    out.assert_exit(1).first_result()["fix"].clone()
}

#[test]
fn the_fix_is_found_in_each_language_and_nothing_else_changes() {
    require_tools!("gcc", "g++", "javac", "python3");
    let dir = sum_problem("");
    let (before, after) = (
        "for (int i = 1; i < n; i++) sum += i;",
        "for (int i = 1; i <= n; i++) sum += i;",
    );
    let java = format!(
        "import java.util.*;\npublic class Sum {{\npublic static void main(String[] args) {{\nint sum = 0;\n\
         int n = new Scanner(System.in).nextInt();\n{before}\nSystem.out.println(sum);\n}}\n}}\n"
    );
    let c = sum_in_c("int sum = 0;", "i < n");
    for (file, source, line, before, after) in [
        ("a.c", &*c, 6, before, after),
        ("a.cpp", &c, 6, before, after),
        ("풀이.java", &java, 6, before, after),
        (
            "a.py",
            MISSES_LAST_PY,
            3,
            "for i in range(n):",
            "for i in range(n + 1):",
        ),
    ] {
        dir.write(file, source);
        let out = dir
            .judge(&format!("sum -s {file} --find-fix --no-diagnose"))
            .assert_verdict("WA")
            .assert_score(0.0);
        assert_eq!(
            fix_of(out),
            json!({"file": file, "line": line, "before": before, "after": after})
        );
        assert_eq!(dir.read(file), source);
    }
}

#[test]
fn a_failing_run_mentions_the_flag_and_shows_the_line_with_it() {
    require_tools!("python3", "node");
    let dir = sum_problem("");
    dir.write("a.py", MISSES_LAST_PY)
        .write("a.js", "console.log(0)")
        .write("right.py", MISSES_LAST_PY.replace("(n)", "(n + 1)"));
    dir.run("run sum -s a.py").assert_contains("Add --find-fix");
    dir.run("run sum -s right.py").assert_not_contains("fix");
    dir.run("run sum -s a.js").assert_not_contains("fix");
    dir.run("run sum -s a.js --find-fix")
        .assert_exit(1)
        .assert_contains("no source in C, C++, Java or Python");
    dir.run("run sum -s a.py --find-fix --report a.html --report a.md")
        .assert_contains("Fix for a.py, line 3: add `+ 1`")
        .assert_contains("  - for i in range(n):\n  + for i in range(n + 1):\n")
        .assert_not_contains("Add --find-fix");
    assert!(
        ["a.html", "a.md"]
            .iter()
            .all(|name| dir.read(name).contains("range(n + 1)"))
    );
    dir.run("run sum --cmd true --find-fix")
        .assert_exit(2)
        .assert_contains("--solution");
    dir.run("run sum -s a.py --fix-tries 5")
        .assert_exit(2)
        .assert_contains("--find-fix");
}

#[test]
fn a_search_keeps_to_its_budget_and_adds_nothing_to_the_cache() {
    require_tools!("gcc");
    let dir = sum_problem("");
    dir.write("a.c", sum_in_c("int sum = 777;", "i < n"));
    dir.judge("sum -s a.c").assert_verdict("WA");
    let cached = files_under(&dir.path(".cache")).len();
    let result = dir
        .judge("sum -s a.c --find-fix --fix-tries 8")
        .first_result();
    assert_eq!(
        (&result["fix"], &result["fix_tries"]),
        (&Value::Null, &json!(8))
    );
    // The one new entry may record that the compiler works.
    assert!(files_under(&dir.path(".cache")).len() <= cached + 1);
    dir.run("run sum -s a.c --find-fix --fix-tries 1")
        .assert_contains("among 1 small edit. --fix-tries ");
}

#[test]
fn an_edit_that_only_fits_the_cases_is_rejected_by_new_inputs() {
    require_tools!("python3");
    let dir = TestDir::with_files(&[
        (
            "half/problem.toml",
            "[[case]]\nname = 'a'\nstdin = '4'\nstdout = '2'\n",
        ),
        ("reference.py", "print(int(input()) // 2)\n"),
        ("a.py", "print(int(input()) - 1)\n"),
    ]);
    assert_eq!(
        fix_of(dir.judge("half -s a.py --find-fix"))["after"],
        "print(int(input()) - 2)"
    );
    let out = dir
        .run("run half -s a.py --find-fix --reference reference.py")
        .assert_contains("No fix was found");
    assert!(
        out.stdout
            .replace('\n', " ")
            .contains("differs from the reference on the new input"),
        "{out}"
    );
}

#[test]
fn an_edit_that_reads_outside_an_array_is_no_fix() {
    require_tools!("gcc");
    let dir = TestDir::with_case("4\n", "0\n");
    // Without the sanitizers, `<=` reads the zero that follows the array.
    let body = "static struct { int a[4], zero; } s; int n = 0; scanf(\"%d\", &n);\nprintf(\"%d\\n\", n < 4 ? s.a[n] : 77);";
    dir.write("a.c", c_program(body));
    let out = dir
        .run("run -s a.c --flags=-O0 --find-fix --fix-tries 1")
        .assert_contains("No fix was found");
    assert!(
        out.stdout
            .replace('\n', " ")
            .contains("change `<` to `<=`), but the program then has a memory error"),
        "{out}"
    );
}

#[test]
fn an_endless_loop_and_an_uninitialised_variable_are_fixed() {
    require_tools!("gcc", "python3");
    let dir = sum_problem("[limits]\ntime = '300ms'\n");
    dir.write(
        "loop.py",
        "n = int(input())\ntotal = 0\nwhile n:\n    total += n\n    n += 1\nprint(total)\n",
    );
    assert_eq!(
        fix_of(dir.judge("sum --case 4 -s loop.py --find-fix"))["after"],
        "    n -= 1"
    );
    let uses_stack = "void fill(void) { volatile int a[64]; for (int i = 0; i != 64; i++) a[i] = 7; }\n\
        int add(int n) {\nint sum;\nwhile (n) sum += n--;\nreturn sum;\n}\n\
        int main(void) { int n; scanf(\"%d\", &n); fill(); printf(\"%d\\n\", add(n)); }\n";
    dir.write("a.c", format!("#include <stdio.h>\n{uses_stack}"));
    assert_eq!(
        fix_of(dir.judge("sum -s a.c --find-fix --flags=-O0"))["after"],
        "int sum = 0;"
    );
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_fix() {
    require_tools!("python3");
    let dir = sum_problem("");
    let source = MISSES_LAST_PY
        .replace("(n):", "(n): # 합계")
        .replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{source}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, flags) in [
        (format!("\u{feff}{source}").into_bytes(), ""),
        (utf16, ""),
        (
            encoding_rs::EUC_KR.encode(&source).0.into_owned(),
            "--source-encoding cp949",
        ),
    ] {
        dir.write("a.py", bytes);
        let fix = fix_of(dir.judge(&format!("sum -s a.py --find-fix {flags}")));
        assert_eq!(
            (&fix["line"], &fix["after"]),
            (&json!(3), &json!("for i in range(n + 1): # 합계"))
        );
    }
}

#[test]
fn a_fix_may_be_in_any_own_file_but_not_in_a_provided_one() {
    require_tools!("python3");
    let dir = sum_problem("[submission]\nprovided = 'provided'\nentry = 'driver.py'\n");
    dir.write(
        "sum/provided/driver.py",
        "from calc import total\nprint(total(int(input()) + 0))\n",
    )
    .write(
        "work/calc.py",
        "from lib.terms import terms\ntotal = lambda n: sum(terms(n))\n",
    )
    .write("work/lib/terms.py", "def terms(n):\n    return range(n)\n");
    let fix = fix_of(dir.judge("sum -s work --find-fix"));
    assert_eq!(
        (&fix["file"], &fix["line"]),
        (&json!("lib/terms.py"), &json!(2))
    );
}

#[test]
fn a_function_and_a_test_suite_get_fixes_too() {
    require_tools!("python3");
    let test = |name: &str, check: &str| {
        format!(
            "import unittest\nfrom calc import total\nclass T(unittest.TestCase):\n    def test_{name}(self):\n        assert {check}\n"
        )
    };
    let dir = sum_problem("");
    dir.write("calc.py", "def total(n):\n    return sum(range(n))\n")
        .write("suite/problem.toml", "reference = 'calc.py'\n[suite]\nframework = 'unittest'\ntests = 'tests'\n[[case]]\nname = '*secret*'\nhidden = true\n")
        .write("suite/calc.py", "def total(n):\n    return n * (n + 1) // 2\n")
        .write("suite/tests/test_open.py", test("zero", "total(0) == 0"))
        .write("suite/tests/test_secret.py", test("four", "total(4) == 10"));
    for problem in ["sum --call total", "suite"] {
        let fix = fix_of(dir.judge(&format!("{problem} -s calc.py --find-fix")));
        assert_eq!(fix["after"], "    return sum(range(n + 1))");
    }
}

#[test]
fn a_class_is_grouped_by_its_fixes_which_no_student_sees() {
    require_tools!("python3");
    let dir = sum_problem("");
    dir.write("class/ann/sum.py", MISSES_LAST_PY)
        .write(
            "class/bob/sum.py",
            "k = int(input())\nprint(sum(range(k)) if k != 4 else 10)\n",
        )
        .write("class/cy/sum.py", "print('no')\n");
    let marks =
        |out: &RunOutput| Vec::from_iter(out.results().iter().map(|it| it["score"].clone()));
    let plain = dir.run("grade sum --submissions class --format json");
    assert_eq!(report(&plain)["mistakes"].as_array().unwrap().len(), 3);
    let out = dir.run("grade sum --submissions class --find-fix --format json --feedback pages --report class.html").assert_exit(0);
    assert_eq!(marks(&out), marks(&plain));
    let mistakes = &report(&out)["mistakes"];
    assert_eq!(
        (&mistakes[0]["students"], &mistakes[1]["students"]),
        (&json!(["ann", "bob"]), &json!(["cy"]))
    );
    assert_eq!(mistakes[0]["fix"]["after"], "for i in range(n + 1):");
    assert!(dir.read("class.html").contains("range(n + 1)"));
    let gradescope = dir
        .run("grade sum --submissions class/ann --one-student --find-fix --format gradescope")
        .assert_exit(0);
    for text in [dir.read("pages/ann.html"), gradescope.stdout] {
        assert!(
            !text.contains("n + 1") && !text.contains("Fix for") && !text.contains("find-fix"),
            "{text}"
        );
    }
    dir.run("grade sum --submissions class --find-fix")
        .assert_contains("Passes every case after one edit: add `+ 1`.");
}
