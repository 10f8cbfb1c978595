//! Cases with arguments, shell lines, files, exit codes and standard error.

use crate::supervisor::has_sandbox;
use crate::support::{Desk, files_under, needs};

/// Does what its arguments say, so that one program can meet or miss each demand.
const OBEYS: &str = "import os, sys\nfor code in sys.argv[1:]: exec(code)\n";

fn with_manifest(manifest: &str) -> Desk {
    Desk::with(&[("p/problem.toml", manifest), ("p/obeys.py", OBEYS)])
}

#[test]
fn each_key_passes_what_meets_it_and_fails_what_does_not() {
    needs!("python3");
    let rows = [
        ("args = ['print(1)']\nstdout = '1'", "AC"),
        (
            "args = ['print(input())']\nstdin = 'a b'\nstdout = 'a b'",
            "AC",
        ),
        ("args = ['print(len(sys.stdin.read()))']\nstdout = 0", "AC"),
        ("args = ['exit(1)']\nstdout = ''", "RE"),
        ("args = ['exit(1)']\nexit = 0", "RE"),
        ("args = ['print(1); exit(2)']\nexit = 2", "AC"),
        ("args = ['print(1); exit(2)']\nexit = 2\nstdout = '2'", "WA"),
        ("args = ['exit(1)']\nexit = 2", "WA"),
        ("exit = 'nonzero'", "WA"),
        ("args = ['exit(9)']\nexit = 'nonzero'", "AC"),
        ("args = ['os.abort()']\nexit = 'nonzero'", "RE"),
        (
            "args = ['print(1); exit(7)']\nexit = 'any'\nstdout = '1'",
            "AC",
        ),
        ("args = ['os.abort()']\nexit = 'any'", "RE"),
        (
            "shell = '{program} \"os.abort()\"; exit $?'\nexit = 'nonzero'",
            "RE",
        ),
        (
            "args = ['exit(\"Usage: x\")']\nexit = 1\nstderr = 'Usage'",
            "AC",
        ),
        ("args = ['print(\"Usage\")']\nstderr = 'Usage'", "WA"),
        (
            "args = ['print(\"TOTAL: 3!\")']\nmatches = '(?i)total:\\s*3'",
            "AC",
        ),
        (
            "args = ['print(\"total: 31\")']\nmatches = '(?i)total:\\s*3'",
            "WA",
        ),
        (
            "shell = '{program} \"print(2)\" \"print(1)\" | sort'\nstdout = \"1\\n2\"",
            "AC",
        ),
        (
            "shell = 'cat common.txt in/input.txt'\nfiles = 'own'\nstdout = \"c\\no\"",
            "AC",
        ),
        ("shell = 'cat in/input.txt'\nexit = 1", "AC"),
        (
            "shell = 'echo 7 > o.txt'\nwrites = { 'o.txt' = 'seven.out' }",
            "AC",
        ),
        (
            "shell = 'echo 8 > o.txt'\nwrites = { 'o.txt' = 'seven.out' }",
            "WA",
        ),
        ("writes = { 'o.txt' = 'seven.out' }", "WA"),
        (
            "shell = 'ln -s DESK/p/seven.out o.txt'\nwrites = { 'o.txt' = 'seven.out' }",
            "WA",
        ),
        (
            "shell = 'cat DESK/p/seven.out'\nstdout = '7'",
            if has_sandbox() { "RE" } else { "AC" },
        ),
    ];
    let tables = (rows.iter().enumerate())
        .map(|(at, (keys, _))| format!("[[case]]\nname = 'c{at}'\n{keys}\n"));
    let desk = with_manifest("");
    let manifest = format!("[io]\nfiles = 'common'\n{}", tables.collect::<String>());
    desk.write(
        "p/problem.toml",
        manifest.replace("DESK", desk.path("").to_str().unwrap()),
    )
    .write("p/common/common.txt", "c\n")
    .write("p/own/in/input.txt", "o\n")
    .write("p/seven.out", "\u{feff}7\r\n");
    let ran = desk
        .judge("p -s p/obeys.py")
        .never_says("no input goes with");
    assert_eq!(
        ran.each("verdict"),
        rows.map(|(_, verdict)| verdict).join(" "),
        "{ran}"
    );
    ran.says("expected exit code 2, got 1")
        .says("printed that to standard output instead")
        .says("the file o.txt, line 1, column 1: expected `7`, got `8`")
        .says("the program left no file o.txt");
}

#[test]
fn a_pattern_amends_the_cases_on_disk_and_a_command_gets_the_arguments() {
    let desk = with_manifest(
        "[[case]]\nname = 'up/*'\nargs = ['a-z', 'A-Z']\n[[case]]\nname = 'down'\nargs = ['A-Z', 'a-z']",
    );
    for (name, input, answer) in [("up/1", "a", "A"), ("up/2", "b", "B"), ("down", "C", "c")] {
        desk.write(&format!("p/{name}.in"), input)
            .write(&format!("p/{name}.out"), answer);
    }
    assert_eq!(
        desk.judge_command("tr", "p").is("AC").each("name"),
        "down up/1 up/2"
    );
    desk.judge_command("tr \"$1\" \"$2\" | cat", "p").is("AC");
}

