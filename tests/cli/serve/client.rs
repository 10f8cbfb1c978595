//! Starts `minejudge serve`, and sends it requests. The benchmarks use this file too.

use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use ureq::http::{HeaderMap, Request};

const BOUNDARY: &str = "test-boundary";
const MAX_WAIT: Duration = Duration::from_secs(120);

/// A server on a free loopback port. It is killed when this is dropped.
pub struct ServerProcess {
    pub child: Child,
    pub url: String,
}

impl ServerProcess {
    /// Returns `None` if the command ends without listening.
    pub fn start(command: &mut Command) -> Option<Self> {
        let mut server = Self {
            child: command.stdout(Stdio::piped()).spawn().unwrap(),
            url: String::new(),
        };
        let line = BufReader::new(server.child.stdout.take().unwrap())
            .lines()
            .next()?
            .unwrap();
        server.url = line.strip_prefix("listening on ").unwrap().into();
        Some(server)
    }

    pub fn client(&self, code: &str) -> Client {
        Client::new(&self.url, ("authorization", &format!("Bearer {code}")))
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Returns the name and the code in each row of a file of codes.
pub fn codes(file: &Path) -> Vec<(String, String)> {
    let rows = csv::Reader::from_path(file)
        .unwrap()
        .into_records()
        .map(Result::unwrap);
    rows.map(|row| (row[0].into(), row[3].into())).collect()
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    /// Asserts the status, and that the body contains `text`.
    #[track_caller]
    pub fn expect(self, status: u16, text: &str) -> Self {
        assert!(
            self.status == status && self.text().contains(text),
            "expected {status} and {text:?}, got {}: {:.5000}",
            self.status,
            self.text()
        );
        self
    }
}

#[derive(Clone)]
pub struct Client {
    pub url: String,
    headers: Vec<(String, String)>,
}

impl Client {
    pub fn new(url: &str, header: (&str, &str)) -> Self {
        Self {
            url: url.into(),
            headers: Vec::new(),
        }
        .with(header.0, header.1)
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.into(), value.into()));
        client
    }

    /// Sends a request, and returns the response before its body is read.
    pub fn open(
        &self,
        method: &str,
        path: &str,
        body: Option<(&str, Vec<u8>)>,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(MAX_WAIT));
        let agent = ureq::Agent::from(
            config
                .input_buffer_size(16 << 10)
                .output_buffer_size(16 << 10)
                .build(),
        );
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        let request = self.headers.iter().fold(request, |request, (name, value)| {
            request.header(name, value)
        });
        match body {
            Some((media_type, bytes)) => {
                agent.run(request.header("content-type", media_type).body(bytes)?)
            }
            None => agent.run(request.body(())?),
        }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        body: Option<(&str, Vec<u8>)>,
    ) -> Result<Reply, ureq::Error> {
        let (parts, mut body) = self.open(method, path, body)?.into_parts();
        Ok(Reply {
            status: parts.status.as_u16(),
            headers: parts.headers,
            bytes: body.with_config().read_to_vec()?,
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, None).unwrap()
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Reply {
        let form = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .finish();
        self.send(
            "POST",
            path,
            Some(("application/x-www-form-urlencoded", form.into())),
        )
        .unwrap()
    }

    /// Sends a multipart form with text fields and files.
    pub fn upload(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        files: &[(&str, &[u8])],
    ) -> Result<Reply, ureq::Error> {
        let texts = fields
            .iter()
            .map(|(name, text)| (format!("name=\"{name}\""), text.as_bytes()));
        let files = files
            .iter()
            .map(|(name, bytes)| (format!("name=\"file\"; filename=\"{name}\""), *bytes));
        let mut body = Vec::new();
        for (names, bytes) in texts.chain(files) {
            body.extend(
                [
                    format!("--{BOUNDARY}\r\nContent-Disposition: form-data; {names}\r\n\r\n")
                        .as_bytes(),
                    bytes,
                    b"\r\n",
                ]
                .concat(),
            );
        }
        body.extend(format!("--{BOUNDARY}--\r\n").bytes());
        self.send(
            "POST",
            path,
            Some((&format!("multipart/form-data; boundary={BOUNDARY}"), body)),
        )
    }

    pub fn try_submit(
        &self,
        problem: &str,
        name: &str,
        source: impl AsRef<[u8]>,
    ) -> Result<Reply, ureq::Error> {
        self.upload(
            "/api/v1/submissions",
            &[("problem", problem)],
            &[(name, source.as_ref())],
        )
    }

    /// Returns the ID of the new submission.
    #[track_caller]
    pub fn submit(&self, problem: &str, name: &str, source: impl AsRef<[u8]>) -> u64 {
        self.try_submit(problem, name, source)
            .unwrap()
            .expect(201, "id")
            .json()["id"]
            .as_u64()
            .unwrap()
    }

    /// Waits until the submission has been judged, and returns its result.
    #[track_caller]
    pub fn result(&self, id: u64) -> Value {
        let start = Instant::now();
        loop {
            let mut submission = self
                .get(&format!("/api/v1/submissions/{id}"))
                .expect(200, "status")
                .json();
            if submission["status"] == "done" {
                return submission["result"].take();
            }
            assert!(start.elapsed() < MAX_WAIT, "{submission}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
