//! How minejudge finds the cases of a source file in the directory structures that common practice
//! tools create.

use crate::supervisor::isolation_flag;
use crate::support::{SUM_PY, TestDir, require_tools};

/// Creates the sources and the cases. `cases` lists pairs of an input's name and its answer's name.
fn with_cases(sources: &str, cases: &str) -> TestDir {
    let dir = TestDir::new();
    for source in sources.split_whitespace() {
        dir.write(source, SUM_PY);
    }
    let names: Vec<&str> = cases.split_whitespace().collect();
    for pair in names.chunks(2) {
        dir.write(pair[0], "1 2\n").write(pair[1], "3\n");
    }
    dir
}

const PROB: &str = r#"{"name":"A. Sum","timeLimit":250,"memoryLimit":256,"srcPath":"d:\\cp\\A.py",
    "tests":[{"id":1,"input":"1 2\r\n","output":"3\r\n"},{"id":2,"input":"2 2","output":"4"}]}"#;
const SUITE: &str = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    absolute_error: 1e-2\n\n\
    cases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      3.001\n  - in: 2 2\n    out: 4\n\n\
    extend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";

#[test]
fn a_source_gets_its_own_cases_in_every_layout() {
    require_tools!("python3");
    for (sources, cases, expected) in [
        ("main.py", "1.in 1.out 2.in 2.ans", "1 2"),
        (
            "main.py gen.py",
            "test/sample-1.in test/sample-1.out",
            "test/sample-1",
        ),
        (
            "main.py",
            "in_1.txt out_1.txt in_10.txt out_10.txt in_2.txt out_2.txt",
            "in_1 in_2 in_10",
        ),
        ("main.py", "in/1.txt out/1.txt", "in/1"),
        ("main.py", "in/1.in out/1.out", "in/1"),
        (
            "main.py",
            "in1.txt ans1.txt IN2 OUT2 3.in.txt 3.out.txt",
            "3.in IN2 in1",
        ),
        (
            "main.py",
            "input.txt expected.txt big/input.txt big/output.txt",
            "big input",
        ),
        (
            "A.py B.py A1.py",
            "A_1.in A_1.ans B_1.in B_1.ans A1_1.in A1_1.ans 1.in 1.out",
            "A_1",
        ),
        ("A.py", "A_1.in A_1.ans B_1.in B_1.ans", "A_1"),
        (
            "A_slow.py A.py B.py",
            "A_1.in A_1.ans B_1.in B_1.ans",
            "A_1",
        ),
        (
            "A.py B.py",
            "tests/A/1.in tests/A/1.out tests/B/1.in tests/B/1.out",
            "tests/A/1",
        ),
        (
            "a/main.py b/main.py",
            "a/in_1.txt a/out_1.txt b/in_2.txt b/out_2.txt",
            "in_1",
        ),
        ("main.py old/main.py", "1.in 1.out old/2.in old/2.out", "1"),
        ("src/main.py", "tests/1.in tests/1.out", "tests/1"),
    ] {
        let source = sources.split(' ').next().unwrap();
        let out = with_cases(sources, cases)
            .judge(source)
            .assert_verdict("AC");
        assert_eq!(out.case_values("name"), expected, "{sources} with {cases}");
    }
}

#[test]
fn a_source_without_cases_does_not_get_those_of_other_sources() {
    let dir = with_cases(
        "C.py B.py D/main.py",
        "A_1.in A_1.ans B_1.in B_1.ans D/1.in D/1.out",
    );
    dir.write(".cph/.B.py_0123.prob", PROB);
    for arguments in ["C.py", "./C.py --cmd cat"] {
        dir.judge(arguments)
            .assert_exit(2)
            .assert_contains("C.py: no cases found")
            .assert_contains("minejudge listen");
    }
    dir.judge("B.py C.py")
        .assert_exit(2)
        .assert_contains("one program is judged at a time");
}

#[test]
fn practice_layouts_are_used_only_if_a_folder_has_no_standard_cases() {
    require_tools!("python3");
    let dir = with_cases("sum.py", "p/in_1.txt p/out_1.txt p/in/2.txt p/out/2.txt");
    dir.write("p/sign-in.txt", "no case");
    let names = |arguments| {
        dir.judge(arguments)
            .assert_verdict("AC")
            .case_values("name")
    };
    assert_eq!(names("p -s sum.py"), "in/2 in_1");
    assert_eq!(names("p sum.py"), "in/2 in_1");
    assert_eq!(names("p/in/2.txt -s sum.py"), "in/2");
    dir.write("p/problem.toml", "[limits]\ntime = 3");
    assert_eq!(names("p -s sum.py"), "in/2 in_1");
    dir.write("p/9.in", "1 1").write("p/9.out", "2");
    assert_eq!(names("p -s sum.py"), "9");
    std::fs::remove_file(dir.path("p/problem.toml")).unwrap();
    dir.write("p/.cph/.A.py_0123.prob", PROB);
    assert_eq!(names("p -s sum.py"), "9");
}

