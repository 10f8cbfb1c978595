//! The time that counts against the wall limit: a program's own, without what it spent waiting for
//! a core or for the harness.
//!
//! That is its CPU time plus the time that it slept. Each sample says whether the time since the last
//! was sleep, which it was only if no thread could have run and nothing that it may be waiting for
//! was held up. The kernel's own count of waiting is lost when a thread ends, and this is not.

use crate::sandbox::channel::Peers;
use crate::sandbox::tree::{self, Process, State};
use std::time::{Duration, Instant};

/// After a longer gap between samples, the helper itself was stopped, and perhaps the machine.
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Clock {
    peers: Peers,
    started: Instant,
    last_sample: Instant,
    last_cpu: Duration,
    asleep: Duration,
    /// How long it has slept since its CPU time last grew.
    last_sleep: Duration,
    /// Whether time counted in which it was stopped.
    counted_a_stop: bool,
    /// What an interactor takes to answer is part of the dialogue, as on any judge.
    partner_cpu: Duration,
}

impl Clock {
    pub fn start(peers: Peers) -> Self {
        let now = Instant::now();
        Self {
            peers,
            started: now,
            last_sample: now,
            last_cpu: Duration::ZERO,
            asleep: Duration::ZERO,
            last_sleep: Duration::ZERO,
            counted_a_stop: false,
            partner_cpu: Duration::ZERO,
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn own_time(&self, cpu: Duration) -> Duration {
        (cpu + self.partner_cpu + self.asleep).min(self.elapsed())
    }

    pub fn last_sleep(&self) -> Duration {
        self.last_sleep
    }

    pub fn counted_a_stop(&self) -> bool {
        self.counted_a_stop
    }

    /// A program that `may_stop_itself` gets no excuse for being stopped.
    pub fn sample(&mut self, processes: &[Process], cpu: Duration, may_stop_itself: bool) {
        let gap = std::mem::replace(&mut self.last_sample, Instant::now()).elapsed();
        let partners = self
            .peers
            .partner
            .map(tree::descendants)
            .unwrap_or_default();
        let partner_cpu = partners.iter().map(Process::cpu).map(|(a, b)| a + b).sum();
        self.partner_cpu = self.partner_cpu.max(partner_cpu);
        if std::mem::replace(&mut self.last_cpu, cpu) < cpu {
            self.last_sleep = Duration::ZERO;
            return;
        }
        let is_held_up = |state| match state {
            State::Runnable => true,
            State::Stopped => !may_stop_itself,
            State::Asleep | State::Other => false,
        };
        let harness = || tree::state_of(self.peers.harness_thread);
        let states: Vec<State> = processes.iter().flat_map(Process::states).collect();
        let is_asleep = !states.iter().copied().any(is_held_up)
            && !(partners.iter().flat_map(Process::states)).any(|state| state == State::Runnable)
            && !matches!(harness(), State::Runnable | State::Stopped);
        if is_asleep {
            self.asleep += gap.min(LONGEST_GAP);
            self.counted_a_stop |= states.contains(&State::Stopped);
        }
        // A wait for the disk counts as sleep, though it is the machine that is slow.
        if states.contains(&State::Other) {
            self.last_sleep = Duration::ZERO;
        } else if is_asleep {
            self.last_sleep += gap.min(LONGEST_GAP);
        }
    }
}
