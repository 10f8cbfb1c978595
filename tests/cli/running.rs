//! Limits, measurements and what is left behind.

use crate::support::{Desk, needs, processes_with, wait_until};
use rustix::process::{Pid, Signal, kill_process};

/// A sleep that ends by itself, and that no other test's is mistaken for.
fn marked_sleep(tag: u32) -> String {
    format!("sleep 100.{}{tag}", std::process::id())
}

fn with_c(body: &str) -> Desk {
    let desk = Desk::with_case("", "1\n");
    let headers = [
        "stdio", "stdlib", "string", "time", "unistd", "signal", "sys/wait",
    ]
    .map(|h| format!("#include <{h}.h>\n"));
    let tools = "void spin(int ms) { while (clock() < ms * 1000L) {} }
        void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }
        int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) * pad[0] : 1; }";
    desk.write(
        "main.c",
        format!(
            "{}{tools}\nint main(void) {{ {body}; puts(\"1\"); }}",
            headers.concat()
        ),
    );
    desk
}

#[test]
fn large_input_blocks_nobody() {
    let megabyte = "0123456789abcde\n".repeat(65_536);
    Desk::with_case(&megabyte, &megabyte)
        .judge_command("cat", "")
        .is("AC");
    Desk::with_case(&megabyte, "1")
        .judge_command("echo 1", "")
        .is("AC");
}

#[test]
fn endless_output_is_stopped() {
    let desk = Desk::with_case("", "y");
    desk.judge_command("yes", "--output-limit 1")
        .is("OLE")
        .says("more than 1 MiB");
    let flooded = desk
        .judge_command("yes >&2", "--time-limit 100ms")
        .is("TLE");
    assert!(flooded.stdout.len() < 2000, "{flooded}");
}

#[test]
fn the_output_limit_is_inclusive() {
    let desk = Desk::with_case("", "123");
    desk.judge_command("printf 123", "--output-limit 3B")
        .is("AC");
    desk.judge_command("echo 123", "--output-limit 3B")
        .is("OLE");
}

#[test]
fn stderr_alone_fails_nothing() {
    Desk::with_case("", "1")
        .judge_command("echo debug >&2; seq 500000 >&2; echo 1", "")
        .is("AC");
}

#[test]
fn crashes_are_named() {
    let desk = Desk::with_case("", "1");
    desk.judge_command("echo 1; seq 100 >&2; exit 7", "")
        .is("RE")
        .says("exit code 7")
        .says("99\\n100");
    desk.judge_command("kill -SEGV $$", "")
        .is("RE")
        .says("SIGSEGV");
    desk.judge_command("sh -c 'kill -FPE $$'; exit $?", "")
        .is("RE")
        .says("SIGFPE");
}

#[test]
fn nothing_outlives_a_case() {
    let (desk, sleep) = (Desk::with_case("", "1"), marked_sleep(1));
    for (command, verdict) in [
        ("{}", "TLE"),
        ("{} & wait", "TLE"),
        ("{} & echo 1", "AC"),
        ("(setsid {} &); echo 1", "AC"),
    ] {
        let ran = desk
            .judge_command(&command.replace("{}", &sleep), "--time-limit 100ms")
            .is(verdict);
        assert_eq!(ran.stdout.contains("wall time limit"), verdict == "TLE");
        assert_eq!(processes_with(&sleep), 0, "{command}");
    }
}

fn stopped_midway(signal: Signal, sleep: &str) -> (Desk, std::process::Child) {
    let desk = Desk::with(&[
        ("cases/1.in", "a"),
        ("cases/1.out", "a"),
        ("cases/2.in", "b"),
        ("cases/2.out", "b"),
    ]);
    desk.script(
        "go",
        &format!("read x; echo $x; if [ $x = b ]; then {sleep} & touch started; wait; fi"),
    );
    let child = desk
        .command("run --format json -j 1 --time-limit 60 --cmd ./go --report kept.json")
        .spawn()
        .unwrap();
    wait_until("the second case runs", || desk.has("started"));
    kill_process(Pid::from_child(&child), signal).unwrap();
    (desk, child)
}

#[test]
fn ctrl_c_cleans_up_and_prints_what_is_finished() {
    let sleep = marked_sleep(2);
    let (desk, child) = stopped_midway(Signal::INT, &sleep);
    let ran = desk.finish(child).exits(130).scores(None);
    assert_eq!(ran.each("verdict"), "AC SKIP");
    assert_eq!(processes_with(&sleep), 0);
    assert!(!desk.has("kept.json"));
}

