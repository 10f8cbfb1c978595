//! Each mark reaches the right student.

use super::course::*;

#[test]
fn each_member_gets_their_teams_mark_in_any_site_language() {
    for (header, word) in [
        (
            "Identifier,Full name,Status,Group,Grade,Maximum Grade",
            "Participant ",
        ),
        (
            "Identifiant,Nom complet,Statut,Groupe,Note,Note maximale",
            "Participant",
        ),
        ("識別子,氏名,提出状況,グループ,評点,最大評点", "参加者"),
    ] {
        let dir = course(&["sum"]);
        hand_in(
            &dir,
            &[
                ("Team Red_12_assignsubmission_file/sum.sh", RIGHT),
                ("Team Blue_13_assignsubmission_file/sum.sh", HALF),
            ],
        );
        let rows = [
            (11, "Ann", "Red"),
            (12, "Red Bo", "Blue"),
            (13, "Cy", "Red"),
            (14, "Di", "Green"),
        ];
        let rows = rows.map(|(id, name, team)| format!("{word}{id},{name},x,Team {team},,10.00\n"));
        dir.write("sheet.csv", format!("{header}\n{}", rows.concat()));
        let out = grade(&dir, "--roster sheet.csv").assert_exit(0);
        assert_eq!(
            marks(&out),
            ["Ann AC 100", "Cy AC 100", "Di MISSING 0", "Red Bo WA 50"],
            "{header}"
        );
        assert!(needs_you(&out).is_empty(), "{out}");
    }
}

#[test]
fn a_moodle_number_does_not_match_a_student_with_another_name() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("Team Red_12_assignsubmission_file/sum.sh", RIGHT),
            ("Ann Lee_13_assignsubmission_file/sum.sh", HALF),
        ],
    );
    dir.write("sheet.csv", "Identifier,Full name,Status\nParticipant 12,Bo Kim,\nParticipant 13,Cy Lee,\nParticipant 14,Ann Lee,\n");
    let out = grade(&dir, "--roster sheet.csv");
    assert_eq!(
        marks(&out),
        [
            "Ann Lee WA 50",
            "Bo Kim MISSING 0",
            "Cy Lee MISSING 0",
            "Team Red AC 100"
        ]
    );
    assert_eq!(needs_you(&out).len(), 2);
    out.assert_contains("another assignment")
        .assert_contains("Team Red: handed in, but is not on the roster");
}

#[test]
fn a_canvas_team_submission_needs_a_team_column_to_reach_all_members() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("teamred_7_501_sum.sh", RIGHT)]);
    dir.write(
        "plain.csv",
        "Student,ID,Section\n\"Lee, Ann\",7,A\n\"Kim, Bo\",8,A\n",
    );
    let out = grade(&dir, "--roster plain.csv");
    assert!(
        needs_you(&out)[0]["message"]
            .as_str()
            .unwrap()
            .contains("`team` column")
    );
    dir.write(
        "teams.csv",
        "Student,ID,Section,Team\n\"Lee, Ann\",7,A,Team Red\n\"Kim, Bo\",8,A,Team Red\n",
    );
    assert_eq!(
        marks(&grade(&dir, "--roster teams.csv")),
        ["Kim, Bo AC 100", "Lee, Ann AC 100"]
    );
}

#[test]
fn a_german_worksheet_distinguishes_namesakes_and_shows_late_work() {
    let dir = course(&["sum"]);
    hand_in(
        &dir,
        &[
            ("Jo Müller_12_assignsubmission_file/sum.sh", RIGHT),
            ("Jo Müller_13_assignsubmission_file/sum.sh", HALF),
        ],
    );
    dir.write(
        "sheet.csv",
        "\u{feff}ID,\"Vollständiger Name\",E-Mail-Adresse,Status\n\
        Teilnehmer/in12,Jo Müller,a@example.org,Zur Bewertung abgegeben\n\
        Teilnehmer/in13,Jo Müller,b@example.org,Zur Bewertung abgegeben - 1 Tag 2 Stunden später\n",
    );
    assert_eq!(
        marks(&grade(&dir, "--roster sheet.csv").assert_exit(0)),
        [
            "Jo Müller (Teilnehmer/in12) AC 100",
            "Jo Müller (Teilnehmer/in13) WA 50*"
        ]
    );
}

