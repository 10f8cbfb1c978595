//! Limits that minejudge inherits from the teacher's shell.

use crate::supervisor::{has_sandbox, isolation_flag};
use crate::support::{BINARY, RunOutput, SUM_C, TestDir, is_root, require_tools};
use std::os::unix::process::CommandExt;

const GRADE: &str = "grade --submissions class --format json -j 1";

/// Prepares minejudge to run under `ulimit`, as an ordinary user, because some limits do not apply
/// to root. `ulimit` takes memory sizes in KiB and file sizes in blocks.
pub fn command_with_ulimit(dir: &TestDir, ulimit: &str, arguments: &str) -> std::process::Command {
    if !dir.exists("minejudge") {
        // Run a copy, because an ordinary user may not be able to read the build directory.
        dir.run_command(dir.command_for("cp", "").args([BINARY, "minejudge"]))
            .assert_exit(0);
    }
    let mut command = dir.command_for("bash", "-c");
    let flag = if arguments == "doctor" {
        ""
    } else {
        isolation_flag()
    };
    command.arg(format!(
        "ulimit {ulimit} && exec ./minejudge {arguments}{flag}"
    ));
    if is_root() {
        // Each test uses its own user ID, because the process limit is counted per user.
        let user = 1_000_000
            + std::os::unix::fs::MetadataExt::ino(&dir.path("").metadata().unwrap()) as u32
                % 1_000_000;
        command.uid(user).gid(user).env("PATH", "/usr/bin:/bin");
    }
    command
}

fn grade_with_ulimit(dir: &TestDir, ulimit: &str) -> RunOutput {
    dir.run_command(&mut command_with_ulimit(dir, ulimit, GRADE))
}

const NO_LIMIT: &str = "-c 0";

#[test]
fn a_low_hard_limit_gives_je_that_names_it_and_a_soft_limit_is_raised() {
    require_tools!("gcc");
    for (limit, body) in [
        ("-s 8192", "printf(\"%d\", deep(300000));"),
        (
            "-v 400000",
            "char *volatile p = malloc(420 << 20); p[0] = 1; printf(\"%d\", p[0]);",
        ),
        (
            "-f 1024",
            "for (int i = 0; i < 2000000; i++) putchar(i ? '\\n' : '1');",
        ),
        ("-t 1", "while (clock() < 1200000) {} puts(\"1\");"),
    ] {
        let dir = TestDir::with_case("", "1");
        let deep = "int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) * pad[0] : 1; }";
        let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>";
        dir.write(
            "class/a.c",
            format!("{headers}\n{deep}\nint main(void) {{ {body} }}"),
        );
        let limit_name = format!("ulimit {}", &limit[..2]);
        let out = grade_with_ulimit(&dir, limit)
            .assert_verdict("JE")
            .assert_score(None);
        assert!(
            out.first_result()["message"]
                .as_str()
                .unwrap()
                .contains(&limit_name),
            "{out}"
        );
        assert!(
            out.stderr.contains(&limit_name),
            "no warning before judging\n{out}"
        );
        grade_with_ulimit(&dir, &format!("-S {limit}"))
            .assert_verdict("AC")
            .assert_not_contains("ulimit");
    }
}

#[test]
fn wrong_output_caused_by_an_inherited_limit_is_je() {
    require_tools!("gcc");
    let thread = "pthread_t t; made += !pthread_create(&t, 0, wait_long, 0);";
    for (limit, count, attempt) in [
        ("-v 500000", 1, thread),
        ("-v 2000000", 8, thread),
        ("-n 100", 150, "made += !!fopen(\"/dev/null\", \"r\");"),
    ] {
        let dir = TestDir::with_case("", count.to_string());
        dir.write(
            "class/a.c",
            format!(
                "#include <pthread.h>\n#include <stdio.h>\n#include <unistd.h>
                void *wait_long(void *none) {{ sleep(5); return none; }}
                int main(void) {{
                    int made = 0;
                    for (int i = 0; i < {count}; i++) {{ {attempt} }}
                    printf(\"%d\", made);
                }}"
            ),
        );
        let out = grade_with_ulimit(&dir, limit).assert_verdict("JE");
        let message = out.first_result()["message"].to_string();
        assert!(message.contains(&limit[..2]), "{out}");
        grade_with_ulimit(&dir, NO_LIMIT).assert_verdict("AC");
    }
}

#[test]
fn a_failure_unrelated_to_a_low_limit_keeps_its_verdict() {
    require_tools!("gcc");
    let dir = TestDir::with_case("1 2", "3");
    dir.write("class/a.c", SUM_C)
        .write("class/b.c", SUM_C.replace("a + b", "a - b"))
        .write("class/c.c", "int main(void) { return 3; }");
    // Only with the sandbox can minejudge tell that a program started no threads. Without the
    // sandbox, the limit must leave room for thread stacks.
    let address_space_limit = if has_sandbox() {
        "-v 2000000"
    } else {
        "-v 80000000"
    };
    for limit in ["-s 8192", address_space_limit] {
        let _ = std::fs::remove_dir_all(dir.path(".cache/minejudge"));
        let out = grade_with_ulimit(&dir, limit).assert_exit(0);
        assert_eq!(out.case_values("verdict"), "AC WA RE");
    }
}

#[test]
fn a_low_process_limit_never_gives_ce_even_after_a_real_ce() {
    require_tools!("gcc");
    let dir = TestDir::with_case("1 2", "3");
    dir.write("class/a.c", "oops");
    assert_eq!(
        grade_with_ulimit(&dir, NO_LIMIT).first_result()["verdict"],
        "CE"
    );
    dir.write("class/a.c", SUM_C);
    // Each limit fails at a different step: starting a worker thread, a sandbox helper process, the
    // compiler or the assembler.
    for count in [1, 2, 3, 5] {
        grade_with_ulimit(&dir, &format!("-u {count}"))
            .assert_exit(3)
            .assert_not_contains("\"CE\"");
    }
    grade_with_ulimit(&dir, NO_LIMIT).assert_verdict("AC");
}

#[test]
fn doctor_shows_a_low_inherited_limit() {
    let dir = TestDir::new();
    let out = dir.run_command(&mut command_with_ulimit(&dir, "-s 8192", "doctor"));
    let row = out.stdout.lines().find(|line| line.contains("ulimit -s"));
    assert_eq!(
        row.unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        "LOW stack (ulimit -s) 8 MiB"
    );
}
