//! Runs a contestant against an interactor, relaying what they say.
//!
//! The relay makes the outcome independent of timing. Neither side ever meets a broken pipe, and
//! the interactor is told that the contestant has gone only once it has dealt with everything
//! that the contestant said. So a rejection either came from those words, or from the silence.

use super::cancel::CANCEL_CHECK_INTERVAL;
use super::poll::{Watch, wait};
use super::run::pump;
use super::{
    Execution, HelperLease, Job, OutputExcerpt, ProcessExit, SandboxError, StopReason, tree,
};
use rustix::fs::{OFlags, fcntl_setfl};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::Duration;

/// A side that has this much unread waiting for the other is left to block.
const MAX_BACKLOG: usize = 4 << 20;
/// More than this unread is no answer that waits for its turn.
const FLOOD: u64 = 4096;
const TRANSCRIPT_LINES: usize = 12;
const TRANSCRIPT_LINE_BYTES: usize = 200;
/// How often, and how many times in a row, the interactor must be seen asleep to count as waiting.
const IDLE_CHECK: Duration = Duration::from_millis(4);
const IDLE_CHECKS: u32 = 5;

pub struct Party {
    pub execution: Execution,
    pub stdout: OutputExcerpt,
    pub stderr: OutputExcerpt,
}

pub struct Dialogue {
    pub contestant: Party,
    pub interactor: Party,
    /// Whether the interactor was still waiting for more when the contestant had gone.
    pub left_waiting: bool,
    /// Whether time ran out while the interactor was working through what the contestant had said.
    pub flooded: bool,
    pub transcript: String,
}

struct Side<'a, 'b> {
    lease: &'a mut HelperLease<'b>,
    job: &'a Job,
    stdin: Option<PipeWriter>,
    /// Kept to see what the side has not read, also after it has gone.
    stdin_end: PipeReader,
    stdout: Option<PipeReader>,
    stderr: Option<PipeReader>,
    /// Said by the other side and not yet written to `stdin`.
    backlog: VecDeque<u8>,
    said: OutputExcerpt,
    errors: OutputExcerpt,
    written: u64,
    execution: Option<Execution>,
}

impl<'a, 'b> Side<'a, 'b> {
    fn start(lease: &'a mut HelperLease<'b>, job: &'a Job, partner: i32) -> io::Result<Self> {
        let ((in_end, stdin), (stdout, out_end)) = (io::pipe()?, io::pipe()?);
        let (stderr, err_end) = io::pipe()?;
        fcntl_setfl(&stdin, OFlags::NONBLOCK)?;
        lease.start(
            job,
            Some(partner),
            [in_end.as_fd(), out_end.as_fd(), err_end.as_fd()],
        )?;
        Ok(Self {
            lease,
            job,
            stdin: Some(stdin),
            stdin_end: in_end,
            stdout: Some(stdout),
            stderr: Some(stderr),
            backlog: VecDeque::new(),
            said: OutputExcerpt::default(),
            errors: OutputExcerpt::default(),
            written: 0,
            execution: None,
        })
    }

    fn watches(&self, other: &Self) -> [Watch<'_>; 4] {
        let has_room = other.backlog.len() < MAX_BACKLOG;
        let stdin = self.stdin.as_ref().filter(|_| !self.backlog.is_empty());
        [
            Watch::read(self.stdout.as_ref().filter(|_| has_room)),
            Watch::read(self.stderr.as_ref()),
            Watch::Write(stdin.map(AsFd::as_fd)),
            Watch::read(self.execution.is_none().then(|| self.lease.channel())),
        ]
    }

    fn serve(
        &mut self,
        [spoke, complained, _, finished]: [bool; 4],
        other: &mut Self,
        record: impl FnOnce(&[u8]),
    ) -> Result<(), SandboxError> {
        if spoke {
            pump(&mut self.stdout, |bytes| {
                self.written += bytes.len() as u64;
                record(bytes);
                self.said.push(bytes);
                other.backlog.write_all(bytes)
            })?;
        }
        if complained {
            pump(&mut self.stderr, |bytes| self.errors.write_all(bytes))?;
        }
        if finished {
            self.execution = Some(self.lease.finish(self.job)?);
        }
        Ok(())
    }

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

    fn unread(&self) -> u64 {
        let piped = rustix::io::ioctl_fionread(&self.stdin_end);
        self.backlog.len() as u64 + piped.unwrap_or(0)
    }

    fn is_over(&self) -> bool {
        self.execution.is_some() && self.stdout.is_none() && self.stderr.is_none()
    }

