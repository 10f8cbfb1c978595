//! One run, from the start of the program until nothing of it is left.

use super::meter::Meter;
use super::spawn::{Started, spawn};
use super::{gatekeeper::Gatekeeper, landlock::Landlock, seccomp::Pass};
use crate::sandbox::channel::{Channel, Outcome, Peers};
use crate::sandbox::poll::{Watch, wait};
use crate::sandbox::{Exit, Job, Stop, tree};
use rustix::fs::{Mode, OFlags};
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
    pub pass: Pass,
    pub confinement: Option<Confinement>,
}

pub struct Confinement {
    pub landlock: Landlock,
    pub gatekeeper: Gatekeeper,
}

impl Helper {
    pub(super) fn supervise(
        &mut self,
        job: &Job,
        peers: Peers,
        stdio: [OwnedFd; 3],
    ) -> io::Result<Outcome> {
        let mut ruleset = None;
        if let Some(confinement) = &mut self.confinement {
            ruleset = Some(confinement.landlock.ruleset(&job.access, &self.work)?);
            confinement.gatekeeper.begin_run();
        }
        let work = self.work.clone();
        // The other side of a dialogue must see the pipe close when the program closes it.
        let output = peers.partner.is_none().then(|| stdio[1].try_clone());
        let output = output.transpose()?.map(Into::into);
        let mut meter = Meter::start(job, &work, ruleset.is_some(), peers, output);
        let mut started = spawn(job, &stdio, &work, ruleset, self.pass);
        // A helper being started holds, for a moment, every file that the harness is writing.
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::ExecutableFileBusy;
        while started.as_ref().is_err_and(is_busy) && meter.elapsed() < Duration::from_secs(1) {
            sleep(job.bounds.sample_every);
            started = spawn(job, &stdio, &work, ruleset, self.pass);
        }
        drop(stdio);
        let started = match started {
            Ok(started) => started,
            Err(error) => {
                Reaper::of(None).kill_all(&mut meter, self.pass);
                let errno = error.raw_os_error().unwrap_or(libc::EINVAL);
                return Ok(Outcome::NotStarted { errno });
            }
        };
        let mut reaper = Reaper::of(Some(started.pid.as_raw_pid()));
        let stop = self.watch(&started, job.bounds.sample_every, &mut meter, &mut reaper);
        let wall = meter.elapsed();
        reaper.kill_all(&mut meter, self.pass);
        let exit = reaper.exit.unwrap_or(Exit::Signal(libc::SIGKILL));
        let conduct = self.confinement.as_ref().map(|c| &c.gatekeeper.conduct);
        Ok(meter.finish(exit, stop?, wall, conduct))
    }

    /// Returns when the first process has ended, or with the reason to end it.
    fn watch(
        &mut self,
        started: &Started,
        sample_every: Duration,
        meter: &mut Meter,
        reaper: &mut Reaper,
    ) -> io::Result<Option<Stop>> {
        // Landlock's rule for this folder holds only while the kernel keeps its entry cached.
        let own_folder = format!("/proc/{}", started.pid.as_raw_pid());
        let _pinned = rustix::fs::open(own_folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty());
        let mut gatekeeper = self.confinement.as_mut().map(|c| &mut c.gatekeeper);
        let mut next_sample = Instant::now() + sample_every;
        loop {
            let watches = [
                Watch::read(Some(&started.pidfd)),
                Watch::read(Some(&self.channel)),
                Watch::read(gatekeeper.as_deref()),
            ];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [ended, cancelled, asked] = wait(watches, Some(timeout))?;
            if ended {
                return Ok(None);
            }
            // Whatever the harness says now, or its death, ends the run. It is read afterwards.
            if cancelled {
                return Ok(Some(Stop::Cancelled));
            }
            let mut stop = None;
            if asked && let Some(gatekeeper) = &mut gatekeeper {
                reaper.reap(meter);
                stop = gatekeeper.answer(started.pid, &self.work);
            }
            if Instant::now() >= next_sample {
                reaper.reap(meter);
                let may_stop_itself = gatekeeper
                    .as_ref()
                    .is_none_or(|g| g.conduct.sent_any(&STOP_SIGNALS));
                stop = stop.or_else(|| meter.sample(may_stop_itself));
                next_sample = Instant::now() + sample_every;
            }
            if stop.is_some() {
                return Ok(stop);
            }
        }
    }
}

/// Collects the program and its orphans, which all become the helper's children.
struct Reaper {
    first: Option<i32>,
    exit: Option<Exit>,
}

impl Reaper {
    fn of(first: Option<i32>) -> Self {
        Self { first, exit: None }
    }

    /// Collects those that have ended, and says whether any child is left.
    fn reap(&mut self, meter: &mut Meter) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
            let (pid, usage) = unsafe {
                let mut usage = std::mem::zeroed();
                let flags = libc::WNOHANG | libc::__WALL;
                (libc::wait4(-1, &mut status, flags, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            meter.add_reaped(&usage);
            if Some(pid) == self.first {
                self.exit.get_or_insert(match libc::WIFEXITED(status) {
                    true => Exit::Code(libc::WEXITSTATUS(status)),
                    false => Exit::Signal(libc::WTERMSIG(status)),
                });
            }
        }
    }

    /// The group dies at one stroke. What a trusted program moved out of it dies level by level.
    fn kill_all(&mut self, meter: &mut Meter, pass: Pass) {
        let mut group = self.first.map(|first| -first);
        let begun = Instant::now();
        while self.reap(meter) && begun.elapsed() < KILL_PATIENCE {
            let children = tree::children(rustix::process::getpid().as_raw_pid());
            for target in group.take().into_iter().chain(children) {
                // SAFETY: the call takes only numbers: our own unreaped children, or their group.
                let _ = unsafe {
                    pass.call(libc::SYS_kill, [target as usize, libc::SIGKILL as usize, 0])
                };
            }
            sleep(Duration::from_micros(200));
        }
    }
}
