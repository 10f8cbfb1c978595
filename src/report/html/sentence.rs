//! Renders a message in which code is quoted between backticks.

use askama::Template;

#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for (words, code) in self.pieces() %}{{ words }}{% if !code.is_empty() %}<code>{{ code }}</code>{% endif %}{% endfor %}"
)]
pub struct SentenceHtml {
    text: String,
}

/// Splits `text` into what comes before its first quoted code, that code, and the rest. The code may
/// itself have backticks, so only those at the edges of words count.
fn split_at_code(text: &str) -> Option<(&str, &str, &str)> {
    let mut ticks = text.match_indices('`').map(|(at, _)| at);
    let open = ticks.find(|&at| at == 0 || text[..at].ends_with([' ', '\n', '(']))?;
    let close = ticks.find(|&at| {
        let after = text[at + 1..].trim_start_matches(['.', ',', ':', ';', ')']);
        at > open + 1 && (after.is_empty() || after.starts_with([' ', '\n']))
    })?;
    Some((&text[..open], &text[open + 1..close], &text[close + 1..]))
}

impl SentenceHtml {
    pub fn new(text: impl ToString) -> Self {
        let text = text.to_string();
        Self { text }
    }

    /// Returns each run of words with the code that follows it. The last run has no code.
    fn pieces(&self) -> Vec<(&str, &str)> {
        let (mut pieces, mut rest) = (Vec::new(), &*self.text);
        while let Some((words, code, after)) = split_at_code(rest) {
            pieces.push((words, code));
            rest = after;
        }
        pieces.push((rest, ""));
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::SentenceHtml;

    #[test]
    fn only_the_backticks_that_quote_are_removed() {
        for (text, html) in [
            (
                "expected `1`, got `<`",
                "expected <code>1</code>, got <code>&#60;</code>",
            ),
            (
                "Line 2, `f(`a`)`, fails.",
                "Line 2, <code>f(`a`)</code>, fails.",
            ),
            ("got ```", "got <code>`</code>"),
            ("reference to `f'", "reference to `f&#39;"),
        ] {
            assert_eq!(SentenceHtml::new(text).to_string(), html);
        }
    }
}
