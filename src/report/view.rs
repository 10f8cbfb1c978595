//! What one audience may see of a result.
//!
//! Students' pages and Gradescope reports are rendered from a [`ResultView`] and from nothing else.
//! A view is built field by field from what is allowed, so a new field of a result reaches no
//! student until it is added here.

use super::figures::{Score, TimeAndMemoryText, award, traits};
use super::summary;
use crate::model::{
    Audience, CapturedOutput, CaseFileExcerpt, CaseResult, CommandKind, ExpectationCheck,
    FailureCause, FailureDetail, FaultSource, FixSearchResult, GroupResult, OutputDiff,
    RubricScore, RunStats, ScoreAdjustment, SourceText, SubmissionResult, Verdict, Visibility,
};

/// This text is shown instead of the message of a broken checker, because that message may quote
/// the checker's source or the answer.
const PROBLEM_AT_FAULT: &str = "the problem's own files or checker failed, through no fault of yours; your teacher has the details";
/// The reason for a JE may quote a hidden case, so this text is shown instead.
const HIDDEN_CASE_NOT_JUDGED: &str = "this case could not be judged, which does not mean that your program is wrong; your teacher has the details";

pub struct ResultView<'a> {
    pub submission: &'a str,
    pub problem: &'a str,
    pub language: Option<&'a str>,
    pub late: bool,
    pub verdict: Verdict,
    pub fault: Option<FaultSource>,
    pub score: Score,
    /// One line, such as "WA: 1 of 2 cases accepted (1 WA), score 50/100".
    pub summary: String,
    /// The remarks that a heading shows after the submission and problem names, such as "cpp,
    /// late".
    pub traits: String,
    pub expected: Option<&'a ExpectationCheck>,
    pub adjusted: Option<&'a ScoreAdjustment>,
    pub rubric: &'a [RubricScore],
    /// Who has marked it. This is empty for students.
    pub markers: Vec<&'a str>,
    /// The result of `--find-fix`. This is `None` for students.
    pub fix_search: Option<&'a FixSearchResult>,
    pub cause: Option<&'a FailureCause>,
    pub message: &'a str,
    pub notes: &'a [String],
    pub groups: &'a [GroupResult],
    pub cases: Vec<CaseView<'a>>,
    pub sources: &'a [SourceText],
}

/// One case as the audience sees it. Every field except `explanation` is shown even for a hidden
/// case.
pub struct CaseView<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub run: Option<RunStats>,
    pub usage: TimeAndMemoryText,
    pub award: Option<String>,
    /// Whether the report labels this case as hidden, which means that students do not see its
    /// data.
    pub is_hidden: bool,
    pub visibility: Visibility,
    /// Empty if the audience may not see the case's data.
    pub explanation: CaseExplanation<'a>,
}

/// The details of a case's result that may reveal the case's input or answer.
#[derive(Default)]
pub struct CaseExplanation<'a> {
    pub message: &'a str,
    pub cause: Option<&'a FailureCause>,
    pub case_bytes: Option<u64>,
    pub diff: Option<&'a OutputDiff>,
    pub tally: Option<&'a str>,
    pub excerpts: Vec<Excerpt<'a>>,
    /// Empty for the staff, who have the case's files themselves.
    pub file_excerpts: &'a [CaseFileExcerpt],
    /// All that the program printed, if the staff asked for it.
    pub printed: Option<&'a CapturedOutput>,
    pub stderr: Option<&'a str>,
    pub hints: Vec<String>,
    pub rerun: Option<&'a str>,
}

/// A raw text that explains a failure, such as the input or the output.
pub struct Excerpt<'a> {
    /// The name of its field in JSON.
    pub key: &'static str,
    pub title: &'static str,
    pub text: &'a str,
}

impl<'a> ResultView<'a> {
    pub fn new(result: &'a SubmissionResult, audience: Audience) -> Self {
        let is_secret = audience != Audience::Staff
            && result.fault == Some(FaultSource::Problem)
            && !result.message.is_empty();
        Self {
            submission: &result.submission,
            problem: &result.problem,
            language: result.program.language.as_deref(),
            late: result.late,
            verdict: result.verdict,
            fault: result.fault,
            score: Score::of(result),
            summary: summary::of_result(result),
            traits: traits(result),
            expected: result.expected.as_ref(),
            adjusted: result.adjusted.as_ref(),
            rubric: &result.rubric,
            markers: (result
                .adjusted
                .iter()
                .filter(|_| audience == Audience::Staff))
            .flat_map(|it| it.markers.iter().map(String::as_str))
            .collect(),
            fix_search: result
                .fix_search
                .as_ref()
                .filter(|_| audience == Audience::Staff),
            cause: result.cause.as_ref(),
            message: if is_secret {
                PROBLEM_AT_FAULT
            } else {
                &result.message
            },
            notes: &result.program.notes,
            groups: &result.groups,
            cases: result
                .cases
                .iter()
                .map(|case| CaseView::new(case, audience))
                .collect(),
            sources: &result.program.sources,
        }
    }

