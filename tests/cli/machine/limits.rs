//! Limits that minejudge inherits from the teacher's shell.

use crate::supervisor::{has_sandbox, isolation_flag};
use crate::support::{BINARY, Desk, Ran, SUM_C, is_root, needs};
use std::os::unix::process::CommandExt;

const GRADE: &str = "grade --submissions class --format json -j 1";

/// As an ordinary user, whom every limit binds. `ulimit` takes sizes in KiB, and files in blocks.
pub fn under(desk: &Desk, ulimit: &str, arguments: &str) -> std::process::Command {
    if !desk.has("minejudge") {
        // A copy, because an ordinary user may not reach the build folder.
        desk.execute(desk.program("cp", "").args([BINARY, "minejudge"]))
            .exits(0);
    }
    let mut command = desk.program("bash", "-c");
    let flag = if arguments == "doctor" {
        ""
    } else {
        isolation_flag()
    };
    command.arg(format!(
        "ulimit {ulimit} && exec ./minejudge {arguments}{flag}"
    ));
    if is_root() {
        // An ID of its own, since processes are counted for each user.
        let user = 1_000_000
            + std::os::unix::fs::MetadataExt::ino(&desk.path("").metadata().unwrap()) as u32
                % 1_000_000;
        command.uid(user).gid(user).env("PATH", "/usr/bin:/bin");
    }
    command
}

fn grade_under(desk: &Desk, ulimit: &str) -> Ran {
    desk.execute(&mut under(desk, ulimit, GRADE))
}

const NO_LIMIT: &str = "-c 0";

#[test]
fn a_hard_limit_gives_je_that_names_it_and_a_soft_one_is_lifted() {
    needs!("gcc");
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
        let desk = Desk::with_case("", "1");
        let deep = "int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) * pad[0] : 1; }";
        let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>";
        desk.write(
            "class/a.c",
            format!("{headers}\n{deep}\nint main(void) {{ {body} }}"),
        );
        let named = format!("ulimit {}", &limit[..2]);
        let ran = grade_under(&desk, limit).is("JE").scores(None);
        assert!(
            ran.result()["message"].as_str().unwrap().contains(&named),
            "{ran}"
        );
        assert!(
            ran.stderr.contains(&named),
            "no warning before judging\n{ran}"
        );
        grade_under(&desk, &format!("-S {limit}"))
            .is("AC")
            .never_says("ulimit");
    }
}

#[test]
fn a_refusal_that_the_program_survives_is_no_wrong_answer() {
    needs!("gcc");
    let thread = "pthread_t t; made += !pthread_create(&t, 0, wait_long, 0);";
    for (limit, count, attempt) in [
        ("-v 500000", 1, thread),
        ("-v 2000000", 8, thread),
        ("-n 100", 150, "made += !!fopen(\"/dev/null\", \"r\");"),
    ] {
        let desk = Desk::with_case("", count.to_string());
        desk.write(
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
        let ran = grade_under(&desk, limit).is("JE");
        let message = ran.result()["message"].to_string();
        assert!(message.contains(&limit[..2]), "{ran}");
        grade_under(&desk, NO_LIMIT).is("AC");
    }
}

#[test]
fn what_a_low_limit_cannot_explain_keeps_its_verdict() {
    needs!("gcc");
    let desk = Desk::with_case("1 2", "3");
    desk.write("class/a.c", SUM_C)
        .write("class/b.c", SUM_C.replace("a + b", "a - b"))
        .write("class/c.c", "int main(void) { return 3; }");
    // Only the sandbox sees that a program started no threads, whose stacks need more room.
    let room = if has_sandbox() {
        "-v 2000000"
    } else {
        "-v 80000000"
    };
    for limit in ["-s 8192", room] {
        let _ = std::fs::remove_dir_all(desk.path(".cache/minejudge"));
        let ran = grade_under(&desk, limit).exits(0);
        assert_eq!(ran.each("verdict"), "AC WA RE");
    }
}

#[test]
fn too_few_processes_are_no_compile_error_even_after_one_that_was() {
    needs!("gcc");
    let desk = Desk::with_case("1 2", "3");
    desk.write("class/a.c", "oops");
    assert_eq!(grade_under(&desk, NO_LIMIT).result()["verdict"], "CE");
    desk.write("class/a.c", SUM_C);
    // Each of these runs out at another step: a worker, a helper, the compiler and its assembler.
    for count in [1, 2, 3, 5] {
        grade_under(&desk, &format!("-u {count}"))
            .exits(3)
            .never_says("\"CE\"");
    }
    grade_under(&desk, NO_LIMIT).is("AC");
}

#[test]
fn doctor_shows_what_the_machine_grants() {
    let desk = Desk::new();
    let ran = desk.execute(&mut under(&desk, "-s 8192", "doctor"));
    let row = ran.stdout.lines().find(|line| line.contains("ulimit -s"));
    assert_eq!(
        row.unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        "LOW stack (ulimit -s) 8 MiB"
    );
}
