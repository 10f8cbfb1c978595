//! Invalid arguments and files get a message that names the cause, and the right exit code.

use crate::support::{BINARY, TestDir};
use std::os::unix::fs::symlink;

#[test]
fn wrong_paths_and_flags_are_usage_errors() {
    let dir = TestDir::with_case("1", "1");
    dir.write("empty/notes.md", "").write("notes.txt", "words");
    for (arguments, cause) in [
        ("run nowhere", "nowhere: No such file"),
        ("run empty", "no cases found"),
        ("run", "has no reference"),
        ("run --reference boj-1", "boj-4396 and swea-1868"),
        ("run --solution lost.cpp", "lost.cpp: No such file"),
        ("run --solution notes.txt", "--language"),
        ("run --cmd cat --language cobol", "cobol"),
        ("run --cmd cat --case 7", "matches no case"),
        ("run --cmd cat --case '['", "not a pattern"),
        ("run --cmd cat --time-limit soon", "not a time"),
        (
            "run --cmd cat --memory-limit 268435456",
            "a bare number means MiB",
        ),
        ("run --cmd cat -j 0", "--jobs"),
        ("run --cmd cat --report marks.xls", "FORMAT=FILE"),
        ("run --cmd cat --input-file ../x", "plain file name"),
        (
            "run --cmd cat --compare exact --tolerance 0.1",
            "`lines` or `tokens`",
        ),
        ("run --cmd cat --source-encoding klingon", "cp949"),
        ("grade --submissions nowhere", "nowhere"),
        ("stress cases --cmd cat", "no reference"),
        ("gen", "[[generate]]"),
    ] {
        dir.run(arguments).assert_exit(2).assert_contains(cause);
    }
}

#[test]
fn a_manifest_error_is_reported_with_its_line() {
    let dir = TestDir::with_case("1", "1");
    for (text, line, cause) in [
        ("title = 'x'\nlimit = 3", 2, "`limits`"),
        ("[limits]\ntime = 1\ntmie = 2", 3, "`memory`"),
        ("[limits]\n\ntime = 'fast'", 3, "not a time"),
        ("[limits.jaava]\ntime = 2", 1, "java"),
        ("[limits.java]\ntimes = 2", 2, "`stack`"),
        ("[compare]\nmode = 'fuzzy'", 2, "`tokens`"),
        ("title = 'unclosed", 1, "'"),
        ("format = 2\nnew_key = 1", 1, "upgrade"),
        ("\nreference = 'lost.py'", 2, "lost.py"),
        (
            "[[group]]\nname = 'a'\ncases = ['x*']",
            3,
            "matches no case",
        ),
        ("[[group]]\nname = 'a'\nneeds = ['b']", 3, "no group `b`"),
        ("[[group]]\nname = 'a'\nneeds = ['a']", 2, "circle"),
        (
            "cases = ['1']\n[[generate]]\ncase = '2'",
            3,
            "never be judged",
        ),
        ("[[generate]]\ncase = '../up'", 2, "inside the problem"),
        ("[languages.zig]\nrun = '{exe}'", 2, "{binary}"),
    ] {
        dir.write("cases/problem.toml", text)
            .run("run --cmd cat")
            .assert_exit(2)
            .assert_contains(&format!("problem.toml, line {line}:"))
            .assert_contains(cause);
    }
    dir.write("cases/problem.toml", b"\n# \xC1\xF6\xB7\xDA")
        .run("run --cmd cat")
        .assert_exit(2)
        .assert_contains("line 2 is not UTF-8");
    let nested = format!("title = {}", "[".repeat(100_000));
    dir.write("cases/problem.toml", nested)
        .run("run --cmd cat")
        .assert_exit(2)
        .assert_contains("line 1");
}

#[test]
fn a_manifest_may_have_a_bom_crlf_or_utf16() {
    let text = "\u{feff}aliases = [4396]\r\n[compare]\r\ntolerance = 0.5";
    let dir = TestDir::with_case("", "1");
    for saved in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        dir.write("cases/problem.toml", saved)
            .judge_command("echo 1.2", "")
            .assert_verdict("AC");
    }
}