    /// Returns the failed cases, the smallest first. JE cases come before all others, since a JE
    /// decides the exit code.
    pub fn failures(&self) -> Vec<&CaseView<'a>> {
        let mut failures = Vec::from_iter(self.cases.iter().filter(|c| c.verdict.is_failure()));
        let size = |case: &CaseView| case.explanation.case_bytes.unwrap_or(u64::MAX);
        failures.sort_by_key(|case| (case.verdict != Verdict::JudgeError, size(case)));
        failures
    }
}

impl<'a> CaseView<'a> {
    pub fn new(case: &'a CaseResult, audience: Audience) -> Self {
        let is_open = case.disclosure.is_open_to(audience);
        Self {
            name: &case.name,
            verdict: case.verdict,
            run: case.run,
            usage: TimeAndMemoryText::of(case),
            award: award(case),
            is_hidden: case.disclosure.hidden || !is_open,
            visibility: case.disclosure.visibility,
            explanation: if is_open {
                CaseExplanation::new(case, audience == Audience::Staff)
            } else if case.verdict == Verdict::JudgeError {
                CaseExplanation::of_message(HIDDEN_CASE_NOT_JUDGED)
            } else {
                CaseExplanation::default()
            },
        }
    }
}

impl<'a> CaseExplanation<'a> {
    fn of_message(message: &'a str) -> Self {
        Self {
            message,
            ..Self::default()
        }
    }

    fn new(case: &'a CaseResult, is_for_staff: bool) -> Self {
        if case.fault == Some(FaultSource::Problem) && !is_for_staff {
            return Self::of_message(PROBLEM_AT_FAULT);
        }
        let student_message = case.student_message.as_ref().filter(|_| !is_for_staff);
        let detail = case.detail.as_deref();
        let hints = detail.iter().flat_map(|detail| &detail.hints);
        Self {
            message: student_message.unwrap_or(&case.message),
            cause: case.cause.as_ref(),
            case_bytes: case.case_bytes(),
            diff: detail.and_then(|d| d.difference.as_ref()),
            tally: detail.and_then(|d| d.tally.as_deref()),
            excerpts: detail.map(excerpts).unwrap_or_default(),
            file_excerpts: (detail.filter(|_| !is_for_staff)).map_or(&[], |d| &d.file_excerpts),
            printed: case.printed.as_deref().filter(|_| is_for_staff),
            stderr: detail.and_then(|d| d.stderr.as_deref()),
            hints: hints
                .filter_map(|hint| match is_for_staff {
                    true => Some(hint.to_string()),
                    false => hint.for_student(),
                })
                .collect(),
            // Students do not get the re-run command, because it contains paths on the teacher's
            // machine.
            rerun: detail.and_then(|d| d.rerun.as_deref().filter(|_| is_for_staff)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.message.is_empty()
            && self.diff.is_none()
            && self.excerpts.is_empty()
            && self.hints.is_empty()
            && self.rerun.is_none()
            && self.printed.is_none()
    }

    /// Returns the title and the text of each excerpt. The case's files follow its input, and come
    /// before what the program printed.
    pub fn titled_excerpts(&self) -> Vec<(String, &'a str)> {
        let of_file = |file: &'a CaseFileExcerpt| {
            let name = file
                .name
                .as_ref()
                .map_or("Input".into(), |name| format!("File {name}"));
            let cut = file.cut_from.map(|size| format!(" (the start of {size})"));
            (name + &cut.unwrap_or_default(), &*file.text)
        };
        let mut all = Vec::from_iter(self.excerpts.iter().map(|it| (it.title.into(), it.text)));
        let is_given =
            |it: &Excerpt| ["looked_for", "found", "command", "files", "input"].contains(&it.key);
        let at = self.excerpts.partition_point(is_given);
        all.splice(at..at, self.file_excerpts.iter().map(of_file));
        all
    }

    /// Returns the message, or an empty text if the cause says exactly the same.
    pub fn message_beside_cause(&self) -> &'a str {
        let cause = self.cause.map(|cause| cause.text.trim_end_matches('.'));
        match cause.is_some_and(|cause| cause.eq_ignore_ascii_case(self.message)) {
            true => "",
            false => self.message,
        }
    }
}

fn excerpts(detail: &FailureDetail) -> Vec<Excerpt<'_>> {
    let command_title = match detail.command_kind {
        CommandKind::Program => "Command",
        CommandKind::Driver => "Command of the test code, which calls your code",
        CommandKind::Function => "Call",
    };
    let all = [
        ("looked_for", "Looked for", &detail.looked_for),
        ("found", "Found", &detail.found),
        ("command", command_title, &detail.command),
        ("files", "Files", &detail.files),
        ("input", "Input", &detail.input),
        ("test_report", "Test report", &detail.test_report),
        ("output", "Output", &detail.output),
        ("stderr", "Standard error", &detail.stderr),
        ("dialogue", "Dialogue", &detail.dialogue),
    ];
    let present = all.map(|(key, title, text)| {
        Some(Excerpt {
            key,
            title,
            text: text.as_deref()?,
        })
    });
    present.into_iter().flatten().collect()
}
