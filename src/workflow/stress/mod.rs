//! `stress`: searches for an input on which a solution fails, and makes it as small as it can.

mod shrink;
mod smaller;

use super::bless::{Oracle, require_writable};
use super::generate::generator_of;
use super::{Contender, Context, Error, Result};
use crate::files::atomic::{self, Existing};
use crate::judge::{Generator, Output, schedule};
use crate::model::{CaseResult, Event, Verdict};
use crate::problem::{Case, Problem, Tool};
use crate::program::{BuildError, Program};
use std::io::{Read, Write};
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

/// This much of the solution's output is kept to be shown.
const MOST_SHOWN: u64 = 64 * 1024;

pub struct Plan {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    pub shrink_time: Duration,
    pub save: Option<String>,
}

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// Absent when the solution did not end well.
    pub output: Option<Vec<u8>>,
    pub result: CaseResult,
}

pub struct Finding {
    pub failure: Failure,
    pub run: u64,
    /// The generator's arguments for the first failing input, and that input's length.
    pub arguments: [u64; 2],
    pub first_length: usize,
    pub ran_out_of_time: bool,
    pub saved: Option<Case>,
}

pub enum Outcome {
    Survived,
    DoesNotCompile(String),
    Found(Box<Finding>),
}

/// Seeds stay below 2³¹, which every language's generator can take.
fn seed_of(base: u64, index: u64) -> u64 {
    let digest = blake3::hash(&[base.to_le_bytes(), index.to_le_bytes()].concat());
    digest.as_bytes()[..4]
        .iter()
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
        >> 1
}

/// Sizes grow as a cube, so that most runs are small and quick, and the last is the largest.
fn size_of(run: u64, runs: u64, max_size: u64) -> u64 {
    let share = u128::from(run).pow(3) * u128::from(max_size) / u128::from(runs).pow(3);
    (share as u64 + run.min(4)).min(max_size).max(1)
}

struct Hunt<'a> {
    context: Context<'a>,
    oracle: Oracle<'a>,
    generator: Generator<'a>,
    solution: Program,
    /// A case of the problem, for its settings.
    model: Case,
}

