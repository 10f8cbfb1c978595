//! Checks that a request was meant for this server and sent by one of its own pages.

use crate::queue::host_name;
use crate::server::error::{HttpError, Result};
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use std::net::IpAddr;
use std::str::FromStr;

/// The address under which people reach the server through a proxy.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// The scheme, host and port, as a browser writes them in the header `Origin`.
    origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let advice = "write the address without a path, as in https://judge.example.edu";
        let uri: Uri = text.trim().to_lowercase().parse().map_err(|_| advice)?;
        let (Some(scheme @ ("http" | "https")), Some(host), "/", None) =
            (uri.scheme_str(), uri.host(), uri.path(), uri.query())
        else {
            return Err(advice.into());
        };
        let port = uri
            .port_u16()
            .filter(|&port| port != if scheme == "https" { 443 } else { 80 });
        let port = port.map(|port| format!(":{port}")).unwrap_or_default();
        Ok(Self {
            origin: format!("{scheme}://{host}{port}"),
            host: host.into(),
        })
    }
}

impl PublicUrl {
    pub fn has_tls(&self) -> bool {
        self.origin.starts_with("https:")
    }
}

pub fn header(headers: &HeaderMap, name: impl axum::http::header::AsHeaderName) -> Option<&str> {
    Some(headers.get(name)?.to_str().unwrap_or_default())
}

/// Another site can point a name of its own at this machine, and could then read the answers to its
/// requests. So only IP addresses and the server's own names are accepted.
fn is_own_host(host: &str, public: Option<&PublicUrl>) -> bool {
    let is_machine = || {
        let machine = host_name().to_lowercase();
        host == machine || host.strip_suffix(".local") == Some(&machine)
    };
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || public.is_some_and(|url| url.host == host)
        || is_machine()
}

pub fn check_host_and_origin(
    method: &Method,
    headers: &HeaderMap,
    public: Option<&PublicUrl>,
) -> Result<()> {
    let host = header(headers, HOST).unwrap_or_default().to_lowercase();
    if !host
        .parse::<Authority>()
        .is_ok_and(|authority| is_own_host(authority.host(), public))
    {
        let message = "This server does not answer to that name. Use its IP address, or ask the staff to start it with --public-url and this name.";
        return Err(HttpError::new(StatusCode::MISDIRECTED_REQUEST, message));
    }
    // A browser sends `Origin` with every request that can change something. Other clients do not.
    let is_own = |origin: &str| match public {
        Some(url) if host.starts_with(&url.host) => origin == url.origin,
        _ => {
            origin.strip_prefix("http://") == Some(&host)
                || public.is_some_and(|url| url.origin == origin)
        }
    };
    if !method.is_safe() && !header(headers, ORIGIN).is_none_or(is_own) {
        let message = "This request came from another site's page, so it was refused. If the server is behind a proxy, the staff must start it with --public-url.";
        return Err(HttpError::new(StatusCode::FORBIDDEN, message));
    }
    Ok(())
}

/// Returns the client's address. Behind a proxy, that is the last one in `X-Forwarded-For`, which the
/// proxy itself has added.
pub fn client_address(peer: IpAddr, headers: &HeaderMap, public: Option<&PublicUrl>) -> IpAddr {
    let forwarded = public.and(headers.get_all("x-forwarded-for").iter().next_back());
    forwarded
        .and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok())
        .unwrap_or(peer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_server_s_own_names_and_origins_pass() {
        let public: PublicUrl = "https://Judge.example:443/".parse().unwrap();
        for (public, host, origin, status) in [
            (None, "127.0.0.1:8080", "http://127.0.0.1:8080", 200),
            (None, "[::1]:8080", "http://[::1]:8080", 200),
            (None, "localhost:8080", "http://localhost:9000", 403),
            (None, "localhost:8080", "null", 403),
            (None, "judge.example", "http://judge.example", 421),
            (Some(&public), "judge.example", "https://judge.example", 200),
            (
                Some(&public),
                "127.0.0.1:8080",
                "https://judge.example",
                200,
            ),
            (Some(&public), "judge.example", "http://judge.example", 403),
            (
                Some(&public),
                "judge.example.other.example",
                "https://judge.example",
                421,
            ),
        ] {
            let headers = HeaderMap::from_iter([
                (HOST, host.parse().unwrap()),
                (ORIGIN, origin.parse().unwrap()),
            ]);
            let checked = check_host_and_origin(&Method::POST, &headers, public);
            assert_eq!(
                checked.map_or_else(|error| error.status.as_u16(), |()| 200),
                status,
                "{host} {origin}"
            );
        }
        assert!(
            ["judge.example", "https://judge.example/oj", "ftp://a"]
                .iter()
                .all(|text| text.parse::<PublicUrl>().is_err())
        );
    }
}
