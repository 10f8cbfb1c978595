//! The results that every output format is rendered from. Serialised, they are the JSON report.

use super::Visibility;
use super::{
    Bytes, CapturedOutput, CasePreview, Cause, CopyGroup, FailureDetail, Fault, FaultSource,
    MistakeGroup, ScoreChange, UploadRows, Verdict,
};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub schema: u32,
    /// Ordered by submission, then by problem.
    pub results: Vec<SubmissionResult>,
    /// For whoever ran the command. They may name any student.
    pub warnings: Vec<String>,
    /// What `verify` found wrong with the problems.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// What the teacher must look at before the marks are final. They stand in `warnings` too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs_you: Vec<AttentionItem>,
    /// Present with `--baseline`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<ScoreChange>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<CopyGroup>,
    /// Present under `grade`, with the largest group first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistakes: Option<Vec<MistakeGroup>>,
    #[serde(skip)]
    pub upload: Option<UploadRows>,
    /// Present under `verify`.
    #[serde(flatten)]
    pub verification: Option<VerifySummary>,
    /// For the teacher's page alone: they include the hidden cases.
    #[serde(skip)]
    pub case_texts: Vec<CasePreview>,
    /// For `--watch`: what the results depend on beside the sources and cases.
    #[serde(skip)]
    pub also_read: Vec<PathBuf>,
}

