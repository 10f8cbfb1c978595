//! Measures the time that counts against the wall limit. This leaves out the time that a program
//! spent waiting for a core or for the harness.
//!
//! The counted time is the program's CPU time plus the time that it slept. Each sample decides
//! whether the time since the previous sample was sleep. It was sleep only if no thread was
//! runnable, and nothing that the program may be waiting for was delayed. The kernel's own count of
//! waiting time is not used, because it is lost when a thread ends.

use crate::sandbox::channel::AwaitedProcesses;
use crate::sandbox::tree::{self, Process, ThreadState};
use std::time::{Duration, Instant};

/// A longer gap between samples means that the helper, or the whole machine, was suspended. Only
/// this much of such a gap counts as sleep.
const MAX_SAMPLE_GAP: Duration = Duration::from_millis(250);

/// Measures how much of one run's elapsed time counts against the wall time limit.
pub struct WallTimeMeter {
    peers: AwaitedProcesses,
    started: Instant,
    last_sample: Instant,
    last_cpu: Duration,
    asleep: Duration,
    /// How long the program has slept since its CPU time last grew.
    pub last_sleep: Duration,
    /// Whether the counted time includes time in which a signal had suspended the program.
    pub counted_suspension: bool,
    /// In an interactive run, the CPU time of the other program. It counts against this program's
    /// wall time limit, as it does on other judges.
    partner_cpu: Duration,
}

impl WallTimeMeter {
    pub fn start(peers: AwaitedProcesses) -> Self {
        let now = Instant::now();
        Self {
            peers,
            started: now,
            last_sample: now,
            last_cpu: Duration::ZERO,
            asleep: Duration::ZERO,
            last_sleep: Duration::ZERO,
            counted_suspension: false,
            partner_cpu: Duration::ZERO,
        }
    }

    pub fn restart(&mut self) {
        *self = Self::start(self.peers);
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Returns the time that counts against the wall limit, given the program's CPU time.
    pub fn counted_time(&self, cpu: Duration) -> Duration {
        (cpu + self.partner_cpu + self.asleep).min(self.elapsed())
    }

    /// Decides whether the program slept since the previous sample. Time in which a signal
    /// suspended the program counts as sleep only if `may_stop_itself` is true.
    pub fn sample(&mut self, processes: &[Process], cpu: Duration, may_stop_itself: bool) {
        let gap = std::mem::replace(&mut self.last_sample, Instant::now()).elapsed();
        let partner_helper = self.peers.partner;
        let partners = partner_helper.map(tree::descendants).unwrap_or_default();
        let partner_cpu = partners.iter().map(Process::cpu).map(|(a, b)| a + b).sum();
        self.partner_cpu = self.partner_cpu.max(partner_cpu);
        if std::mem::replace(&mut self.last_cpu, cpu) < cpu {
            self.last_sleep = Duration::ZERO;
            return;
        }
        let is_delayed = |state| match state {
            ThreadState::Runnable => true,
            ThreadState::Stopped => !may_stop_itself,
            ThreadState::Asleep | ThreadState::Other => false,
        };
        let harness = || tree::state_of(self.peers.harness_thread);
        let states: Vec<ThreadState> = processes.iter().flat_map(Process::states).collect();
        let is_asleep = !states.iter().copied().any(is_delayed)
            && !(partners.iter().flat_map(Process::states))
                .any(|state| state == ThreadState::Runnable)
            && !matches!(harness(), ThreadState::Runnable | ThreadState::Stopped);
        if is_asleep {
            self.asleep += gap.min(MAX_SAMPLE_GAP);
            self.counted_suspension |= states.contains(&ThreadState::Stopped);
        }
        // Waiting for the disk counts against the wall time limit as sleep. It does not count in
        // `last_sleep`, because the machine causes the delay.
        if states.contains(&ThreadState::Other) {
            self.last_sleep = Duration::ZERO;
        } else if is_asleep {
            self.last_sleep += gap.min(MAX_SAMPLE_GAP);
        }
    }
}
