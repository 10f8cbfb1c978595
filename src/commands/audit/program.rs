//! Runs one accepted program on the generated cases.
//!
//! An endless loop would take the whole time limit on every case. So the program runs under lower
//! limits, which are based on what it needed before. A failure counts only if it also happens under
//! the problem's own limits.

use super::accepted::AcceptedProgram;
use crate::engine::PreparedProgram;
use crate::fuzz::GeneratedCase;
use crate::model::{Bytes, CaseResult, Fault, Verdict};

/// A program that has exceeded the lower limits this many times is tried on no more cases.
const MAX_OVERRUNS: usize = 20;

pub struct AuditedProgram {
    pub accepted: AcceptedProgram,
    pub prepared: PreparedProgram,
    /// Indexed like the generated cases. `None` if the case was not tried or could not be judged.
    verdicts: Vec<Option<Verdict>>,
    /// Whether the program has exceeded the lower limits on a case that it passes under the
    /// problem's own limits. From then on, it always runs under the problem's own limits.
    pub is_slow: bool,
}

fn judge(program: &PreparedProgram, generated: &GeneratedCase) -> Result<CaseResult, Fault> {
    match program.run(&generated.case).result {
        result if result.verdict.is_conclusive() => Ok(result),
        result => Err(result.to_fault("a program")),
    }
}

impl AuditedProgram {
    pub fn new(accepted: AcceptedProgram, prepared: PreparedProgram) -> Self {
        Self {
            accepted,
            prepared,
            verdicts: Vec::new(),
            is_slow: false,
        }
    }

    /// Returns the result under the problem's own limits, if that result is a failure.
    pub fn confirmed_failure(&self, generated: &GeneratedCase) -> Option<CaseResult> {
        let result = judge(&self.prepared, generated).ok();
        result.filter(|result| result.verdict.is_failure())
    }

    /// Returns the verdict under the lower limits. A program that gets TLE or OLE here may still
    /// stay within the problem's own limits.
    pub fn quick_verdict(&self, generated: &GeneratedCase) -> Result<Verdict, Fault> {
        let (time, output) = (self.accepted.time, Bytes(generated.answer.len() as u64));
        let lowered = (!self.is_slow).then(|| self.prepared.with_limits_near(time, output));
        Ok(judge(lowered.as_ref().unwrap_or(&self.prepared), generated)?.verdict)
    }

    /// Runs the program on `cases`, which are ordered from small to large, and keeps the verdicts.
    pub fn run_all(&mut self, cases: &[GeneratedCase]) -> Result<(), Fault> {
        let (mut overruns, mut untried) = (0, 0..cases.len());
        self.verdicts = vec![None; cases.len()];
        // Once a program is known to be slow, the remaining cases are run from the largest down.
        // The largest case exceeds the limit most clearly.
        while let Some(index) = if self.is_slow {
            untried.next_back()
        } else {
            untried.next()
        } {
            let mut verdict = self.quick_verdict(&cases[index]);
            let is_over =
                |verdict: &Result<Verdict, _>| matches!(verdict, &Ok(v) if v.is_over_limit());
            if is_over(&verdict) && overruns == 0 && !self.is_slow {
                verdict = judge(&self.prepared, &cases[index]).map(|result| result.verdict);
                self.is_slow = !is_over(&verdict);
            }
            overruns += usize::from(is_over(&verdict));
            self.verdicts[index] = match verdict {
                // A case that cannot be judged gets no verdict. For example, the `extract` pattern
                // may match nothing in the reference's answer.
                Err(Fault::Problem(_)) => None,
                verdict => Some(verdict?),
            };
            if overruns >= if self.is_slow { 1 } else { MAX_OVERRUNS } {
                break;
            }
        }
        Ok(())
    }

    pub fn passes(&self, index: usize) -> bool {
        self.verdicts[index] == Some(Verdict::Accepted)
    }

    pub fn failure_on(&self, index: usize) -> Option<Verdict> {
        self.verdicts[index].filter(|verdict| verdict.is_failure())
    }
}
