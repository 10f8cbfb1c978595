//! Tests when the build cache is used, and when a source is compiled again.

use crate::supervisor::has_sandbox;
use crate::support::{RunOutput, TestDir, files_under, require_tools};

/// Creates a problem whose compiler writes random bytes (a stamp) that the program then prints. A
/// new stamp shows that the program was compiled again.
fn problem_with_stamping_compiler() -> TestDir {
    let dir = TestDir::with_case("", "never");
    dir.write_script("tool/stamp", "od -An -N8 -tx8 /dev/urandom > stamp")
        .write("a/main.x", "one")
        .write("a/part.x", "");
    set_flags(&dir, "");
    dir
}

fn set_flags(dir: &TestDir, flags: &str) {
    dir.write("cases/problem.toml", format!("[languages.x]\nextensions = ['x']\ncompile = 'tool/stamp {flags}'\nrun = 'cat {{dir}}/stamp'"));
}

fn stamp_in(out: RunOutput) -> String {
    out.assert_verdict("WA").first_case()["detail"]["difference"]["rows"].to_string()
}

fn stamp(dir: &TestDir, flags: &str) -> String {
    stamp_in(dir.judge(&format!("-s a {flags}")))
}

#[test]
fn every_input_of_a_build_is_part_of_its_cache_key() {
    let dir = problem_with_stamping_compiler();
    let mut seen = vec![stamp(&dir, "")];
    assert_eq!(stamp(&dir, "--time-limit 5"), seen[0]);
    let mut assert_rebuilt = |flags: &str| {
        let stamp = stamp(&dir, flags);
        assert!(!seen.contains(&stamp), "{flags}");
        seen.push(stamp);
    };
    for flags in ["--no-cache", "--no-cache", "--source-encoding cp949"] {
        assert_rebuilt(flags);
    }
    if has_sandbox() {
        assert_rebuilt("--no-sandbox");
    }
    dir.write("a/part.x", "changed");
    assert_rebuilt("");
    set_flags(&dir, "-O3");
    assert_rebuilt("");
    dir.write_script(
        "tool/stamp",
        "od -An -N8 -tx8 /dev/urandom > stamp # version 2",
    );
    assert_rebuilt("");
}

#[test]
fn a_cached_build_does_not_start_gcc_at_all() {
    require_tools!("gcc", "strace");
    let dir = TestDir::with_case("1 2", "3");
    dir.write("a.c", crate::support::SUM_C);
    let gcc_runs = |flags: &str| {
        let command = dir.command(&format!("run -s a.c --format json {flags}"));
        let mut traced = dir.command_for("strace", "-f -qq --seccomp-bpf -e trace=execve -o trace");
        dir.run_command(traced.arg(command.get_program()).args(command.get_args()))
            .assert_verdict("AC");
        dir.read("trace").matches("/gcc\", [").count()
    };
    assert_eq!(["", "", "--no-cache"].map(gcc_runs), [2, 0, 2]);
}

#[test]
fn a_damaged_entry_is_built_again() {
    let dir = problem_with_stamping_compiler();
    let first = stamp(&dir, "");
    for (file, bytes) in files_under(&dir.path(".cache")) {
        std::fs::write(dir.path(".cache").join(file), &bytes[..bytes.len() / 2]).unwrap();
    }
    assert_ne!(stamp(&dir, ""), first);
}

#[test]
fn the_cache_stays_within_its_size_while_many_processes_use_it() {
    let dir = problem_with_stamping_compiler();
    let start = |number: u32| {
        dir.write(
            &format!("s{number}.x"),
            format!("{}{}", number % 6, " ".repeat(30_000)),
        );
        dir.command(&format!("run --format json -s s{number}.x"))
            .env("MINEJUDGE_CACHE_SIZE", "100KiB")
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..12).map(start).collect();
    for child in children {
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
    }
    let size: usize = files_under(&dir.path(".cache"))
        .iter()
        .map(|(_, bytes)| bytes.len())
        .sum();
    assert!((1..=100 * 1024).contains(&size), "{size}");
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let dir = problem_with_stamping_compiler();
    dir.write(".cache/minejudge", "a file")
        .judge("-s a")
        .assert_verdict("WA")
        .assert_contains("nothing is cached");
}

#[test]
fn the_precompiled_header_does_not_change_what_a_program_does() {
    require_tools!("g++");
    let dir = TestDir::with_case("", "1");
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
        dir.write("a.cpp", source)
            .judge("-s a.cpp")
            .assert_verdict("AC");
    }
    let headers = std::fs::read_dir(dir.path(".cache/minejudge"))
        .unwrap()
        .flatten();
    assert_eq!(
        headers
            .filter(|entry| entry.path().extension().unwrap() == "gch")
            .count(),
        1
    );
}
