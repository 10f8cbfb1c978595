//! A program gets the same result from `run` as from `grade`.

use crate::supervisor::require_sandbox;
use crate::support::{RunOutput, SUM_C, SUM_PY, TestDir, files_under, repo_path, require_tools};
use serde_json::Value;

const DRIVER_PY: (&str, &str) = (
    "python3/main.py",
    "import solution\nprint(solution.add(*map(int, input().split())))\n",
);
const DRIVER_C: (&str, &str) = ("c/main.c", MAIN_C);
const MAIN_C: &str = "#include <stdio.h>\nint add(int, int);
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

/// Creates the problem `add` as a plain folder of cases.
fn plain_problem() -> TestDir {
    TestDir::with_files(&[("add/1.in", "1 2\n"), ("add/1.out", "3\n")])
}

/// Creates the problem `add` as a Kattis package with a driver. The package allows only the
/// driver's language.
fn with_driver((path, text): (&str, &str)) -> TestDir {
    let (language, _) = path.split_once('/').unwrap();
    let manifest = format!(
        "problem_format_version: 2025-09\nlimits: {{time_limit: 2}}\nlanguages: [{language}]"
    );
    TestDir::with_files(&[
        ("add/problem.yaml", &manifest),
        ("add/data/secret/1.in", "1 2\n"),
        ("add/data/secret/1.ans", "3\n"),
        (&format!("add/include/{path}"), text),
    ])
}

/// Writes the files into Ann's folder. A second student, Bob, is added so that Ann's folder is not
/// mistaken for the whole class.
fn hand_in(dir: &TestDir, files: &[(&str, &str)]) {
    dir.write("class/bob/add.py", SUM_PY);
    for (name, text) in files {
        dir.write(&format!("class/ann/{name}"), text);
    }
}

fn grade(dir: &TestDir, problems: &str) -> RunOutput {
    dir.run(&format!(
        "grade {problems} --submissions class --format json"
    ))
}

/// Asserts that `run` and `grade` both give `verdict`. `solution` must be the work of the first
/// student in `class`.
#[track_caller]
fn assert_both_give(dir: &TestDir, solution: &str, verdict: &str) {
    let run = dir.judge(&format!("add --solution {solution}"));
    let graded = grade(dir, "add");
    let verdicts = [&run, &graded].map(|out| out.first_result()["verdict"].clone());
    assert_eq!(verdicts, [verdict; 2], "run: {run}\ngrade: {graded}");
    assert_eq!(
        run.first_result()["language"],
        graded.first_result()["language"]
    );
    let score = if verdict == "AC" { 100.0 } else { 0.0 };
    run.assert_verdict(verdict).assert_score(score);
    graded.assert_exit(0).assert_score(score);
}

#[test]
fn an_executable_named_like_a_source_does_not_bypass_the_allowed_languages() {
    require_tools!("python3", "gcc");
    let dir = with_driver(DRIVER_PY);
    dir.write("sum.c", SUM_C);
    hand_in(&dir, &[("add.c", "")]);
    dir.run_command(&mut dir.command_for("gcc", "sum.c -o class/ann/add.c"))
        .assert_exit(0);
    assert_both_give(&dir, "class/ann/add.c", "CE");
}

#[test]
fn a_script_named_like_a_source_does_not_bypass_the_allowed_languages() {
    require_tools!("python3");
    let dir = with_driver(DRIVER_PY);
    hand_in(&dir, &[]);
    dir.write_script("class/ann/add.c", "echo 3");
    assert_both_give(&dir, "class/ann/add.c", "CE");
}

#[test]
fn a_python_driver_starts_a_solution_with_a_helper() {
    require_tools!("python3");
    let dir = with_driver(DRIVER_PY);
    let solution = "import helper\ndef add(a, b):\n    return helper.add(a, b)\n";
    hand_in(&dir, &[("solution.py", solution), ("helper.py", ADD_PY)]);
    assert_both_give(&dir, "class/ann", "AC");
}

