//! A long-running program that answers each line of input with one line of output.

use super::cancel::CANCEL_CHECK_INTERVAL;
use super::poll::{PollEntry, wait};
use super::pool::HelperProcess;
use super::{CancelToken, HelperLease, SandboxJob};
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

const MAX_ANSWER_BYTES: usize = 256;

/// A running program that answers one line at a time. The program and its descendants are killed
/// when this value is dropped, or when they exceed the job's limits.
pub struct LineServerProcess {
    requests: PipeWriter,
    answers: PipeReader,
    helper: HelperProcess,
}

impl HelperLease<'_> {
    pub fn into_service(mut self, job: &SandboxJob) -> io::Result<LineServerProcess> {
        let ((stdin, requests), (answers, stdout)) = (io::pipe()?, io::pipe()?);
        let stderr = File::options().write(true).open("/dev/null")?;
        self.start(job, None, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        Ok(LineServerProcess {
            requests,
            answers,
            helper: self.into_helper(),
        })
    }
}

impl LineServerProcess {
    pub fn work_folder(&self) -> &Path {
        &self.helper.work
    }

    /// Removes everything in the work directory. The directory stays, because the program runs in
    /// it.
    pub fn empty_work_folder(&self) -> io::Result<()> {
        fs::read_dir(self.work_folder())?.try_for_each(|entry| {
            let entry = entry?;
            match entry.file_type()?.is_dir() {
                true => fs::remove_dir_all(entry.path()),
                false => fs::remove_file(entry.path()),
            }
        })
    }

    /// Sends one line and returns the answer. After an error the service is in an unknown state,
    /// and must be dropped.
    pub fn request(
        &mut self,
        line: &str,
        timeout: Duration,
        cancel: &CancelToken,
    ) -> io::Result<String> {
        // A longer line might not fit into the pipe, and the write could then block for ever.
        if line.len() >= libc::PIPE_BUF || line.contains('\n') {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        self.requests.write_all(format!("{line}\n").as_bytes())?;
        let (deadline, mut answer) = (Instant::now() + timeout, Vec::new());
        while !answer.ends_with(b"\n") {
            let left = deadline.saturating_duration_since(Instant::now());
            let poll_entries = [
                PollEntry::read(Some(&self.answers)),
                PollEntry::read(Some(&self.helper.channel)),
            ];
            let [has_answer, has_ended] =
                wait(poll_entries, Some(left.min(CANCEL_CHECK_INTERVAL)))?;
            let must_stop = cancel.is_cancelled() || left.is_zero();
            if has_ended || must_stop || answer.len() > MAX_ANSWER_BYTES {
                return Err(io::Error::other("it gave no answer"));
            }
            if has_answer {
                let mut bytes = [0; MAX_ANSWER_BYTES];
                match self.answers.read(&mut bytes)? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    count => answer.extend_from_slice(&bytes[..count]),
                }
            }
        }
        Ok(String::from_utf8_lossy(&answer).trim_end().to_owned())
    }
}
