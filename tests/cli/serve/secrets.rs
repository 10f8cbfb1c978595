//! Asks for every route as each kind of person, and looks for text that they must not see.

use super::{Client, FUTURE, PAST, TestServer, course, require_server};
use crate::support::{SUM_PY, TestDir, files_under};
use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};

/// This is in the hidden cases, the reference, the problem that is not open, and the work of 김민수.
const SECRET: &str = "SECRET";
/// This is in Ann's work and questions, which she may see and Bob may not.
const ANNS: &str = "ANNS_OWN";

#[derive(Clone, Copy, PartialEq)]
enum Allowed {
    Anybody,
    SignedIn,
    Staff,
}
use Allowed::*;

/// Every route of the server, and who may use it. A route that is missing here fails the test.
const ROUTES: &[(&str, Allowed)] = &[
    ("GET /site.css", Anybody),
    ("GET /site.js", Anybody),
    ("GET /marking.js", Anybody),
    ("GET /sign-in", Anybody),
    ("POST /sign-in", Anybody),
    ("POST /sign-out", Anybody),
    ("GET /events", SignedIn),
    ("GET /", SignedIn),
    ("GET /problems/{problem}", SignedIn),
    ("GET /problems/{problem}/statement.pdf", SignedIn),
    ("GET /problems/{problem}/images/{number}", SignedIn),
    ("GET /problems/{problem}/samples/{number}/{part}", SignedIn),
    ("GET /submissions", SignedIn),
    ("POST /submissions", SignedIn),
    ("GET /submissions/{id}", SignedIn),
    ("GET /submissions/{id}/files/{number}", SignedIn),
    ("GET /scoreboard", SignedIn),
    ("GET /questions", SignedIn),
    ("POST /questions", SignedIn),
    ("GET /staff", Staff),
    ("POST /staff/retry", Staff),
    ("POST /staff/fixes", Staff),
    ("POST /staff/questions/{id}", Staff),
    ("GET /staff/settings", Staff),
    ("POST /staff/settings", Staff),
    ("POST /staff/dates", Staff),
    ("GET /staff/accounts", Staff),
    ("POST /staff/accounts", Staff),
    ("POST /staff/accounts/{id}", Staff),
    ("GET /staff/problems/{problem}", Staff),
    ("POST /staff/problems/{problem}", Staff),
    ("GET /staff/marking", Staff),
    ("GET /staff/marking/{problem}", Staff),
    ("POST /staff/marking/{problem}", Staff),
    ("GET /staff/marking/{problem}/{id}", Staff),
    ("GET /staff/reports/{format}", Staff),
    ("GET /api/v1/problems", SignedIn),
    ("POST /api/v1/submissions", SignedIn),
    ("GET /api/v1/submissions", SignedIn),
    ("GET /api/v1/submissions/{id}", SignedIn),
    ("GET /api/v1/scoreboard", SignedIn),
];

const PROBLEMS: [&str; 4] = ["sum", "broken", "unopened", "pdf"];
const PARAMETERS: [(&str, &[&str]); 5] = [
    ("{problem}", &PROBLEMS),
    ("{id}", &["1", "2", "3", "4", "5", "6", "7", "8"]),
    ("{number}", &["0", "1", "2", "..%2F..%2Flarge.out"]),
    ("{part}", &["input", "answer", "0"]),
    ("{format}", &["json", "html", "feedback"]),
];

fn addresses(route: &str) -> Vec<String> {
    let mut all = vec![route.to_owned()];
    for (name, values) in PARAMETERS
        .into_iter()
        .filter(|(name, _)| route.contains(name))
    {
        all = all
            .iter()
            .flat_map(|path| values.iter().map(move |value| path.replace(name, value)))
            .collect();
    }
    assert!(
        !all[0].contains('{'),
        "{route} has a parameter without values"
    );
    if !route.contains('{') {
        all.extend(
            [
                "?account=4&problem=4&submission=6",
                "?account=2&before=99",
                "?problem=unopened",
            ]
            .map(|query| format!("{route}{query}")),
        );
    }
    all
}

