//! Running a program: limits, measurements and cleanup.

use crate::support::{TestDir, count_processes_with, require_tools, wait_until};
use rustix::process::{Pid, Signal, kill_process};

/// Returns a `sleep` command that no other test uses, so that its processes can be counted.
fn unique_sleep_command(tag: u32) -> String {
    format!("sleep 100.{}{tag}", std::process::id())
}

fn with_c(body: &str) -> TestDir {
    let dir = TestDir::with_case("", "1\n");
    let headers = [
        "stdio", "stdlib", "string", "time", "unistd", "signal", "sys/wait",
    ]
    .map(|h| format!("#include <{h}.h>\n"));
    let tools = "void spin(int ms) { while (clock() < ms * 1000L) {} }
        void touch(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }
        int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) * pad[0] : 1; }";
    dir.write(
        "main.c",
        format!(
            "{}{tools}\nint main(void) {{ {body}; puts(\"1\"); }}",
            headers.concat()
        ),
    );
    dir
}

#[test]
fn a_large_input_does_not_deadlock() {
    let megabyte = "0123456789abcde\n".repeat(65_536);
    TestDir::with_case(&megabyte, &megabyte)
        .judge_command("cat", "")
        .assert_verdict("AC");
    TestDir::with_case(&megabyte, "1")
        .judge_command("echo 1", "")
        .assert_verdict("AC");
}

#[test]
fn endless_output_is_stopped() {
    let dir = TestDir::with_case("", "y");
    dir.judge_command("yes", "--output-limit 1")
        .assert_verdict("OLE")
        .assert_contains("more than 1 MiB");
    let flooded = dir
        .judge_command("yes >&2", "--time-limit 100ms")
        .assert_verdict("TLE");
    assert!(flooded.stdout.len() < 2000, "{flooded}");
}

#[test]
fn the_output_limit_is_inclusive() {
    let dir = TestDir::with_case("", "123");
    dir.judge_command("printf 123", "--output-limit 3B")
        .assert_verdict("AC");
    dir.judge_command("echo 123", "--output-limit 3B")
        .assert_verdict("OLE");
}

#[test]
fn output_on_stderr_does_not_fail_a_case() {
    TestDir::with_case("", "1")
        .judge_command("echo debug >&2; seq 500000 >&2; echo 1", "")
        .assert_verdict("AC");
}

#[test]
fn a_crash_reports_its_exit_code_or_signal() {
    let dir = TestDir::with_case("", "1");
    dir.judge_command("echo 1; seq 100 >&2; exit 7", "")
        .assert_verdict("RE")
        .assert_contains("exit code 7")
        .assert_contains("99\\n100");
    dir.judge_command("kill -SEGV $$", "")
        .assert_verdict("RE")
        .assert_contains("SIGSEGV");
    dir.judge_command("sh -c 'kill -FPE $$'; exit $?", "")
        .assert_verdict("RE")
        .assert_contains("SIGFPE");
}

#[test]
fn no_process_outlives_its_case() {
    let (dir, sleep) = (TestDir::with_case("", "1"), unique_sleep_command(1));
    for (command, verdict) in [
        ("{}", "TLE"),
        ("{} & wait", "TLE"),
        ("{} & echo 1", "AC"),
        ("(setsid {} &); echo 1", "AC"),
    ] {
        let out = dir
            .judge_command(&command.replace("{}", &sleep), "--time-limit 100ms")
            .assert_verdict(verdict);
        assert_eq!(out.stdout.contains("wall time limit"), verdict == "TLE");
        assert_eq!(count_processes_with(&sleep), 0, "{command}");
    }
}

fn signal_during_second_case(signal: Signal, sleep: &str) -> (TestDir, std::process::Child) {
    let dir = TestDir::with_files(&[
        ("cases/1.in", "a"),
        ("cases/1.out", "a"),
        ("cases/2.in", "b"),
        ("cases/2.out", "b"),
    ]);
    dir.write_script(
        "go",
        &format!("read x; echo $x; if [ $x = b ]; then {sleep} & touch started; wait; fi"),
    );
    let child = dir
        .command("run --format json -j 1 --time-limit 60 --cmd ./go --report kept.json")
        .spawn()
        .unwrap();
    wait_until("the second case runs", || dir.exists("started"));
    kill_process(Pid::from_child(&child), signal).unwrap();
    (dir, child)
}

#[test]
fn ctrl_c_cleans_up_and_prints_what_is_finished() {
    let sleep = unique_sleep_command(2);
    let (dir, child) = signal_during_second_case(Signal::INT, &sleep);
    let out = dir.wait_for(child).assert_exit(130).assert_score(None);
    assert_eq!(out.case_values("verdict"), "AC SKIP");
    assert_eq!(count_processes_with(&sleep), 0);
    assert!(!dir.exists("kept.json"));
}

