//! Decides a verdict from how a run ended and the resources that it used.

use crate::files::Digest;
use crate::language::runtime_messages;
use crate::model::{
    Bytes, CheckerScore, FailureCause, FailureDetail, Fault, FaultSource, Limits, Seconds, Verdict,
};
use crate::sandbox::{Execution, MAX_TASKS, ProcessExit, StopReason, signal_name};

/// A verdict with its message and details, before the case's name and the measurements are added.
#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub fault: Option<FaultSource>,
    pub message: String,
    pub student_message: Option<String>,
    pub award: Option<CheckerScore>,
    pub detail: FailureDetail,
    pub cause: Option<FailureCause>,
    /// For a wrong output, the digest of the output text that was compared with the answer.
    pub output: Option<Digest>,
    pub has_wrong_integer: bool,
    /// A less busy machine might give another verdict.
    pub is_unreliable: bool,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            fault: None,
            message: message.into(),
            student_message: None,
            award: None,
            detail: FailureDetail::default(),
            cause: None,
            output: None,
            has_wrong_integer: false,
            is_unreliable: false,
        }
    }
}

impl From<Fault> for Judgement {
    fn from(fault: Fault) -> Self {
        Self {
            fault: fault.fault_source(),
            ..Self::new(fault.verdict(), fault.to_string())
        }
    }
}

/// Returns the verdict for a limit that the run exceeded. If exceeding the limit also made the
/// program crash, the limit's verdict is still the one reported.
pub fn exceeded_limit(
    execution: &Execution,
    limits: &Limits,
    allowance: Bytes,
) -> Option<Judgement> {
    let (verdict, message) = match execution.stop {
        Some(StopReason::Output) => (
            Verdict::OutputLimit,
            format!("more than {} of output", limits.output),
        ),
        Some(StopReason::Disk) => (
            Verdict::OutputLimit,
            "too many files, or too large ones, in the work folder".into(),
        ),
        _ if Bytes(execution.memory_bytes) > limits.memory + allowance => {
            let runtime = if allowance.0 > 0 {
                format!(" and the runtime's {allowance}")
            } else {
                String::new()
            };
            (
                Verdict::MemoryLimit,
                format!("over the memory limit of {}{runtime}", limits.memory),
            )
        }
        Some(StopReason::Tasks) => (
            Verdict::RuntimeError,
            format!("more than {MAX_TASKS} processes and threads"),
        ),
        _ if execution.cpu > limits.time.0 => (
            Verdict::TimeLimit,
            format!("over the CPU time limit of {}", limits.time),
        ),
        Some(StopReason::Wall) => {
            let (wall, cpu) = (limits.wall(), Seconds(execution.cpu));
            (
                Verdict::TimeLimit,
                format!("over the wall time limit of {wall}, with only {cpu} of CPU time"),
            )
        }
        _ => return None,
    };
    Some(Judgement::new(verdict, message))
}

pub fn describe_exit(exit: ProcessExit) -> String {
    match exit {
        ProcessExit::Code(code) => format!("exit code {code}"),
        ProcessExit::Signal(signal) => format!("killed by {}", signal_name(signal)),
    }
}

/// Returns `None` if the program ended normally, so that its output decides the verdict.
pub fn failure(
    execution: &Execution,
    limits: &Limits,
    allowance: Bytes,
    stderr: &str,
) -> Option<Judgement> {
    if let Some(judgement) = exceeded_limit(execution, limits, allowance) {
        return Some(judgement);
    }
    if execution.exit == ProcessExit::Code(0) {
        return None;
    }
    let crash = || Judgement::new(Verdict::RuntimeError, describe_exit(execution.exit));
    Some(reported_out_of_memory(limits, stderr).unwrap_or_else(crash))
}

/// Returns MLE if a runtime's `report` says that it was refused memory.
pub fn reported_out_of_memory(limits: &Limits, report: &str) -> Option<Judgement> {
    let what = || format!("ran out of memory under the limit of {}", limits.memory);
    let is_refused = runtime_messages(|of| of.out_of_memory).any(|marker| report.contains(marker));
    is_refused.then(|| Judgement::new(Verdict::MemoryLimit, what()))
}

/// Returns MLE if a thread ran out of memory. In Java and Python, the program can still exit with
/// 0.
pub fn thread_out_of_memory(limits: &Limits, stderr: &str) -> Option<Judgement> {
    reported_out_of_memory(limits, stderr.split_once("Exception in thread ")?.1)
}

/// Whether the program reached the wall-clock limit during a long sleep. It would have slept
/// equally long on a less busy machine.
pub fn was_asleep(execution: &Execution, limits: &Limits) -> bool {
    execution.stop == Some(StopReason::Wall) && execution.last_sleep > limits.wall().0 / 2
}

/// Whether the run is a TLE that a busy machine could have caused. That is so if the run reached
/// the wall-clock limit, or exceeded the time limit only slightly.
pub fn is_borderline_timeout(execution: &Execution, limits: &Limits, allowance: Bytes) -> bool {
    let is_late = exceeded_limit(execution, limits, allowance)
        .is_some_and(|r| r.verdict == Verdict::TimeLimit);
    is_late
        && matches!(execution.stop, None | Some(StopReason::Wall))
        && !was_asleep(execution, limits)
}
