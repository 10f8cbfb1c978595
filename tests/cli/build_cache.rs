//! When a source is compiled again, and when it is not.

use crate::supervisor::has_sandbox;
use crate::support::{Desk, Ran, files_under, needs};

/// Its compiler stamps each build with random bytes, which the program then prints.
fn stamping() -> Desk {
    let desk = Desk::with_case("", "never");
    desk.script("tool/stamp", "od -An -N8 -tx8 /dev/urandom > stamp")
        .write("a/main.x", "one")
        .write("a/part.x", "");
    set_flags(&desk, "");
    desk
}

fn set_flags(desk: &Desk, flags: &str) {
    desk.write("cases/problem.toml", format!("[languages.x]\nextensions = ['x']\ncompile = 'tool/stamp {flags}'\nrun = 'cat {{dir}}/stamp'"));
}

fn stamp_in(ran: Ran) -> String {
    ran.is("WA").case()["detail"]["difference"]["rows"].to_string()
}

fn stamp(desk: &Desk, flags: &str) -> String {
    stamp_in(desk.judge(&format!("-s a {flags}")))
}

#[test]
fn everything_that_decides_a_build_is_in_its_key() {
    let desk = stamping();
    let mut seen = vec![stamp(&desk, "")];
    assert_eq!(stamp(&desk, "--time-limit 5"), seen[0]);
    let mut is_new = |flags: &str| {
        let stamp = stamp(&desk, flags);
        assert!(!seen.contains(&stamp), "{flags}");
        seen.push(stamp);
    };
    for flags in ["--no-cache", "--no-cache", "--source-encoding cp949"] {
        is_new(flags);
    }
    if has_sandbox() {
        is_new("--no-sandbox");
    }
    desk.write("a/part.x", "changed");
    is_new("");
    set_flags(&desk, "-O3");
    is_new("");
    desk.script(
        "tool/stamp",
        "od -An -N8 -tx8 /dev/urandom > stamp # version 2",
    );
    is_new("");
}

#[test]
fn a_built_source_starts_no_gcc_even_for_its_version() {
    needs!("gcc", "strace");
    let desk = Desk::with_case("1 2", "3");
    desk.write("a.c", crate::support::SUM_C);
    let gcc_runs = |flags: &str| {
        let command = desk.command(&format!("run -s a.c --format json {flags}"));
        let mut traced = desk.program("strace", "-f -qq --seccomp-bpf -e trace=execve -o trace");
        desk.execute(traced.arg(command.get_program()).args(command.get_args()))
            .is("AC");
        desk.read("trace").matches("/gcc\", [").count()
    };
    assert_eq!(["", "", "--no-cache"].map(gcc_runs), [2, 0, 2]);
}

#[test]
fn a_damaged_entry_is_built_again() {
    let desk = stamping();
    let first = stamp(&desk, "");
    for (file, bytes) in files_under(&desk.path(".cache")) {
        std::fs::write(desk.path(".cache").join(file), &bytes[..bytes.len() / 2]).unwrap();
    }
    assert_ne!(stamp(&desk, ""), first);
}

#[test]
fn the_cache_stays_within_its_size_while_many_processes_use_it() {
    let desk = stamping();
    let start = |number: u32| {
        desk.write(
            &format!("s{number}.x"),
            format!("{}{}", number % 6, " ".repeat(30_000)),
        );
        desk.command(&format!("run --format json -s s{number}.x"))
            .env("MINEJUDGE_CACHE_SIZE", "100KiB")
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..12).map(start).collect();
    for child in children {
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
    }
    let size: usize = files_under(&desk.path(".cache"))
        .iter()
        .map(|(_, bytes)| bytes.len())
        .sum();
    assert!((1..=100 * 1024).contains(&size), "{size}");
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let desk = stamping();
    desk.write(".cache/minejudge", "a file")
        .judge("-s a")
        .is("WA")
        .says("nothing is cached");
}

#[test]
fn the_precompiled_header_changes_no_program() {
    needs!("g++");
    let desk = Desk::with_case("", "1");
    let program = |before: &str, value: &str| {
        format!(
            "{before}#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {{ int n = 1; assert(n++); std::cout << {value}; }}"
        )
    };
    for source in [
        program("// first\n", "n - 1"),
        program("", "n / 2"),
        program("#define NDEBUG\n", "n"),
    ] {
        desk.write("a.cpp", source).judge("-s a.cpp").is("AC");
    }
    let headers = std::fs::read_dir(desk.path(".cache/minejudge"))
        .unwrap()
        .flatten();
    assert_eq!(
        headers
            .filter(|entry| entry.path().extension().unwrap() == "gch")
            .count(),
        1
    );
}
