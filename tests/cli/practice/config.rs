//! `config.toml` and `--flags`.

use super::{CONFIG, c_program_printing, problem_expecting_seven};
use crate::supervisor::require_sandbox;
use crate::support::{TestDir, require_tools};

const LOCAL: &str = "#ifdef LOCAL\n#define A 7\n#else\n#define A 0\n#endif";

#[test]
fn flags_come_from_the_command_line_and_the_config() {
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[("p/main.c", &c_program_printing(LOCAL, "A"))]);
    dir.judge("p/main.c").assert_verdict("WA");
    dir.judge("p/main.c --flags '-DLOCAL -lm'")
        .assert_verdict("AC");
    dir.write(CONFIG, "\u{feff}[languages.c]\r\nflags = ['-DLOCAL']\r\n");
    dir.judge("p/main.c").assert_verdict("AC");
    dir.judge("p/main.c --flags=-ULOCAL").assert_verdict("WA");
    dir.judge("p/main.c --no-config")
        .assert_verdict("WA")
        .assert_contains("--case 1 --no-config");
    dir.judge("p/main.c --flags=--nonsense")
        .assert_verdict("JE")
        .assert_contains("with the flags `-DLOCAL --nonsense`");
}

#[test]
fn the_config_does_not_affect_grading() {
    require_tools!("gcc", "python3");
    let dir = problem_expecting_seven(&[
        ("class/flag/p.c", &c_program_printing(LOCAL, "A")),
        (
            "class/header/p.c",
            &c_program_printing("#include <own.h>", "A"),
        ),
        ("class/plain/p.py", "print(7)"),
        ("lib/own.h", "#define A 7"),
    ]);
    let marks = |flags: &str| {
        let out = dir
            .run(&format!(
                "grade p --submissions class --format json {flags}"
            ))
            .assert_exit(0);
        let results = out.results().into_iter();
        results
            .map(|r| format!("{} {}", r["verdict"], r["score"]))
            .collect::<Vec<_>>()
    };
    let before = marks("--no-cache");
    assert_eq!(before, ["\"WA\" 0.0", "\"CE\" 0.0", "\"AC\" 100.0"]);
    let config = "[languages.c]\nflags = '-DLOCAL'\ninclude = ['../../lib']\n[languages.python]\nrun = 'false'";
    dir.write(CONFIG, config);
    for (source, practice_verdict, graded_verdict) in [
        ("flag/p.c", "AC", "WA"),
        ("header/p.c", "AC", "CE"),
        ("plain/p.py", "RE", "AC"),
    ] {
        dir.judge(&format!("p -s class/{source}"))
            .assert_verdict(practice_verdict);
        dir.judge(&format!("p -s class/{source} --report gradescope=r.json"))
            .assert_verdict(graded_verdict);
    }
    assert_eq!(marks(""), before);
    dir.write(CONFIG, "not even TOML");
    assert_eq!(marks("--refresh"), before);
    dir.judge("p -s class/plain/p.py --report gradescope=r.json")
        .assert_verdict("AC");
}

#[test]
fn a_language_in_problem_toml_overrides_the_config() {
    require_tools!("gcc");
    let dir = problem_expecting_seven(&[
        (
            "class/kim/p.c",
            &c_program_printing("#include <b.h>", "A + B"),
        ),
        ("lib/b.h", "#define B 2"),
        (
            "p/problem.toml",
            "[languages.c]\ncompile = 'gcc -o {binary} {sources}'\nflags = '-DA=5'\ninclude = ['../lib']",
        ),
        (CONFIG, "[languages.c]\ncompile = 'false'"),
    ]);
    dir.judge("p -s class/kim/p.c").assert_verdict("AC");
    dir.run("grade p --submissions class --format json")
        .assert_score(100.0);
}

#[test]
fn the_config_adds_a_language() {
    let dir = problem_expecting_seven(&[
        ("p/main.lines", "7"),
        (
            CONFIG,
            "[languages.lines]\nextensions = ['lines']\nrun = 'cat {source}'",
        ),
    ]);
    dir.judge("p/main.lines").assert_verdict("AC");
}

#[test]
fn pip_user_packages_become_readable_by_following_the_hint() {
    require_sandbox!();
    require_tools!("python3");
    let site = "home/.local/lib/python3.11/site-packages";
    let dir = problem_expecting_seven(&[("p/main.py", "import own\nprint(own.VALUE)")]);
    dir.write(&format!("{site}/own/__init__.py"), "VALUE = 7");
    let judge = || {
        let mut command = dir.command("run --format json p/main.py");
        dir.run_command(command.env("PYTHONUSERBASE", dir.path("home/.local")))
    };
    judge()
        .assert_verdict("RE")
        .assert_contains(&format!("pass -I {}", dir.path(site).display()));
    dir.write(
        CONFIG,
        format!("[languages.python]\ninclude = ['../../{site}']"),
    );
    judge().assert_verdict("AC");
    let peeking = format!("print(open('{}').read())", dir.path("p/1.out").display());
    dir.write("p/main.py", peeking)
        .judge("p/main.py -I p -I .")
        .assert_verdict("RE");
}

#[test]
fn warnings_are_shown_where_the_flags_ask_for_them() {
    require_tools!("gcc");
    let dir =
        problem_expecting_seven(&[("p/main.c", &c_program_printing("static int idle;", "7"))]);
    dir.judge("p/main.c")
        .assert_verdict("AC")
        .assert_not_contains("idle");
    for _built_and_cached in 0..2 {
        dir.judge("p/main.c --flags=-Wall")
            .assert_verdict("AC")
            .assert_contains("main.c:1:12: warning");
    }
}

#[test]
fn a_config_error_is_reported_with_its_line() {
    let dir = TestDir::with_case("", "");
    for (config, message) in [
        (
            "[languages.cpp]\nflag = '-O0'",
            "line 2: unknown field `flag`",
        ),
        (
            "[languages.cxx]\nflags = '-O0'",
            "the built-in ones are c, cpp",
        ),
        (
            "\n[languages.c]\ninclude = ['gone']",
            "line 2: there is no folder",
        ),
        ("[languages.c]\nflags = '-I'", "`-I` needs a path"),
    ] {
        dir.write(CONFIG, config)
            .run("run --cmd true")
            .assert_exit(2)
            .assert_contains("config.toml")
            .assert_contains(message);
        dir.run("run --cmd true --no-config").assert_exit(0);
    }
}
