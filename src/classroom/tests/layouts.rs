//! Tests that each file is given to the right student, in every kind of download.

use super::*;
use crate::files::archive::fixture::rename;
use encoding_rs::EUC_KR;
use std::os::unix::ffi::OsStrExt;
use unicode_normalization::UnicodeNormalization;

#[test]
fn plain_layouts_read_the_same_inside_any_outer_folder() {
    let layouts: [(_, &[&str], &[&str]); 6] = [
        (
            TWO,
            &[
                "s10/boj-4396.cpp",
                "s2/4396/Main.java",
                "s2/1868.py",
                "s2/.git/a.py",
                "__MACOSX/s2/._a.py",
                ".DS_Store",
            ],
            &["s2: Main.java | 1868.py", "s10: boj-4396.cpp | -"],
        ),
        (
            ONE,
            &["ab.cpp", "cd_4396.py", "ef.PY"],
            &["ab: ab.cpp", "cd: cd_4396.py", "ef: ef.PY"],
        ),
        (
            TWO,
            &["ab_4396.py", "ab_SWEA_1868.c", "Main_4396_cd.java"],
            &[
                "ab: ab_4396.py | ab_SWEA_1868.c",
                "cd: Main_4396_cd.java | -",
            ],
        ),
        (
            TWO,
            &[
                "ab.zip/x/4396.c",
                "cd/all.zip/1868.zip/a.c",
                "ef_1868.zip/Main.java",
            ],
            &["ab: 4396.c | -", "cd: - | a.c", "ef: - | Main.java"],
        ),
        (
            TWO,
            &["20214396_학생하나_1868.c", "2021-4396_학생하나_1868.c"],
            &[
                "2021-4396_학생하나 #2021-4396: - | 2021-4396_학생하나_1868.c",
                "20214396_학생하나 #20214396: - | 20214396_학생하나_1868.c",
            ],
        ),
        (
            &["1", "2"],
            &["student-1/2.c", "student-2.zip/1.c", "student-2_2.c"],
            &["student-1: - | 2.c", "student-2: 1.c | student-2_2.c"],
        ),
    ];
    for (problems, specs, expected) in layouts {
        for outer in ["", "week 3/", "a/b/", "submissions.zip/"] {
            let specs: Vec<String> = specs.iter().map(|spec| format!("{outer}{spec}")).collect();
            check(
                problems,
                &specs.iter().map(String::as_str).collect::<Vec<_>>(),
                expected,
            );
        }
    }
}

#[test]
fn a_folder_for_each_problem() {
    check(
        TWO,
        &["4396/ab.c", "4396/cd/Main.java", "swea-1868.zip/ab.py"],
        &["ab: ab.c | ab.py", "cd: Main.java | -"],
    );
}

#[test]
fn a_single_students_folder_is_not_taken_for_the_class() {
    check(
        TWO,
        &["ab/4396.c", "ab/1868/Main.java"],
        &["ab: 4396.c | Main.java"],
    );
    check(ONE, &["ab/src/Main.java"], &["ab: Main.java"]);
    check(ONE, &["ab.zip/main.c"], &["ab: main.c"]);
    check(ONE, &["submissions/ab.c"], &["ab: ab.c"]);
    check(
        ONE,
        &["ab/mines.c"],
        &["ab: mines.c", "! ab: the only student"],
    );
    check(
        ONE,
        &["hw/ab/4396.c"],
        &["ab: 4396.c", "! hw: a class of one"],
    );
    check(
        ONE,
        &[
            "ab/Game.java=void main() { Board b; }",
            "ab/Board.java=class Board {}",
        ],
        &["ab: Board.java+Game.java", "! ab: the only student"],
    );
    check(
        ONE,
        &["hw/ab.c", "hw/cd.c=no entry"],
        &["ab: ab.c", "cd: cd.c"],
    );
}

#[test]
fn canvas() {
    check(
        TWO,
        &[
            "onestudent_4396_501_Main_1868-1.java=void main() { Board b; }",
            "onestudent_4396_502_Board-2.java=class Board {}",
            "onestudent_LATE_77_1868_boj_4396.cpp",
            "two--student_late_78_503_all-1.zip/4396.py",
            "학생하나_79_504_4396-0f8fad5b-d9cb-469f-a165-70867728950e.c",
            "typed_80_text.html",
            "LATE_anon_aB3x9_505_1868.c",
        ],
        &[
            "anon_aB3x9: - | 1868.c late",
            "onestudent (77) #77: boj_4396.cpp late | -",
            "onestudent (4396) #4396: - | Board.java+Main_1868.java",
            "two--student #78: 4396.py late | -",
            "typed #80: ? | ?",
            "학생하나 #79: 4396.c | -",
            "! typed_80_text.html: not a source",
        ],
    );
    check(
        &["hw1 1", "hw2 2"],
        &["ab_5_6_hw-1.c", "ab_5_7_hw2-1.c", "cd_8_9_Main-1.java"],
        &[
            "ab #5: hw-1.c | hw2.c",
            "cd #8: ? | ?",
            "! cd_8_9_Main-1.java: names none",
        ],
    );
    check(
        TWO,
        &["ab_20240001_4396_mines.c"],
        &["ab_20240001 #20240001: ab_20240001_4396_mines.c | -"],
    );
}

