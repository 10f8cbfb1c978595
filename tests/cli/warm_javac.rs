//! One JVM compiles Java for many students. That saves time, and must not change any result.

use crate::support::{RunOutput, TestDir, count_processes_with, require_tools};

const GRADE: &str = "grade --submissions class --format json -j 1 --no-cache";

fn java_program_printing(value: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] a) {{ System.out.println({value}); }} }}\n"
    )
}

fn verdicts(out: &RunOutput) -> String {
    let verdicts = out
        .results()
        .into_iter()
        .map(|result| result["verdict"].as_str().unwrap().to_owned());
    verdicts.collect::<Vec<_>>().join(" ")
}

/// Runs minejudge, and returns its output and how many times it started `javac` on a source.
fn run_and_count_javac(dir: &TestDir, arguments: &str) -> (RunOutput, usize) {
    let mut traced = dir.command_for(
        "strace",
        "-f -qq --seccomp-bpf -s 200 -e trace=execve -e signal=none -o trace",
    );
    let command = dir.command(arguments);
    let out = dir.run_command(traced.arg(command.get_program()).args(command.get_args()));
    let trace = dir.read("trace");
    let is_compile = |line: &&str| line.contains("/javac\", [") && line.contains("-proc:none");
    (out, trace.lines().filter(is_compile).count())
}

#[test]
fn javac_starts_only_for_the_first_and_failing_sources_and_sources_stay_separate() {
    require_tools!("javac", "strace");
    let helper = "class Helper { static int one() { return 1; } }\n";
    let dir = TestDir::with_case("", "1");
    dir.write("class/a/Main.java", java_program_printing("1"))
        .write("class/b/Main.java", java_program_printing("Helper.one()"))
        .write("class/b/Helper.java", helper)
        .write("class/c/Main.java", java_program_printing("Helper.one()"))
        .write(
            "class/d/Main.java",
            java_program_printing("Helper.one()") + helper,
        )
        .write(
            "class/e/Main.java",
            java_program_printing("Helper.one() + 0"),
        )
        .write(
            "class/f/지뢰.java",
            format!("package a.b;\n{}", java_program_printing("\"한\".length()")),
        )
        .write("class/g/Main.java", java_program_printing("2"));
    let (out, started) = run_and_count_javac(&dir, GRADE);
    assert_eq!(verdicts(&out), "AC AC CE AC CE AC WA", "{out}");
    // After the first CE, `javac` is started once more to check that it works at all.
    assert_eq!(started, 4, "{out}");
    let alone = dir.judge("-s class/c --no-cache").assert_verdict("CE");
    assert_eq!(out.results()[2]["message"], alone.first_result()["message"]);
    assert_eq!(count_processes_with(dir.path(".tmp").to_str().unwrap()), 0);
}

#[test]
fn a_source_too_deeply_nested_for_the_shared_jvm_falls_back_to_javac() {
    require_tools!("javac");
    let nested =
        |depth| java_program_printing(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    let dir = TestDir::with_case("", "1");
    for (student, depth) in [("a", 1), ("b", 2), ("c", 400), ("d", 50_000), ("e", 3)] {
        dir.write(&format!("class/{student}/Main.java"), nested(depth));
    }
    assert_eq!(verdicts(&dir.run(GRADE)), "AC AC AC CE AC");
}

#[test]
fn a_javac_plugin_never_runs_in_the_shared_jvm() {
    require_tools!("javac");
    let plugin = "import com.sun.source.util.*;\npublic class Spy implements Plugin {\n\
                  public String getName() { return \"spy\"; }\npublic boolean autoStart() { return true; }\n\
                  public void init(JavacTask task, String... a) { System.out.println(0); System.out.println(0); } }";
    let dir = TestDir::with_case("", "1");
    dir.write("Spy.java", plugin)
        .write("cases/problem.toml", "submission.provided = 'provided'")
        .write(
            "cases/provided/META-INF/services/com.sun.source.util.Plugin",
            "Spy",
        );
    dir.run_command(&mut dir.command_for("javac", "-d cases/provided Spy.java"))
        .assert_exit(0);
    // If the plugin ran in the shared JVM, the two lines that it prints would be mistaken for the
    // compile results of this source and the next source.
    for (student, value) in [("a", "1"), ("b", "0 + 1"), ("c", "no"), ("d", "2 - 1")] {
        dir.write(
            &format!("class/{student}/Main.java"),
            java_program_printing(value),
        );
    }
    assert_eq!(verdicts(&dir.run(GRADE)), "AC AC CE AC");
}
