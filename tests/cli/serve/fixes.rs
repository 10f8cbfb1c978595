//! Staff search for fixes, which students never see.

use super::{TestServer, course, require_server};
use crate::support::wait_until;

const SUBTRACTS: &str = "a, b = map(int, input().split())\nprint(a - b)\n";
const FIXED: &str = "print(a + b)";

#[test]
fn staff_find_the_fixes_of_one_submission_or_of_the_class() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let [ann, bob, staff] = ["Ann", "Bob", "staff"].map(|name| server.user(name));
    ann.judge(SUBTRACTS);
    bob.judge("x, y = map(int, input().split())\nprint(x - y if x > 1 else 3)\n");
    let marks = server.totals();
    staff.get("/submissions/1").expect(200, "Find a fix");
    ann.post("/staff/fixes", &[("submission", "1")])
        .expect(403, "");

    staff
        .post("/staff/fixes", &[("submission", "1")])
        .expect(303, "");
    wait_until("the fix is shown", || {
        staff.get("/submissions/1").text().contains(FIXED)
    });
    assert_eq!(staff.result(1)["fix"]["after"], FIXED);
    assert!(staff.result(2)["fix"].is_null());

    staff
        .post("/staff/fixes", &[("problem", "sum")])
        .expect(303, "");
    wait_until("the class is searched", || {
        !staff.result(2)["fix"].is_null()
    });
    let report = staff.get("/staff/reports/json").json();
    assert_eq!(
        report["mistakes"][0]["students"],
        serde_json::json!(["Ann", "Bob"])
    );
    assert_eq!(server.totals(), marks);

    drop(server);
    let server = TestServer::start(&dir, "");
    server
        .user("staff")
        .get("/submissions/1")
        .expect(200, FIXED);
    for path in ["/submissions/1", "/problems/sum", "/api/v1/submissions/1"] {
        let page = server.user("Ann").get(path).expect(200, "WA").text();
        assert!(
            !page.contains(FIXED) && !page.to_lowercase().contains("fix"),
            "{page}"
        );
    }
}
