//! `config.toml` and `--flags`.

use super::{CONFIG, printing, wanting_seven};
use crate::supervisor::needs_sandbox;
use crate::support::{Desk, needs};

const LOCAL: &str = "#ifdef LOCAL\n#define A 7\n#else\n#define A 0\n#endif";

#[test]
fn flags_come_from_the_command_line_and_the_config() {
    needs!("gcc");
    let desk = wanting_seven(&[("p/main.c", &printing(LOCAL, "A"))]);
    desk.judge("p/main.c").is("WA");
    desk.judge("p/main.c --flags '-DLOCAL -lm'").is("AC");
    desk.write(CONFIG, "\u{feff}[languages.c]\r\nflags = ['-DLOCAL']\r\n");
    desk.judge("p/main.c").is("AC");
    desk.judge("p/main.c --flags=-ULOCAL").is("WA");
    desk.judge("p/main.c --no-config")
        .is("WA")
        .says("--case 1 --no-config");
    desk.judge("p/main.c --flags=--nonsense")
        .is("JE")
        .says("with the flags `-DLOCAL --nonsense`");
}

#[test]
fn the_config_changes_no_mark() {
    needs!("gcc", "python3");
    let desk = wanting_seven(&[
        ("class/flag/p.c", &printing(LOCAL, "A")),
        ("class/header/p.c", &printing("#include <own.h>", "A")),
        ("class/plain/p.py", "print(7)"),
        ("lib/own.h", "#define A 7"),
    ]);
    let marks = |flags: &str| {
        let ran = desk
            .run(&format!(
                "grade p --submissions class --format json {flags}"
            ))
            .exits(0);
        let results = ran.results().into_iter();
        results
            .map(|r| format!("{} {}", r["verdict"], r["score"]))
            .collect::<Vec<_>>()
    };
    let before = marks("--no-cache");
    assert_eq!(before, ["\"WA\" 0.0", "\"CE\" 0.0", "\"AC\" 100.0"]);
    let config = "[languages.c]\nflags = '-DLOCAL'\ninclude = ['../../lib']\n[languages.python]\nrun = 'false'";
    desk.write(CONFIG, config);
    for (source, practised, marked) in [
        ("flag/p.c", "AC", "WA"),
        ("header/p.c", "AC", "CE"),
        ("plain/p.py", "RE", "AC"),
    ] {
        desk.judge(&format!("p -s class/{source}")).is(practised);
        desk.judge(&format!("p -s class/{source} --report gradescope=r.json"))
            .is(marked);
    }
    assert_eq!(marks(""), before);
    desk.write(CONFIG, "not even TOML");
    assert_eq!(marks("--refresh"), before);
    desk.judge("p -s class/plain/p.py --report gradescope=r.json")
        .is("AC");
}

#[test]
fn a_problem_s_own_language_outranks_the_config() {
    needs!("gcc");
    let desk = wanting_seven(&[
        ("class/kim/p.c", &printing("#include <b.h>", "A + B")),
        ("lib/b.h", "#define B 2"),
        (
            "p/problem.toml",
            "[languages.c]\ncompile = 'gcc -o {binary} {sources}'\nflags = '-DA=5'\ninclude = ['../lib']",
        ),
        (CONFIG, "[languages.c]\ncompile = 'false'"),
    ]);
    desk.judge("p -s class/kim/p.c").is("AC");
    desk.run("grade p --submissions class --format json")
        .scores(100.0);
}

#[test]
fn the_config_adds_a_language() {
    let desk = wanting_seven(&[
        ("p/main.lines", "7"),
        (
            CONFIG,
            "[languages.lines]\nextensions = ['lines']\nrun = 'cat {source}'",
        ),
    ]);
    desk.judge("p/main.lines").is("AC");
}

#[test]
fn packages_from_pip_s_user_folder_open_as_the_hint_says() {
    needs_sandbox!();
    needs!("python3");
    let site = "home/.local/lib/python3.11/site-packages";
    let desk = wanting_seven(&[("p/main.py", "import own\nprint(own.VALUE)")]);
    desk.write(&format!("{site}/own/__init__.py"), "VALUE = 7");
    let judge = || {
        let mut command = desk.command("run --format json p/main.py");
        desk.execute(command.env("PYTHONUSERBASE", desk.path("home/.local")))
    };
    judge()
        .is("RE")
        .says(&format!("pass -I {}", desk.path(site).display()));
    desk.write(
        CONFIG,
        format!("[languages.python]\ninclude = ['../../{site}']"),
    );
    judge().is("AC");
    let peeking = format!("print(open('{}').read())", desk.path("p/1.out").display());
    desk.write("p/main.py", peeking)
        .judge("p/main.py -I p -I .")
        .is("RE");
}

#[test]
fn warnings_are_shown_where_the_flags_ask_for_them() {
    needs!("gcc");
    let desk = wanting_seven(&[("p/main.c", &printing("static int idle;", "7"))]);
    desk.judge("p/main.c").is("AC").never_says("idle");
    for _built_and_cached in 0..2 {
        desk.judge("p/main.c --flags=-Wall")
            .is("AC")
            .says("main.c:1:12: warning");
    }
}

#[test]
fn a_slip_in_the_config_is_named_with_its_line() {
    let desk = Desk::with_case("", "");
    for (config, complaint) in [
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
        desk.write(CONFIG, config)
            .run("run --cmd true")
            .exits(2)
            .says("config.toml")
            .says(complaint);
        desk.run("run --cmd true --no-config").exits(0);
    }
}