#[test]
fn a_killed_harness_leaves_no_process_or_file() {
    let sleep = unique_sleep_command(3);
    let (dir, mut child) = signal_during_second_case(Signal::KILL, &sleep);
    child.wait().unwrap();
    wait_until("all is gone", || {
        dir.temp_dir_is_empty() && count_processes_with(&sleep) == 0
    });
}

#[test]
fn cpu_time_counts_to_a_fraction_of_a_second_and_across_processes() {
    require_tools!("gcc");
    with_c("spin(700)")
        .judge("-s main.c --time-limit 0.5")
        .assert_verdict("TLE")
        .assert_contains("CPU time limit of 500 ms");
    let within = with_c("spin(300)")
        .judge("-s main.c --time-limit 0.5")
        .assert_verdict("AC");
    assert!(within.first_case()["cpu_ms"].as_f64().unwrap() >= 300.0);
    for reaping in ["", "signal(SIGCHLD, SIG_IGN);"] {
        let children = format!(
            "{reaping} for (int i = 0; i < 6; i++) {{ if (!fork()) {{ spin(200); _exit(0); }} wait(0); }}"
        );
        with_c(&children)
            .judge("-s main.c --time-limit 0.5")
            .assert_verdict("TLE");
    }
}

#[test]
fn a_wall_time_tle_of_a_program_that_keeps_waking_is_retried_alone() {
    require_tools!("gcc");
    // Each time the program wakes, it uses at least one clock tick of CPU time, even on a fast
    // machine.
    let dir = with_c("for (int i = 1; i <= 100; i++) { spin(12 * i); usleep(250000); }");
    dir.run_command(&mut dir.command_for("gcc", "main.c -o restless"))
        .assert_exit(0);
    dir.write("cases/1.in", "slow")
        .write("cases/2.in", "busy")
        .write("cases/2.out", "1");
    let slow = "if [ -e tried ]; then ls running; else touch tried; ./restless; fi";
    dir.write_script("go", &format!("read x; if [ $x = slow ]; then {slow}; else touch running; sleep 0.3; rm running; fi; echo 1"));
    dir.judge("--cmd ./go --time-limit 200ms -j 2")
        .assert_verdict("AC");
}

#[test]
fn a_wall_time_tle_of_a_sleeping_program_is_not_retried() {
    let dir = TestDir::with_case("", "1");
    dir.write_script("go", "echo run >> runs; sleep 100");
    dir.judge("--cmd ./go --time-limit 200ms")
        .assert_verdict("TLE")
        .assert_contains("wall time limit");
    assert_eq!(dir.read("runs"), "run\n");
}

#[test]
fn a_tle_close_to_the_limit_is_retried_and_a_clear_one_is_not() {
    require_tools!("gcc");
    for (millis, runs) in [(440, 2), (2000, 1)] {
        let dir = with_c(&format!(
            "fputs(\"x\", fopen(\"runs\", \"a\")); fflush(0); spin({millis})"
        ));
        dir.run_command(&mut dir.command_for("gcc", "main.c -o main"))
            .assert_exit(0);
        dir.judge("--cmd ./main --time-limit 400ms")
            .assert_verdict("TLE");
        assert_eq!(dir.read("runs").len(), runs);
    }
}

#[test]
fn more_jobs_than_cores_change_no_verdict() {
    require_tools!("gcc");
    let dir = with_c("spin(150)");
    for case in 2..=24 {
        dir.write(&format!("cases/{case}.in"), "")
            .write(&format!("cases/{case}.out"), "1");
    }
    dir.judge("-s main.c --time-limit 250ms -j 24")
        .assert_verdict("AC");
}

#[test]
fn the_memory_of_the_harness_is_not_counted() {
    // minejudge inherits the peak memory use of the process that starts it, so make this test's
    // peak large.
    let ballast = std::hint::black_box(vec![1u8; 300 << 20]);
    let out = TestDir::with_case("", "")
        .judge_command("true", "")
        .assert_verdict("AC");
    // The helper process that starts the program counts. Of a newly linked debug binary, the kernel may
    // map more than 10 MiB into it.
    assert!(
        out.first_case()["memory_kib"].as_u64().unwrap() < 32 * 1024,
        "{out}"
    );
    drop(ballast);
}

