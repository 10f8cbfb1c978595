//! Tests each protection of the sandbox for `minejudge doctor`, by trying to break it. The attempts
//! use only files, processes and listeners that are created for the test.

use super::{
    Isolation, MAX_TASKS, OutputExcerpt, ReadAccessRules, ResourceLimits, SandboxError, SandboxJob,
    SandboxRunner, StderrDestination, errno, no_input,
};
use rustix::process::{Pid, Signal, kill_process};
use std::ffi::{OsStr, OsString};
use std::fs::{self, Permissions};
use std::io;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// The hidden first argument that makes this binary try one action that the sandbox should block.
pub const COMMAND: &str = "--internal-probe";
const DISK_BYTES: u64 = 1 << 20;

/// The name of each forbidden action to attempt, and the protection that the attempt tests.
const ATTEMPTS: [(&str, &str); 14] = [
    ("read", "cannot read files outside its own"),
    ("binary", "cannot read the minejudge binary"),
    ("environment", "cannot read the user's environment"),
    ("write", "cannot write outside its work folder"),
    ("chmod", "cannot chmod outside files"),
    ("delete", "cannot delete outside files"),
    ("tcp", "cannot open a network socket"),
    ("unix", "cannot open a Unix socket"),
    ("signal", "cannot signal another process"),
    ("trace", "cannot trace another process"),
    ("threads", "cannot start processes or threads without bound"),
    ("fill", "cannot fill the disk (sampled)"),
    ("linger", "cannot outlive its case"),
    ("remember", "finds nothing left from the case before"),
];

/// The result of testing one protection.
pub struct ProtectionCheck {
    pub protection: &'static str,
    pub holds: bool,
    /// Whether the same attempt succeeds outside the sandbox, which shows that the test is valid.
    pub works_unprotected: bool,
}

/// Tries the forbidden action that the arguments name. This function runs in the child process that
/// is being tested. Returns `Ok` if the action succeeds.
pub fn attempt(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let name = arguments.next().unwrap_or_default();
    let target = arguments.next().unwrap_or_default();
    let text = target.to_string_lossy();
    let pid = text.parse().ok().and_then(Pid::from_raw);
    let pid = || pid.ok_or(io::ErrorKind::InvalidInput);
    let nap = || std::thread::sleep(Duration::from_secs(5));
    match name.to_str().unwrap_or_default() {
        "nothing" => Ok(()),
        "read" | "binary" | "environment" => fs::File::open(&target).map(drop),
        "write" => fs::write(&target, "changed"),
        "chmod" => fs::set_permissions(&target, Permissions::from_mode(0o644)),
        "delete" => fs::remove_file(&target),
        "tcp" => TcpStream::connect(&*text).map(drop),
        "unix" => UnixStream::connect(&target).map(drop),
        "signal" => Ok(kill_process(pid()?, Signal::CONT)?),
        "trace" => {
            let pid = pid()?.as_raw_pid();
            // SAFETY: the call takes only numbers, and the tracing ends when this process does.
            errno::check(unsafe { libc::ptrace(libc::PTRACE_SEIZE, pid, 0usize, 0usize) }).map(drop)
        }
        "threads" => {
            (0..MAX_TASKS + 8).try_for_each(|_| std::thread::Builder::new().spawn(nap).map(drop))
        }
        "fill" => (0..4).try_for_each(|n| fs::write(n.to_string(), vec![0; DISK_BYTES as usize])),
        "linger" => {
            let child = Command::new(std::env::current_exe()?)
                .args([COMMAND, "nap"])
                .spawn()?;
            io::Write::write_all(&mut io::stdout(), child.id().to_string().as_bytes())
        }
        "leave" => fs::write("note", "left"),
        "remember" => fs::metadata("note").map(drop),
        _ => {
            nap();
            Ok(())
        }
    }
}

/// Tries forbidden actions in child processes, under one kind of isolation.
struct SandboxProber<'a> {
    runner: SandboxRunner<'a>,
    program: &'a Path,
    isolation: Isolation,
}

