//! The items of a problem's rubric, for which a marker gives points by hand.

use unicode_normalization::UnicodeNormalization;

/// The columns that an `--adjust` sheet may have, besides one for each rubric item.
pub const ADJUST_COLUMNS: [&str; 11] = [
    "student",
    "problem",
    "score",
    "change",
    "comment",
    "use",
    "days_late",
    "code_file",
    "code_line",
    "marker",
    "code_version",
];

#[derive(Clone, Debug)]
pub struct RubricItem {
    pub name: String,
    pub points: f64,
    pub description: String,
}

/// Returns a text that is equal for the ways in which people write one heading of a sheet. It leaves
/// out letter case, punctuation, a plural's `s` and anything from a parenthesis on.
pub fn heading_key(heading: &str) -> String {
    let letters = heading
        .nfkc()
        .take_while(|&c| c != '(')
        .filter(|c| c.is_alphanumeric());
    let key = String::from_iter(letters.flat_map(char::to_lowercase));
    key.strip_suffix('s')
        .filter(|rest| !rest.is_empty())
        .unwrap_or(&key)
        .into()
}
