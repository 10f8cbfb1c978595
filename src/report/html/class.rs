//! The interactive page for a class: gradebook, grid of cases and distribution of totals.

use super::{sentence::SentenceHtml, views};
use crate::{
    model::{
        AttentionItem, ClassFindings, MistakeGroup, Report, ScoreAdjustment, SubmissionResult,
        Verdict,
    },
    report::{
        change,
        figures::{self, Score},
        gradebook::{Gradebook, OftenFailedCase},
        schema::ReportJson,
        summary, verification,
    },
};
use askama::Template;
use std::{
    collections::{BTreeSet, HashMap},
    io::{self, Write},
};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const BINS: usize = 10;
const HARD_CASES_SHOWN: usize = 6;
const MISTAKES_UNFOLDED: usize = 3;
const NEEDS_UNFOLDED: usize = 6;
/// A name of at most this width is never shortened. When a longer name is shortened, its end stays
/// visible, up to half of this width.
const SHORT_NAME_COLUMNS: usize = 14;

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    report: &'a Report,
    book: Gradebook<'a>,
    review: &'a ClassFindings,
    nonce: String,
    /// Maps the problem and name of each case to the index of its preview.
    case_indexes: HashMap<(&'a str, &'a str), usize>,
    /// The HTML of everything that the side drawer can show.
    views: String,
}

struct HistogramBin {
    from_percent: usize,
    students: usize,
    /// The height as a percentage of the tallest bin.
    height: usize,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let book = Gradebook::new(&report.results);
    let cases = report.case_previews.iter();
    let cases = cases.map(|case| (&*case.problem, &*case.name));
    let page = ClassPage {
        report,
        case_indexes: cases.zip(0..).collect(),
        views: views::render(report, &book)?,
        book,
        review: report.review(),
        nonce: nonce(report)?,
    };
    page.write_into(out)
}

/// Returns the nonce that allows the page's own script to run. It is a hash of the report, which no
/// text inside the report can contain.
fn nonce(report: &Report) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    serde_json::to_writer(&mut hasher, &(ReportJson(report), &report.case_previews))?;
    for source in report
        .results
        .iter()
        .flat_map(|result| &result.program.sources)
    {
        serde_json::to_writer(&mut hasher, source)?;
    }
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

/// Splits a name into a start that may be cut off, and an end that is always shown.
fn halves(name: &str) -> (&str, &str) {
    if name.width() <= SHORT_NAME_COLUMNS {
        return (name, "");
    }
    let starts = name.char_indices().rev().take(SHORT_NAME_COLUMNS * 2);
    let starts = starts.filter(|(_, c)| c.width() != Some(0));
    let fitting = starts.take_while(|&(at, _)| name[at..].width() <= SHORT_NAME_COLUMNS / 2);
    name.split_at(fitting.last().map_or(name.len(), |(at, _)| at))
}

/// Returns the labels that are shown next to a mark in the grid. Each label is also a CSS class,
/// which the page's filter uses.
fn remarks(result: &SubmissionResult) -> Vec<&'static str> {
    let is_fault = result.expected.as_ref().is_some_and(|e| !e.met);
    let remarks = [
        is_fault.then_some("fault"),
        result.late.then_some("late"),
        result.adjusted.is_some().then_some("adjusted"),
    ];
    remarks.into_iter().flatten().collect()
}

impl ClassPage<'_> {
    fn max_remarks(&self) -> usize {
        let counts = self.report.results.iter().map(|r| remarks(r).len());
        counts.max().unwrap_or(0)
    }

    /// Returns the HTML ID of the case's view in the side drawer, or an empty string if the report
    /// has no preview of the case.
    fn case_view(&self, problem: &str, name: &str) -> String {
        let index = self.case_indexes.get(&(problem, name));
        index.copied().map(views::case_id).unwrap_or_default()
    }

    /// Splits the "Needs you" items into those that are shown at once and those that are collapsed
    /// at first.
    fn needs_you(&self) -> (&[AttentionItem], &[AttentionItem]) {
        let all = &self.review.needs_you;
        all.split_at(all.len().min(NEEDS_UNFOLDED))
    }

    /// Splits the groups of common mistakes into those that are shown at once and those that are
    /// collapsed at first.
    fn mistakes(&self) -> (&[MistakeGroup], &[MistakeGroup]) {
        let (all, _) = self.review.mistakes_and_starters();
        all.split_at(all.len().min(MISTAKES_UNFOLDED))
    }

    fn has_adjustment_rows(&self) -> bool {
        let mut items = self.review.needs_you.iter();
        items.any(|item| item.adjustment.is_some())
    }

    fn adjusted(&self) -> Vec<(&SubmissionResult, &ScoreAdjustment)> {
        let results = self.report.results.iter();
        let adjusted = results.filter_map(|result| Some((result, result.adjusted.as_ref()?)));
        adjusted.collect()
    }

    fn name_columns(&self) -> usize {
        let widths = self.book.students.iter().map(|s| s.name.width());
        widths.max().unwrap_or(0).clamp(12, 36)
    }

    fn id_columns(&self) -> usize {
        let ids = self.book.students.iter().filter_map(|student| student.id);
        ids.map(str::width).max().unwrap_or(0).clamp(4, 24)
    }

    fn median(&self) -> Score {
        let totals = self.book.totals();
        let upper = totals.get(totals.len() / 2);
        let median = upper.map(|upper| (totals[(totals.len() - 1) / 2] + upper) / 2.0);
        Score::new(median, self.book.max_total())
    }

    /// Returns a bin for each tenth of the maximum, and a last bin for full marks.
    fn distribution(&self) -> Vec<HistogramBin> {
        let mut counts = [0; BINS + 1];
        for Score { points, max } in self.book.students.iter().map(|student| student.total) {
            if let Some(points) = points {
                // Adding 1e-9 keeps a sum such as 69.999… in the bin for 70.
                let bin = (points / max * BINS as f64 + 1e-9) as usize;
                counts[bin.min(BINS)] += 1;
            }
        }
        let tallest = counts.into_iter().fold(1, usize::max);
        let bin = |(index, students): (usize, usize)| HistogramBin {
            from_percent: index * 100 / BINS,
            students,
            height: (students * 100).div_ceil(tallest),
        };
        counts.into_iter().enumerate().map(bin).collect()
    }

    fn hard_cases(&self) -> Vec<OftenFailedCase<'_>> {
        let mut cases = self.book.hard_cases();
        cases.truncate(HARD_CASES_SHOWN);
        cases
    }

    /// Returns every verdict that appears on the page.
    fn verdicts(&self) -> BTreeSet<Verdict> {
        let results = self.report.results.iter();
        results
            .flat_map(|r| r.cases.iter().map(|case| case.verdict).chain([r.verdict]))
            .collect()
    }
}
