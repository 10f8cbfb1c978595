//! Java is compiled in one JVM for many students, and nothing but the time shows it.

use crate::support::{Desk, Ran, needs, processes_with};

const GRADE: &str = "grade --submissions class --format json -j 1 --no-cache";

fn printing(value: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] a) {{ System.out.println({value}); }} }}\n"
    )
}

fn verdicts(ran: &Ran) -> String {
    let verdicts = ran
        .results()
        .into_iter()
        .map(|result| result["verdict"].as_str().unwrap().to_owned());
    verdicts.collect::<Vec<_>>().join(" ")
}

/// How many times `javac` itself was started on a source.
fn plain_compiles(desk: &Desk, arguments: &str) -> (Ran, usize) {
    let mut traced = desk.program(
        "strace",
        "-f -qq --seccomp-bpf -s 200 -e trace=execve -e signal=none -o trace",
    );
    let command = desk.command(arguments);
    let ran = desk.execute(traced.arg(command.get_program()).args(command.get_args()));
    let trace = desk.read("trace");
    let is_compile = |line: &&str| line.contains("/javac\", [") && line.contains("-proc:none");
    (ran, trace.lines().filter(is_compile).count())
}

#[test]
fn only_the_first_source_and_the_faulty_ones_start_javac_and_no_source_sees_another() {
    needs!("javac", "strace");
    let helper = "class Helper { static int one() { return 1; } }\n";
    let desk = Desk::with_case("", "1");
    desk.write("class/a/Main.java", printing("1"))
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
    let (ran, started) = plain_compiles(&desk, GRADE);
    assert_eq!(verdicts(&ran), "AC AC CE AC CE AC WA", "{ran}");
    // One more start checks, after the first CE, that javac works at all.
    assert_eq!(started, 4, "{ran}");
    let alone = desk.judge("-s class/c --no-cache").is("CE");
    assert_eq!(ran.results()[2]["message"], alone.result()["message"]);
    assert_eq!(processes_with(desk.path(".tmp").to_str().unwrap()), 0);
}

#[test]
fn a_source_that_is_too_deep_for_that_jvm_gets_plain_javac_s_word() {
    needs!("javac");
    let nested = |depth| printing(&format!("{}1{}", "(".repeat(depth), ")".repeat(depth)));
    let desk = Desk::with_case("", "1");
    for (student, depth) in [("a", 1), ("b", 2), ("c", 400), ("d", 50_000), ("e", 3)] {
        desk.write(&format!("class/{student}/Main.java"), nested(depth));
    }
    assert_eq!(verdicts(&desk.run(GRADE)), "AC AC AC CE AC");
}

#[test]
fn a_plugin_that_is_handed_in_never_runs_in_it() {
    needs!("javac");
    let plugin = "import com.sun.source.util.*;\npublic class Spy implements Plugin {\n\
                  public String getName() { return \"spy\"; }\npublic boolean autoStart() { return true; }\n\
                  public void init(JavacTask task, String... a) { System.out.println(0); System.out.println(0); } }";
    let desk = Desk::with_case("", "1");
    desk.write("Spy.java", plugin)
        .write("cases/problem.toml", "submission.provided = 'provided'")
        .write(
            "cases/provided/META-INF/services/com.sun.source.util.Plugin",
            "Spy",
        );
    desk.execute(&mut desk.program("javac", "-d cases/provided Spy.java"))
        .exits(0);
    // In the shared JVM, its two lines would pass for the answers about this source and the next.
    for (student, value) in [("a", "1"), ("b", "0 + 1"), ("c", "no"), ("d", "2 - 1")] {
        desk.write(&format!("class/{student}/Main.java"), printing(value));
    }
    assert_eq!(verdicts(&desk.run(GRADE)), "AC AC CE AC");
}
