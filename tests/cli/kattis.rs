//! Packages in the Kattis format.

use crate::support::{SUM_C, TestDir, files_under, require_tools};

pub const ADD: &str = "read a b; echo $((a + b))";
pub const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";

pub fn package(manifest: &str, cases: &[(&str, &str, &str)]) -> TestDir {
    let dir = TestDir::with_files(&[("p/problem.yaml", manifest)]);
    for (name, input, answer) in cases {
        dir.write(&format!("p/data/{name}.in"), input)
            .write(&format!("p/data/{name}.ans"), answer);
    }
    dir
}

#[test]
fn the_default_validator_takes_all_its_flags() {
    for (flags, answer, output, verdict) in [
        ("", "Yes 1\n", "\n yES\t1", "AC"),
        ("", "a b\n", "a\u{a0}b\n", "WA"),
        ("", "1.0\n", "1\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_absolute_tolerance 0.5", "100\n", "100.5", "AC"),
        ("float_absolute_tolerance 0.5", "100\n", "101", "WA"),
        ("float_relative_tolerance 0.5", "100\n", "1.4e2", "AC"),
        ("float_relative_tolerance 0.5", "0\n", "0.1", "WA"),
        (
            "float_tolerance 0.5 space_change_sensitive",
            "0 100\n",
            "0.1 140\n",
            "AC",
        ),
    ] {
        let dir = package(
            &format!("validator_flags: '{flags}'\nlimits: {{time_limit: 1}}"),
            &[("secret/1", "", answer)],
        );
        dir.write("said", output)
            .judge_command("cat said", "p")
            .assert_verdict(verdict);
    }
    package("validator_flags: fuzzy", &[("secret/1", "", "")])
        .judge_command("true", "p")
        .assert_exit(2)
        .assert_contains("no flag `fuzzy`");
}

#[test]
fn a_legacy_package_verifies_as_a_folder_or_a_zip_and_is_not_written_to() {
    require_tools!("gcc");
    let dir = package(
        "name: Sum\nflavour: mint\n",
        &[
            ("sample/1", "1 2\n", "3\n"),
            ("secret/10", "2 2\n", "4\n"),
            ("secret/9", "0 0\n", "0\n"),
        ],
    );
    dir.write("p/submissions/accepted/sum.c", SUM_C)
        .write("p/submissions/accepted/sum.hs", "");
    dir.write_script("p/submissions/wrong_answer/three", "echo 3")
        .write("p/input_validators/format.ctd", "");
    dir.write_script(
        "p/input_validators/any/build",
        "cp source run; chmod +x run",
    )
    .write_script("p/input_validators/any/source", "exit 42");
    let before = files_under(&dir.path("p"));
    dir.zip("p", "", "flat.zip").zip("p", "sum/", "wrapped.kpp");
    for path in ["p", "flat.zip", "wrapped.kpp"] {
        let out = dir
            .run(&format!("verify {path}"))
            .assert_exit(0)
            .assert_contains("unknown key `flavour`")
            .assert_contains("limit of 1 s is inferred");
        out.assert_contains("sum.hs is skipped")
            .assert_contains("format.ctd is skipped");
        assert_eq!(
            dir.judge(path).assert_verdict("AC").case_values("name"),
            "sample/1 secret/10 secret/9"
        );
        dir.run(&format!("bless {path}"))
            .assert_exit(2)
            .assert_contains("only reads");
    }
    dir.write("class/one.c", SUM_C)
        .run("grade flat.zip --submissions class --format json")
        .assert_exit(0)
        .assert_score(100.0);
    assert!(files_under(&dir.path("p")) == before);
    dir.write_script("p/input_validators/any/source", "exit 0")
        .run("verify p")
        .assert_exit(1)
        .assert_contains("not valid");
}

#[test]
fn the_time_limit_follows_the_slowest_accepted_submission() {
    require_tools!("gcc");
    let dir = package("limits: {time_multiplier: 10}", &[("secret/1", "", "")]);
    dir.write(
        "p/submissions/accepted/slow.c",
        "#include <time.h>\nint main(void) { while (clock() < 220000) {} }",
    );
    dir.judge("p")
        .assert_verdict("AC")
        .assert_contains("time limit of 3 s is inferred from accepted/slow.c");
}

