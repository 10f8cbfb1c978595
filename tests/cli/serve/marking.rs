//! Marking by hand on the server. The keys and the page's script are tested in `tests/browser`.

use super::{Client, PRINTS_3, Reply, TestServer, between, course, require_server, totals};
use crate::support::{SUM_PY, TestDir, wait_until};
use serde_json::Value;

const RUBRIC: &str = "[[rubric]]\nname = 'style'\npoints = 20\n";
const OVERVIEW: &str = "/staff/marking/sum";
/// The account IDs of the roster's students.
const ANN: &str = "2";
const BOB: &str = "3";
const KIM: &str = "4";

/// A student's marking page, as one marker has loaded it.
struct MarkingPage<'a> {
    marker: &'a Client,
    account: &'a str,
    html: String,
}

impl<'a> MarkingPage<'a> {
    #[track_caller]
    fn open(marker: &'a Client, account: &'a str) -> Self {
        let html = marker
            .get(&format!("{OVERVIEW}/{account}"))
            .expect(200, "")
            .text();
        Self {
            marker,
            account,
            html,
        }
    }

    fn version(&self) -> &str {
        between(&self.html, "data-version=\"", "\"")
    }

    fn mark(&self) -> &str {
        between(&self.html, "id=\"mark\" class=\"score\">", "<")
    }

    fn send(&self, action: &str, fields: &[(&str, &str)]) -> Reply {
        let own = [
            ("action", action),
            ("account", self.account),
            ("version", self.version()),
            ("reply", "json"),
        ];
        self.marker.post(OVERVIEW, &[&own, fields].concat())
    }

    #[track_caller]
    fn act(&self, action: &str, fields: &[(&str, &str)]) -> Value {
        self.send(action, fields).expect(200, "saved").json()
    }

    /// Sends a value for a field, together with the decision that the page shows in it.
    fn set(&self, subject: &str, value: &str) -> Reply {
        let seen = between(
            &self.html,
            &format!("data-subject=\"{subject}\" data-seen=\""),
            "\"",
        );
        self.send(
            "set",
            &[("subject", subject), ("value", value), ("seen", seen)],
        )
    }
}

fn add_marker(server: &TestServer, name: &str) -> Client {
    let page = server
        .user("staff")
        .post("/staff/accounts", &[("name", name), ("role", "staff")])
        .expect(200, name)
        .text();
    server
        .process
        .client(between(&page, "id=\"new-code\"><code>", "<"))
}

/// Returns the totals that `grade` gives for `submissions` with the sheet that the server offers.
#[track_caller]
fn totals_with_sheet(dir: &TestDir, server: &TestServer, submissions: &str) -> String {
    dir.write(
        "adjust.csv",
        server
            .user("staff")
            .get("/staff/reports/adjust")
            .expect(200, "code_version")
            .bytes,
    );
    totals(
        &dir.run(&format!(
            "grade hw --submissions {submissions} --adjust adjust.csv --format csv"
        ))
        .stdout,
    )
}

fn wait_until_judged(staff: &Client) {
    wait_until("everything is judged", || {
        staff
            .get("/api/v1/submissions")
            .json()
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["status"] == "done")
    });
}

#[test]
fn students_see_marks_only_once_they_are_published() {
    require_server!();
    let dir = course(RUBRIC);
    let server = TestServer::start(&dir, "");
    let (staff, ann) = (server.user("staff"), server.user("Ann"));
    ann.judge(SUM_PY);
    let page = MarkingPage::open(&staff, ANN);
    page.set("style", "21").expect(400, "from 0 to 20");
    page.set("style", "17,5").expect(200, "");
    page.act(
        "give",
        &[
            ("text", "=Name <it>"),
            ("deduction", "-2"),
            ("file", "main.py"),
            ("line", "1"),
        ],
    );
    assert_eq!(MarkingPage::open(&staff, ANN).mark(), "115.5/120");
    let paths = [
        "/",
        "/problems/sum",
        "/submissions",
        "/submissions/1",
        "/api/v1/submissions/1",
    ];
    let seen = || String::from_iter(paths.map(|path| ann.get(path).expect(200, "").text()));
    assert!(!seen().contains("115.5") && !seen().contains("17.5") && !seen().contains("=Name"));

    staff
        .post(OVERVIEW, &[("action", "published"), ("value", "on")])
        .expect(303, "");
    ann.get("/submissions/1")
        .expect(200, "115.5/120")
        .expect(200, "<p class=\"comment\">=Name ")
        .expect(200, "/questions?");
    ann.get("/").expect(200, "115.5/120");
    assert_eq!(ann.result(1)["line_comments"][0]["comment"], "=Name <it>");
    assert_eq!(server.totals(), "Ann 115.5, Bob 0, 김민수 0");
    assert_eq!(totals_with_sheet(&dir, &server, "data"), server.totals());
    assert!(dir.read("adjust.csv").contains(",'=Name <it>,"));
    assert_eq!(
        totals(&dir.run("grade hw --submissions data --format csv").stdout),
        server.totals()
    );
}