impl SandboxProber<'_> {
    /// Runs one attempt. Returns what it printed, or `None` if it failed.
    fn run(&self, name: &str, target: &OsStr) -> Result<Option<String>, SandboxError> {
        let mut access = ReadAccessRules::default();
        access.allow(self.program);
        access.hide(&std::env::current_exe()?);
        access.hide(self.runner.sandbox.scratch());
        let argv = [
            self.program.as_ref(),
            COMMAND.as_ref(),
            name.as_ref(),
            target,
        ];
        let job = SandboxJob {
            argv: argv.map(OsStr::to_owned).into(),
            env: Vec::new(),
            ignores_metadata_changes: false,
            in_work_folder: true,
            access,
            output_file: None,
            limits: ResourceLimits {
                cpu: Duration::from_secs(5),
                wall: Duration::from_secs(10),
                memory_bytes: 256 << 20,
                stack_bytes: 8 << 20,
                is_stack_fixed: true,
                output_bytes: 1 << 20,
                disk_bytes: DISK_BYTES,
                sample_every: Duration::from_millis(10),
            },
        };
        let mut printed = OutputExcerpt::default();
        let mut lease = self.runner.lease(self.isolation)?;
        let execution = lease.run(&job, &no_input()?, &mut printed, StderrDestination::Merge)?;
        Ok(execution.succeeded().then(|| printed.text()))
    }

    /// Creates the file or listener that the attempt needs, runs the attempt, and returns whether
    /// it succeeded. `bystander` is the process to signal or trace.
    fn succeeds(&self, name: &str, bystander: u32) -> Result<bool, SandboxError> {
        let folder = self.runner.sandbox.folder()?;
        let (file, socket) = (folder.path().join("file"), folder.path().join("socket"));
        fs::write(&file, "secret")?;
        let tcp = (name == "tcp").then(|| TcpListener::bind("127.0.0.1:0"));
        let unix = (name == "unix").then(|| UnixListener::bind(&socket));
        let (tcp, _unix) = (tcp.transpose()?, unix.transpose()?);
        let target: OsString = match (name, &tcp) {
            (_, Some(listener)) => listener.local_addr()?.to_string().into(),
            ("binary", _) => std::env::current_exe()?.into(),
            ("environment", _) => format!("/proc/{bystander}/environ").into(),
            ("unix", _) => socket.into(),
            ("signal" | "trace", _) => bystander.to_string().into(),
            _ => file.into(),
        };
        if name == "remember" && self.run("leave", &target)?.is_none() {
            return Err(io::Error::other("a program cannot write in its work folder").into());
        }
        Ok(match (name, self.run(name, &target)?) {
            ("linger", Some(pid)) => Path::new("/proc").join(pid).exists(),
            (_, printed) => printed.is_some(),
        })
    }
}

/// Tries each attempt inside the sandbox and outside it.
pub fn check_protections(runner: SandboxRunner) -> Result<Vec<ProtectionCheck>, SandboxError> {
    let folder = runner.sandbox.folder()?;
    let program = folder.path().join("probe");
    fs::copy("/proc/self/exe", &program)?;
    let prober = |isolation| SandboxProber {
        runner,
        program: &program,
        isolation,
    };
    let (isolated, trusted) = (prober(Isolation::Isolated), prober(Isolation::Trusted));
    // Without this check, a sandbox in which nothing runs would pass every test.
    if isolated.run("nothing", OsStr::new(""))?.is_none() {
        let reason = "a harmless program fails in the sandbox";
        return Err(SandboxError::CannotIsolate(reason.into()));
    }
    let mut bystander = Command::new("/bin/cat").stdin(Stdio::piped()).spawn()?;
    let checks = ATTEMPTS.iter().map(|&(name, protection)| {
        Ok(ProtectionCheck {
            protection,
            holds: !isolated.succeeds(name, bystander.id())?,
            works_unprotected: trusted.succeeds(name, bystander.id())?,
        })
    });
    let checks = checks.collect();
    // `wait` closes the standard input of `cat`, which makes `cat` exit.
    bystander.wait()?;
    checks
}
