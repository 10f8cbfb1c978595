//! Keeps sandbox helper processes alive between runs, and leases each to one worker at a time.

use super::channel::{AwaitedProcesses, HelperReply, HelperRequest, HelperSocket, RunOutcome};
use super::top_folder::{ProcessTempFolder, private_folder_builder};
use super::user_access::RunAsUserLock;
use super::{
    CancelToken, Execution, Isolation, ResourceLimits, SandboxError, SandboxJob, SupervisorKind,
    UnixUser,
};
use super::{helper, own_binary, tree, ulimit, work_folder};
use crate::mutex::lock;
use rustix::process::{Resource, getrlimit, setrlimit};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::{net::UnixStream, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, RwLock};
use tempfile::TempDir;
use tracing::debug;

/// The pool of helper processes, and the temporary directory that holds all their files.
pub struct Sandbox {
    idle: Mutex<Vec<HelperProcess>>,
    started: AtomicUsize,
    /// Runs that may overlap with other runs hold this lock for reading. A run that must be the
    /// only one running holds it for writing.
    pub(super) cores: RwLock<()>,
    /// This lock is held while a program runs as the `--run-as` user, because two programs of the
    /// same user could interfere with each other.
    user_lock: Mutex<()>,
    reservation: Option<RunAsUserLock>,
    scratch: PathBuf,
    /// The directory that holds all temporary files. It is declared last, so that it is removed
    /// after the helpers have exited.
    top: ProcessTempFolder,
}

/// The main process's handle to a helper process. Dropping the handle ends the helper and any
/// program that the helper is running.
pub(super) struct HelperProcess {
    isolation: Isolation,
    process: Child,
    pub channel: HelperSocket,
    pub work: PathBuf,
}

impl Sandbox {
    pub fn new() -> io::Result<Self> {
        ulimit::raise_soft_limits();
        // Each worker holds about ten descriptors, and the usual limit is 1,024.
        let mut files = getrlimit(Resource::Nofile);
        let wanted = files.maximum.unwrap_or(u64::MAX).min(4096);
        files.current = files.current.map(|now| now.max(wanted));
        setrlimit(Resource::Nofile, files)?;
        let top = ProcessTempFolder::new()?;
        Ok(Self {
            idle: Mutex::default(),
            started: AtomicUsize::new(0),
            cores: RwLock::default(),
            user_lock: Mutex::default(),
            reservation: None,
            scratch: top.path().to_owned(),
            top,
        })
    }

    /// Lets programs run as the user `account`. That user may then traverse the `top` directory to
    /// reach the directories of the current job. This must be called before any temporary file is
    /// created.
    pub fn enable_run_as(&mut self, account: UnixUser) -> Result<(), SandboxError> {
        let top = self.top.path();
        self.scratch = top.join("private");
        work_folder::create(&self.scratch)?;
        std::fs::set_permissions(top, std::fs::Permissions::from_mode(0o711))?;
        self.reservation = Some(account.reserve(top).map_err(SandboxError::CannotRunAs)?);
        Ok(())
    }

    /// Returns a private directory for temporary files. It is removed when this process ends or,
    /// if the process is killed, at the latest when the next one starts.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Creates an empty directory that a job can be allowed to read. It is removed when dropped.
    pub fn folder(&self) -> io::Result<TempDir> {
        private_folder_builder().tempdir_in(self.top.path())
    }

    /// Takes an idle helper with this isolation from the pool, or starts a new one.
    pub(super) fn lease<'a>(
        &'a self,
        isolation: Isolation,
        token: &'a CancelToken,
    ) -> Result<HelperLease<'a>, SandboxError> {
        if token.is_cancelled() {
            return Err(SandboxError::Cancelled);
        }
        let mut idle = lock(&self.idle);
        let found = idle.iter().rposition(|h| h.isolation == isolation);
        let found = found.map(|index| idle.remove(index));
        drop(idle);
        Ok(HelperLease {
            helper: Some(found.map_or_else(|| self.start_helper(isolation), Ok)?),
            running: false,
            user_lock: None,
            sandbox: self,
            token,
        })
    }

    fn start_helper(&self, isolation: Isolation) -> Result<HelperProcess, SandboxError> {
        if let (Isolation::Isolated, Some(reason)) = (isolation, SupervisorKind::fallback_reason())
        {
            return Err(SandboxError::CannotIsolate(helper::why_no_sandbox(reason)));
        }
        // A new helper lists the files that the `--run-as` user already owns. The lock ensures that
        // no running program's files are in that list.
        let _user_lock = isolation.account().map(|_| lock(&self.user_lock));
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        // The path is in each program's environment, so its length affects the stack's addresses.
        // The padding keeps those the same under every helper.
        let work = self.top.path().join(format!("work{number:06}"));
        work_folder::create(&work)?;
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(own_binary());
        command.arg0("minejudge").arg(helper::COMMAND).arg(&work);
        if isolation.is_confined() {
            command.env_clear();
        }
        SupervisorKind::pass_to_helper(&mut command);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null());

        let process = command.stderr(Stdio::null()).spawn()?;
        drop(command);
        debug!(pid = process.id(), ?isolation, "started a helper process");
        let helper = HelperProcess {
            isolation,
            process,
            channel: HelperSocket(ours),
            work,
        };
        helper.channel.send(&isolation, &[])?;
        match (helper.channel.receive::<HelperReply<()>>()?.0, isolation) {
            (Ok(()), _) => Ok(helper),
            (Err(reason), Isolation::Isolated) => Err(SandboxError::CannotIsolate(reason)),
            (Err(reason), _) => Err(io::Error::other(reason).into()),
        }
    }
}

