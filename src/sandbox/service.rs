//! A program that stays, and answers each line with a line.

use super::cancel::CANCEL_CHECK_INTERVAL;
use super::poll::{Watch, wait};
use super::pool::Helper;
use super::{CancelToken, HelperLease, Job};
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};

const LONGEST_ANSWER: usize = 256;

/// It ends, with all that it started, when it is dropped or passes its job's bounds.
pub struct Service {
    requests: PipeWriter,
    answers: PipeReader,
    helper: Helper,
}

impl HelperLease<'_> {
    pub fn into_service(mut self, job: &Job) -> io::Result<Service> {
        let ((stdin, requests), (answers, stdout)) = (io::pipe()?, io::pipe()?);
        let stderr = File::options().write(true).open("/dev/null")?;
        self.start(job, None, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        Ok(Service {
            requests,
            answers,
            helper: self.into_helper(),
        })
    }
}

impl Service {
    pub fn work_folder(&self) -> &Path {
        &self.helper.work
    }

    /// The folder itself stays, since the program is in it.
    pub fn empty_work_folder(&self) -> io::Result<()> {
        fs::read_dir(self.work_folder())?.try_for_each(|entry| {
            let entry = entry?;
            match entry.file_type()?.is_dir() {
                true => fs::remove_dir_all(entry.path()),
                false => fs::remove_file(entry.path()),
            }
        })
    }

    /// After an error it is in an unknown state, and is to be dropped.
    pub fn ask(
        &mut self,
        line: &str,
        patience: Duration,
        cancel: &CancelToken,
    ) -> io::Result<String> {
        // More might not fit into the pipe, and so could block for ever.
        if line.len() >= libc::PIPE_BUF || line.contains('\n') {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        self.requests.write_all(format!("{line}\n").as_bytes())?;
        let (deadline, mut answer) = (Instant::now() + patience, Vec::new());
        while !answer.ends_with(b"\n") {
            let left = deadline.saturating_duration_since(Instant::now());
            let watches = [
                Watch::read(Some(&self.answers)),
                Watch::read(Some(&self.helper.channel)),
            ];
            let [has_answer, has_ended] = wait(watches, Some(left.min(CANCEL_CHECK_INTERVAL)))?;
            if has_ended || cancel.is_cancelled() || left.is_zero() || answer.len() > LONGEST_ANSWER
            {
                return Err(io::Error::other("it gave no answer"));
            }
            if has_answer {
                let mut bytes = [0; LONGEST_ANSWER];
                match self.answers.read(&mut bytes)? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    count => answer.extend_from_slice(&bytes[..count]),
                }
            }
        }
        Ok(String::from_utf8_lossy(&answer).trim_end().to_owned())
    }
}
