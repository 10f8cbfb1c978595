//! Runs a contestant's program against an interactor, relaying the output of each program to the
//! other.
//!
//! The relay makes the outcome independent of timing. Neither program ever gets a broken pipe, and
//! the interactor sees end of input only after it has processed all of the contestant's output. So
//! the caller can tell whether the interactor rejected the output itself, or failed because the
//! output ended too early.

use super::cancel::CANCEL_CHECK_INTERVAL;
use super::poll::{PollEntry, wait};
use super::run::read_pipe;
use super::{
    Execution, HelperLease, OutputExcerpt, ProcessExit, SandboxError, SandboxJob, StopReason, tree,
};
use rustix::fs::{OFlags, fcntl_setfl};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;

/// The relay stops reading a program's output while this many bytes of that output are still
/// waiting to be delivered to the other program.
const MAX_BACKLOG: usize = 4 << 20;
/// If the interactor has at least this many unread bytes, the contestant's program is assumed to be
/// writing without waiting for replies.
const MIN_FLOOD_BYTES: u64 = 4096;
const TRANSCRIPT_LINES: usize = 12;
const TRANSCRIPT_LINE_BYTES: usize = 200;
/// The interval between checks of whether the interactor is asleep. After `IDLE_CHECKS` consecutive
/// checks find it asleep, it is assumed to be waiting for input.
const IDLE_CHECK: Duration = Duration::from_millis(4);
const IDLE_CHECKS: u32 = 5;

/// How one of the two programs in an interactive run ended, and what it printed.
pub struct CapturedRun {
    pub execution: Execution,
    pub stdout: OutputExcerpt,
    pub stderr: OutputExcerpt,
}

/// The result of an interactive run.
pub struct InteractiveRun {
    pub contestant: CapturedRun,
    pub interactor: CapturedRun,
    /// Whether the interactor was still waiting for input after the contestant had ended.
    pub interactor_was_waiting: bool,
    /// Whether a time limit was exceeded while the interactor still had much of the contestant's
    /// output left to read.
    pub flooded: bool,
    pub transcript: String,
}

/// The pipes and the state of one of the two programs in an interactive run.
struct InteractiveEndpoint<'a, 'b> {
    lease: &'a mut HelperLease<'b>,
    job: &'a SandboxJob,
    stdin: Option<PipeWriter>,
    /// The reading end of `stdin`, kept to count the unread bytes even after the program has ended.
    stdin_end: PipeReader,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    /// The other program's output that has not yet been written to `stdin`.
    backlog: VecDeque<u8>,
    stdout_excerpt: OutputExcerpt,
    stderr_excerpt: OutputExcerpt,
    written: u64,
    execution: Option<Execution>,
}

impl<'a, 'b> InteractiveEndpoint<'a, 'b> {
    fn start(
        lease: &'a mut HelperLease<'b>,
        job: &'a SandboxJob,
        partner: i32,
    ) -> io::Result<Self> {
        let ((in_end, stdin), (stdout, out_end)) = (io::pipe()?, io::pipe()?);
        let (stderr, err_end) = io::pipe()?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        let stdio = [in_end.as_fd(), out_end.as_fd(), err_end.as_fd()];
        lease.start(job, Some(partner), stdio)?;
        Ok(Self {
            lease,
            job,
            stdin: Some(stdin),
            stdin_end: in_end,
            stdout: Some(stdout),
            stderr: Some(stderr),
            backlog: VecDeque::new(),
            stdout_excerpt: OutputExcerpt::default(),
            stderr_excerpt: OutputExcerpt::default(),
            written: 0,
            execution: None,
        })
    }

    fn poll_entries(&self, other: &Self) -> [PollEntry<'_>; 4] {
        let has_room = other.backlog.len() < MAX_BACKLOG;
        let stdin = self.stdin.as_ref().filter(|_| !self.backlog.is_empty());
        [
            PollEntry::read(self.stdout.as_ref().filter(|_| has_room)),
            PollEntry::read(self.stderr.as_ref()),
            PollEntry::Write(stdin.map(AsFd::as_fd)),
            PollEntry::read(self.execution.is_none().then(|| self.lease.channel())),
        ]
    }