#[test]
fn a_c_driver_starts_two_files_without_main() {
    require_tools!("gcc");
    let dir = with_driver(DRIVER_C);
    let solution = "int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n";
    let helper = "int plus(int a, int b) { return a + b; }\n";
    hand_in(&dir, &[("solution.c", solution), ("helper.c", helper)]);
    assert_both_give(&dir, "class/ann", "AC");
}

#[test]
fn a_header_is_found_in_the_include_folder() {
    require_tools!("gcc", "python3");
    let dir = plain_problem();
    let main = format!(
        "#include \"k.h\"\n{}",
        SUM_C.replace("a + b", "K * (a + b)")
    );
    hand_in(
        &dir,
        &[("src/main.c", &main), ("include/k.h", "#define K 1\n")],
    );
    assert_both_give(&dir, "class/ann", "AC");
}

#[test]
fn a_checker_that_does_not_compile_affects_only_its_own_problem() {
    require_tools!("gcc", "python3");
    let dir = plain_problem();
    dir.write(
        "broken/problem.toml",
        "reference = 'sum.py'\n[compare]\nchecker = 'check.c'",
    )
    .write("broken/check.c", "int main(void) { return }")
    .write("broken/sum.py", SUM_PY)
    .write("broken/1.in", "1 2\n")
    .write("broken/1.out", "3\n")
    .write("add/problem.toml", "reference = '../broken/sum.py'");
    hand_in(&dir, &[("add.py", SUM_PY), ("broken.py", SUM_PY)]);
    let marks = |out: &RunOutput| {
        let mark = |r: &Value| format!("{} {} {}", r["problem"], r["verdict"], r["score"]);
        let marks: Vec<_> = out.results().iter().map(mark).collect();
        marks.join(", ").replace('"', "")
    };
    let run = dir
        .judge("add broken")
        .assert_exit(3)
        .assert_contains("does not compile");
    assert_eq!(marks(&run), "add AC 100.0, broken JE null");

    let graded = grade(&dir, "add broken --report marks.csv")
        .assert_exit(3)
        .assert_contains("does not compile");
    assert_eq!(
        marks(&graded),
        "add AC 100.0, broken JE null, add AC 100.0, broken MISSING 0.0"
    );
    assert!(dir.read("marks.csv").contains("ann,,,100,AC,,JE,,200"));
}

#[test]
fn verify_says_when_a_source_reference_is_not_isolated() {
    require_sandbox!();
    require_tools!("python3");
    let dir = plain_problem();
    dir.write("add/problem.toml", "reference = 'sum.py'")
        .write("add/sum.py", SUM_PY);
    dir.run("verify add")
        .assert_exit(0)
        .assert_not_contains("not isolated");
    dir.run("verify add --no-sandbox")
        .assert_exit(0)
        .assert_contains("not isolated");
}

#[test]
fn verify_does_not_report_a_built_in_reference_as_not_isolated() {
    require_sandbox!();
    let dir = TestDir::with_files(&[
        ("p/problem.toml", "reference = 'swea-1868'"),
        ("p/1.in", "1\n1\n.\n"),
        ("p/1.out", "#1 1\n"),
    ]);
    dir.write_script("p/submissions/accepted/one", "echo '#1 1'");
    dir.run("verify p")
        .assert_exit(0)
        .assert_not_contains("not isolated");
    dir.run("verify p --no-sandbox")
        .assert_exit(0)
        .assert_contains("not isolated");
}

#[test]
fn a_driver_imports_a_file_that_canvas_renamed() {
    require_tools!("python3");
    let dir = with_driver(DRIVER_PY);
    dir.write("solution.py", ADD_PY)
        .write("class/name_12_34_solution.py", ADD_PY);
    assert_both_give(&dir, "solution.py", "AC");
}

#[test]
fn a_driver_imports_a_canvas_resubmission_and_its_helper() {
    require_tools!("python3");
    let dir = with_driver(DRIVER_PY);
    let solution = "from helper import add\n";
    dir.write("own/solution.py", solution)
        .write("own/helper.py", ADD_PY)
        .write("class/name_12_34_solution-1.py", solution)
        .write("class/name_12_35_helper.py", ADD_PY);
    assert_both_give(&dir, "own", "AC");
}

