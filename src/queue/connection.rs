//! The connection to the NATS server, with a runtime through which synchronous code uses it.

use super::names;
use super::options::{QueueOptions, QueueUrl};
use crate::model::Fault;
use crate::sandbox::CancelToken;
use async_nats::jetstream::{self, stream};
use async_nats::{Client, ConnectOptions, ServerAddr};
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use tokio::runtime::Runtime;

/// The server deletes the data of an abandoned run after this long. A later run deletes the empty
/// bucket.
pub const RETENTION: Duration = Duration::from_secs(24 * 60 * 60);
const RETRY_DELAY: Duration = Duration::from_millis(250);

pub type NatsError = Box<dyn std::error::Error + Send + Sync>;

pub struct NatsConnection {
    pub client: Client,
    pub jetstream: jetstream::Context,
    pub url: QueueUrl,
    pub timeout: Duration,
    pub runtime: Runtime,
}

/// Reads the credentials from the URL, or from the environment variables that NATS's own tools use.
async fn credentials(address: &ServerAddr) -> Result<ConnectOptions, NatsError> {
    let decoded = |text| {
        percent_encoding::percent_decode_str(text)
            .decode_utf8_lossy()
            .into_owned()
    };
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let user = address
        .username()
        .map(decoded)
        .or_else(|| variable("NATS_USER"));
    let password = address
        .password()
        .map(decoded)
        .or_else(|| variable("NATS_PASSWORD"));
    let mut options = match (user, password) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        (None, _) => ConnectOptions::new(),
    };
    if let Some(file) = variable("NATS_CREDS") {
        options = options
            .credentials_file(file)
            .await
            .map_err(|error| format!("NATS_CREDS: {}", error.kind()))?;
    }
    // Each file is checked here, because the NATS client opens the files only when it connects, and
    // does not say which file failed.
    let file = |name| {
        let opened = |path| File::open(&path).map(|_| PathBuf::from(path));
        let path = variable(name).map(opened).transpose();
        path.map_err(|error| format!("{name}: {error}"))
    };
    if let Some(authority) = file("NATS_CA")? {
        options = options.add_root_certificates(authority).require_tls(true);
    }
    match (file("NATS_CERT")?, file("NATS_KEY")?) {
        (Some(certificate), Some(key)) => Ok(options.add_client_certificate(certificate, key)),
        (None, None) => Ok(options),
        _ => Err("NATS_CERT and NATS_KEY go together".into()),
    }
}

async fn connect(url: &QueueUrl) -> Result<Client, NatsError> {
    let address: ServerAddr = url.0.parse()?;
    let options = credentials(&address)
        .await?
        .name("minejudge")
        .max_reconnects(None);
    let delay = |attempts| {
        if attempts <= 1 {
            Duration::ZERO
        } else {
            RETRY_DELAY
        }
    };
    Ok(options
        .reconnect_delay_callback(delay)
        .connect(address)
        .await?)
}

impl NatsConnection {
    pub fn open(options: &QueueOptions) -> Result<Self, Fault> {
        let url = &options.url;
        let unusable = |advice: &'static str| {
            move |error: NatsError| {
                Fault::Machine(format!("cannot use the queue at {url}: {error}; {advice}"))
            }
        };
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build()?;
        let client = runtime.block_on(connect(url));
        let client = client.map_err(unusable(
            "check the address and the credentials, and that `nats-server -js` runs there",
        ))?;
        let connection = Self {
            jetstream: runtime.block_on(async { jetstream::new(client.clone()) }),
            client,
            url: url.clone(),
            timeout: options.timeout,
            runtime,
        };
        connection
            .runtime
            .block_on(connection.tasks())
            .map_err(unusable(
                "the server needs JetStream, as `nats-server -js` gives",
            ))?;
        Ok(connection)
    }

    /// Returns the stream of tasks, and creates it if the server does not have it.
    pub async fn tasks(&self) -> Result<stream::Stream, NatsError> {
        let config = stream::Config {
            name: names::STREAM.into(),
            subjects: vec![names::ALL_TASKS.into()],
            retention: stream::RetentionPolicy::WorkQueue,
            max_age: RETENTION,
            ..Default::default()
        };
        Ok(self.jetstream.get_or_create_stream(config).await?)
    }

    /// Repeats `work` until it succeeds or the timeout expires, so that the work survives a server
    /// restart.
    pub fn retry<T>(
        &self,
        cancel: &CancelToken,
        mut work: impl AsyncFnMut() -> Result<T, NatsError>,
    ) -> Result<T, Fault> {
        let mut first_failure = None;
        loop {
            let error = match self.runtime.block_on(work()) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            if cancel.is_cancelled() {
                return Err(Fault::Cancelled);
            }
            if first_failure.get_or_insert_with(Instant::now).elapsed() > self.timeout {
                return Err(Fault::Machine(format!(
                    "the queue at {} no longer works: {error}",
                    self.url
                )));
            }
            std::thread::sleep(RETRY_DELAY);
        }
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }
}
