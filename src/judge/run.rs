//! One finished run of the program under test.

use super::verdict::{self, Ruling};
use crate::model::{Fault, Limits};
use crate::program::Program;
use crate::sandbox::{Execution, Exit};

pub struct Run<'a> {
    pub program: &'a Program,
    pub limits: Limits,
    pub execution: Execution,
    pub stderr: String,
}

impl Run<'_> {
    /// `None` when the program ended well, so that its output decides.
    pub fn failure(&self) -> Option<Ruling> {
        if matches!(self.execution.exit, Exit::Code(126 | 127))
            && self.program.is_shell()
            && let Some(complaint) = self.stderr.lines().rfind(|line| line.starts_with("sh: "))
        {
            let what = format!("cannot start the command: {complaint}");
            return Some(Fault::Submission(what).into());
        }
        let allowance = self.program.allowance;
        verdict::failure(&self.execution, &self.limits, allowance, &self.stderr)
    }

    pub fn is_doubtful(&self) -> bool {
        verdict::is_doubtful(&self.execution, &self.limits, self.program.allowance)
    }
}