#[test]
fn legacy_groups_are_graded_by_their_flags() {
    let cases = [
        ("sample/1", "1", "1"),
        ("secret/a/1", "1", "1"),
        ("secret/a/2", "1", "1"),
        ("secret/b/1", "1", "1"),
        ("secret/b/2", "2", "2"),
    ];
    let dir = package("type: scoring\nlimits: {time_limit: 1}", &cases);
    dir.write(
        "p/data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    );
    dir.write(
        "p/data/secret/testdata.yaml",
        "grader_flags: accept_if_any_accepted",
    );
    dir.write(
        "p/data/secret/a/testdata.yaml",
        "accept_score: 15\ngrader_flags: sum",
    );
    dir.write(
        "p/data/secret/b/testdata.yaml",
        "accept_score: 70\ngrader_flags: min",
    );
    dir.judge_command("cat", "p").assert_score(100.0);
    dir.judge_command("echo 1", "p").assert_score(30.0);
    dir.write("p/data/secret/b/testdata.yaml", "grading: custom")
        .judge_command("cat", "p")
        .assert_exit(2)
        .assert_contains("`grading: custom` needs one program here");
}

#[test]
fn groups_in_the_2025_format_aggregate_and_depend_on_each_other() {
    let cases = [
        ("sample/1", "", "1"),
        ("secret/a/1", "", "1"),
        ("secret/b/1", "", "1"),
        ("secret/b/2", "", "half"),
    ];
    let dir = package(&format!("{CURRENT}type: scoring"), &cases);
    dir.write("p/data/secret/a/test_group.yaml", "max_score: 40");
    dir.write("p/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a\noutput_validator_args: [lenient]");
    let validator = "grep -q half $2 && echo 0.5 > $3/score_multiplier.txt; [ \"$4\" = lenient ] || grep -q 1 && exit 42; exit 43";
    dir.write_script("p/output_validator/run", validator);
    dir.judge_command("echo 1", "p")
        .assert_verdict("AC")
        .assert_score(85.0);
    dir.judge_command("echo 2", "p")
        .assert_verdict("WA")
        .assert_score(0.0)
        .assert_contains("needs secret/a");
}

#[test]
fn submissions_yaml_sets_what_is_expected() {
    let dir = package(
        CURRENT,
        &[("sample/1", "1 2\n", "3\n"), ("secret/1", "2 2\n", "4\n")],
    );
    dir.write_script("p/submissions/accepted/add", ADD)
        .write_script(
            "p/submissions/wrong_answer/mixed",
            "read a b; [ $a = 1 ] && echo 9",
        );
    dir.run("verify p")
        .assert_exit(1)
        .assert_contains("RE on secret/1");
    dir.write(
        "p/submissions/submissions.yaml",
        "wrong_answer:\n  permitted: [WA, RTE]\n",
    )
    .run("verify p")
    .assert_exit(0);
    dir.write(
        "p/submissions/submissions.yaml",
        "wrong_answer: {permitted: [WA, RTE]}\n'*/mix*':\n  sample: {permitted: [AC]}\n",
    );
    dir.run("verify p")
        .assert_exit(1)
        .assert_contains("WA on sample/1");
}

#[test]
fn included_files_constants_and_arguments_reach_the_program() {
    require_tools!("python3");
    let dir = package(
        &format!("{CURRENT}languages: [python3]\nconstants: {{k: 7}}"),
        &[("secret/1", "", "7 beside arg\n")],
    );
    dir.write("p/include/python3/given.py", "k = {{k}}")
        .write("p/data/secret/1.files/note", "beside")
        .write("p/data/secret/1.yaml", "args: [arg]");
    dir.write(
        "a.py",
        "import given, sys\nprint(given.k, open('note').read(), sys.argv[1])",
    )
    .judge("p -s a.py")
    .assert_verdict("AC");
    dir.write("a.c", SUM_C)
        .judge("p -s a.c")
        .assert_verdict("CE")
        .assert_contains("allows only");
}

#[test]
fn an_interactive_validator_works_and_a_hanging_one_is_a_judge_error() {
    let dir = package(
        "validation: custom interactive\nlimits: {time_limit: 0.1, validation_time: 1}",
        &[("secret/1", "1 2\n", "3\n")],
    );
    dir.write_script(
        "p/output_validators/talk",
        "cat $1; read reply; [ \"$reply\" = $(cat $2) ] && exit 42; exit 43",
    );
    dir.judge_command(ADD, "p").assert_verdict("AC");
    dir.judge_command("echo 4", "p").assert_verdict("WA");
    dir.write_script("p/output_validators/talk", "sleep 100")
        .judge_command(ADD, "p")
        .assert_verdict("JE")
        .assert_contains("did not end");
    dir.write(
        "p/problem.yaml",
        "validation: custom\nlimits: {time_limit: 1, validation_time: 0.1}",
    );
    dir.judge_command(ADD, "p")
        .assert_verdict("JE")
        .assert_contains("the checker was stopped");
}

#[test]
fn an_unsupported_manifest_is_an_error_that_names_the_cause() {
    for (manifest, cause) in [
        ("type: [pass-fail, multi-pass]", "needs an output validator"),
        ("limits: {time_multiplier: 0}", "above 0"),
        ("type: submit-answer", "submit-answer"),
        ("limits: [1", "line"),
    ] {
        package(manifest, &[("secret/1", "", "")])
            .run("verify p")
            .assert_exit(2)
            .assert_contains("problem.yaml")
            .assert_contains(cause);
    }
}

#[test]
fn a_large_time_multiplier_is_not_capped() {
    require_tools!("gcc");
    let dir = package(
        "limits: {time_multiplier: 90, time_resolution: 10}",
        &[("secret/1", "", "")],
    );
    dir.write(
        "p/submissions/accepted/slow.c",
        "#include <time.h>\nint main(void) { while (clock() < 125000) {} }",
    );
    dir.judge("p")
        .assert_contains("time limit of 20 s is inferred");
}

#[test]
fn the_domjudge_time_limit_is_read() {
    let dir = package("", &[("secret/1", "", "")]);
    dir.write(
        "p/domjudge-problem.ini",
        "probid='A'\r\ntimelimit='0.1'\r\n",
    )
    .judge_command("while :; do :; done", "p")
    .assert_verdict("TLE")
    .assert_contains("limit of 100 ms");
    dir.write("p/.timelimit", "soon")
        .judge_command("true", "p")
        .assert_exit(2)
        .assert_contains(".timelimit");
}

#[test]
fn output_validator_flags_may_be_in_the_manifest() {
    for key in ["output_validator_flags", "output_validator_args"] {
        let manifest = format!("limits: {{time_limit: 1}}\n{key}: float_tolerance 1e-6");
        let dir = package(&manifest, &[("secret/1", "", "0.500000\n")]);
        dir.judge_command("echo 0.5", "p")
            .assert_verdict("AC")
            .assert_not_contains("unknown key");
        dir.judge_command("echo 0.6", "p").assert_verdict("WA");
    }
}

#[test]
fn a_shell_validator_need_not_be_executable_and_gets_the_case_arguments_last() {
    require_tools!("bash");
    let dir = package(CURRENT, &[("secret/1", "", "")]);
    dir.write(
        "p/data/secret/test_group.yaml",
        "input_validator_args: [own]",
    );
    for (name, start) in [("a.sh", ""), ("a.sh", "#!/bin/bash\n"), ("b/b.sh", "")] {
        let script = format!("{start}[[ \"$*\" == 'own given' ]] && exit 42; exit 43\n");
        dir.write(&format!("p/input_validators/{name}"), script);
        dir.write("p/data/secret/1.yaml", "args: [given]");
        dir.run("verify p").assert_exit(0);
        dir.write("p/data/secret/1.yaml", "args: [other]");
        dir.run("verify p")
            .assert_exit(1)
            .assert_contains("not valid");
    }
}

#[test]
fn students_see_only_the_message_for_the_team() {
    let dir = package(CURRENT, &[("sample/1", "", ""), ("secret/1", "", "")]);
    dir.write_script("class/ann", "true");
    let for_judges = "echo the-answer-is-7 > $3/judgemessage.txt; echo seven-again >&2";
    for (for_team, seen) in [
        ("echo think-bigger > $3/teammessage.txt", "think-bigger"),
        ("", "the checker rejected the output"),
    ] {
        let validator = format!("{for_judges}\n{for_team}\nexit 43");
        dir.write_script("p/output_validator/run", &validator);
        dir.run("run p -s class/ann --report gradescope=student.json")
            .assert_contains("the-answer-is-7");
        let page = dir.read("student.json");
        assert!(page.contains(seen), "{page}");
        assert!(!page.contains("the-answer-is-7") && !page.contains("seven-again"));
    }
}

#[test]
fn ignored_parts_of_a_package_are_reported() {
    let dir = package("limits: {time_limit: 1}", &[("sample/1", "", "")]);
    dir.write_script("p/output_validators/check", "exit 43")
        .write_script("p/graders/grade", "echo WA 0")
        .write("p/data/secret/lost.ans", "")
        .write("p/data/stray.in", "");
    dir.judge_command("true", "p")
        .assert_verdict("AC")
        .assert_contains("p/output_validators is ignored")
        .assert_contains("p/graders is ignored")
        .assert_contains("p/data/stray.in is ignored")
        .assert_contains("without an input are not judged: secret/lost.ans")
        .assert_contains("there are no secret cases");
    dir.write("p/problem.yaml", "type: scoring\nlimits: {time_limit: 1}")
        .judge_command("true", "p")
        .assert_score(None);
}

#[test]
fn an_interactive_problem_has_an_output_limit_only_if_the_package_sets_one() {
    for (limit, verdict) in [("", "AC"), ("output: 8", "OLE")] {
        let manifest =
            format!("validation: custom interactive\nlimits: {{time_limit: 20, {limit}}}");
        package(&manifest, &[("secret/1", "", "")])
            .write_script("p/output_validators/listen", "cat > /dev/null; exit 42")
            .judge_command("head -c 9000000 /dev/zero", "p")
            .assert_verdict(verdict);
    }
}
