//! One accepted program on new inputs.
//!
//! An endless loop would cost the whole time limit on every input. So a program runs under limits
//! that are cut to its own needs, and only a run under the real ones counts against it.

use super::accepted::Accepted;
use crate::fuzz::{Examiner, Question, blame};
use crate::judge::Judge;
use crate::model::{Bytes, CaseResult, Fault, Seconds, Verdict};
use crate::program::Program;
use std::time::Duration;

const TIME_ALLOWED: u32 = 10;
const MIN_TIME: Duration = Duration::from_millis(50);
const MIN_OUTPUT: Bytes = Bytes::mib(1);
/// After so many loops, a program is tried on no more inputs.
const MAX_LOOPS: usize = 20;

pub struct Subject {
    pub accepted: Accepted,
    pub program: Program,
    /// By the index of the input. `None` where it was not tried, or could not be judged.
    verdicts: Vec<Option<Verdict>>,
    /// It has passed an input only under the real limits.
    is_slow: bool,
}

pub fn is_over_limit(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::OutputLimit)
}

impl Subject {
    pub fn new(accepted: Accepted, program: Program) -> Self {
        Self {
            accepted,
            program,
            verdicts: Vec::new(),
            is_slow: false,
        }
    }

    fn judge(
        &self,
        judge: &Judge,
        examiner: &Examiner,
        question: &Question,
    ) -> Result<CaseResult, Fault> {
        let runner = examiner.oracle.runner;
        let once = || judge.judge(runner, &self.program, &question.case);
        match runner.retry_transient(once, |result| result.fault) {
            result if matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped) => {
                Err(blame("a program", &result))
            }
            result => Ok(result),
        }
    }

    /// Under the problem's limits.
    pub fn judge_fully(
        &self,
        examiner: &Examiner,
        question: &Question,
    ) -> Result<CaseResult, Fault> {
        self.judge(&examiner.oracle.judge, examiner, question)
    }

    /// A limit that it passes here may not be the problem's.
    pub fn judge_quickly(
        &self,
        examiner: &Examiner,
        question: &Question,
    ) -> Result<CaseResult, Fault> {
        if self.is_slow {
            return self.judge_fully(examiner, question);
        }
        let time = Seconds(MIN_TIME + self.accepted.time * TIME_ALLOWED);
        let output = MIN_OUTPUT + Bytes(question.answer.len() as u64 * 4);
        self.judge(
            &examiner.oracle.judge.within(time, output),
            examiner,
            question,
        )
    }

    /// Whether each run that passes a limit takes all of the real one.
    pub fn is_costly(&self) -> bool {
        self.is_slow
    }

    pub fn try_on(&mut self, examiner: &Examiner, questions: &[Question]) -> Result<(), Fault> {
        let (mut loops, mut untried) = (0, 0..questions.len());
        self.verdicts = vec![None; questions.len()];
        // A slow program goes on from the largest input, where it misses the limit most clearly.
        while let Some(at) = if self.is_slow {
            untried.next_back()
        } else {
            untried.next()
        } {
            let mut result = self.judge_quickly(examiner, &questions[at]);
            let is_over = |result: &Result<CaseResult, _>| {
                result.as_ref().is_ok_and(|r| is_over_limit(r.verdict))
            };
            if is_over(&result) && loops == 0 && !self.is_slow {
                result = self.judge_fully(examiner, &questions[at]);
                self.is_slow = !is_over(&result);
            }
            loops += usize::from(is_over(&result));
            self.verdicts[at] = match result {
                Ok(result) => Some(result.verdict),
                // As where `extract` finds nothing in the reference's answer.
                Err(Fault::Problem(_)) => None,
                Err(fault) => return Err(fault),
            };
            if loops >= if self.is_slow { 1 } else { MAX_LOOPS } {
                break;
            }
        }
        Ok(())
    }

    pub fn passes(&self, input: usize) -> bool {
        self.verdicts.get(input) == Some(&Some(Verdict::Accepted))
    }

    pub fn failure_on(&self, input: usize) -> Option<Verdict> {
        self.verdicts
            .get(input)?
            .filter(|verdict| verdict.is_failure())
    }
}
