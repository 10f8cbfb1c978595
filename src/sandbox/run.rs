//! Runs one program with files as its standard input and output, as `< in > out` would. Neither
//! file has a path.

use super::cancel::CANCEL_CHECK_INTERVAL;
use super::poll::{PollEntry, wait};
use super::{Execution, HelperLease, OutputExcerpt, SandboxError, SandboxJob, streams};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::time::Duration;

/// How much output is read at once. Larger reads are slower: with 128 KiB, comparing a large output
/// takes about 40% longer.
const CHUNK: usize = 64 * 1024;
/// The output file is in memory, and the part that has been read is freed once it has this size.
/// Freeing locks the file, so doing it after each chunk would block the program's writes.
const FREE_AFTER_BYTES: u64 = 2 << 20;
/// Output up to this size is not read until the program ends, so that the program can seek back and
/// overwrite it.
const MAX_REWRITABLE_BYTES: u64 = 4 << 20;
/// The shortest interval between checks of the output's size. It is used while a large output is
/// growing. Otherwise the interval doubles after each check, up to `MAX_POLL_INTERVAL`.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(2);
const MAX_POLL_INTERVAL: Duration = CANCEL_CHECK_INTERVAL;

thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; CHUNK]));

/// Where a program's standard error goes.
pub enum StderrDestination<'a> {
    Keep(&'a mut OutputExcerpt),
    /// Standard error is merged into standard output, and counts against the output limit.
    Merge,
}

/// Reads once from a ready pipe and passes the bytes to `take`. Closes the pipe at end of file.
pub(super) fn read_pipe(
    pipe: &mut Option<PipeReader>,
    take: impl FnOnce(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let Some(reader) = pipe else { return Ok(()) };
    let count = BUFFER.with_borrow_mut(|buffer| {
        let count = reader.read(buffer)?;
        take(&buffer[..count]).map(|()| count)
    })?;
    pipe.take_if(|_| count == 0);
    Ok(())
}

/// The file that receives standard output. A pipe is not used for two reasons: the program would
/// have to wait for minejudge to read it, and Node.js drops the output that does not fit into a
/// pipe when it exits.
struct StdoutFile {
    file: File,
    /// How many bytes have been copied, and how many of those have been freed.
    taken: u64,
    released: u64,
    limit: u64,
}

impl StdoutFile {
    /// Creates the file, and also returns the handle that the program writes to.
    fn new(limit: u64) -> io::Result<(Self, File)> {
        let (file, writer) = streams::output_file()?;
        let output = Self {
            file,
            taken: 0,
            released: 0,
            limit,
        };
        Ok((output, writer))
    }

    /// Copies the next chunk to `sink`, and returns its length.
    fn copy_chunk(&mut self, sink: &mut dyn Write) -> io::Result<usize> {
        BUFFER.with_borrow_mut(|buffer| {
            let room = (self.limit - self.taken).min(CHUNK as u64) as usize;
            let count = self.file.read_at(&mut buffer[..room], self.taken)?;
            self.taken += count as u64;
            sink.write_all(&buffer[..count]).map(|()| count)
        })
    }

    /// If the output is large, copies its complete chunks to `sink` and frees their memory. Returns
    /// whether any chunk was copied.
    fn drain(&mut self, sink: &mut dyn Write) -> io::Result<bool> {
        let (size, start) = (self.file.metadata()?.len().min(self.limit), self.taken);
        while size > MAX_REWRITABLE_BYTES && self.taken + CHUNK as u64 <= size {
            if self.copy_chunk(sink)? == 0 {
                break;
            }
            if self.taken - self.released >= FREE_AFTER_BYTES {
                streams::release(&self.file, self.released, self.taken - self.released)?;
                self.released = self.taken;
            }
        }
        Ok(self.taken > start)
    }
}

impl HelperLease<'_> {
    /// Runs the job to its end, and copies its output to `stdout`.
    pub fn run(
        &mut self,
        job: &SandboxJob,
        stdin: &File,
        stdout: &mut dyn Write,
        mut stderr: StderrDestination,
    ) -> Result<Execution, SandboxError> {
        let (mut output, out_end) = StdoutFile::new(job.limits.output_bytes)?;
        let (mut err, err_end) = match stderr {
            StderrDestination::Keep(_) => {
                io::pipe().map(|(reader, writer)| (Some(reader), Some(writer)))?
            }
            StderrDestination::Merge => (None, None),
        };
        // This process keeps the writing end of the pipe open, so that `poll` never reports end of
        // file. Only new data or the helper's reply wakes this thread.
        let err_end = err_end.as_ref().map_or(out_end.as_fd(), AsFd::as_fd);
        self.start(job, None, [stdin.as_fd(), out_end.as_fd(), err_end])?;
        let mut pause = MIN_POLL_INTERVAL * 2;
        loop {
            let entries = [
                PollEntry::read(err.as_ref()),
                PollEntry::read(Some(self.channel())),
            ];
            let [has_errors, finished] = wait(entries, Some(pause))?;
            if self.token.is_cancelled() {
                return Err(SandboxError::Cancelled);
            }
            if has_errors && let StderrDestination::Keep(excerpt) = &mut stderr {
                read_pipe(&mut err, |bytes| excerpt.write_all(bytes))?;
            }
            // Standard error was polled before the helper's reply was, so more data may have
            // arrived between the two.
            if finished && wait([PollEntry::read(err.as_ref())], Some(Duration::ZERO))? == [false] {
                while output.copy_chunk(stdout)? == CHUNK {}
                return self.finish(job);
            }
            pause = match output.drain(stdout)? {
                true => MIN_POLL_INTERVAL,
                false => (pause * 2).min(MAX_POLL_INTERVAL),
            };
        }
    }
}
