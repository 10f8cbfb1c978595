//! Helpers that load the CPU and signal processes. They affect only processes that the test
//! started.

use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// Restricts a command and its children to one CPU core.
pub fn pin_to_one_core(command: &mut Command) -> &mut Command {
    let allowed = sched_getaffinity(None).unwrap();
    let mut one = CpuSet::new();
    one.set(
        (0..CpuSet::MAX_CPU)
            .find(|&core| allowed.is_set(core))
            .unwrap(),
    );
    // SAFETY: between fork and exec this makes one system call, on memory that it owns.
    unsafe { command.pre_exec(move || Ok(sched_setaffinity(None, &one)?)) }
}

/// Busy loops on the core that `pin_to_one_core` uses. They are killed when this value is dropped.
/// Otherwise they stop after 20 s of CPU time.
pub struct CpuLoad(Vec<Child>);

impl CpuLoad {
    pub fn start(loops: usize) -> Self {
        let start = |_| {
            let mut command = Command::new("sh");
            command.args(["-c", "ulimit -t 20; while :; do :; done"]);
            // SAFETY: between fork and exec this makes one system call. Each loop gets its own
            // session, because the scheduler may divide a core equally between sessions.
            unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
            pin_to_one_core(&mut command).spawn().unwrap()
        };
        Self((0..loops).map(start).collect())
    }
}

impl Drop for CpuLoad {
    fn drop(&mut self) {
        for child in &mut self.0 {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

fn children(parent: i32) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{parent}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let lists: String = lists.collect();
    lists
        .split_whitespace()
        .map(|pid| pid.parse().unwrap())
        .collect()
}

/// Returns the process ID and the name of every descendant of `harness`.
pub fn descendants(harness: &Child) -> Vec<(i32, String)> {
    let mut found = children(harness.id() as i32);
    let mut next = 0;
    while let Some(&parent) = found.get(next) {
        found.extend(children(parent));
        next += 1;
    }
    let name = |pid| fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
    found
        .into_iter()
        .map(|pid| (pid, name(pid).trim().into()))
        .collect()
}

/// Returns the process ID of the first descendant of `harness` that has this name.
pub fn find_descendant(harness: &Child, name: &str) -> Option<i32> {
    let mut all = descendants(harness).into_iter();
    all.find_map(|(pid, own_name)| (own_name == name).then_some(pid))
}

/// Sends a signal. Errors are ignored, because the process may have ended already.
pub fn send_signal(pid: i32, signal: Signal) {
    let _ = kill_process(Pid::from_raw(pid).unwrap(), signal);
}
