//! Tests which of a student's files are chosen as the program for each problem.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Checks the files of one student, whose name is `ab`. `expected` has the line for that student's
/// work, followed by the notices.
#[track_caller]
fn check_student(problems: &'static [&'static str], specs: &[&str], expected: &[&str]) {
    let specs: Vec<String> = specs
        .iter()
        .map(|spec| format!("ab/{spec}"))
        .chain(["zz/.keep".into()])
        .collect();
    let own = format!("ab: {}", expected[0]);
    let other = format!("zz: {}", vec!["-"; problems.len()].join(" | "));
    let expected = [&[own.as_str(), other.as_str()], &expected[1..]].concat();
    check(
        problems,
        &specs.iter().map(String::as_str).collect::<Vec<_>>(),
        &expected,
    );
}

#[test]
fn names_match_on_word_boundaries() {
    let problem = |name| Problem::named(name, &[]);
    let names = names::ProblemNames::new(&["4396", "two-sum", "two-sum-2", "b", "12"].map(problem));
    let table: [(&str, &[usize]); 6] = [
        (
            "BOJ_4396 boj4396 Main_4396_지뢰찾기 4396번 04396 4396-1",
            &[0],
        ),
        (
            "14396 43960 20214396 2021-4396 43_96 1-2 bob \\xB1\\x12",
            &[],
        ),
        ("TwoSum twosum TWO_SUM myTwoSum", &[1]),
        ("two_sum_2 TwoSum2", &[2]),
        ("B problemB b문제", &[3]),
        ("4396_b", &[0, 3]),
    ];
    for (texts, expected) in table {
        for text in texts.split(' ') {
            assert_eq!(names.problems(text), expected, "{text}");
        }
    }
}

#[test]
fn helpers_go_with_the_program_that_needs_them() {
    let table: [(_, &[&str], &[&str]); 12] = [
        (
            TWO,
            &[
                "4396/Main.java",
                "4396/Cell.java=class Cell {} // void main() {}",
                "4396/Main.class",
            ],
            &["Cell.java+Main.java | -"],
        ),
        (
            TWO,
            &[
                "4396.cpp=#include \"io.h\"\nint main() {}",
                "1868.cpp",
                "io.h=",
                "io.cpp=auto s = \"main()\";",
            ],
            &["4396.cpp+io.cpp+io.h | 1868.cpp"],
        ),
        (
            ONE,
            &["4396.c", "1000.c=int n; /* int main() {} */"],
            &["4396.c", "! ab/1000.c: not part"],
        ),
        (
            ONE,
            &["src/a.c=#include \"../inc/b.h\"\nmain(){}", "inc/b.h="],
            &["inc/b.h+src/a.c"],
        ),
        (
            TWO,
            &[
                "4396.py=from lib.grid import x",
                "lib/__init__.py=",
                "lib/grid.py=",
                "1868.py=# import lib",
            ],
            &["4396.py+lib/__init__.py+lib/grid.py | 1868.py"],
        ),
        (
            TWO,
            &["p4396.py=", "p1868.py=import p4396"],
            &["p4396.py | p1868.py+p4396.py"],
        ),
        (
            ONE,
            &["a.js=const b = require('./b.js')", "b.js="],
            &["a.js+b.js"],
        ),
        (
            ONE,
            &["a.rs=mod b; fn f<'a>() {} fn main() {}", "b.rs="],
            &["a.rs+b.rs"],
        ),
        (
            ONE,
            &["a.go=func main() {}", "b.go=func f() {}"],
            &["a.go+b.go"],
        ),
        (
            TWO,
            &[
                "4396/Main.java=void main() { Cell c; }",
                "4396/Cell.java=",
                "1868/Main.java=void main() { Cell c; }",
                "1868/x/Cell.java=",
            ],
            &["Cell.java+Main.java | Main.java+x/Cell.java"],
        ),
        (
            ONE,
            &["p4396.py=", "test_p4396.py=import p4396"],
            &["p4396.py", "! ab/test_p4396.py: not part"],
        ),
        (
            ONE,
            &[
                "Main.java",
                "MainTest.java=class MainTest { Main m; }",
                "module-info.java=",
            ],
            &["Main.java", "! ab/MainTest.java: not part"],
        ),
    ];
    for (problems, specs, expected) in table {
        check_student(problems, specs, expected);
    }
}

