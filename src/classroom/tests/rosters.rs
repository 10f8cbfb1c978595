//! Tests the parsing of exported rosters, and how submitters are matched to them.

use super::*;
use encoding_rs::EUC_KR;

fn rows(bytes: &[u8], encoding: &'static Encoding) -> Result<Vec<String>, String> {
    let fixture = Fixture::new(ONE);
    let rows =
        roster::read(&fixture.write("roster.csv", bytes), encoding).map_err(|e| e.to_string())?;
    let line = |row: &roster::RosterRow| {
        format!("{} #{}", row.label(), row.ids.first().map_or("", |id| id))
    };
    Ok(rows.rows.iter().map(line).collect())
}

#[track_caller]
fn check_roster(roster: &str, specs: &[&str], expected: &[&str]) {
    let mut fixture = Fixture::new(ONE);
    fixture.roster = Some(fixture.write("roster.csv", roster));
    fixture.check(&files(specs), expected);
}

#[test]
fn every_export_gives_the_same_students() {
    let clean = "이름,학번\n학생하나,20240001\n학생둘,20240002\n";
    let expected = Ok(vec![
        "학생하나 #20240001".to_owned(),
        "학생둘 #20240002".to_owned(),
    ]);
    for text in [
        clean,
        "\u{feff}번호;학번 (ID);성명\r\n1;20240001;학생하나\r\n;;\r\n\r\n2;20240002;학생둘\r\n;;합계",
        "sep=;\nName;ID\n학생하나;20240001\n학생둘;20240002",
        "알고리즘, 2학기\n\nStudent ID\t Full Name \r=\"20240001\"\t학생하나\u{a0}\r'20240002\t학생둘",
        "sep=;\n20240001.0;학생하나\n20.240.002;학생둘",
        "20240001,학생하나\n20240002,학생둘",
        "학생하나\t20240001\ta@example.org\n학생둘\t20240002\tb@example.org",
        "이름,성,ID 번호\n생하나,학,20240001\n생둘,학,20240002\n생둘,학,20240002",
        "Student,ID,SIS User ID,SIS Login ID,HW (1)\n,,,,Manual Posting\n    Points Possible,,,,10\n\
         학생하나,7,20240001,a,\n학생둘,8,20240002,b,\n\"Student, Test\",9,,c,",
    ] {
        assert_eq!(rows(text.as_bytes(), UTF_8), expected, "{text}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(rows(&utf16, EUC_KR), expected);
    assert_eq!(rows(&EUC_KR.encode(clean).0, EUC_KR), expected);
    assert_eq!(
        rows(b"name\nOne, Student", UTF_8),
        Ok(vec!["One, Student #".into()])
    );
}

#[test]
fn an_unclear_roster_is_refused_with_its_line() {
    let table: [(&[u8], &str); 11] = [
        (b"\n,,\n", "no students"),
        (b"name,id\n", "no students"),
        (b"PK\x03\x04\0\0", "workbook"),
        (b"name\n\xc7\xd0\xbb\xfd", "line 2: it is not UTF-8"),
        (b"Ab, Cd\nEf, Gh", "line 1: cannot tell"),
        (b"Algorithms\nab,20240001", "line 2: cannot tell"),
        (b"name,id\n\nOne, Student,1", "line 3: it has more cells"),
        (b"name,id\nab,2.02E+07", "line 2: a spreadsheet rounded"),
        (b"name,id\nab,1\ncd,1", "line 3: `1` is also on line 2"),
        (b"ab\nab", "line 2: `ab` is also on line 1"),
        (b"name,id\n\"ab,1\ncd,2", "quotation mark"),
    ];
    for (bytes, cause) in table {
        let message = rows(bytes, UTF_8).expect_err(cause);
        assert!(message.contains(cause), "{message:?} lacks {cause:?}");
    }
}

#[test]
fn students_are_found_by_id_login_or_name() {
    check_roster(
        "name,id,email\nStudent One,20240001,\nStudent Two,20240002,s2@example.org\nStudent Three,20240003,\nAbsent,20240004,",
        &[
            "20240001/a.c",
            "s2/b.c",
            "threestudent_7_8_c.c",
            "guest/d.c",
        ],
        &[
            "Absent #20240004: -",
            "Student One #20240001: a.c",
            "Student Three #20240003: c.c",
            "Student Two #20240002: b.c",
            "guest: d.c",
            "! guest: not on the roster",
        ],
    );
    check_roster(
        "Student,ID,SIS Login ID\n\"One, Student\",7,a\n\"One, Student\",8,b",
        &["onestudent_8_1_a.c"],
        &["One, Student (7) #7: -", "One, Student (8) #8: a.c"],
    );
    check_roster(
        "Identifier,Full name,ID number\nParticipant 7,A B,101\nParticipant 8,A B,102",
        &["A B_8_assignsubmission_file_a.c"],
        &["A B (101) #101: -", "A B (102) #102: a.c"],
    );
    check_roster(
        "identifier,github_username,github_id,name\n20240001,ab,5,\n20240002,,,",
        &["hw-submissions/hw-ab/a.c"],
        &["20240002 #20240002: -", "ab #20240001: a.c"],
    );
}

#[test]
fn a_platforms_number_is_not_a_student_number() {
    let specs = ["A B_2_assignsubmission_file_a.c", "dc_1_9_b.c"];
    check_roster(
        "name,id\nA B,1\nC D,2",
        &specs,
        &["A B #1: a.c", "C D #2: b.c"],
    );
}

#[test]
fn students_with_the_same_name_are_not_guessed() {
    let roster = "이름,학번\n하나,20240001\n하나,20240002\n둘,20240003";
    check_roster(
        roster,
        &["하나.c"],
        &[
            "둘 #20240003: -",
            "하나: 하나.c",
            "! 하나: (line 2) and `하나` (line 3)",
        ],
    );
    check_roster(
        roster,
        &["20240002_하나/a.c", "20249999_둘/b.c"],
        &[
            "20249999_둘 #20249999: b.c",
            "둘 #20240003: -",
            "하나 (20240001) #20240001: -",
            "하나 (20240002) #20240002: a.c",
            "! 20249999_둘: not on the roster",
        ],
    );
    check_roster(
        "name,id\nab,20240001\ncd,20240002",
        &["20240002_ab/4396.c"],
        &[
            "20240002_ab #20240002: 4396.c",
            "! 20240002_ab: `cd` (line 3) and `ab` (line 2)",
        ],
    );
}