#[test]
fn even_a_killed_harness_leaves_nothing() {
    let sleep = marked_sleep(3);
    let (desk, mut child) = stopped_midway(Signal::KILL, &sleep);
    child.wait().unwrap();
    wait_until("all is gone", || {
        desk.is_tidy() && processes_with(&sleep) == 0
    });
}

#[test]
fn cpu_time_counts_to_a_fraction_of_a_second_and_across_processes() {
    needs!("gcc");
    with_c("spin(700)")
        .judge("-s main.c --time-limit 0.5")
        .is("TLE")
        .says("CPU time limit of 500 ms");
    let within = with_c("spin(300)")
        .judge("-s main.c --time-limit 0.5")
        .is("AC");
    assert!(within.case()["cpu_ms"].as_f64().unwrap() >= 300.0);
    for reaping in ["", "signal(SIGCHLD, SIG_IGN);"] {
        let children = format!(
            "{reaping} for (int i = 0; i < 6; i++) {{ if (!fork()) {{ spin(200); _exit(0); }} wait(0); }}"
        );
        with_c(&children)
            .judge("-s main.c --time-limit 0.5")
            .is("TLE");
    }
}

#[test]
fn a_wall_only_time_limit_of_a_restless_program_is_tried_again_alone() {
    needs!("gcc");
    // It wakes for a clock tick of CPU time, however fast the machine is.
    let desk = with_c("for (int i = 1; i <= 100; i++) { spin(12 * i); usleep(250000); }");
    desk.execute(&mut desk.program("gcc", "main.c -o restless"))
        .exits(0);
    desk.write("cases/1.in", "slow")
        .write("cases/2.in", "busy")
        .write("cases/2.out", "1");
    let slow = "if [ -e tried ]; then ls running; else touch tried; ./restless; fi";
    desk.script("go", &format!("read x; if [ $x = slow ]; then {slow}; else touch running; sleep 0.3; rm running; fi; echo 1"));
    desk.judge("--cmd ./go --time-limit 200ms -j 2").is("AC");
}

#[test]
fn a_program_that_is_plainly_asleep_runs_once() {
    let desk = Desk::with_case("", "1");
    desk.script("go", "echo run >> runs; sleep 100");
    desk.judge("--cmd ./go --time-limit 200ms")
        .is("TLE")
        .says("wall time limit");
    assert_eq!(desk.read("runs"), "run\n");
}

#[test]
fn a_narrow_miss_is_tried_again_and_a_clear_one_is_not() {
    needs!("gcc");
    for (millis, runs) in [(440, 2), (2000, 1)] {
        let desk = with_c(&format!(
            "fputs(\"x\", fopen(\"runs\", \"a\")); fflush(0); spin({millis})"
        ));
        desk.execute(&mut desk.program("gcc", "main.c -o main"))
            .exits(0);
        desk.judge("--cmd ./main --time-limit 400ms").is("TLE");
        assert_eq!(desk.read("runs").len(), runs);
    }
}

#[test]
fn more_jobs_than_cores_change_no_verdict() {
    needs!("gcc");
    let desk = with_c("spin(150)");
    for case in 2..=24 {
        desk.write(&format!("cases/{case}.in"), "")
            .write(&format!("cases/{case}.out"), "1");
    }
    desk.judge("-s main.c --time-limit 250ms -j 24").is("AC");
}

#[test]
fn the_harness_s_memory_is_not_the_program_s() {
    // The harness inherits the peak of the process that starts it.
    let ballast = std::hint::black_box(vec![1u8; 300 << 20]);
    let ran = Desk::with_case("", "").judge_command("true", "").is("AC");
    assert!(
        ran.case()["memory_kib"].as_u64().unwrap() < 8 * 1024,
        "{ran}"
    );
    drop(ballast);
}

