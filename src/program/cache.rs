//! A folder of files named by content, shared by all minejudge processes of one user.
//!
//! An entry is a single file that appears by a rename, so no reader sees half of one, and removing
//! it harms nobody who has it open. No locks are needed.

use crate::files::atomic::{self, Existing};
use crate::model::Bytes;
use std::fmt::Debug;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

/// The digest of everything that decides an entry.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        let mut key = Self(blake3::Hasher::new());
        key.add(&env!("CARGO_PKG_VERSION"));
        key
    }

    pub fn add(&mut self, setting: &dyn Debug) -> &mut Self {
        self.add_bytes(format!("{setting:?}").as_bytes())
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&bytes.len().to_le_bytes()).update(bytes);
        self
    }

    pub fn add_file(&mut self, path: &Path) -> io::Result<&mut Self> {
        self.add_stream(crate::files::text::open_regular(path)?)
    }

    pub fn add_stream(&mut self, bytes: impl io::Read) -> io::Result<&mut Self> {
        let mut content = blake3::Hasher::new();
        content.update_reader(bytes)?;
        Ok(self.add_bytes(content.finalize().as_bytes()))
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

pub struct Cache {
    folder: PathBuf,
    most: Bytes,
    has_grown: AtomicBool,
}

impl Cache {
    pub const USUAL_SIZE: Bytes = Bytes::mib(1024);

    /// The user's cache folder, by the XDG convention.
    pub fn usual_folder() -> Option<PathBuf> {
        let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let base = chosen.filter(|path| path.is_absolute());
        Some(
            base.or_else(|| Some(std::env::home_dir()?.join(".cache")))?
                .join("minejudge"),
        )
    }

    pub fn open(folder: &Path, most: Bytes) -> io::Result<Self> {
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)?;
        rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?;
        Ok(Self {
            folder: folder.canonicalize()?,
            most,
            has_grown: AtomicBool::new(false),
        })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn read(&self, name: &str) -> Option<File> {
        let file = File::open(self.path(name)).ok()?;
        // The date says when it was last of use.
        let _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    /// A cache that cannot be written only costs time, so failures are not reported.
    pub fn store(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.has_grown.store(true, Ordering::Relaxed);
        let _ = atomic::write(&self.path(name), Existing::Replace, fill);
    }

    /// Adds a record to a log in one write. Readers must skip a record that a crash cut short.
    pub fn append(&self, name: &str, record: &[u8]) {
        self.has_grown.store(true, Ordering::Relaxed);
        let log = File::options()
            .append(true)
            .create(true)
            .open(self.path(name));
        let _ = log.and_then(|mut log| log.write_all(&[b"\n", record].concat()));
    }
}

impl Drop for Cache {
    /// Removes the entries that have gone unused for longest, until the rest fit.
    fn drop(&mut self) {
        if !*self.has_grown.get_mut() {
            return;
        }
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let entries = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path())));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(file, _)| std::cmp::Reverse(file.modified().ok()));
        let mut total = 0;
        for (file, path) in entries {
            total += file.len().max(4096);
            if total > self.most.0 {
                let _ = fs::remove_file(path);
            }
        }
    }
}
