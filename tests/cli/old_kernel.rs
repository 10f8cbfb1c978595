//! On a kernel without pidfd or Landlock, minejudge automatically selects the portable supervisor.

use crate::blocked_syscalls::{block_syscall, on_old_kernel};
use crate::supervisor::require_sandbox;
use crate::support::{RunOutput, TestDir, count_processes_with, require_tools};

fn run(dir: &TestDir, arguments: &str) -> RunOutput {
    dir.run_command(on_old_kernel(&mut dir.command(arguments)))
}

#[test]
fn the_portable_supervisor_gives_every_verdict() {
    require_tools!("gcc");
    let behaviours = [
        ("puts(\"a b\");", "AC"),
        ("puts(\"a  b\");", "PE"),
        ("puts(\"c\");", "WA"),
        ("for (;;) {}", "TLE"),
        ("pause();", "TLE"),
        ("if (!fork()) for (;;) {} pause();", "TLE"),
        (
            "volatile char *p = malloc(90 << 20); for (int i = 0; i < 90 << 20; i += 512) p[i] = 1;",
            "MLE",
        ),
        ("for (int i = 0; i < 1 << 20; i++) puts(\"a b\");", "OLE"),
        ("abort();", "RE"),
    ];
    let (dir, mut branches) = (TestDir::new(), String::new());
    for (number, (body, _)) in behaviours.iter().enumerate() {
        dir.write(&format!("cases/{number}.in"), number.to_string())
            .write(&format!("cases/{number}.out"), "a b\n");
        branches += &format!("if (way == '{number}') {{ {body} }}\n");
    }
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    dir.write(
        "a.c",
        format!("{headers}\nint main(void) {{ alarm(60); int way = getchar(); {branches} }}"),
    )
    .write("b.c", "int main(");
    let judge =
        "run --no-sandbox --format json --time-limit 500ms --memory-limit 64 --output-limit 1";
    let out = run(&dir, &format!("{judge} -s a.c"));
    assert_eq!(
        out.case_values("verdict"),
        behaviours.map(|way| way.1).join(" "),
        "{out}"
    );
    assert_eq!(out.first_result()["isolation"], "none");
    run(&dir, &format!("{judge} -s b.c")).assert_verdict("CE");
}

#[test]
fn the_portable_supervisor_runs_an_interactor_and_leaves_no_process() {
    let sleep = format!("sleep 60.{}7", std::process::id());
    let dir = TestDir::with_case("", "");
    dir.write_script("talk", "echo 4; read answer; [ $answer = 8 ]")
        .write_script("right", &format!("{sleep} > /dev/null 2>&1 &\nsetsid {sleep} > /dev/null 2>&1 &\nread n; echo $((n * 2))"))
        .write_script("wrong", "read n; echo $n");
    let judge = "run --no-sandbox --format json --interactor talk";
    run(&dir, &format!("{judge} -s right")).assert_verdict("AC");
    assert_eq!(count_processes_with(&sleep), 0);
    run(&dir, &format!("{judge} -s wrong")).assert_verdict("WA");
}

#[test]
fn an_old_kernel_needs_no_sandbox_and_doctor_lists_its_limitations() {
    require_sandbox!();
    let dir = TestDir::with_case("", "1");
    dir.write_script("go", "echo 1");
    run(&dir, "run -s go")
        .assert_exit(3)
        .assert_contains("Landlock")
        .assert_contains("--no-sandbox");
    run(&dir, "run --cmd ./go").assert_exit(0);
    run(&dir, "doctor")
        .assert_exit(3)
        .assert_contains("Supervisor: portable (the kernel does not offer pidfd_open")
        .assert_contains("killed from outside");
    dir.run("doctor")
        .assert_exit(0)
        .assert_contains("Supervisor: Linux");
}

#[test]
fn a_busy_seccomp_listener_gets_a_hint_about_wsl() {
    require_sandbox!();
    let dir = TestDir::with_case("", "1");
    let mut command = dir.write_script("go", "echo 1").command("run -s go");
    block_syscall(&mut command, libc::SYS_seccomp, None, libc::EBUSY);
    dir.run_command(&mut command)
        .assert_exit(3)
        .assert_contains("networkingMode");
}

#[test]
fn a_missing_bits_stdcpp_header_gets_a_hint_to_install_gcc() {
    let dir = TestDir::with_case("", "1");
    let message = "a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found";
    let compile = format!("compile = ['sh', '-c', \"echo \\\"{message}\\\"; exit 1\"]");
    dir.write("cases/problem.toml", format!("[languages.cpp]\n{compile}"))
        .write("a.cpp", "#include <bits/stdc++.h>\nint main() {}");
    dir.judge("-s a.cpp")
        .assert_verdict("CE")
        .assert_contains("brew install gcc");
}
