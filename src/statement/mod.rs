//! Converts a problem's statement for those who show it: HTML for a browser, and LaTeX for another
//! judge.

mod html;
mod images;
mod latex;
mod markdown_latex;

pub use html::Statement;
pub use images::{RefusedImage, image_type};
pub use latex::KattisLatex;
