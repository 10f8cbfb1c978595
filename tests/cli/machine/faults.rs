//! Grading while the CPU is loaded, or while processes are paused or killed.

use super::fault_injection::{CpuLoad, descendants, find_descendant, pin_to_one_core, send_signal};
use crate::supervisor::has_sandbox;
use crate::support::{RunOutput, TestDir, require_tools, wait_until};
use rustix::process::Signal;
use std::thread::sleep;
use std::time::Duration;

const GRADE: &str = "grade --submissions class --format json -j 1";

/// Creates a class with one submission, and one case whose answer is `1`.
fn class_with_one_student(name: &str, source: &str) -> TestDir {
    let dir = TestDir::with_case("", "1");
    dir.write(&format!("class/{name}"), source);
    dir
}

fn c_program(body: &str) -> String {
    let headers = ["pthread", "stdio", "time", "unistd"].map(|h| format!("#include <{h}.h>\n"));
    let spin = "void *spin(void *ms) { clock_t end = clock() + (long) ms * 1000; while (clock() < end) {} return 0; }";
    format!("{}{spin}\nint main(void) {{ {body} }}", headers.concat())
}

#[test]
fn time_spent_waiting_for_a_core_is_not_counted_in_any_thread() {
    require_tools!("gcc", "javac");
    let sequential_threads = "for (int i = 0; i < 100; i++) { pthread_t t; pthread_create(&t, 0, spin, (void *) 3); pthread_join(t, 0); } puts(\"1\");";
    let java = "class A { public static void main(String[] a) throws Exception { for (int i = 0; i < 20; i++) {
        Thread t = new Thread(() -> { for (int k = 0; k < 10_000_000; k++) sink++; }); t.start(); t.join(); }
        System.out.println(1); } static long sink; }";
    let dir = TestDir::with_case("", "1");
    dir.write("a.c", c_program(sequential_threads))
        .write("A.java", java);
    for flags in ["-s a.c --time-limit 500ms", "-s A.java --time-limit 1"] {
        dir.judge(flags).assert_verdict("AC");
        let _load = CpuLoad::start(9);
        let mut command = dir.command(&format!("run --format json {flags}"));
        dir.run_command(pin_to_one_core(&mut command))
            .assert_verdict("AC");
    }
}

#[test]
fn pausing_the_harness_or_the_program_does_not_cause_tle() {
    require_tools!("gcc");
    let prints_much = "usleep(300000); for (int i = 0; i < 1000000; i++) { puts(\"1\"); if (i % 4 == 0) fputs(\"x\", stderr); }";
    let dir = class_with_one_student(
        "a.c",
        &c_program(&format!("setvbuf(stderr, 0, _IOFBF, 4096); {prints_much}")),
    );
    dir.write("cases/1.out", "1\n".repeat(1_000_000));
    let flags = "--time-limit 250ms --no-cache";
    // If the first pause causes a retry, the second pause happens during that retry.
    grade_with_pauses(&dir, flags, PauseTarget::Harness, 2).assert_verdict("AC");
    if has_sandbox() {
        grade_with_pauses(&dir, flags, PauseTarget::Program, 2).assert_verdict("AC");
    }
}

#[test]
fn without_the_sandbox_a_paused_program_is_retried_and_its_tle_is_not_cached() {
    require_tools!("gcc");
    let dir = class_with_one_student("a.c", &c_program("usleep(700000); puts(\"1\");"));
    let flags = "--time-limit 250ms --no-sandbox";
    grade_with_pauses(
        &dir,
        &format!("{flags} --no-cache"),
        PauseTarget::Program,
        1,
    )
    .assert_verdict("AC");
    let out = grade_with_pauses(&dir, flags, PauseTarget::Program, 2).assert_exit(0);
    assert_eq!(out.case_values("verdict"), "TLE");
    dir.run(&format!("{GRADE} {flags}")).assert_verdict("AC");
}

enum PauseTarget {
    Harness,
    Program,
}