/// Returns the status of each response of a route, and all their headers and bodies.
fn ask(client: &Client, route: &str) -> (Vec<u16>, String) {
    let (method, route) = route.split_once(' ').unwrap();
    let (mut statuses, mut seen) = (Vec::new(), String::new());
    for path in addresses(route) {
        let replies = match (method, route) {
            (_, "/events") => {
                let (parts, body) = client.open("GET", &path, None).unwrap().into_parts();
                statuses.push(parts.status.as_u16());
                seen.extend(
                    BufReader::new(body.into_reader())
                        .lines()
                        .map(Result::unwrap)
                        .take_while(|line| !line.is_empty()),
                );
                continue;
            }
            ("GET", _) => vec![client.get(&path)],
            _ if route.ends_with("/submissions") => PROBLEMS
                .map(|name| {
                    client
                        .upload(
                            &path,
                            &[("problem", name), ("code", "1"), ("language", "?")],
                            &[],
                        )
                        .unwrap()
                })
                .into(),
            _ => vec![client.post(
                &path,
                &[
                    ("problem", "unopened"),
                    ("submission", "6"),
                    ("text", "?"),
                    ("action", "renew"),
                    ("name", "x"),
                ],
            )],
        };
        for reply in replies {
            statuses.push(reply.status);
            seen += &format!("{:?}{}", reply.headers, reply.text());
        }
    }
    (statuses, seen)
}

fn course_with_secrets() -> TestDir {
    let dir = course(
        "reference = 'reference.py'\n[[case]]\nname = 'large'\nhidden = true\nfiles = 'files'\n[[case]]\nname = 'SECRET-later'\nstdin = 'SECRET'\nstdout = 'SECRET'\nvisibility = 'hidden'\n# SECRET",
    );
    for (name, text) in [
        ("sum/large.in", "SECRET input\n"),
        ("sum/large.out", "SECRET answer\n"),
        ("sum/files/data.txt", SECRET),
        ("sum/reference.py", "# SECRET\n"),
        (
            "sum/statement.md",
            "<!-- SECRET --> ![](large.out) ![](reference.py)",
        ),
        ("broken/problem.toml", "[compare]\nchecker = 'check.py'"),
        ("broken/check.py", "raise ValueError('SECRET')"),
        ("broken/sample.in", ""),
        ("broken/sample.out", ""),
        ("unopened/problem.toml", "title = 'SECRET title'"),
        ("unopened/statement.md", "SECRET ![](a.png)"),
        ("unopened/a.png", SECRET),
        ("unopened/sample.in", SECRET),
        ("unopened/sample.out", SECRET),
        ("pdf/problem.toml", ""),
        ("pdf/statement.pdf", SECRET),
        ("pdf/sample.in", SECRET),
        ("pdf/sample.out", SECRET),
    ] {
        dir.write(&format!("hw/{name}"), text);
    }
    dir
}

