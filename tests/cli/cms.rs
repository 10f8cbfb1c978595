//! Problems in the CMS format, and folders that look like a problem package but are not one.

use crate::support::{SUM_C, TestDir, require_tools};

const MANIFEST: &str =
    "name: sum\ntime_limit: 5\nmemory_limit: 64\ninfile: ''\noutfile: ''\npublic_testcases: 0, 2\n";
const ADD: &str = "read a b; echo $((a + b))";

fn cms_task(more: &str) -> TestDir {
    let dir = TestDir::with_files(&[("t/task.yaml", &format!("{MANIFEST}{more}"))]);
    for number in 0..4 {
        dir.write(
            &format!("t/input/input{number}.txt"),
            format!("{number} 1\n"),
        )
        .write(
            &format!("t/output/output{number}.txt"),
            format!("{}\n", number + 1),
        );
    }
    dir
}

#[test]
fn the_checker_and_subtasks_give_the_score() {
    let dir = cms_task("");
    let checker =
        "[ $(cat $3) = right ] && echo 1 && exit; [ $(cat $2) -gt 3 ] && echo 0.5 || echo 1";
    dir.write_script("t/check/checker", checker).write(
        "t/gen/GEN",
        "# a note\n#ST: 30\n#COPY: a.txt\n1 2 # why\n\n# ST: 70\n3\n4\n",
    );
    let out = dir
        .judge_command("echo right", "t")
        .assert_verdict("AC")
        .assert_score(100.0);
    let cases = out.assert_not_contains("ignored").first_result()["cases"].clone();
    let hidden = cases
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["hidden"] == true);
    assert_eq!(Vec::from_iter(hidden), [false, true, false, true]);
    dir.judge_command("echo other", "t")
        .assert_verdict("WA")
        .assert_score(65.0);
    dir.write("t/gen/GEN", "#ST: lots\n")
        .judge_command("true", "t")
        .assert_exit(2)
        .assert_contains("GEN: line 1");
}

#[test]
fn the_manifest_may_give_the_scoring() {
    for (more, score) in [
        ("", Some(25.0)),
        ("total_value: 8", Some(2.0)),
        ("n_input: 2", Some(50.0)),
        (
            "n_input: 4\nscore_type: Sum\nscore_type_parameters: 3",
            Some(3.0),
        ),
        (
            "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 3]]",
            Some(40.0),
        ),
        (
            "n_input: 4\nscore_type: GroupMul\nscore_type_parameters: [[100, 4]]",
            None,
        ),
    ] {
        cms_task(more)
            .judge_command("echo ' 1'", "t")
            .assert_verdict("WA")
            .assert_score(score);
    }
    cms_task("n_input: 4\nscore_type: GroupMin\nscore_type_parameters: [[100, 5]]")
        .judge_command(ADD, "t")
        .assert_exit(2)
        .assert_contains("each of the 4 cases");
}

#[test]
fn the_tasks_solution_is_the_reference_and_io_defaults_to_files() {
    require_tools!("gcc");
    let dir = cms_task("");
    dir.write("t/sol/soluzione.c", SUM_C)
        .run("verify t")
        .assert_exit(0);
    dir.write("t/task.yaml", "name: sum")
        .write_script("files", &format!("exec < input.txt > output.txt; {ADD}"))
        .judge("t -s files")
        .assert_verdict("AC")
        .assert_contains("must use the file input.txt");
}

#[test]
fn unsupported_parts_of_a_task_are_reported() {
    cms_task("output_only: true\nnum_processes: 2")
        .write("t/check/manager.cpp", "")
        .write("t/sol/grader.cpp", "")
        .judge_command(ADD, "t")
        .assert_contains("t/check/manager.cpp is ignored")
        .assert_contains("t/sol/grader.cpp is ignored")
        .assert_contains("`output_only` is ignored")
        .assert_contains("`num_processes` is ignored");
    TestDir::with_files(&[("t/task.yaml", MANIFEST), ("t/gen/GEN", "1\n")])
        .judge_command(ADD, "t")
        .assert_exit(2)
        .assert_contains("not generated");
}

#[test]
fn package_files_in_a_plain_folder_are_reported_as_ignored() {
    for (file, named) in [
        ("task.yaml", "task.yaml"),
        ("problem.conf", "problem.conf"),
        ("check.cpp", "check.cpp"),
        ("check/checker.cpp", "check"),
        ("output_validators/a/a.py", "output_validators"),
    ] {
        TestDir::with_case("1 2\n", "3\n")
            .write(&format!("cases/{file}"), "")
            .judge_command(ADD, "")
            .assert_verdict("AC")
            .assert_contains(&format!("cases/{named} is ignored"));
    }
    let dir = TestDir::with_files(&[("cases/check.in", ""), ("cases/check.out", "")]);
    dir.judge_command("true", "").assert_not_contains("ignored");
    dir.write_script("cases/checker", "true")
        .judge_command("true", "--checker cases/checker")
        .assert_not_contains("ignored");
    dir.write("cases/problem.toml", "")
        .write("cases/problem.yaml", "")
        .judge_command("true", "")
        .assert_contains("problem.yaml is ignored: problem.toml is read instead");
}
