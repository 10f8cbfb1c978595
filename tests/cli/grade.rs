//! Grading a class.

use crate::support::{Desk, Ran, files_under, wait_until};

const SHELL: &str = "[languages.shell]\nextensions = ['sh']\nrun = 'sh {source}'\n";

/// Two problems in a language that needs no compiler: echo the input, and double it.
fn course() -> Desk {
    let desk = Desk::new();
    desk.write(
        "cases/echo/problem.toml",
        format!("aliases = ['101']\n{SHELL}"),
    )
    .write("cases/double/problem.toml", SHELL);
    for n in 1..=4 {
        desk.write(&format!("cases/echo/{n}.in"), n.to_string())
            .write(&format!("cases/echo/{n}.out"), n.to_string());
        desk.write(&format!("cases/double/{n}.in"), n.to_string())
            .write(&format!("cases/double/{n}.out"), (2 * n).to_string());
    }
    desk
}

fn marks(ran: &Ran) -> Vec<String> {
    let mark = |r: &serde_json::Value| {
        format!(
            "{} {} {} {}",
            r["submission"], r["problem"], r["verdict"], r["score"]
        )
        .replace('"', "")
    };
    ran.results().iter().map(mark).collect()
}

#[test]
fn folders_and_zips_give_the_same_marks_at_any_number_of_jobs() {
    let desk = course();
    desk.write("class/하나/echo.sh", "cat")
        .write("class/하나/double/main.sh", "read n; echo $((n * n))");
    desk.write("class/two/hw_101.sh", "exit 1")
        .write("class/two/.DS_Store", "")
        .write("roster.csv", "name\ntwo\nthree\n하나\n");
    desk.zip("class", "download/", "class.zip");
    for flags in [
        "--submissions class -j 1",
        "--submissions class.zip -j 5 --no-cache",
    ] {
        let ran = desk
            .run(&format!("grade --format json --roster roster.csv {flags}"))
            .exits(0);
        let expected = [
            "three double MISSING 0.0",
            "three echo MISSING 0.0",
            "two double MISSING 0.0",
            "two echo RE 0.0",
            "하나 double WA 25.0",
            "하나 echo AC 100.0",
        ];
        assert_eq!(marks(&ran), expected);
    }
}

