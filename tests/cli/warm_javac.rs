//! Java is compiled in one JVM for many students, and nothing but the time shows it.

use crate::support::{RunOutput, TestDir, count_processes_with, require_tools};

const GRADE: &str = "grade --submissions class --format json -j 1 --no-cache";

fn printing(value: &str) -> String {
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

/// How many times `javac` itself was started on a source.
fn plain_compiles(dir: &TestDir, arguments: &str) -> (RunOutput, usize) {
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
fn only_the_first_source_and_the_faulty_ones_start_javac_and_no_source_sees_another() {
    require_tools!("javac", "strace");
    let helper = "class Helper { static int one() { return 1; } }\n";
    let dir = TestDir::with_case("", "1");
    dir.write("class/a/Main.java", printing("1"))
        .write("class/b/Main.java", printing("Helper.one()"))
        .write("class/b/Helper.java", helper)
        .write("class/c/Main.java", printing("Helper.one()"))
        .write("class/d/Main.java", printing("Helper.one()") + helper)
        .write("class/e/Main.java", printing("Helper.one() + 0"))
        .write(
            "class/f/지뢰.java",
            format!("package a.b;\n{}", printing("\"한\".length()")),
        )
        .write("class/g/Main.java", printing("2"));
    let (out, started) = plain_compiles(&dir, GRADE);
    assert_eq!(verdicts(&out), "AC AC CE AC CE AC WA", "{out}");
    // One more start checks, after the first CE, that javac works at all.
    assert_eq!(started, 4, "{out}");
    let alone = dir.judge("-s class/c --no-cache").assert_verdict("CE");
    assert_eq!(out.results()[2]["message"], alone.first_result()["message"]);
    assert_eq!(count_processes_with(dir.path(".tmp").to_str().unwrap()), 0);
}

#[test]
fn a_source_that_is_too_deep_for_that_jvm_gets_plain_javac_s_word() {
    require_tools!("javac");
    let nested = |depth| printing(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    let dir = TestDir::with_case("", "1");
    for (student, depth) in [("a", 1), ("b", 2), ("c", 400), ("d", 50_000), ("e", 3)] {
        dir.write(&format!("class/{student}/Main.java"), nested(depth));
    }
    assert_eq!(verdicts(&dir.run(GRADE)), "AC AC AC CE AC");
}

#[test]
fn a_plugin_that_is_handed_in_never_runs_in_it() {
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
    // In the shared JVM, its two lines would pass for the answers about this source and the next.
    for (student, value) in [("a", "1"), ("b", "0 + 1"), ("c", "no"), ("d", "2 - 1")] {
        dir.write(&format!("class/{student}/Main.java"), printing(value));
    }
    assert_eq!(verdicts(&dir.run(GRADE)), "AC AC CE AC");
}
