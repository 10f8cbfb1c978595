//! The vocabulary that every other module shares: limits, verdicts, results and progress events.

mod audit;
mod case_text;
mod cause;
mod detail;
mod event;
mod fault;
mod limits;
mod printed;
mod report;
mod review;
mod text;
mod trace;
mod units;
mod verdict;
mod visibility;

pub use audit::{AuditFinding, AuditReport, AuditedProblem, NewCase, ProposedCase};
pub use case_text::{CasePreview, FilePreview};
pub use cause::{Cause, CauseKind, SourceLocation};
pub use detail::{DiffRow, DiffSide, DiffSpan, FailureDetail, OutputDiff};
pub use event::{Observer, ProgressEvent};
pub use fault::{Fault, FaultSource};
pub use limits::{LimitOverrides, Limits};
pub use printed::CapturedOutput;
pub use report::{
    AttentionItem, CaseResult, ExpectationCheck, GroupResult, IsolationKind, Report,
    ScoreAdjustment, SourceText, SubmissionResult, VerifySummary,
};
pub use review::{CaseChange, CopyGroup, MistakeGroup, ScoreChange, UploadRows};
pub use text::{
    clip, join_list, last_lines, pluralize, printable, printable_lines, quoted, visible,
};
pub use trace::{innermost_call, line_named};
pub use units::{Bytes, Seconds};
pub use verdict::Verdict;
pub use visibility::Visibility;
