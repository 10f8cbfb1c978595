//! Ways to trouble one run of minejudge. Each is aimed only at processes that the test started.

use rustix::process::{Pid, Signal, kill_process};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

/// Keeps a command, and all that it starts, to one core.
pub fn on_one_core(command: &mut Command) -> &mut Command {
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

/// Busy loops on that core. They end when this is dropped, and at the latest after 20 s of CPU time.
pub struct Load(Vec<Child>);

impl Load {
    pub fn of(loops: usize) -> Self {
        let start = |_| {
            let mut command = Command::new("sh");
            command.args(["-c", "ulimit -t 20; while :; do :; done"]);
            // SAFETY: this is one system call. The scheduler may share a core by session.
            unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
            on_one_core(&mut command).spawn().unwrap()
        };
        Self((0..loops).map(start).collect())
    }
}

impl Drop for Load {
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

/// What the harness has started, at any depth, each with its name.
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

pub fn named(harness: &Child, name: &str) -> Option<i32> {
    let mut all = descendants(harness).into_iter();
    all.find_map(|(pid, own)| (own == name).then_some(pid))
}

/// It may have ended meanwhile.
pub fn send(pid: i32, signal: Signal) {
    let _ = kill_process(Pid::from_raw(pid).unwrap(), signal);
}
