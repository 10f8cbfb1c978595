//! Tries the solution on one input, against the reference.

use crate::fuzz::{Examiner, Input, Question, blame};
use crate::judge::Output;
use crate::model::{CaseResult, Fault, Verdict};
use crate::program::Program;
use crate::session::Session;
use std::io::Read;

/// This much of the solution's output is kept to be shown.
const MAX_SHOWN: u64 = 64 * 1024;

pub struct Failure<'a> {
    pub question: Question<'a>,
    /// Absent when the solution did not end well.
    pub output: Option<Vec<u8>>,
    pub result: CaseResult,
}

pub struct Trial<'a> {
    pub session: &'a Session<'a>,
    pub examiner: Examiner<'a>,
    pub solution: Program,
}

impl<'a> Trial<'a> {
    /// How the solution fails on this input, if it does. Whatever else goes wrong is an error.
    pub fn test(&self, input: Input<'a>) -> Result<Option<Failure<'a>>, Fault> {
        let (examiner, judge) = (&self.examiner, &self.examiner.oracle.judge);
        let question = examiner.ask(input)?;
        let (result, output) =
            judge.judge_keeping_output(examiner.oracle.runner, &self.solution, &question.case);
        match result.verdict {
            Verdict::Accepted => return Ok(None),
            Verdict::Skipped | Verdict::JudgeError => return Err(blame("the solution", &result)),
            _ => {}
        }
        if judge.spec.interactor.is_some()
            || !judge.spec.checkers.is_empty()
            || examiner.source.mutates()
        {
            examiner.require_sound(&question)?;
        }
        let start = |output: Output| {
            let mut bytes = Vec::new();
            output
                .open()?
                .take(MAX_SHOWN)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
        };
        let output = output.map(start).transpose()?;
        Ok(Some(Failure {
            question,
            output,
            result,
        }))
    }
}
