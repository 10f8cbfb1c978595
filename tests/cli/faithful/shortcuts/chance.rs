//! The same program gets the same mark on every run.

use super::{grade, verdicts};
use crate::supervisor::require_sandbox;
use crate::support::{BINARY, TestDir, report_skipped, require_tools};
use serde_json::Value;
use std::collections::HashSet;

/// Returns how many different outputs a program prints on eight cases with the same input.
fn count_outputs(name: &str, source: &str, config: &str, flags: &str) -> usize {
    let dir = TestDir::with_files(&[(name, source), ("cases/problem.toml", config)]);
    for case in 0..8 {
        dir.write(&format!("cases/{case}.in"), "")
            .write(&format!("cases/{case}.out"), "never");
    }
    let out = dir.judge(&format!("-s {name} --no-diagnose {flags}"));
    let behaviours = out.assert_verdict("WA").case_values("behaviour");
    HashSet::<&str>::from_iter(behaviours.split(' ')).len()
}

/// Returns whether this system lets `command` run, and reports a skipped test if it does not.
fn system_allows(program: &str, arguments: &str) -> bool {
    let dir = TestDir::new();
    let is_allowed = dir
        .run_command(&mut dir.command_for(program, arguments))
        .code
        == Some(0);
    if !is_allowed {
        report_skipped(&format!("this system refuses `{program} {arguments}`"));
    }
    is_allowed
}

#[test]
fn a_program_has_the_same_addresses_on_every_run() {
    require_tools!("gcc", "setarch");
    if !system_allows("setarch", "-R true") {
        return;
    }
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
                  int main(void) { int n; printf(\"%p %p %p\", &n, malloc(1), main); }";
    for flags in ["-j 12", "--no-sandbox"] {
        assert_eq!(count_outputs("a.c", source, "", flags), 1, "{flags}");
    }
}

#[test]
fn python_orders_a_set_the_same_way_unless_the_problem_sets_the_seed() {
    require_tools!("python3");
    let source = "print(set('abcdefghijklmnop'))";
    let count = |env: &str| {
        count_outputs(
            "a.py",
            source,
            &format!("[languages.python]\nenv = ['{env}']"),
            "",
        )
    };
    assert_eq!(count("OTHER=1"), 1);
    assert!(count("PYTHONHASHSEED=random") > 1);
}

/// Returns a program that adds up its input, with this declaration of `sum` and this output.
fn sum_program(declaration: &str, output: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n{declaration}; float x;\n\
         while (scanf(\"%f\", &x) == 1) sum += x;\nprintf(\"%.0f\\n\", {output});\n}}\n"
    )
}

/// Returns whether GCC can fill uninitialised variables, as it can from version 12.
fn gcc_can_fill() -> bool {
    system_allows(
        "gcc",
        "-ftrivial-auto-var-init=zero -fsyntax-only -xc /dev/null",
    )
}

#[test]
fn an_uninitialised_variable_is_reported_only_if_a_run_confirms_the_warning() {
    require_tools!("gcc");
    if !gcc_can_fill() {
        return;
    }
    let dir = TestDir::with_case("1 2", "3");
    // The first program passes whatever `sum` starts with, unless that is exactly what the
    // compiler's pattern fills it with. So no verdict here depends on this machine's memory.
    let lucky = "sum < -1.69e38f && sum > -1.7e38f ? 0.0 : 3.0";
    let harmless = sum_program("float sum", "3.0 + (sum == 12345)");
    dir.write("class/a.c", sum_program("float sum", lucky))
        .write(
            "class/b.c",
            sum_program("float sum", "sum == 12345 ? 0.0 : sum + 0.0 * x - 1e9"),
        )
        .write("class/c.c", harmless)
        .write("class/d.c", sum_program("float sum = 1", "sum"));
    for config in ["", "[languages.c]\nflags = '-O0'"] {
        dir.write("cases/problem.toml", config);
        // The second run takes everything from the cache.
        for _ in 0..2 {
            let out = grade(&dir, "");
            assert_eq!(verdicts(&out), "AC WA AC WA", "{out}");
            let results = out.results();
            let causes = Vec::from_iter(results.iter().map(|r| &r["cases"][0]["cause"]));
            assert_eq!(causes[1], "uninitialised", "{out}");
            assert_eq!([causes[0], causes[2], causes[3]], [&Value::Null; 3]);
            let note = results[0]["notes"].to_string();
            assert!(note.contains("may read `sum`"), "{out}");
            let warning = out.stderr.lines().find(|line| line.contains("by chance"));
            assert!(
                warning
                    .is_some_and(|line| line.contains("machine: a (a.c:")
                        && line.matches(".c:").count() == 1),
                "{out}"
            );
        }
    }
    grade(&dir, "--no-diagnose").assert_not_contains("uninitialised");
}

#[test]
fn doctor_passes_in_a_new_pid_namespace() {
    require_sandbox!();
    require_tools!("unshare");
    if system_allows("unshare", "-pf --mount-proc true") {
        let dir = TestDir::new();
        let mut command = dir.command_for("unshare", "-pf --mount-proc");
        dir.run_command(command.args([BINARY, "doctor"]))
            .assert_exit(0);
    }
}
