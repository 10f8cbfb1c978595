//! A program gets the same result from `run` as from `grade`.

use crate::supervisor::needs_sandbox;
use crate::support::{Desk, Ran, SUM_C, SUM_PY, files_under, in_package, needs};
use serde_json::Value;

const DRIVER_PY: (&str, &str) = (
    "python3/main.py",
    "import solution\nprint(solution.add(*map(int, input().split())))\n",
);
const DRIVER_C: (&str, &str) = ("c/main.c", MAIN_C);
const MAIN_C: &str = "#include <stdio.h>\nint add(int, int);
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

/// The problem `add`, as a bare folder.
fn plain() -> Desk {
    Desk::with(&[("add/1.in", "1 2\n"), ("add/1.out", "3\n")])
}

/// The problem `add`, as a Kattis package that allows only the language of its driver.
fn with_driver((path, text): (&str, &str)) -> Desk {
    let (language, _) = path.split_once('/').unwrap();
    let manifest = format!(
        "problem_format_version: 2025-09\nlimits: {{time_limit: 2}}\nlanguages: [{language}]"
    );
    Desk::with(&[
        ("add/problem.yaml", &manifest),
        ("add/data/secret/1.in", "1 2\n"),
        ("add/data/secret/1.ans", "3\n"),
        (&format!("add/include/{path}"), text),
    ])
}

/// Puts the files into Ann's folder. Bob's keeps hers from being taken for the whole class.
fn hand_in(desk: &Desk, files: &[(&str, &str)]) {
    desk.write("class/bob/add.py", SUM_PY);
    for (name, text) in files {
        desk.write(&format!("class/ann/{name}"), text);
    }
}

fn grade(desk: &Desk, problems: &str) -> Ran {
    desk.run(&format!(
        "grade {problems} --submissions class --format json"
    ))
}

/// `solution` is the work of the first student in `class`.
#[track_caller]
fn assert_both_give(desk: &Desk, solution: &str, verdict: &str) {
    let run = desk.judge(&format!("add --solution {solution}"));
    let graded = grade(desk, "add");
    let verdicts = [&run, &graded].map(|ran| ran.result()["verdict"].clone());
    assert_eq!(verdicts, [verdict; 2], "run: {run}\ngrade: {graded}");
    assert_eq!(run.result()["language"], graded.result()["language"]);
    let score = if verdict == "AC" { 100.0 } else { 0.0 };
    run.is(verdict).scores(score);
    graded.exits(0).scores(score);
}

#[test]
fn an_executable_named_like_a_source_does_not_get_round_the_allowed_languages() {
    needs!("python3", "gcc");
    let desk = with_driver(DRIVER_PY);
    desk.write("sum.c", SUM_C);
    hand_in(&desk, &[("add.c", "")]);
    desk.execute(&mut desk.program("gcc", "sum.c -o class/ann/add.c"))
        .exits(0);
    assert_both_give(&desk, "class/ann/add.c", "CE");
}

#[test]
fn a_script_named_like_a_source_does_not_get_round_them_either() {
    needs!("python3");
    let desk = with_driver(DRIVER_PY);
    hand_in(&desk, &[]);
    desk.script("class/ann/add.c", "echo 3");
    assert_both_give(&desk, "class/ann/add.c", "CE");
}

#[test]
fn a_python_driver_starts_a_solution_with_a_helper() {
    needs!("python3");
    let desk = with_driver(DRIVER_PY);
    let solution = "import helper\ndef add(a, b):\n    return helper.add(a, b)\n";
    hand_in(&desk, &[("solution.py", solution), ("helper.py", ADD_PY)]);
    assert_both_give(&desk, "class/ann", "AC");
}

#[test]
fn a_c_driver_starts_two_files_without_main() {
    needs!("gcc");
    let desk = with_driver(DRIVER_C);
    let solution = "int plus(int, int);\nint add(int a, int b) { return plus(a, b); }\n";
    let helper = "int plus(int a, int b) { return a + b; }\n";
    hand_in(&desk, &[("solution.c", solution), ("helper.c", helper)]);
    assert_both_give(&desk, "class/ann", "AC");
}

#[test]
fn a_header_is_found_in_the_include_folder() {
    needs!("gcc", "python3");
    let desk = plain();
    let main = format!(
        "#include \"k.h\"\n{}",
        SUM_C.replace("a + b", "K * (a + b)")
    );
    hand_in(
        &desk,
        &[("src/main.c", &main), ("include/k.h", "#define K 1\n")],
    );
    assert_both_give(&desk, "class/ann", "AC");
}

#[test]
fn a_checker_that_does_not_compile_spoils_only_its_own_problem() {
    needs!("gcc", "python3");
    let desk = plain();
    desk.write(
        "broken/problem.toml",
        "reference = 'sum.py'\n[compare]\nchecker = 'check.c'",
    )
    .write("broken/check.c", "int main(void) { return }")
    .write("broken/sum.py", SUM_PY)
    .write("broken/1.in", "1 2\n")
    .write("broken/1.out", "3\n")
    .write("add/problem.toml", "reference = '../broken/sum.py'");
    hand_in(&desk, &[("add.py", SUM_PY), ("broken.py", SUM_PY)]);
    let marks = |ran: &Ran| {
        let mark = |r: &Value| format!("{} {} {}", r["problem"], r["verdict"], r["score"]);
        let marks: Vec<_> = ran.results().iter().map(mark).collect();
        marks.join(", ").replace('"', "")
    };
    let run = desk.judge("add broken").exits(3).says("does not compile");
    assert_eq!(marks(&run), "add AC 100.0, broken JE null");

    let graded = grade(&desk, "add broken --report marks.csv")
        .exits(3)
        .says("does not compile");
    assert_eq!(
        marks(&graded),
        "add AC 100.0, broken JE null, add AC 100.0, broken MISSING 0.0"
    );
    assert!(desk.read("marks.csv").contains("ann,,,100,AC,,JE,,200"));
}

