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

pub use audit::{Audit, AuditFinding, AuditedProblem, NewCase, ProposedCase};
pub use case_text::{CaseText, FileStart};
pub use cause::{Cause, CauseKind, SourcePlace};
pub use detail::{Detail, DiffRow, Difference, Side, Span};
pub use event::{Event, Observer};
pub use fault::{Blame, Fault};
pub use limits::{LimitOverrides, Limits};
pub use printed::Printed;
pub use report::{
    Adjusted, Attention, CaseResult, Expected, GroupResult, IsolationKind, Report, SourceText,
    SubmissionResult, Verification,
};
pub use review::{CaseChange, Change, Copies, Mistake, UploadRows};
pub use text::{clip, counted, last_lines, listed, printable, printable_lines, quoted, visible};
pub use trace::{innermost_call, line_named};
pub use units::{Bytes, Seconds};
pub use verdict::Verdict;
pub use visibility::Visibility;
