//! Deadlines, late work, what students see when, rejudging, questions and reports.

use super::{FUTURE, PAST, PRINTS_3, TestServer, course, in_minutes, require_server, totals};
use crate::support::{SUM_PY, files_under};
use serde_json::{Value, json};

#[test]
fn late_work_is_refused_unless_there_is_an_extension_or_it_is_allowed() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, &format!("--closes {}", in_minutes(-25 * 60)));
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    ann.try_right_program().expect(403, "closed at");
    assert_eq!(staff.judge(SUM_PY)["verdict"], "AC");
    staff
        .post("/staff/dates", &[("account", "2"), ("closes", FUTURE)])
        .expect(303, "");
    assert_eq!(ann.judge(SUM_PY)["late"], false);
    bob.try_right_program().expect(403, "closed at");
    server.set(&[("late", "on"), ("late-penalty", "10%/day")]);
    let late = bob.judge(SUM_PY);
    assert!(
        late["late"] == true && late["score"] == 80.0 && late["judged_score"] == 100.0,
        "{late}"
    );
    ann.judge(PRINTS_3);
    assert_eq!(server.totals(), "Ann 50, Bob 80, 김민수 0");
    server.set(&[("best", "on")]);
    staff
        .post(
            "/staff/dates",
            &[("account", "3"), ("problem", "1"), ("closes", FUTURE)],
        )
        .expect(303, "");
    assert_eq!(server.totals(), "Ann 100, Bob 100, 김민수 0");
    staff
        .post("/staff/dates", &[("problem", "1"), ("opens", FUTURE)])
        .expect(400, "it would open at");
    staff
        .post("/staff/settings", &[("late-penalty", "10")])
        .expect(400, "late-penalty: write a share");
}

#[test]
fn a_case_with_a_later_visibility_is_left_out_of_everything_until_then() {
    require_server!();
    let dir = course(
        "[[case]]\nname = 'large'\nvisibility = 'after_due_date'\n[[case]]\nname = 'last'\nstdin = '5 5'\nstdout = '10'\npoints = 10\nvisibility = 'after_published'\n[[case]]\nname = '*'\npoints = 10",
    );
    let server = TestServer::start(&dir, "--ranking points");
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    let (right, wrong) = (
        ann.submit("sum", "main.py", SUM_PY),
        bob.submit("sum", "main.py", PRINTS_3),
    );
    let brief = |result: Value| {
        format!(
            "{} {}/{} {}",
            result["verdict"],
            result["score"],
            result["max_score"],
            result["cases"].as_array().unwrap().len()
        )
    };
    let seen = || {
        let results = [brief(ann.result(right)), brief(bob.result(wrong))].join(", ");
        let rows = &bob.get("/api/v1/scoreboard").json()["rows"];
        format!(
            "{results}, {} {} {}",
            rows[0]["points"], rows[1]["points"], rows[1]["rank"]
        )
        .replace('"', "")
    };
    assert_eq!(seen(), "AC 10.0/10.0 1, AC 10.0/10.0 1, 10.0 10.0 1");
    assert_eq!(brief(staff.result(wrong)), "\"WA\" 10.0/30.0 3");
    bob.get("/problems/sum")
        .expect(200, "also run on 2 other cases");
    staff
        .post("/staff/dates", &[("account", "4"), ("closes", FUTURE)])
        .expect(303, "");
    server.set(&[("closes", &in_minutes(0))]);
    assert_eq!(seen(), "AC 10.0/10.0 1, AC 10.0/10.0 1, 10.0 10.0 1");
    staff
        .post("/staff/dates", &[("account", "4")])
        .expect(303, "");
    assert_eq!(seen(), "AC 20.0/20.0 2, WA 10.0/20.0 2, 20.0 10.0 2");
    assert!(bob.result(wrong).to_string().contains("40 2"));
    server.set(&[("published", "on")]);
    assert_eq!(seen(), "AC 30.0/30.0 3, WA 10.0/30.0 3, 30.0 10.0 2");
}

#[test]
fn an_edit_counts_only_once_its_rejudge_is_applied() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    server.user("Ann").judge(SUM_PY);
    server.user("Bob").judge(PRINTS_3);
    dir.write("hw/sum/large.in", "0 3\n")
        .write("hw/sum/large.out", "3\n");
    drop(server);
    let server = TestServer::start(&dir, "");
    assert_eq!(server.user("김민수").judge(PRINTS_3)["score"], 50.0);
    server
        .user("staff")
        .get("/staff")
        .expect(200, "sum has been edited");
    let page = server.rejudge();
    assert!(
        page.contains("2 marks would change")
            && page.contains("Bob (2)")
            && !page.contains("Ann (1)"),
        "{page}"
    );

    // The rejudge outlasts a restart, and takes in what is submitted meanwhile.
    drop(server);
    let server = TestServer::start(&dir, "");
    assert_eq!(server.user("Ann").judge(PRINTS_3)["score"], 50.0);
    let staff = server.user("staff");
    crate::support::wait_until("it is rejudged too", || {
        staff
            .get("/staff/problems/sum")
            .text()
            .contains("3 marks would change")
    });
    server
        .apply_rejudge(&page)
        .expect(409, "no longer the one that you saw");
    assert_eq!(server.totals(), "Ann 50, Bob 50, 김민수 50");
    server
        .apply_rejudge(&staff.get("/staff/problems/sum").text())
        .expect(303, "");
    assert_eq!(server.totals(), "Ann 100, Bob 100, 김민수 100");

    dir.write("hw/sum/large.out", "4\n");
    assert!(server.rejudge().contains("3 marks would change"));
    staff
        .post("/staff/problems/sum", &[("action", "discard")])
        .expect(303, "");
    dir.write("hw/sum/problem.toml", "titel = 'x'");
    staff
        .post("/staff/problems/sum", &[("action", "reload")])
        .expect(422, "line 1");
    assert_eq!(server.user("Bob").judge(PRINTS_3)["score"], 100.0);
}

