//! Runs the program with which a Kattis package grades a group.

use super::score::Grade;
use super::verdict::failure;
use crate::model::{Fault, Limits, Verdict, clip, last_lines};
use crate::program::Program;
use crate::sandbox::{OutputExcerpt, Runner, Stderr, memory_file};
use std::io::Write;

/// The format has four verdicts.
fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        Verdict::WrongAnswer | Verdict::PresentationError => "WA",
        Verdict::TimeLimit => "TLE",
        _ => "RTE",
    }
}

/// A verdict that was handed in and comes back is as exact as it was.
fn parse(printed: &str, parts: &[Grade]) -> Option<Grade> {
    let words: Vec<&str> = printed.split_whitespace().collect();
    let [code, score] = words[..] else {
        return None;
    };
    let plain = match code {
        "AC" => Verdict::Accepted,
        "WA" => Verdict::WrongAnswer,
        "TLE" => Verdict::TimeLimit,
        "RTE" => Verdict::RuntimeError,
        "MLE" => Verdict::MemoryLimit,
        "OLE" => Verdict::OutputLimit,
        _ => return None,
    };
    let mut verdicts = parts.iter().map(|part| part.verdict);
    Some(Grade {
        verdict: verdicts.find(|&v| code_of(v) == code).unwrap_or(plain),
        score: score.parse().ok().filter(|score: &f64| score.is_finite())?,
    })
}

pub fn run_grader(
    runner: Runner,
    grader: &Program,
    limits: &Limits,
    arguments: &[String],
    parts: &[Grade],
) -> Result<Grade, Fault> {
    let line = |part: &Grade| format!("{} {:?}\n", code_of(part.verdict), part.score);
    let lines: String = parts.iter().map(line).collect();
    let stdin = memory_file(|file| file.write_all(lines.as_bytes()))?;
    let mut lease = runner.lease(grader.isolation)?;
    let job = grader.job(limits, arguments, lease.work_folder());
    let (mut stdout, mut stderr) = (OutputExcerpt::default(), OutputExcerpt::default());
    let run = || lease.run(&job, &stdin, &mut stdout, Stderr::Keep(&mut stderr));
    let execution = (runner.shared(run)).map_err(|error| Fault::from(error).in_own_program())?;
    if let Some(killing) = execution.killing() {
        return Err(Fault::Machine(killing.to_string()));
    }
    let (printed, stderr) = (stdout.text(), grader.in_own_terms(&stderr.text()));
    let why = match failure(&execution, limits, grader.allowance, &stderr) {
        Some(ruling) => ruling.message,
        None => match parse(&printed, parts) {
            Some(grade) => return Ok(grade),
            None => format!(
                "it printed `{}`, not a verdict and a score such as `AC 10`",
                clip(printed.trim(), 60)
            ),
        },
    };
    let what = format!("the grader failed on `{}`: {why}", arguments.join(" "));
    let lines: Vec<String> = [what].into_iter().chain(last_lines(&stderr)).collect();
    Err(Fault::Problem(lines.join("\n")))
}
