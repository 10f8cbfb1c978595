//! Interprets one finished run of the judged program, and decides whether a failure is really its
//! own.

use super::sanitizer;
use super::ulimits::{Reserve, shortfalls};
use super::verdict::{self, Ruling};
use crate::language::runtime_messages;
use crate::model::{Bytes, Fault, Limits, RunStats, Termination, Verdict};
use crate::problem::{Case, ExpectedExit};
use crate::program::Program;
use crate::sandbox::{Execution, ProcessExit, grant};

pub struct Run<'a> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    pub execution: Execution,
    pub stderr: String,
    /// The text of standard output and of the output file, if the user asked to see them.
    pub shown: Option<(String, Option<String>)>,
}

impl Run<'_> {
    /// Returns `None` if the program ended normally, so that its output decides the verdict.
    pub fn failure(&self) -> Option<Ruling> {
        if matches!(self.execution.exit, ProcessExit::Code(126 | 127))
            && self.program.is_shell()
            && let Some(complaint) = self.stderr.lines().rfind(|line| line.starts_with("sh: "))
        {
            let what = format!("cannot start the command: {complaint}");
            return Some(Fault::Submission(what).into());
        }
        let allowance = self.program.allowance;
        let failure = verdict::failure(&self.execution, &self.limits, allowance, &self.stderr);
        let failure = failure.map(|failure| self.too_large_to_load().unwrap_or(failure));
        if verdict::passed_limit(&self.execution, &self.limits, allowance).is_some() {
            return failure;
        }
        // The sanitizer's report is used and not its exit code, which a pipeline may hide or a case
        // may expect.
        let is_crash = |failure: &Ruling| failure.verdict == Verdict::RuntimeError;
        if failure.as_ref().is_none_or(is_crash)
            && let Some(finding) = sanitizer::finding(self.program, &self.stderr)
        {
            let mut ruling = Ruling::new(Verdict::RuntimeError, finding.message());
            ruling.detail.stderr = Some(finding.report);
            return Some(ruling);
        }
        let expected = self.case.expectation.exit();
        match self.exit() {
            ProcessExit::Code(code) if expected.admits(code) => None,
            ProcessExit::Code(code)
                if expected != ExpectedExit::SUCCESS && failure.as_ref().is_none_or(is_crash) =>
            {
                Some(Ruling::new(
                    Verdict::WrongAnswer,
                    format!("expected {expected}, got {code}"),
                ))
            }
            _ => failure,
        }
    }

    pub fn stats(&self) -> RunStats {
        let termination = match (self.execution.stop, self.execution.exit) {
            (Some(_), _) => Termination::StoppedAtLimit,
            _ if sanitizer::finding(self.program, &self.stderr).is_some() => {
                Termination::AbortedBySanitizer
            }
            (None, ProcessExit::Signal(_)) => Termination::KilledBySignal,
            (None, ProcessExit::Code(_)) => Termination::Exited,
        };
        RunStats {
            termination,
            cpu: self.execution.cpu,
            wall: self.execution.wall,
            memory_kib: self.execution.memory_bytes / 1024,
        }
    }

    /// Returns how the program ended. A shell reports a signal that killed its child as exit code
    /// 128 plus the signal's number.
    pub fn exit(&self) -> ProcessExit {
        let has_shell = self.program.is_shell() || self.case.invocation.shell.is_some();
        match self.execution.exit {
            ProcessExit::Code(code @ 129..=159)
                if has_shell && self.case.expectation.exit() != ExpectedExit::Code(code as u8) =>
            {
                ProcessExit::Signal(code - 128)
            }
            exit => exit,
        }
    }

    /// Returns MLE if the program's global arrays are too large to load. The kernel kills such a
    /// program with SIGSEGV before its first instruction.
    fn too_large_to_load(&self) -> Option<Ruling> {
        if self.execution.exit != ProcessExit::SEGFAULT {
            return None;
        }
        let (size, limit) = (self.program.static_size()?, self.limits.memory);
        (size > limit && !grant::can_reserve(size.0)).then(|| {
            let what = format!("its global arrays take {size}, over the memory limit of {limit}");
            Ruling::new(Verdict::MemoryLimit, what)
        })
    }

    /// Whether something outside the program may have caused its failure, though nothing proves
    /// that.
    fn may_be_disturbed(&self) -> bool {
        let was_refused =
            || runtime_messages(|of| of.thread_refused).any(|words| self.stderr.contains(words));
        let execution = &self.execution;
        execution.may_have_been_killed()
            || !execution.succeeded() && (execution.may_have_been_paused || was_refused())
    }

    /// Whether the run should be repeated while no other program is running.
    pub fn is_doubtful(&self) -> bool {
        verdict::is_doubtful(&self.execution, &self.limits, self.program.allowance)
            || self.may_be_disturbed()
    }

    /// Checks whether a failure has a deeper reason: a thread that ran out of memory, a low
    /// `ulimit` on this machine, or a busy machine.
    pub fn reconsider(&self, mut ruling: Ruling) -> Ruling {
        if !ruling.verdict.is_failure() || ruling.verdict == Verdict::JudgeError {
            return ruling;
        }
        if self.execution.succeeded() {
            ruling = verdict::thread_out_of_memory(&self.limits, &self.stderr).unwrap_or(ruling);
        }
        let reserve = match self.program {
            Program {
                sanitized: true, ..
            } => Reserve::Sanitizer,
            program
                if program.allowance > Bytes(0)
                    || program.language.description().reserves_address_space =>
            {
                Reserve::Runtime
            }
            _ if self.execution.may_have_forked => Reserve::Threads,
            _ => Reserve::Little,
        };
        let mut shortfalls = shortfalls(self.limits, reserve);
        if let Some(cause) = shortfalls.find(|s| s.explains(&self.execution, &self.stderr)) {
            return Fault::Machine(format!(
                "{cause}; raise it and judge again ({})",
                ruling.message
            ))
            .into();
        }
        let was_crowded = ruling.verdict == Verdict::TimeLimit
            && self.execution.was_crowded()
            && !verdict::was_asleep(&self.execution, &self.limits);
        ruling.is_unreliable = was_crowded || self.may_be_disturbed();
        ruling
    }
}
