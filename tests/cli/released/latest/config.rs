//! Every key of `config.toml`, and the keys of `[languages.NAME]` that the first release lacked.
//! The key `template` is tested with `listen`, in `command_line.rs`.

use super::super::problem;
use crate::supervisor::require_sandbox;
use crate::support::{TestDir, require_tools};

const CONFIG: &str = ".config/minejudge/config.toml";
/// A language whose compiler runs the source as a shell script. Its programs do nothing.
const COMPILED: &str =
    "[languages.x]\nextensions = ['sh']\ncompile = 'sh {source}'\nrun = 'true'\n";

#[test]
fn a_language_in_the_config_takes_every_key() {
    let dir = TestDir::with_case("", "hello\n");
    let config = "[languages.shell]
        extensions = ['sh']
        compile = 'sh -n {source}'
        run = 'sh {source}'
        flags = []
        include = ['lib']
        retry = [['--one'], ['--two']]
        sanitize = '--strict'
        canary = 'true'
        primer = 'true'
        allowance = '8MiB'
        compile_time = '20s'
        compile_memory = '1GiB'
        env = ['GREETING=hello']
        readable = ['lib']";
    dir.write(CONFIG, config)
        .write(".config/minejudge/lib/empty", "")
        .write("a.sh", "echo $GREETING");
    let out = dir.judge("-s a.sh").assert_verdict("AC");
    assert_eq!(out.first_result()["language"], "shell");
    dir.write(CONFIG, "no_such_key = 1")
        .run("run -s a.sh")
        .assert_exit(2);
}

#[test]
fn flags_and_include_work_in_the_config_and_in_problem_toml() {
    require_tools!("gcc");
    for (file, header) in [
        (CONFIG, ".config/minejudge/lib/own.h"),
        ("cases/problem.toml", "lib/own.h"),
    ] {
        let include = if file == CONFIG { "lib" } else { "../lib" };
        let dir = TestDir::with_case("", "7");
        dir.write(
            file,
            format!("[languages.c]\nflags = '-DN=7'\ninclude = ['{include}']"),
        )
        .write(header, "#include <stdio.h>")
        .write(
            "class/a.c",
            "#include <own.h>\nint main(void) { printf(\"%d\", N); }",
        );
        dir.judge("-s class/a.c").assert_verdict("AC");
        // Neither `--no-config` nor `grade` reads the config.
        let verdict = if file == CONFIG { "CE" } else { "AC" };
        dir.judge("-s class/a.c --no-config")
            .assert_verdict(verdict);
        let out = dir.run("grade --submissions class --format json");
        assert_eq!(out.first_result()["verdict"], verdict);
    }
}

#[test]
fn retry_takes_several_lists_of_flags() {
    let manifest = format!("{COMPILED}retry = [['--one'], ['--two']]");
    problem(&manifest, "", "")
        .write("a.sh", "[ \"$1\" = --two ]")
        .judge("-s a.sh")
        .assert_verdict("AC");
}

#[test]
fn primer_leaves_a_cache_for_later_builds() {
    require_sandbox!();
    let primer = "primer = 'mkdir -p ~/.cache; echo 1 > ~/.cache/primed'";
    for (setting, verdict) in [("", "CE"), (primer, "AC")] {
        problem(&format!("{COMPILED}{setting}"), "", "")
            .write("a.sh", "test -f ~/.cache/primed")
            .judge("-s a.sh")
            .assert_verdict(verdict);
    }
}
