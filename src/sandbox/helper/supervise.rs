//! Supervises one run, from the start of the program until all of its processes are gone.

use super::backend::Backend;
use super::monitor::ResourceMonitor;
use super::run_as::RunAsUser;
use super::spawn::SpawnPlan;
use crate::sandbox::channel::{
    AwaitedProcesses, HelperReply, HelperRequest, HelperSocket, RunOutcome,
};
use crate::sandbox::poll::{PollEntry, wait};
use crate::sandbox::{Isolation, ProcessExit, SandboxJob, StopReason};
use rustix::process::Pid;
use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// How long to keep trying to kill a program. Only a process that has changed to another user, for
/// example through `sudo`, can survive this long.
const KILL_TIMEOUT: Duration = Duration::from_secs(20);

const STOP_SIGNALS: [i32; 4] = [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU];

/// The state of the sandbox helper process.
pub struct HelperServer {
    pub channel: HelperSocket,
    pub work: PathBuf,
    pub isolation: Isolation,
    pub backend: Box<dyn Backend>,
    pub run_as: Option<RunAsUser>,
    /// Whether the harness asked this helper to quit while a program was running.
    pub must_quit: bool,
}

impl HelperServer {
    pub(super) fn supervise(
        &mut self,
        job: &SandboxJob,
        peers: AwaitedProcesses,
        stdio: [OwnedFd; 3],
    ) -> io::Result<RunOutcome> {
        self.backend.prepare(job, &self.work)?;
        let granted =
            (self.run_as.as_ref()).map_or(Ok(()), |user| user.grant_access(&job.access, &stdio));
        let outcome = granted.and_then(|()| self.run(job, peers, stdio));
        if let Some(run_as) = &self.run_as {
            run_as.revoke_access(&job.access)?;
        }
        outcome
    }

    fn run(
        &mut self,
        job: &SandboxJob,
        peers: AwaitedProcesses,
        stdio: [OwnedFd; 3],
    ) -> io::Result<RunOutcome> {
        let work = self.work.clone();
        // In an interactive run, the other program must see end of file when this program closes
        // its output pipe. So the helper keeps no copy of the pipe.
        let output = peers.partner.is_none().then(|| stdio[1].try_clone());
        let output = output.transpose()?.map(Into::into);
        let mut monitor = ResourceMonitor::start(job, &work, self.isolation, peers, output);
        let mut start =
            || (self.backend).start(&SpawnPlan::new(job, &stdio, &work, self.isolation)?);
        let mut started = start();
        // While another helper is starting, it briefly holds a descriptor of every file that the
        // harness is writing. During that time, `exec` of such a file fails with ETXTBSY.
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::ExecutableFileBusy;
        while started.as_ref().is_err_and(is_busy) && monitor.elapsed() < Duration::from_secs(1) {
            sleep(job.limits.sample_every);
            started = start();
        }
        drop(stdio);
        let main_pid = match started {
            Ok(main_pid) => main_pid,
            Err(error) => {
                self.kill_all(&mut Reaper::of(None), &mut monitor)?;
                let errno = error.raw_os_error().unwrap_or(libc::EINVAL);
                return Ok(RunOutcome::NotStarted { errno });
            }
        };
        let mut reaper = Reaper::of(Some(main_pid));
        let stop = self.watch(main_pid, job.limits.sample_every, &mut monitor, &mut reaper);
        let wall = monitor.elapsed();
        self.kill_all(&mut reaper, &mut monitor)?;
        let exit = reaper.exit.unwrap_or(ProcessExit::Signal(libc::SIGKILL));
        Ok(monitor.finish(exit, stop?, wall, self.backend.syscall_log()))
    }

    /// Watches the running program. Returns `None` when its main process ends, or returns earlier
    /// with a reason to stop the program.
    fn watch(
        &mut self,
        main_pid: Pid,
        sample_every: Duration,
        monitor: &mut ResourceMonitor,
        reaper: &mut Reaper,
    ) -> io::Result<Option<StopReason>> {
        let mut next_sample = Instant::now() + sample_every;
        while reaper.exit.is_none() {
            let poll_entries = [
                PollEntry::Read(self.backend.exit_fd()),
                PollEntry::read(Some(&self.channel)),
                PollEntry::Read(self.backend.notification_fd()),
            ];
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let [exit_event, has_request, has_syscall] = wait(poll_entries, Some(timeout))?;
            if exit_event && self.backend.take_exit_event() {
                break;
            }
            if has_request && !self.handle_request(monitor)? {
                return Ok(Some(StopReason::Cancelled));
            }
            let is_due = Instant::now() >= next_sample;
            if exit_event || has_syscall || is_due {
                reaper.reap(monitor);
            }
            let mut stop = None;
            if has_syscall {
                stop = self.backend.handle_syscall(main_pid, &self.work);
            }
            if is_due {
                let syscall_log = self.backend.syscall_log();
                let may_stop_itself = syscall_log.is_none_or(|seen| seen.sent_any(&STOP_SIGNALS));
                stop = stop.or_else(|| monitor.sample(may_stop_itself));
                next_sample = Instant::now() + sample_every;
            }
            if stop.is_some() {
                return Ok(stop);
            }
        }
        Ok(None)
    }

    /// Handles a message that arrives during a run, and returns whether the run goes on. It does not
    /// if the harness has died.
    fn handle_request(&mut self, monitor: &mut ResourceMonitor) -> io::Result<bool> {
        let request = self.channel.receive::<HelperRequest>();
        if let Ok((HelperRequest::NextStep { cpu, wall }, _)) = request {
            let ended = RunOutcome::StepEnded(monitor.next_step(cpu, wall));
            return self
                .channel
                .send(&HelperReply::Ok(ended), &[])
                .map(|()| true);
        }
        self.must_quit = !matches!(request, Ok((HelperRequest::Cancel, _)));
        Ok(false)
    }

    fn kill_all(&self, reaper: &mut Reaper, monitor: &mut ResourceMonitor) -> io::Result<()> {
        let begun = Instant::now();
        while !self.run_as.as_ref().is_none_or(RunAsUser::kill_all) {
            if begun.elapsed() > KILL_TIMEOUT {
                return Err(io::Error::other("the user's processes cannot be ended"));
            }
            self.backend.kill(None, reaper.reap(monitor));
        }
        let mut group = reaper.main_pid;
        while self.backend.kill(group.take(), reaper.reap(monitor))
            && begun.elapsed() < KILL_TIMEOUT
        {
            sleep(Duration::from_micros(200));
        }
        Ok(())
    }
}

/// Reaps the program, and those of its orphans that the helper has adopted.
struct Reaper {
    main_pid: Option<Pid>,
    exit: Option<ProcessExit>,
}

impl Reaper {
    fn of(main_pid: Option<Pid>) -> Self {
        Self {
            main_pid,
            exit: None,
        }
    }

    /// Reaps the children that have ended. Returns whether any child is left.
    fn reap(&mut self, monitor: &mut ResourceMonitor) -> bool {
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
            monitor.add_reaped(&usage);
            if Pid::from_raw(pid) == self.main_pid {
                self.exit.get_or_insert(match libc::WIFEXITED(status) {
                    true => ProcessExit::Code(libc::WEXITSTATUS(status)),
                    false => ProcessExit::Signal(libc::WTERMSIG(status)),
                });
            }
        }
    }
}