#[test]
fn a_data_file_stays_beside_its_source() {
    require_tools!("python3");
    let dir = plain_problem();
    let main = "import pathlib\nk = int((pathlib.Path(__file__).parent / 'k.txt').read_text())
print(k * sum(map(int, input().split())))\n";
    hand_in(&dir, &[("main.py", main), ("k.txt", "1\n")]);
    assert_both_give(&dir, "class/ann", "AC");
}

#[test]
fn a_syntax_error_in_an_unrelated_file_is_ignored() {
    require_tools!("python3");
    let dir = plain_problem();
    hand_in(
        &dir,
        &[("main.py", SUM_PY), ("scratch.py", "def broken(:\n")],
    );
    assert_both_give(&dir, "class/ann", "AC");
}

#[test]
fn a_c_helper_without_a_header_may_lie_in_another_folder() {
    require_tools!("gcc", "python3");
    let dir = plain_problem();
    let helper = "int add(int a, int b) { return a + b; }\n";
    hand_in(&dir, &[("src/main.c", MAIN_C), ("lib/helper.c", helper)]);
    assert_both_give(&dir, "class/ann", "AC");
}

#[test]
fn a_java_helper_may_have_a_main_for_debugging() {
    require_tools!("javac", "python3");
    let dir = plain_problem();
    let main = "public class Main { public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(Helper.add(in.nextInt(), in.nextInt())); } }";
    let helper = "public class Helper { static int add(int a, int b) { return a + b; }
        public static void main(String[] args) { System.out.println(add(20, 22)); } }";
    hand_in(&dir, &[("Main.java", main), ("Helper.java", helper)]);
    assert_both_give(&dir, "class/ann", "AC");
}

/// Returns the parts of a result that must be the same under `run` and `grade`.
fn result_summary(result: &Value) -> String {
    let cases = result["cases"].as_array().unwrap().iter();
    let cases: Vec<_> = cases
        .map(|c| format!("{}={}", c["name"], c["verdict"]))
        .collect();
    let [verdict, score, language] = ["verdict", "score", "language"].map(|field| &result[field]);
    format!("{verdict} {score} {language} {}", cases.join(" "))
}

#[test]
fn every_shipped_submission_gets_the_same_result_from_run_and_grade() {
    require_tools!("g++", "javac", "python3");
    let dir = TestDir::new();
    dir.copy_from_repo("cases", "cases");
    let mut compared = 0;
    for entry in std::fs::read_dir(repo_path("cases")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let problem = format!("cases/{name}");
        let (slow, quick): (Vec<_>, Vec<_>) = files_under(&dir.path(&problem).join("submissions"))
            .into_iter()
            .partition(|(path, _)| path.starts_with("time_limit_exceeded"));
        // Use few cases and a short limit, because each case that times out runs for the whole time
        // limit twice.
        let few = "--case sample --case edge/empty-300 --time-limit 200ms";
        for (class, files, flags) in [("quick", quick, ""), ("slow", slow, few)] {
            if files.is_empty() {
                continue;
            }
            let class = format!("{name}-{class}");
            // With a folder for each student, the file keeps its name, so its cached build is
            // reused.
            for (at, (path, text)) in files.iter().enumerate() {
                let file = path.file_name().unwrap().display();
                dir.write(&format!("{class}/student-{at:02}/{file}"), text);
            }
            let arguments = format!("grade {problem} --submissions {class} --format json {flags}");
            let graded = dir.run(&arguments).assert_exit(0).results();
            assert_eq!(graded.len(), files.len());
            for ((path, _), graded) in files.iter().zip(&graded) {
                let solution = format!("{problem}/submissions/{}", path.display());
                let run = dir.judge(&format!("{problem} --solution {solution} {flags}"));
                assert_eq!(
                    result_summary(&run.first_result()),
                    result_summary(graded),
                    "{solution}"
                );
                assert_eq!(
                    graded["verdict"] == "AC",
                    path.starts_with("accepted"),
                    "{solution}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared >= 23, "only {compared} submissions were found");
}
