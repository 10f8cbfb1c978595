//! Tasks of CMS, and folders that only look like a package.

use crate::support::{Desk, SUM_C, needs};

const MANIFEST: &str =
    "name: sum\ntime_limit: 5\nmemory_limit: 64\ninfile: ''\noutfile: ''\npublic_testcases: 0, 2\n";
const ADD: &str = "read a b; echo $((a + b))";

fn task(more: &str) -> Desk {
    let desk = Desk::with(&[("t/task.yaml", &format!("{MANIFEST}{more}"))]);
    for number in 0..4 {
        desk.write(
            &format!("t/input/input{number}.txt"),
            format!("{number} 1\n"),
        )
        .write(
            &format!("t/output/output{number}.txt"),
            format!("{}\n", number + 1),
        );
    }
    desk
}

#[test]
fn its_checker_and_subtasks_decide() {
    let desk = task("");
    let checker =
        "[ $(cat $3) = right ] && echo 1 && exit; [ $(cat $2) -gt 3 ] && echo 0.5 || echo 1";
    desk.script("t/check/checker", checker).write(
        "t/gen/GEN",
        "# a note\n#ST: 30\n#COPY: a.txt\n1 2 # why\n\n# ST: 70\n3\n4\n",
    );
    let ran = desk.judge_command("echo right", "t").is("AC").scores(100.0);
    let cases = ran.never_says("ignored").result()["cases"].clone();
    let hidden = cases
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["hidden"] == true);
    assert_eq!(Vec::from_iter(hidden), [false, true, false, true]);
    desk.judge_command("echo other", "t").is("WA").scores(65.0);
    desk.write("t/gen/GEN", "#ST: lots\n")
        .judge_command("true", "t")
        .exits(2)
        .says("GEN: line 1");
}

#[test]
fn the_manifest_may_give_the_scoring() {
    for (more, score) in [
        ("", Some(25.0)),
        ("total_value: 8", Some(2.0)),
        ("n_input: 2", Some(50.0)),
        ("score_type: Sum\nscore_type_parameters: 3", Some(3.0)),
        (
            "score_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 3]]",
            Some(40.0),
        ),
        (
            "score_type: GroupMul\nscore_type_parameters: [[100, 4]]",
            None,
        ),
    ] {
        task(more)
            .judge_command("echo ' 1'", "t")
            .is("WA")
            .scores(score);
    }
    task("score_type: GroupMin\nscore_type_parameters: [[100, 5]]")
        .judge_command(ADD, "t")
        .exits(2)
        .says("each of the 4 cases");
}

#[test]
fn its_solution_is_the_reference_and_files_are_the_default() {
    needs!("gcc");
    let desk = task("");
    desk.write("t/sol/soluzione.c", SUM_C)
        .run("verify t")
        .exits(0);
    desk.write("t/task.yaml", "name: sum")
        .script("files", &format!("exec < input.txt > output.txt; {ADD}"))
        .judge("t -s files")
        .is("AC")
        .says("must use the file input.txt");
}

#[test]
fn what_is_not_read_of_a_task_is_named() {
    task("output_only: true\nnum_processes: 2")
        .write("t/check/manager.cpp", "")
        .write("t/sol/grader.cpp", "")
        .judge_command(ADD, "t")
        .says("t/check/manager.cpp is ignored")
        .says("t/sol/grader.cpp is ignored")
        .says("`output_only` is ignored")
        .says("`num_processes` is ignored");
    Desk::with(&[("t/task.yaml", MANIFEST), ("t/gen/GEN", "1\n")])
        .judge_command(ADD, "t")
        .exits(2)
        .says("not generated");
}

#[test]
fn a_folder_that_only_looks_like_a_package_says_what_is_ignored() {
    for (file, named) in [
        ("task.yaml", "task.yaml"),
        ("problem.conf", "problem.conf"),
        ("check.cpp", "check.cpp"),
        ("check/checker.cpp", "check"),
        ("output_validators/a/a.py", "output_validators"),
    ] {
        Desk::with_case("1 2\n", "3\n")
            .write(&format!("cases/{file}"), "")
            .judge_command(ADD, "")
            .is("AC")
            .says(&format!("cases/{named} is ignored"));
    }
    let desk = Desk::with(&[("cases/check.in", ""), ("cases/check.out", "")]);
    desk.judge_command("true", "").never_says("ignored");
    desk.script("cases/checker", "true")
        .judge_command("true", "--checker cases/checker")
        .never_says("ignored");
    desk.write("cases/problem.toml", "")
        .write("cases/problem.yaml", "")
        .judge_command("true", "")
        .says("problem.yaml is ignored: problem.toml is read instead");
}
