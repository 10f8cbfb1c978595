//! The escaper that `askama.toml` applies to every value in the HTML and XML templates.

use crate::model::printable_lines;
use askama::filters::{Escaper, Html};
use std::fmt;

/// Escapes markup, and also the characters that XML forbids or that reorder text.
#[derive(Clone, Copy)]
pub struct MarkupEscaper;

impl Escaper for MarkupEscaper {
    fn write_escaped_str<W: fmt::Write>(&self, out: W, text: &str) -> fmt::Result {
        Html.write_escaped_str(out, &printable_lines(text.replace("\r\n", "\n")))
    }
}
