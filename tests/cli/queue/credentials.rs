//! Each way to authenticate to a NATS server, and to verify the server's certificate.

use super::cluster::{Server, Worker, class, grade};
use crate::support::{TestDir, require_tools};
use std::path::PathBuf;

/// Creates a self-signed certificate, and returns the paths of its key and of the certificate.
fn self_signed(dir: &TestDir, name: &str) -> (PathBuf, PathBuf) {
    let request = format!(
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={name} -keyout {name}.key -out {name}.pem \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    );
    dir.run_command(&mut dir.command_for("openssl", &request))
        .assert_exit(0);
    (
        dir.path(&format!("{name}.key")),
        dir.path(&format!("{name}.pem")),
    )
}

#[test]
fn a_user_and_password_authenticate_and_are_never_printed() {
    require_tools!("nats-server", "python3");
    let (server, dir) = (
        Server::start("-js -sd store --user ta --pass s3cr@t"),
        class(0.0),
    );
    let with = |login: &str| server.url().replace("//", &format!("//{login}@"));
    let worker = Worker::start(&with("ta:s3cr%40t"), "a");
    let mut by_variables = dir.command(&grade(&server.url()));
    dir.run_command(
        by_variables
            .env("NATS_USER", "ta")
            .env("NATS_PASSWORD", "s3cr@t"),
    )
    .assert_exit(0);
    dir.run(&format!(
        "{} --report page.html",
        grade(&with("ta:s3cr%40t"))
    ))
    .assert_exit(0)
    .assert_not_contains("s3cr");
    assert!(!dir.read("page.html").contains("s3cr") && !worker.dir.read("log").contains("s3cr"));
    dir.run(&grade(&with("ta:wr0ng")))
        .assert_exit(3)
        .assert_contains("credentials")
        .assert_not_contains("wr0ng");
    dir.run(&grade("http://ta:wr0ng@["))
        .assert_exit(3)
        .assert_not_contains("wr0ng");
}

#[test]
fn a_tls_server_is_trusted_only_with_its_ca_certificate() {
    require_tools!("nats-server", "python3", "openssl");
    let dir = class(0.0);
    let (key, certificate) = self_signed(&dir, "server");
    let server = Server::start(&format!(
        "-js -sd store --tls --tlskey {} --tlscert {}",
        key.display(),
        certificate.display()
    ));
    let _worker = Worker::start_with(&server.url(), "a", |_, command| {
        command.env("NATS_CA", &certificate);
    });
    let mut trusting = dir.command(&grade(&server.url()));
    dir.run_command(trusting.env("NATS_CA", &certificate))
        .assert_exit(0);
    dir.run(&grade(&server.url()))
        .assert_exit(3)
        .assert_contains("certificate");
}

#[test]
fn a_client_certificate_authenticates() {
    require_tools!("nats-server", "python3", "openssl");
    let dir = class(0.0);
    let (key, certificate) = self_signed(&dir, "server");
    let (own_key, own) = self_signed(&dir, "client");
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
        dir.run_command(dir.command(&grade(&server.url())).envs(variables.to_vec()))
    };
    with(&all).assert_exit(0);
    with(&all[..1])
        .assert_exit(3)
        .assert_contains("cannot use the queue at");
    with(&all[..2])
        .assert_exit(3)
        .assert_contains("NATS_CERT and NATS_KEY go together");
    let absent = dir.path("absent.pem");
    for at in 0..all.len() {
        let mut variables = all;
        variables[at].1 = &absent;
        with(&variables)
            .assert_exit(3)
            .assert_contains(&format!("{}: No such file", all[at].0));
    }
}

#[test]
fn a_credentials_file_authenticates() {
    require_tools!("nats-server", "python3", "openssl");
    let dir = class(0.0);
    dir.write("accounts.py", include_str!("accounts.py"));
    dir.run_command(&mut dir.command_for("python3", "accounts.py"))
        .assert_exit(0);
    let server = Server::start(&format!(
        "-js -sd store -c {}",
        dir.path("server.conf").display()
    ));
    let _worker = Worker::start_with(&server.url(), "a", |_, command| {
        command.env("NATS_CREDS", dir.path("ta.creds"));
    });
    let with =
        |file: &str| dir.run_command(dir.command(&grade(&server.url())).env("NATS_CREDS", file));
    let secrets = dir.read("ta.creds");
    let seed = secrets.lines().find(|line| line.starts_with("SU")).unwrap();
    with("ta.creds").assert_exit(0).assert_not_contains(seed);
    with("").assert_exit(3).assert_contains("credentials");
    dir.write("cut.creds", secrets.replace(seed, &seed[..30]));
    with("cut.creds")
        .assert_exit(3)
        .assert_contains("NATS_CREDS")
        .assert_not_contains(&seed[..30]);
}