#[test]
fn a_worksheet_gives_the_days_late_and_reveals_work_missing_from_the_download() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("Ann_1_assignsubmission_file/sum.sh", RIGHT)]);
    dir.write(
        "sheet.csv",
        "Identifier,Full name,Status\n\
        Participant 1,Ann,Submitted for grading - 2 days 3 hours late\n\
        Participant 2,Bo,Submitted for grading\n\
        Participant 3,Cy,No submission - Assignment is overdue by: 4 days\n",
    );
    assert_eq!(
        marks(&grade(&dir, "--roster sheet.csv").assert_exit(3)),
        ["Ann AC 100*", "Bo JE ?", "Cy MISSING 0"]
    );
    grade(&dir, "--roster sheet.csv --dry-run").assert_contains("late by 3 days");
}

#[test]
fn zips_with_mixed_name_encodings_give_je_instead_of_zero() {
    let dir = course(&["문제1", "문제2"]);
    let legacy = encoding_rs::EUC_KR.encode("문제1.sh").0;
    dir.write(
        "class/맥.zip",
        zip_with_raw_name("문제1.sh".as_bytes(), RIGHT),
    )
    .write("class/윈도.zip", zip_with_raw_name(&legacy, RIGHT));
    let assert_suggests_flag = |out: &crate::support::RunOutput, at: usize| {
        let message = out.results()[at]["message"].to_string();
        assert!(message.contains("--source-encoding"), "{message}");
    };
    let out = grade(&dir, "").assert_exit(3);
    assert_eq!(
        marks(&out),
        ["맥 AC 100", "맥 MISSING 0", "윈도 JE ?", "윈도 JE ?"]
    );
    assert_suggests_flag(&out, 2);
    let out = grade(&dir, "--source-encoding cp949").assert_exit(3);
    assert_eq!(
        marks(&out),
        ["맥 JE ?", "맥 JE ?", "윈도 AC 100", "윈도 MISSING 0"]
    );
    assert_suggests_flag(&out, 0);

    let row = &needs_you(&out)[0]["adjustment"];
    dir.write("adjust.csv", format!("\u{feff}{}", row.as_str().unwrap()));
    let out = grade(&dir, "--source-encoding cp949 --adjust adjust.csv").assert_exit(0);
    assert_eq!(
        marks(&out),
        ["맥 AC 100", "맥 MISSING 0", "윈도 AC 100", "윈도 MISSING 0"]
    );
}

#[test]
fn an_error_from_a_wrong_source_encoding_names_the_flag() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("맥/sum.sh", &format!("{RIGHT}\n# 맥\n"))]);
    let flags = "--roster roster.csv --source-encoding cp949";
    grade(dir.write("roster.csv", "이름\n맥\n"), flags)
        .assert_exit(2)
        .assert_contains("it is not EUC-KR text; --source-encoding applies to sheets too");
    let out = grade(dir.write("roster.csv", "\u{feff}이름\n맥\n"), flags);
    assert_eq!(marks(&out), ["맥 AC 100"]);
    out.assert_contains("judge it without --source-encoding");
}

#[test]
fn deflate64_is_unpacked() {
    // Deflate and Deflate64 differ only in their longest matches, so this stream is valid in both.
    let mut bytes = zip_with_raw_name(b"sum.sh", RIGHT);
    let central = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    for method in [8, central + 10] {
        assert_eq!(std::mem::replace(&mut bytes[method], 9), 8);
    }
    let dir = course(&["sum"]);
    dir.write("class/ann.zip", bytes);
    assert_eq!(marks(&grade(&dir, "")), ["ann AC 100"]);
}