impl Report {
    pub fn new(results: Vec<SubmissionResult>, warnings: Vec<String>) -> Self {
        Self {
            schema: 1,
            results,
            warnings,
            faults: Vec::new(),
            needs_you: Vec::new(),
            changes: None,
            copies: Vec::new(),
            mistakes: None,
            upload: None,
            verification: None,
            case_texts: Vec::new(),
            also_read: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct VerifySummary {
    /// Whether every check was made, and none found a fault.
    pub verified: bool,
    #[serde(skip)]
    pub problems: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct AttentionItem {
    /// The student whom it concerns, if it is about one.
    pub submission: Option<String>,
    pub problem: Option<String>,
    pub message: String,
    /// What would settle it in the `--adjust` sheet: a header line and a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<String>,
}

impl AttentionItem {
    pub fn new(message: String) -> Self {
        Self {
            submission: None,
            problem: None,
            message,
            adjustment: None,
        }
    }
}

impl std::fmt::Display for AttentionItem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.submission, &self.problem) {
            (Some(student), Some(problem)) => write!(f, "{student}, {problem}: ")?,
            (Some(name), None) | (None, Some(name)) => write!(f, "{name}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

/// What kept a program from the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IsolationKind {
    Sandbox,
    User,
    None,
}

/// One submission on one problem.
#[derive(Clone, Debug, Serialize)]
pub struct SubmissionResult {
    /// The student under `grade`, where no two share a label; otherwise the program.
    pub submission: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student_id: Option<String>,
    pub late: bool,
    pub problem: String,
    /// Absent when there is no program, as under MISSING.
    pub language: Option<String>,
    pub sandboxed: bool,
    pub isolation: IsolationKind,
    /// Under `--queue`: who judged it, and the version of the compiler or runtime there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    /// A built-in solver is our own code, so that it is never isolated says nothing.
    #[serde(skip)]
    pub is_built_in: bool,
    pub verdict: Verdict,
    /// Whose fault a JE is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultSource>,
    /// Absent under JE, and when only some cases were run. It is never to be shown as 0.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Present where a penalty or the teacher's decision went into `score`.
    #[serde(flatten)]
    pub adjusted: Option<ScoreAdjustment>,
    /// The compiler's errors under CE, or the cause of a JE that stopped every case.
    pub message: String,
    /// Why it does not compile, where that is known.
    #[serde(flatten)]
    pub cause: Option<Cause>,
    /// Advice about the program as a whole, such as its encoding.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    /// Under `verify`, whether this is the result that the problem asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<ExpectationCheck>,
    /// The program's text, bounded in size, for the pages that show it.
    #[serde(skip)]
    pub sources: Vec<SourceText>,
}

impl SubmissionResult {
    /// A result without cases, worth nothing so far.
    pub fn empty(submission: &str, problem: &str, verdict: Verdict, max_score: f64) -> Self {
        Self {
            submission: submission.to_owned(),
            student_id: None,
            late: false,
            problem: problem.to_owned(),
            language: None,
            sandboxed: false,
            isolation: IsolationKind::None,
            worker: None,
            toolchain: None,
            is_built_in: false,
            verdict,
            fault: None,
            score: matches!(verdict, Verdict::CompileError | Verdict::Missing).then_some(0.0),
            max_score,
            adjusted: None,
            message: String::new(),
            cause: None,
            notes: Vec::new(),
            groups: Vec::new(),
            cases: Vec::new(),
            expected: None,
            sources: Vec::new(),
        }
    }

    /// JE that no score of the teacher's has settled.
    pub fn is_open_error(&self) -> bool {
        self.verdict == Verdict::JudgeError && (self.adjusted.is_none() || self.score.is_none())
    }

    /// The failed cases, the smallest first. A judge error comes before all, as it decides the exit code.
    pub fn failures(&self) -> Vec<&CaseResult> {
        let mut failures: Vec<_> = self
            .cases
            .iter()
            .filter(|c| c.verdict.is_failure())
            .collect();
        failures.sort_by_key(|case| {
            (
                case.verdict != Verdict::JudgeError,
                case.case_bytes.unwrap_or(u64::MAX),
            )
        });
        failures
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|c| c.verdict == verdict).count()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ScoreAdjustment {
    /// What the cases alone earned.
    pub judged_score: Option<f64>,
    pub comment: String,
    /// The arithmetic from there to the final mark, a line for each step.
    pub steps: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ExpectationCheck {
    pub met: bool,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    pub hidden: bool,
    /// Why a group that passed earned nothing: the group that it needs. It never quotes a case.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    /// Whose fault a JE is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultSource>,
    /// A quieter machine might give another verdict, so this one is not cached.
    #[serde(skip)]
    pub is_doubtful: bool,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// May quote the answer or the output, also when accepted (a checker's message).
    pub message: String,
    /// What students see in place of `message`, where a checker has other words for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    /// The share of the case that a checker awarded, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<f64>,
    /// The points that a checker awarded, where it speaks in points and not in shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(flatten)]
    pub cause: Option<Cause>,
    /// The size of a failed case's input, arguments and files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case_bytes: Option<u64>,
    /// A digest that is equal for programs which fail this case in the same way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<String>,
    /// It is accepted only because the tolerance covers a wrong integer, which `message` quotes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_wrong_integer: bool,
    /// Students may see this case's verdict, but neither its `message`, its cause nor its `detail`.
    #[serde(default)]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "Visibility::is_visible")]
    pub visibility: Visibility,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<FailureDetail>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Box<CapturedOutput>>,
}

impl CaseResult {
    /// The result of a case on which no program was measured.
    pub fn unrun(name: &str, verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            fault: None,
            is_doubtful: false,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message: message.into(),
            student_message: None,
            credit: None,
            points: None,
            cause: None,
            case_bytes: None,
            behaviour: None,
            has_wrong_integer: false,
            hidden: false,
            visibility: Visibility::Visible,
            detail: None,
            printed: None,
        }
    }

    /// JE, or SKIP where the work was cancelled.
    pub fn of_fault(name: &str, fault: &Fault) -> Self {
        Self {
            fault: fault.blame(),
            ..Self::unrun(name, fault.verdict(), fault.to_string())
        }
    }

    /// Empty where the cause says the same.
    pub fn message_beside_cause(&self) -> &str {
        let repeats = |cause: &Cause| {
            cause
                .text
                .trim_end_matches('.')
                .eq_ignore_ascii_case(&self.message)
        };
        match self.cause.as_ref().is_some_and(repeats) {
            true => "",
            false => &self.message,
        }
    }

    pub fn memory(&self) -> Bytes {
        Bytes::kib(self.memory_kib)
    }
}
