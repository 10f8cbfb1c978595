//! What the HTTP side keeps between requests.

use super::address::PublicUrl;
use crate::mutex::lock;
use crate::server::error::{HttpError, Result};
use crate::server::limits::{
    MAX_FAILED_SIGN_INS_PER_MINUTE, MAX_OPEN_REQUESTS, MAX_PARALLEL_UPLOADS,
};
use crate::server::state::Server;
use crate::server_data::{AccountId, Time};
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use tokio::sync::Semaphore;

/// Failed sign-ins are counted for at most this many addresses in each minute.
const MAX_COUNTED_ADDRESSES: usize = 10_000;

/// What one account is doing at the moment.
pub struct AccountActivity {
    pub requests: Arc<Semaphore>,
    pub uploads: Semaphore,
    /// Held while an upload is checked against the limits and stored.
    pub storing: Mutex<()>,
}

pub struct HttpContext {
    pub server: Arc<Server>,
    pub public_url: Option<PublicUrl>,
    /// A browser sends a cookie to every port of a host, so each data directory has its own name for it.
    pub cookie_name: String,
    activity: Mutex<HashMap<AccountId, Arc<AccountActivity>>>,
    /// The current minute, and each address's failed sign-ins in it.
    failures: Mutex<(i64, HashMap<IpAddr, u32>)>,
}

impl HttpContext {
    pub fn new(server: Arc<Server>, public_url: Option<PublicUrl>) -> Self {
        let cookie_name = format!(
            "minejudge-{:.8}",
            crate::files::Digest::of(&server.directory.path.as_os_str()).to_string()
        );
        Self {
            server,
            public_url,
            cookie_name,
            activity: Mutex::default(),
            failures: Mutex::default(),
        }
    }

    pub fn activity(&self, account: AccountId) -> Arc<AccountActivity> {
        let new = || AccountActivity {
            requests: Semaphore::new(MAX_OPEN_REQUESTS).into(),
            uploads: Semaphore::new(MAX_PARALLEL_UPLOADS),
            storing: Mutex::default(),
        };
        lock(&self.activity)
            .entry(account)
            .or_insert_with(|| new().into())
            .clone()
    }

    /// Counts a wrong code, and returns whether this address has sent too many.
    pub fn count_failure(&self, client: IpAddr) -> bool {
        let ((minute, counts), now) = (&mut *lock(&self.failures), Time::now().0 / 60_000);
        if std::mem::replace(minute, now) != now {
            counts.clear();
        }
        if counts.len() == MAX_COUNTED_ADDRESSES && !counts.contains_key(&client) {
            return true;
        }
        let count = counts.entry(client).or_default();
        *count += 1;
        *count > MAX_FAILED_SIGN_INS_PER_MINUTE
    }

    /// Runs `work` on a thread that may wait for the database or the disk.
    pub async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let site = self.clone();
        tokio::task::spawn_blocking(move || work(&site))
            .await
            .map_err(HttpError::internal)?
    }
}
