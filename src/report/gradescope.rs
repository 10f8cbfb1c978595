//! Writes Gradescope's `results.json` for one submission, following its autograder specification.

use super::view::{CaseView, ResultView};
use super::{figures::Score, json, table::plain_explanation, verification};
use crate::model::{
    Audience, CaseResult, FaultSource, Report, Verdict, Visibility, printable, printable_lines,
};
use serde::Serialize;
use std::io::{self, Write};

/// Gradescope itself withholds each test until its `visibility` allows it.
const AUDIENCE: Audience = Audience::StudentAfterPublishing;
const NO_SCORE: &str = "NO SCORE: the judge failed, or not every case was run. \
                        This is not a mark of zero; the submission must be graded again.";

const WITHHELD: &str = "some of the tests are not shown now, and so neither is the score";

#[derive(Serialize)]
struct GradescopeResults {
    /// The total score. The individual tests have no scores, so that Gradescope cannot compute a
    /// total from them when this score is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    /// Without this, Gradescope would render `output` as HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
struct GradescopeTest {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<&'static str>,
    output: String,
    #[serde(skip_serializing_if = "Visibility::is_visible")]
    visibility: Visibility,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let view = |result| ResultView::new(result, AUDIENCE);
    let results: Vec<_> = report.results.iter().map(view).collect();
    let has_several = (results.windows(2)).any(|r| r[0].submission != r[1].submission);
    let reasons = verification::reasons(report);
    if let Some(conclusion) = verification::conclusion(report)
        && (has_several || !reasons.is_empty())
    {
        let output = printable_lines([vec![conclusion], reasons].concat().join("\n"));
        return json::write(&GradescopeResults::new(None, output, Vec::new()), out);
    }
    if has_several {
        let reason = "Gradescope's format holds one submission, and this report has several";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, reason));
    }
    let total = Score::total(results.iter().map(|result| result.score));
    let score = total.points.filter(|_| !results.is_empty());
    let unclear = results
        .iter()
        .find(|r| r.fault == Some(FaultSource::Submission));
    let mut lines = Vec::from_iter(score.is_none().then(|| match unclear {
        Some(result) => format!(
            "NO SCORE: the files make no program that can be judged.\n{}",
            result.message
        ),
        None => NO_SCORE.to_owned(),
    }));
    for result in &results {
        match withheld(result) {
            None => lines.extend(overview(result)),
            Some(_) => lines.push(format!("{}: {WITHHELD}", result.problem)),
        }
        lines.extend(notes(result));
    }
    let output = printable_lines(lines.join("\n"));
    let tests = results.iter().flat_map(tests).collect();
    json::write(&GradescopeResults::new(score, output, tests), out)
}

impl GradescopeResults {
    fn new(score: Option<f64>, output: String, tests: Vec<GradescopeTest>) -> Self {
        Self {
            score,
            output,
            output_format: "text",
            test_output_format: "text",
            test_name_format: "text",
            tests,
        }
    }
}

fn overview(result: &ResultView) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", result.problem, result.summary)];
    for group in result.groups {
        let score = Score::new(group.score, group.max_score);
        let (name, verdict, message) = (&group.name, group.verdict, &group.message);
        let line = format!("  group {name}: {verdict} {score} {message}");
        lines.push(line.trim_end().to_owned());
    }
    if let Some(adjusted) = &result.adjusted {
        let steps = adjusted.steps.iter().map(String::as_str);
        let comments = adjusted.all_comments();
        let said = steps.chain(comments.lines());
        lines.extend(said.map(|line| format!("  {line}")));
    }
    lines
}

fn notes(result: &ResultView) -> Vec<String> {
    let notes = result.notes.iter().map(|note| format!("  note: {note}"));
    notes.collect()
}

/// If students may not yet see some case, returns an extra Gradescope test that holds the overview
/// of the result. Gradescope hides the total while any case is hidden. The overview would reveal
/// both that case and the total, so it gets the most restrictive visibility of all the cases.
fn withheld(result: &ResultView) -> Option<GradescopeTest> {
    let visibility = result.cases.iter().map(|case| case.visibility).max()?;
    (!visibility.is_visible()).then(|| GradescopeTest {
        name: printable(format!("{}: score", result.problem)),
        status: None,
        output: printable_lines([overview(result), notes(result)].concat().join("\n")),
        visibility,
    })
}

fn tests(result: &ResultView) -> Vec<GradescopeTest> {
    let stand_in = (result.cases.is_empty() || !result.message.is_empty()).then(|| CaseResult {
        cause: result.cause.cloned(),
        ..CaseResult::not_run("submission", result.verdict, result.message)
    });
    let stand_in = stand_in.as_ref().map(|case| CaseView::new(case, AUDIENCE));
    let test = |case: &CaseView| GradescopeTest {
        name: printable(format!("{}: {}", result.problem, case.name)),
        status: match case.verdict {
            Verdict::Accepted => Some("passed"),
            Verdict::Skipped => None,
            _ => Some("failed"),
        },
        output: plain_explanation(case),
        visibility: case.visibility,
    };
    let cases = stand_in.iter().chain(&result.cases).map(test);
    cases.chain(withheld(result)).collect()
}
