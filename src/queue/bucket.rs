//! A run's NATS object store, which holds its files under their digests, and its results.

use super::connection::{NatsConnection, NatsError, RETENTION};
use super::names;
use async_nats::jetstream::context::GetStreamErrorKind;
use async_nats::jetstream::object_store::{Config, GetErrorKind, InfoErrorKind, ObjectStore};
use async_nats::jetstream::stream::Stream;
use async_nats::jetstream::{Context, ErrorCode};
use base64::prelude::{BASE64_URL_SAFE, Engine};
use futures_util::TryStreamExt;
use std::io::Write;
use std::time::{Duration, SystemTime};
use tokio::io::{AsyncRead, AsyncReadExt};

/// If a download makes no progress for this long, the server is assumed to be unreachable.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);

pub struct RunBucket {
    objects: ObjectStore,
    /// The stream that holds the objects, in chunks of up to 128 KiB.
    stream: Stream<()>,
}

fn stream_name(run: &str) -> String {
    format!("OBJ_{}", names::bucket(run))
}

/// Deletes the buckets of abandoned runs, other than `own_run`. The server lets a bucket's objects
/// expire, but would keep the empty bucket for ever.
pub async fn remove_abandoned(jetstream: Context, own_run: String) -> Result<(), NatsError> {
    let (prefix, own) = (stream_name(""), stream_name(&own_run));
    let streams: Vec<_> = jetstream.streams().try_collect().await?;
    for info in streams {
        let name = &info.config.name;
        let is_run = name.strip_prefix(&prefix).is_some_and(names::is_run_name);
        // A bucket that has never held anything may belong to a run that is just starting.
        let age = SystemTime::from(info.created).elapsed().unwrap_or_default();
        let has_expired = info.state.last_sequence > 0 || age > RETENTION;
        if is_run && *name != own && info.state.messages == 0 && has_expired {
            jetstream.delete_stream(name).await?;
        }
    }
    Ok(())
}

/// Checks an object's SHA-256 digest, as the NATS client does when it reads the object itself.
fn require_digest(bytes: &[u8], stored: Option<&str>) -> Result<(), NatsError> {
    let digest = BASE64_URL_SAFE.encode(ring::digest::digest(&ring::digest::SHA256, bytes));
    let is_sound = stored.is_none_or(|stored| stored == format!("SHA-256={digest}"));
    Ok(is_sound.then_some(()).ok_or("wrong digest")?)
}

impl RunBucket {
    async fn new(
        connection: &NatsConnection,
        run: &str,
        objects: ObjectStore,
    ) -> Result<Self, NatsError> {
        let stream = connection
            .jetstream
            .get_stream_no_info(stream_name(run))
            .await?;
        Ok(Self { objects, stream })
    }

    /// Creates the run's bucket, or opens it if the run was started before.
    pub async fn create(connection: &NatsConnection, run: &str) -> Result<Self, NatsError> {
        let config = Config {
            bucket: names::bucket(run),
            max_age: RETENTION,
            ..Default::default()
        };
        Self::new(
            connection,
            run,
            connection.jetstream.create_object_store(config).await?,
        )
        .await
    }

    /// Returns `None` if the run is over.
    pub async fn open(connection: &NatsConnection, run: &str) -> Result<Option<Self>, NatsError> {
        match connection
            .jetstream
            .get_stream(stream_name(run))
            .await
            .map_err(|error| (error.kind(), error))
        {
            Err((GetStreamErrorKind::JetStream(cause), _))
                if cause.error_code() == ErrorCode::STREAM_NOT_FOUND =>
            {
                Ok(None)
            }
            Err((_, error)) => Err(error.into()),
            Ok(_) => {
                let objects = connection
                    .jetstream
                    .get_object_store(names::bucket(run))
                    .await?;
                Self::new(connection, run, objects).await.map(Some)
            }
        }
    }

    pub async fn has(&self, name: &str) -> Result<bool, NatsError> {
        match self.objects.info(name).await {
            Ok(info) => Ok(!info.deleted),
            Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    pub async fn put(
        &self,
        name: &str,
        mut bytes: impl AsyncRead + Unpin,
    ) -> Result<(), NatsError> {
        self.objects.put(name, &mut bytes).await?;
        Ok(())
    }

    /// Writes the object to `out`. Returns false if there is no such object.
    pub async fn copy(&self, name: &str, out: &mut dyn Write) -> Result<bool, NatsError> {
        let mut object = match self.objects.get(name).await {
            Err(error) if error.kind() == GetErrorKind::NotFound => return Ok(false),
            object => object?,
        };
        let info = object.info();
        // Nearly every source and result fits in one chunk, which is fetched directly. Reading
        // through `object` would make the server create a consumer.
        if info.chunks == 1 {
            let subject = format!("$O.{}.C.{}", info.bucket, info.nuid);
            let chunk = self.stream.direct_get_last_for_subject(subject).await?;
            require_digest(&chunk.payload, info.digest.as_deref())?;
            out.write_all(&chunk.payload)?;
            return Ok(true);
        }
        let (mut left, mut buffer) = (info.size, vec![0; 128 * 1024]);
        while left > 0 {
            match tokio::time::timeout(STALL_TIMEOUT, object.read(&mut buffer)).await?? {
                0 => return Err("a download ended early".into()),
                count => {
                    out.write_all(&buffer[..count])?;
                    left = left.saturating_sub(count);
                }
            }
        }
        Ok(true)
    }

    pub async fn remove(&self, name: &str) -> Result<(), NatsError> {
        Ok(self.objects.delete(name).await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_that_differs_from_its_digest_is_refused() {
        let of_abc = Some("SHA-256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0=");
        assert!(require_digest(b"abc", of_abc).is_ok());
        assert!(require_digest(b"abd", of_abc).is_err());
    }
}
