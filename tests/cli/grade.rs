//! Grading a class.

use crate::support::{RunOutput, TestDir, files_under, wait_until};

const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";

/// Creates two problems for shell scripts: one echoes the input, and one doubles it.
fn course() -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "cases/echo/problem.toml",
        format!("aliases = ['101']\n{SHELL}"),
    )
    .write("cases/double/problem.toml", SHELL);
    for n in 1..=4 {
        dir.write(&format!("cases/echo/{n}.in"), n.to_string())
            .write(&format!("cases/echo/{n}.out"), n.to_string());
        dir.write(&format!("cases/double/{n}.in"), n.to_string())
            .write(&format!("cases/double/{n}.out"), (2 * n).to_string());
    }
    dir
}

fn marks(out: &RunOutput) -> Vec<String> {
    let mark = |r: &serde_json::Value| {
        format!(
            "{} {} {} {}",
            r["submission"], r["problem"], r["verdict"], r["score"]
        )
        .replace('"', "")
    };
    out.results().iter().map(mark).collect()
}

#[test]
fn folders_and_zips_give_the_same_marks_at_any_number_of_jobs() {
    let dir = course();
    dir.write("class/하나/echo.sh", "cat")
        .write("class/하나/double/main.sh", "read n; echo $((n * n))");
    dir.write("class/two/hw_101.sh", "exit 1")
        .write("class/two/.DS_Store", "")
        .write("roster.csv", "name\ntwo\nthree\n하나\n");
    dir.zip("class", "download/", "class.zip");
    for flags in [
        "--submissions class -j 1",
        "--submissions class.zip -j 5 --no-cache",
    ] {
        let out = dir
            .run(&format!("grade --format json --roster roster.csv {flags}"))
            .assert_exit(0);
        let expected = [
            "three double MISSING 0.0",
            "three echo MISSING 0.0",
            "two double MISSING 0.0",
            "two echo RE 0.0",
            "하나 double WA 25.0",
            "하나 echo AC 100.0",
        ];
        assert_eq!(marks(&out), expected);
    }
}

#[test]
fn a_canvas_download_keeps_ids_and_late_marks() {
    let dir = course();
    dir.write("class/studentone_LATE_1234_56789_echo-1.sh", "cat")
        .write("class/studenttwo_1235_56790_echo.sh", "cat");
    let results = dir
        .run("grade cases/echo --submissions class --format json")
        .assert_exit(0)
        .results();
    let seen: Vec<String> = results
        .iter()
        .map(|r| format!("{} {} {}", r["submission"], r["student_id"], r["late"]))
        .collect();
    assert_eq!(
        seen,
        [
            r#""studentone" "1234" true"#,
            r#""studenttwo" "1235" false"#
        ]
    );
}

#[test]
fn an_ambiguous_or_damaged_upload_is_je_for_that_student_only() {
    let dir = course();
    dir.write("class/fine/echo.sh", "cat")
        .write("class/fine/essay.sh", "")
        .write("class/broken/work.zip", "not a zip");
    dir.write("class/twice/echo.sh", "cat")
        .write("class/twice/echo_final.py", "print(1)");
    dir.run("grade --submissions class --dry-run")
        .assert_exit(0)
        .assert_contains("undecided")
        .assert_contains("unmatched: fine/essay.sh");
    assert!(
        files_under(&dir.path(".cache")).is_empty(),
        "a dry run judged something"
    );
    let marks = marks(
        &dir.run("grade --submissions class --format json")
            .assert_exit(3)
            .assert_contains("essay.sh"),
    );
    for expected in [
        "broken echo JE null",
        "fine echo AC 100.0",
        "twice echo JE null",
    ] {
        assert!(marks.contains(&expected.into()), "{marks:?}");
    }
}

#[test]
fn work_in_a_build_folder_is_matched_or_reported() {
    let dir = course();
    dir.write("cases/double/problem.toml", "aliases = ['target']")
        .write("class/a/target/main.py", "")
        .write("class/b/out/echo.py", "");
    dir.zip("class", "", "class.zip");
    for download in ["class", "class.zip"] {
        dir.run(&format!("grade --submissions {download} --dry-run"))
            .assert_contains("double: a/target/main.py")
            .assert_contains("unmatched: b/out");
    }
}

/// Adds a student whose program logs each run to the file `runs`. That works only without the
/// sandbox.
fn add_logging_student(dir: &TestDir, student: &str, pause: &str) {
    dir.write(
        &format!("class/{student}.sh"),
        format!(
            "read n; echo {student}$n >> {}; {pause} echo $n",
            dir.path("runs").display()
        ),
    );
}

