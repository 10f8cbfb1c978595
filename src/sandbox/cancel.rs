//! A request to stop, which every waiting worker sees at once.

use std::io::{self, PipeReader, PipeWriter};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub struct CancelToken {
    raised: Arc<AtomicBool>,
    /// Never read, so once written it stays readable for everyone.
    reader: PipeReader,
    writer: PipeWriter,
}

impl CancelToken {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self {
            raised: Arc::default(),
            reader,
            writer,
        })
    }

    /// To cancel, set the flag and then write to the pipe. A signal handler may do both.
    pub fn trigger(&self) -> io::Result<(Arc<AtomicBool>, PipeWriter)> {
        Ok((self.raised.clone(), self.writer.try_clone()?))
    }

    pub fn is_cancelled(&self) -> bool {
        self.raised.load(Ordering::SeqCst)
    }

    pub(super) fn pipe(&self) -> &PipeReader {
        &self.reader
    }
}
