//! Runs one program as `< in > out` would: both are files, though neither has a path.

use super::poll::{Watch, wait};
use super::{Execution, HelperLease, Job, OutputExcerpt, SandboxError, streams};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::time::Duration;

const CHUNK: usize = 256 * 1024;
/// Output up to this size stays whole until the program ends, so that it can be rewritten.
const LARGEST_KEPT_WHOLE: u64 = 4 << 20;
/// How often the output's size is looked at: while it grows, and at the longest.
const LOOK_SOON: Duration = Duration::from_millis(2);
const LOOK_LATE: Duration = super::cancel::CANCEL_CHECK_INTERVAL;

thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; CHUNK]));

pub enum Stderr<'a> {
    Keep(&'a mut OutputExcerpt),
    /// Into standard output, and under its limit.
    Merge,
}

/// Hands what a ready pipe holds to `take`, or closes the pipe at its end.
pub(super) fn pump(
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

/// Standard output. A pipe would make the program wait for us, and Node drops what a pipe has no
/// room for when it exits.
struct OutputFile {
    file: File,
    taken: u64,
    limit: u64,
}

impl OutputFile {
    /// With the end for the program.
    fn new(limit: u64) -> io::Result<(Self, File)> {
        let (file, writer) = streams::output_file()?;
        let taken = 0;
        Ok((Self { file, taken, limit }, writer))
    }

    /// Passes on the next piece, and says how long it was.
    fn take_piece(&mut self, sink: &mut dyn Write) -> io::Result<usize> {
        BUFFER.with_borrow_mut(|buffer| {
            let room = (self.limit - self.taken).min(CHUNK as u64) as usize;
            let count = self.file.read_at(&mut buffer[..room], self.taken)?;
            self.taken += count as u64;
            sink.write_all(&buffer[..count]).map(|()| count)
        })
    }

    /// Passes on whole pieces of a large output and frees them, and says whether there were any.
    fn drain(&mut self, sink: &mut dyn Write) -> io::Result<bool> {
        let (size, start) = (self.file.metadata()?.len().min(self.limit), self.taken);
        while size > LARGEST_KEPT_WHOLE && self.taken + CHUNK as u64 <= size {
            let (at, count) = (self.taken, self.take_piece(sink)? as u64);
            if count == 0 {
                break;
            }
            streams::release(&self.file, at, count)?;
        }
        Ok(self.taken > start)
    }
}

impl HelperLease<'_> {
    pub fn run(
        &mut self,
        job: &Job,
        stdin: &File,
        stdout: &mut dyn Write,
        mut stderr: Stderr,
    ) -> Result<Execution, SandboxError> {
        let (mut output, out_end) = OutputFile::new(job.bounds.output_bytes)?;
        let (mut err, err_end) = match stderr {
            Stderr::Keep(_) => io::pipe().map(|(reader, writer)| (Some(reader), Some(writer)))?,
            Stderr::Merge => (None, None),
        };
        // The writing end stays open here, so that only data and the reply wake this thread.
        let err_end = err_end.as_ref().map_or(out_end.as_fd(), AsFd::as_fd);
        self.start(job, None, [stdin.as_fd(), out_end.as_fd(), err_end])?;
        let mut pause = LOOK_SOON * 2;
        loop {
            let watches = [Watch::read(err.as_ref()), Watch::read(Some(self.channel()))];
            let [has_errors, finished] = wait(watches, Some(pause))?;
            if self.token.is_cancelled() {
                return Err(SandboxError::Cancelled);
            }
            if has_errors && let Stderr::Keep(excerpt) = &mut stderr {
                pump(&mut err, |bytes| excerpt.write_all(bytes))?;
            }
            // The pipe was looked at before the reply, and may have filled in between.
            if finished && wait([Watch::read(err.as_ref())], Some(Duration::ZERO))? == [false] {
                while output.take_piece(stdout)? == CHUNK {}
                return self.finish(job);
            }
            pause = match output.drain(stdout)? {
                true => LOOK_SOON,
                false => (pause * 2).min(LOOK_LATE),
            };
        }
    }
}
