//! Statements, in minejudge's own format and in packages.

use super::{TestServer, course, require_server};

#[test]
fn a_statement_shows_its_own_images_and_no_file_of_a_case() {
    require_server!();
    let dir = course(
        "statement = 'text/문제.md'\n[[case]]\nname = 'large'\nhidden = true\nfiles = 'pictures'",
    );
    let images = [
        "그림 1.png",
        "../large.out",
        "../pictures/input.png",
        "link.png",
        "../../../outside.png",
        "https://other.example/a.png",
    ];
    let links = String::from_iter(images.map(|name| format!("![](<{name}>) ")));
    dir.write(
        "hw/sum/text/문제.md",
        format!(
            "\u{feff}Add $a_1$.\r\n\r\n{links}<script>alert(1)</script> [answer](../large.out)"
        ),
    );
    dir.write("hw/sum/text/그림 1.png", "own")
        .write("hw/sum/pictures/input.png", "SECRET")
        .write("outside.png", "SECRET");
    std::os::unix::fs::symlink("../large.out", dir.path("hw/sum/text/link.png")).unwrap();
    dir.run("serve hw --data data --listen 127.0.0.1:0")
        .assert_exit(2)
        .assert_contains("link.png is a link to a file of a case");
    std::fs::remove_file(dir.path("hw/sum/text/link.png")).unwrap();
    let server = TestServer::start(&dir, "");
    let ann = server.user("Ann");
    let page = ann
        .get("/problems/sum")
        .expect(200, "<msub>")
        .expect(200, "src=\"/problems/sum/images/0\"")
        .text();
    assert!(
        ["images/1", "alert(", "other.example", "large"]
            .iter()
            .all(|word| !page.contains(word)),
        "{page}"
    );
    let image = ann.get("/problems/sum/images/0").expect(200, "own");
    assert!(
        image.header("content-type") == "image/png"
            && image
                .header("content-security-policy")
                .starts_with("sandbox")
    );
    ann.get("/problems/sum/images/1").expect(404, "");
    ann.get("/problems/sum/samples/1/answer").expect(200, "3");
    assert!(dir.read("log").contains("and so not ../large.out"));
}

#[test]
fn a_package_uses_its_own_title_statement_and_samples() {
    require_server!();
    let dir = course("");
    let polygon = r#"<problem><names><name language="korean" value="사탕"/></names><statements>
        <statement path="statements/korean/problem.tex"/><statement path="statements/.html/korean/problem.html"/></statements>
        <judging><testset name="tests"><time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true"/></tests></testset></judging></problem>"#;
    for (name, text) in [
        ("polygon/problem.xml", polygon),
        ("polygon/statements/korean/problem.tex", ""),
        (
            "polygon/statements/.html/korean/problem.html",
            "<P>총 $$$N$$$개</P><IMG src=\"a.png\">",
        ),
        ("polygon/statements/.html/korean/a.png", "picture"),
        ("polygon/tests/01", "polygon sample\n"),
        ("polygon/tests/01.a", "1\n"),
        (
            "kattis/problem.yaml",
            "name: {sv: Hej, en: Hello}\nlimits: {time_limit: 1}",
        ),
        ("kattis/statement/problem.de.md", "Deutsch"),
        ("kattis/statement/problem.en.pdf", "%PDF English"),
        ("kattis/data/sample/1.in", "kattis sample\n"),
        ("kattis/data/sample/1.ans", "1\n"),
        ("kattis/data/secret/1.in", "SECRET\n"),
        ("kattis/data/secret/1.ans", "1\n"),
    ] {
        dir.write(&format!("packages/{name}"), text);
    }
    dir.zip("packages", "", "both.zip");
    for path in ["packages", "both.zip"] {
        let server = TestServer::start_with(
            &dir,
            &mut dir.command(&format!(
                "serve {path} --roster roster.csv --data data --listen 127.0.0.1:0"
            )),
        );
        let ann = server.user("Ann");
        ann.get("/problems/polygon")
            .expect(200, "<h1>사탕")
            .expect(200, "<mi>N</mi>")
            .expect(200, "polygon sample");
        ann.get("/problems/polygon/images/0").expect(200, "picture");
        assert!(
            !ann.get("/problems/kattis")
                .expect(200, "<h1>Hello")
                .expect(200, "kattis sample")
                .text()
                .contains("SECRET")
        );
        assert_eq!(
            ann.get("/problems/kattis/statement.pdf")
                .expect(200, "English")
                .header("content-type"),
            "application/pdf"
        );
        drop(server);
        std::fs::remove_dir_all(dir.path("data")).unwrap();
    }
}
