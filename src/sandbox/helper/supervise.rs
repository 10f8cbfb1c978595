//! One run, from the start of the program until nothing of it is left.

use super::backend::Backend;
use super::meter::Meter;
use super::spawn::Plan;
use super::tenant::Tenant;
use crate::sandbox::channel::{Channel, Outcome, Peers};
use crate::sandbox::poll::{Watch, wait};
use crate::sandbox::{Isolation, Job, ProcessExit, StopReason};
use rustix::process::Pid;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Only a process that became another user, as under `sudo`, can outlast this.
const KILL_PATIENCE: Duration = Duration::from_secs(20);

const STOP_SIGNALS: [i32; 4] = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

pub struct Helper {
    pub channel: Channel,
    pub work: PathBuf,
    pub isolation: Isolation,
    pub backend: Box<dyn Backend>,
    pub tenant: Option<Tenant>,
}

impl Helper {
    pub(super) fn supervise(
        &mut self,
        job: &Job,
        peers: Peers,
        stdio: [OwnedFd; 3],
    ) -> io::Result<Outcome> {
        self.backend.prepare(job, &self.work)?;
        let lent = (self.tenant.as_ref()).map_or(Ok(()), |user| user.lend(&job.access, &stdio));
        let outcome = lent.and_then(|()| self.run(job, peers, stdio));
        if let Some(tenant) = &self.tenant {
            tenant.take_back(&job.access)?;
        }
        outcome
    }

    fn run(&mut self, job: &Job, peers: Peers, stdio: [OwnedFd; 3]) -> io::Result<Outcome> {
        let work = self.work.clone();
        // The other side of a dialogue must see the pipe close when the program closes it.
        let output = peers.partner.is_none().then(|| stdio[1].try_clone());
        let output = output.transpose()?.map(Into::into);
        let mut meter = Meter::start(job, &work, self.isolation, peers, output);
        let mut start = || (self.backend).start(&Plan::new(job, &stdio, &work, self.isolation)?);
        let mut started = start();
        // A helper being started holds, for a moment, every file that the harness is writing.
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::ExecutableFileBusy;
        while started.as_ref().is_err_and(is_busy) && meter.elapsed() < Duration::from_secs(1) {
            sleep(job.bounds.sample_every);
            started = start();
        }
        drop(stdio);
        let first = match started {
            Ok(first) => first,
            Err(error) => {
                self.kill_all(&mut Reaper::of(None), &mut meter)?;
                let errno = error.raw_os_error().unwrap_or(libc::EINVAL);
                return Ok(Outcome::NotStarted { errno });
            }
        };
        let mut reaper = Reaper::of(Some(first));
        let stop = self.watch(first, job.bounds.sample_every, &mut meter, &mut reaper);
        let wall = meter.elapsed();
        self.kill_all(&mut reaper, &mut meter)?;
        let exit = reaper.exit.unwrap_or(ProcessExit::Signal(libc::SIGKILL));
        Ok(meter.finish(exit, stop?, wall, self.backend.conduct()))
    }

    /// Returns when the first process has ended, or with the reason to end it.
    fn watch(
        &mut self,
        first: Pid,
        sample_every: Duration,
        meter: &mut Meter,
        reaper: &mut Reaper,
    ) -> io::Result<Option<StopReason>> {
        let mut next_sample = Instant::now() + sample_every;
        while reaper.exit.is_none() {
            let watches = [
                Watch::Read(self.backend.alarm()),
                Watch::read(Some(&self.channel)),
                Watch::Read(self.backend.questions()),
            ];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [alarmed, cancelled, asked] = wait(watches, Some(timeout))?;
            if alarmed && self.backend.take_alarm() {
                break;
            }
            // Whatever the harness says now, or its death, ends the run. It is read afterwards.
            if cancelled {
                return Ok(Some(StopReason::Cancelled));
            }
            let is_due = Instant::now() >= next_sample;
            if alarmed || asked || is_due {
                reaper.reap(meter);
            }
            let mut stop = None;
            if asked {
                stop = self.backend.answer(first, &self.work);
            }
            if is_due {
                let conduct = self.backend.conduct();
                let may_stop_itself = conduct.is_none_or(|seen| seen.sent_any(&STOP_SIGNALS));
                stop = stop.or_else(|| meter.sample(may_stop_itself));
                next_sample = Instant::now() + sample_every;
            }
            if stop.is_some() {
                return Ok(stop);
            }
        }
        Ok(None)
    }

    fn kill_all(&self, reaper: &mut Reaper, meter: &mut Meter) -> io::Result<()> {
        let begun = Instant::now();
        while !self.tenant.as_ref().is_none_or(Tenant::kill_all) {
            if begun.elapsed() > KILL_PATIENCE {
                return Err(io::Error::other("the user's processes cannot be ended"));
            }
            self.backend.kill(None, reaper.reap(meter));
        }
        let mut group = reaper.first;
        while self.backend.kill(group.take(), reaper.reap(meter)) && begun.elapsed() < KILL_PATIENCE
        {
            sleep(Duration::from_micros(200));
        }
        Ok(())
    }
}

/// Collects the program and its orphans, where those become the helper's children.
struct Reaper {
    first: Option<Pid>,
    exit: Option<ProcessExit>,
}

impl Reaper {
    fn of(first: Option<Pid>) -> Self {
        Self { first, exit: None }
    }

    /// Collects those that have ended, and says whether any child is left.
    fn reap(&mut self, meter: &mut Meter) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
            let (pid, usage) = unsafe {
                let mut usage = std::mem::zeroed();
                let flags = libc::WNOHANG;
                #[cfg(target_os = "linux")]
                let flags = flags | libc::__WALL;
                (libc::wait4(-1, &mut status, flags, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            meter.add_reaped(&usage);
            if Pid::from_raw(pid) == self.first {
                self.exit.get_or_insert(match libc::WIFEXITED(status) {
                    true => ProcessExit::Code(libc::WEXITSTATUS(status)),
                    false => ProcessExit::Signal(libc::WTERMSIG(status)),
                });
            }
        }
    }
}