#[test]
fn an_unclear_choice_is_always_reported() {
    let table: [(_, &[&str], &[&str]); 12] = [
        (
            TWO,
            &["4396/a.c", "4396/b.c", "1868.c"],
            &[
                "? | 1868.c",
                "! ab/4396/a.c: `ab/4396/a.c` and `ab/4396/b.c`",
            ],
        ),
        (
            TWO,
            &["4396.c", "4396.py"],
            &["? | -", "! ab/4396.c: 2 candidates for boj-4396"],
        ),
        (ONE, &["a.py", "b.py"], &["?", "! ab/a.py: 2 candidates"]),
        (
            ONE,
            &["anything.c", "report.pdf"],
            &["anything.c", "! ab/report.pdf: not a source"],
        ),
        (
            ONE,
            &["4396.c", "gen.py"],
            &["4396.c", "! ab/gen.py: not part"],
        ),
        (TWO, &["14396.c"], &["? | ?", "! ab/14396.c: names none"]),
        (
            TWO,
            &["4396_1868.c"],
            &[
                "? | ?",
                "! ab/4396_1868.c: more than one",
                "! ab/4396_1868.c: more than one",
            ],
        ),
        (
            TWO,
            &["4396_1868.zip/4396.c", "4396_1868.zip/1868.c"],
            &["4396.c | 1868.c"],
        ),
        (
            &["a", "b"],
            &["a/a.c", "b/a.c=main(){}"],
            &[
                "? | ?",
                "! ab/a/a.c: 2 candidates",
                "! ab/b/a.c: more than one",
            ],
        ),
        (TWO, &["4396.c=", "1868.c"], &["4396.c | 1868.c"]),
        (ONE, &["x.zip/a.c=main(){}", "x/a.c=main(){}"], &["a.c"]),
        (
            TWO,
            &["4396.c", "rest.7z"],
            &["4396.c | ?", "! ab/rest.7z: only zip"],
        ),
    ];
    for (problems, specs, expected) in table {
        check_student(problems, specs, expected);
    }
}

#[test]
fn a_program_keeps_its_bytes_and_shows_its_path() {
    let fixture = Fixture::new(ONE);
    let download = fixture.folder(&files(&[
        "ab/x.zip/a.py=import b\r\n",
        "ab/x.zip/b.py=",
        "cd.c",
    ]));
    let class = fixture.read(&download).unwrap();
    let StudentWork::Program {
        sources,
        description,
        ..
    } = &class.students[0].work[0]
    else {
        panic!("{class:?}")
    };
    assert_eq!(description, "ab/x.zip/a.py with b.py");
    assert_eq!(sources.files[0].name, "ab/x.zip/a.py");
    assert_eq!(
        fs::read(sources.files[0].blob.path()).unwrap(),
        b"import b\r\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_names_give_unique_labels_and_programs_inside_scratch(
        entries in prop::collection::btree_map(
            r"(_|-|\.|/|\.\.|\\x|1|2021-|4396|a|A|é|학|anon|LATE|_5_6_|_assignsubmission_file_|-submissions){1,7}(\.c|\.py|\.zip|\.h)?",
            r#"(main\(|'|"|\\|/\*|import a|é|\n){0,6}"#,
            1..6,
        )
    ) {
        let fixture = Fixture::new(TWO);
        let download = fixture.write("in.zip", zip(&entries.into_iter().collect::<Vec<_>>()));
        let students = fixture.read(&download).map_or(Vec::new(), |class| class.students);
        let labels: std::collections::HashSet<_> = students.iter().map(|s| s.label.to_lowercase()).collect();
        prop_assert_eq!(labels.len(), students.len());
        for work in students.iter().flat_map(|student| &student.work) {
            if let StudentWork::Program { sources, .. } = work {
                let home = fs::canonicalize(fixture.home.path()).unwrap();
                prop_assert!(sources.blobs().all(|blob| fs::canonicalize(blob.path()).unwrap().starts_with(&home)));
            }
        }
    }
}
