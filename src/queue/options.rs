//! The user's settings for a queue.

use std::fmt;
use std::time::Duration;

/// A NATS server's URL. It may hold a password, so everything before its `@` is left out when it is
/// printed.
#[derive(Clone)]
pub struct QueueUrl(pub String);

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "queue"), expect(dead_code))]
pub struct QueueOptions {
    pub url: QueueUrl,
    /// How long to wait while the server is unreachable, or while there is no worker.
    pub timeout: Duration,
    /// The worker that judges a task again when its time is close to the time limit. That worker's
    /// measurement is final.
    pub settle_on: Option<String>,
}

impl fmt::Display for QueueUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.rsplit('@').next().unwrap_or_default())
    }
}

impl fmt::Debug for QueueUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub fn host_name() -> String {
    rustix::system::uname()
        .nodename()
        .to_string_lossy()
        .into_owned()
}

/// Checks a worker's name. It becomes part of NATS subjects, in which dots and stars are special.
pub fn worker_name(name: &str) -> Result<String, String> {
    let is_plain = name
        .bytes()
        .all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b));
    match is_plain && (1..=64).contains(&name.len()) {
        true => Ok(name.to_owned()),
        false => Err("use at most 64 letters, digits, `-` and `_`".into()),
    }
}