    /// Handles the descriptors from `poll_entries` that are ready. New output is passed to
    /// `record`.
    fn handle_ready(
        &mut self,
        [has_output, has_errors, _, finished]: [bool; 4],
        other: &mut Self,
        record: impl FnOnce(&[u8]),
    ) -> Result<(), SandboxError> {
        if has_output {
            read_pipe(&mut self.stdout, |bytes| {
                self.written += bytes.len() as u64;
                record(bytes);
                self.stdout_excerpt.push(bytes);
                other.backlog.write_all(bytes)
            })?;
        }
        if has_errors {
            read_pipe(&mut self.stderr, |bytes| {
                self.stderr_excerpt.write_all(bytes)
            })?;
        }
        if finished {
            self.execution = Some(self.lease.finish(self.job)?);
        }
        Ok(())
    }

    /// Writes as much of the backlog as fits into the pipe, or drops it if the program has ended.
    fn deliver(&mut self) {
        if self.execution.is_some() {
            self.stdin = None;
        }
        while let (Some(stdin), false) = (&mut self.stdin, self.backlog.is_empty()) {
            match stdin.write(self.backlog.as_slices().0) {
                Ok(count) => drop(self.backlog.drain(..count)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => self.stdin = None,
            }
        }
        self.backlog.clear();
    }

    fn stop(&mut self) -> Result<(), SandboxError> {
        if self.execution.is_none() {
            self.lease.cancel()?;
            self.execution = Some(self.lease.finish(self.job)?);
        }
        Ok(())
    }

    fn ran_out_of_time(&self) -> bool {
        let stop = self.execution.as_ref().and_then(|execution| execution.stop);
        matches!(stop, Some(StopReason::Cpu | StopReason::Wall))
    }

    fn has_ended_by_itself(&self) -> bool {
        self.execution.as_ref().is_some_and(|e| e.stop.is_none())
    }

    /// Returns the number of bytes that were sent to this program and that it has not read yet.
    fn unread(&self) -> u64 {
        let piped = rustix::io::ioctl_fionread(&self.stdin_end);
        self.backlog.len() as u64 + piped.unwrap_or(0)
    }

    fn is_finished(&self) -> bool {
        self.execution.is_some() && self.stdout.is_none() && self.stderr.is_none()
    }

    fn is_waiting_for_input(&self) -> bool {
        let unread = self.stdin.as_ref().map(rustix::io::ioctl_fionread);
        let processes = tree::descendants(self.lease.helper_pid());
        let mut states = processes.iter().flat_map(|process| process.states());
        unread == Some(Ok(0))
            && !processes.is_empty()
            && states.all(|state| state == tree::ThreadState::Asleep)
    }

    fn into_captured(self) -> Result<CapturedRun, SandboxError> {
        Ok(CapturedRun {
            execution: self.execution.ok_or(SandboxError::Cancelled)?,
            stdout: self.stdout_excerpt,
            stderr: self.stderr_excerpt,
        })
    }
}

/// The last few lines that the contestant's program and the interactor exchanged.
#[derive(Default)]
struct Transcript {
    /// For each line: the program that wrote it, its bytes, and whether it is complete. A line that
    /// is longer than `TRANSCRIPT_LINE_BYTES` keeps one extra byte to show that it was cut.
    lines: VecDeque<(&'static str, Vec<u8>, bool)>,
    has_lost_start: bool,
}

impl Transcript {
    fn record(&mut self, speaker: &'static str, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !matches!(self.lines.back(), Some((last, _, false)) if *last == speaker) {
                if self.lines.len() == TRANSCRIPT_LINES {
                    self.lines.pop_front();
                    self.has_lost_start = true;
                }
                self.lines.push_back((speaker, Vec::new(), false));
            }
            if let Some((_, line, complete)) = self.lines.back_mut() {
                let room = TRANSCRIPT_LINE_BYTES + 1 - line.len();
                line.extend(piece.strip_suffix(b"\n").unwrap_or(piece).iter().take(room));
                *complete = piece.ends_with(b"\n");
            }
        }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        if self.has_lost_start {
            text += "[the start is not shown]\n";
        }
        for (speaker, line, _) in &self.lines {
            let (kept, rest) = line.split_at(line.len().min(TRANSCRIPT_LINE_BYTES));
            let kept = String::from_utf8_lossy(kept);
            let end = if rest.is_empty() { "" } else { "…" };
            text += &format!("{speaker} {}{end}\n", kept.trim_end());
        }
        text
    }
}

