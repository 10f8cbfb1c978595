//! The result of one program on one case, as the engine produces, caches and sends it.
//!
//! This is not the released JSON, which is in `report::schema`.

use super::{
    Bytes, CaseDisclosure, CauseKind, FailureCause, FailureDetail, Fault, FaultSource, Verdict,
};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    /// What students may see of the case. It is copied from the case when this result is added to a
    /// report.
    pub disclosure: CaseDisclosure,
    pub verdict: Verdict,
    /// Set if the verdict is JE.
    pub fault: Option<FaultSource>,
    /// `None` if no program was run.
    pub run: Option<RunStats>,
    /// Describes the verdict. It may quote the answer or the output, even on an accepted case.
    pub message: String,
    /// Replaces `message` for students, if the checker wrote a separate message for them.
    pub student_message: Option<String>,
    pub award: Option<CheckerScore>,
    pub cause: Option<FailureCause>,
    /// Set if the program itself failed the case.
    pub failure: Option<FailureSignature>,
    pub detail: Option<Box<FailureDetail>>,
    /// Set if the user asked to see what the program printed.
    pub printed: Option<Box<CapturedOutput>>,
    /// Whether the output has a wrong integer that was accepted only because it is within the
    /// floating-point tolerance. `message` quotes that integer.
    pub has_wrong_integer: bool,
    /// A less busy machine might give another verdict, so this result is not cached.
    #[serde(skip)]
    pub is_unreliable: bool,
}

/// How one run of a program ended, and the resources that it used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunStats {
    pub termination: Termination,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    /// The program exited normally, with any exit code, and so flushed its output.
    Exited,
    KilledBySignal,
    StoppedAtLimit,
    AbortedBySanitizer,
}

/// The partial score that a checker gave for a case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckerScore {
    /// A share of the case's points, from 0 to 1.
    Credit(f64),
    Points(f64),
}

/// The values by which failures are sorted and grouped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureSignature {
    /// The total size of the case's input, arguments and files.
    pub case_bytes: u64,
    /// A digest that is equal for programs that fail this case in the same way.
    pub behaviour: String,
}

/// What a program printed on one case. If a text is too long, its middle is replaced with a marker.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CapturedOutput {
    pub stdout: String,
    pub stderr: String,
    /// The content of the output file, if the problem uses a file instead of standard output.
    pub file: Option<String>,
}

impl CapturedOutput {
    /// Returns the title and the text of each stream to show. An empty standard error is left out.
    pub fn streams(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let streams = [
            Some(("standard output", &*self.stdout)),
            self.file.as_deref().map(|text| ("output file", text)),
            (!self.stderr.is_empty()).then_some(("standard error", &*self.stderr)),
        ];
        streams.into_iter().flatten()
    }

    /// Returns the text that is compared with the answer.
    pub fn output(&self) -> &str {
        self.file.as_deref().unwrap_or(&self.stdout)
    }
}

impl CaseResult {
    /// Returns the result of a case on which no program was run.
    pub fn not_run(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            disclosure: CaseDisclosure::default(),
            verdict,
            fault: None,
            run: None,
            message: message.into(),
            student_message: None,
            award: None,
            cause: None,
            failure: None,
            detail: None,
            printed: None,
            has_wrong_integer: false,
            is_unreliable: false,
        }
    }

    /// Returns a JE result, or SKIP if the work was cancelled.
    pub fn of_fault(name: &str, fault: &Fault) -> Self {
        Self {
            fault: fault.fault_source(),
            ..Self::not_run(name, fault.verdict(), fault.to_string())
        }
    }

    /// Converts this failed result into a `Fault`, for a program that must not fail, such as the
    /// reference. `program` is the name of that program in the message.
    pub fn to_fault(&self, program: &str) -> Fault {
        let stderr = self.detail.as_ref().and_then(|d| d.stderr.as_deref());
        let (verdict, message, stderr) = (self.verdict, &self.message, stderr.unwrap_or_default());
        let text = format!("{program} got {verdict}: {message}\n{stderr}");
        match self.fault {
            _ if verdict == Verdict::Skipped => Fault::Cancelled,
            Some(FaultSource::Machine) => Fault::Machine(text.trim_end().into()),
            _ => Fault::Problem(text.trim_end().into()),
        }
    }

    /// Returns the CPU time, which is zero if no program was run.
    pub fn cpu(&self) -> Duration {
        self.run.map_or(Duration::ZERO, |run| run.cpu)
    }

    pub fn wall(&self) -> Duration {
        self.run.map_or(Duration::ZERO, |run| run.wall)
    }

    pub fn memory(&self) -> Bytes {
        Bytes::kib(self.run.map_or(0, |run| run.memory_kib))
    }

    pub fn credit(&self) -> Option<f64> {
        match self.award? {
            CheckerScore::Credit(share) => Some(share),
            CheckerScore::Points(_) => None,
        }
    }

    pub fn points(&self) -> Option<f64> {
        match self.award? {
            CheckerScore::Points(points) => Some(points),
            CheckerScore::Credit(_) => None,
        }
    }

    pub fn cause_kind(&self) -> Option<CauseKind> {
        Some(self.cause.as_ref()?.kind)
    }

    pub fn case_bytes(&self) -> Option<u64> {
        Some(self.failure.as_ref()?.case_bytes)
    }

    pub fn behaviour(&self) -> Option<&str> {
        Some(&self.failure.as_ref()?.behaviour)
    }
}