#[test]
fn a_program_that_cannot_start_is_a_judge_error() {
    let dir = TestDir::with_case("", "1");
    dir.judge_command("./lost", "")
        .assert_verdict("JE")
        .assert_contains("not found");
    dir.write("broken", "\x7fELF and no more")
        .judge("-s broken")
        .assert_verdict("JE")
        .assert_contains("cannot start broken");
    dir.write("script", "#!/no/such/shell\n")
        .judge("-s script")
        .assert_verdict("JE")
        .assert_contains("/no/such/shell");
    dir.write("script", "#!/bin/sh\r\necho 1\r\n")
        .judge("-s script")
        .assert_exit(2)
        .assert_contains("CRLF");
}

#[test]
fn an_unreadable_case_is_a_judge_error_for_that_case() {
    let dir = TestDir::with_files(&[
        ("cases/1.out", "1"),
        ("cases/2.out", "1"),
        ("cases/3.in", "1"),
        ("cases/3.out", "1"),
    ]);
    symlink("gone", dir.path("cases/1.in")).unwrap();
    dir.run_command(&mut dir.command_for("mkfifo", "cases/2.in"))
        .assert_exit(0);
    let out = dir
        .judge_command("cat", "")
        .assert_verdict("JE")
        .assert_contains("cannot read cases/1.in")
        .assert_contains("not a regular file");
    assert_eq!(out.case_values("verdict"), "JE JE AC");
}

#[test]
fn a_huge_input_is_rejected_without_being_read() {
    let dir = TestDir::with_case("", "");
    std::fs::File::create(dir.path("cases/1.in"))
        .unwrap()
        .set_len((2 << 30) + 1)
        .unwrap();
    dir.judge_command("true", "")
        .assert_verdict("JE")
        .assert_contains("larger than 2048 MiB");
}

#[test]
fn a_symlink_loop_is_reported() {
    for (target, cause) in [(".", "loop"), ("round", "symbolic links")] {
        let dir = TestDir::with_case("1", "1");
        symlink(target, dir.path("cases/round")).unwrap();
        dir.run("run --cmd cat")
            .assert_exit(2)
            .assert_contains("round")
            .assert_contains(cause);
    }
}

#[test]
fn a_closed_stdout_prints_no_error_and_report_files_are_still_written() {
    let dir = TestDir::with_case("1", "1");
    for arguments in [
        "run --cmd cat --report r.json",
        "run --cmd cat --format json",
        "run --cmd cat --watch",
        "completions bash",
        "man",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = dir.command(arguments);
        // Wait until the pipe is really closed. A child process of another test may briefly hold an
        // inherited copy of the reading end.
        crate::support::wait_until("the pipe is closed", || {
            std::io::Write::write(&mut &writer, b" ").is_err()
        });
        let out = dir.run_command(command.stdout(writer)).assert_exit(3);
        assert_eq!(out.stderr, "", "{arguments}");
    }
    assert!(dir.read("r.json").contains("\"AC\""));
}

#[test]
fn a_solver_names_the_line_of_a_bad_input() {
    let dir = TestDir::with_files(&[("in", "2\n**\n*\nx.\n..\n")]);
    dir.run_command(
        dir.command_for(BINARY, "solve boj-4396")
            .stdin(std::fs::File::open(dir.path("in")).unwrap()),
    )
    .assert_exit(2)
    .assert_contains("line 3");
}

#[test]
#[cfg(not(feature = "queue"))]
fn a_build_without_the_queue_says_how_to_get_it() {
    let dir = TestDir::with_case("1\n", "1\n");
    for command in ["worker", "verify", "grade --submissions cases"] {
        dir.run(&format!("{command} --queue nats://127.0.0.1:1"))
            .assert_exit(2)
            .assert_contains("--features queue");
    }
}
