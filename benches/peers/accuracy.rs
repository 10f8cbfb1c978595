//! Benchmarks of how accurate the measured time and memory are, and how stable the verdicts are.

use crate::bench_dir::BenchDir;
use crate::measure::median;
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering};

/// A program that uses as much CPU time (in ms) and memory (in MiB) as its input asks for. It then
/// prints the kernel's measurements of its usage to stderr.
const SELF_REPORTING: &str = r#"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
int main() {
    long millis, mib, peak = 0;
    if (scanf("%ld %ld", &millis, &mib) != 2) return 1;
    volatile char *block = (char *) malloc((mib << 20) + 1);
    for (long at = 0; at < mib << 20; at += 4096) block[at] = 1;
    while (clock() < millis * 1000) {}
    FILE *status = fopen("/proc/self/status", "r");
    for (char line[256]; fgets(line, sizeof line, status);) sscanf(line, "VmHWM: %ld", &peak);
    free((void *) block);
    fprintf(stderr, "%f %ld", clock() / 1000.0, peak);
}"#;

/// A program that does a fixed amount of work. On a busy machine it uses more CPU time, unlike a
/// program that runs until a given time has elapsed.
const FIXED_WORK: &str = r#"
#include <cstdio>
int main() {
    unsigned long steps, state = 1;
    if (scanf("%lu", &steps) != 1) return 1;
    while (steps--) state = (state ^ state >> 29) * 6364136223846793005UL + 1;
    return state == 0;
}"#;

fn judge_cases(dir: &BenchDir, arguments: &str) -> Vec<Value> {
    let output = dir
        .command(&format!("minejudge run --format json {arguments}"))
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    report["results"][0]["cases"].as_array().unwrap().clone()
}

pub fn reported_usage(dir: &BenchDir) {
    dir.compile("known", SELF_REPORTING);
    dir.write("use/1.out", "a wrong answer makes the report keep stderr");
    for (millis, mib) in [(0, 0), (10, 1), (100, 16), (1000, 200)] {
        dir.write("use/1.in", format!("{millis} {mib}"));
        let runs: Vec<[f64; 4]> = (0..11)
            .map(|_| {
                let case = &judge_cases(dir, "use --solution known")[0];
                let (cpu, peak) = case["detail"]["stderr"]
                    .as_str()
                    .unwrap()
                    .split_once(' ')
                    .unwrap();
                let reported = |field: &str| case[field].as_f64().unwrap();
                [
                    cpu.parse().unwrap(),
                    reported("cpu_ms"),
                    peak.parse().unwrap(),
                    reported("memory_kib"),
                ]
            })
            .collect();
        let worst = |own: usize| {
            runs.iter()
                .map(|run| (run[own + 1] - run[own]).abs())
                .fold(0.0, f64::max)
        };
        let typical = |own: usize| median(runs.iter().map(|run| run[own]));
        println!(
            "a program that uses {:.1} ms and {:.1} MiB: off by at most {:.2} ms and {:.2} MiB in 11 runs",
            typical(0),
            typical(2) / 1024.0,
            worst(0),
            worst(2) / 1024.0
        );
    }
}

pub fn verdicts_under_load(dir: &BenchDir) {
    const TRIAL_STEPS: f64 = 2e8;
    dir.compile("work", FIXED_WORK);
    let set_steps = |name: &str, steps: f64| {
        dir.write(&format!("load/{name}.in"), (steps as u64).to_string());
        dir.write(&format!("load/{name}.out"), "");
    };
    set_steps("under", TRIAL_STEPS);
    let trial = median((0..5).map(|_| {
        judge_cases(dir, "load --solution work")[0]["cpu_ms"]
            .as_f64()
            .unwrap()
    }));
    set_steps("under", TRIAL_STEPS * 700.0 / trial);
    set_steps("over", TRIAL_STEPS * 1400.0 / trial);
    let is_done = AtomicBool::new(false);
    let runs = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::black_box(());
                }
            });
        }
        // The threads that keep the machine busy must be stopped even after a panic.
        let runs = scope
            .spawn(|| {
                (0..20)
                    .flat_map(|_| judge_cases(dir, "load --solution work --time-limit 1s"))
                    .collect::<Vec<_>>()
            })
            .join();
        is_done.store(true, Ordering::Relaxed);
        runs.unwrap()
    });
    for (name, share, verdict) in [("under", 0.7, "AC"), ("over", 1.4, "TLE")] {
        let right = runs
            .iter()
            .filter(|case| case["name"] == name && case["verdict"] == verdict)
            .count();
        println!("{share} times the limit, all cores busy: {verdict} in {right} of 20 runs");
    }
}
