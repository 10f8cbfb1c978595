//! A program that imitates a machine fault gets an ordinary verdict, and never JE.

use crate::support::{TestDir, require_tools};

#[test]
fn a_program_that_signals_itself_gets_re_or_tle() {
    require_tools!("gcc");
    let headers = [
        "sched",
        "signal",
        "stdio",
        "sys/resource",
        "sys/syscall",
        "time",
        "unistd",
    ];
    let headers = headers.map(|h| format!("#include <{h}.h>\n")).concat();
    let attempts = [
        ("raise(SIGKILL);", "RE"),
        ("kill(0, SIGTERM);", "RE"),
        ("if (!fork()) kill(getppid(), SIGKILL); pause();", "RE"),
        (
            "timer_t t; timer_create(CLOCK_REALTIME, &(struct sigevent) {.sigev_signo = SIGKILL}, &t); timer_settime(t, 0, &(struct itimerspec) {.it_value.tv_nsec = 1}, 0); pause();",
            "RE",
        ),
        (
            "setrlimit(RLIMIT_CPU, &(struct rlimit) {0, 0}); for (;;) {}",
            "RE",
        ),
        (
            "if (syscall(SYS_clone, SIGKILL, 0, 0, 0, 0)) pause();",
            "RE",
        ),
        (
            "fputs(\"fork: Resource temporarily unavailable\\n\", stderr); return 137;",
            "RE",
        ),
        ("raise(SIGSTOP);", "TLE"),
        ("for (;;) usleep(100);", "TLE"),
    ];
    let dir = TestDir::new();
    let mut branches = String::new();
    for (number, (body, _)) in attempts.iter().enumerate() {
        dir.write(&format!("cases/{number}.in"), number.to_string());
        dir.write(&format!("cases/{number}.out"), "never");
        branches += &format!("if (way == '{number}') {{ {body} }}\n");
    }
    dir.write(
        "a.c",
        format!("{headers}int main(void) {{ int way = getchar(); {branches} }}"),
    );
    let out = dir.judge("-s a.c --time-limit 100ms").assert_exit(1);
    assert_eq!(
        out.case_values("verdict"),
        attempts.map(|(_, verdict)| verdict).join(" "),
        "{out}"
    );
}

#[test]
fn a_compile_error_that_looks_like_a_machine_fault_is_ce() {
    require_tools!("gcc", "rustc");
    let dir = TestDir::with_case("", "1");
    for (name, source) in [
        ("a.c", "#error x: No space left on device"),
        (
            "a.c",
            "_Static_assert(0, \"\\ngcc: fatal error: Killed signal terminated program cc1\");",
        ),
        (
            "a.c",
            "#line 1 \"gcc\"\n#error vfork: Resource temporarily unavailable",
        ),
        ("a.rs", "#![crate_type = \"lib\"]\npub fn main() {}"),
    ] {
        dir.write(name, source)
            .judge(&format!("-s {name}"))
            .assert_verdict("CE");
    }
}

#[test]
fn output_that_looks_like_a_checker_crash_is_wa() {
    let dir = TestDir::with_case("", "1");
    dir.write_script("check", "echo 'it printed:' >&2; cat $2 >&2; exit 1")
        .judge_command(
            "echo 'Traceback (most recent call last):'",
            "--checker check",
        )
        .assert_verdict("WA");
}