#[test]
fn a_source_inside_a_problem_uses_that_problems_settings() {
    require_tools!("python3");
    let dir = with_cases(
        "p/main.py p/submissions/accepted/a.py",
        "p/data/1.in p/data/1.out",
    );
    dir.write(
        "p/problem.toml",
        "[[group]]\nname = 'all'\ncases = ['data']\npoints = 40",
    );
    dir.judge("p/main.py")
        .assert_verdict("AC")
        .assert_score(40.0);
    dir.judge("p/submissions/accepted/a.py")
        .assert_verdict("AC")
        .assert_score(40.0);
}

#[test]
fn an_a_out_executable_is_not_taken_for_an_answer() {
    require_tools!("python3");
    let dir = with_cases("a.py", "a.in a.ans");
    dir.write("a.out", b"\x7fELF\x02")
        .judge("a.py")
        .assert_verdict("AC");
}

#[test]
fn a_cph_file_is_matched_by_the_name_of_the_source() {
    require_tools!("python3");
    let dir = with_cases("A.py B.py", "A_big.in A_big.ans");
    dir.write(".cph/.A.py_3fa9.prob", PROB);
    dir.write(".cph/.A.py_2.py_77.prob", "not this source's");
    assert_eq!(
        dir.judge("A.py").assert_verdict("AC").case_values("name"),
        "1 2 A_big"
    );
    dir.write("A.py", "while True: pass");
    dir.judge("A.py --case 1")
        .assert_verdict("TLE")
        .assert_contains("250 ms");
    dir.write(".cph/.A.py_3fa9.prob", &PROB[..40]);
    dir.judge("A.py")
        .assert_exit(2)
        .assert_contains(".A.py_3fa9.prob")
        .assert_contains(" at line ");
}

#[test]
fn a_folder_of_suites_is_a_folder_of_problems() {
    require_tools!("python3");
    let dir = with_cases("A.py", "");
    dir.write(".cph/.A.py_3fa9.prob", PROB)
        .judge(". -s A.py")
        .assert_verdict("AC");
    dir.write(".cph/.B.py_3fa9.prob", PROB.replace('4', "5"));
    dir.judge(". -s A.py")
        .assert_exit(2)
        .assert_contains("name one of these")
        .assert_contains(".B.py_3fa9.prob");
    dir.judge("-s A.py").assert_verdict("AC");
    dir.judge(".cph/.B.py_3fa9.prob -s A.py")
        .assert_verdict("WA");
}

#[test]
fn a_cargo_compete_suite_sets_the_comparison_and_adds_its_files() {
    require_tools!("python3");
    let dir = with_cases(
        "src/bin/a.py",
        "testcases/a/in/own.txt testcases/a/out/own.txt",
    );
    dir.write("testcases/a.yml", SUITE)
        .write("testcases/b.yml", SUITE.replace("3.001", "9"));
    for arguments in ["src/bin/a.py", "testcases/a.yml -s src/bin/a.py"] {
        assert_eq!(
            dir.judge(arguments)
                .assert_verdict("AC")
                .case_values("name"),
            "sample1 2 in/own"
        );
    }
    dir.judge("src/bin/a.py --compare exact")
        .assert_verdict("WA");
    dir.write("testcases/a.yml", SUITE.replace("2s 500ms", "soon"));
    dir.judge("src/bin/a.py")
        .assert_exit(2)
        .assert_contains("a.yml: `timelimit`");
}

#[test]
fn atcoder_tools_tolerance_is_honoured() {
    require_tools!("python3");
    let dir = with_cases("main.py", "in_1.txt out_1.txt");
    dir.write("out_1.txt", "3.0000001")
        .judge("main.py")
        .assert_verdict("WA");
    let metadata = r#"{"judge": {"diff": 1e-6, "error_type": "absolute", "judge_type": "decimal"},
        "sample_in_pattern": "in_*.txt", "timeout_ms": 2000}"#;
    dir.write("metadata.json", metadata)
        .judge("main.py")
        .assert_verdict("AC");
}

#[test]
fn the_rerun_command_works_for_a_source() {
    require_tools!("python3");
    let dir = with_cases("A.py", "A_1.in A_1.ans A_2.in A_2.ans");
    dir.write("A_1.ans", "4");
    let case = dir
        .judge("A.py --flags=-O")
        .assert_verdict("WA")
        .first_case();
    let (_, arguments) = case["detail"]["rerun"]
        .as_str()
        .unwrap()
        .split_once(" run ")
        .unwrap();
    assert_eq!(
        arguments,
        format!("A.py --case A_1 --flags=-O{}", isolation_flag())
    );
    assert_eq!(
        dir.judge(arguments)
            .assert_verdict("WA")
            .case_values("name"),
        "A_1"
    );
}
