//! Turns a problem's statement into HTML that is safe to show. It can run no script and load nothing but
//! the images in the problem's own folder.

use super::images::{ImageFinder, RefusedImage};
use crate::files::text::read_settings;
use crate::mutex::lock;
use crate::problem::{Problem, StatementFormat};
use pulldown_cmark::{Event, Options};
use pulldown_latex::config::{DisplayMode, RenderConfig};
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

const MATH_TAGS: &str = "math mrow mi mn mo ms mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot \
    mstyle mpadded mphantom mtable mtr mtd merror mmultiscripts mprescripts";
const MATH_ATTRIBUTES: &str = "display displaystyle mathvariant stretchy symmetric largeop movablelimits accent accentunder \
    linethickness minsize maxsize scriptlevel width height depth lspace rspace form";
/// The classes of Polygon's HTML that `site.css` styles or hides.
const POLYGON_CLASSES: &str =
    "header sample-tests section-title tex-font-style-tt tex-font-style-bf tex-font-style-it";
/// The parser of formulas uses the stack for nested parts, so a longer formula is shown as text.
const MAX_FORMULA_BYTES: usize = 2000;

pub enum Statement {
    Missing,
    Pdf(PathBuf),
    /// The address of each image ends with its index in `images`.
    Html {
        html: String,
        images: Vec<PathBuf>,
    },
}

/// Converts a formula in LaTeX to MathML. One that cannot be converted is shown as it was written.
fn formula(latex: &str, display_mode: DisplayMode) -> String {
    let (storage, mut mathml) = (pulldown_latex::Storage::new(), String::new());
    let parse = || pulldown_latex::Parser::new(latex, &storage);
    let config = RenderConfig {
        display_mode,
        ..RenderConfig::default()
    };
    let is_valid = latex.len() <= MAX_FORMULA_BYTES && parse().all(|event| event.is_ok());
    match is_valid && pulldown_latex::push_mathml(&mut mathml, parse(), config).is_ok() {
        true => mathml,
        false => format!("<code>{}</code>", ammonia::clean_text(latex)),
    }
}

pub(super) fn parse_markdown(text: &str) -> impl Iterator<Item = Event<'_>> {
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    pulldown_cmark::Parser::new_ext(text, options)
}

fn markdown_to_html(text: &str) -> String {
    let events = parse_markdown(text).map(|event| match event {
        Event::InlineMath(latex) => Event::InlineHtml(formula(&latex, DisplayMode::Inline).into()),
        Event::DisplayMath(latex) => Event::InlineHtml(formula(&latex, DisplayMode::Block).into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// Converts the formulas of an HTML statement, which Polygon writes between `$$$` and MathJax between
/// `\(` and `\)`.
fn with_formulas(html: &str) -> String {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\${6}(?<block>[^<]+?)\${6}|\${3}([^<]+?)\${3}|\\\(([^<]+?)\\\)")
            .expect("the pattern is valid")
    });
    // Sanitising removes the scripts that name those delimiters, and leaves only these four entities.
    let text = sanitised(html, |address| Some(address.into()));
    let convert = |found: &Captures| {
        let (_, [latex]) = found.extract();
        let entities = [
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&nbsp;", " "),
            ("&amp;", "&"),
        ];
        let latex = entities
            .iter()
            .fold(latex.to_owned(), |text, (entity, plain)| {
                text.replace(entity, plain)
            });
        formula(
            &latex,
            found
                .name("block")
                .map_or(DisplayMode::Inline, |_| DisplayMode::Block),
        )
    };
    FORMULA.replace_all(&text, convert).into_owned()
}

/// Removes everything from `html` but its text and layout. `image` returns the new address of an image.
fn sanitised(html: &str, image: impl Fn(&str) -> Option<String> + Send + Sync + 'static) -> String {
    let mut builder = ammonia::Builder::default();
    for tag in MATH_TAGS.split_whitespace() {
        builder
            .add_tags([tag])
            .add_tag_attributes(tag, MATH_ATTRIBUTES.split_whitespace());
    }
    for tag in ["div", "span"] {
        builder.add_allowed_classes(tag, POLYGON_CLASSES.split_whitespace());
    }
    let builder =
        builder
            .add_clean_content_tags(["title"])
            .attribute_filter(move |_, attribute, value| match attribute {
                "src" => image(value).map(Cow::Owned),
                "href" => ["http://", "https://", "mailto:"]
                    .iter()
                    .any(|start| value.starts_with(start))
                    .then(|| value.into()),
                _ => Some(value.into()),
            });
    builder.clean(html).to_string()
}

impl Statement {
    /// `url` is the address of the problem's page. Also returns the images that cannot be shown.
    pub fn of(problem: &Problem, url: &str) -> io::Result<(Self, Vec<RefusedImage>)> {
        let Some(path) = &problem.statement else {
            return Ok((Self::Missing, Vec::new()));
        };
        let finder = ImageFinder::for_statement(problem, path)?;
        let html = match StatementFormat::of(path) {
            Some(StatementFormat::Markdown) => markdown_to_html(&read_settings(path)?),
            Some(StatementFormat::Html) => with_formulas(&read_settings(path)?),
            _ => return Ok((Self::Pdf(path.clone()), Vec::new())),
        };
        let found = Arc::new(Mutex::new((Vec::new(), Vec::new())));
        let (url, shared) = (url.to_owned(), found.clone());
        let html = sanitised(&html, move |address| {
            let (images, refused) = &mut *lock(&shared);
            let file = finder
                .find(address)
                .map_err(|image| refused.push(image))
                .ok()?;
            images.push(file);
            Some(format!("{url}/images/{}", images.len() - 1))
        });
        let (images, refused) = std::mem::take(&mut *lock(&found));
        Ok((Self::Html { html, images }, refused))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_mathml_and_nothing_can_run() {
        let clean = |html: String| sanitised(&html, |_| None);
        let markdown = r"$a_i < 2^n$ $\text{<script>x</script>}$ $\nosuch{<b>}$ [a](javascript:x) [b](../1.out) <img src=x onerror=y> <form><style>z</style>";
        let html = clean(markdown_to_html(markdown));
        assert!(
            html.contains("<msub><mi>a</mi><mi>i</mi></msub><mo>&lt;</mo>")
                && html.contains(r"<code>\nosuch{&lt;b&gt;}</code>"),
            "{html}"
        );
        for word in ["<script", "href", "src", "onerror", "<form", "<style"] {
            assert!(!html.contains(word), "{word} in {html}");
        }
        let polygon = clean(with_formulas(
            "<title>T</title><script>['$$$','$$$']</script><p>$$$1 &lt; n$$$, $$$$$$x$$$$$$</p>",
        ));
        assert!(
            polygon.starts_with("<p><math")
                && polygon.contains("<mo>&lt;</mo>")
                && polygon.contains("display=\"block\""),
            "{polygon}"
        );
    }
}
