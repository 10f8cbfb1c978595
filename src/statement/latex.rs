//! Writes a problem's statement in LaTeX, as a Kattis package holds it.

use super::images::ImageFinder;
use super::markdown_latex::{self, escape};
use crate::files::text::read_settings;
use crate::problem::{LatexDialect, Problem, StatementFormat};
use regex::{Captures, Regex};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const IMAGE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

/// A statement for the `statement` folder of a Kattis package.
pub struct KattisLatex {
    pub text: String,
    /// Each image with the file name by which `text` refers to it.
    pub images: Vec<(String, PathBuf)>,
    /// The parts of the original that `text` lacks.
    pub omissions: Vec<String>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Replaces the commands of Polygon's style. The title and the samples are removed, because the
/// judge adds its own.
fn from_polygon(latex: &str) -> String {
    static REMOVED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\\begin\{problem\}.*|\\end\{problem\}|\\Examples?\b|(?s:\\begin\{example\w*\}.*?\\end\{example\w*\})",
        )
    });
    static SECTION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\\(?:(Input|Output)File|(Interaction|Scoring|Notes?|Constraints|Explanations?))\b",
        )
    });
    static TYPEWRITER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\t\{"));
    let latex = REMOVED.replace_all(latex, "");
    let latex = SECTION.replace_all(&latex, r"\section*{${1}${2}}");
    TYPEWRITER.replace_all(latex.trim(), r"\texttt{").into()
}

impl KattisLatex {
    /// Returns `None` if the problem has no statement in LaTeX or Markdown.
    pub fn of(problem: &Problem, title: &str) -> io::Result<Option<Self>> {
        let is_markdown =
            |path: &&PathBuf| StatementFormat::of(path) == Some(StatementFormat::Markdown);
        let (path, dialect) = match (
            &problem.tools.latex_statement,
            problem.statement.as_ref().filter(is_markdown),
        ) {
            (Some(latex), _) => (&latex.path, Some(latex.dialect)),
            (None, Some(markdown)) => (markdown, None),
            (None, None) => return Ok(None),
        };
        let finder = ImageFinder::for_statement(problem, path)?;
        let source = read_settings(path)?;
        let mut statement = Self {
            text: String::new(),
            images: Vec::new(),
            omissions: Vec::new(),
        };
        let body = match dialect {
            Some(LatexDialect::Kattis) => {
                // This command of BAPCtools stands for the title, and other tools lack it.
                let source = source.replace(r"\problemyamlname", &escape(title));
                statement.with_images(&with_constants(source, problem), &finder)
            }
            Some(LatexDialect::Polygon) => statement.with_images(&from_polygon(&source), &finder),
            None => {
                let source = problem.spec.rules.substitute_constants(source);
                let (body, has_html) = markdown_latex::convert(&source, |address| {
                    statement.add_image(address, &finder)
                });
                statement
                    .omissions
                    .extend(has_html.then(|| "its HTML".into()));
                body
            }
        };
        if dialect != Some(LatexDialect::Kattis) || !body.contains(r"\problemname") {
            statement.text = format!("\\problemname{{{}}}\n\n", escape(title));
        }
        statement.text += &format!("{}\n", body.trim_end());
        Ok(Some(statement))
    }

    /// Returns the file name that the image at `address` gets. LaTeX may leave out the extension.
    fn add_image(&mut self, address: &str, finder: &ImageFinder) -> Option<String> {
        let extension_of = |file: &Path| {
            let own = file.extension()?;
            IMAGE_EXTENSIONS
                .into_iter()
                .find(|known| own.eq_ignore_ascii_case(known))
        };
        let completed = IMAGE_EXTENSIONS.map(|end| format!("{address}.{end}"));
        let mut addresses = [address.to_owned()].into_iter().chain(completed);
        let find = |address: String| {
            finder
                .find_where(&address, |file| extension_of(file).is_some())
                .ok()
        };
        let Some(file) = addresses.find_map(find) else {
            self.omissions.push(format!(
                "the image {address}, which is not a PNG, JPEG or PDF file of the problem"
            ));
            return None;
        };
        let name = format!("image{}.{}", self.images.len() + 1, extension_of(&file)?);
        self.images.push((name.clone(), file));
        Some(name)
    }

    /// Collects the images of a LaTeX text, and returns the text with their new names.
    fn with_images(&mut self, latex: &str, finder: &ImageFinder) -> String {
        static IMAGE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?m)^\s*%.*$|(\\includegraphics\s*(?:\[[^\]]*\])?|\\illustration\s*\{[^}]*\})\s*\{([^}#]*)\}",
            )
        });
        static OTHER_FILE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"(?m)^[^%\n]*\\(?:input|include|lstinputlisting)\s*\{([^}]*)\}")
        });
        let included = OTHER_FILE.captures_iter(latex);
        (self.omissions)
            .extend(included.map(|found| format!("the file {}, which it includes", &found[1])));
        let renamed = |found: &Captures| {
            let name = found
                .get(2)
                .and_then(|address| self.add_image(address.as_str(), finder));
            name.map_or(found[0].to_owned(), |name| {
                format!("{}{{{name}}}", &found[1])
            })
        };
        IMAGE.replace_all(latex, renamed).into()
    }
}

/// Replaces each `\constant{NAME}`, because the export has no constants.
fn with_constants(latex: String, problem: &Problem) -> String {
    let constants = problem.spec.rules.constants.iter();
    constants.fold(latex, |latex, (name, value)| {
        let name = name.trim_matches(['{', '}']);
        latex.replace(&format!("\\constant{{{name}}}"), value)
    })
}

#[cfg(test)]
mod tests {
    use super::from_polygon;

    #[test]
    fn polygons_sections_are_kept_and_its_samples_are_not() {
        let latex = "\\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 megabytes}\nAdd \\t{a}.\n\\InputFile\nTwo.\n\\Examples\n\\begin{example}\n\\exmpfile{e.01}{e.01.a}%\n\\end{example}\n\\Note\nEasy.\n\\end{problem}\n";
        assert_eq!(
            from_polygon(latex),
            "Add \\texttt{a}.\n\\section*{Input}\nTwo.\n\n\n\\section*{Note}\nEasy."
        );
    }
}
