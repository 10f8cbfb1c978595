//! How checkers and interactors are called under each protocol, and how their decisions are read.

use super::feedback_dir::FEEDBACK;
use super::verdict::{Judgement, describe_exit, exceeded_limit};
use crate::language::runtime_messages;
use crate::model::{Bytes, CheckerScore, Fault, Limits, Verdict, last_lines, truncate};
use crate::problem::{CheckerProtocol, CheckerScorePolicy};
use crate::sandbox::{Execution, ProcessExit, open_result_file};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";

/// The file in the feedback directory that holds the input for the next pass.
pub const NEXT_INPUT: &str = "nextpass.in";

const MAX_MESSAGE_WIDTH: usize = 600;

/// Returns whether a line reports an uncaught exception. The exit code of such a crash could be
/// mistaken for a verdict.
fn reports_crash(line: &str) -> bool {
    // A shell starts its syntax error message with the path of the script.
    let is_broken_script = line.starts_with('/') && line.to_lowercase().contains(": syntax error");
    is_broken_script || runtime_messages(|of| of.uncaught).any(|start| line.starts_with(start))
}

pub fn arguments(protocol: CheckerProtocol, extra: &[String]) -> Vec<String> {
    let files = match protocol {
        CheckerProtocol::Testlib => [INPUT, OUTPUT, ANSWER],
        CheckerProtocol::Kattis => [INPUT, ANSWER, FEEDBACK],
        CheckerProtocol::Cms => [INPUT, ANSWER, OUTPUT],
    };
    let mut arguments = Vec::from(files.map(String::from));
    if protocol == CheckerProtocol::Kattis {
        arguments.extend_from_slice(extra);
    }
    arguments
}

/// Whether an interactor that ended with `exit` has accepted the contestant's output.
pub fn accepts(protocol: CheckerProtocol, exit: ProcessExit) -> bool {
    matches!(
        (protocol, exit),
        (CheckerProtocol::Testlib, ProcessExit::Code(0 | 7))
            | (CheckerProtocol::Kattis, ProcessExit::Code(42))
    )
}

/// A finished run of a checker or an interactor.
pub struct CheckerRun<'a> {
    pub role: &'a str,
    pub protocol: CheckerProtocol,
    pub limits: &'a Limits,
    pub allowance: Bytes,
    pub full_score: Option<f64>,
    pub score_use: CheckerScorePolicy,
    pub has_passes: bool,
    pub execution: &'a Execution,
    pub stdout: &'a str,
    pub stderr: &'a str,
    pub in_own_terms: &'a dyn Fn(&str) -> String,
    pub work: &'a Path,
}

impl CheckerRun<'_> {
    /// Whether the checker died of an uncaught exception. Lines that it quoted from the
    /// contestant's output do not count.
    fn has_crashed(&self) -> bool {
        let is_quoted = |line: &str| {
            open_result_file(&self.work.join(OUTPUT)).is_ok_and(|output| {
                let mut lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
                lines.any(|own| own.trim_ascii() == line.trim().as_bytes())
            })
        };
        (self.stderr.lines()).any(|line| reports_crash(line) && !is_quoted(line))
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        open_result_file(&self.work.join(FEEDBACK).join(name))
            .ok()?
            .take(8192)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    }
}

fn number(text: &str) -> Result<f64, String> {
    let first = text.split_whitespace().next().unwrap_or_default();
    let parsed = first.parse().ok().filter(|number: &f64| number.is_finite());
    parsed.ok_or_else(|| format!("gave `{}` where a score was expected", truncate(first, 30)))
}

fn with_credit(mut judgement: Judgement, share: f64) -> Result<Judgement, String> {
    if !(0.0..=1.0 + 1e-9).contains(&share) {
        return Err(format!(
            "gave the score {share}, which is not between 0 and 1"
        ));
    }
    judgement.award = Some(CheckerScore::Credit(share.min(1.0)));
    Ok(judgement)
}

fn with_score(
    mut judgement: Judgement,
    score: f64,
    full_score: Option<f64>,
) -> Result<Judgement, String> {
    let Some(full) = full_score else {
        judgement.award = Some(CheckerScore::Points(score));
        return Ok(judgement);
    };
    with_credit(judgement, score / full).map_err(|_| {
        format!("gave the score {score}, but the case is worth {full}; problem.toml sets that as `full_score` under [compare]")
    })
}

/// Turns any score below full credit into WA. Every protocol except the Kattis protocol requires
/// this.
fn failing_if_partial(mut judgement: Judgement) -> Judgement {
    match judgement.award {
        Some(CheckerScore::Points(points)) if points <= 0.0 => {
            judgement.verdict = Verdict::WrongAnswer
        }
        Some(CheckerScore::Credit(credit)) if credit < 1.0 - 1e-9 => {
            judgement.verdict = Verdict::WrongAnswer;
            if credit > 0.0 {
                let percent = (credit * 1e4).round() / 100.0;
                judgement.message = format!("{percent}% credit: {}", judgement.message);
            }
        }
        _ => {}
    }
    judgement
}

/// Returns the rest of the last line that begins with `start`. The last line is used because a
/// checker may print its own lines before testlib prints the verdict.
fn last_line_after<'a>(start: &str, text: &'a str) -> Option<&'a str> {
    text.lines().rev().find_map(|line| line.strip_prefix(start))
}

