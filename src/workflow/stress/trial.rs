//! Tries the solution on one input, against the reference.

use crate::judge::{Generator, Output};
use crate::model::{CaseResult, Fault, Verdict};
use crate::problem::Problem;
use crate::program::Program;
use crate::workflow::bless::Oracle;
use crate::workflow::session::Session;
use std::io::{Read, Write};
use tempfile::NamedTempFile;

/// This much of the solution's output is kept to be shown.
const MOST_SHOWN: u64 = 64 * 1024;

pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// Absent when the solution did not end well.
    pub output: Option<Vec<u8>>,
    pub result: CaseResult,
}

/// Seeds stay below 2³¹, which every language's generator can take.
pub fn seed_of(base: u64, index: u64) -> u64 {
    let digest = blake3::hash(&[base.to_le_bytes(), index.to_le_bytes()].concat());
    digest.as_bytes()[..4]
        .iter()
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
        >> 1
}

pub struct Trial<'a> {
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub oracle: Oracle<'a>,
    pub generator: Generator<'a>,
    pub solution: Program,
}

fn blame(who: &str, result: &CaseResult) -> Fault {
    if result.verdict == Verdict::Skipped {
        return Fault::Cancelled;
    }
    let stderr = result.detail.as_ref().and_then(|d| d.stderr.as_deref());
    let (verdict, message, stderr) = (result.verdict, &result.message, stderr.unwrap_or_default());
    Fault::Problem(
        format!("{who} got {verdict}: {message}\n{stderr}")
            .trim_end()
            .into(),
    )
}

impl Trial<'_> {
    fn scratch_file(&self, bytes: &[u8]) -> Result<NamedTempFile, Fault> {
        let mut file = self.oracle.draft()?;
        file.write_all(bytes)?;
        Ok(file)
    }

    /// How the solution fails on this input, if it does. Whatever else goes wrong is an error.
    pub fn test(&self, input: Vec<u8>) -> Result<Option<Failure>, Fault> {
        let Oracle {
            judge,
            reference,
            runner,
            ..
        } = &self.oracle;
        let (input_file, mut answer_file) = (self.scratch_file(&input)?, self.scratch_file(b"")?);
        let case = self.problem.tools.fresh_case.clone();
        let case = case
            .with_input(input_file.path())
            .with_answer(answer_file.path());
        if let Some(objection) = self.oracle.objection(&case)? {
            let what = format!("the generator's input is not valid: {objection}");
            return Err(Fault::Problem(what));
        }
        let mut answer = Vec::new();
        if judge.spec.interactor.is_none() {
            judge
                .produce(*runner, reference, &case)
                .map_err(|result| blame("the reference", &result))?
                .write_to(&mut answer)?;
            answer_file.write_all(&answer)?;
        }
        let (result, output) = judge.judge_keeping_output(*runner, &self.solution, &case);
        match result.verdict {
            Verdict::Accepted => return Ok(None),
            Verdict::Skipped | Verdict::JudgeError => return Err(blame("the solution", &result)),
            _ => {}
        }
        // Where a checker or an interactor decides, the solution is blamed only if the reference passes.
        if judge.spec.interactor.is_some() || !judge.spec.checkers.is_empty() {
            let own = judge.judge(*runner, reference, &case);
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

    pub fn generate(&self, arguments: [u64; 2]) -> Result<Vec<u8>, Fault> {
        self.generator
            .generate(&arguments.map(|number| number.to_string()))
    }
}
