//! Reads the state of processes on Linux, from `/proc`.

use super::ThreadState;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

pub struct Process {
    pub pid: i32,
    threads: Vec<i32>,
}

/// Reads a `/proc` file, or returns an empty string on failure. `fs::read_to_string` is not used,
/// because it makes extra system calls to get the file's size, which `/proc` does not report.
fn read(path: String) -> String {
    let mut bytes = Vec::with_capacity(2048);
    if let Ok(file) = File::open(path) {
        let _ = file.take(1 << 20).read_to_end(&mut bytes);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn numbered_entries(folder: String) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// Returns the children of a single-threaded process.
pub fn children(pid: i32) -> Vec<i32> {
    children_of_thread(pid, pid)
}

fn children_of_thread(pid: i32, thread: i32) -> Vec<i32> {
    let list = read(format!("/proc/{pid}/task/{thread}/children"));
    list.split(' ').filter_map(|pid| pid.parse().ok()).collect()
}

/// Finds the descendants through the `children` files in `/proc`. Not every kernel provides these
/// files.
pub fn descendants_from_child_lists(helper: i32) -> Vec<Process> {
    let mut pending = children(helper);
    let mut found = Vec::new();
    while let Some(pid) = pending.pop() {
        let process = Process::of(pid);
        for &thread in &process.threads {
            pending.extend(children_of_thread(pid, thread));
        }
        found.push(process);
    }
    found
}

pub fn all_processes() -> Vec<i32> {
    numbered_entries("/proc".into()).collect()
}

pub fn parent_of(pid: i32) -> Option<i32> {
    let stat = read(format!("/proc/{pid}/stat"));
    stat_fields(&stat).nth(1)?.parse().ok()
}

/// Returns a live process that `user` could signal, if there is one.
pub fn process_of_user(user: u32) -> Option<i32> {
    all_processes().into_iter().find(|&pid| {
        let status = read(format!("/proc/{pid}/status"));
        let users = status.lines().find_map(|line| line.strip_prefix("Uid:"));
        let has_ended = status.contains("\nState:\tZ") && Process::of(pid).thread_count() < 2;
        !has_ended
            && users.is_some_and(|all| all.split_whitespace().any(|id| id.parse() == Ok(user)))
    })
}

pub fn current_thread() -> i32 {
    rustix::thread::gettid().as_raw_pid()
}

/// Returns the machine's memory in bytes, or the container's limit if that is lower.
pub fn machine_memory() -> Option<u64> {
    let total = kib_field(&read("/proc/meminfo".into()), "MemTotal:")?;
    let limits = ["memory.max", "memory/memory.limit_in_bytes"];
    let limits = limits.map(|name| read(format!("/sys/fs/cgroup/{name}")).trim().parse());
    limits.into_iter().flatten().chain([total]).min()
}

/// Returns the peak resident memory in bytes. Linux reports it in KiB.
pub fn peak_bytes(usage: &libc::rusage) -> u64 {
    usage.ru_maxrss as u64 * 1024
}

/// Returns the fields of a `stat` file, starting with the state. The process name before them may
/// contain any character.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    let after_name = stat.rsplit_once(')').map_or("", |(_, rest)| rest);
    after_name.split_whitespace()
}

pub fn state_of(thread: i32) -> ThreadState {
    match stat_fields(&read(format!("/proc/{thread}/task/{thread}/stat"))).next() {
        Some("R") => ThreadState::Runnable,
        Some("S") => ThreadState::Asleep,
        Some("T") => ThreadState::Stopped,
        _ => ThreadState::Other,
    }
}

fn kib_field(text: &str, name: &str) -> Option<u64> {
    let line = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

impl Process {
    pub fn of(pid: i32) -> Self {
        let threads = numbered_entries(format!("/proc/{pid}/task")).collect();
        Self { pid, threads }
    }

    pub fn thread_count(&self) -> usize {
        self.threads.len()
    }

    /// Calls `look` with the `/proc` directory of each thread, and returns the first `Some` result.
    /// The memory and files of a process are visible only through a thread that has not exited.
    fn through_live_thread<T>(&self, look: impl Fn(String) -> Option<T>) -> Option<T> {
        let mut folders = self.threads.iter();
        folders.find_map(|thread| look(format!("/proc/{}/task/{thread}", self.pid)))
    }

    /// Returns the CPU time of the process, and that of the children that it has reaped.
    pub fn cpu(&self) -> (Duration, Duration) {
        let stat = read(format!("/proc/{}/stat", self.pid));
        let times = stat_fields(&stat).skip(11);
        let mut ticks = times.map(|n| n.parse().unwrap_or(0u64));
        let mut user_plus_system = || {
            let sum: u64 = ticks.by_ref().take(2).sum();
            Duration::from_millis(sum * 1000 / rustix::param::clock_ticks_per_second())
        };
        (user_plus_system(), user_plus_system())
    }

    pub fn resident_bytes(&self) -> u64 {
        let pages = self.through_live_thread(|folder| {
            let statm = read(folder + "/statm");
            statm.split(' ').nth(1)?.parse().ok().filter(|&n| n > 0)
        });
        pages.unwrap_or(0u64) * rustix::param::page_size() as u64
    }

    /// Returns the resident memory with each shared page divided among the processes that map it
    /// (PSS). This is slow to read.
    pub fn proportional_bytes(&self) -> u64 {
        self.through_live_thread(|folder| kib_field(&read(folder + "/smaps_rollup"), "Pss:"))
            .unwrap_or_else(|| self.resident_bytes())
    }

    pub fn stack_bytes(&self) -> u64 {
        kib_field(&read(format!("/proc/{}/status", self.pid)), "VmStk:").unwrap_or(0)
    }

    /// Returns the state of each thread.
    pub fn states(&self) -> impl Iterator<Item = ThreadState> {
        self.threads.iter().map(|&thread| state_of(thread))
    }

    /// Finds the deleted files on `device` that the process still has open, and stores their sizes
    /// in `sizes`, keyed by inode.
    pub fn deleted_files(&self, device: u64, sizes: &mut HashMap<u64, u64>) {
        let open = self.through_live_thread(|folder| {
            let numbers: Vec<i32> = numbered_entries(format!("{folder}/fd")).collect();
            (!numbers.is_empty()).then_some((folder, numbers))
        });
        let Some((folder, numbers)) = open else {
            return;
        };
        let files = numbers.iter();
        let files = files.filter_map(|fd| fs::metadata(format!("{folder}/fd/{fd}")).ok());
        let deleted = files.filter(|file| file.nlink() == 0 && file.dev() == device);
        sizes.extend(deleted.map(|file| (file.ino(), file.len())));
    }
}
