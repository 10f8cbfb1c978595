//! A language's `include` or `readable` opens the problem's own folder.

use crate::support::{SUM_PY, TestDir, files_under, require_tools};

const SECRETS: [&str; 14] = [
    "problem.toml",
    "secret/1.in",
    "secret/1.out",
    "late/table.txt",
    "ref.py",
    "ref.py~",
    "ref.py.1",
    ".ref.py.swp",
    "__pycache__/ref.cpython-311.pyc",
    ".git/objects/ab",
    "gen.py",
    "tools/valid.py",
    "submissions/accepted/a.py",
    "lib/link",
];

fn problem(key: &str) -> TestDir {
    let manifest = format!(
        "# SECRET\nreference = 'ref.py'\ngenerator = 'gen.py'\nvalidator = 'tools/valid.py'\n\
         [languages.python]\n{key}\n[[case]]\nname = 'secret'\nhidden = true\nfiles = 'late'"
    );
    let dir = TestDir::with_files(&[
        ("hw/1.in", "1 2"),
        ("hw/1.out", "3"),
        ("hw/lib/words.txt", "for everybody"),
    ]);
    std::os::unix::fs::symlink("../secret/1.out", dir.path("hw/lib/link")).unwrap();
    for name in SECRETS {
        dir.write(&format!("hw/{name}"), "# SECRET\n");
    }
    dir.write("hw/problem.toml", manifest)
        .write("hw/ref.py", format!("# SECRET\n{SUM_PY}"));
    dir
}

#[test]
fn cases_and_the_problems_programs_stay_closed_in_an_opened_folder() {
    crate::supervisor::require_sandbox!();
    require_tools!("python3");
    for key in [
        "include = ['.']",
        "readable = ['.']",
        "readable = ['lib', 'secret', 'tools', '..']",
    ] {
        let dir = problem(key);
        let source = format!(
            "for name in {SECRETS:?} + ['1.out', 'lib/words.txt']:\n \
             try: open({:?} + name); print(name)\n except PermissionError: pass",
            dir.path("hw/")
        );
        dir.write("work/a.py", source)
            .write("hw/1.out", "lib/words.txt");
        dir.judge("hw --case 1 -s work/a.py").assert_verdict("AC");
    }
}

#[test]
fn a_handout_gets_only_the_open_files_of_an_opened_folder() {
    require_tools!("python3");
    for key in ["include = ['.']", "readable = ['.', 'secret']"] {
        let dir = problem(key);
        dir.run("export hw --for students --to out")
            .assert_exit(0)
            .assert_not_contains("the reference gets");
        let names = files_under(&dir.path("out")).into_iter();
        let names = Vec::from_iter(names.map(|(name, _)| name.display().to_string()));
        let expected = ["1.in", "1.out", "include/lib/words.txt", "problem.toml"];
        assert_eq!(names, expected, "{key}");
    }
}

#[test]
fn a_module_beside_the_secrets_can_be_imported() {
    require_tools!("python3");
    let dir = problem("include = ['.']");
    dir.write("hw/course.py", "THREE = 3")
        .write("work/a.py", "import course\nprint(course.THREE)");
    dir.judge("hw --case 1 -s work/a.py").assert_verdict("AC");
}
