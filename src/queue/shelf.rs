//! A worker's copies of one run's files. Each is downloaded when it is first needed.

use super::bucket::Bucket;
use super::link::Link;
use crate::engine::{Engine, Receiver, Task};
use crate::files::{Digest, Store};
use crate::model::Fault;
use crate::sandbox::CancelToken;
use std::io::{self, Seek};
use tempfile::TempDir;

pub struct Shelf {
    pub run: String,
    pub bucket: Bucket,
    receiver: Receiver,
    folder: TempDir,
}

impl Shelf {
    /// Nothing where the run is over.
    pub fn open(
        link: &Link,
        run: &str,
        engine: &Engine,
        cancel: &CancelToken,
    ) -> Result<Option<Self>, Fault> {
        let Some(bucket) = link.persist(cancel, async || Bucket::open(link, run).await)? else {
            return Ok(None);
        };
        let folder = engine.runner(cancel).sandbox.folder()?;
        Ok(Some(Self {
            run: run.to_owned(),
            bucket,
            receiver: Receiver::new(engine, Store::at(folder.path())),
            folder,
        }))
    }

    fn download(&self, link: &Link, digest: Digest, cancel: &CancelToken) -> io::Result<()> {
        let (name, path) = (
            digest.to_string(),
            self.folder.path().join(digest.to_string()),
        );
        if path.exists() {
            return Ok(());
        }
        let file = link.persist(cancel, async || {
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

    pub fn receive(&self, link: &Link, task: &[u8], cancel: &CancelToken) -> io::Result<Task> {
        self.receiver
            .receive_fetching(task, &|digest| self.download(link, digest, cancel))
    }
}
