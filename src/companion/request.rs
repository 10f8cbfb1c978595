//! Reads one HTTP request, and accepts it only if a browser extension or a local program sent it.
//!
//! Any web page can make a browser post to this machine. Such a request is detected in three ways.
//! Its `Origin` header names the page. If the page's host name resolves to this machine, the `Host`
//! header also names the page. Finally, the page cannot send a JSON content type without CORS
//! permission, which this server never gives.

use crate::model::{Bytes, truncate};
use std::io::{self, Read, Write};

const MAX_HEAD: usize = 16 << 10;
pub const MAX_BODY: Bytes = Bytes::mib(16);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

/// Why a request is rejected.
#[derive(Debug)]
pub struct HttpError {
    /// The status code and its phrase, such as `400 Bad Request`.
    pub status: &'static str,
    pub reason: String,
}

impl HttpError {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { status, reason }
    }

    pub fn bad_request(reason: impl Into<String>) -> Self {
        Self::new("400 Bad Request", reason)
    }
}

impl From<io::Error> for HttpError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                Self::new("408 Request Timeout", "it took too long to arrive")
            }
            _ => Self::bad_request(format!("it is incomplete: {error}")),
        }
    }
}

/// Returns the values of all headers with this name, trimmed and in lower case.
fn values<'a>(head: &'a httparse::Request, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let headers = head.headers.iter();
    let headers = headers.filter(move |header| header.name.eq_ignore_ascii_case(name));
    headers.map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
}

fn is_loopback(host: &str) -> bool {
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let name = host.rsplit_once(':').filter(|(_, port)| is_port(port));
    ["localhost", "127.0.0.1", "[::1]"].contains(&name.map_or(host, |(name, _)| name))
}

/// Checks the method and the headers, and returns the length of the body.
fn check_head(head: &httparse::Request) -> Result<usize, HttpError> {
    let is_extension = |origin: &String| {
        (origin.split_once("://")).is_some_and(|(scheme, _)| EXTENSION_SCHEMES.contains(&scheme))
    };
    let page = values(head, "origin").find(|origin| !is_extension(origin));
    if let Some(page) = page.or_else(|| values(head, "host").find(|host| !is_loopback(host))) {
        let reason = format!("it comes from a web page, {}", truncate(&page, 60));
        return Err(HttpError::new("403 Forbidden", reason));
    }
    if head.method != Some("POST") {
        return Err(HttpError::new("405 Method Not Allowed", "it is not a POST"));
    }
    let kinds: Vec<String> = values(head, "content-type").collect();
    let is_json = |kind: &String| kind.split(';').next().map(str::trim) == Some("application/json");
    if kinds.is_empty() || !kinds.iter().all(is_json) {
        let reason = "its Content-Type is not application/json";
        return Err(HttpError::new("415 Unsupported Media Type", reason));
    }
    let lengths = values(head, "content-length").map(|length| length.parse::<u128>());
    let is_chunked = values(head, "transfer-encoding").next().is_some();
    let (status, reason) = match lengths.collect::<Vec<_>>()[..] {
        [Ok(length)] if length > MAX_BODY.0.into() => (
            "413 Content Too Large",
            format!("it is larger than {MAX_BODY}"),
        ),
        [Ok(length)] if !is_chunked => return Ok(length as usize),
        _ => ("411 Length Required", "it does not give its length".into()),
    };
    Err(HttpError::new(status, reason))
}

/// Reads a request and returns its body. Returns `None` if the client sent nothing, which happens
/// when a browser opens a connection in advance.
pub fn read_body(stream: &mut (impl Read + Write)) -> Result<Option<Vec<u8>>, HttpError> {
    let (mut bytes, mut filled) = (vec![0; MAX_HEAD], 0);
    loop {
        filled += match stream.read(&mut bytes[filled..]) {
            Ok(0) | Err(_) if filled == 0 => return Ok(None),
            Ok(0) => return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()),
            count => count?,
        };
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut head = httparse::Request::new(&mut headers);
        let start = match head.parse(&bytes[..filled]) {
            Ok(httparse::Status::Complete(start)) => start,
            Ok(_) if filled < MAX_HEAD => continue,
            Ok(_) | Err(httparse::Error::TooManyHeaders) => {
                let status = "431 Request Header Fields Too Large";
                return Err(HttpError::new(status, "its headers are too large"));
            }
            Err(error) => return Err(HttpError::bad_request(format!("it is not HTTP: {error}"))),
        };
        let mut body = vec![0; check_head(&head)?];
        if values(&head, "expect").any(|value| value == "100-continue") {
            stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let already_read = &bytes[start..filled];
        already_read.chain(stream).read_exact(&mut body)?;
        return Ok(Some(body));
    }
}
