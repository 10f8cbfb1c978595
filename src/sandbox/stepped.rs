//! Runs a program that works in steps, such as the tests of a suite. Each step has its own time
//! limit and its own captured output.
//!
//! The program's standard input is a socket, on which it exchanges lines with minejudge.

use super::cancel::CANCEL_CHECK_INTERVAL;
use super::poll::{PollEntry, wait};
use super::run::read_pipe;
use super::{
    Execution, HelperLease, OutputExcerpt, ResourceLimits, SandboxError, SandboxJob, StopReason,
};
use std::collections::VecDeque;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// What a program used and printed in one step.
#[derive(Clone)]
pub struct FinishedStep {
    /// The exit code is 0 unless the program ended in this step.
    pub execution: Execution,
    pub stdout: String,
    pub stderr: String,
}

pub struct SteppedRun<'a> {
    lease: HelperLease<'a>,
    job: SandboxJob,
    /// `None` once the program has closed its end.
    socket: Option<UnixStream>,
    unsent: VecDeque<u8>,
    /// The complete lines that the caller has not taken yet, and the start of the next line.
    lines: VecDeque<Vec<u8>>,
    partial_line: Vec<u8>,
    /// Standard output and standard error, with what each has given in the current step.
    streams: [(Option<PipeReader>, OutputExcerpt); 2],
    empty_excerpt: OutputExcerpt,
    /// The number of bytes that the program has written in the current step, on the socket too.
    written: u64,
    /// How the program ended, once it has.
    ending: Option<Execution>,
}

impl<'a> SteppedRun<'a> {
    /// Starts the program. Its first step has the job's limits. Each step's output is captured in a
    /// clone of `excerpt`.
    pub fn start(
        mut lease: HelperLease<'a>,
        job: SandboxJob,
        excerpt: OutputExcerpt,
    ) -> io::Result<Self> {
        let (socket, their_socket) = UnixStream::pair()?;
        let ((stdout, out_end), (stderr, err_end)) = (io::pipe()?, io::pipe()?);
        socket.set_nonblocking(true)?;
        lease.start(
            &job,
            None,
            [their_socket.as_fd(), out_end.as_fd(), err_end.as_fd()],
        )?;
        Ok(Self {
            lease,
            job,
            socket: Some(socket),
            unsent: VecDeque::new(),
            lines: VecDeque::new(),
            partial_line: Vec::new(),
            streams: [stdout, stderr].map(|pipe| (Some(pipe), excerpt.clone())),
            empty_excerpt: excerpt,
            written: 0,
            ending: None,
        })
    }

    /// Queues text for the program. It is delivered while [`Self::next_line`] waits.
    pub fn send(&mut self, text: &str) {
        self.unsent.extend(text.as_bytes());
    }

    /// Waits for the program's next line on the socket. Returns `None` once the program has ended.
    pub fn next_line(&mut self) -> Result<Option<Vec<u8>>, SandboxError> {
        while self.lines.is_empty() && self.ending.is_none() {
            self.exchange(CANCEL_CHECK_INTERVAL)?;
        }
        if self.lines.is_empty() {
            self.drain()?;
        }
        Ok(self.lines.pop_front())
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    /// Ends the current step, and starts one that has the time limits of `limits`.
    pub fn next_step(&mut self, limits: &ResourceLimits) -> Result<FinishedStep, SandboxError> {
        self.drain()?;
        let execution = match self.ending.clone() {
            Some(ending) => ending,
            None => self.lease.next_step(&self.job, limits)?,
        };
        if !self.lease.is_running() {
            self.ending = Some(execution.clone());
        }
        Ok(self.take_step(execution))
    }

    /// Stops the program if it is still running, and returns its last step.
    pub fn finish(mut self) -> Result<FinishedStep, SandboxError> {
        let execution = self.stop()?.clone();
        self.drain()?;
        Ok(self.take_step(execution))
    }

    fn take_step(&mut self, execution: Execution) -> FinishedStep {
        self.written = 0;
        let take = |(_, text): &mut (_, OutputExcerpt)| {
            std::mem::replace(text, self.empty_excerpt.clone()).text()
        };
        let [stdout, stderr] = self.streams.each_mut().map(take);
        FinishedStep {
            execution,
            stdout,
            stderr,
        }
    }

    fn stop(&mut self) -> Result<&mut Execution, SandboxError> {
        let ending = match self.ending.take() {
            Some(ending) => ending,
            None => {
                self.lease.cancel()?;
                self.lease.finish(&self.job)?
            }
        };
        Ok(self.ending.insert(ending))
    }

    /// Reads all that the program has written so far.
    fn drain(&mut self) -> Result<(), SandboxError> {
        while self.written <= self.job.limits.output_bytes && self.exchange(Duration::ZERO)? {}
        Ok(())
    }

    /// Writes and reads whatever is ready within `timeout`. Returns whether anything was.
    fn exchange(&mut self, timeout: Duration) -> Result<bool, SandboxError> {
        let writable = self.socket.as_ref().filter(|_| !self.unsent.is_empty());
        let entries = [
            PollEntry::read(self.streams[0].0.as_ref()),
            PollEntry::read(self.streams[1].0.as_ref()),
            PollEntry::read(self.socket.as_ref()),
            PollEntry::Write(writable.map(AsFd::as_fd)),
            PollEntry::read(self.ending.is_none().then(|| self.lease.channel())),
        ];
        let ready = wait(entries, Some(timeout))?;
        if self.lease.token.is_cancelled() {
            return Err(SandboxError::Cancelled);
        }
        let [has_output, has_errors, has_message, can_send, has_ended] = ready;
        for ((pipe, text), is_ready) in self.streams.iter_mut().zip([has_output, has_errors]) {
            if is_ready {
                read_pipe(pipe, |bytes| {
                    self.written += bytes.len() as u64;
                    text.write_all(bytes)
                })?;
            }
        }
        if has_message {
            self.receive();
        }
        if let (Some(socket), true) = (&mut self.socket, can_send) {
            // After an error, the program no longer reads, so the rest is dropped.
            let sent = socket.write(self.unsent.as_slices().0);
            self.unsent.drain(..sent.unwrap_or(self.unsent.len()));
        }
        if has_ended {
            self.ending = Some(self.lease.finish(&self.job)?);
        }
        if self.written > self.job.limits.output_bytes {
            self.stop()?.stop = Some(StopReason::Output);
        }
        Ok(ready.contains(&true))
    }

    fn receive(&mut self) {
        let mut buffer = [0; 16 * 1024];
        let read = self.socket.as_mut().map(|socket| socket.read(&mut buffer));
        let Some(Ok(count @ 1..)) = read else {
            self.socket = None;
            return;
        };
        self.written += count as u64;
        for piece in buffer[..count].split_inclusive(|&byte| byte == b'\n') {
            self.partial_line.extend_from_slice(piece);
            if self.partial_line.pop_if(|last| *last == b'\n').is_some()
                && !self.partial_line.is_empty()
            {
                self.lines.push_back(std::mem::take(&mut self.partial_line));
            }
        }
    }
}
