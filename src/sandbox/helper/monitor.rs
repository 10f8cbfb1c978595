//! Measures the time, memory and disk space that a process tree uses, and detects when it exceeds a
//! limit.

use super::backend::SyscallLog;
use super::clock::WallTimeMeter;
use crate::sandbox::channel::{AwaitedProcesses, RunOutcome};
use crate::sandbox::execution::{EXTERNAL_SIGNALS, MachineInterference};
use crate::sandbox::tree::{self, Process};
use crate::sandbox::{
    Execution, Isolation, ProcessExit, ResourceLimits, SandboxJob, StopReason, work_folder,
};
use std::collections::HashMap;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

/// If all processes except the largest use at most this much memory in total, their resident sizes
/// are simply added. Shared pages are then counted twice, but the error is small.
const MAX_SMALL_PROCESS_BYTES: u64 = 8 << 20;
/// A run that gets too little CPU is abandoned when its elapsed time exceeds both this multiple of
/// its wall time limit and `MIN_STARVATION_TIME`.
const STARVATION_FACTOR: u32 = 50;
const MIN_STARVATION_TIME: Duration = Duration::from_secs(120);

/// The resource usage of one run so far.
pub struct ResourceMonitor<'a> {
    job: &'a SandboxJob,
    /// The job's limits, with the time limits of the current step. Most runs have only one step.
    limits: ResourceLimits,
    /// The CPU time that was used before the current step.
    earlier_cpu: Duration,
    work: &'a Path,
    isolation: Isolation,
    /// The program's standard output, or `None` if that is a pipe.
    output: Option<File>,
    clock: WallTimeMeter,
    is_starved: bool,
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    /// The CPU time last seen for each process. The kernel forgets the time of children whose
    /// parent ignores SIGCHLD, so it is kept here.
    last_seen_cpu: HashMap<i32, Duration>,
    peak_memory: u64,
    previous_memory: u64,
    stack: u64,
}

impl<'a> ResourceMonitor<'a> {
    pub fn start(
        job: &'a SandboxJob,
        work: &'a Path,
        isolation: Isolation,
        peers: AwaitedProcesses,
        output: Option<File>,
    ) -> Self {
        Self {
            job,
            limits: job.limits,
            earlier_cpu: Duration::ZERO,
            work,
            isolation,
            output,
            clock: WallTimeMeter::start(peers),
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

    /// Measures the running program. Returns a reason to stop it if it has exceeded a limit.
    pub fn sample(&mut self, may_stop_itself: bool) -> Option<StopReason> {
        let processes = tree::descendants(rustix::process::getpid().as_raw_pid());
        let bounds = self.limits;
        self.sample_cpu(&processes);
        let cpu = self.sampled_cpu - self.earlier_cpu;
        self.sample_memory(&processes);
        if self.peak_memory > bounds.memory_bytes {
            let stacks = processes.iter().map(Process::stack_bytes);
            self.stack = stacks.max().unwrap_or(0);
            return Some(StopReason::Memory);
        }
        if cpu > bounds.cpu {
            return Some(StopReason::Cpu);
        }
        self.clock.sample(&processes, cpu, may_stop_itself);
        if self.clock.counted_time(cpu) > bounds.wall {
            return Some(StopReason::Wall);
        }
        if self.elapsed() > (bounds.wall * STARVATION_FACTOR).max(MIN_STARVATION_TIME) {
            self.is_starved = true;
            return Some(StopReason::Wall);
        }
        self.check_files(&processes)
    }

    /// Returns what the program has used in its current step, and starts counting its time again
    /// from zero, under new limits.
    pub fn next_step(&mut self, cpu_limit: Duration, wall_limit: Duration) -> Execution {
        let processes = tree::descendants(rustix::process::getpid().as_raw_pid());
        self.sample_cpu(&processes);
        self.sample_memory(&processes);
        let (cpu, wall) = (self.sampled_cpu - self.earlier_cpu, self.elapsed());
        let step = Execution {
            cpu,
            wall,
            memory_bytes: self.peak_memory,
            waited: wall.saturating_sub(self.clock.counted_time(cpu)),
            may_have_forked: true,
            ..Execution::default()
        };
        (self.limits.cpu, self.limits.wall) = (cpu_limit, wall_limit);
        self.earlier_cpu = self.sampled_cpu;
        self.clock.restart();
        step
    }

    /// Updates the CPU time. Parents are read before their children, so a child that is reaped
    /// meanwhile may be missed but is never counted twice.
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
        if total > self.peak_memory && total - largest > MAX_SMALL_PROCESS_BYTES {
            total = processes.iter().map(Process::proportional_bytes).sum();
        }
        // Between `vfork` and `exec`, two processes report the same memory. So a total is used only
        // if two consecutive samples both reach it.
        let lasting = total.min(std::mem::replace(&mut self.previous_memory, total));
        self.peak_memory = self.peak_memory.max(largest).max(lasting);
    }

    /// Returns the size of standard output, or of the job's output file if that is larger.
    fn output_bytes(&self) -> u64 {
        let in_work_folder = |name| fs::symlink_metadata(self.work.join(name));
        let named = self.job.output_file.iter().map(in_work_folder);
        let files = named.chain(self.output.iter().map(File::metadata));
        files.flatten().map(|file| file.len()).max().unwrap_or(0)
    }

    /// Checks the output limit and, for a confined program, the disk limit.
    fn check_files(&self, processes: &[Process]) -> Option<StopReason> {
        let bounds = self.job.limits;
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

    /// Builds the outcome of the run. `syscall_log` is `None` unless the program was in the
    /// sandbox.
    pub fn finish(
        self,
        exit: ProcessExit,
        stop: Option<StopReason>,
        wall: Duration,
        syscall_log: Option<&SyscallLog>,
    ) -> RunOutcome {
        let file_too_large = (self.isolation.is_confined()
            && exit == ProcessExit::Signal(libc::SIGXFSZ))
        .then_some(StopReason::Disk);
        let cpu = self.reaped_cpu.max(self.sampled_cpu) - self.earlier_cpu;
        let execution = Execution {
            exit,
            stop: stop.or_else(|| self.check_files(&[])).or(file_too_large),
            cpu,
            wall,
            memory_bytes: self.peak_memory,
            stack_bytes: self.stack,
            waited: wall.saturating_sub(self.clock.counted_time(cpu)),
            last_sleep: self.clock.last_sleep,
            may_have_been_paused: syscall_log.is_none() && self.clock.counted_suspension,
            output_bytes: self.output_bytes(),
            may_have_forked: syscall_log.is_none_or(|log| log.forked),
            signalled_itself: syscall_log.is_some_and(|log| log.sent_any(&EXTERNAL_SIGNALS)),
            refused_syscalls: syscall_log
                .map(|log| log.refused_calls.clone())
                .unwrap_or_default(),
        };
        match execution.external_kill().filter(|_| syscall_log.is_some()) {
            _ if self.is_starved => RunOutcome::Interference(MachineInterference::Starved),
            Some(kill) => RunOutcome::Interference(kill),
            _ if execution.stop.is_none() && work_folder::is_disk_full(self.work) => {
                RunOutcome::Interference(MachineInterference::DiskFull)
            }
            _ => RunOutcome::Finished(execution),
        }
    }
}
