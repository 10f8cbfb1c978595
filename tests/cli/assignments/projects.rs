//! Projects that `make` builds.

use crate::supervisor::has_sandbox;
use crate::support::{TestDir, require_tools};

const MANIFEST: &str = "[submission]\nbuild = 'make'\nrun = './app'\n[[case]]\nname = 'bare'\nstdout = '3'\n[[case]]\nname = 'piped'\nshell = './app | cat'\nstdout = '3'\n";
const MAIN: &str =
    "#include <stdio.h>\nint three(void);\nint main(void) { printf(\"%d\\n\", three()); }\n";
const THREE: &str = "int three(void) { return 3; }\n";
const MAKEFILE: &str = "app: main.c three.c\n\t$(CC) -o $@ $^\n";

#[test]
fn common_makefile_layouts_build_and_pass() {
    require_tools!("make", "gcc", "javac", "python3");
    let dir = TestDir::with_files(&[("p/problem.toml", MANIFEST)]);
    let library = "app: obj/main.o libthree.a\n\tgcc -o app $< -L. -lthree\n\ttouch done\nobj/%.o: src/%.c\n\tgcc -c -o $@ $<\nlibthree.a: obj/three.o\n\tar rcs $@ $^\n";
    for (name, text) in [
        ("library/hw/Makefile", library),
        ("library/hw/src/main.c", MAIN),
        ("library/hw/src/three.c", THREE),
        (
            "windows/makefile",
            &format!("\u{feff}{}", MAKEFILE.replace('\n', "\r\n")),
        ),
        ("windows/main.c", MAIN),
        ("windows/three.c", THREE),
        (
            "script/Makefile",
            "app: main.py\n\tprintf '#!/bin/sh\\npython3 main.py' > app\n\tchmod +x app\n",
        ),
        ("script/main.py", "print(3)"),
        (
            "java/Makefile",
            "app:\n\tjavac A.java\n\tprintf '#!/bin/sh\\njava -XX:-UsePerfData A' > app\n",
        ),
        (
            "java/A.java",
            "class A { public static void main(String[] a) { System.out.println(3); } }",
        ),
    ] {
        dir.write(&format!("class/{name}"), text);
    }
    // An executable from an earlier build is newer than its sources.
    dir.write("class/windows/app", std::fs::read("/bin/true").unwrap());
    let out = dir.run("grade p --submissions class --format json");
    assert_eq!(out.case_values("verdict"), ["AC"; 8].join(" "), "{out}");
    dir.judge("p -s class/library").assert_verdict("AC");
}

#[test]
fn a_build_that_fails_is_ce_with_the_reason() {
    require_tools!("make", "gcc");
    let dir = TestDir::with_files(&[
        ("p/problem.toml", MANIFEST),
        ("s/main.c", MAIN),
        ("s/three.c", THREE),
    ]);
    dir.judge("p -s s")
        .assert_verdict("CE")
        .assert_contains("no makefile found");
    for (makefile, message) in [
        (&*MAKEFILE.replace('\t', "    "), "missing separator"),
        (
            &MAKEFILE.replace("app", "hw"),
            "did not make app, which is the program to run; it made hw",
        ),
        (&MAKEFILE.replace(" three.c", ""), "undefined reference"),
        (
            "app:\n\techo 3 > app\n",
            "neither an executable nor a script",
        ),
        ("app:\n\t@echo No space left on device; false\n", "Error 1"),
        ("app:\n\tcat TEST_DIR/p/problem.toml\n", "Permission denied"),
        ("app:\n\techo x > TEST_DIR/escaped\n", "Permission denied"),
    ] {
        if makefile.contains("TEST_DIR") && !has_sandbox() {
            continue;
        }
        dir.write(
            "s/Makefile",
            makefile.replace("TEST_DIR", dir.path("").to_str().unwrap()),
        );
        dir.judge("p -s s")
            .assert_verdict("CE")
            .assert_contains(message);
    }
    assert!(!dir.exists("escaped"));
    dir.write_script("ready", "echo 3")
        .judge("p -s ready")
        .assert_verdict("CE");
}

#[test]
fn a_provided_makefile_and_driver_replace_the_students_files() {
    require_tools!("make", "gcc");
    let keys = "[submission]\nprovided = 'given'\nentry = 'main.c'\nsave_as = 'three.c'\nsanitize = true\n";
    let dir = TestDir::with_files(&[("p/given/Makefile", MAKEFILE), ("p/given/main.c", MAIN)]);
    let concealed =
        "[[case]]\nname = 'concealed'\nshell = 'test -f three.c && test ! -e main.c'\nexit = 0";
    dir.write(
        "p/problem.toml",
        MANIFEST.replace("[submission]\n", keys) + concealed,
    )
    .write("s/hw.c", format!("{THREE}int main() {{ return 1; }}"))
    .write("s/GNUmakefile", "app:\n\tfalse\n");
    dir.judge("p -s s").assert_verdict("AC");
    dir.write(
        "leaks.c",
        "#include <stdlib.h>\nint three(void) {\n  return !malloc(5) + 3; }",
    );
    let out = dir
        .judge("p -s leaks.c")
        .assert_contains("leaks.c:3: memory leak: 5 bytes in 1 block");
    assert_eq!(out.case_values("verdict"), "RE RE AC");
}

#[test]
fn each_problem_builds_its_own_folder_of_a_repository() {
    require_tools!("make", "gcc");
    let dir = TestDir::with_files(&[("class/kim/Makefile", "all:\n\tfalse\n")]);
    for (problem, value) in [("first", "3"), ("second", "4")] {
        dir.write(
            &format!("p/{problem}/problem.toml"),
            MANIFEST.replace('3', value),
        );
        for (name, text) in [
            ("Makefile", MAKEFILE),
            ("main.c", MAIN),
            ("three.c", &THREE.replace('3', value)),
        ] {
            dir.write(&format!("class/kim/{problem}/{name}"), text);
        }
    }
    assert_eq!(
        dir.run("grade p --submissions class --format json")
            .case_values("verdict"),
        "AC AC AC AC"
    );
}
