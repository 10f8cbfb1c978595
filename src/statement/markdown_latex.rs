//! Converts Markdown to the subset of LaTeX that the Kattis format guarantees.

use super::html::parse_markdown;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

/// Returns LaTeX that prints `text` as it is.
pub fn escape(text: &str) -> String {
    let mut latex = String::new();
    for c in text.chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', c]),
            '\\' => latex += r"\textbackslash{}",
            '^' => latex += r"\textasciicircum{}",
            '~' => latex += r"\textasciitilde{}",
            // A bracket after `\item` or `\\` would start an optional argument, and two hyphens
            // would become a dash.
            '[' | ']' => latex.extend(['{', c, '}']),
            '-' if latex.ends_with('-') => latex += "{}-",
            _ => latex.push(c),
        }
    }
    latex
}

fn column(alignment: &Alignment) -> &'static str {
    match alignment {
        Alignment::Center => "c|",
        Alignment::Right => "r|",
        Alignment::Left | Alignment::None => "l|",
    }
}

/// Returns the LaTeX that goes before and after the content of an element.
fn delimiters(tag: &Tag, is_first_cell: bool) -> (String, String) {
    let pair = |start: &str, end: &str| (start.to_owned(), end.to_owned());
    let environment = |name| {
        (
            format!("\\begin{{{name}}}\n"),
            format!("\\end{{{name}}}\n\n"),
        )
    };
    match tag {
        Tag::Paragraph => pair("", "\n\n"),
        Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => pair(r"\section*{", "}\n\n"),
        Tag::Heading { .. } => pair(r"\subsection*{", "}\n\n"),
        Tag::BlockQuote(_) => environment("quote"),
        Tag::List(None) => environment("itemize"),
        Tag::List(Some(_)) => environment("enumerate"),
        Tag::Item => pair(r"\item ", "\n"),
        Tag::Table(columns) => {
            let columns = String::from_iter(columns.iter().map(column));
            let start = format!("\\begin{{tabular}}{{|{columns}}}\n\\hline\n");
            (start, "\\end{tabular}\n\n".into())
        }
        Tag::TableHead | Tag::TableRow => pair("", " \\\\ \\hline\n"),
        Tag::TableCell if !is_first_cell => pair(" & ", ""),
        Tag::Emphasis => pair(r"\emph{", "}"),
        Tag::Strong => pair(r"\textbf{", "}"),
        Tag::Strikethrough => pair(r"\sout{", "}"),
        Tag::Link { dest_url, .. } if dest_url.starts_with("http") => {
            let address = dest_url
                .replace(['{', '}', '\\'], "")
                .replace('%', r"\%")
                .replace('#', r"\#");
            (format!("\\href{{{address}}}{{"), "}".into())
        }
        _ => pair("", ""),
    }
}

/// Converts `markdown`. `image` returns the file name to use for an image's address, if there is one.
/// Also returns whether the text has HTML tags, which are left out.
pub fn convert(markdown: &str, mut image: impl FnMut(&str) -> Option<String>) -> (String, bool) {
    let (mut latex, mut ends) = (String::new(), Vec::new());
    let (mut has_html, mut is_first_cell) = (false, false);
    let mut events = parse_markdown(markdown);
    while let Some(event) = events.next() {
        let mut text_until = |end: TagEnd| {
            let inner = events
                .by_ref()
                .take_while(|event| *event != Event::End(end));
            String::from_iter(inner.filter_map(|event| match event {
                Event::Text(text) => Some(text.into_string()),
                _ => None,
            }))
        };
        latex += &match event {
            Event::Start(Tag::CodeBlock(_)) => {
                let code =
                    text_until(TagEnd::CodeBlock).replace(r"\end{verbatim}", r"\end {verbatim}");
                format!("\\begin{{verbatim}}\n{code}\\end{{verbatim}}\n\n")
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let description = escape(&text_until(TagEnd::Image));
                image(&dest_url).map_or(description, |name| {
                    format!("\\includegraphics[width=0.6\\textwidth]{{{name}}}")
                })
            }
            Event::Start(tag) => {
                let (start, end) = delimiters(&tag, is_first_cell);
                is_first_cell = matches!(tag, Tag::TableHead | Tag::TableRow);
                ends.push(end);
                start
            }
            Event::End(_) => ends.pop().unwrap_or_default(),
            Event::Text(text) => escape(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", escape(&code)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak => "\\\\\n".into(),
            Event::Html(html) | Event::InlineHtml(html) => {
                has_html |= html.contains('<') && !html.trim_start().starts_with("<!--");
                continue;
            }
            _ => continue,
        };
    }
    (latex, has_html)
}

#[cfg(test)]
mod tests {
    use super::convert;

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let markdown = "## In\n\n50% of `a_b\\input` is $a_i \\le 2$\n\n- [x]\n\n|a|b|\n|-|-:|\n|1|2|\n\n![c](c.png) ![lost](d.png)\n\n```\n\\end{verbatim}\n```";
        let (latex, has_html) = convert(markdown, |name| (name == "c.png").then(|| "1.png".into()));
        for part in [
            r"\section*{In}",
            r"50\% of \texttt{a\_b\textbackslash{}input} is $a_i \le 2$",
            r"\item {[}x{]}",
            "{|l|r|}\n\\hline\na & b \\\\ \\hline\n1 & 2 \\\\ \\hline\n",
            "{1.png} lost",
            "\\end {verbatim}\n\\end{verbatim}",
        ] {
            assert!(latex.contains(part), "{part} in {latex}");
        }
        assert!(!has_html && convert("a<sub>b</sub>", |_| None).1);
    }
}
