//! Rankings and the freeze.

use super::{Client, PRINTS_3, TestServer, course, in_minutes, require_server};
use crate::support::SUM_PY;

fn standings(viewer: &Client) -> String {
    let board = viewer.get("/api/v1/scoreboard").expect(200, "rows").json();
    let rows = board["rows"].as_array().unwrap().iter();
    let row = |row: &serde_json::Value| {
        format!(
            "{} {} {} {} ?{}",
            row["rank"],
            row["name"].as_str().unwrap(),
            row["solved"],
            row["penalty"].as_u64().unwrap() / 10 * 10,
            row["problems"][0]["pending"]
        )
    };
    Vec::from_iter(rows.map(row)).join(", ")
}

#[test]
fn an_icpc_contest_counts_penalties_and_freezes_other_people_s_results() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(
        &dir,
        &format!(
            "--ranking icpc --opens {} --closes {}",
            in_minutes(-30),
            in_minutes(30)
        ),
    );
    let [ann, bob, kim, staff] = ["Ann", "Bob", "김민수", "staff"].map(|name| server.user(name));
    for source in ["def (", PRINTS_3, SUM_PY, PRINTS_3] {
        ann.judge(source);
    }
    staff.judge(SUM_PY);
    assert_eq!(
        standings(&bob),
        "1 Ann 1 50 ?0, 2 Bob 0 0 ?0, 2 김민수 0 0 ?0"
    );
    // The freeze begins between Ann's attempts and Bob's.
    server.set(&[("closes", &in_minutes(30)), ("freeze", "30m")]);
    bob.judge(SUM_PY);
    kim.judge("def (");
    assert_eq!(
        standings(&ann),
        "1 Ann 1 50 ?0, 2 Bob 0 0 ?1, 2 김민수 0 0 ?1"
    );
    assert_eq!(
        standings(&bob),
        "1 Bob 1 30 ?0, 2 Ann 1 50 ?0, 3 김민수 0 0 ?1"
    );
    let real = "1 Bob 1 30 ?0, 2 Ann 1 50 ?0, 3 김민수 0 0 ?0";
    assert_eq!(standings(&staff), real);
    server.set(&[("unfrozen", "on")]);
    assert_eq!(standings(&ann), real);
    assert_eq!(
        super::totals(&dir.run("grade hw --submissions data --format csv").stdout),
        "Ann 100, Bob 100, 김민수 0"
    );
}

#[test]
fn under_icpc_judging_stops_at_the_first_failure_and_shows_only_the_samples() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, &format!("--ranking icpc --opens {}", in_minutes(-1)));
    let [ann, staff] = ["Ann", "staff"].map(|name| server.user(name));
    let fails_sample = ann.judge("print(42)");
    assert!(
        fails_sample["cases"][0]["detail"]["input"] == "1 2\n" && fails_sample["score"] == 0.0,
        "{fails_sample}"
    );
    assert_eq!(staff.result(1)["cases"][0]["verdict"], "SKIP");
    let result = ann.judge(PRINTS_3);
    assert!(
        result["verdict"] == "WA"
            && result["score"] == 0.0
            && result["cases"].as_array().unwrap().len() == 1,
        "{result}"
    );
    assert!(
        !ann.get("/submissions/2")
            .expect(200, "WA: wrong answer")
            .text()
            .contains("large")
    );
    assert_eq!(server.totals(), "Ann 0, Bob 0, 김민수 0");

    // Under another ranking, the cases that were skipped are run.
    server.set(&[("ranking", "none")]);
    assert_eq!(
        [1, 2].map(|id| ann.result(id)["score"].clone()),
        [50.0, 50.0]
    );
    ann.get("/api/v1/scoreboard").expect(404, "message");
}
