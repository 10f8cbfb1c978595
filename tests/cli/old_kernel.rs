//! A kernel without pidfd or Landlock gets the portable supervisor, with no word from the user.

use crate::denial::{deny, on_old_kernel};
use crate::supervisor::needs_sandbox;
use crate::support::{Desk, Ran, needs, processes_with};

fn run(desk: &Desk, arguments: &str) -> Ran {
    desk.execute(on_old_kernel(&mut desk.command(arguments)))
}

#[test]
fn it_gives_every_verdict() {
    needs!("gcc");
    let ways = [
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
    let (desk, mut branches) = (Desk::new(), String::new());
    for (number, (body, _)) in ways.iter().enumerate() {
        desk.write(&format!("cases/{number}.in"), number.to_string())
            .write(&format!("cases/{number}.out"), "a b\n");
        branches += &format!("if (way == '{number}') {{ {body} }}\n");
    }
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    desk.write(
        "a.c",
        format!("{headers}\nint main(void) {{ alarm(60); int way = getchar(); {branches} }}"),
    )
    .write("b.c", "int main(");
    let judge =
        "run --no-sandbox --format json --time-limit 500ms --memory-limit 64 --output-limit 1";
    let ran = run(&desk, &format!("{judge} -s a.c"));
    assert_eq!(
        ran.each("verdict"),
        ways.map(|way| way.1).join(" "),
        "{ran}"
    );
    assert_eq!(ran.result()["isolation"], "none");
    run(&desk, &format!("{judge} -s b.c")).is("CE");
}

#[test]
fn it_holds_a_dialogue_and_leaves_no_process() {
    let sleep = format!("sleep 60.{}7", std::process::id());
    let desk = Desk::with_case("", "");
    desk.script("talk", "echo 4; read answer; [ $answer = 8 ]")
        .script("right", &format!("{sleep} > /dev/null 2>&1 &\nsetsid {sleep} > /dev/null 2>&1 &\nread n; echo $((n * 2))"))
        .script("wrong", "read n; echo $n");
    let judge = "run --no-sandbox --format json --interactor talk";
    run(&desk, &format!("{judge} -s right")).is("AC");
    assert_eq!(processes_with(&sleep), 0);
    run(&desk, &format!("{judge} -s wrong")).is("WA");
}

#[test]
fn it_stops_unless_told_and_doctor_says_what_is_measured_less_well() {
    needs_sandbox!();
    let desk = Desk::with_case("", "1");
    desk.script("go", "echo 1");
    run(&desk, "run -s go")
        .exits(3)
        .says("Landlock")
        .says("--no-sandbox");
    run(&desk, "run --cmd ./go").exits(0);
    run(&desk, "doctor")
        .exits(3)
        .says("Supervisor: portable (the kernel does not offer pidfd_open")
        .says("killed from outside");
    desk.run("doctor").exits(0).says("Supervisor: Linux");
}

#[test]
fn a_seccomp_listener_that_is_taken_points_to_wsl_s_setting() {
    needs_sandbox!();
    let desk = Desk::with_case("", "1");
    let mut command = desk.script("go", "echo 1").command("run -s go");
    deny(&mut command, libc::SYS_seccomp, None, libc::EBUSY);
    desk.execute(&mut command).exits(3).says("networkingMode");
}

#[test]
fn a_g_plus_plus_that_is_clang_gets_a_hint_for_the_header_that_it_lacks() {
    let desk = Desk::with_case("", "1");
    let words = "a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found";
    let compile = format!("compile = ['sh', '-c', \"echo \\\"{words}\\\"; exit 1\"]");
    desk.write("cases/problem.toml", format!("[languages.cpp]\n{compile}"))
        .write("a.cpp", "#include <bits/stdc++.h>\nint main() {}");
    desk.judge("-s a.cpp").is("CE").says("brew install gcc");
}