/// Grades with a pause of 2 s in each of the program's first `times` runs.
fn grade_with_pauses(dir: &TestDir, flags: &str, who: PauseTarget, times: usize) -> RunOutput {
    grade_with_fault(dir, flags, "program", times, |harness, program| {
        let target = match who {
            PauseTarget::Harness => harness,
            PauseTarget::Program => program,
        };
        send_signal(target, Signal::STOP);
        sleep(Duration::from_secs(2));
        send_signal(target, Signal::CONT);
    })
}

/// Grades, and sends `signal` to each process called `name`, for at most `times` processes.
fn grade_with_signal(
    dir: &TestDir,
    flags: &str,
    name: &str,
    signal: Signal,
    times: usize,
) -> RunOutput {
    grade_with_fault(dir, flags, name, times, |_, pid| send_signal(pid, signal))
}

/// Grades, and calls `inject` for each process called `name`, for at most `times` processes.
/// `inject` gets the process IDs of minejudge and of that process.
fn grade_with_fault(
    dir: &TestDir,
    flags: &str,
    name: &str,
    times: usize,
    inject: impl Fn(i32, i32),
) -> RunOutput {
    let mut harness = dir.command(&format!("{GRADE} {flags}")).spawn().unwrap();
    let mut seen = Vec::new();
    while harness.try_wait().unwrap().is_none() {
        if let Some(pid) =
            find_descendant(&harness, name).filter(|pid| seen.len() < times && !seen.contains(pid))
        {
            inject(harness.id() as i32, pid);
            seen.push(pid);
        }
        sleep(Duration::from_millis(2));
    }
    assert!(!seen.is_empty(), "no {name} was seen");
    dir.wait_for(harness)
}

#[test]
fn a_program_killed_from_outside_is_retried_and_its_je_is_not_cached() {
    require_tools!("gcc");
    let dir = class_with_one_student("a.c", &c_program("usleep(700000); puts(\"1\");"));
    for flags in ["--no-cache", "--no-cache --no-sandbox"] {
        grade_with_signal(&dir, flags, "program", Signal::KILL, 1).assert_verdict("AC");
    }
    // Only with the sandbox can minejudge tell that the signal came from outside the program.
    if !has_sandbox() {
        let out = grade_with_signal(&dir, "", "program", Signal::KILL, usize::MAX).assert_exit(0);
        assert_eq!(out.case_values("verdict"), "RE");
        dir.run(GRADE).assert_verdict("AC");
        return;
    }
    for signal in [Signal::KILL, Signal::TERM] {
        let out = grade_with_signal(&dir, "", "program", signal, usize::MAX);
        let out = out
            .assert_verdict("JE")
            .assert_score(None)
            .assert_contains("killed from outside");
        assert_eq!(out.first_result()["fault"], "machine");
    }
    dir.run(GRADE).assert_verdict("AC");
}

#[test]
fn a_killed_compiler_or_checker_is_retried_or_gives_je() {
    require_tools!("g++");
    let source = "#include <iostream>\n#include <regex>\nint main() { std::cout << 1; }";
    let dir = class_with_one_student("a.cpp", source);
    grade_with_signal(&dir, "", "cc1plus", Signal::KILL, usize::MAX).assert_verdict("JE");
    grade_with_signal(&dir, "", "g++", Signal::KILL, 1).assert_verdict("AC");
    dir.write_script("check", "sleep 0.7");
    for flags in ["--checker check", "--checker check --no-sandbox"] {
        grade_with_signal(
            &dir,
            &format!("{flags} --refresh"),
            "main.bin",
            Signal::KILL,
            1,
        )
        .assert_verdict("AC");
    }
}

#[test]
fn a_killed_supervisor_is_replaced() {
    require_tools!("gcc");
    let dir = class_with_one_student("a.c", &c_program("usleep(700000); puts(\"1\");"));
    let harness = dir.command(GRADE).spawn().unwrap();
    wait_until("the program runs", || {
        find_descendant(&harness, "program").is_some()
    });
    for (pid, _) in descendants(&harness) {
        send_signal(pid, Signal::KILL);
    }
    dir.wait_for(harness).assert_verdict("AC");
}