#[test]
fn memory_is_resident_memory_of_the_whole_tree() {
    needs!("gcc");
    let verdict = |body: &str, verdict| {
        with_c(body)
            .judge("-s main.c --memory-limit 128")
            .is(verdict)
    };
    verdict("touch(300)", "MLE");
    verdict("touch(300); abort()", "MLE");
    verdict("void *volatile unused = malloc(1L << 30)", "AC");
    verdict(
        "for (int i = 0; i < 4; i++) if (!fork()) { touch(60); sleep(3); _exit(0); } while (wait(0) > 0) {}",
        "MLE",
    );
    // Pages that children share with their parent count once.
    verdict(
        "touch(80); for (int i = 0; i < 3; i++) if (!fork()) { usleep(200000); _exit(0); } while (wait(0) > 0) {}",
        "AC",
    );
    let used = verdict("touch(64)", "AC").case()["memory_kib"]
        .as_u64()
        .unwrap()
        / 1024;
    assert!((64..70).contains(&used), "{used} MiB");
}

#[test]
fn the_stack_is_as_large_as_the_memory_unless_set() {
    needs!("gcc");
    let desk = with_c("if (!deep(1000000)) return 1");
    desk.judge("-s main.c").is("AC");
    desk.write("cases/problem.toml", "[limits]\nstack = '1MiB'")
        .judge("-s main.c")
        .is("RE")
        .says("stack overflow");
    with_c("if (!deep(4000000)) return 1")
        .judge("-s main.c --memory-limit 64 --stack-limit 512")
        .is("MLE")
        .says("stack overflow");
}

#[test]
fn input_arrives_clean_unless_told_otherwise() {
    let desk = Desk::with_case("\u{feff}a\r\nb", "61 0a 62 0a");
    desk.judge_command("od -An -tx1", "--compare tokens")
        .is("AC");
    desk.write("cases/problem.toml", "[io]\nnormalize = false")
        .write("cases/1.out", "ef bb bf 61 0d 0a 62");
    desk.judge_command("od -An -tx1", "--compare tokens")
        .is("AC");
}

#[test]
fn files_stand_in_for_the_streams() {
    let desk = Desk::with(&[
        ("cases/1.in", "a"),
        ("cases/1.out", "a"),
        ("cases/2.in", "b"),
        ("cases/2.out", "b"),
    ]);
    let files = "--input-file in.txt --output-file out.txt -j 1";
    desk.script("go", "echo noise; cat in.txt >> out.txt")
        .judge_command("$MINEJUDGE_CWD/go", files)
        .is("AC");
    desk.judge(&format!("-s go {files}")).is("AC");
    desk.judge_command("cat in.txt", files)
        .is("WA")
        .says("left no file out.txt");
    desk.judge_command(
        "head -c 3000000 /dev/zero > out.txt",
        &format!("{files} --output-limit 1"),
    )
    .is("OLE");
    // The harness must not read the answer on the program's behalf.
    desk.script(
        "link",
        &format!("ln -s {} out.txt", desk.path("cases/1.out").display()),
    );
    desk.judge(&format!("-s link {files} --case 1")).is("WA");
    assert!(!desk.has("out.txt"));
}

#[test]
fn a_command_that_overwrites_the_answer_is_not_accepted() {
    let desk = Desk::with(&[("input.txt", "1"), ("output.txt", "3")]);
    desk.judge_command(": > output.txt", "")
        .is("JE")
        .says("--output-file");
}

#[test]
fn fail_fast_and_case_leave_the_score_open() {
    let desk = Desk::new();
    for (case, answer) in [("1", "1"), ("2", "no"), ("3", "3"), ("10", "no")] {
        desk.write(&format!("cases/{case}.in"), case)
            .write(&format!("cases/{case}.out"), answer);
    }
    assert_eq!(
        desk.judge_command("cat", "").scores(50.0).each("name"),
        "1 2 3 10"
    );
    for jobs in [1, 4] {
        assert_eq!(
            desk.judge_command("cat", &format!("--fail-fast -j {jobs}"))
                .is("WA")
                .scores(None)
                .each("verdict"),
            "AC WA SKIP SKIP"
        );
    }
    assert_eq!(
        desk.judge_command("cat", "--case '1*' --case 3")
            .scores(None)
            .each("name"),
        "1 3 10"
    );
}

#[test]
fn flags_override_the_limits_of_each_language() {
    let desk = Desk::with_case("", "123");
    desk.write(
        "cases/problem.toml",
        "[limits]\noutput = '2B'\n[limits.java]\noutput = 1",
    );
    desk.judge_command("echo 123", "").is("OLE");
    desk.judge_command("echo 123", "--language java").is("AC");
    desk.judge_command("echo 123", "--language java --output-limit 2B")
        .is("OLE");
}
