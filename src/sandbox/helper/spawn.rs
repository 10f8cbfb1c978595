//! Starts one program, with its limits set between the fork and the `exec`.

use super::{landlock, seccomp::Pass};
use crate::sandbox::{Job, MOST_OPEN_FILES};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit};
use std::ffi::{CString, OsStr, OsString, c_char};
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub struct Started {
    /// Also the process group of all that it starts.
    pub pid: Pid,
    pub pidfd: OwnedFd,
}

/// Everything that the child needs, prepared so that it touches little memory.
struct Plan<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: Option<CString>,
    stdio: &'a [OwnedFd; 3],
    limits: Vec<(Resource, Rlimit)>,
    ruleset: Option<RawFd>,
    pass: Pass,
}

fn c_strings(words: &[OsString]) -> io::Result<Vec<CString>> {
    let converted = words.iter().map(|word| CString::new(word.as_bytes()));
    Ok(converted.collect::<Result<_, _>>()?)
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    let pointers = strings.iter().map(|string| string.as_ptr());
    pointers.chain([std::ptr::null()]).collect()
}

/// The helper's own environment, which is empty under isolation, overlaid with the job's.
fn environment(job: &Job) -> Vec<OsString> {
    let inherited = std::env::vars_os().filter_map(|(mut entry, value)| {
        entry.push("=");
        let sets_it = |added: &OsString| added.as_bytes().starts_with(entry.as_bytes());
        (!job.env.iter().any(sets_it)).then(|| [entry, value].join(OsStr::new("")))
    });
    inherited.chain(job.env.iter().cloned()).collect()
}

fn limits(job: &Job, isolated: bool) -> Vec<(Resource, Rlimit)> {
    let bounds = job.bounds;
    let mut limits = vec![(Resource::Stack, bounds.stack_bytes), (Resource::Core, 0)];
    if isolated {
        limits.push((Resource::Fsize, bounds.disk_bytes + 1));
        limits.push((Resource::Nofile, MOST_OPEN_FILES));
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

pub fn spawn(
    job: &Job,
    stdio: &[OwnedFd; 3],
    work: &Path,
    ruleset: Option<RawFd>,
    pass: Pass,
) -> io::Result<Started> {
    let (argv, env) = (c_strings(&job.argv)?, c_strings(&environment(job))?);
    let folder = job
        .in_work_folder
        .then(|| CString::new(work.as_os_str().as_bytes()));
    let plan = Plan {
        argv: pointers(&argv),
        env: pointers(&env),
        folder: folder.transpose()?,
        stdio,
        limits: limits(job, ruleset.is_some()),
        ruleset,
        pass,
    };
    let (mut failure, mut report) = io::pipe()?;
    // Sharing our memory, as `vfork` does, would be quicker, but the program's peak would then
    // start from all of ours. A copy holds only the few pages that we have written.
    let flags = (libc::CLONE_VFORK | libc::SIGCHLD) as usize;
    // SAFETY: this is a `fork` of a process with one thread, and the child never returns.
    let forked = unsafe { pass.call(libc::SYS_clone, [flags, 0, 0])? };
    let Some(pid) = Pid::from_raw(forked as i32) else {
        let Err(error) = become_program(&plan);
        let _ = report.write(&[error.raw_os_error().unwrap_or(libc::EINVAL) as u8]);
        // SAFETY: ending the process at once is always sound.
        unsafe { libc::_exit(127) }
    };
    drop(report);
    let mut errno = [0];
    if failure.read_exact(&mut errno).is_ok() {
        return Err(io::Error::from_raw_os_error(errno[0].into()));
    }
    // SAFETY: the call takes only numbers, and returns a new descriptor that nothing else owns.
    let pidfd = unsafe {
        let fd = pass.call(libc::SYS_pidfd_open, [pid.as_raw_pid() as usize, 0, 0])?;
        OwnedFd::from_raw_fd(fd as RawFd)
    };
    Ok(Started { pid, pidfd })
}

fn become_program(plan: &Plan) -> io::Result<std::convert::Infallible> {
    let die_with_helper = [libc::PR_SET_PDEATHSIG, Signal::KILL.as_raw(), 0].map(|n| n as usize);
    // SAFETY: these calls take only numbers.
    unsafe {
        for (target, file) in plan.stdio.iter().enumerate() {
            plan.pass
                .call(libc::SYS_dup3, [file.as_raw_fd() as usize, target, 0])?;
        }
        plan.pass.call(libc::SYS_setpgid, [0; 3])?;
        plan.pass.call(libc::SYS_prctl, die_with_helper)?;
    }
    if let Some(folder) = &plan.folder {
        rustix::process::chdir(folder.as_c_str())?;
    }
    if let Some(ruleset) = plan.ruleset {
        landlock::enter(ruleset)?;
    }
    for &(resource, limit) in &plan.limits {
        setrlimit(resource, limit)?;
    }
    // SAFETY: both lists end in a null pointer, and point into strings that `spawn` keeps alive.
    unsafe { libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.env.as_ptr()) };
    Err(io::Error::last_os_error())
}
