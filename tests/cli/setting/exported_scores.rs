//! A solution gets the same score on an exported package as on its problem.

use super::echo_problem;
use crate::kattis::package;
use crate::support::{TestDir, require_tools};

/// Exports `p` for `judge`. Then asserts that each command gets its score on both.
#[track_caller]
fn assert_scores(dir: &TestDir, judge: &str, scores: &[(&str, f64)]) {
    dir.run(&format!("export p --for {judge} --to {judge}"))
        .assert_exit(0);
    dir.run(&format!("verify {judge}")).assert_exit(0);
    for &(command, score) in scores {
        dir.judge_command(command, "p").assert_score(score);
        dir.judge_command(command, judge).assert_score(score);
    }
}

#[test]
fn groups_keep_their_scoring_and_what_they_need() {
    require_tools!("python3");
    let dir = echo_problem(
        "[[group]]\nname = 'b'\ncases = ['b', 'sample']\npoints = 60\nneeds = ['a']\n\
         [[group]]\nname = 'a'\npoints = 40\nscoring = 'each'",
    );
    dir.write(
        "p/submissions/partially_accepted/no-eight.py",
        "print(input().replace('8', '0'))",
    );
    let scores = [
        ("cat", 100.0),
        ("tr 8 0", 40.0),
        ("tr 1 0", 40.0),
        ("tr 2 0", 20.0),
        ("true", 0.0),
    ];
    assert_scores(&dir, "kattis", &scores);
    assert_scores(&dir, "domjudge", &scores);
    assert!(
        dir.read("kattis/submissions/submissions.yaml")
            .contains("wrong_answer/no-eight.py:\n  score: 40")
    );
    assert!(dir.exists("domjudge/submissions/partially_accepted/no-eight.py"));
    dir.run("export p --for domjudge --pass-fail --to icpc")
        .assert_exit(0);
    dir.judge_command("tr 8 0", "icpc")
        .assert_verdict("WA")
        .assert_score(0.0);
    assert!(dir.exists("icpc/submissions/wrong_answer/no-eight.py"));
}

#[test]
fn cases_keep_their_own_points() {
    let dir =
        echo_problem("[[case]]\nname = 'a/*'\npoints = 1.5\n[[case]]\nname = 'b/1'\npoints = 7");
    for judge in ["kattis", "domjudge"] {
        assert_scores(
            &dir,
            judge,
            &[("cat", 10.0), ("tr 3 0", 8.5), ("tr 18 00", 3.0)],
        );
    }
}

#[test]
fn partial_credit_is_kept_for_kattis_and_named_for_domjudge() {
    require_tools!("python3");
    for (protocol, half, wrong) in [
        ("testlib", "echo 'points 2' >&2; exit 7", "exit 1"),
        (
            "testlib",
            "echo 'partially correct (50) half' >&2; exit 100",
            "exit 2",
        ),
        ("cms", "echo 0.5", "echo 0"),
    ] {
        let dir = echo_problem(&format!(
            "[compare]\nchecker = 'check'\nprotocol = '{protocol}'\nfull_score = 4\n\
             [[group]]\nname = 'a'\npoints = 40\nscoring = 'each'\n[[group]]\nname = 'b'\npoints = 60"
        ));
        dir.write_script("p/check", &format!("if cmp -s $2 $3; then echo 1; elif grep -q half $2 $3; then {half}; else {wrong}; fi"));
        dir.write(
            "p/submissions/partially_accepted/half.py",
            "print(input().replace('2', 'half'))",
        );
        assert_scores(
            &dir,
            "kattis",
            &[
                ("sed s/2/half/", 90.0),
                ("sed s/8/half/", 40.0),
                ("tr 2 0", 80.0),
            ],
        );
        assert!(dir.exists("kattis/submissions/partially_accepted/half.py"));
        dir.run("export p --for domjudge --to domjudge")
            .assert_contains("the case earns nothing in the package")
            .assert_contains("half.py is left out");
    }
}