/// Returns N if the checker ended with testlib's partial score `_pc(N)`. The exit code is then N or
/// N + 50, which may equal the code of another verdict. So the checker's message is needed to
/// recognise a partial score.
fn partial_credit(code: i32, message: &str) -> Option<f64> {
    // A rejection message may quote the contestant's output, which could imitate the message of a
    // partial score.
    if last_line_after("wrong ", message).is_some() {
        return None;
    }
    let (percent, _) = last_line_after("partially correct (", message)?.split_once(')')?;
    let percent = i32::from(percent.parse::<u16>().ok()?);
    let codes = [percent % 256, (percent + 50) % 256];
    codes.contains(&code).then_some(percent.into())
}

fn testlib(code: i32, response: &CheckerRun) -> Result<Judgement, String> {
    let message = if response.stderr.trim().is_empty() {
        response.stdout.trim()
    } else {
        response.stderr.trim()
    };
    if let Some(percent) = partial_credit(code, message) {
        let judgement = with_credit(Judgement::new(Verdict::Accepted, message), percent / 100.0);
        let judgement =
            judgement.map_err(|_| format!("gave _pc({percent}), which is above 100 percent"));
        return judgement.map(failing_if_partial);
    }
    let verdict = match code {
        0 => Verdict::Accepted,
        1 => Verdict::WrongAnswer,
        // Besides PE, these are testlib's codes for extra output and for output that ends too
        // early.
        2 | 4 | 8 => Verdict::PresentationError,
        3 => return Err(format!("found a fault in the problem: {message}")),
        7 => {
            let score = number(last_line_after("points", message).unwrap_or(message))?;
            return with_score(
                Judgement::new(Verdict::Accepted, message),
                score,
                response.full_score,
            )
            .map(failing_if_partial);
        }
        _ => {
            return Err(format!(
                "ended with exit code {code}, which testlib does not use"
            ));
        }
    };
    Ok(Judgement::new(verdict, message))
}

fn kattis(code: i32, response: &CheckerRun) -> Result<Judgement, String> {
    let messages = ["judgemessage.txt", "teammessage.txt"]
        .into_iter()
        .filter_map(|name| response.feedback(name));
    let message = messages
        .chain([response.stderr.trim().to_owned()])
        .find(|text| !text.is_empty())
        .unwrap_or_default();
    let accepted = Judgement::new(Verdict::Accepted, &message);
    let score = |name| {
        (response.feedback(name)).filter(|_| response.score_use != CheckerScorePolicy::Ignored)
    };
    match (code, score("score.txt"), score("score_multiplier.txt")) {
        (43, ..) if response.has_passes && response.feedback(NEXT_INPUT).is_some() => {
            Err(format!("rejected the output, but wrote {NEXT_INPUT}"))
        }
        (43, ..) => Ok(Judgement::new(Verdict::WrongAnswer, message)),
        (42, None, None) => Ok(accepted),
        (42, ..) if response.score_use == CheckerScorePolicy::Forbidden => {
            Err("gave a score in a pass-fail group; set `score_aggregation` to sum or min".into())
        }
        (42, Some(score), None) => with_score(accepted, number(&score)?, response.full_score),
        (42, None, Some(share)) => with_credit(accepted, number(&share)?),
        (42, ..) => Err("wrote both score.txt and score_multiplier.txt".into()),
        _ => {
            let reason = response.feedback("judgeerror.txt").unwrap_or(message);
            Err(format!(
                "ended with exit code {code}, not 42 or 43. {reason}"
            ))
        }
    }
}

fn cms(code: i32, response: &CheckerRun) -> Result<Judgement, String> {
    if code != 0 {
        return Err(format!("ended with exit code {code}"));
    }
    let message = match response.stderr.lines().next().unwrap_or_default().trim() {
        "translate:success" => "the output is correct",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partly correct",
        other => other,
    };
    with_credit(
        Judgement::new(Verdict::Accepted, message),
        number(response.stdout)?,
    )
    .map(failing_if_partial)
}

pub fn judgement(response: &CheckerRun) -> Judgement {
    let limit = exceeded_limit(response.execution, response.limits, response.allowance);
    let answer = match (limit, response.execution.exit) {
        (Some(limit), _) => Err(format!("was stopped: {}", limit.message)),
        (None, exit @ ProcessExit::Signal(_)) => Err(format!("crashed: {}", describe_exit(exit))),
        (None, ProcessExit::Code(1 | 2)) if response.has_crashed() => {
            Err("crashed with an uncaught exception".into())
        }
        (None, ProcessExit::Code(code)) => match response.protocol {
            CheckerProtocol::Testlib => testlib(code, response),
            CheckerProtocol::Kattis => kattis(code, response),
            CheckerProtocol::Cms => cms(code, response),
        },
    };
    let mut judgement = answer.unwrap_or_else(|what| {
        let mut judgement =
            Judgement::from(Fault::Problem(format!("the {} {what}", response.role)));
        judgement.detail.stderr = last_lines(&(response.in_own_terms)(response.stderr));
        judgement
    });
    let worded = |message: &str| match judgement.verdict {
        _ if !message.is_empty() => truncate(message.trim_end(), MAX_MESSAGE_WIDTH),
        Verdict::Accepted => String::new(),
        Verdict::JudgeError => format!("the {} failed", response.role),
        _ => format!("the {} rejected the output", response.role),
    };
    judgement.message = worded(&judgement.message);
    if response.protocol == CheckerProtocol::Kattis {
        // Students see only `teammessage.txt`. Everything else that a Kattis validator writes is
        // for the judges, and may reveal the answer.
        let for_team = worded(&response.feedback("teammessage.txt").unwrap_or_default());
        judgement.student_message = Some(for_team).filter(|text| *text != judgement.message);
    }
    judgement
}
