//! Each of NATS's ways to let a client in, and to prove the server.

use super::cluster::{Server, Worker, class, grade};
use crate::support::{Desk, needs};
use std::path::PathBuf;

/// A key and its certificate.
fn self_signed(desk: &Desk, name: &str) -> (PathBuf, PathBuf) {
    let request = format!(
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={name} -keyout {name}.key -out {name}.pem \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    );
    desk.execute(&mut desk.program("openssl", &request))
        .exits(0);
    (
        desk.path(&format!("{name}.key")),
        desk.path(&format!("{name}.pem")),
    )
}

#[test]
fn credentials_open_the_server_and_appear_nowhere() {
    needs!("nats-server", "python3");
    let (server, desk) = (
        Server::start("-js -sd store --user ta --pass s3cr@t"),
        class(0.0),
    );
    let with = |login: &str| server.url().replace("//", &format!("//{login}@"));
    let worker = Worker::start(&with("ta:s3cr%40t"), "a");
    let mut by_variables = desk.command(&grade(&server.url()));
    desk.execute(
        by_variables
            .env("NATS_USER", "ta")
            .env("NATS_PASSWORD", "s3cr@t"),
    )
    .exits(0);
    desk.run(&format!(
        "{} --report page.html",
        grade(&with("ta:s3cr%40t"))
    ))
    .exits(0)
    .never_says("s3cr");
    assert!(!desk.read("page.html").contains("s3cr") && !worker.desk.read("log").contains("s3cr"));
    desk.run(&grade(&with("ta:wr0ng")))
        .exits(3)
        .says("credentials")
        .never_says("wr0ng");
    desk.run(&grade("http://ta:wr0ng@["))
        .exits(3)
        .never_says("wr0ng");
}

#[test]
fn a_server_with_tls_is_trusted_only_by_its_certificate() {
    needs!("nats-server", "python3", "openssl");
    let desk = class(0.0);
    let (key, certificate) = self_signed(&desk, "server");
    let server = Server::start(&format!(
        "-js -sd store --tls --tlskey {} --tlscert {}",
        key.display(),
        certificate.display()
    ));
    let _worker = Worker::start_with(&server.url(), "a", |_, command| {
        command.env("NATS_CA", &certificate);
    });
    let mut trusting = desk.command(&grade(&server.url()));
    desk.execute(trusting.env("NATS_CA", &certificate)).exits(0);
    desk.run(&grade(&server.url())).exits(3).says("certificate");
}

#[test]
fn a_client_certificate_opens_a_server_that_asks_for_one() {
    needs!("nats-server", "python3", "openssl");
    let desk = class(0.0);
    let (key, certificate) = self_signed(&desk, "server");
    let (own_key, own) = self_signed(&desk, "client");
    let server = Server::start(&format!(
        "-js -sd store --tlsverify --tlskey {} --tlscert {} --tlscacert {}",
        key.display(),
        certificate.display(),
        own.display()
    ));
    let all = [
        ("NATS_CA", &certificate),
        ("NATS_CERT", &own),
        ("NATS_KEY", &own_key),
    ];
    let _worker = Worker::start_with(&server.url(), "a", |_, command| {
        command.envs(all);
    });
    let with = |variables: &[(&str, &PathBuf)]| {
        desk.execute(desk.command(&grade(&server.url())).envs(variables.to_vec()))
    };
    with(&all).exits(0);
    with(&all[..1]).exits(3).says("cannot use the queue at");
    with(&all[..2])
        .exits(3)
        .says("NATS_CERT and NATS_KEY go together");
    let absent = desk.path("absent.pem");
    for at in 0..all.len() {
        let mut variables = all;
        variables[at].1 = &absent;
        with(&variables)
            .exits(3)
            .says(&format!("{}: No such file", all[at].0));
    }
}

#[test]
fn a_credentials_file_opens_a_server_with_accounts() {
    needs!("nats-server", "python3", "openssl");
    let desk = class(0.0);
    desk.write("accounts.py", include_str!("accounts.py"));
    desk.execute(&mut desk.program("python3", "accounts.py"))
        .exits(0);
    let server = Server::start(&format!(
        "-js -sd store -c {}",
        desk.path("server.conf").display()
    ));
    let _worker = Worker::start_with(&server.url(), "a", |_, command| {
        command.env("NATS_CREDS", desk.path("ta.creds"));
    });
    let with =
        |file: &str| desk.execute(desk.command(&grade(&server.url())).env("NATS_CREDS", file));
    let secrets = desk.read("ta.creds");
    let seed = secrets.lines().find(|line| line.starts_with("SU")).unwrap();
    with("ta.creds").exits(0).never_says(seed);
    with("").exits(3).says("credentials");
    desk.write("cut.creds", secrets.replace(seed, &seed[..30]));
    with("cut.creds")
        .exits(3)
        .says("NATS_CREDS")
        .never_says(&seed[..30]);
}
