//! Grades a class with known results while random faults are injected.
//!
//! `FAULT_ROUNDS=100 cargo test --release seeded -- --nocapture` runs 100 rounds instead of three.

use super::fault_injection::{CpuLoad, descendants, pin_to_one_core, send_signal};
use super::limits::command_with_ulimit;
use crate::supervisor::has_sandbox;
use crate::support::{RunOutput, TestDir, require_tools};
use rustix::process::Signal;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

const GRADE: &str = "grade --submissions class --format json -j 2 --time-limit 200ms";
const CASES: u32 = 4;

/// Each student's name, the code between reading `n` and printing it, the verdict and the score.
const CLASS: [(&str, &str, &str, f64); 8] = [
    ("busy", "while (clock() < 50000) {}", "AC", 100.0),
    ("crashes", "if (n == 1) abort();", "RE", 75.0),
    ("deep", "n *= deep(300000);", "AC", 100.0),
    ("does-not-compile", "n +;", "CE", 0.0),
    ("guesses", "n = 999;", "WA", 0.0),
    ("loops", "while (n == 2) clock();", "TLE", 75.0),
    (
        "talkative",
        "for (int i = 0; i < 2000; i++) fprintf(stderr, \"%99d\", i); printf(\"%d%2000000s\", n, \"\"); return 0;",
        "AC",
        100.0,
    ),
    (
        "threads",
        "for (int i = 0; i < 9; i++) { pthread_t t; if (pthread_create(&t, 0, nap, 0) || pthread_join(t, 0)) n = 0; }",
        "AC",
        100.0,
    ),
];

const LIMITS: [&str; 8] = [
    "-c 0",
    "-c 0",
    "-s 8192",
    "-u 9",
    "-u 12",
    "-f 1024",
    "-v 500000",
    "-n 40",
];

struct SeededRng(blake3::OutputReader);

impl SeededRng {
    fn below(&mut self, bound: usize) -> usize {
        let mut bytes = [0; 8];
        self.0.fill(&mut bytes);
        usize::from_le_bytes(bytes) % bound
    }
}

fn known_class() -> TestDir {
    let dir = TestDir::new();
    for case in 1..=CASES {
        dir.write(&format!("cases/{case}.in"), case.to_string());
        dir.write(&format!("cases/{case}.out"), case.to_string());
    }
    let headers =
        ["pthread", "stdio", "stdlib", "time", "unistd"].map(|h| format!("#include <{h}.h>\n"));
    let tools = "void *nap(void *none) { usleep(2000); return none; }
        int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) * pad[0] : 1; }";
    for (student, body, ..) in CLASS {
        let main =
            format!("int main(void) {{ int n; scanf(\"%d\", &n); {body} printf(\"%d\", n); }}");
        dir.write(
            &format!("class/{student}.c"),
            format!("{}{tools}\n{main}", headers.concat()),
        );
    }
    dir
}

/// Injects at most one random fault, then sleeps for a short random time.
fn inject_random_fault(dir: &TestDir, harness: &Child, rng: &mut SeededRng, may_edit: bool) {
    let running = descendants(harness);
    let target = running
        .get(rng.below(running.len().max(1)))
        .map(|&(pid, _)| pid);
    match (rng.below(40), target) {
        (0, _) => {
            send_signal(harness.id() as i32, Signal::STOP);
            sleep(Duration::from_millis(1600));
            send_signal(harness.id() as i32, Signal::CONT);
        }
        (1, _) if may_edit => {
            dir.write("cases/3.out", "999");
            sleep(Duration::from_millis(200));
            dir.write("cases/3.out", "3");
        }
        // Without the sandbox, a program that is killed twice in a row gets RE.
        (2..12, Some(pid)) if has_sandbox() => send_signal(pid, Signal::KILL),
        _ => {}
    }
    sleep(Duration::from_millis(rng.below(60) as u64));
}

/// Returns the number of JE results, and asserts that every other result is correct.
fn count_je_results(out: &RunOutput, round: u64) -> usize {
    if out.stdout.is_empty() && out.code == Some(3) {
        return CLASS.len();
    }
    let results = out.results();
    assert_eq!(results.len(), CLASS.len(), "round {round}\n{out}");
    let is_je =
        |(result, (student, _, verdict, score)): (&serde_json::Value, (&str, &str, &str, f64))| {
            let mark = (
                result["verdict"].as_str().unwrap(),
                result["score"].as_f64(),
            );
            let is_right = mark == (verdict, Some(score));
            assert!(
                is_right || mark == ("JE", None),
                "round {round}, {student}: {result:#}"
            );
            !is_right
        };
    results
        .iter()
        .zip(CLASS)
        .map(is_je)
        .filter(|&je| je)
        .count()
}

#[test]
fn every_result_is_correct_or_je_and_a_rerun_without_faults_fixes_all() {
    require_tools!("gcc");
    let rounds = std::env::var("FAULT_ROUNDS").map_or(3, |count| count.parse().unwrap());
    let first: u64 = std::env::var("FAULT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (dir, mut je_count) = (known_class(), 0);
    for round in first..first + rounds {
        let rng = &mut SeededRng(
            blake3::Hasher::new()
                .update(&round.to_le_bytes())
                .finalize_xof(),
        );
        let _ = std::fs::remove_dir_all(dir.path(".cache/minejudge"));
        let mut command = command_with_ulimit(&dir, LIMITS[rng.below(LIMITS.len())], GRADE);
        let load = (rng.below(4) == 0).then(|| {
            pin_to_one_core(&mut command);
            CpuLoad::start(2)
        });
        // The report goes to a file: it does not fit in a pipe, and is read only after the run.
        let report = std::fs::File::create(dir.path("report")).unwrap();
        let mut harness = command.stdout(report).spawn().unwrap();
        let mut has_read_cases = false;
        while harness.try_wait().unwrap().is_none() {
            // minejudge reads the cases when grading starts, so only a later edit is a fault.
            has_read_cases |= descendants(&harness)
                .iter()
                .any(|(_, name)| name == "program");
            inject_random_fault(&dir, &harness, rng, has_read_cases);
        }
        drop(load);
        let out = RunOutput {
            stdout: dir.read("report"),
            ..dir.wait_for(harness)
        };
        je_count += count_je_results(&out, round);
        let undisturbed = dir.run_command(&mut command_with_ulimit(&dir, LIMITS[0], GRADE));
        assert_eq!(
            count_je_results(&undisturbed, round),
            0,
            "round {round}\n{undisturbed}"
        );
    }
    println!(
        "{je_count} of {} marks under trouble were JE",
        rounds as usize * CLASS.len()
    );
}
