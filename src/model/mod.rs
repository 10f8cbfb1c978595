//! The vocabulary that every other module shares: limits, verdicts, results and progress events.

mod case_text;
mod detail;
mod event;
mod fault;
mod limits;
mod report;
mod review;
mod text;
mod units;
mod verdict;

pub use case_text::{CaseText, FileStart};
pub use detail::{Detail, DiffRow, Difference, Side, Span};
pub use event::{Event, Observer};
pub use fault::{Blame, Fault};
pub use limits::{LimitOverrides, Limits};
pub use report::{
    Adjusted, Attention, CaseResult, Expected, GroupResult, Report, SourceText, SubmissionResult,
    Verification,
};
pub use review::{CaseChange, Change, Copies, UploadRows};
pub use text::{clip, counted, last_lines, listed, printable, printable_lines, visible};
pub use units::{Bytes, Seconds};
pub use verdict::Verdict;