#[test]
fn a_cms_task_converts() {
    let dir = TestDir::with_files(&[
        (
            "p/task.yaml",
            "title: Echo\ntime_limit: 1\ninfile: ''\noutfile: ''\npublic_testcases: 0",
        ),
        ("p/gen/GEN", "#ST: 0\n0\n#ST: 30\n1\n#ST: 70\n2\n3\n"),
        ("p/sol/solution.sh", "cat"),
        ("p/check/checker.sh", "cmp -s $2 $3 && echo 1.0 || echo 0.0"),
    ]);
    for number in 0..4 {
        for kind in ["input", "output"] {
            dir.write(
                &format!("p/{kind}/{kind}{number}.txt"),
                format!("{number}\n"),
            );
        }
    }
    for judge in ["kattis", "domjudge"] {
        assert_scores(
            &dir,
            judge,
            &[("cat", 100.0), ("tr 3 0", 30.0), ("tr 01 99", 70.0)],
        );
    }
}

#[test]
fn a_polygon_package_converts_with_its_generated_tests() {
    require_tools!("python3");
    let manifest = r#"<problem><names><name language="korean" value="메아리"/></names>
        <statements><statement language="korean" path="s/problem.tex"/></statements>
        <judging><testset name="tests"><time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>t/%d</input-path-pattern><answer-path-pattern>t/%d.a</answer-path-pattern>
        <tests><test cmd="gen 1" sample="true" group="1" points="0"/><test cmd="gen 2" group="1" points="20"/>
        <test cmd="gen 3" group="2" points="0"/><test cmd="gen 4" group="2" points="80"/></tests>
        <groups><group name="2"><dependencies><dependency group="1"/></dependencies></group></groups></testset></judging>
        <files><executables><executable><source path="gen.sh"/></executable></executables></files>
        <assets><checker><source path="check.sh"/></checker>
        <solutions><solution tag="main"><source path="main.txt" type="python.3"/></solution></solutions></assets></problem>"#;
    let dir = TestDir::with_files(&[
        ("p/problem.xml", manifest),
        ("p/gen.sh", "echo $1"),
        ("p/main.txt", "print(input())"),
        ("p/check.sh", "cmp -s $2 $3"),
        (
            "p/s/problem.tex",
            "\\begin{problem}{메아리}{}{}{}{}\n\\includegraphics{그림}\n\\InputFile\n\\end{problem}",
        ),
        ("p/s/그림.png", "PNG"),
    ]);
    for judge in ["kattis", "domjudge"] {
        assert_scores(
            &dir,
            judge,
            &[
                ("cat", 100.0),
                ("tr 1 0", 20.0),
                ("tr 2 0", 0.0),
                ("tr 3 0", 100.0),
            ],
        );
    }
    assert!(dir.exists("kattis/submissions/accepted/main.py"));
    assert_eq!(
        dir.read("kattis/statement/problem.ko.tex"),
        "\\problemname{메아리}\n\n\\includegraphics{image1.png}\n\\section*{Input}\n"
    );
}

#[test]
fn a_legacy_package_converts_unless_its_scoring_has_no_equivalent() {
    let cases = [
        ("sample/1", "1\n", "1\n"),
        ("secret/a/1", "2\n", "2\n"),
        ("secret/b/1", "3\n", "3\n"),
        ("secret/b/2", "4\n", "4\n"),
    ];
    let dir = package("type: scoring\nlimits: {time_limit: 1}", &cases);
    dir.write(
        "p/data/testdata.yaml",
        "grader_flags: ignore_sample\non_reject: continue",
    )
    .write(
        "p/data/secret/testdata.yaml",
        "grader_flags: accept_if_any_accepted",
    )
    .write(
        "p/data/secret/a/testdata.yaml",
        "grader_flags: min\naccept_score: 30",
    )
    .write(
        "p/data/secret/b/testdata.yaml",
        "grader_flags: min\naccept_score: 70",
    );
    assert_scores(
        &dir,
        "kattis",
        &[("tr 1 0", 100.0), ("tr 4 0", 30.0), ("tr 2 0", 70.0)],
    );
    dir.write(
        "p/data/secret/testdata.yaml",
        "grader_flags: max always_accept",
    )
    .run("export p --for kattis --to other")
    .assert_exit(2)
    .assert_contains("the group `secret` does not add up the scores of its parts; --pass-fail");
}
