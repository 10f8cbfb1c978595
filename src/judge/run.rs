//! Interprets one finished run of the judged program, and decides whether the program or the
//! machine caused a failure.

use super::call::FinishedFunctionCall;
use super::sanitizer;
use super::ulimits::{AddressSpaceUse, low_ulimits};
use super::verdict::{self, Judgement};
use crate::language::runtime_messages;
use crate::model::{Bytes, Fault, Limits, RunStats, Termination, Verdict};
use crate::problem::{Case, ExpectedExit};
use crate::program::Program;
use crate::sandbox::{Execution, ProcessExit, ulimit};

pub struct ProgramRun<'a> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    pub execution: Execution,
    pub stderr: String,
    /// The text of standard output and of the output file, if the user asked to see them.
    pub captured: Option<(String, Option<String>)>,
    /// Set if the problem calls a function.
    pub call: Option<FinishedFunctionCall>,
}

impl ProgramRun<'_> {
    /// Returns `None` if the program ended normally, so that its output decides the verdict.
    pub fn failure(&self) -> Option<Judgement> {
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
        if verdict::exceeded_limit(&self.execution, &self.limits, allowance).is_some() {
            return failure;
        }
        // A sanitizer error is detected from its report and not from the exit code. A shell
        // pipeline may hide the exit code, or the case may expect that same code.
        let is_crash = |failure: &Judgement| failure.verdict == Verdict::RuntimeError;
        if failure.as_ref().is_none_or(is_crash)
            && let Some(finding) = sanitizer::finding(self.program, &self.stderr)
        {
            let mut judgement = Judgement::new(Verdict::RuntimeError, finding.message());
            judgement.detail.stderr = Some(finding.report);
            return Some(judgement);
        }
        let expected = self.case.expectation.exit();
        match self.exit() {
            ProcessExit::Code(0) if expected.accepts(0) => {
                self.call.as_ref()?.failure(self.program)
            }
            ProcessExit::Code(code) if expected.accepts(code) => None,
            ProcessExit::Code(code)
                if expected != ExpectedExit::SUCCESS && failure.as_ref().is_none_or(is_crash) =>
            {
                Some(Judgement::new(
                    Verdict::WrongAnswer,
                    format!("expected {expected}, got {code}"),
                ))
            }
            _ => failure,
        }
    }

    /// Returns whether the student's code runs together with code of the problem, such as a driver.
    pub fn has_test_code(&self) -> bool {
        self.program.has_provided_code() || self.call.is_some()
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
    fn too_large_to_load(&self) -> Option<Judgement> {
        if self.execution.exit != ProcessExit::SEGFAULT {
            return None;
        }
        let (size, limit) = (self.program.static_size()?, self.limits.memory);
        (size > limit && !ulimit::can_reserve(size.0)).then(|| {
            let what = format!("its global arrays take {size}, over the memory limit of {limit}");
            Judgement::new(Verdict::MemoryLimit, what)
        })
    }

    /// Whether something outside the program may have caused its failure, though nothing proves
    /// that.
    fn may_have_outside_cause(&self) -> bool {
        let was_refused =
            || runtime_messages(|of| of.thread_refused).any(|words| self.stderr.contains(words));
        let execution = &self.execution;
        execution.may_have_been_killed()
            || !execution.succeeded() && (execution.may_have_been_paused || was_refused())
    }

    /// Whether the run should be repeated while no other program is running.
    pub fn is_unreliable(&self) -> bool {
        verdict::is_borderline_timeout(&self.execution, &self.limits, self.program.allowance)
            || self.may_have_outside_cause()
    }

    /// Checks whether a failure has a deeper reason: a thread that ran out of memory, a low
    /// `ulimit` on this machine, or a busy machine.
    pub fn check_other_causes(&self, mut judgement: Judgement) -> Judgement {
        if !judgement.verdict.is_failure() || judgement.verdict == Verdict::JudgeError {
            return judgement;
        }
        if self.execution.succeeded() {
            judgement =
                verdict::thread_out_of_memory(&self.limits, &self.stderr).unwrap_or(judgement);
        }
        let reserve = match self.program {
            Program {
                sanitized: true, ..
            } => AddressSpaceUse::Sanitizer,
            program
                if program.allowance > Bytes(0)
                    || program.language.description().reserves_address_space =>
            {
                AddressSpaceUse::Runtime
            }
            _ if self.execution.may_have_forked => AddressSpaceUse::Threads,
            _ => AddressSpaceUse::Little,
        };
        let mut low_ulimits = low_ulimits(self.limits, reserve);
        if let Some(cause) = low_ulimits.find(|s| s.explains(&self.execution, &self.stderr)) {
            return Fault::Machine(format!(
                "{cause}; raise it and judge again ({})",
                judgement.message
            ))
            .into();
        }
        let was_crowded = judgement.verdict == Verdict::TimeLimit
            && self.execution.had_cpu_contention()
            && !verdict::was_asleep(&self.execution, &self.limits);
        judgement.is_unreliable = was_crowded || self.may_have_outside_cause();
        judgement
    }
}
