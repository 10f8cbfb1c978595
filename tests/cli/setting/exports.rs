//! The files of a package for Kattis or DOMjudge, and what is refused or left out.

use super::echo_problem;
use crate::kattis::{CURRENT, package};
use crate::support::{TestDir, files_under, require_tools};

fn file_names(dir: &TestDir, folder: &str) -> Vec<String> {
    let files = files_under(&dir.path(folder)).into_iter();
    files.map(|(name, _)| name.display().to_string()).collect()
}

fn zip_names(dir: &TestDir, name: &str) -> Vec<String> {
    let zip = zip::ZipArchive::new(std::fs::File::open(dir.path(name)).unwrap()).unwrap();
    zip.file_names()
        .map(|name| name.unwrap().into_owned())
        .collect()
}

#[test]
fn a_kattis_package_has_the_whole_problem() {
    require_tools!("python3");
    let dir = echo_problem(
        "title = 'Echo: 100% \"{x}\"'\nstatement = 'text.ko.md'\ninvalid_inputs = 'bad'\n[limits]\ntime = 1.5\n\
         [compare]\nmode = 'tokens'\ntolerance = 1e-6\n[[group]]\nname = 'a'\nvalidator_args = ['--small']",
    );
    dir.write(
        "p/text.ko.md",
        "Print $n$. ![a figure](f.png) ![](../out.png)",
    )
    .write("p/f.png", "PNG")
    .write("out.png", "PNG");
    dir.write("p/bad/x", "x\n")
        .write("p/solve.py", "print(input())")
        .write("p/a/1.in", "2\r\n")
        .write("p/submissions/wrong_answer/한 one.py", "print(1)");
    dir.run("export p --for kattis --to echo --reference p/solve.py")
        .assert_exit(0)
        .assert_contains("1 sample, 3 secret cases, 2 example solutions, pass-fail")
        .assert_contains("lacks the image ../out.png");
    let names = file_names(&dir, "echo");
    for name in [
        "data/sample/1.ans",
        "data/secret/2-other/1.in",
        "data/invalid_input/1-x.in",
        "statement/image1.png",
        "submissions/accepted/solve.py",
        "submissions/wrong_answer/one.py",
    ] {
        assert!(names.contains(&name.into()), "{name} in {names:?}");
    }
    assert_eq!(dir.read("echo/data/secret/1-a/1.in"), "2\n");
    let manifest: serde_json::Value =
        serde_saphyr::from_str(&dir.read("echo/problem.yaml")).unwrap();
    assert_eq!(manifest["problem_format_version"], "2025-09");
    assert_eq!(manifest["name"]["ko"], "Echo: 100% \"{x}\"");
    assert_eq!(manifest["limits"]["time_limit"], 1.5);
    assert!(
        dir.read("echo/statement/problem.ko.tex")
            .starts_with("\\problemname{Echo: 100\\% \"\\{x\\}\"}")
    );
    assert!(
        dir.read("echo/data/secret/1-a/test_group.yaml")
            .contains("--small")
    );
    dir.run("verify echo --strict")
        .assert_exit(0)
        .assert_not_contains("warning");
    dir.judge_command("read n; echo $n.0000001", "echo")
        .assert_verdict("AC");
    dir.write("echo/data/secret/1-a/1.in", "7\n")
        .run("verify echo")
        .assert_exit(1)
        .assert_contains("not in 0-4");
}

#[test]
fn each_zip_has_the_layout_that_its_judge_reads() {
    require_tools!("gcc");
    let dir = echo_problem("title = '<b>Echo</b>'\nstatement = 's.md'\n[limits]\ntime = 1.5");
    dir.write("p/s.md", "Print $n$. ![](f.png) <script>x</script>")
        .write("p/f.png", "PNG");
    dir.write(
        "p/submissions/accepted/two/main.c",
        "#include \"echo.h\"\nint main(void) { putchar(getchar()); }",
    )
    .write("p/submissions/accepted/two/echo.h", "#include <stdio.h>");
    dir.run("export p --for kattis --to echo.zip")
        .assert_exit(0);
    assert!(
        zip_names(&dir, "echo.zip")
            .iter()
            .all(|name| name.starts_with("echo/"))
    );
    dir.run("export p --for domjudge --to echo.zip")
        .assert_exit(2)
        .assert_contains("--force");
    dir.run("export p --for domjudge --to echo.zip --force")
        .assert_exit(0);
    let names = zip_names(&dir, "echo.zip");
    for name in [
        "problem.yaml",
        "domjudge-problem.ini",
        "submissions/accepted/two/",
        "submissions/accepted/two/echo.h",
    ] {
        assert!(names.contains(&name.into()), "{name} in {names:?}");
    }
    dir.run("verify echo.zip --strict --timing")
        .assert_exit(0)
        .assert_contains("the limit is 1.5 s");
    dir.run("export p --for domjudge --to echo").assert_exit(0);
    let page = dir.read("echo/problem_statement/problem.html");
    for part in ["<math", "data:image/png;base64,UE5H", "Sample 1"] {
        assert!(page.contains(part), "{part} in {page}");
    }
    assert!(!page.contains("<script") && !page.contains("<b>"), "{page}");
    assert!(
        dir.read("echo/problem.yaml")
            .contains("validator_flags: case_sensitive")
    );
}

