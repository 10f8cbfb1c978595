//! A program that imitates the machine's trouble gets its verdict, and never JE.

use crate::support::{Desk, needs};

#[test]
fn a_program_that_signals_itself_has_only_itself_to_blame() {
    needs!("gcc");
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
    let ways = [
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
    let desk = Desk::new();
    let mut branches = String::new();
    for (number, (body, _)) in ways.iter().enumerate() {
        desk.write(&format!("cases/{number}.in"), number.to_string());
        desk.write(&format!("cases/{number}.out"), "never");
        branches += &format!("if (way == '{number}') {{ {body} }}\n");
    }
    desk.write(
        "a.c",
        format!("{headers}int main(void) {{ int way = getchar(); {branches} }}"),
    );
    let ran = desk.judge("-s a.c --time-limit 100ms").exits(1);
    assert_eq!(
        ran.each("verdict"),
        ways.map(|(_, verdict)| verdict).join(" "),
        "{ran}"
    );
}

#[test]
fn a_source_cannot_make_its_compiler_blame_the_machine() {
    needs!("gcc", "rustc");
    let desk = Desk::with_case("", "1");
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
        desk.write(name, source)
            .judge(&format!("-s {name}"))
            .is("CE");
    }
}

#[test]
fn a_program_cannot_make_its_checker_seem_to_crash() {
    let desk = Desk::with_case("", "1");
    desk.script("check", "echo 'it printed:' >&2; cat $2 >&2; exit 1")
        .judge_command(
            "echo 'Traceback (most recent call last):'",
            "--checker check",
        )
        .is("WA");
}
