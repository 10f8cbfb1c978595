//! Problems from Competitive Companion and CMS mean what they mean there.

use crate::support::{SUM_PY, TestDir, require_tools};

#[test]
fn an_input_pattern_means_standard_streams_for_both() {
    require_tools!("python3");
    let problem = r#"{"name": "Sum", "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "regex", "pattern": "sum_.*input[.]txt"},
        "output": {"type": "file", "fileName": "sum_output.txt"}}"#;
    TestDir::with_files(&[("a.py", SUM_PY), (".cph/.a.py_0f.prob", problem)])
        .run("run a.py --format json")
        .assert_verdict("AC");
}

#[test]
fn a_cms_score_type_needs_n_input_and_then_replaces_the_gen_file() {
    let manifest = "name: t\ninfile: ''\noutfile: ''\nscore_type: Sum\nscore_type_parameters: 3\n";
    let dir = TestDir::with_files(&[("t/task.yaml", manifest), ("t/gen/GEN", "a\nb\n")]);
    for number in 0..2 {
        dir.write(&format!("t/input/input{number}.txt"), "1\n")
            .write(&format!("t/output/output{number}.txt"), "1\n");
    }
    dir.judge_command("cat", "t")
        .assert_score(100.0)
        .assert_contains("`score_type` is ignored, as in CMS");
    dir.write("t/task.yaml", format!("{manifest}n_input: 1\n"));
    dir.judge_command("cat", "t").assert_score(3.0);
}
