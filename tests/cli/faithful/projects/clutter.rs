//! Tests that a build and a run see the files that were handed in, whatever their names and folders.

use super::{assert_grades, grade, sum_problem, verdicts};
use crate::support::{SUM_C, SUM_PY, require_tools};

const MAKE: (&str, &str) = (
    "cases/problem.toml",
    "[submission]\nbuild = 'make'\nrun = './add'",
);
const RULE: &str = "add: add.c\n\tgcc -o add add.c\n";

#[test]
fn a_makefile_can_include_files_that_are_otherwise_ignored() {
    require_tools!("gcc", "make");
    let dir = sum_problem(&[
        MAKE,
        ("class/ann/Makefile", "include build/rules.mk"),
        ("class/ann/build/rules.mk", RULE),
        ("class/bob/Makefile", "include .config.mk"),
        ("class/bob/.config.mk", RULE),
        ("class/cat/Makefile", "include nbproject/impl.mk"),
        (
            "class/cat/nbproject/impl.mk",
            "C=Debug\ninclude nbproject/Makefile-$(C).mk",
        ),
        ("class/cat/nbproject/Makefile-Debug.mk", RULE),
        // What an earlier build left behind must be made again.
        (
            "class/dan/Makefile",
            "add: build/all.c\n\tgcc -o add $<\nbuild/all.c:\n\tcp add.c $@\n",
        ),
        ("class/dan/build/all.c", "int main(void) { return 1; }"),
    ]);
    for student in ["ann", "bob", "cat", "dan"] {
        dir.write(&format!("class/{student}/add.c"), SUM_C);
    }
    assert_grades(&dir, "AC AC AC AC");
    dir.write("zips/.keep", "")
        .zip("class", "", "class.zip")
        .zip("class/cat", "", "zips/cat.zip")
        .zip("class/ann", "", "zips/ann.zip");
    assert_eq!(
        verdicts(&grade(&dir, "--submissions class.zip")),
        "AC AC AC AC"
    );
    assert_eq!(verdicts(&grade(&dir, "--submissions zips")), "AC AC");
    dir.judge("-s class/cat").assert_verdict("AC");
}

#[test]
fn a_package_may_have_the_name_of_a_build_folder() {
    require_tools!("python3");
    let dir = sum_problem(&[
        ("class/ann/main.py", "import out.show"),
        ("class/ann/out/show.py", SUM_PY),
        ("class/bob/main.py", SUM_PY),
    ]);
    assert_grades(&dir, "AC AC");
}

#[test]
fn recipes_may_install_copy_touch_and_link() {
    require_tools!("gcc", "make", "cmake");
    let dir = sum_problem(&[
        MAKE,
        (
            "class/student-0/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.10)\nproject(add C)\nadd_executable(add add.c)",
        ),
    ]);
    let recipes = [
        "cmake -S . -B build && $(MAKE) -C build && cp build/add .",
        "gcc -o t add.c && install -m 755 t add",
        "gcc -o t add.c && cp -p t add && chmod +x add && touch stamp",
        "mkdir bin && gcc -o bin/add add.c && ln -s $(CURDIR)/bin/add add",
    ];
    for (at, recipe) in recipes.iter().enumerate() {
        dir.write(
            &format!("class/student-{at}/Makefile"),
            format!("add:\n\t{recipe}\n"),
        )
        .write(&format!("class/student-{at}/add.c"), SUM_C);
    }
    assert_grades(&dir, "AC AC AC AC");
}

#[test]
fn a_build_cannot_change_or_link_to_a_file_outside_its_folder() {
    require_tools!("gcc", "make");
    let dir = sum_problem(&[
        MAKE,
        ("outside", "#!/bin/sh\necho 3\n"),
        ("own/add.c", SUM_C),
    ]);
    let outside = dir.chmod("outside", 0o755).path("outside");
    let link = format!("add:\n\tln -s {} add\n", outside.display());
    dir.write("own/Makefile", link)
        .judge("-s own")
        .assert_verdict("CE");

    let before = outside.metadata().unwrap();
    let recipe = format!(
        "{RULE}\t-chmod 600 {0}\n\t-touch -c -t 200001010000 {0}\n",
        outside.display()
    );
    let out = dir
        .write("own/Makefile", recipe)
        .judge("-s own")
        .assert_verdict("AC");
    // Without the sandbox, as on the portable supervisor, nothing protects the file.
    if out.first_result()["isolation"] == "sandbox" {
        let after = outside.metadata().unwrap();
        assert_eq!(after.permissions(), before.permissions());
        assert_eq!(after.modified().unwrap(), before.modified().unwrap());
    }
}

#[test]
fn java_finds_its_data_in_the_layouts_of_eclipse_intellij_and_maven() {
    require_tools!("javac");
    let reading = |package: &str, stream: &str| {
        format!(
            "{package} public class Add {{ public static void main(String[] a) throws Exception {{
            System.out.println(new java.util.Scanner({stream}).nextInt()); }} }}"
        )
    };
    let resource = |name| {
        reading(
            "package app;",
            &format!("Add.class.getResourceAsStream(\"{name}\")"),
        )
    };
    let dir = sum_problem(&[
        ("class/eclipse/P/src/app/Add.java", &resource("three.txt")),
        ("class/eclipse/P/src/app/three.txt", "3"),
        ("class/intellij/README.md", ""),
        (
            "class/intellij/P/src/Add.java",
            &reading("", "new java.io.File(\"three.txt\")"),
        ),
        ("class/intellij/P/three.txt", "3"),
        (
            "class/maven/src/main/java/app/Add.java",
            &resource("/three.txt"),
        ),
        ("class/maven/src/main/resources/three.txt", "3"),
    ]);
    assert_grades(&dir, "AC AC AC");
}

#[test]
fn of_two_data_files_with_one_name_the_outer_one_is_read() {
    require_tools!("python3");
    let source = "print(open('value.txt').read())";
    let dir = sum_problem(&[
        ("own/a.py", source),
        ("own/value.txt", "3"),
        ("own/old/value.txt", "4"),
    ]);
    dir.judge("-s own").assert_verdict("AC");
}

#[test]
fn a_student_s_sample_input_does_not_replace_the_case() {
    require_tools!("python3");
    let source = format!(
        "import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\n{SUM_PY}"
    );
    let dir = sum_problem(&[("own/a.py", &source), ("own/input.txt", "5 5\n")]);
    dir.judge("-s own").assert_verdict("AC");
}

#[test]
fn the_names_of_a_student_s_folders_do_not_reach_a_shell_line() {
    require_tools!("python3");
    let dir = sum_problem(&[
        (
            "cases/problem.toml",
            "[languages.python]\nrun = ['/bin/sh', '-c', 'python3 {source}']",
        ),
        ("class/ann/README.md", ""),
        ("class/ann/Week 7/a.py", SUM_PY),
        ("class/bob/README.md", ""),
        ("class/bob/it's (1)/main.py", "import adding"),
        ("class/bob/it's (1)/adding.py", SUM_PY),
    ]);
    assert_grades(&dir, "AC AC");
}
