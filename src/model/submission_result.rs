//! The result of one submission on one problem, as a report holds it.

use super::{
    CaseResult, EditedLine, FailureCause, FaultSource, FixSearchResult, SourceLocation, Verdict,
    join_list,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

/// The server stores this as JSON, with all the types in it. So their fields and variants may not be
/// renamed or removed without a migration, and a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionResult {
    /// Under `grade`, the student's label, which is unique. Otherwise the program's name.
    pub submission: String,
    pub student_id: Option<String>,
    pub late: bool,
    pub problem: String,
    pub program: ProgramInfo,
    pub verdict: Verdict,
    /// Set if the verdict is JE.
    pub fault: Option<FaultSource>,
    /// `None` if the verdict is JE, or if only some cases were run. `None` must never be shown as
    /// 0.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Set if `score` includes a late penalty or an adjustment by the teacher.
    #[serde(skip)]
    pub adjusted: Option<ScoreAdjustment>,
    /// The problem's rubric, with the points that were given. `max_score` includes it.
    #[serde(skip)]
    pub rubric: Vec<RubricScore>,
    /// Under `grade`, a name for the content of the student's files.
    #[serde(skip)]
    pub code_version: Option<String>,
    /// The compiler's errors under CE, or the reason for a JE that stopped every case.
    pub message: String,
    /// Why the program does not compile, if that is known.
    pub cause: Option<FailureCause>,
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    /// Set if `--find-fix` has searched for an edit that makes the program pass.
    #[serde(default)]
    pub fix_search: Option<FixSearchResult>,
    /// Under `verify`, whether this is the result that the problem expects.
    #[serde(skip)]
    pub expected: Option<ExpectationCheck>,
}

/// Which program was judged, and how it was run. The default value means that there was no program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ProgramInfo {
    pub language: Option<String>,
    pub isolation: IsolationKind,
    /// The program is part of minejudge, so reports do not warn that it ran without the sandbox.
    pub is_built_in: bool,
    /// Advice about the program as a whole, such as its encoding.
    pub notes: Vec<String>,
    /// The source files that exceed the parser's limits, and so were not checked against the
    /// problem's `forbid` rules.
    pub unchecked_forbid: Vec<String>,
    /// Set if the program passes a case only because of the value that an uninitialised variable
    /// happens to have. It is the line that the compiler warns about.
    pub passes_by_chance: Option<SourceLocation>,
    /// The source files, limited in size, for the pages that show them.
    pub sources: Vec<SourceText>,
    /// The names of the headers in the build, which explain an `#include` that the compiler cannot
    /// find.
    #[serde(default)]
    pub header_names: Vec<String>,
    /// Under `--queue`, the name of the worker that judged it.
    pub worker: Option<String>,
    /// Under `--queue`, the version of the compiler or runtime on that worker.
    pub toolchain: Option<String>,
}

/// The mechanism that prevented a program from reading the answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IsolationKind {
    Sandbox,
    /// It ran as another user, under `--run-as`.
    User,
    #[default]
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: Arc<str>,
}

/// How the final mark came from the score that the cases earned.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreAdjustment {
    /// The score that the cases alone earned.
    pub judged_score: Option<f64>,
    pub comments: Vec<MarkComment>,
    /// Who has made the decisions.
    pub markers: BTreeSet<String>,
    /// The calculation of the final mark, with one line of text for each operation.
    pub steps: Vec<String>,
}

/// A teacher's comment on a submission, or on one line of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MarkComment {
    pub text: String,
    /// The points that were added or taken off together with the comment.
    pub change: Option<f64>,
    pub file: Option<String>,
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RubricScore {
    pub name: String,
    pub points: f64,
    pub description: String,
    /// `None` until a marker has given points.
    pub score: Option<f64>,
}

impl MarkComment {
    /// Returns a text such as `main.c, line 7`, or `None` if the comment is about the whole submission.
    pub fn place(&self) -> Option<String> {
        let parts = Vec::from_iter(
            self.file
                .clone()
                .into_iter()
                .chain(self.line.map(|line| format!("line {line}"))),
        );
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}

impl ScoreAdjustment {
    /// Returns the comments that are about the whole submission, one on each line.
    pub fn comment(&self) -> String {
        let general = self
            .comments
            .iter()
            .filter(|comment| comment.place().is_none());
        Vec::from_iter(general.map(|comment| &*comment.text)).join("\n")
    }

    /// Returns every comment, one on each line, and each with its place in the source.
    pub fn all_comments(&self) -> String {
        let line = |comment: &MarkComment| {
            comment
                .place()
                .map(|place| place + ": ")
                .unwrap_or_default()
                + &comment.text
        };
        Vec::from_iter(self.comments.iter().map(line)).join("\n")
    }
}

/// Whether an example solution got the result that its problem expects. If not, `message` says why.
#[derive(Clone, Debug)]
pub struct ExpectationCheck {
    pub met: bool,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    pub hidden: bool,
    /// If this group depends on a group that failed, the message names the failed group. It never
    /// quotes a case's data.
    pub message: String,
}

impl SubmissionResult {
    /// Goes back to the score that the cases earned, without the rubric, penalties and decisions.
    pub fn remove_adjustments(&mut self) {
        if let Some(adjusted) = self.adjusted.take() {
            self.score = adjusted.judged_score;
        }
        self.max_score -= self.rubric.drain(..).map(|item| item.points).sum::<f64>();
    }

    /// Returns a result without cases. Its score is 0 under CE and MISSING, and otherwise unknown.
    pub fn empty(submission: &str, problem: &str, verdict: Verdict, max_score: f64) -> Self {
        Self {
            submission: submission.to_owned(),
            student_id: None,
            late: false,
            problem: problem.to_owned(),
            program: ProgramInfo::default(),
            verdict,
            fault: None,
            score: matches!(verdict, Verdict::CompileError | Verdict::Missing).then_some(0.0),
            max_score,
            adjusted: None,
            rubric: Vec::new(),
            code_version: None,
            message: String::new(),
            cause: None,
            groups: Vec::new(),
            cases: Vec::new(),
            fix_search: None,
            expected: None,
        }
    }

    /// Whether the verdict is JE and the teacher has not yet given a score by hand.
    pub fn is_unresolved_error(&self) -> bool {
        self.verdict == Verdict::JudgeError && (self.adjusted.is_none() || self.score.is_none())
    }

    /// Returns a warning if the program was judged although `forbid` could not be checked on it.
    pub fn unchecked_forbid_warning(&self) -> Option<String> {
        let files = join_list(&self.program.unchecked_forbid);
        (!files.is_empty() && !self.cases.is_empty()).then(|| {
            format!(
                "`forbid` was not checked on {files}, which is too large or too complex to parse"
            )
        })
    }

    /// Returns whether the program compiles and fails a case by its own fault, so that an edit might fix it.
    pub fn may_have_fix(&self) -> bool {
        self.verdict != Verdict::JudgeError && self.failed_cases().next().is_some()
    }

    pub fn fix(&self) -> Option<&EditedLine> {
        self.fix_search.as_ref()?.fix()
    }

    /// Returns the CPU time of the slowest case, which is zero if no case was run.
    pub fn slowest_case_time(&self) -> Duration {
        self.cases
            .iter()
            .map(CaseResult::cpu)
            .max()
            .unwrap_or_default()
    }

    pub fn is_sandboxed(&self) -> bool {
        self.program.isolation == IsolationKind::Sandbox
    }

    pub fn failed_cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.verdict.is_failure())
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|c| c.verdict == verdict).count()
    }
}
