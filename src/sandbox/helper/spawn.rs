//! Starts one program, with its limits set between the fork and the `exec`.

use super::run_as;
use crate::sandbox::{Isolation, MAX_OPEN_FILES, MAX_TASKS, SandboxJob};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use std::convert::Infallible;
use std::ffi::{CString, OsStr, OsString, c_char};
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Everything that the forked child needs, prepared in advance so that it touches little memory.
pub struct SpawnPlan<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    /// The strings that `argv` and `env` point into.
    _strings: [Vec<CString>; 2],
    folder: Option<CString>,
    pub stdio: &'a [OwnedFd; 3],
    limits: Vec<(Resource, Rlimit)>,
    isolation: Isolation,
}

fn c_strings(words: &[OsString]) -> io::Result<Vec<CString>> {
    let converted = words.iter().map(|word| CString::new(word.as_bytes()));
    Ok(converted.collect::<Result<_, _>>()?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([std::ptr::null()]).collect()
}

/// Returns the program's environment. A confined program gets only the job's variables. Any other
/// program also gets the helper's variables.
fn environment(job: &SandboxJob, isolation: Isolation) -> Vec<OsString> {
    if isolation.is_confined() {
        return job.env.clone();
    }
    let inherited = std::env::vars_os().filter_map(|(mut entry, value)| {
        entry.push("=");
        let sets_it = |added: &OsString| added.as_bytes().starts_with(entry.as_bytes());
        (!job.env.iter().any(sets_it)).then(|| [entry, value].join(OsStr::new("")))
    });
    inherited.chain(job.env.iter().cloned()).collect()
}

/// Returns the rlimits to set in the child. None is higher than the helper's hard limit.
fn limits(job: &SandboxJob, isolation: Isolation) -> Vec<(Resource, Rlimit)> {
    let bounds = job.limits;
    let mut limits = vec![(Resource::Stack, bounds.stack_bytes), (Resource::Core, 0)];
    if isolation.account().is_some() {
        limits.push((Resource::Nproc, MAX_TASKS as u64));
    }
    if isolation.is_confined() {
        limits.push((Resource::Fsize, bounds.disk_bytes + 1));
        limits.push((Resource::Nofile, MAX_OPEN_FILES));
    }
    let fixed = |(resource, wanted): (Resource, u64)| {
        let granted = getrlimit(resource).maximum;
        let current = Some(wanted.min(granted.unwrap_or(u64::MAX)));
        let may_raise = resource == Resource::Stack && !bounds.is_stack_fixed;
        let maximum = if may_raise { granted } else { current };
        (resource, Rlimit { current, maximum })
    };
    limits.into_iter().map(fixed).collect()
}

impl<'a> SpawnPlan<'a> {
    pub fn new(
        job: &SandboxJob,
        stdio: &'a [OwnedFd; 3],
        work: &Path,
        isolation: Isolation,
    ) -> io::Result<Self> {
        let argv = c_strings(&job.argv)?;
        let env = c_strings(&environment(job, isolation))?;
        let folder = (job.in_work_folder).then(|| CString::new(work.as_os_str().as_bytes()));
        Ok(Self {
            argv: pointers(&argv),
            env: pointers(&env),
            _strings: [argv, env],
            folder: folder.transpose()?,
            stdio,
            limits: limits(job, isolation),
            isolation,
        })
    }

    /// Forks and executes the program. The child first calls `enter` to set up its streams, its
    /// process group and its confinement. If the child fails, its errno is returned.
    pub fn start(
        &self,
        fork: impl FnOnce() -> io::Result<i32>,
        enter: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Pid> {
        let (mut failure, mut report) = io::pipe()?;
        let Some(pid) = Pid::from_raw(fork()?) else {
            let Err(error) = enter().and_then(|()| self.exec());
            let _ = report.write(&[error.raw_os_error().unwrap_or(libc::EINVAL) as u8]);
            // SAFETY: ending the process at once is always sound.
            unsafe { libc::_exit(127) }
        };
        drop(report);
        let mut errno = [0];
        match failure.read_exact(&mut errno) {
            Ok(()) => Err(io::Error::from_raw_os_error(errno[0].into())),
            Err(_) => Ok(pid),
        }
    }

    /// Switches to the `--run-as` user, if there is one.
    pub fn become_user(&self) -> io::Result<()> {
        (self.isolation.account()).map_or(Ok(()), run_as::become_user)
    }

    fn exec(&self) -> io::Result<Infallible> {
        if let Some(folder) = &self.folder {
            rustix::process::chdir(folder.as_c_str())?;
        }
        for &(resource, limit) in &self.limits {
            setrlimit(resource, limit)?;
        }
        // SAFETY: both lists end in a null pointer, and point into strings that `self` owns.
        unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr()) };
        Err(io::Error::last_os_error())
    }
}
