//! The teacher's own files: starter code is read, and nothing is overwritten by a feedback page.

use crate::marks::course::*;

#[test]
fn starter_code_is_read_from_a_zip_file() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("ann.sh", HALF), ("bo.sh", HALF)]);
    dir.write("given/sum.sh", HALF)
        .zip("given", "hw/", "st.zip")
        .write("st.tar", "x")
        .write("broken.zip", "x");
    let has_copies = |flags| report(&grade(&dir, flags)).get("copies").is_some();
    assert!(has_copies("") && !has_copies("--starter st.zip"));
    grade(&dir, "--starter st.tar").assert_contains("st.tar holds no source file");
    grade(&dir, "--starter broken.zip").assert_exit(2);
    dir.write(
        "cases/sum/starter/st.zip",
        std::fs::read(dir.path("st.zip")).unwrap(),
    );
    assert!(!has_copies(""));
}

#[test]
fn a_feedback_page_replaces_only_an_unedited_page() {
    let dir = course(&["sum"]);
    hand_in(&dir, &[("ann.sh", HALF), ("bo.sh", HALF), ("cy.sh", HALF)]);
    dir.write("pages/bo.html", "mine");
    grade(&dir, "--feedback pages").assert_exit(0);
    let edited = dir
        .read("pages/ann.html")
        .replace("<h1>", "<h1>Well done, ");
    dir.write("pages/ann.html", &edited);

    hand_in(
        &dir,
        &[("ann.sh", RIGHT), ("bo.sh", RIGHT), ("cy.sh", RIGHT)],
    );
    grade(&dir, "--feedback pages")
        .assert_exit(0)
        .assert_contains("pages/ann.html is kept")
        .assert_contains("the new page is bo.new.html");
    assert_eq!(dir.read("pages/ann.html"), edited);
    assert_eq!(dir.read("pages/bo.html"), "mine");
    for page in ["ann.new", "bo.new", "cy"] {
        assert!(
            dir.read(&format!("pages/{page}.html"))
                .contains(">100/100<")
        );
    }

    dir.write("pages/bo.new.html", "mine too");
    std::fs::remove_file(dir.path("pages/ann.html")).unwrap();
    grade(&dir, "--feedback pages").assert_contains("the new page was not written");
    assert_eq!(dir.read("pages/bo.new.html"), "mine too");
    assert!(dir.exists("pages/ann.html") && !dir.exists("pages/ann.new.html"));
}