const GRADE_UNSANDBOXED: &str =
    "grade cases/echo --submissions class --format json --no-sandbox -j 1";

#[test]
fn only_what_changed_is_graded_again() {
    let dir = course();
    let regraded = |flags: &str| {
        dir.write("runs", "")
            .run(&format!("{GRADE_UNSANDBOXED} {flags}"));
        dir.read("runs")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    add_logging_student(&dir, "a", "");
    assert_eq!(regraded(""), "a1 a2 a3 a4");
    assert_eq!(regraded(""), "");
    add_logging_student(&dir, "b", "");
    assert_eq!(regraded(""), "b1 b2 b3 b4");
    dir.write("cases/echo/3.out", "corrected");
    assert_eq!(regraded(""), "a3 b3");
    dir.write_script("check", "exit 3");
    for flags in [
        "--time-limit 3",
        "--compare tokens",
        "--no-cache",
        "--checker check",
        "--checker check",
    ] {
        assert_eq!(regraded(flags).split(' ').count(), 8, "{flags}");
    }
    dir.write("runs", "")
        .run("run cases/echo --no-sandbox -s class/a.sh");
    assert_eq!(dir.read("runs").lines().count(), 4);
}

#[test]
fn a_killed_run_resumes() {
    let dir = course();
    add_logging_student(&dir, "a", "");
    add_logging_student(
        &dir,
        "b",
        &format!("[ -e {} ] || sleep 50;", dir.path("go-on").display()),
    );
    let command = format!("{GRADE_UNSANDBOXED} --time-limit 60");
    let mut first = dir.write("runs", "").command(&command).spawn().unwrap();
    wait_until("the second student runs", || {
        dir.read("runs").contains("b1")
    });
    first.kill().unwrap();
    first.wait().unwrap();
    wait_until("its files are gone", || dir.temp_dir_is_empty());
    let out = dir
        .write("go-on", "")
        .write("runs", "")
        .run(&command)
        .assert_exit(0);
    assert_eq!(marks(&out), ["a echo AC 100.0", "b echo AC 100.0"]);
    assert_eq!(dir.read("runs"), "b1\nb2\nb3\nb4\n");
}

#[test]
fn a_case_that_everybody_fails_gets_a_warning() {
    let dir = course();
    dir.write("cases/echo/2.out", "typo")
        .write("class/a.sh", "cat")
        .write("class/b.sh", "head -1");
    dir.run("grade cases/echo --submissions class")
        .assert_exit(0)
        .assert_contains("everybody fails 2;");
}

#[test]
fn students_see_only_their_own_results_and_nothing_of_hidden_cases() {
    let dir = course();
    let groups = "[[group]]\nname = 'open'\ncases = ['[123]']\n[[group]]\nname = 'closed'\ncases = ['4']\nhidden = true\n";
    dir.write("cases/echo/problem.toml", format!("{SHELL}{groups}"))
        .write("cases/echo/4.in", "classified")
        .write("cases/echo/4.out", "restricted");
    dir.write("class/leaky.sh", "read n; echo $n >&2; echo ${n}x")
        .write("class/someone-else.sh", "cat");
    dir.run("grade cases/echo --submissions class --feedback pages --report all.html")
        .assert_exit(0);
    let gradescope = dir
        .run("run cases/echo -s class/leaky.sh --format gradescope")
        .stdout;
    assert!(dir.read("all.html").contains("classified"));
    for text in [dir.read("pages/leaky.html"), gradescope] {
        assert!(text.contains("line 1, column 2"), "{text}");
        assert!(
            ["classified", "restricted", "someone-else"]
                .iter()
                .all(|secret| !text.contains(secret)),
            "{text}"
        );
    }
    dir.run("grade cases/echo --submissions class --format gradescope")
        .assert_exit(2)
        .assert_contains("one submission");
}

#[test]
fn names_and_output_are_escaped_in_reports() {
    let dir = course();
    dir.write(
        "class/=1+1/echo.sh",
        "printf '<script>alert(1)</script>\\033[2J\\0' | tee /dev/stderr",
    )
    .write("class/<b>/echo.sh", "cat");
    dir.run(
        "grade cases/echo --submissions class --report r.csv --report r.xml --report r.html -v",
    )
    .assert_exit(0)
    .assert_not_contains("\x1b");
    assert!(dir.read("r.csv").starts_with('\u{feff}') && dir.read("r.csv").contains("'=1+1"));
    assert!(!dir.read("r.html").contains("<script>alert"));
    let xml = dir.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .count(),
        8
    );
}