#[test]
fn a_canvas_download_keeps_ids_and_late_marks() {
    let desk = course();
    desk.write("class/studentone_LATE_1234_56789_echo-1.sh", "cat")
        .write("class/studenttwo_1235_56790_echo.sh", "cat");
    let results = desk
        .run("grade cases/echo --submissions class --format json")
        .exits(0)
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
fn doubt_and_damage_touch_one_student_and_are_never_a_zero() {
    let desk = course();
    desk.write("class/fine/echo.sh", "cat")
        .write("class/fine/essay.sh", "")
        .write("class/broken/work.zip", "not a zip");
    desk.write("class/twice/echo.sh", "cat")
        .write("class/twice/echo_final.py", "print(1)");
    desk.run("grade --submissions class --dry-run")
        .exits(0)
        .says("undecided")
        .says("unmatched: fine/essay.sh");
    assert!(
        files_under(&desk.path(".cache")).is_empty(),
        "a dry run judged something"
    );
    let marks = marks(
        &desk
            .run("grade --submissions class --format json")
            .exits(3)
            .says("essay.sh"),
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
fn work_in_a_build_folder_is_never_dropped_in_silence() {
    let desk = course();
    desk.write("cases/double/problem.toml", "aliases = ['target']")
        .write("class/a/target/main.py", "")
        .write("class/b/out/echo.py", "");
    desk.zip("class", "", "class.zip");
    for download in ["class", "class.zip"] {
        desk.run(&format!("grade --submissions {download} --dry-run"))
            .says("double: a/target/main.py")
            .says("unmatched: b/out");
    }
}

/// Students whose programs note each run, which they can do only without the sandbox.
fn counting(desk: &Desk, student: &str, pause: &str) {
    desk.write(
        &format!("class/{student}.sh"),
        format!(
            "read n; echo {student}$n >> {}; {pause} echo $n",
            desk.path("runs").display()
        ),
    );
}

const COUNTED: &str = "grade cases/echo --submissions class --format json --no-sandbox -j 1";

#[test]
fn only_what_changed_is_graded_again() {
    let desk = course();
    let regraded = |flags: &str| {
        desk.write("runs", "").run(&format!("{COUNTED} {flags}"));
        desk.read("runs")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    counting(&desk, "a", "");
    assert_eq!(regraded(""), "a1 a2 a3 a4");
    assert_eq!(regraded(""), "");
    counting(&desk, "b", "");
    assert_eq!(regraded(""), "b1 b2 b3 b4");
    desk.write("cases/echo/3.out", "corrected");
    assert_eq!(regraded(""), "a3 b3");
    desk.script("check", "exit 3");
    for flags in [
        "--time-limit 3",
        "--compare tokens",
        "--no-cache",
        "--checker check",
        "--checker check",
    ] {
        assert_eq!(regraded(flags).split(' ').count(), 8, "{flags}");
    }
    desk.write("runs", "")
        .run("run cases/echo --no-sandbox -s class/a.sh");
    assert_eq!(desk.read("runs").lines().count(), 4);
}

#[test]
fn a_killed_run_resumes() {
    let desk = course();
    counting(&desk, "a", "");
    counting(
        &desk,
        "b",
        &format!("[ -e {} ] || sleep 50;", desk.path("go-on").display()),
    );
    let command = format!("{COUNTED} --time-limit 60");
    let mut first = desk.write("runs", "").command(&command).spawn().unwrap();
    wait_until("the second student runs", || {
        desk.read("runs").contains("b1")
    });
    first.kill().unwrap();
    first.wait().unwrap();
    wait_until("its files are gone", || desk.is_tidy());
    let ran = desk
        .write("go-on", "")
        .write("runs", "")
        .run(&command)
        .exits(0);
    assert_eq!(marks(&ran), ["a echo AC 100.0", "b echo AC 100.0"]);
    assert_eq!(desk.read("runs"), "b1\nb2\nb3\nb4\n");
}

#[test]
fn a_case_that_everybody_fails_is_suspected() {
    let desk = course();
    desk.write("cases/echo/2.out", "typo")
        .write("class/a.sh", "cat")
        .write("class/b.sh", "head -1");
    desk.run("grade cases/echo --submissions class")
        .exits(0)
        .says("everybody fails 2;");
}

#[test]
fn students_see_only_their_own_results_and_nothing_of_hidden_cases() {
    let desk = course();
    let groups = "[[group]]\nname = 'open'\ncases = ['[123]']\n[[group]]\nname = 'closed'\ncases = ['4']\nhidden = true\n";
    desk.write("cases/echo/problem.toml", format!("{SHELL}{groups}"))
        .write("cases/echo/4.in", "classified")
        .write("cases/echo/4.out", "restricted");
    desk.write("class/leaky.sh", "read n; echo $n >&2; echo ${n}x")
        .write("class/someone-else.sh", "cat");
    desk.run("grade cases/echo --submissions class --feedback pages --report all.html")
        .exits(0);
    let gradescope = desk
        .run("run cases/echo -s class/leaky.sh --format gradescope")
        .stdout;
    assert!(desk.read("all.html").contains("classified"));
    for text in [desk.read("pages/leaky.html"), gradescope] {
        assert!(text.contains("line 1, column 2"), "{text}");
        assert!(
            ["classified", "restricted", "someone-else"]
                .iter()
                .all(|secret| !text.contains(secret)),
            "{text}"
        );
    }
    desk.run("grade cases/echo --submissions class --format gradescope")
        .exits(2)
        .says("one submission");
}

#[test]
fn names_and_output_stay_text() {
    let desk = course();
    desk.write(
        "class/=1+1/echo.sh",
        "printf '<script>alert(1)</script>\\033[2J\\0' | tee /dev/stderr",
    )
    .write("class/<b>/echo.sh", "cat");
    desk.run(
        "grade cases/echo --submissions class --report r.csv --report r.xml --report r.html -v",
    )
    .exits(0)
    .never_says("\x1b");
    assert!(desk.read("r.csv").starts_with('\u{feff}') && desk.read("r.csv").contains("'=1+1"));
    assert!(!desk.read("r.html").contains("<script>alert"));
    let xml = desk.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .count(),
        8
    );
}
