//! An export works without the teacher's machine, and warns about what it cannot bring along.

use crate::support::{TestDir, require_root, require_tools};

const MAIN: &str =
    "public class Main { public static void main(String[] a) { System.out.println(U.one()); } }";

/// Creates the problem `hw`, whose commands name a jar in `folder` by its absolute path.
fn problem_with_jar(folder: &str) -> TestDir {
    let dir = TestDir::with_files(&[
        (
            "U.java",
            "public class U { public static int one() { return 1; } }",
        ),
        ("hw/1.in", ""),
        ("hw/1.out", "1"),
    ]);
    dir.run_command(&mut dir.command_for("javac", "-d classes U.java"))
        .assert_exit(0);
    let jar = format!("{folder}/u.jar");
    dir.write(&jar, "").zip("classes", "", &jar);
    let jar = dir.path(&jar).display().to_string();
    let manifest = format!(
        "limits.time = '10s'\nsubmission.languages = ['java']\n\
         [languages.java]\nreadable = ['../{folder}']\nflags = ['-cp', '{jar}']\n\
         run = ['java', '-Xmx64m', '-XX:+UseSerialGC', '-cp', '{{dir}}/classes:{jar}', '{{class}}']"
    );
    dir.write("hw/problem.toml", manifest);
    dir
}

#[test]
fn a_handout_brings_the_jar_that_its_commands_name() {
    require_tools!("javac");
    for folder in ["hw/lib", "our jars"] {
        let teacher = problem_with_jar(folder);
        let student = TestDir::with_files(&[("work/Main.java", MAIN)]);
        let handout = student.path("hw");
        teacher
            .run(&format!("export hw --for students --to {handout:?}"))
            .assert_exit(0);
        let manifest = student.read("hw/problem.toml");
        let home = teacher.path("").display().to_string();
        assert!(!manifest.contains(&home), "{manifest}");
        drop(teacher);
        student.judge("hw -s work/Main.java").assert_verdict("AC");
    }
}

#[test]
fn an_upload_on_gradescope_can_read_the_jar_and_not_the_answer() {
    require_root!();
    require_tools!("javac");
    let (teacher, image) = (problem_with_jar("jars"), TestDir::new());
    image.chmod("", 0o755).chmod(".tmp", 0o1777);
    let source = image.path("source");
    teacher
        .run(&format!("export hw --for gradescope --to {source:?}"))
        .assert_exit(0);
    drop(teacher);
    let answer = source.join("problems/hw/1.out");
    assert!(answer.exists());
    let unless_open = format!("if (!new java.io.File({answer:?}).canRead()) System");
    image.write("submission/Main.java", MAIN.replace("System", &unless_open));
    let out = image.run_command(&mut image.command_for("bash", "source/run_autograder"));
    let results: serde_json::Value =
        serde_json::from_str(&image.read("results/results.json")).unwrap();
    assert_eq!(results["score"], 100.0, "{results:#}\n{out}");
}

#[test]
fn a_folder_that_is_not_exported_gets_a_warning() {
    let dir = TestDir::with_files(&[
        (
            "course/hw/problem.toml",
            "languages.c.include = ['../../far']",
        ),
        ("course/hw/1.in", ""),
        ("course/hw/1.out", "1"),
        ("far/a.h", ""),
    ]);
    dir.run("export course/hw --for students --to out")
        .assert_exit(0)
        .assert_contains("far, which is not exported");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn an_autograder_that_allows_javascript_warns_about_its_old_node() {
    let dir = TestDir::with_case("1", "1");
    dir.run("export --for gradescope --to any")
        .assert_exit(0)
        .assert_contains("has Node 12");
    dir.write("cases/problem.toml", "submission.languages = ['c']");
    dir.run("export --for gradescope --to only-c")
        .assert_exit(0)
        .assert_not_contains("Node");
}
