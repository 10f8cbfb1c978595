//! The rows of a worksheet that Moodle skips, or that were never submitted.

use crate::marks::course::*;

#[test]
fn locked_rows_drafts_and_a_second_upload_are_reported() {
    for (header, [yes, no, draft]) in [
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,\
             Last modified (submission),Last modified (grade)",
            ["Yes", "No", "Draft (not submitted)"],
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
             Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
            ["Ja", "Nein", "Entwurf (nicht abgegeben)"],
        ),
    ] {
        let (dir, mut sheet) = (course(&["sum"]), format!("{header}\n"));
        let rows = [("Ann", "x", yes), ("Bo", "x", no), ("Cy", draft, yes)];
        for (id, (name, status, can_change)) in (1..).zip(rows) {
            sheet += &format!("Participant {id},{name},{status},,10.00,{can_change},9:00,-\n");
            dir.write(
                &format!("class/{name}_{id}_assignsubmission_file/sum.sh"),
                RIGHT,
            );
        }
        dir.write("sheet.csv", sheet);
        let flags = "--roster sheet.csv --report moodle=up.csv --report first.json";
        grade(&dir, flags)
            .assert_contains("overridden in its gradebook: Bo\"")
            .assert_contains("never submitted: Cy\"")
            .assert_not_contains("Allow updating records");
        grade(&dir, &format!("{flags} --baseline first.json"))
            .assert_contains("Allow updating records");
    }
}
