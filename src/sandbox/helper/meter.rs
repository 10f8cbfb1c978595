//! Adds up what a tree of processes uses, and says when that passes a bound.

use super::backend::Conduct;
use super::clock::Clock;
use crate::sandbox::channel::{Outcome, Peers};
use crate::sandbox::execution::{Disturbance, SENT_SIGNALS};
use crate::sandbox::tree::{self, Process};
use crate::sandbox::{Execution, Isolation, Job, ProcessExit, StopReason, work_folder};
use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

/// Up to this much beside the largest process, pages that are counted twice do not matter.
const SMALL_COMPANIONS: u64 = 8 << 20;
/// After this many wall limits of waiting, and at least this long, the run is given up.
const MAX_WALL_STRETCH: u32 = 50;
const MIN_PATIENCE: Duration = Duration::from_secs(120);

pub struct Meter<'a> {
    job: &'a Job,
    work: &'a Path,
    isolation: Isolation,
    /// Standard output, unless it is a pipe.
    output: Option<File>,
    clock: Clock,
    is_starved: bool,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    /// The kernel forgets the time of children whose parent ignores SIGCHLD; this does not.
    last_seen_cpu: HashMap<i32, Duration>,
    peak_memory: u64,
    previous_memory: u64,
    stack: u64,
}

impl<'a> Meter<'a> {
    pub fn start(
        job: &'a Job,
        work: &'a Path,
        isolation: Isolation,
        peers: Peers,
        output: Option<File>,
    ) -> Self {
        Self {
            job,
            work,
            isolation,
            output,
            clock: Clock::start(peers),
            is_starved: false,
            reaped_cpu: Duration::ZERO,
            sampled_cpu: Duration::ZERO,
            last_seen_cpu: HashMap::new(),
            peak_memory: 0,
            previous_memory: 0,
            stack: 0,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.clock.elapsed()
    }

    pub fn add_reaped(&mut self, usage: &libc::rusage) {
        let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
        self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
        self.peak_memory = self.peak_memory.max(tree::peak_bytes(usage));
    }

    pub fn sample(&mut self, may_stop_itself: bool) -> Option<StopReason> {
        let processes = tree::descendants(rustix::process::getpid().as_raw_pid());
        let bounds = self.job.bounds;
        self.sample_cpu(&processes);
        self.sample_memory(&processes);
        if self.peak_memory > bounds.memory_bytes {
            self.stack = processes
                .iter()
                .map(Process::stack_bytes)
                .max()
                .unwrap_or(0);
            return Some(StopReason::Memory);
        }
        if self.sampled_cpu > bounds.cpu {
            return Some(StopReason::Cpu);
        }
        self.clock
            .sample(&processes, self.sampled_cpu, may_stop_itself);
        if self.clock.own_time(self.sampled_cpu) > bounds.wall {
            return Some(StopReason::Wall);
        }
        if self.elapsed() > (bounds.wall * MAX_WALL_STRETCH).max(MIN_PATIENCE) {
            self.is_starved = true;
            return Some(StopReason::Wall);
        }
        self.check_files(&processes)
    }

    /// Parents are read before their children, so a child that is reaped meanwhile may be missed
    /// but is never counted twice.
    fn sample_cpu(&mut self, processes: &[Process]) {
        let mut living = self.reaped_cpu;
        for process in processes {
            let (own, waited_for) = process.cpu();
            living += own + waited_for;
            let seen = self.last_seen_cpu.entry(process.pid).or_default();
            *seen = own.max(*seen);
        }
        let ever_seen = self.last_seen_cpu.values().sum();
        self.sampled_cpu = self.sampled_cpu.max(living).max(ever_seen);
    }

    fn sample_memory(&mut self, processes: &[Process]) {
        let resident: Vec<u64> = processes.iter().map(Process::resident_bytes).collect();
        let largest = resident.iter().copied().max().unwrap_or(0);
        let mut total: u64 = resident.iter().sum();
        if total > self.peak_memory && total - largest > SMALL_COMPANIONS {
            total = processes.iter().map(Process::proportional_bytes).sum();
        }
        // Between `vfork` and `exec` two processes show the same memory, so a sum must last.
        let lasting = total.min(std::mem::replace(&mut self.previous_memory, total));
        self.peak_memory = self.peak_memory.max(largest).max(lasting);
    }

    /// Of standard output, or of the file that stands for it if that is larger.
    fn output_bytes(&self) -> u64 {
        let named = self
            .job
            .output_file
            .iter()
            .map(|name| fs::symlink_metadata(self.work.join(name)));
        let files = named
            .chain(self.output.iter().map(File::metadata))
            .flatten();
        files.map(|file| file.len()).max().unwrap_or(0)
    }

    fn check_files(&self, processes: &[Process]) -> Option<StopReason> {
        let bounds = self.job.bounds;
        if self.output_bytes() > bounds.output_bytes {
            return Some(StopReason::Output);
        }
        if !self.isolation.is_confined() {
            return None;
        }
        let mut deleted = HashMap::new();
        for process in processes {
            process.deleted_files(fs::metadata(self.work).ok()?.dev(), &mut deleted);
        }
        let used = work_folder::size(self.work).map(|size| size + deleted.values().sum::<u64>());
        used.is_none_or(|used| used > bounds.disk_bytes)
            .then_some(StopReason::Disk)
    }

    /// `conduct` is known only of an isolated program.
    pub fn finish(
        self,
        exit: ProcessExit,
        stop: Option<StopReason>,
        wall: Duration,
        conduct: Option<&Conduct>,
    ) -> Outcome {
        let file_too_large = (self.isolation.is_confined()
            && exit == ProcessExit::Signal(libc::SIGXFSZ))
        .then_some(StopReason::Disk);
        let cpu = self.reaped_cpu.max(self.sampled_cpu);
        let execution = Execution {
            exit,
            stop: stop.or_else(|| self.check_files(&[])).or(file_too_large),
            cpu,
            wall,
            memory_bytes: self.peak_memory,
            stack_bytes: self.stack,
            waited: wall.saturating_sub(self.clock.own_time(cpu)),
            last_sleep: self.clock.last_sleep(),
            may_have_been_paused: conduct.is_none() && self.clock.counted_a_stop(),
            output_bytes: self.output_bytes(),
            may_have_forked: conduct.is_none_or(|conduct| conduct.forked),
            signalled_itself: conduct.is_some_and(|conduct| conduct.sent_any(&SENT_SIGNALS)),
            closed_calls: conduct.map(|c| c.closed_calls.clone()).unwrap_or_default(),
        };
        let killing = execution.killing().filter(|_| conduct.is_some());
        match killing {
            _ if self.is_starved => Outcome::Disturbed(Disturbance::Starved),
            Some(killing) => Outcome::Disturbed(killing),
            _ if execution.stop.is_none() && work_folder::is_out_of_room(self.work) => {
                Outcome::Disturbed(Disturbance::DiskFull)
            }
            _ => Outcome::Finished(execution),
        }
    }
}
