//! Packages from Polygon.

use crate::support::{SUM_C, TestDir, files_under, require_tools};

const MANIFEST: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>1000</time-limit>
      <memory-limit>268435456</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test sample="true" group="easy" points="20"/>
        <test group="easy" points="20"/>
        <test group="hard" points="25"/>
        <test group="hard" points="35" method="generated" cmd="gen 4"/>
      </tests>
      <groups>
        <group name="easy" points="40" points-policy="complete-group"/>
        <group name="hard" points-policy="each-test"><dependencies><dependency group="easy"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><resources><file path="files/lib.h" type="h.g++"/></resources></files>
  <assets>
    <checker type="testlib"><source path="check.c" type="c.gcc"/></checker>
    <solutions>
      <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/product.c" type="c.gcc"/></solution>
      <solution tag="accepted"><source path="solutions/sum.pas" type="pas.fpc"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn package() -> TestDir {
    let checker = "#include \"lib.h\"\nint main(int n, char **files) { return number(files[2]) != number(files[3]); }";
    let library = "#include <stdio.h>\nint number(char *file) { int x = -1; fscanf(fopen(file, \"r\"), \"%d\", &x); return x; }";
    let dir = TestDir::with_files(&[
        ("p/problem.xml", MANIFEST),
        ("p/check.c", checker),
        ("p/files/lib.h", library),
        ("p/solutions/sum.pas", ""),
    ]);
    dir.write("p/solutions/sum.c", SUM_C)
        .write("p/solutions/product.c", SUM_C.replace("a + b", "a * b"));
    for (number, (a, b)) in (1..).zip([(2, 2), (0, 0), (2, 2), (5, 1)]) {
        dir.write(&format!("p/tests/0{number}"), format!("{a} {b}\n"))
            .write(&format!("p/tests/0{number}.a"), (a + b).to_string());
    }
    dir
}

#[test]
fn tags_points_and_dependencies_are_honoured() {
    require_tools!("gcc");
    let dir = package();
    dir.zip("p", "", "sum.zip")
        .run("verify sum.zip")
        .assert_exit(0)
        .assert_contains("wrong-answer/product.c")
        .assert_contains("sum.pas is skipped");
    dir.judge("p").assert_verdict("AC").assert_score(100.0);
    dir.judge("p -s p/solutions/product.c")
        .assert_verdict("WA")
        .assert_score(65.0);
    dir.judge_command("echo 4", "p")
        .assert_score(0.0)
        .assert_contains("needs easy");
    dir.write("p/solutions/product.c", SUM_C)
        .run("verify p")
        .assert_exit(1)
        .assert_contains("should get WA");
}

#[test]
fn a_package_without_its_tests_says_so() {
    let dir = package();
    std::fs::remove_file(dir.path("p/tests/04")).unwrap();
    dir.run("run p")
        .assert_exit(2)
        .assert_contains("not generated")
        .assert_contains("doall.sh");
}

#[test]
fn a_bad_manifest_is_refused() {
    for (from, to, cause) in [
        ("tests/%02d<", "../%d<", "leaves the package"),
        ("<judging ", "<judging run-count=\"2\" ", "not supported"),
        ("points=\"25\"", "points=\"many\"", "line 12"),
        ("</problem>", "", "problem.xml"),
        ("<assets>", &"<a>".repeat(100_000), "problem.xml"),
    ] {
        package()
            .write("p/problem.xml", MANIFEST.replace(from, to))
            .run("run p")
            .assert_exit(2)
            .assert_contains(cause);
    }
}

#[test]
fn checker_points_may_be_percentages() {
    require_tools!("gcc");
    let checker = "#include <stdio.h>\nint main(void) { fputs(\"points 10\", stderr); return 7; }";
    let each_test = MANIFEST
        .replace("complete-group", "each-test")
        .replace("<dependency group=\"easy\"/>", "");
    let dir = package();
    dir.write("p/check.c", checker);
    for (percent, score) in [("false", 40.0), ("true", 10.0)] {
        let judging = format!("<judging treat-points-from-checker-as-percent=\"{percent}\" ");
        dir.write("p/problem.xml", each_test.replace("<judging ", &judging))
            .judge_command("true", "p")
            .assert_score(score);
    }
}

