//! GoogleTest and Catch2, and projects that CMake builds.

use super::{problem, require_frameworks};
use crate::support::{TestDir, require_tools};

/// Without optimisation, the tests compile in half the time. One language standard is enough.
const QUICK: &str = "[limits]\ntime = '500ms'\n[languages.cpp]\nflags = '-O0'\nretry = []\n";
const HEADER: &str = "int work(int kind);\nint declared();\n";
const PROGRAM: &str = "#include <cstdlib>
#include <stdexcept>
#include \"work.h\"
int work(int kind) {
    if (kind == 2) throw std::runtime_error(\"boom\");
    if (kind == 3) *(volatile int *)0 = 1;
    for (volatile int loops = kind == 4; loops;) { }
    if (kind == 5) std::exit(0);
    return kind == 1 ? -1 : kind;
}
int main() { return 1; }
";
const KINDS: [&str; 6] = ["wrong", "throws", "crashes", "loops", "exits", "right"];

fn work_problem(framework: &str, tests: &str) -> TestDir {
    problem(
        framework,
        QUICK,
        &[
            (
                "hw/reference/work.h",
                &format!("{HEADER}inline int undeclared() {{ return 1; }}\n"),
            ),
            (
                "hw/reference/work.cpp",
                "int work(int kind) { return kind; }\nint declared() { return 1; }\n",
            ),
            ("hw/tests/work_test.cpp", tests),
            ("mine/include/work.h", HEADER),
            ("mine/src/work.cpp", PROGRAM),
            (
                "mine/checks.cpp",
                "#include <gtest/gtest.h>\nTEST(Work, right) { broken }\n",
            ),
        ],
    )
}

#[test]
fn googletest_tests_fail_alone_even_if_a_function_is_missing() {
    require_tools!("g++");
    require_frameworks!("googletest");
    let test =
        |(name, kind)| format!("TEST(Work, {name}) {{ EXPECT_EQ(work({kind}), {kind}); }}\n");
    let tests: String = KINDS.iter().zip(1..).map(test).collect();
    let tests = format!(
        "#include <gtest/gtest.h>\n#include \"../src/work.h\"\n{tests}TEST(Work, link) {{ EXPECT_EQ(declared(), 1); }}
        TEST(Work, compile) {{\n EXPECT_EQ(undeclared(), 1);\n}}\nTEST(Work, DISABLED_later) {{}}"
    );
    work_problem("googletest", &tests)
        .judge("hw -s mine")
        .assert_tests(&[
            ("Work.wrong", "WA", "Which is: -1"),
            ("throws", "RE", "boom"),
            ("crashes", "RE", "Line 6 of src/work.cpp"),
            ("loops", "TLE", ""),
            ("exits", "RE", "before the test has ended"),
            ("right", "AC", ""),
            ("link", "RE", "`declared`"),
            (
                "compile",
                "RE",
                "the tests use `undeclared`, which your code does not define",
            ),
        ]);
}

#[test]
fn catch2_tests_fail_alone_whatever_their_names() {
    require_tools!("g++");
    require_frameworks!("catch2");
    let test = |(name, kind)| {
        format!(
            "TEST_CASE(\"-a, [b] \\\"c\\\" {name}\") {{ SECTION(\"s\") {{ REQUIRE(work({kind}) == {kind}); }} }}\n"
        )
    };
    let tests: String = KINDS.iter().zip(1..).map(test).collect();
    let header = "#if __has_include(<catch2/catch.hpp>)\n#include <catch2/catch.hpp>\n#else\n#include <catch2/catch_test_macros.hpp>\n#endif\n";
    let tests = format!("#define CATCH_CONFIG_MAIN\n{header}#include \"work.h\"\n{tests}");
    work_problem("catch2", &tests)
        .judge("hw -s mine --no-diagnose")
        .assert_tests(&[
            ("wrong", "WA", "-1 == 1"),
            ("throws", "RE", "boom"),
            ("crashes", "RE", "SIGSEGV"),
            ("loops", "TLE", ""),
            ("exits", "RE", "before the test has ended"),
            ("right", "AC", ""),
        ]);
}

#[test]
fn the_teacher_s_cmake_lists_builds_c_code_with_hidden_tests_and_no_download() {
    require_tools!("g++", "cmake", "make");
    require_frameworks!("googletest");
    let lists = "cmake_minimum_required(VERSION 3.14)
project(hw C CXX)
include(FetchContent)
FetchContent_Declare(googletest URL file:///no/such/googletest.zip)
FetchContent_MakeAvailable(googletest)
add_executable(checks src/work.c tests/open.cpp tests/closed.cpp)
target_link_libraries(checks gtest_main)
";
    let test = |name: &str, number| {
        format!(
            "#include <gtest/gtest.h>\nextern \"C\" int work(int);\nTEST(Work, {name}) {{ EXPECT_EQ(work({number}), {number}); }}\n"
        )
    };
    let more = "[submission]\nbuild = 'cmake'\nrun = './checks'\n[[case]]\nname = 'closed'\nhidden = true\n";
    let dir = problem(
        "googletest",
        more,
        &[
            ("hw/CMakeLists.txt", lists),
            (
                "hw/reference/src/work.c",
                "int work(int new) { return new; }",
            ),
            ("hw/tests/open.cpp", &test("open", 1)),
            ("hw/tests/closed.cpp", &test("closed", 2)),
            ("mine/hw/CMakeLists.txt", "message(FATAL_ERROR mine)"),
            ("mine/hw/src/work.c", "int work(int new) { return 1; }"),
        ],
    );
    dir.judge("hw -s mine")
        .assert_tests(&[("open", "AC", ""), ("closed", "WA", "\"hidden\":true")]);
}

#[test]
fn a_cmake_project_is_judged_on_ordinary_cases() {
    require_tools!("gcc", "cmake", "make");
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(a C)\nadd_executable(app src/main.c)\ntarget_compile_definitions(app PRIVATE N=${N})\n";
    let dir = TestDir::with_files(&[
        (
            "hw/problem.toml",
            "[submission]\nbuild = 'cmake -DN=7'\nrun = './app'\n",
        ),
        ("hw/1.in", ""),
        ("hw/1.out", "7"),
        ("mine/CMakeLists.txt", lists),
        (
            "mine/src/main.c",
            "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", N); }",
        ),
    ]);
    dir.judge("hw -s mine").assert_verdict("AC");
    dir.write("mine/src/main.c", "int main(void) { oops }");
    let result = dir.judge("hw -s mine").assert_verdict("CE").first_result();
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .starts_with("src/main.c"),
        "{result}"
    );
}
