//! Renders the views that the teacher's page shows in its side drawer: one for each case and one
//! for each result.
//!
//! The views are stored in batches inside `<script>` elements. The browser parses a batch only when
//! one of its views is opened. After the first few megabytes, batches are gzipped. Text in a view
//! cannot close its `<script>` element, since `<` is escaped.

use super::results::ResultSection;
use crate::model::{Audience, Bytes, CasePreview, FilePreview, Report};
use crate::report::{gradebook::Gradebook, view::ResultView};
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use std::io::{self, Write};

const BATCH_BYTES: usize = 256 << 10;
/// Batches are not compressed until the page reaches this size. So a page of ordinary size stays
/// plain text, which other tools can search.
const MAX_PLAIN_BYTES: usize = 3 << 20;

#[derive(Template)]
#[template(path = "case.html")]
struct CaseSection<'a> {
    case: &'a CasePreview,
}

#[derive(Default)]
struct DrawerViews {
    html: String,
    batch: String,
    batch_ids: Vec<String>,
}

pub fn case_id(index: usize) -> String {
    format!("case-{index}")
}

pub fn result_id(student: &usize, problem: &usize) -> String {
    format!("result-{student}-{problem}")
}

pub fn render(report: &Report, book: &Gradebook) -> io::Result<String> {
    let mut views = DrawerViews::default();
    for (index, case) in report.case_previews.iter().enumerate() {
        views.add(case_id(index), CaseSection { case })?;
    }
    for (row, student) in book.students.iter().enumerate() {
        for (column, problem) in book.problems.iter().enumerate() {
            if let Some(result) = student.on(problem) {
                let view = ResultView::new(result, Audience::Staff);
                views.add(result_id(&row, &column), ResultSection::new(&view))?;
            }
        }
    }
    views.end_batch()?;
    Ok(views.html)
}

impl DrawerViews {
    fn add(&mut self, id: String, view: impl Template) -> io::Result<()> {
        self.batch += &format!("<template id=\"{id}\">{view}</template>\n");
        self.batch_ids.push(id);
        match self.batch.len() < BATCH_BYTES {
            true => Ok(()),
            false => self.end_batch(),
        }
    }

    fn end_batch(&mut self) -> io::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        let ids = std::mem::take(&mut self.batch_ids).join(" ");
        let (kind, text) = if self.html.len() + batch.len() <= MAX_PLAIN_BYTES {
            ("text/html", batch)
        } else {
            let mut packer = GzEncoder::new(Vec::new(), Compression::default());
            packer.write_all(batch.as_bytes())?;
            ("application/gzip", BASE64_STANDARD.encode(packer.finish()?))
        };
        self.html += &format!("<script type=\"{kind}\" data-views=\"{ids}\">{text}</script>\n");
        Ok(())
    }
}

fn size_of_text(text: &str) -> Bytes {
    Bytes(text.len() as u64)
}
