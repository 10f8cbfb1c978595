//! Codes, cookies, and the checks on where a request comes from.

use super::{Client, Reply, TestServer, between, codes, course, require_server};
use crate::support::files_under;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

fn with_cookie(server: &TestServer, reply: &Reply) -> Client {
    server.nobody().with(
        "cookie",
        &format!(
            "other=1; {}",
            reply.header("set-cookie").split(';').next().unwrap()
        ),
    )
}

#[test]
fn codes_are_kept_only_in_their_own_files_which_only_the_owner_can_read() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let [ann, staff] = ["Ann", "staff"].map(|name| server.code(name));
    server
        .nobody()
        .post(
            "/sign-in",
            &[("code", &ann.to_lowercase().replace('-', " "))],
        )
        .expect(303, "");
    server
        .user("staff")
        .get(&format!("/{staff}?code={staff}"))
        .expect(404, "");
    assert!(
        dir.read("data/accounts.csv")
            .starts_with(&format!("\u{feff}name,id,role,code\nAnn,1,student,{ann}\n"))
    );
    assert_eq!(
        dir.read("data/staff.csv"),
        format!("name,id,role,code\nstaff,,staff,{staff}\n")
    );
    for (name, mode) in [
        ("data", 0o700),
        ("data/accounts.csv", 0o600),
        ("data/staff.csv", 0o600),
    ] {
        assert_eq!(
            dir.path(name).metadata().unwrap().permissions().mode() & 0o777,
            mode,
            "{name}"
        );
    }
    for name in ["accounts", "staff"] {
        std::fs::remove_file(dir.path(&format!("data/{name}.csv"))).unwrap();
    }
    drop(server);
    dir.write("roster.csv", "name,id\nAnn Lee,1\n=Cho,4\n");
    let server = TestServer::start(&dir, "");
    assert_eq!(
        Vec::from_iter(
            codes(&dir.path("data/accounts.csv"))
                .into_iter()
                .map(|(name, _)| name)
        ),
        ["'=Cho"]
    );
    server.process.client(&ann).get("/").expect(200, "Ann Lee");
    let everything = files_under(&dir.path("data"))
        .into_iter()
        .map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned());
    for text in everything.chain([dir.read("log")]) {
        assert!(
            [&ann, &staff]
                .iter()
                .all(|code| !text.replace('-', "").contains(&code.replace('-', "")))
        );
    }
    dir.run("serve --data data --renew-staff-code")
        .assert_exit(0)
        .assert_contains("staff.csv");
    server
        .process
        .client(&staff)
        .get("/api/v1/problems")
        .expect(401, "not valid");
    server.user("staff").get("/staff").expect(200, "");
}

#[test]
fn renewing_disabling_or_signing_out_ends_cookies_and_streams() {
    require_server!();
    let dir = course("");
    let server = TestServer::start(&dir, "");
    let staff = server.user("staff");
    for action in ["renew", "sign out", "disable"] {
        let code = server.code("Ann");
        let browser = with_cookie(
            &server,
            &server.nobody().post("/sign-in", &[("code", &code)]),
        );
        let stream = browser.open("GET", "/events", None).unwrap();
        assert_eq!(stream.status(), 200);
        let reply = match action {
            "sign out" => browser.post("/sign-out", &[]),
            _ => staff.post("/staff/accounts/2", &[("action", action)]),
        };
        stream
            .into_body()
            .into_reader()
            .read_to_end(&mut Vec::new())
            .unwrap();
        assert_eq!(
            browser.get("/problems/sum").header("location"),
            "/sign-in?next=%2Fproblems%2Fsum"
        );
        assert_eq!(
            server.process.client(&code).get("/api/v1/problems").status,
            if action == "sign out" { 200 } else { 401 }
        );
        if action == "renew" {
            assert_eq!(
                between(&reply.text(), "<code>", "</code>"),
                server.code("Ann")
            );
        }
    }
    staff
        .post("/staff/accounts/2", &[("action", "enable")])
        .expect(303, "");
    server.user("Ann").get("/").expect(200, "Ann");
    staff
        .post("/staff/accounts/1", &[("action", "disable")])
        .expect(409, "your own account");
    staff
        .post("/staff/accounts", &[("name", "Other Ann"), ("id", "1")])
        .expect(400, "already has an account");
    let added = staff
        .post("/staff/accounts", &[("name", "<i>TA"), ("role", "staff")])
        .expect(200, "&#60;i&#62;TA");
    server
        .process
        .client(between(&added.text(), "<code>", "</code>"))
        .get("/staff")
        .expect(200, "");
}

#[test]
fn other_sites_are_refused_and_forwarded_headers_count_only_behind_a_proxy() {
    require_server!();
    let dir = course("");
    for flag in ["", "--public-url https://judge.example"] {
        let (server, is_proxied) = (TestServer::start(&dir, flag), !flag.is_empty());
        let (nobody, code) = (server.nobody(), server.code("Ann"));
        let sign_in = |client: &Client, code: &str, next: &str| {
            client.post("/sign-in", &[("code", code), ("next", next)])
        };
        let reply = sign_in(&nobody.with("origin", &nobody.url), &code, "/questions?a=1");
        let cookie = reply.header("set-cookie");
        assert!(
            ["HttpOnly", "SameSite=Lax", "Max-Age=43200"]
                .iter()
                .all(|part| cookie.contains(part))
                && cookie.contains("Secure") == is_proxied,
            "{cookie}"
        );
        assert_eq!(reply.header("location"), "/questions?a=1");
        for next in [
            "//other.example",
            "/\\other.example",
            "https://other.example",
            "/\t/other.example",
        ] {
            assert_eq!(sign_in(&nobody, &code, next).header("location"), "/");
        }
        let browser = with_cookie(&server, &reply);
        assert!(
            browser
                .get("/")
                .header("content-security-policy")
                .starts_with("default-src 'none'")
        );
        browser
            .with("origin", "https://other.example")
            .post("/questions", &[("text", "x")])
            .expect(403, "another site");
        browser
            .with("host", "other.example")
            .get("/")
            .expect(421, "--public-url");
        assert_eq!(
            browser.with("host", "judge.example").get("/").status,
            if is_proxied { 200 } else { 421 }
        );

        // The count starts again each minute, so up to twice the limit may be needed.
        let from = |address| nobody.with("x-forwarded-for", address);
        assert!((0..250).any(|_| sign_in(&from("192.0.2.1"), "wrong", "").status == 429));
        let (other, same) = (
            sign_in(&from("192.0.2.2"), "wrong", "").status,
            sign_in(&from("192.0.2.1"), "wrong", "").status,
        );
        assert_eq!(other, if is_proxied { 401 } else { same });
        sign_in(&from("192.0.2.1"), &code, "").expect(303, "");
    }
}