/// Runs both programs until they have ended. When the interactor ends, `lets_finish` is called with
/// its exit status. If that returns false, the contestant's program is stopped at once. The
/// contestant's standard output and standard error are each captured in a clone of `excerpt`.
pub fn run_interactive<'b>(
    contestant: (&mut HelperLease<'b>, &SandboxJob),
    interactor: (&mut HelperLease<'b>, &SandboxJob),
    excerpt: OutputExcerpt,
    lets_finish: impl Fn(ProcessExit) -> bool,
) -> Result<InteractiveRun, SandboxError> {
    let token = contestant.0.token;
    let helpers = (contestant.0.helper_pid(), interactor.0.helper_pid());
    // The `--run-as` lock is taken before the interactor starts, so that waiting for the lock does
    // not count as the interactor's time.
    contestant.0.lock_run_as_user();
    let mut interactor = InteractiveEndpoint::start(interactor.0, interactor.1, helpers.0)?;
    let mut contestant = InteractiveEndpoint::start(contestant.0, contestant.1, helpers.1)?;
    (contestant.stdout_excerpt, contestant.stderr_excerpt) = (excerpt.clone(), excerpt);
    let mut flooded = false;
    let mut transcript = Transcript::default();
    let mut interactor_was_waiting = false;
    let mut idle_checks = 0;
    while !(contestant.is_finished() && interactor.is_finished()) {
        let all_delivered = contestant.is_finished() && interactor.backlog.is_empty();
        let may_close_input =
            all_delivered && interactor.stdin.is_some() && interactor.execution.is_none();
        let [a, b, c, d] = contestant.poll_entries(&interactor);
        let [e, f, g, h] = interactor.poll_entries(&contestant);

        // If the contestant's program exited successfully, there is no need to find out which
        // program failed first. So the interactor's input is closed without waiting until the
        // interactor is idle.
        let exited_cleanly = contestant.execution.as_ref().is_some_and(|e| e.succeeded());
        if may_close_input && (exited_cleanly || idle_checks == IDLE_CHECKS) {
            interactor.stdin = None;
            interactor_was_waiting = true;
            continue;
        }
        let timeout = match may_close_input {
            true => IDLE_CHECK,
            false => CANCEL_CHECK_INTERVAL,
        };
        let [a, b, c, d, e, f, g, h] = wait([a, b, c, d, e, f, g, h], Some(timeout))?;
        if token.is_cancelled() {
            return Err(SandboxError::Cancelled);
        }
        contestant.handle_ready([a, b, c, d], &mut interactor, |b| {
            transcript.record("program:", b)
        })?;
        interactor.handle_ready([e, f, g, h], &mut contestant, |b| {
            transcript.record("judge:  ", b)
        })?;
        // This check must come before `deliver`, which discards the unread input of a program that
        // has ended.
        if (contestant.ran_out_of_time() || interactor.ran_out_of_time())
            && !interactor.has_ended_by_itself()
            && (MIN_FLOOD_BYTES..contestant.written).contains(&interactor.unread())
        {
            flooded = true;
            interactor.stop()?;
        }
        contestant.deliver();
        interactor.deliver();
        if may_close_input {
            let is_idle = interactor.is_waiting_for_input();
            idle_checks = if is_idle { idle_checks + 1 } else { 0 };
        }
        if interactor.stdout.is_none() && contestant.backlog.is_empty() {
            contestant.stdin = None;
        }
        if (interactor.execution.as_ref()).is_some_and(|e| !lets_finish(e.exit)) {
            contestant.stop()?;
        }
        if contestant.written > contestant.job.limits.output_bytes {
            contestant.stop()?;
            if let Some(execution) = &mut contestant.execution {
                execution.stop = Some(StopReason::Output);
            }
        }
    }
    Ok(InteractiveRun {
        contestant: contestant.into_captured()?,
        interactor: interactor.into_captured()?,
        interactor_was_waiting,
        flooded,
        transcript: transcript.text(),
    })
}
