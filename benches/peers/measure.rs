//! Times commands, and compares a candidate with its baseline by running them alternately.

use std::process::{Command, Stdio};
use std::time::Instant;

/// The measurements of one run.
#[derive(Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    /// The peak memory of the largest process, in MiB.
    pub memory: f64,
}

/// Runs and measures `command`. Panics if it fails, since the time of a failed run is meaningless.
pub fn timed(command: &mut Command) -> Sample {
    let start = Instant::now();
    #[expect(
        clippy::zombie_processes,
        reason = "wait4 reaps it, to get its peak memory"
    )]
    let child = command
        .stdout(Stdio::null())
        .spawn()
        .expect("the command starts");
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed");
    Sample {
        seconds: start.elapsed().as_secs_f64(),
        memory: usage.ru_maxrss as f64 / 1024.0,
    }
}

/// Runs `work` on each of `items` using two threads, and measures the total time.
pub fn on_two_threads<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) -> Sample {
    let next = std::sync::Mutex::new(items.iter());
    let take = || next.lock().unwrap().next();
    let start = Instant::now();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| std::iter::from_fn(take).for_each(&work));
        }
    });
    Sample {
        seconds: start.elapsed().as_secs_f64(),
        memory: 0.0,
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A name to print, and a function that makes one measured run.
pub type Candidate<'a> = (&'a str, &'a dyn Fn() -> Sample);

/// Runs `baseline` and `candidate` alternately for `rounds` rounds, and prints the median ratio of
/// their times.
pub fn compare(rounds: usize, baseline: Candidate, candidate: Candidate) {
    let pairs: Vec<(Sample, Sample)> = (0..rounds).map(|_| (baseline.1(), candidate.1())).collect();
    let ratio = median(
        pairs
            .iter()
            .map(|(base, other)| other.seconds / base.seconds),
    );
    let relation = if ratio < 1.0 {
        format!("{:.2} times faster than", 1.0 / ratio)
    } else {
        format!("{ratio:.2}x the time of")
    };
    println!(
        "{}: {relation} {} ({:.1} ms and {:.1} ms, {:.0} MiB, median of {rounds})",
        candidate.0,
        baseline.0,
        median(pairs.iter().map(|pair| pair.1.seconds)) * 1e3,
        median(pairs.iter().map(|pair| pair.0.seconds)) * 1e3,
        median(pairs.iter().map(|pair| pair.1.memory)),
    );
}