impl Hunt<'_> {
    fn scratch_file(&self, bytes: &[u8]) -> Result<NamedTempFile> {
        let mut file = NamedTempFile::new_in(self.oracle.scratch)?;
        file.write_all(bytes)?;
        Ok(file)
    }

    /// How the solution fails on this input, if it does. Whatever else goes wrong is an error.
    fn test(&self, input: Vec<u8>) -> Result<Option<Failure>> {
        let Oracle {
            judge,
            validators,
            reference,
            ..
        } = &self.oracle;
        let (input_file, mut answer_file) = (self.scratch_file(&input)?, self.scratch_file(b"")?);
        let case = Case {
            input: input_file.path().into(),
            answer: answer_file.path().into(),
            ..self.model.clone()
        };
        if let Some(objection) = validators.objection(&judge.input_of(&case)?, &case.settings)? {
            return Err(Error::Judge(format!(
                "the generator's input is not valid: {objection}"
            )));
        }
        let blame = |who: &str, result: &CaseResult| match result.verdict {
            Verdict::Skipped => Error::Interrupted,
            verdict => {
                let stderr = result
                    .detail
                    .as_ref()
                    .and_then(|detail| detail.stderr.as_deref())
                    .unwrap_or_default();
                Error::Judge(
                    format!("{who} got {verdict}: {}\n{stderr}", result.message)
                        .trim_end()
                        .into(),
                )
            }
        };
        let mut answer = Vec::new();
        if judge.problem.interactor.is_none() {
            judge
                .produce(reference, &case)
                .map_err(|result| blame("the reference", &result))?
                .write_to(&mut answer)?;
            answer_file.write_all(&answer)?;
        }
        let (result, output) = judge.judge_keeping_output(&self.solution, &case);
        match result.verdict {
            Verdict::Accepted => return Ok(None),
            Verdict::Skipped | Verdict::JudgeError => return Err(blame("the solution", &result)),
            _ => {}
        }
        // Where a checker or an interactor decides, the solution is blamed only if the reference passes.
        if judge.problem.interactor.is_some() || !judge.problem.checkers.is_empty() {
            let own = judge.judge(reference, &case);
            if own.verdict != Verdict::Accepted {
                return Err(blame("the reference", &own));
            }
        }
        let start = |output: Output| {
            let mut bytes = Vec::new();
            output
                .open()?
                .take(MOST_SHOWN)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
        };
        let output = output.map(start).transpose()?;
        Ok(Some(Failure {
            input,
            answer,
            output,
            result,
        }))
    }

    fn generate(&self, arguments: [u64; 2]) -> Result<Vec<u8>> {
        Ok(self
            .generator
            .generate(&arguments.map(|number| number.to_string()))?)
    }

    fn search(&self, plan: &Plan, max_size: u64) -> Result<Option<(u64, [u64; 2], Failure)>> {
        (self.context.observer)(Event::Stage {
            name: "searching",
            steps: plan.runs as usize,
        });
        let found = schedule::first_found(1..=plan.runs, |run| {
            let arguments @ [seed, size] =
                [seed_of(plan.seed, run), size_of(run, plan.runs, max_size)];
            let tested = self.generate(arguments).and_then(|input| self.test(input));
            (self.context.observer)(Event::Step);
            let placed = tested.map_err(|error| match error {
                Error::Judge(what) => Error::Judge(format!(
                    "JE on run {run} of --seed {} (generator arguments {seed} {size}): {what}",
                    plan.seed
                )),
                other => other,
            });
            placed
                .map(|failure| failure.map(|failure| (run, arguments, failure)))
                .transpose()
        });
        found.transpose()
    }
}

pub fn stress(
    context: Context,
    problem: &Problem,
    contender: &Contender,
    plan: &Plan,
) -> Result<Outcome> {
    let place = plan
        .save
        .as_ref()
        .map(|name| require_writable(problem).and(Ok(problem.place_for_case(name)?)))
        .transpose()?;
    if let Some(taken) = place
        .iter()
        .flat_map(|case| [&case.input, &case.answer])
        .find(|path| path.exists())
    {
        return Err(Error::Usage(format!(
            "--save: {} exists; choose another name",
            taken.display()
        )));
    }
    let hunt = Hunt {
        generator: generator_of(context, problem)?,
        oracle: Oracle::new(context, problem)?,
        solution: match contender.candidate(context, problem)?.build(context) {
            Err(BuildError::Rejected(errors)) => return Ok(Outcome::DoesNotCompile(errors)),
            built => built?,
        },
        model: problem.fresh_case.clone(),
        context,
    };
    // Built-in generators keep to their statement whatever they are asked for.
    let usual_size = if matches!(problem.generator, Some(Tool::Builtin(_))) {
        300
    } else {
        100
    };
    let Some((run, arguments, first)) = hunt.search(plan, plan.max_size.unwrap_or(usual_size))?
    else {
        return Ok(Outcome::Survived);
    };
    let (first_length, deadline) = (first.input.len(), Instant::now() + plan.shrink_time);
    let failure = hunt.shrink(first, arguments, deadline);
    if let Some(case) = &place {
        for (path, bytes) in [
            (&case.answer, &failure.answer),
            (&case.input, &failure.input),
        ] {
            let written = atomic::write(path, Existing::Keep, |out| out.write_all(bytes));
            written.map_err(|error| {
                Error::Judge(format!("cannot write {}: {error}", path.display()))
            })?;
        }
    }
    let ran_out_of_time = Instant::now() >= deadline;
    Ok(Outcome::Found(Box::new(Finding {
        failure,
        run,
        arguments,
        first_length,
        ran_out_of_time,
        saved: place,
    })))
}
