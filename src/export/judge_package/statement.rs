//! Writes the statement: LaTeX for the tools of the Kattis format, and a page that DOMjudge shows.

use super::manifest::title;
use super::writer::{PackageWriter, TargetJudge};
use crate::files::Blob;
use crate::files::text::decoded;
use crate::judge::input_of;
use crate::problem::{Case, PackageFormat, Problem, ProgramRole, language_in_name, list_folder};
use crate::session::Result;
use crate::statement::{KattisLatex, Statement, image_type};
use askama::Template;
use base64::Engine as _;
use std::io;
use std::path::PathBuf;

/// Stands for the page's address in the addresses of images, until their content replaces those.
const IMAGE_PREFIX: &str = "statement";

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<!doctype html>
<html lang="{{ language }}">
<meta charset="utf-8">
<title>{{ title }}</title>
<style>
body { font-family: sans-serif; line-height: 1.5; max-width: 48em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse } td, th { border: 1px solid #999; padding: 0.2em 0.6em; vertical-align: top }
img { max-width: 100% } .header, .sample-tests { display: none } .section-title { font-weight: bold; margin-top: 1em }
</style>
<h1>{{ title }}</h1>
{{ body|safe }}
{% for (input, answer) in samples -%}
<h2>Sample {{ loop.index }}</h2>
<table><tr><th>Input</th><th>Output</th></tr><tr><td><pre>
{{ input }}</pre></td><td><pre>
{{ answer }}</pre></td></tr></table>
{% endfor -%}
</html>
"#
)]
struct StatementPage<'a> {
    language: &'a str,
    title: &'a str,
    /// Sanitised HTML.
    body: String,
    samples: Vec<(String, String)>,
}

/// Returns `html` with each image inside it, because DOMjudge stores a statement as one file.
fn with_embedded_images(mut html: String, images: &[PathBuf]) -> io::Result<String> {
    for (index, path) in images.iter().enumerate() {
        let content = base64::engine::general_purpose::STANDARD.encode(std::fs::read(path)?);
        let address = format!(
            "src=\"data:{};base64,{content}\"",
            image_type(path).unwrap_or_default()
        );
        html = html.replace(&format!("src=\"{IMAGE_PREFIX}/images/{index}\""), &address);
    }
    Ok(html)
}

/// Returns the input and the answer of a sample. In an interactive problem, neither is what a
/// solution sees, so there is nothing to show.
fn shown_sample(problem: &Problem, case: &Case) -> Option<(String, String)> {
    let input = input_of(case, &problem.spec.io)
        .ok()
        .filter(|_| problem.spec.interactor.is_none())?;
    let answer = decoded(case.answer().open().ok()?);
    Some((
        io::read_to_string(input).ok()?,
        io::read_to_string(answer).ok()?,
    ))
}

/// Copies the files that a Kattis package hands to the teams with its statement.
fn add_attachments(writer: &mut PackageWriter) -> Result<()> {
    let root = &writer.problem.root;
    let folder = root.join("attachments");
    if PackageFormat::of(root) != Some(PackageFormat::Kattis) || !folder.is_dir() {
        return Ok(());
    }
    let files = list_folder(&folder, ProgramRole::Contestant)?;
    (files.iter()).try_for_each(|file| {
        writer.export.add(
            &writer.folder.join("attachments").join(&file.name),
            &file.blob,
        )
    })
}

/// Writes the statement, and returns the code of its language.
pub fn write(writer: &mut PackageWriter, samples: &[usize]) -> Result<String> {
    let (problem, judge) = (writer.problem, writer.judge);
    add_attachments(writer)?;
    if problem.spec.interactor.is_some() {
        writer.warn("the package has no sample dialogue; show one in the statement, or add data/sample/NAME.interaction");
    }
    let language = match &problem.tools.latex_statement {
        Some(latex) => latex.language.clone(),
        None => problem.statement.as_deref().and_then(language_in_name),
    };
    let language = language.unwrap_or("en".into());
    let folder = match judge {
        TargetJudge::Kattis => "statement",
        TargetJudge::Domjudge => "problem_statement",
    };
    let unreadable =
        |error: io::Error| writer.refuse(format!("its statement cannot be used: {error}"));
    let latex = KattisLatex::of(problem, title(problem)).map_err(unreadable)?;
    let (page, refused_images) = Statement::of(problem, IMAGE_PREFIX).map_err(unreadable)?;
    if let Some(latex) = &latex {
        writer.add_text(&format!("{folder}/problem.{language}.tex"), &latex.text)?;
        for (name, path) in &latex.images {
            writer.add(&format!("{folder}/{name}"), &Blob::at(path))?;
        }
        for what in &latex.omissions {
            writer.warn(format!("the statement in LaTeX lacks {what}"));
        }
    }
    match (judge, page, latex) {
        (TargetJudge::Kattis, _, Some(_)) => return Ok(language),
        (_, Statement::Missing, None) => {
            writer.warn("the package has no statement; name one with `statement` in problem.toml")
        }
        (TargetJudge::Domjudge, Statement::Missing, Some(_)) => writer.warn(format!(
            "DOMjudge does not show LaTeX; build the statement, and add it as {folder}/problem.pdf"
        )),
        (TargetJudge::Kattis, Statement::Pdf(path), None) => {
            writer.add(&format!("{folder}/problem.{language}.pdf"), &Blob::at(path))?
        }
        (TargetJudge::Domjudge, Statement::Pdf(path), _) => {
            writer.add(&format!("{folder}/problem.pdf"), &Blob::at(path))?
        }
        // The format has no statements in HTML, but Markdown may consist of HTML.
        (TargetJudge::Kattis, Statement::Html { html, images }, None) => {
            let html = with_embedded_images(html, &images)?;
            writer.add_text(
                &format!("{folder}/problem.{language}.md"),
                &format!("<div>\n{}\n</div>\n", html.trim()),
            )?
        }
        (TargetJudge::Domjudge, Statement::Html { html, images }, _) => {
            let samples = samples
                .iter()
                .filter_map(|&index| shown_sample(problem, &problem.spec.cases[index]));
            let page = StatementPage {
                language: &language,
                title: title(problem),
                body: with_embedded_images(html, &images)?,
                samples: samples.collect(),
            };
            let page = page.render().map_err(|error| writer.refuse(error))?;
            writer.add_text(&format!("{folder}/problem.html"), &format!("{page}\n"))?
        }
    }
    for image in refused_images {
        writer.warn(format!(
            "the statement lacks the image {}, which is not an image file of the problem",
            image.address
        ));
    }
    Ok(language)
}
