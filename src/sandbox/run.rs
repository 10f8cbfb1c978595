//! Runs one program from a file to a sink.

use super::poll::{Watch, wait};
use super::{Excerpt, Execution, Job, Lease, SandboxError, Stop};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, PipeReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::time::Duration;

const CHUNK: usize = 256 * 1024;

pub enum Stderr<'a> {
    Keep(&'a mut Excerpt),
    /// Into standard output, and under its limit.
    Merge,
}

/// A read-only file with what `fill` writes. As standard input it can be sought, mapped and
/// reopened through `/dev/stdin` like a real file, but it has no path to give away.
pub fn memory_file<E: From<io::Error>>(
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<File, E> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(memfd_create("input", flags).map_err(io::Error::from)?);
    fill(&mut file)?;
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    fcntl_add_seals(&file, seals).map_err(io::Error::from)?;
    file.rewind()?;
    Ok(file)
}

pub fn no_input() -> io::Result<File> {
    File::open("/dev/null")
}

/// Hands what a ready pipe holds to `take`, or closes the pipe at its end.
pub(super) fn pump(
    pipe: &mut Option<PipeReader>,
    take: impl FnOnce(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; CHUNK]));
    let Some(reader) = pipe else { return Ok(()) };
    let count = BUFFER.with_borrow_mut(|buffer| {
        let count = reader.read(buffer)?;
        take(&buffer[..count]).map(|()| count)
    })?;
    pipe.take_if(|_| count == 0);
    Ok(())
}

impl Lease<'_> {
    pub fn run(
        &mut self,
        job: &Job,
        stdin: &File,
        stdout: &mut dyn Write,
        mut stderr: Stderr,
    ) -> Result<Execution, SandboxError> {
        let (out, out_end) = io::pipe()?;
        let (mut err, err_end) = match stderr {
            Stderr::Keep(_) => io::pipe().map(|(reader, writer)| (Some(reader), writer))?,
            Stderr::Merge => (None, out_end.try_clone()?),
        };
        // The writing ends stay open here, so that only data and the reply wake this thread.
        self.start(job, [stdin.as_fd(), out_end.as_fd(), err_end.as_fd()])?;
        let mut out = Some(out);
        let mut written = 0;
        let mut widened = false;
        loop {
            let watches = [
                Watch::read(out.as_ref()),
                Watch::read(err.as_ref()),
                Watch::read(Some(self.channel())),
                Watch::read(Some(self.token.pipe())),
            ];
            let [has_output, has_errors, finished, interrupted] = wait(watches, None)?;
            if interrupted {
                return Err(SandboxError::Cancelled);
            }
            if has_errors && let Stderr::Keep(excerpt) = &mut stderr {
                pump(&mut err, |bytes| excerpt.write_all(bytes))?;
            }
            if has_output {
                pump(&mut out, |bytes| {
                    written += bytes.len() as u64;
                    stdout.write_all(bytes)
                })?;
            }
            if written > 32 * 1024 && !std::mem::replace(&mut widened, true) {
                // Fewer switches between the two sides; a refusal only costs speed.
                let _ = rustix::pipe::fcntl_setpipe_size(&out_end, 1 << 20);
            }
            if written > job.bounds.output_bytes {
                self.cancel()?;
                let execution = self.finish(job)?;
                let stop = Some(Stop::Output);
                return Ok(Execution { stop, ..execution });
            }
            // The pipes were looked at before the reply, and may have filled in between.
            let rest = || [Watch::read(out.as_ref()), Watch::read(err.as_ref())];
            if finished && wait(rest(), Some(Duration::ZERO))? == [false; 2] {
                return self.finish(job);
            }
        }
    }
}