#[test]
fn verify_says_when_a_source_reference_is_not_isolated() {
    needs_sandbox!();
    needs!("python3");
    let desk = plain();
    desk.write("add/problem.toml", "reference = 'sum.py'")
        .write("add/sum.py", SUM_PY);
    desk.run("verify add").exits(0).never_says("not isolated");
    desk.run("verify add --no-sandbox")
        .exits(0)
        .says("not isolated");
}

#[test]
fn verify_does_not_say_so_for_a_built_in_reference_beside_isolated_submissions() {
    needs_sandbox!();
    let desk = Desk::with(&[
        ("p/problem.toml", "reference = 'swea-1868'"),
        ("p/1.in", "1\n1\n.\n"),
        ("p/1.out", "#1 1\n"),
    ]);
    desk.script("p/submissions/accepted/one", "echo '#1 1'");
    desk.run("verify p").exits(0).never_says("not isolated");
    desk.run("verify p --no-sandbox")
        .exits(0)
        .says("not isolated");
}

#[test]
fn a_driver_imports_a_file_that_canvas_renamed() {
    needs!("python3");
    let desk = with_driver(DRIVER_PY);
    desk.write("solution.py", ADD_PY)
        .write("class/name_12_34_solution.py", ADD_PY);
    assert_both_give(&desk, "solution.py", "AC");
}

#[test]
fn a_driver_imports_a_canvas_resubmission_and_its_helper() {
    needs!("python3");
    let desk = with_driver(DRIVER_PY);
    let solution = "from helper import add\n";
    desk.write("own/solution.py", solution)
        .write("own/helper.py", ADD_PY)
        .write("class/name_12_34_solution-1.py", solution)
        .write("class/name_12_35_helper.py", ADD_PY);
    assert_both_give(&desk, "own", "AC");
}

#[test]
fn a_data_file_stays_beside_its_source() {
    needs!("python3");
    let desk = plain();
    let main = "import pathlib\nk = int((pathlib.Path(__file__).parent / 'k.txt').read_text())
print(k * sum(map(int, input().split())))\n";
    hand_in(&desk, &[("main.py", main), ("k.txt", "1\n")]);
    assert_both_give(&desk, "class/ann", "AC");
}

#[test]
fn a_syntax_error_in_an_unrelated_file_costs_nothing() {
    needs!("python3");
    let desk = plain();
    hand_in(
        &desk,
        &[("main.py", SUM_PY), ("scratch.py", "def broken(:\n")],
    );
    assert_both_give(&desk, "class/ann", "AC");
}

#[test]
fn a_c_helper_without_a_header_may_lie_in_another_folder() {
    needs!("gcc", "python3");
    let desk = plain();
    let helper = "int add(int a, int b) { return a + b; }\n";
    hand_in(&desk, &[("src/main.c", MAIN_C), ("lib/helper.c", helper)]);
    assert_both_give(&desk, "class/ann", "AC");
}

#[test]
fn a_java_helper_may_have_a_main_for_debugging() {
    needs!("javac", "python3");
    let desk = plain();
    let main = "public class Main { public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(Helper.add(in.nextInt(), in.nextInt())); } }";
    let helper = "public class Helper { static int add(int a, int b) { return a + b; }
        public static void main(String[] args) { System.out.println(add(20, 22)); } }";
    hand_in(&desk, &[("Main.java", main), ("Helper.java", helper)]);
    assert_both_give(&desk, "class/ann", "AC");
}

/// What must not depend on the command.
fn outcome(result: &Value) -> String {
    let cases = result["cases"].as_array().unwrap().iter();
    let cases: Vec<_> = cases
        .map(|c| format!("{}={}", c["name"], c["verdict"]))
        .collect();
    let [verdict, score, language] = ["verdict", "score", "language"].map(|field| &result[field]);
    format!("{verdict} {score} {language} {}", cases.join(" "))
}

#[test]
fn every_shipped_submission_gets_the_same_from_run_and_grade() {
    needs!("g++", "javac", "python3");
    let desk = Desk::new();
    desk.copy("cases", "cases");
    let mut compared = 0;
    for entry in std::fs::read_dir(in_package("cases")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let problem = format!("cases/{name}");
        let (slow, quick): (Vec<_>, Vec<_>) = files_under(&desk.path(&problem).join("submissions"))
            .into_iter()
            .partition(|(path, _)| path.starts_with("time_limit_exceeded"));
        // Each case that times out costs the whole limit, twice.
        let few = "--case sample --case edge/empty-300 --time-limit 200ms";
        for (class, files, flags) in [("quick", quick, ""), ("slow", slow, few)] {
            if files.is_empty() {
                continue;
            }
            let class = format!("{name}-{class}");
            // In a folder for each student the file keeps its name, and so its entry in the cache.
            for (at, (path, text)) in files.iter().enumerate() {
                let file = path.file_name().unwrap().display();
                desk.write(&format!("{class}/student-{at:02}/{file}"), text);
            }
            let arguments = format!("grade {problem} --submissions {class} --format json {flags}");
            let graded = desk.run(&arguments).exits(0).results();
            assert_eq!(graded.len(), files.len());
            for ((path, _), graded) in files.iter().zip(&graded) {
                let solution = format!("{problem}/submissions/{}", path.display());
                let run = desk.judge(&format!("{problem} --solution {solution} {flags}"));
                assert_eq!(outcome(&run.result()), outcome(graded), "{solution}");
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
