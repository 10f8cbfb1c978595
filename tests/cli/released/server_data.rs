//! A server's data directory opens whole in every later release. Each folder `server-data-N` was written
//! by a server whose database had version N, and is never changed.

use crate::serve::{TestServer, require_server};
use crate::support::TestDir;

#[test]
fn a_data_directory_of_version_1_keeps_its_accounts_results_marks_and_questions() {
    require_server!();
    let dir = TestDir::new();
    dir.copy_from_repo("tests/cli/released/server-data-1", "data");
    let server = TestServer::start_with(
        &dir,
        &mut dir.command("serve --data data --listen 127.0.0.1:0"),
    );
    let (staff, ann) = (server.user("staff"), server.user("Ann"));
    assert_eq!(server.totals(), "Ann 115.5, Bob 60, 김민수 ");
    let verdicts = [1, 2, 3, 4, 5].map(|id| staff.result(id)["verdict"].take());
    assert_eq!(verdicts, ["WA", "CE", "RE", "AC", "WA"]);
    ann.get("/submissions/3").expect(200, "ZeroDivisionError");
    ann.get("/submissions/4")
        .expect(200, "Name the numbers")
        .expect(200, "print");
    ann.get("/questions").expect(200, "May I use a library?");
    ann.get("/api/v1/problems")
        .expect(200, "Two numbers")
        .expect(200, "2999-02-01");
    staff
        .get("/staff/reports/adjust")
        .expect(200, ",Bob/sum.py,");
    assert_eq!(
        staff.get("/api/v1/scoreboard").json()["rows"][0]["name"],
        "Ann"
    );
    assert!(
        !dir.read("log").contains("result stored"),
        "something was judged again"
    );
    assert_eq!(ann.judge("print(42)\n")["score"], 50.0);
}
