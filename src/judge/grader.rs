//! Runs a Kattis package's grader, which is the program that scores a group of cases.

use super::jury::JuryProgramCall;
use super::score::VerdictAndScore;

use crate::model::{Fault, Limits, Verdict, truncate};
use crate::program::Program;
use crate::sandbox::{SandboxRunner, memory_file};
use std::io::Write;

/// Returns the Kattis code for a verdict. The Kattis format has only four codes, so several
/// verdicts share a code.
fn code_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        Verdict::WrongAnswer | Verdict::PresentationError => "WA",
        Verdict::TimeLimit => "TLE",
        _ => "RTE",
    }
}

/// Parses the grader's output. Several verdicts share one Kattis code. So if a verdict in `parts`,
/// the group's members, has the code that the grader printed, that more precise verdict is used.
fn parse(printed: &str, parts: &[VerdictAndScore]) -> Option<VerdictAndScore> {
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
    Some(VerdictAndScore {
        verdict: verdicts.find(|&v| code_of(v) == code).unwrap_or(plain),
        score: score.parse().ok().filter(|score: &f64| score.is_finite())?,
    })
}

pub fn run_grader(
    runner: SandboxRunner,
    grader: &Program,
    limits: &Limits,
    arguments: &[String],
    parts: &[VerdictAndScore],
) -> Result<VerdictAndScore, Fault> {
    let line = |part: &VerdictAndScore| format!("{} {:?}\n", code_of(part.verdict), part.score);
    let lines: String = parts.iter().map(line).collect();
    let stdin = memory_file(|file| file.write_all(lines.as_bytes()))?;
    let call = JuryProgramCall {
        program: grader,
        limits,
        arguments,
        files: &[],
    };
    let run = call.run(runner, &stdin)?;
    let printed = run.stdout.excerpt();
    let reason = match (&run.failure, parse(&printed, parts)) {
        (Some(reason), _) => reason.clone(),
        (None, Some(grade)) => return Ok(grade),
        (None, None) => format!(
            "it printed `{}`, not a verdict and a score such as `AC 10`",
            truncate(printed.trim(), 60)
        ),
    };
    Err(call.fault("grader", &run, &reason))
}