#[test]
fn memory_is_the_resident_memory_of_all_processes() {
    require_tools!("gcc");
    let verdict = |body: &str, verdict| {
        with_c(body)
            .judge("-s main.c --memory-limit 128")
            .assert_verdict(verdict)
    };
    verdict("touch(300)", "MLE");
    verdict("touch(300); abort()", "MLE");
    verdict("void *volatile unused = malloc(1L << 30)", "AC");
    verdict(
        "for (int i = 0; i < 4; i++) if (!fork()) { touch(60); sleep(3); _exit(0); } while (wait(0) > 0) {}",
        "MLE",
    );
    // Memory pages that child processes share with their parent are counted only once.
    verdict(
        "touch(80); for (int i = 0; i < 3; i++) if (!fork()) { usleep(200000); _exit(0); } while (wait(0) > 0) {}",
        "AC",
    );
    let used = verdict("touch(64)", "AC").first_case()["memory_kib"]
        .as_u64()
        .unwrap()
        / 1024;
    assert!((64..70).contains(&used), "{used} MiB");
}

#[test]
fn the_stack_is_as_large_as_the_memory_unless_set() {
    require_tools!("gcc");
    let dir = with_c("if (!deep(1000000)) return 1");
    dir.judge("-s main.c").assert_verdict("AC");
    dir.write("cases/problem.toml", "[limits]\nstack = '1MiB'")
        .judge("-s main.c")
        .assert_verdict("RE")
        .assert_contains("stack overflow");
    with_c("if (!deep(4000000)) return 1")
        .judge("-s main.c --memory-limit 64 --stack-limit 512")
        .assert_verdict("MLE")
        .assert_contains("stack overflow");
}

#[test]
fn input_is_normalized_unless_that_is_turned_off() {
    let dir = TestDir::with_case("\u{feff}a\r\nb", "61 0a 62 0a");
    dir.judge_command("od -An -tx1", "--compare tokens")
        .assert_verdict("AC");
    dir.write("cases/problem.toml", "[io]\nnormalize = false")
        .write("cases/1.out", "ef bb bf 61 0d 0a 62");
    dir.judge_command("od -An -tx1", "--compare tokens")
        .assert_verdict("AC");
}

#[test]
fn input_and_output_files_replace_stdin_and_stdout() {
    let dir = TestDir::with_files(&[
        ("cases/1.in", "a"),
        ("cases/1.out", "a"),
        ("cases/2.in", "b"),
        ("cases/2.out", "b"),
    ]);
    let files = "--input-file in.txt --output-file out.txt -j 1";
    dir.write_script("go", "echo noise; cat in.txt >> out.txt")
        .judge_command("$MINEJUDGE_CWD/go", files)
        .assert_verdict("AC");
    dir.judge(&format!("-s go {files}")).assert_verdict("AC");
    dir.judge_command("cat in.txt", files)
        .assert_verdict("WA")
        .assert_contains("left no file out.txt");
    dir.judge_command(
        "head -c 3000000 /dev/zero > out.txt",
        &format!("{files} --output-limit 1"),
    )
    .assert_verdict("OLE");
    // The program makes its output file a link to the answer. minejudge must not follow that link.
    dir.write_script(
        "link",
        &format!("ln -s {} out.txt", dir.path("cases/1.out").display()),
    );
    dir.judge(&format!("-s link {files} --case 1"))
        .assert_verdict("WA");
    assert!(!dir.exists("out.txt"));
}

#[test]
fn a_command_that_overwrites_the_answer_is_not_accepted() {
    let dir = TestDir::with_files(&[("input.txt", "1"), ("output.txt", "3")]);
    dir.judge_command(": > output.txt", "")
        .assert_verdict("JE")
        .assert_contains("--output-file");
}

#[test]
fn fail_fast_and_case_make_the_score_unknown() {
    let dir = TestDir::new();
    for (case, answer) in [("1", "1"), ("2", "no"), ("3", "3"), ("10", "no")] {
        dir.write(&format!("cases/{case}.in"), case)
            .write(&format!("cases/{case}.out"), answer);
    }
    assert_eq!(
        dir.judge_command("cat", "")
            .assert_score(50.0)
            .case_values("name"),
        "1 2 3 10"
    );
    for jobs in [1, 4] {
        assert_eq!(
            dir.judge_command("cat", &format!("--fail-fast -j {jobs}"))
                .assert_verdict("WA")
                .assert_score(None)
                .case_values("verdict"),
            "AC WA SKIP SKIP"
        );
    }
    assert_eq!(
        dir.judge_command("cat", "--case '1*' --case 3")
            .assert_score(None)
            .case_values("name"),
        "1 3 10"
    );
}

#[test]
fn flags_override_the_limits_of_each_language() {
    let dir = TestDir::with_case("", "123");
    dir.write(
        "cases/problem.toml",
        "[limits]\noutput = '2B'\n[limits.java]\noutput = 1",
    );
    dir.judge_command("echo 123", "").assert_verdict("OLE");
    dir.judge_command("echo 123", "--language java")
        .assert_verdict("AC");
    dir.judge_command("echo 123", "--language java --output-limit 2B")
        .assert_verdict("OLE");
}
