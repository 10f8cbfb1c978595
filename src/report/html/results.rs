//! The HTML for a result, which the teacher's page and the students' pages share.

use super::sentence::SentenceHtml;
use super::source::SourceListing;
use crate::model::{Audience, DiffSide, Report, Verdict, Warning};
use crate::report::failures::group_by_cause;
use crate::report::figures::{Score, with_change};
use crate::report::view::{CaseView, ResultView};
use askama::Template;
use std::collections::HashSet;

/// The title of every page that is not a student's.
pub const REPORT_TITLE: &str = "minejudge report";
/// The number of a result's failures that are shown expanded when the page opens.
const UNFOLDED_FAILURES: usize = 3;

/// A page without scripts, with results one below another.
#[derive(Template)]
#[template(path = "results.html")]
pub struct ResultsPage<'a> {
    pub title: &'a str,
    pub student_id: Option<&'a str>,
    pub results: Vec<ResultView<'a>>,
    pub warnings: &'a [Warning],
}

impl<'a> ResultsPage<'a> {
    pub fn for_staff(report: &'a Report) -> Self {
        let view = |result| ResultView::new(result, Audience::Staff);
        Self {
            title: REPORT_TITLE,
            student_id: None,
            results: report.results.iter().map(view).collect(),
            warnings: &report.warnings,
        }
    }

    fn total(&self) -> Score {
        Score::total(self.results.iter().map(|result| result.score))
    }
}

/// Everything about one submission on one problem.
#[derive(Template)]
#[template(path = "result.html")]
pub struct ResultSection<'a> {
    result: &'a ResultView<'a>,
}

struct CaseRow<'a> {
    case: &'a CaseView<'a>,
    /// False if an expanded case higher on the page already shows the same cause.
    shows_cause: bool,
    /// A sentence that names the other cases with the same cause. It is set only for a case that is
    /// shown expanded.
    others: Option<String>,
}

impl CaseRow<'_> {
    fn message(&self) -> &str {
        match self.shows_cause {
            true => self.case.explanation.message_beside_cause(),
            false => self.case.explanation.message,
        }
    }
}

impl<'a> ResultSection<'a> {
    pub fn new(result: &'a ResultView) -> Self {
        Self { result }
    }

    /// Returns the rows of the case table. The expanded rows come first: the smallest failed case
    /// for each of the first few causes. All other cases follow, collapsed.
    fn rows(&self) -> Vec<CaseRow<'a>> {
        let mut groups = group_by_cause(self.result);
        groups.retain(|group| !group.smallest.explanation.is_empty());
        groups.truncate(UNFOLDED_FAILURES);
        let covered: HashSet<&&str> = groups.iter().flat_map(|group| &group.others).collect();
        let unfolded = groups.iter().map(|group| CaseRow {
            case: group.smallest,
            shows_cause: true,
            others: Some(group.others_sentence()),
        });
        let is_folded = |case: &&CaseView| groups.iter().all(|g| g.smallest.name != case.name);
        let folded = self.result.cases.iter().filter(is_folded);
        let folded = folded.map(|case| CaseRow {
            case,
            shows_cause: !covered.contains(&case.name),
            others: None,
        });
        unfolded.chain(folded).collect()
    }
}