#[test]
fn nobody_s_change_is_overwritten_unseen_and_each_can_be_undone() {
    require_server!();
    let dir = course(RUBRIC);
    let server = TestServer::start(&dir, "");
    server.user("Ann").judge(SUM_PY);
    let (lee, park) = (add_marker(&server, "Lee"), add_marker(&server, "Park"));
    let (of_lee, of_park) = (MarkingPage::open(&lee, ANN), MarkingPage::open(&park, ANN));
    let first = of_lee.set("style", "10").json()["saved"]["action"].to_string();
    assert_eq!(
        of_lee.set("style", "10").expect(200, "").json()["saved"]["action"],
        Value::Null
    );
    of_park
        .set("style", "12")
        .expect(409, "Lee has just changed this (style: 10)");
    let second = MarkingPage::open(&park, ANN)
        .set("style", "12")
        .expect(200, "")
        .json()["saved"]["action"]
        .to_string();
    of_lee
        .send("undo", &[("undone", &first)])
        .expect(409, "Park has just changed this");
    assert!(
        MarkingPage::open(&lee, ANN)
            .html
            .contains("style: from 10 to 12 <small>Park, 20")
    );
    of_lee.act("undo", &[("undone", &second)]);
    assert_eq!(MarkingPage::open(&lee, ANN).mark(), "110/120");
}

#[test]
fn a_comment_is_given_to_a_group_and_changed_for_everybody() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let (staff, lee) = (server.user("staff"), add_marker(&server, "Lee"));
    server.user("Ann").judge(SUM_PY);
    server.user("Bob").judge(PRINTS_3);
    server.user("김민수").judge("print(1 + 2)\n");
    let overview = staff.get(OVERVIEW).expect(200, "3 of 3 left").text();
    let students = between(&overview, "name=\"students\" value=\"", "\"");
    for _ in 0..2 {
        staff
            .post(
                OVERVIEW,
                &[
                    ("action", "give-to-group"),
                    ("students", students),
                    ("text", "Read the input"),
                    ("deduction", "5"),
                ],
            )
            .expect(303, "");
    }
    assert_eq!(server.totals(), "Ann 100, Bob 45, 김민수 45");
    let overview = staff
        .get(OVERVIEW)
        .expect(200, "Change for 2 students")
        .text();
    let seen = between(&overview, "name=\"seen\" value=\"", "\"");
    let edit = |marker: &Client, deduction| {
        marker.post(
            OVERVIEW,
            &[
                ("action", "edit"),
                ("comment", "1"),
                ("seen", seen),
                ("text", "Read it"),
                ("deduction", deduction),
            ],
        )
    };
    edit(&staff, "8").expect(303, "");
    edit(&lee, "1").expect(409, "has just changed this");
    assert_eq!(server.totals(), "Ann 100, Bob 42, 김민수 42");

    // The group comes first, and two markers do not get the same student.
    let next = |marker: &Client| {
        marker
            .post(OVERVIEW, &[("action", "next")])
            .header("location")
            .rsplit('/')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!([next(&staff), next(&lee)], [BOB, KIM]);
    staff.get(OVERVIEW).expect(200, "Lee is here");
    assert_eq!(
        MarkingPage::open(&staff, BOB).act("next", &[])["url"],
        format!("{OVERVIEW}/{ANN}")
    );
    staff
        .post(OVERVIEW, &[("action", "hide-names"), ("value", "on")])
        .expect(303, "");
    let pages = staff.get(OVERVIEW).expect(200, "2 of 3 left").text()
        + &MarkingPage::open(&staff, BOB).html;
    assert!(
        ["Ann", "Bob", "김민수"]
            .iter()
            .all(|name| !pages.contains(name)),
        "{pages}"
    );
}