    fn is_waiting_for_input(&self) -> bool {
        let unread = self.stdin.as_ref().map(rustix::io::ioctl_fionread);
        let processes = tree::descendants(self.lease.helper_pid());
        unread == Some(Ok(0))
            && !processes.is_empty()
            && processes
                .iter()
                .flat_map(|p| p.states())
                .all(|state| state == tree::State::Asleep)
    }

    fn into_party(self) -> Result<Party, SandboxError> {
        Ok(Party {
            execution: self.execution.ok_or(SandboxError::Cancelled)?,
            stdout: self.said,
            stderr: self.errors,
        })
    }
}

#[derive(Default)]
struct Transcript {
    /// Who spoke, what, and whether the line has ended. One byte too many marks it as cut.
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
        let lines = self.lines.iter().map(|(speaker, line, _)| {
            let (kept, rest) = line.split_at(line.len().min(TRANSCRIPT_LINE_BYTES));
            let end = if rest.is_empty() { "" } else { "…" };
            format!(
                "{speaker} {}{end}\n",
                String::from_utf8_lossy(kept).trim_end()
            )
        });
        let start = self
            .has_lost_start
            .then(|| "[the start is not shown]\n".to_owned());
        start.into_iter().chain(lines).collect()
    }
}

/// The contestant is stopped as soon as the interactor ends in a way that `lets_finish` denies.
/// Each of the contestant's streams goes into a copy of `kept`.
pub fn run_interactive<'b>(
    contestant: (&mut HelperLease<'b>, &Job),
    interactor: (&mut HelperLease<'b>, &Job),
    kept: OutputExcerpt,
    lets_finish: impl Fn(ProcessExit) -> bool,
) -> Result<Dialogue, SandboxError> {
    let token = contestant.0.token;
    let helpers = (contestant.0.helper_pid(), interactor.0.helper_pid());
    // The interactor's clock must not run while the contestant waits for its turn.
    contestant.0.wait_for_turn();
    let mut interactor = Side::start(interactor.0, interactor.1, helpers.0)?;
    let mut contestant = Side::start(contestant.0, contestant.1, helpers.1)?;
    (contestant.said, contestant.errors) = (kept.clone(), kept);
    let mut flooded = false;
    let mut transcript = Transcript::default();
    let mut left_waiting = false;
    let mut idle_checks = 0;
    while !(contestant.is_over() && interactor.is_over()) {
        let all_said = contestant.is_over() && interactor.backlog.is_empty();
        let settling = all_said && interactor.stdin.is_some() && interactor.execution.is_none();
        let [a, b, c, d] = contestant.watches(&interactor);
        let [e, f, g, h] = interactor.watches(&contestant);
        let watches = [a, b, c, d, e, f, g, h];
        // After a clean exit there is no failure to weigh against the rejection, so no need to wait.
        let ended_well = contestant.execution.as_ref().is_some_and(|e| e.succeeded());
        if settling && (ended_well || idle_checks == IDLE_CHECKS) {
            interactor.stdin = None;
            left_waiting = true;
            continue;
        }
        let timeout = if settling {
            IDLE_CHECK
        } else {
            CANCEL_CHECK_INTERVAL
        };
        let [a, b, c, d, e, f, g, h] = wait(watches, Some(timeout))?;
        if token.is_cancelled() {
            return Err(SandboxError::Cancelled);
        }
        contestant.serve([a, b, c, d], &mut interactor, |b| {
            transcript.record("program:", b)
        })?;
        interactor.serve([e, f, g, h], &mut contestant, |b| {
            transcript.record("judge:  ", b)
        })?;
        // This comes before the delivery, which drops what a side that has gone left unread.
        if (contestant.ran_out_of_time() || interactor.ran_out_of_time())
            && !interactor.has_ended_by_itself()
            && (FLOOD..contestant.written).contains(&interactor.unread())
        {
            flooded = true;
            interactor.stop()?;
        }
        contestant.deliver();
        interactor.deliver();
        if settling {
            idle_checks = if interactor.is_waiting_for_input() {
                idle_checks + 1
            } else {
                0
            };
        }
        if interactor.stdout.is_none() && contestant.backlog.is_empty() {
            contestant.stdin = None;
        }
        if interactor
            .execution
            .as_ref()
            .is_some_and(|e| !lets_finish(e.exit))
        {
            contestant.stop()?;
        }
        if contestant.written > contestant.job.bounds.output_bytes {
            contestant.stop()?;
            if let Some(execution) = &mut contestant.execution {
                execution.stop = Some(StopReason::Output);
            }
        }
    }
    Ok(Dialogue {
        contestant: contestant.into_party()?,
        interactor: interactor.into_party()?,
        left_waiting,
        flooded,
        transcript: transcript.text(),
    })
}