#[test]
fn grade_takes_the_data_directory_and_only_reads_it() {
    require_server!();
    let dir = course("");
    dir.write("hw/echo/problem.toml", "")
        .write("hw/echo/1.in", "a\n")
        .write("hw/echo/1.out", "a\n");
    dir.write("roster.csv", "Student,ID,SIS Login ID,Section,HW (7)\n    Points Possible,,,,10\nAnn,11,1,A,\nBob,12,2,A,\n김민수,13,3,A,\n");
    let server = TestServer::start(&dir, "");
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    // A file is graded for the problem that it was uploaded to, whatever its name says.
    ann.result(ann.submit("echo", "sum.py", "print(input())"));
    ann.result(ann.submit("sum", "echo.py", SUM_PY));
    bob.judge(SUM_PY);
    bob.judge(PRINTS_3);
    staff.judge(SUM_PY);
    let grade = |flags: &str| {
        dir.run(&format!("grade hw --submissions data --format csv {flags}"))
            .assert_exit(0)
            .stdout
    };
    assert_eq!(
        totals(&grade("--report canvas=upload.csv --feedback pages")),
        "Ann 200, Bob 50, 김민수 0"
    );
    assert!(
        dir.read("upload.csv").contains("Bob,12,2,A,2.5") && dir.exists("pages/김민수.html"),
        "{}",
        dir.read("upload.csv")
    );
    assert_eq!(
        staff.get("/staff/reports/canvas").text(),
        dir.read("upload.csv")
    );
    assert_eq!(staff.get("/staff/reports/csv").text(), grade(""));
    for (format, text) in [
        ("html", "Bob"),
        ("json", "mistakes"),
        ("markdown", "Ann"),
        ("junit", "<testsuite"),
        ("feedback", "Bob.html"),
    ] {
        assert!(
            staff
                .get(&format!("/staff/reports/{format}"))
                .expect(200, text)
                .header("content-disposition")
                .starts_with("attachment")
        );
    }
    staff.get("/staff/reports/moodle").expect(422, "not Moodle");

    drop(server);
    let before = files_under(&dir.path("data"));
    dir.write("adjust.csv", "student,problem,change\nBob,sum,5\n");
    assert_eq!(
        totals(&grade("--adjust adjust.csv --no-cache")),
        "Ann 200, Bob 55, 김민수 0"
    );
    assert!(before == files_under(&dir.path("data")));
    dir.write("other/1.in", "").write("other/1.out", "");
    dir.run("grade other --submissions data")
        .assert_exit(2)
        .assert_contains("the server has no problem other; it has echo and sum");
}

#[test]
fn a_question_is_answered_for_one_student_or_for_all() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, &format!("--opens {PAST}"));
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    ann.judge(PRINTS_3);
    ann.post(
        "/questions",
        &[("text", "Why <b>WA</b>?"), ("submission", "1")],
    )
    .expect(303, "");
    bob.post("/questions", &[("text", "Why?"), ("submission", "1")])
        .expect(404, "");
    staff.get("/staff").expect(200, "Answer 1 question");
    staff
        .post(
            "/staff/questions/1",
            &[("answer", "Read the input."), ("to", "asker")],
        )
        .expect(303, "");
    ann.get("/").expect(200, "<span class=\"count\">1");
    ann.get("/questions")
        .expect(200, "Read the input.")
        .expect(200, "Why &#60;b&#62;WA");
    assert!(
        !ann.get("/").text().contains("class=\"count\"")
            && !bob.get("/questions").text().contains("Why")
    );
    staff
        .post(
            "/staff/questions/1",
            &[("answer", "Read the input."), ("to", "all")],
        )
        .expect(303, "");
    let page = bob.get("/questions").expect(200, "Read the input.").text();
    assert!(
        !page.contains("Ann<") && !page.contains("Ann (") && !page.contains("/submissions/1"),
        "{page}"
    );
    staff
        .post("/questions", &[("text", "시험은 10시")])
        .expect(303, "");
    bob.get("/").expect(200, "시험은 10시");
    let statuses = Vec::from_iter((0..11).map(|_| bob.post("/questions", &[("text", "?")]).status));
    assert_eq!(json!(statuses[9..]), json!([303, 429]));
    ann.post("/questions", &[("text", &"가".repeat(4001))])
        .expect(413, "at most 4000");
}
