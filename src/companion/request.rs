//! Reads one HTTP request, and admits it only if a browser extension or a local program sent it.
//!
//! Any web page can make a browser post to this machine. Such a request names the page as its
//! `Origin`, has the page's `Host` if that name was pointed here, and cannot claim to be JSON
//! without a permission that is never given.

use crate::model::{Bytes, clip};
use std::io::{self, Read, Write};

const MAX_HEAD: usize = 16 << 10;
pub const MAX_BODY: Bytes = Bytes::mib(16);
const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];

#[derive(Debug)]
pub struct Refusal {
    /// The end of the response's first line.
    pub status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self { status, reason }
    }

    pub fn bad(reason: impl Into<String>) -> Self {
        Self::new("400 Bad Request", reason)
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => {
                Self::new("408 Request Timeout", "it took too long to arrive")
            }
            _ => Self::bad(format!("it did not arrive whole: {error}")),
        }
    }
}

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

/// The length of the body.
fn admit(head: &httparse::Request) -> Result<usize, Refusal> {
    let is_extension = |origin: &String| {
        (origin.split_once("://")).is_some_and(|(scheme, _)| EXTENSION_SCHEMES.contains(&scheme))
    };
    let page = values(head, "origin").find(|origin| !is_extension(origin));
    if let Some(page) = page.or_else(|| values(head, "host").find(|host| !is_loopback(host))) {
        let reason = format!("it comes from a web page, {}", clip(&page, 60));
        return Err(Refusal::new("403 Forbidden", reason));
    }
    if head.method != Some("POST") {
        return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
    }
    let kinds: Vec<String> = values(head, "content-type").collect();
    let is_json = |kind: &String| kind.split(';').next().map(str::trim) == Some("application/json");
    if kinds.is_empty() || !kinds.iter().all(is_json) {
        let reason = "its Content-Type is not application/json";
        return Err(Refusal::new("415 Unsupported Media Type", reason));
    }
    let lengths: Vec<String> = values(head, "content-length").collect();
    let is_chunked = values(head, "transfer-encoding").next().is_some();
    match lengths
        .iter()
        .map(|length| length.parse::<u128>())
        .collect::<Vec<_>>()[..]
    {
        [Ok(length)] if length > MAX_BODY.0.into() => Err(Refusal::new(
            "413 Content Too Large",
            format!("it is larger than {MAX_BODY}"),
        )),
        [Ok(length)] if !is_chunked => Ok(length as usize),
        _ => Err(Refusal::new(
            "411 Length Required",
            "it does not give its length",
        )),
    }
}

/// Nothing where the client left without a word, as browsers do that connect ahead of need.
pub fn read_body(stream: &mut (impl Read + Write)) -> Result<Option<Vec<u8>>, Refusal> {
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
                return Err(Refusal::new(status, "its headers are too large"));
            }
            Err(error) => return Err(Refusal::bad(format!("it is not HTTP: {error}"))),
        };
        let mut body = vec![0; admit(&head)?];
        if values(&head, "expect").any(|value| value == "100-continue") {
            stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        (&bytes[start..filled])
            .chain(stream)
            .read_exact(&mut body)?;
        return Ok(Some(body));
    }
}