#[test]
fn crlf_in_tests_is_converted_for_the_validator_and_the_program() {
    require_tools!("gcc");
    let validator =
        "<validators><validator><source path=\"val.c\" type=\"c.gcc\"/></validator></validators>";
    let dir = package();
    dir.write("p/problem.xml", MANIFEST.replace("<assets>", &format!("<assets>{validator}<scorer/>")))
        .write("p/val.c", "#include <stdio.h>\nint main(void) { int c; while ((c = getchar()) != EOF) if (c == 13) return 3; }")
        .write("p/tests/01", "2 2\r\n");
    dir.run("verify p")
        .assert_exit(0)
        .assert_contains("<scorer> is ignored");
    dir.judge_command("read a b; echo $((a + b))", "p")
        .assert_verdict("AC");
}

/// A generator that prints its argument and the number in a resource file. Without an argument, it
/// writes tests 3 and 4 to files.
const GENERATOR: &str = r#"#include "lib.h"
int main(int n, char **words) {
  if (n > 1) return !printf("%s %d\n", words[1], number("base.txt"));
  fputs("30 3\n", fopen("3", "w"));
  fputs("40 4\n", fopen("04", "w"));
}"#;

/// Creates a package in which no test has an answer, and tests 3 and 4 have no input. `third` and
/// `fourth` are the XML attributes of tests 3 and 4.
fn package_without_tests(third: &str, fourth: &str) -> TestDir {
    let executables = r#"<file path="files/base.txt"/></resources><executables><executable>
        <source path="files/gen.c" type="c.gcc"/></executable></executables>"#;
    let manifest = MANIFEST
        .replace("</resources>", executables)
        .replace("points=\"25\"", &format!("points=\"25\" {third}"))
        .replace("cmd=\"gen 4\"", fourth);
    let dir = package();
    dir.write("p/problem.xml", manifest)
        .write("p/files/gen.c", GENERATOR)
        .write("p/files/base.txt", "100");
    for name in ["01.a", "02.a", "03.a", "04.a", "03", "04"] {
        std::fs::remove_file(dir.path(&format!("p/tests/{name}"))).unwrap();
    }
    dir
}

/// Returns the verdicts of a program that answers correctly only if the sum is one of `sums`.
fn verdicts_for_sums(dir: &TestDir, sums: &str) -> String {
    let command =
        format!("read a b; for s in {sums}; do [ $s = $((a + b)) ] && echo $s; done; true");
    dir.judge_command(&command, "p").case_values("verdict")
}

#[test]
fn missing_tests_are_generated_into_the_cache_and_regenerated_when_sources_change() {
    require_tools!("gcc");
    let dir = package_without_tests("cmd=\"gen 3\"", "cmd=\"gen.exe 4\"");
    let before = files_under(&dir.path("p"));
    dir.run("verify p").assert_exit(0);
    assert_eq!(verdicts_for_sums(&dir, "4 103 104"), "AC WA AC AC");
    assert!(files_under(&dir.path("p")) == before);

    // Editing the cached input shows that it is reused, and not generated again. `verify` and
    // `run` may each have cached a copy.
    let cached = files_under(&dir.path(".cache"));
    for (name, _) in cached.iter().filter(|(_, bytes)| bytes == b"3 100\n") {
        dir.write(&format!(".cache/{}", name.display()), "3 500\n");
    }
    assert_eq!(verdicts_for_sums(&dir, "503"), "WA WA AC WA");

    dir.write("p/files/base.txt", "200");
    assert_eq!(verdicts_for_sums(&dir, "203 204"), "WA WA AC AC");
    dir.write("p/files/gen.c", GENERATOR.replace("%s %d", "1%s %d"));
    assert_eq!(verdicts_for_sums(&dir, "213 214"), "WA WA AC AC");
    dir.write("class/ann.c", SUM_C);
    let grade = || dir.run("grade p --submissions class --format json");
    grade().assert_score(100.0);
    dir.write("p/solutions/sum.c", SUM_C.replace("a + b", "a * b"));
    grade().assert_score(40.0);
}

