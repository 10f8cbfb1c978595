//! The types that all other modules share: limits, verdicts, results and progress events.

mod audit;
mod case_preview;
mod case_result;
mod cause;
mod detail;
mod disclosure;
mod event;
mod fault;
mod fix;
mod hint;
mod limits;
mod report;
mod review;
mod submission_result;
mod text;
mod trace;
mod units;
mod verdict;
mod verification;

pub use audit::{
    AuditCase, AuditFinding, AuditReport, AuditedProblem, MutantAuditTotals, ProposedCase,
};
pub use case_preview::{CasePreview, FilePreview};
pub use case_result::{
    CapturedOutput, CaseResult, CheckerScore, FailureSignature, RunStats, Termination,
};
pub use cause::{CauseKind, CauseLineRole, FailureCause, SourceLocation};
pub use detail::{
    CaseFileExcerpt, CommandKind, DiffRow, DiffSide, DiffSpan, FailureDetail, OutputDiff,
};
pub use disclosure::{Audience, CaseDisclosure, Visibility};
pub use event::{Observer, ProgressEvent, SharedObserver};
pub use fault::{Fault, FaultSource};
pub use fix::{EditedLine, FixSearchResult, RejectedFix};
pub use hint::Hint;
pub use limits::{LimitOverrides, Limits};
pub use report::{Report, ReportKind, Warning};
pub use review::{
    AttentionItem, CaseChange, ClassFindings, DuplicateGroup, LmsGradeRows, MistakeGroup,
    ScoreChange,
};
pub use submission_result::{
    ExpectationCheck, GroupResult, IsolationKind, MarkComment, ProgramInfo, RubricScore,
    ScoreAdjustment, SourceText, SubmissionResult,
};
pub use text::{
    join_list, last_lines, message_pattern, pluralize, printable, printable_lines, quoted,
    truncate, visible,
};
pub use trace::{compiler_lines, innermost_call, line_named, split_line_number};
pub use units::{Bytes, Seconds};
pub use verdict::Verdict;
pub use verification::{ProblemNote, ProblemTiming, SolutionTime, VerifyFault, VerifySummary};