#[test]
fn after_a_resubmission_a_decision_counts_only_once_it_is_confirmed() {
    require_server!();
    let dir = course(RUBRIC);
    let server = TestServer::start(&dir, "");
    let (staff, ann) = (server.user("staff"), server.user("Ann"));
    ann.judge(PRINTS_3);
    let old = MarkingPage::open(&staff, ANN);
    old.set("style", "10").expect(200, "");
    ann.judge(PRINTS_3);
    assert_eq!(server.totals(), "Ann 60, Bob 0, 김민수 0");
    ann.judge(SUM_PY);
    old.set("style", "11").expect(409, "has new files");
    assert_eq!(server.totals(), "Ann , Bob 0, 김민수 0");
    staff
        .get(OVERVIEW)
        .expect(200, "has new files since they were marked");
    assert_eq!(totals_with_sheet(&dir, &server, "data"), server.totals());
    let new = MarkingPage::open(&staff, ANN);
    assert!(new.html.contains("do not count now: style: 10"));
    new.act("confirm", &[]);
    assert_eq!(server.totals(), "Ann 110, Bob 0, 김민수 0");
    assert!(
        MarkingPage::open(&staff, ANN)
            .html
            .contains("on earlier files")
    );
    staff.get(OVERVIEW).expect(200, "Nothing needs you now");
}

#[test]
fn an_imported_download_is_settled_on_the_page_and_imported_again() {
    require_server!();
    let dir = course("");
    dir.write("roster.csv", "Student,ID,SIS User ID,SIS Login ID,Section,HW (41)\nPoints Possible,,,,,10\nAnn,1,901,a,A,\nBob,2,902,b,A,\nKim,3,903,k,A,\n")
        .write("class/ann_LATE_1_11_sum.py", SUM_PY)
        .write("class/bob_2_12_first.py", PRINTS_3)
        .write("class/bob_2_13_second.py", SUM_PY)
        .write("class/kim_3_14_sum.py", PRINTS_3);
    let start = || TestServer::start(&dir, "--submissions class");
    let (server, download) = (start(), "class --roster roster.csv --late-penalty 10%/day");
    let staff = server.user("staff");
    server.set(&[("late-penalty", "10%/day")]);
    wait_until_judged(&staff);
    assert_eq!(server.totals(), "Ann 90, Bob , Kim 50");
    staff
        .get(OVERVIEW)
        .expect(200, "2 candidates")
        .expect(200, "it counts as 1 day");
    MarkingPage::open(&staff, ANN)
        .set("days_late", "3")
        .expect(200, "");
    MarkingPage::open(&staff, BOB)
        .set("use", "second.py")
        .expect(200, "");
    MarkingPage::open(&staff, KIM)
        .set("score", "55")
        .expect(200, "");
    wait_until_judged(&staff);
    staff.get(OVERVIEW).expect(200, "Nothing needs you now");
    assert_eq!(server.totals(), "Ann 70, Bob 100, Kim 55");
    assert_eq!(totals_with_sheet(&dir, &server, download), server.totals());
    staff
        .get("/staff/reports/canvas")
        .expect(200, "Ann,1,901,a,A,7\n");

    // This kills the server.
    drop(server);
    std::fs::remove_file(dir.path("class/kim_3_14_sum.py")).unwrap();
    dir.write("class/kim_3_15_sum-1.py", SUM_PY);
    let server = start();
    let staff = server.user("staff");
    wait_until_judged(&staff);
    assert_eq!(
        staff
            .get("/api/v1/submissions")
            .json()
            .as_array()
            .unwrap()
            .len(),
        4
    );
    assert_eq!(server.totals(), "Ann 70, Bob 100, Kim 100");
    assert_eq!(totals_with_sheet(&dir, &server, download), server.totals());
}

#[test]
fn imported_work_that_matches_nobody_is_given_to_its_student() {
    require_server!();
    let dir = course("");
    dir.write("class/Ann/sum.py", PRINTS_3)
        .write("class/xx-robert/sum.py", SUM_PY);
    let server = TestServer::start(&dir, "--submissions class");
    let staff = server.user("staff");
    wait_until_judged(&staff);
    staff.get(OVERVIEW).expect(200, "xx-robert");
    let page = MarkingPage::open(&staff, "5");
    page.send("reassign", &[("to", ANN)])
        .expect(409, "has work of their own");
    page.act("reassign", &[("to", BOB)]);
    staff.get(OVERVIEW).expect(200, "Nothing needs you now");
    assert!(
        server.totals().starts_with("Ann 50, Bob 100, "),
        "{}",
        server.totals()
    );
    MarkingPage::open(&staff, BOB).act("give", &[("text", "Name the folder"), ("deduction", "1")]);
    for submissions in ["class --roster roster.csv", "data"] {
        assert_eq!(
            totals_with_sheet(&dir, &server, submissions),
            "Ann 50, Bob 99, 김민수 0"
        );
    }
}