#[test]
fn one_run_of_a_generator_may_write_several_tests() {
    require_tools!("gcc");
    let dir = package_without_tests("cmd=\"gen\" from-file=\"3\"", "cmd=\"gen\" from-file=\"4\"");
    assert_eq!(verdicts_for_sums(&dir, "33 44"), "WA WA AC AC");
    let dir = package_without_tests("cmd=\"gen 3\"", "cmd=\"gen\" from-file=\"9\"");
    dir.judge("p")
        .assert_verdict("JE")
        .assert_contains("left no file 9");
}

#[test]
fn a_test_that_cannot_be_generated_is_a_judge_error_for_its_problem_only() {
    require_tools!("gcc");
    let dir = package_without_tests("cmd=\"gen 3\"", "cmd=\"gen 4\"");
    dir.write("q/1.in", "1 2\n").write("q/1.out", "3\n");
    dir.write("class/ann/p.c", SUM_C)
        .write("class/ann/q.c", SUM_C);
    for (file, source, cause) in [
        (
            "files/gen.c",
            "int main(void) { return 5; }",
            "no input could be made for 3 and 4",
        ),
        (
            "solutions/sum.c",
            "int main(void) { return 5; }",
            "no answer could be made for 1 and 2",
        ),
        ("solutions/sum.c", "int main(", "does not compile"),
    ] {
        dir.write(&format!("p/{file}"), source);
        let out = dir
            .run("grade p q --submissions class --format json")
            .assert_contains(cause);
        let scores = Vec::from_iter(out.results().iter().map(|r| r["score"].as_f64()));
        assert_eq!(scores, [None, Some(100.0)]);
    }
}

#[test]
fn an_interactor_writes_the_answer_with_the_main_solution() {
    require_tools!("gcc");
    let interactor = r#"#include <stdio.h>
int main(int n, char **files) {
  int a, b, said = -1;
  fscanf(fopen(files[1], "r"), "%d %d", &a, &b);
  printf("%d %d\n", a, b);
  fflush(stdout);
  scanf("%d", &said);
  fprintf(fopen(files[2], "w"), "%d\n", said + 1000);
}"#;
    let dir = package_without_tests("cmd=\"gen 3\"", "cmd=\"gen 4\"");
    let asset = "<assets><interactor><source path=\"talk.c\" type=\"c.gcc\"/></interactor>";
    dir.write("p/talk.c", interactor).write(
        "p/problem.xml",
        dir.read("p/problem.xml").replace("<assets>", asset),
    );
    assert_eq!(verdicts_for_sums(&dir, "0 104"), "WA AC WA AC");
}

#[test]
fn a_grader_is_compiled_into_the_solutions_of_its_types() {
    require_tools!("gcc", "python3");
    let dir = package();
    let grader = r#"<resources><file path="files/grader.c" for-types="c.*"><assets><asset name="solution"/></assets></file>"#;
    dir.write("p/problem.xml", MANIFEST.replace("<resources>", grader))
        .write(
            "p/files/grader.c",
            format!(
                "int add(int, int);\n{}",
                SUM_C.replace("a + b", "add(a, b)")
            ),
        )
        .write("a.c", "int add(int a, int b) { return a + b; }")
        .write("a.py", crate::support::SUM_PY);
    dir.judge("p -s a.c").assert_verdict("AC");
    dir.judge("p -s a.py").assert_verdict("AC");
    dir.judge("p -s p/solutions/sum.c")
        .assert_verdict("CE")
        .assert_contains("the tests use `add`");
}