#[test]
fn moodle() {
    check(
        TWO,
        &[
            "Student One_4396_assignsubmission_file_/1868.c",
            "Student One_4396_assignsubmission_onlinetext_/onlinetext.html",
            "Student One_12_assignsubmission_file/a.zip/4396/Main.java",
            "Student Two_13_assignsubmission_file_boj_4396.py",
            "학생하나-20240001_14_assignsubmission_file_1868.py",
        ],
        &[
            "Student One (Participant 12) #Participant 12: Main.java | -",
            "Student One (Participant 4396) #Participant 4396: - | 1868.c",
            "Student Two #Participant 13: boj_4396.py | -",
            "학생하나-20240001 #20240001: - | 1868.py",
            "! Student One_4396_assignsubmission_onlinetext_/onlinetext.html: not a source",
        ],
    );
    check(
        ONE,
        &["A B_1_assignsubmission_file_/mines.c"],
        &["A B #Participant 1: mines.c"],
    );
}

#[test]
fn github_classroom() {
    check(
        ONE,
        &[
            "hw-1-a-b/.git/HEAD",
            "hw-1-a-b/x.c",
            "hw-1-cd/.git/HEAD",
            "hw-1-cd/y.c",
        ],
        &["a-b: x.c", "cd: y.c"],
    );
    check(
        ONE,
        &["hw-s-01/.git/HEAD", "hw-s-02/.git/HEAD"],
        &["s-01: -", "s-02: -"],
    );
    check(
        TWO,
        &["boj-4396-submissions/boj-4396-ab/main.c"],
        &["ab: main.c | -"],
    );
    check(
        ONE,
        &["team-a/x.c", "team-b/y.c"],
        &["team-a: x.c", "team-b: y.c"],
    );
}

#[test]
fn files_without_an_owner_are_listed() {
    check(
        TWO,
        &["ab_4396.c", "AB_1868.c", "4396.c", "notes.pdf", "build/a.c"],
        &[
            "AB: ab_4396.c | AB_1868.c",
            "! build: build folder",
            "! notes.pdf: not a student's",
            "! 4396.c: whose it is",
            "! ab_4396.c: only in case",
        ],
    );
    let fixture = Fixture::new(ONE);
    let error = |path: &Path| fixture.read(path).unwrap_err().to_string();
    assert!(
        error(&fixture.folder(&files(&["notes.pdf"]))).contains("`notes.pdf`: not a student's")
    );
    assert!(error(&fixture.write("a.tar", "text")).contains("not a zip file"));
    assert!(error(&fixture.home.path().join("absent")).contains("No such file"));
}

#[test]
fn hangul_is_composed_and_decoded() {
    let decomposed: String = "학생하나/파핑파핑.c".nfd().collect();
    check(
        TWO,
        &[&decomposed, "학생하나_4396.c"],
        &["학생하나: 학생하나_4396.c | 파핑파핑.c"],
    );

    let mut fixture = Fixture::new(TWO);
    let [one, two] = ["하나", "두울"].map(|name| EUC_KR.encode(name).0);
    let zipped = zip(&files(&["AAAA/4396.c=", "BBBB/1868.c="]));
    let zipped = fixture.write("a.zip", rename(rename(zipped, "AAAA", &one), "BBBB", &two));
    let class = fixture.read(&zipped).unwrap();
    assert_eq!(class.students.len(), 2);
    assert!(class.notices[0].reason.contains("--source-encoding"));

    fixture.encoding = EUC_KR;
    for (name, file) in [(one, "4396.c"), (two, "1868.c")] {
        fixture.write(
            Path::new("in")
                .join(std::ffi::OsStr::from_bytes(&name))
                .join(file),
            "",
        );
    }
    for download in [zipped, fixture.home.path().join("in")] {
        assert_lines(
            &fixture.read(&download).unwrap(),
            &["두울: - | 1868.c", "하나: 4396.c | -"],
        );
    }
}