#[test]
fn no_route_gives_away_hidden_cases_unopened_problems_or_other_people_s_work() {
    require_server!();
    let dir = course_with_secrets();
    let server = TestServer::start(&dir, &format!("--ranking points --opens {PAST}"));
    let [ann, bob, kim, staff] = ["Ann", "Bob", "김민수", "staff"].map(|name| server.user(name));
    let prints_all = "import glob, sys\ntext = sys.stdin.read() + ''.join(open(name).read() for name in glob.glob('*.txt'))\nprint(text)\n";
    let programs = [
        ("sum", prints_all.to_owned()),
        ("sum", format!("{prints_all}raise ValueError(text)\n")),
        ("sum", "def (".into()),
        ("broken", SUM_PY.into()),
        ("unopened", prints_all.into()),
    ];
    for (problem, source) in programs {
        ann.result(ann.submit(
            problem,
            &format!("{ANNS}.py"),
            format!("{source} # {ANNS}\n").replace("\n #", "\n#"),
        ));
    }
    kim.result(kim.submit("sum", "SECRET.py", "print('SECRET')"));
    staff.result(staff.submit("sum", "main.py", "print('SECRET')"));
    ann.post("/questions", &[("text", ANNS)]).expect(303, "");
    kim.post("/questions", &[("text", SECRET)]).expect(303, "");
    staff
        .post("/staff/questions/2", &[("answer", SECRET)])
        .expect(303, "");
    staff
        .post("/questions", &[("text", SECRET), ("problem", "unopened")])
        .expect(303, "");
    // The problems have these IDs, because they are loaded in the order of their names.
    for id in ["2", "4"] {
        staff
            .post("/staff/dates", &[("problem", id), ("opens", FUTURE)])
            .expect(303, "");
    }
    // This comment on Ann's work is not published.
    let version = super::between(
        &staff.get("/staff/marking/sum/2").text(),
        "data-version=\"",
        "\"",
    )
    .to_owned();
    staff
        .post(
            "/staff/marking/sum",
            &[
                ("action", "give"),
                ("account", "2"),
                ("version", &version),
                ("text", SECRET),
            ],
        )
        .expect(303, "");
    dir.write(
        "hw/sum/sample.in",
        "SECRET of a rejudge that is not applied\n",
    );
    server.rejudge();

    let log = dir.read("log");
    let routes = BTreeSet::from_iter(
        log.lines()
            .filter_map(|line| Some(line.split_once(": route ")?.1)),
    );
    assert_eq!(routes, ROUTES.iter().map(|(route, _)| *route).collect());
    let own_paths = dir.path("").display().to_string();
    for ranking in ["points", "icpc", "none"] {
        server.set(&[("ranking", ranking)]);
        for &(route, allowed) in ROUTES {
            for (who, client, markers) in [
                (
                    "nobody",
                    &server.nobody(),
                    &[SECRET, ANNS, "Ann", "sum"][..],
                ),
                ("Bob", &bob, &[SECRET, ANNS]),
                ("Ann", &ann, &[SECRET]),
            ] {
                let (statuses, seen) = ask(
                    &client.with(
                        "accept",
                        if who == "nobody" {
                            "application/json"
                        } else {
                            "text/html"
                        },
                    ),
                    route,
                );
                let is_asset = route.ends_with(".js") || route.ends_with(".css");
                for marker in markers
                    .iter()
                    .chain([&&*own_paths])
                    .filter(|marker| !is_asset || marker.len() > 3)
                {
                    let leak = seen.lines().find(|line| line.contains(marker));
                    assert!(
                        leak.is_none(),
                        "{route} shows {who} {marker} under {ranking}: {leak:?}"
                    );
                }
                let refusal = match (allowed, who) {
                    (SignedIn | Staff, "nobody") => Some(401),
                    (Staff, _) => Some(403),
                    _ => None,
                };
                assert!(
                    statuses
                        .iter()
                        .all(|&status| refusal.map_or(status < 500, |refusal| status == refusal)),
                    "{route} gives {who} {statuses:?}"
                );
            }
        }
    }

    // The same requests do find the markers for those who may see them.
    for route in [
        "GET /",
        "GET /problems/{problem}",
        "GET /problems/{problem}/statement.pdf",
        "GET /problems/{problem}/images/{number}",
        "GET /submissions/{id}",
        "GET /questions",
        "GET /api/v1/submissions/{id}",
    ] {
        assert!(ask(&staff, route).1.contains(SECRET), "{route}");
    }
    assert!(
        ask(&ann, "GET /submissions/{id}/files/{number}")
            .1
            .contains(ANNS)
    );
    let hidden = &ann.result(1)["cases"][0];
    assert!(
        hidden["hidden"] == true
            && hidden["verdict"] == "WA"
            && hidden["cpu_ms"].is_null()
            && hidden["memory_kib"].is_null(),
        "{hidden}"
    );
}

#[test]
fn a_program_can_read_neither_the_data_directory_nor_the_problem() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let paths = files_under(&dir.path("data"))
        .into_iter()
        .map(|(name, _)| dir.path("data").join(name));
    let paths =
        Vec::from_iter(paths.chain(["hw/sum/large.out", "roster.csv"].map(|name| dir.path(name))));
    let source = format!(
        "def can_read(path):\n    try: return bool(open(path))\n    except PermissionError: return False\nprint(3 + sum(map(can_read, {paths:?})))"
    );
    let ann = server.user("Ann");
    assert_eq!(ann.judge(&source)["cases"][1]["verdict"], "AC");
}
