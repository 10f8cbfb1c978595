//! The interactive page for a class: gradebook, grid of cases and distribution of totals.

use super::results::ResultSection;
use crate::{
    model::{FileStart, Report, Verdict},
    report::{
        attention,
        figures::{self, Score},
        format::View,
        gradebook::{Gradebook, HardCase},
        summary, verification,
    },
};
use askama::Template;
use std::{
    collections::BTreeSet,
    io::{self, Write},
};
use unicode_width::UnicodeWidthStr;

const BINS: usize = 10;
const HARD_CASES_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    report: &'a Report,
    book: Gradebook<'a>,
    view: View,
    nonce: String,
}

struct Bin {
    from_percent: usize,
    students: usize,
    /// As a percentage of the tallest bin.
    height: usize,
}

pub fn write(report: &Report, view: View, out: &mut dyn Write) -> io::Result<()> {
    let page = ClassPage {
        report,
        book: Gradebook::new(&report.results),
        view,
        nonce: nonce(report)?,
    };
    page.write_into(out)
}

/// Marks the one script that may run. No text in the report can hold the report's own hash.
fn nonce(report: &Report) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    serde_json::to_writer(&mut hasher, report)?;
    for source in report.results.iter().flat_map(|result| &result.sources) {
        serde_json::to_writer(&mut hasher, source)?;
    }
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

impl ClassPage<'_> {
    /// Under `verify` the rows are programs, whose totals mean nothing.
    fn is_class(&self) -> bool {
        self.view == View::Class
    }

    fn name_columns(&self) -> usize {
        let widths = self
            .book
            .students
            .iter()
            .map(|student| student.name.width());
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

    /// Tenths of the maximum, and a last bin for full marks.
    fn distribution(&self) -> Vec<Bin> {
        let mut counts = [0; BINS + 1];
        for Score { points, max } in self.book.students.iter().map(|student| student.total) {
            if let Some(points) = points {
                // The small term keeps a sum such as 69.999… in the bin of 70.
                let bin = (points / max * BINS as f64 + 1e-9) as usize;
                counts[bin.min(BINS)] += 1;
            }
        }
        let tallest = counts.into_iter().fold(1, usize::max);
        let bin = |(index, students): (usize, usize)| Bin {
            from_percent: index * 100 / BINS,
            students,
            height: (students * 100).div_ceil(tallest),
        };
        counts.into_iter().enumerate().map(bin).collect()
    }

    fn hard_cases(&self) -> Vec<HardCase<'_>> {
        let mut cases = self.book.hard_cases();
        cases.truncate(HARD_CASES_SHOWN);
        cases
    }

    /// Every verdict that the page shows.
    fn verdicts(&self) -> BTreeSet<Verdict> {
        let results = self.report.results.iter();
        results
            .flat_map(|r| r.cases.iter().map(|case| case.verdict).chain([r.verdict]))
            .collect()
    }
}