impl Drop for HelperProcess {
    fn drop(&mut self) {
        let _ = self.channel.send(&<HelperRequest>::Quit, &[]);
        let _ = self.process.wait();
        let _ = work_folder::remove(&self.work);
    }
}

/// The exclusive use of one helper process and its empty work directory, for one run.
pub struct HelperLease<'a> {
    /// This is `Some` until the lease ends.
    helper: Option<HelperProcess>,
    running: bool,
    user_lock: Option<MutexGuard<'a, ()>>,
    sandbox: &'a Sandbox,
    pub(super) token: &'a CancelToken,
}

const HELPER_IS_PRESENT: &str = "only the end of the lease takes the helper";

impl HelperLease<'_> {
    fn helper(&self) -> &HelperProcess {
        self.helper.as_ref().expect(HELPER_IS_PRESENT)
    }

    /// Removes the helper from the pool permanently.
    pub(super) fn into_helper(mut self) -> HelperProcess {
        self.helper.take().expect(HELPER_IS_PRESENT)
    }

    pub fn work_folder(&self) -> &Path {
        &self.helper().work
    }

    /// Raises the job's disk limit by the size of the files that the caller has put into the work
    /// directory.
    pub fn exclude_contents_from_disk_limit(&self, job: &mut SandboxJob) {
        job.limits.disk_bytes += work_folder::size(self.work_folder()).unwrap_or(0);
    }

    pub(super) fn channel(&self) -> &HelperSocket {
        &self.helper().channel
    }

    pub(super) fn helper_pid(&self) -> i32 {
        self.helper().process.id() as i32
    }

    /// Waits until no other program runs as the `--run-as` user. The lock is held until this run
    /// has finished.
    pub(super) fn lock_run_as_user(&mut self) {
        if self.user_lock.is_none() && self.helper().isolation.account().is_some() {
            self.user_lock = Some(lock(&self.sandbox.user_lock));
        }
    }

    pub(super) fn start(
        &mut self,
        job: &SandboxJob,
        partner: Option<i32>,
        stdio: [BorrowedFd; 3],
    ) -> io::Result<()> {
        self.lock_run_as_user();
        self.running = true;
        let peers = AwaitedProcesses {
            harness_thread: tree::current_thread(),
            partner,
        };
        self.channel().send(&HelperRequest::Run(job, peers), &stdio)
    }

    pub(super) fn cancel(&self) -> io::Result<()> {
        self.channel().send(&<HelperRequest>::Cancel, &[])
    }

    /// Gives the running program new time limits, and returns what it has used since the last call.
    /// If the program has ended meanwhile, this returns how it ended.
    pub(super) fn next_step(
        &mut self,
        job: &SandboxJob,
        limits: &ResourceLimits,
    ) -> Result<Execution, SandboxError> {
        let ResourceLimits { cpu, wall, .. } = *limits;
        let request: HelperRequest = HelperRequest::NextStep { cpu, wall };
        self.channel().send(&request, &[])?;
        self.finish(job)
    }

    pub(super) fn is_running(&self) -> bool {
        self.running
    }

    /// Waits until the program and all of its descendants are gone, and returns how it ended.
    pub(super) fn finish(&mut self, job: &SandboxJob) -> Result<Execution, SandboxError> {
        let (reply, _) = self.channel().receive::<HelperReply<RunOutcome>>()?;
        let outcome = reply.map_err(io::Error::other)?;
        if !matches!(outcome, RunOutcome::StepEnded(_)) {
            (self.running, self.user_lock) = (false, None);
        }
        let program = job.argv[0].to_string_lossy();
        match outcome {
            RunOutcome::StepEnded(step) => Ok(step),
            RunOutcome::Finished(run) => {
                debug!(
                    %program, exit = ?run.exit, cpu = ?run.cpu, wall = ?run.wall,
                    memory_bytes = run.memory_bytes, stop = ?run.stop, "a run ended"
                );
                Ok(run)
            }
            RunOutcome::Interference(cause) => {
                debug!(%program, %cause, "the machine interfered with a run");
                Err(SandboxError::Interference(cause))
            }
            RunOutcome::NotStarted { errno } => Err(SandboxError::CannotStart {
                program: program.into_owned(),
                cause: io::Error::from_raw_os_error(errno),
            }),
        }
    }
}

impl Drop for HelperLease<'_> {
    fn drop(&mut self) {
        let Some(helper) = self.helper.take() else {
            return;
        };
        let renew = |work| work_folder::remove(work).and_then(|()| work_folder::create(work));
        let running = self.running;
        if !running && (work_folder::is_untouched(&helper.work) || renew(&helper.work).is_ok()) {
            lock(&self.sandbox.idle).push(helper);
        } else {
            // The helper is in an unknown state. Dropping the helper kills any program that it is
            // running.
            let pid = helper.process.id();
            debug!(pid, running, "discarded a helper process");
        }
    }
}
