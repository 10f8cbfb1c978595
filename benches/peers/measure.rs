//! Runs contenders in turn with their baseline, and prints the median of the ratios.

use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Clone, Copy)]
pub struct Sample {
    pub seconds: f64,
    /// The peak of the largest process, in MiB.
    pub memory: f64,
}

/// Panics unless the command succeeds, since the time of a failure means nothing.
pub fn timed(command: &mut Command) -> Sample {
    let start = Instant::now();
    #[expect(
        clippy::zombie_processes,
        reason = "wait4 collects it, for its peak memory"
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

/// Works through `items` on two threads.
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

pub type Contender<'a> = (&'a str, &'a dyn Fn() -> Sample);

pub fn race(rounds: usize, baseline: Contender, contender: Contender) {
    let pairs: Vec<(Sample, Sample)> = (0..rounds).map(|_| (baseline.1(), contender.1())).collect();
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
        contender.0,
        baseline.0,
        median(pairs.iter().map(|pair| pair.1.seconds)) * 1e3,
        median(pairs.iter().map(|pair| pair.0.seconds)) * 1e3,
        median(pairs.iter().map(|pair| pair.1.memory)),
    );
}