#[test]
fn what_a_format_cannot_say_is_refused_by_name() {
    for (judge, keys, message) in [
        (
            "kattis",
            "[compare]\nmode = 'unordered'",
            "the mode `unordered`",
        ),
        (
            "kattis",
            "[[case]]\nname = 'b/1'\nexit = 0",
            "`exit`, which the case `b/1` uses",
        ),
        (
            "kattis",
            "[[group]]\nname = 'a'\npoints = 2.5",
            "whole points",
        ),
        (
            "kattis",
            "[[case]]\nname = 'z'\nstdin = 'x'\nstdout = 'x'",
            "is not valid: valid: not in 0-9",
        ),
        (
            "kattis",
            "[compare]\nchecker = 'Check.java'",
            "must be C, C++, Python or a script",
        ),
        ("kattis --case a", "", "a package holds all cases"),
        ("domjudge", "[[case]]\nname = 'b/1'\nargs = ['-']", "`args`"),
        (
            "domjudge",
            "[[group]]\nname = 'a'\nvalidator_args = ['x y']",
            "the argument `x y`",
        ),
        ("students --pass-fail", "", "--pass-fail goes with"),
    ] {
        let dir = echo_problem(keys);
        dir.write("p/Check.java", "")
            .run(&format!("export p --for {judge} --to out"))
            .assert_exit(2)
            .assert_contains(message);
        assert!(!dir.exists("out"));
    }
}

#[test]
fn an_example_whose_verdict_depends_on_a_lost_setting_is_left_out() {
    require_tools!("gcc", "python3");
    let deep = "#include <stdio.h>\nint main(void) { volatile char a[4 << 20]; for (int i = sizeof a; i--;) a[i] = 0; putchar(getchar()); }";
    let dir = echo_problem("[limits]\nstack = '1MiB'\n[limits.java]\ntime = 9");
    dir.write("p/submissions/run_time_error/deep.c", deep)
        .write(
            "p/submissions/wrong_answer/indents.py",
            "print('', input())",
        )
        .write("p/submissions/wrong_answer/right.py", "print(input())")
        .write("p/submissions/rejected/quits.py", "exit(1)")
        .run("export p --for kattis --to out")
        .assert_exit(0)
        .assert_contains("no place for the stack limit")
        .assert_contains("no place for the limits for java")
        .assert_contains("has no statement")
        .assert_contains("the reference is left out: it is in none of the languages")
        .assert_contains("deep.c is left out: it gets AC in the package, and not RE")
        .assert_contains("indents.py is left out")
        .assert_contains("right.py is left out: it gets AC, but should get WA");
    assert_eq!(
        file_names(&dir, "out/submissions"),
        ["run_time_error/quits.py"]
    );
}

#[test]
fn a_kattis_package_keeps_its_attachments_and_names_what_it_loses() {
    let dir = package(CURRENT, &[("secret/1", "1\n", "1\n")]);
    dir.write("p/attachments/tool.py", "")
        .write("p/input_validators/format.ctd", "")
        .run("export p --for domjudge --to out")
        .assert_exit(0)
        .assert_contains("not in the package: the input validator format.ctd");
    assert!(dir.exists("out/attachments/tool.py"));
}

#[test]
fn several_problems_go_into_a_folder() {
    let dir = echo_problem("");
    dir.write("Q-2/1.in", "1\n").write("Q-2/1.out", "1\n");
    dir.run("export p Q-2 --for domjudge --to all.zip")
        .assert_exit(2)
        .assert_contains("holds one problem");
    dir.run("export p Q-2 --for kattis --to all")
        .assert_exit(0)
        .assert_contains("Q-2: the format requires an accepted solution");
    assert!(dir.exists("all/p/problem.yaml") && dir.exists("all/q2/data/secret/1.in"));
}
