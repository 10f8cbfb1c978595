//! Load, pauses and kills.

use super::disturbances::{Load, descendants, named, on_one_core, send};
use crate::supervisor::has_sandbox;
use crate::support::{Desk, Ran, needs, wait_until};
use rustix::process::Signal;
use std::thread::sleep;
use std::time::Duration;

const GRADE: &str = "grade --submissions class --format json -j 1";

/// The answer to its one case is `1`.
fn class_of_one(name: &str, source: &str) -> Desk {
    let desk = Desk::with_case("", "1");
    desk.write(&format!("class/{name}"), source);
    desk
}

fn c_program(body: &str) -> String {
    let headers = ["pthread", "stdio", "time", "unistd"].map(|h| format!("#include <{h}.h>\n"));
    let spin = "void *spin(void *ms) { clock_t end = clock() + (long) ms * 1000; while (clock() < end) {} return 0; }";
    format!("{}{spin}\nint main(void) {{ {body} }}", headers.concat())
}

#[test]
fn waiting_for_a_core_is_not_the_program_s_time_in_any_thread() {
    needs!("gcc", "javac");
    let in_turn = "for (int i = 0; i < 100; i++) { pthread_t t; pthread_create(&t, 0, spin, (void *) 3); pthread_join(t, 0); } puts(\"1\");";
    let java = "class A { public static void main(String[] a) throws Exception { for (int i = 0; i < 20; i++) {
        Thread t = new Thread(() -> { for (int k = 0; k < 10_000_000; k++) sink++; }); t.start(); t.join(); }
        System.out.println(1); } static long sink; }";
    let desk = Desk::with_case("", "1");
    desk.write("a.c", c_program(in_turn)).write("A.java", java);
    for flags in ["-s a.c --time-limit 500ms", "-s A.java --time-limit 1"] {
        desk.judge(flags).is("AC");
        let _load = Load::of(9);
        let mut command = desk.command(&format!("run --format json {flags}"));
        desk.execute(on_one_core(&mut command)).is("AC");
    }
}

#[test]
fn a_pause_of_the_harness_or_of_the_program_costs_the_program_nothing() {
    needs!("gcc");
    let talkative = "usleep(300000); for (int i = 0; i < 1000000; i++) { puts(\"1\"); if (i % 4 == 0) fputs(\"x\", stderr); }";
    let desk = class_of_one(
        "a.c",
        &c_program(&format!("setvbuf(stderr, 0, _IOFBF, 4096); {talkative}")),
    );
    desk.write("cases/1.out", "1\n".repeat(1_000_000));
    let flags = "--time-limit 250ms --no-cache";
    // A second pause meets the second run, if the first pause caused one.
    grade_pausing(&desk, flags, Paused::Harness, 2).is("AC");
    if has_sandbox() {
        grade_pausing(&desk, flags, Paused::Program, 2).is("AC");
    }
}

#[test]
fn without_the_sandbox_a_paused_program_runs_again_and_else_gets_tle_that_is_not_cached() {
    needs!("gcc");
    let desk = class_of_one("a.c", &c_program("usleep(700000); puts(\"1\");"));
    let flags = "--time-limit 250ms --no-sandbox";
    grade_pausing(&desk, &format!("{flags} --no-cache"), Paused::Program, 1).is("AC");
    let ran = grade_pausing(&desk, flags, Paused::Program, 2).exits(0);
    assert_eq!(ran.each("verdict"), "TLE");
    desk.run(&format!("{GRADE} {flags}")).is("AC");
}

enum Paused {
    Harness,
    Program,
}

/// Grades with a pause of 2 s in each of the program's first `times` runs.
fn grade_pausing(desk: &Desk, flags: &str, who: Paused, times: usize) -> Ran {
    grade_troubling(desk, flags, "program", times, |harness, program| {
        let target = match who {
            Paused::Harness => harness,
            Paused::Program => program,
        };
        send(target, Signal::STOP);
        sleep(Duration::from_secs(2));
        send(target, Signal::CONT);
    })
}

/// Grades while the first `times` processes of this name get the signal.
fn grade_killing(desk: &Desk, flags: &str, name: &str, signal: Signal, times: usize) -> Ran {
    grade_troubling(desk, flags, name, times, |_, pid| send(pid, signal))
}

/// `trouble` gets the IDs of the harness and of each of the first `times` processes of this name.
fn grade_troubling(
    desk: &Desk,
    flags: &str,
    name: &str,
    times: usize,
    trouble: impl Fn(i32, i32),
) -> Ran {
    let mut harness = desk.command(&format!("{GRADE} {flags}")).spawn().unwrap();
    let mut met = Vec::new();
    while harness.try_wait().unwrap().is_none() {
        if let Some(pid) =
            named(&harness, name).filter(|pid| met.len() < times && !met.contains(pid))
        {
            trouble(harness.id() as i32, pid);
            met.push(pid);
        }
        sleep(Duration::from_millis(2));
    }
    assert!(!met.is_empty(), "no {name} was seen");
    desk.finish(harness)
}

#[test]
fn a_program_killed_from_outside_runs_again_and_else_gets_je_that_is_not_cached() {
    needs!("gcc");
    let desk = class_of_one("a.c", &c_program("usleep(700000); puts(\"1\");"));
    for flags in ["--no-cache", "--no-cache --no-sandbox"] {
        grade_killing(&desk, flags, "program", Signal::KILL, 1).is("AC");
    }
    // Only the sandbox sees that a program did not send the signal itself.
    if !has_sandbox() {
        let ran = grade_killing(&desk, "", "program", Signal::KILL, usize::MAX).exits(0);
        assert_eq!(ran.each("verdict"), "RE");
        desk.run(GRADE).is("AC");
        return;
    }
    for signal in [Signal::KILL, Signal::TERM] {
        let ran = grade_killing(&desk, "", "program", signal, usize::MAX);
        let ran = ran.is("JE").scores(None).says("killed from outside");
        assert_eq!(ran.result()["fault"], "machine");
    }
    desk.run(GRADE).is("AC");
}

#[test]
fn a_killed_compiler_or_checker_is_no_mark_either() {
    needs!("g++");
    let source = "#include <iostream>\n#include <regex>\nint main() { std::cout << 1; }";
    let desk = class_of_one("a.cpp", source);
    grade_killing(&desk, "", "cc1plus", Signal::KILL, usize::MAX).is("JE");
    grade_killing(&desk, "", "g++", Signal::KILL, 1).is("AC");
    desk.script("check", "sleep 0.7");
    for flags in ["--checker check", "--checker check --no-sandbox"] {
        grade_killing(
            &desk,
            &format!("{flags} --refresh"),
            "main.bin",
            Signal::KILL,
            1,
        )
        .is("AC");
    }
}

#[test]
fn a_killed_supervisor_is_replaced() {
    needs!("gcc");
    let desk = class_of_one("a.c", &c_program("usleep(700000); puts(\"1\");"));
    let harness = desk.command(GRADE).spawn().unwrap();
    wait_until("the program runs", || named(&harness, "program").is_some());
    for (pid, _) in descendants(&harness) {
        send(pid, Signal::KILL);
    }
    desk.finish(harness).is("AC");
}
