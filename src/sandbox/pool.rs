//! Keeps helpers alive between runs and lends each to one worker at a time.

use super::channel::{Channel, Outcome, Peers, Reply, Request};
use super::impersonate::Claim;
use super::{CancelToken, Execution, Isolation, Job, SandboxError, Supervisor, UserAccount};
use super::{grant, helper, own_binary, tree, work_folder};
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

pub struct Sandbox {
    idle: Mutex<Vec<Helper>>,
    started: AtomicUsize,
    /// Shared by the runs that go on together, and held by one that must run alone.
    pub(super) cores: RwLock<()>,
    /// Held while a program runs as the other user, whose programs could reach each other.
    turn: Mutex<()>,
    claim: Option<Claim>,
    scratch: PathBuf,
    /// It holds all our files. Declared last, so that it is removed after the helpers have gone.
    top: TempDir,
}

pub(super) struct Helper {
    isolation: Isolation,
    process: Child,
    pub channel: Channel,
    pub work: PathBuf,
}

impl Sandbox {
    pub fn new() -> io::Result<Self> {
        grant::lift_soft_limits();
        // Each worker holds about ten descriptors, and the usual limit is 1,024.
        let mut files = getrlimit(Resource::Nofile);
        files.current = files
            .current
            .map(|now| now.max(files.maximum.unwrap_or(u64::MAX).min(4096)));
        setrlimit(Resource::Nofile, files)?;
        let top = tempfile::Builder::new()
            .prefix("minejudge-")
            .permissions(std::fs::Permissions::from_mode(0o700))
            .tempdir_in(std::env::temp_dir().canonicalize()?)?;
        Ok(Self {
            idle: Mutex::default(),
            started: AtomicUsize::new(0),
            cores: RwLock::default(),
            turn: Mutex::default(),
            claim: None,
            scratch: top.path().to_owned(),
            top,
        })
    }

    /// Lets programs run as this user, who may then pass through to the folders that it is lent.
    /// It comes before any file is made.
    pub fn admit(&mut self, account: UserAccount) -> Result<(), SandboxError> {
        let top = self.top.path();
        self.scratch = top.join("private");
        work_folder::create(&self.scratch)?;
        std::fs::set_permissions(top, std::fs::Permissions::from_mode(0o711))?;
        self.claim = Some(account.claim(top).map_err(SandboxError::CannotRunAs)?);
        Ok(())
    }

    /// A private folder for all temporary files. It goes when this process does, even if killed.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// A new empty folder that a job can be allowed to read. It goes when it is dropped.
    pub fn folder(&self) -> io::Result<TempDir> {
        let private = std::fs::Permissions::from_mode(0o700);
        tempfile::Builder::new()
            .permissions(private)
            .tempdir_in(&self.top)
    }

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
            turn: None,
            sandbox: self,
            token,
        })
    }

    fn start_helper(&self, isolation: Isolation) -> Result<Helper, SandboxError> {
        if let (Isolation::Isolated, Some(obstacle)) = (isolation, Supervisor::obstacle()) {
            return Err(SandboxError::CannotIsolate(helper::why_no_sandbox(
                obstacle,
            )));
        }
        // It notes what the user owns already, which must not be a running program's.
        let _turn = isolation.account().map(|_| lock(&self.turn));
        let number = self.started.fetch_add(1, Ordering::Relaxed);
        let work = self.top.path().join(format!("work{number}"));
        work_folder::create(&work)?;
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(own_binary());
        command.arg0("minejudge").arg(helper::COMMAND).arg(&work);
        if isolation.is_confined() {
            command.env_clear();
        }
        Supervisor::pass_on(&mut command);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null());

        let process = command.stderr(Stdio::null()).spawn()?;
        drop(command);
        let helper = Helper {
            isolation,
            process,
            channel: Channel(ours),
            work,
        };
        helper.channel.send(&isolation, &[])?;
        match (helper.channel.receive::<Reply<()>>()?.0, isolation) {
            (Ok(()), _) => Ok(helper),
            (Err(reason), Isolation::Isolated) => Err(SandboxError::CannotIsolate(reason)),
            (Err(reason), _) => Err(io::Error::other(reason).into()),
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        let _ = self.channel.send(&<Request>::Quit, &[]);
        let _ = self.process.wait();
        let _ = work_folder::remove(&self.work);
    }
}

/// The use of one helper and its empty work folder, for one run.
pub struct HelperLease<'a> {
    /// Present until the lease ends.
    helper: Option<Helper>,
    running: bool,
    turn: Option<MutexGuard<'a, ()>>,
    sandbox: &'a Sandbox,
    pub(super) token: &'a CancelToken,
}

impl HelperLease<'_> {
    fn helper(&self) -> &Helper {
        self.helper
            .as_ref()
            .expect("only the end of the lease takes the helper")
    }

    /// The helper then leaves the pool for good.
    pub(super) fn into_helper(mut self) -> Helper {
        self.helper
            .take()
            .expect("only the end of the lease takes the helper")
    }

    pub fn work_folder(&self) -> &Path {
        &self.helper().work
    }

    /// What the caller has put into the work folder does not count against the program.
    pub fn allow_for_contents(&self, job: &mut Job) {
        job.bounds.disk_bytes += work_folder::size(self.work_folder()).unwrap_or(0);
    }

    pub(super) fn channel(&self) -> &Channel {
        &self.helper().channel
    }

    pub(super) fn helper_pid(&self) -> i32 {
        self.helper().process.id() as i32
    }

    /// Programs of the other user run one at a time. The turn lasts until the run has finished.
    pub(super) fn wait_for_turn(&mut self) {
        if self.turn.is_none() && self.helper().isolation.account().is_some() {
            self.turn = Some(lock(&self.sandbox.turn));
        }
    }

    pub(super) fn start(
        &mut self,
        job: &Job,
        partner: Option<i32>,
        stdio: [BorrowedFd; 3],
    ) -> io::Result<()> {
        self.wait_for_turn();
        self.running = true;
        let peers = Peers {
            harness_thread: tree::current_thread(),
            partner,
        };
        self.channel().send(&Request::Run(job, peers), &stdio)
    }

    pub(super) fn cancel(&self) -> io::Result<()> {
        self.channel().send(&<Request>::Cancel, &[])
    }

    /// Waits until the program and all that it started are gone.
    pub(super) fn finish(&mut self, job: &Job) -> Result<Execution, SandboxError> {
        let (reply, _) = self.channel().receive::<Reply<Outcome>>()?;
        let outcome = reply.map_err(io::Error::other)?;
        (self.running, self.turn) = (false, None);
        match outcome {
            Outcome::Finished(execution) => Ok(execution),
            Outcome::Disturbed(cause) => Err(SandboxError::Disturbed(cause)),
            Outcome::NotStarted { errno } => Err(SandboxError::CannotStart {
                program: job.argv[0].to_string_lossy().into_owned(),
                cause: io::Error::from_raw_os_error(errno),
            }),
        }
    }
}

impl Drop for HelperLease<'_> {
    fn drop(&mut self) {
        // A helper in an unknown state is dropped, which kills what it runs.
        let (Some(helper), false) = (self.helper.take(), self.running) else {
            return;
        };
        let renew = |work| work_folder::remove(work).and_then(|()| work_folder::create(work));
        if work_folder::is_untouched(&helper.work) || renew(&helper.work).is_ok() {
            lock(&self.sandbox.idle).push(helper);
        }
    }
}
