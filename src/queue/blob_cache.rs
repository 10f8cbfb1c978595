//! A worker's copies of one run's files. Each is downloaded when it is first needed.

use super::bucket::RunBucket;
use super::connection::NatsConnection;
use crate::engine::{Engine, Task, TaskReader};
use crate::files::{BlobStore, Digest};
use crate::model::Fault;
use crate::sandbox::CancelToken;
use std::io::{self, Seek};
use tempfile::TempDir;

pub struct BlobCache {
    pub run: String,
    pub bucket: RunBucket,
    reader: TaskReader,
    folder: TempDir,
}

impl BlobCache {
    /// Returns `None` if the run is over.
    pub fn open(
        connection: &NatsConnection,
        run: &str,
        engine: &Engine,
    ) -> Result<Option<Self>, Fault> {
        let Some(bucket) = connection.retry(&engine.cancel, async || {
            RunBucket::open(connection, run).await
        })?
        else {
            return Ok(None);
        };
        let folder = engine.new_temp_dir()?;
        Ok(Some(Self {
            run: run.to_owned(),
            bucket,
            reader: TaskReader::new(BlobStore::at(folder.path())),
            folder,
        }))
    }

    fn download(
        &self,
        connection: &NatsConnection,
        digest: Digest,
        cancel: &CancelToken,
    ) -> io::Result<()> {
        let name = digest.to_string();
        let path = self.folder.path().join(&name);
        if path.exists() {
            return Ok(());
        }
        let file = connection.retry(cancel, async || {
            let mut file = tempfile::NamedTempFile::new_in(self.folder.path())?;
            Ok(self.bucket.copy(&name, &mut file).await?.then_some(file))
        });
        let mut file = file
            .map_err(io::Error::other)?
            .ok_or(io::ErrorKind::NotFound)?;
        file.rewind()?;
        if Digest::of_stream(&mut file)? != digest {
            return Err(io::Error::other(
                "a file on the server does not match its digest",
            ));
        }
        Ok(file.persist(path).map(drop)?)
    }

    pub fn receive(
        &self,
        connection: &NatsConnection,
        task: &[u8],
        cancel: &CancelToken,
    ) -> io::Result<Task> {
        self.reader
            .read(task, &|digest| self.download(connection, digest, cancel))
    }
}