#[test]
fn every_report_shows_the_command_line_and_students_see_nothing_of_a_hidden_case() {
    needs!("python3");
    let desk = with_manifest(
        "[[case]]\nname = 'open'\nargs = ['print(\"shown\")']\nstdout = 'x'\n\
         [[case]]\nname = 'a'\nargs = ['exit(\"SECRET\")']\nstdin = 'SECRET'\nstdout = 'SECRET'\nfiles = 'data'\n\
         [[case]]\nname = 'b'\nshell = 'cat SECRET.txt'\nmatches = 'no SECRET'\nfiles = 'data'\n\
         [[case]]\nname = 'c'\nstderr = 'SECRET'\nhidden = true\n\
         [[case]]\nname = 'd'\nwrites = { SECRET = 'kept.txt' }\nhidden = true\n\
         [[group]]\nname = 'rest'\ncases = ['a', 'b']\nhidden = true",
    );
    desk.write("p/data/SECRET.txt", "SECRET")
        .write("p/kept.txt", "SECRET")
        .write("class/kim/a.py", OBEYS);
    for format in ["table", "json", "junit", "markdown", "html"] {
        let ran = desk.run(&format!("run p -s p/obeys.py --format {format}"));
        ran.says("cat SECRET.txt");
    }
    desk.run("run p -s p/obeys.py --format gradescope")
        .says("shown")
        .never_says("SECRET");
    desk.run("grade p --submissions class --feedback pages --report class.html");
    assert!(desk.read("class.html").contains("cat SECRET.txt"));
    let page = desk.read("pages/kim.html");
    assert!(page.contains("shown") && !page.contains("SECRET"), "{page}");
}

#[test]
fn bless_writes_answers_and_expected_files_and_leaves_the_rest() {
    needs!("python3");
    let manifest = "reference = 'obeys.py'\n\
        [[case]]\nname = 'deep/prints'\nargs = ['print(1)']\n\
        [[case]]\nname = 'inline'\nargs = ['print(2)']\nstdout = '2'\n\
        [[case]]\nname = 'usage'\nargs = ['print(3); exit(1)']\nexit = 1\n\
        [[case]]\nname = 'writes'\nshell = 'echo 4 > o'\nwrites = { o = 'expected/o.txt' }\n";
    let desk = with_manifest(manifest);
    desk.run("run p")
        .exits(2)
        .says("line 16: there is no file p/expected/o.txt");
    desk.run("bless p --check").exits(1).says("2 missing");
    desk.run("bless p").exits(0);
    assert_eq!(
        [
            desk.read("p/deep/prints.out"),
            desk.read("p/expected/o.txt")
        ],
        ["1\n", "4\n"]
    );
    assert_eq!(files_under(&desk.path("p")).len(), 4);
    desk.run("verify p").exits(0).never_says("same input");
    assert_eq!(desk.judge("p/deep").each("name"), "deep/prints");

    let changed = manifest
        .replace("echo 4", "echo 5")
        .replace("print(2)", "print(6)");
    desk.write("p/problem.toml", &changed)
        .run("bless p")
        .says("different   p/expected/o.txt");
    assert_eq!(desk.read("p/expected/o.txt"), "4\n");
    desk.run("bless p --force")
        .exits(3)
        .says("the reference failed");
    assert_eq!(
        [desk.read("p/problem.toml"), desk.read("p/expected/o.txt")],
        [&changed, "5\n"]
    );
}

#[test]
fn a_change_to_any_key_or_file_is_judged_afresh() {
    needs!("python3");
    let keys = "[[case]]\nname = 'a'\nshell = 'cat - d | tee o; echo e >&2'\nstdin = 'i'\nstdout = \"i\\nd\"\nstderr = 'e'\nexit = 0\nfiles = 'f'\nwrites = { o = 'o.txt' }";
    let desk = with_manifest(keys);
    desk.write("class/kim/a.py", OBEYS);
    let verdict = || {
        desk.run("grade p --submissions class --format json")
            .each("verdict")
    };
    for (file, old, new) in [
        ("problem.toml", "cat", "cat d"),
        ("problem.toml", "'i'", "'j'"),
        ("problem.toml", "i\\nd", "i"),
        ("problem.toml", "'e'", "'x'"),
        ("problem.toml", "= 0", "= 1"),
        ("f/d", "d", "x"),
        ("o.txt", "d", "x"),
    ] {
        desk.write("p/problem.toml", keys)
            .write("p/f/d", "d\n")
            .write("p/o.txt", "i\nd\n");
        assert_eq!(verdict(), "AC");
        let file = format!("p/{file}");
        desk.write(&file, desk.read(&file).replace(old, new));
        assert_eq!(verdict(), "WA", "{new}");
    }
}
