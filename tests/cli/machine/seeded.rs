//! Grades a class whose marks are known under a random mix of troubles.
//!
//! `FAULT_ROUNDS=100 cargo test --release seeded -- --nocapture` runs more rounds than the usual three.

use super::disturbances::{Load, descendants, on_one_core, send};
use super::limits::under;
use crate::supervisor::has_sandbox;
use crate::support::{Desk, Ran, needs};
use rustix::process::Signal;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

const GRADE: &str = "grade --submissions class --format json -j 2 --time-limit 200ms";
const CASES: u32 = 4;

/// Each student's code between reading `n` and printing it, and their verdict and score.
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

struct Dice(blake3::OutputReader);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        let mut bytes = [0; 8];
        self.0.fill(&mut bytes);
        usize::from_le_bytes(bytes) % bound
    }
}

fn known_class() -> Desk {
    let desk = Desk::new();
    for case in 1..=CASES {
        desk.write(&format!("cases/{case}.in"), case.to_string());
        desk.write(&format!("cases/{case}.out"), case.to_string());
    }
    let headers =
        ["pthread", "stdio", "stdlib", "time", "unistd"].map(|h| format!("#include <{h}.h>\n"));
    let tools = "void *nap(void *none) { usleep(2000); return none; }
        int deep(int n) { volatile char pad[64]; pad[0] = 1; return n ? deep(n - 1) * pad[0] : 1; }";
    for (student, body, ..) in CLASS {
        let main =
            format!("int main(void) {{ int n; scanf(\"%d\", &n); {body} printf(\"%d\", n); }}");
        desk.write(
            &format!("class/{student}.c"),
            format!("{}{tools}\n{main}", headers.concat()),
        );
    }
    desk
}

/// One trouble, and a moment's peace after it.
fn disturb(desk: &Desk, harness: &Child, dice: &mut Dice, may_edit: bool) {
    let running = descendants(harness);
    let victim = running
        .get(dice.below(running.len().max(1)))
        .map(|&(pid, _)| pid);
    match (dice.below(40), victim) {
        (0, _) => {
            send(harness.id() as i32, Signal::STOP);
            sleep(Duration::from_millis(1600));
            send(harness.id() as i32, Signal::CONT);
        }
        (1, _) if may_edit => {
            desk.write("cases/3.out", "999");
            sleep(Duration::from_millis(200));
            desk.write("cases/3.out", "3");
        }
        // Without the sandbox, a program that is killed twice running is RE.
        (2..12, Some(pid)) if has_sandbox() => send(pid, Signal::KILL),
        _ => {}
    }
    sleep(Duration::from_millis(dice.below(60) as u64));
}

/// How many marks are JE. Every other one must be right.
fn unknown_marks(ran: &Ran, round: u64) -> usize {
    if ran.stdout.is_empty() && ran.code == Some(3) {
        return CLASS.len();
    }
    let results = ran.results();
    assert_eq!(results.len(), CLASS.len(), "round {round}\n{ran}");
    let is_unknown =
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
        .map(is_unknown)
        .filter(|&is| is)
        .count()
}

#[test]
fn each_mark_is_right_or_je_and_a_quiet_run_makes_all_right() {
    needs!("gcc");
    let rounds = std::env::var("FAULT_ROUNDS").map_or(3, |count| count.parse().unwrap());
    let first: u64 = std::env::var("FAULT_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (desk, mut unknown) = (known_class(), 0);
    for round in first..first + rounds {
        let dice = &mut Dice(
            blake3::Hasher::new()
                .update(&round.to_le_bytes())
                .finalize_xof(),
        );
        let _ = std::fs::remove_dir_all(desk.path(".cache/minejudge"));
        let mut command = under(&desk, LIMITS[dice.below(LIMITS.len())], GRADE);
        let load = (dice.below(4) == 0).then(|| {
            on_one_core(&mut command);
            Load::of(2)
        });
        // A report is larger than a pipe, and nobody reads it until the harness has ended.
        let report = std::fs::File::create(desk.path("report")).unwrap();
        let mut harness = command.stdout(report).spawn().unwrap();
        let mut has_read_cases = false;
        while harness.try_wait().unwrap().is_none() {
            // What a case holds when grading starts is the case, so only later edits are trouble.
            has_read_cases |= descendants(&harness)
                .iter()
                .any(|(_, name)| name == "program");
            disturb(&desk, &harness, dice, has_read_cases);
        }
        drop(load);
        let ran = Ran {
            stdout: desk.read("report"),
            ..desk.finish(harness)
        };
        unknown += unknown_marks(&ran, round);
        let quiet = desk.execute(&mut under(&desk, LIMITS[0], GRADE));
        assert_eq!(unknown_marks(&quiet, round), 0, "round {round}\n{quiet}");
    }
    println!(
        "{unknown} of {} marks under trouble were JE",
        rounds as usize * CLASS.len()
    );
}
