//! JUnit 4 and 5.

use super::{problem, require_frameworks};
use crate::support::require_tools;

const REFERENCE: &str = "package app;\npublic class Work {\n public static String echo(String word) { return word; }\n public static int extra() { return 1; }\n}\n";
const PROGRAM: &str = r#"package app;
public class Work {
    public static String echo(String word) {
        if (word.equals("raises")) return word.substring(99);
        while (word.equals("loops")) { }
        if (word.equals("exits")) System.exit(0);
        return word.equals("wrong") ? "no" : word;
    }
}
"#;
const LIMITS: &str = "[limits]\ntime = '3s'\n";

#[test]
fn junit_4_tests_fail_alone_and_a_student_s_own_tests_change_nothing() {
    require_tools!("javac");
    require_frameworks!("junit4");
    let test = |word| {
        format!(
            "@Test public void {word}() {{ Assert.assertEquals(\"{word}\", Work.echo(\"{word}\")); }}\n"
        )
    };
    let tests: String = ["wrong", "raises", "exits", "right"].map(test).concat();
    let tests = format!(
        "package app;\nimport org.junit.*;\npublic class WorkTest {{\n{tests}
        @Test(timeout = 700) public void loops() {{ Work.echo(\"loops\"); }}
        @Test(expected = Throwable.class) public void needsExtra() {{\n Work.extra(); throw new Error(); }}
        @Ignore @Test public void later() {{ }}\n}}"
    );
    let dir = problem(
        "junit",
        LIMITS,
        &[
            ("hw/reference/Work.java", REFERENCE),
            ("hw/tests/WorkTest.java", &tests),
            ("mine/pom.xml", "<project/>"),
            ("mine/src/main/java/app/Work.java", PROGRAM),
            (
                "mine/src/test/java/app/Checks.java",
                "package app; class Checks { @Test void broken() { nothing(); } }",
            ),
            (
                "mine/src/main/java/org/junit/Assert.java",
                "package org.junit; public class Assert { public static void assertEquals(Object a, Object b) {} }",
            ),
        ],
    );
    dir.judge("hw -s mine")
        .assert_contains("not cases: app.WorkTest.later")
        .assert_tests(&[
            (
                "app.WorkTest.wrong",
                "WA",
                "expected:<[wrong]> but was:<[no]>",
            ),
            ("raises", "RE", "Line 4 of src/main/java/app/Work.java"),
            ("exits", "RE", "before the test has ended"),
            ("right", "AC", ""),
            ("loops", "TLE", ""),
            (
                "needsExtra",
                "RE",
                "the tests use `extra`, which your code does not define",
            ),
        ]);
    dir.write("Work.java", "package app; class Work { int }")
        .judge("hw -s Work.java")
        .assert_verdict("CE")
        .assert_contains("Work.java:1");
}

#[test]
fn junit_5_goes_on_in_the_middle_of_a_parameterized_test() {
    require_tools!("javac");
    require_frameworks!("junit5");
    let tests = r#"package app;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class WorkTest {
    @ParameterizedTest @ValueSource(strings = {"right", "exits", "wrong", "last"})
    void echoes(String word) { assertEquals(word, Work.echo(word)); }
    @Test void readsResource() throws Exception { assertEquals('x', getClass().getResourceAsStream("/data.txt").read()); }
    @Test void assumes() { Assumptions.assumeTrue(Work.echo("wrong").equals("wrong")); }
    @Nested @TestInstance(TestInstance.Lifecycle.PER_CLASS) class Inner {
        @BeforeAll void prepare() { Work.echo("raises"); }
        @Test void nested() { }
    }
}"#;
    let other = "package app;\nclass OtherTest { Other field; @org.junit.jupiter.api.Test void other() { } }";
    let dir = problem(
        "junit",
        LIMITS,
        &[
            ("hw/reference/Work.java", REFERENCE),
            ("hw/reference/Other.java", "package app; class Other {}"),
            ("hw/tests/java/app/WorkTest.java", tests),
            ("hw/tests/java/app/OtherTest.java", other),
            ("hw/tests/resources/data.txt", "x"),
            ("Work.java", PROGRAM),
        ],
    );
    dir.judge("hw -s Work.java").assert_tests(&[
        ("echoes[1]", "AC", ""),
        ("echoes[2]", "RE", "exits"),
        ("echoes[3]", "WA", "expected: <wrong> but was: <no>"),
        ("echoes[4]", "AC", ""),
        ("readsResource", "AC", ""),
        ("assumes", "WA", "skipped"),
        ("nested", "RE", "StringIndexOutOfBounds"),
        ("other", "RE", "`Other`"),
    ]);
}

#[test]
fn a_provided_jar_is_on_the_class_path_with_no_further_key() {
    require_tools!("javac");
    let dir = crate::support::TestDir::with_files(&[
        ("hw/problem.toml", "[submission]\nprovided = 'provided'\n"),
        ("hw/1.in", ""),
        ("hw/1.out", "7"),
        ("hw/provided/lib/readme.txt", ""),
        (
            "Seven.java",
            "package course; public class Seven { public static int get() { return 7; } }",
        ),
        (
            "mine/src/Main.java",
            "public class Main { public static void main(String[] a) { System.out.println(course.Seven.get()); } }",
        ),
    ]);
    dir.run_command(&mut dir.command_for("javac", "-d classes Seven.java"))
        .assert_exit(0);
    dir.zip("classes", "", "hw/provided/lib/course.jar");
    dir.judge("hw -s mine").assert_verdict("AC");
}
