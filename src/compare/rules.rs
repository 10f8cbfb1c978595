//! The rules that decide whether an output matches its answer.

use super::regex::UserRegex;
use serde::{Deserialize, Serialize};

/// Which parts of the output must match the answer. The method `description` explains each mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CompareMode {
    #[default]
    Lines,
    Tokens,
    Exact,
    Numbers,
    Contains,
    Unordered,
}

/// Whether the answer and the output are treated as text or as bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TextOrBytes {
    /// The files are text as editors save it: a byte-order mark (BOM) is dropped, and a no-break
    /// space (U+00A0) is white space.
    #[default]
    Text,
    /// The files are raw bytes. Wrong white space is reported like any other difference, and not as
    /// a separate kind of mismatch.
    Bytes,
}

/// The allowed error in a number. Two numbers match if their difference stays within the absolute
/// bound or within the relative bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// All settings of a comparison.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CompareRules {
    pub mode: CompareMode,
    pub tolerance: Option<Tolerance>,
    pub content_kind: TextOrBytes,
    pub ignore_case: bool,
    /// If this pattern is set, only the text that its groups capture is compared.
    pub extract: Option<UserRegex>,
}

/// An integer in the answer and a different integer in the output, which were accepted as equal
/// only because of the tolerance.
#[derive(Debug, PartialEq)]
pub struct ToleratedIntegerMismatch {
    pub expected: i128,
    pub actual: i128,
}

impl ToleratedIntegerMismatch {
    /// Checks two tokens that were accepted as equal. Returns `None` unless they are different
    /// integers.
    pub(super) fn of(expected: &[u8], actual: &[u8]) -> Option<Self> {
        let expected = str::from_utf8(expected).ok()?.parse().ok()?;
        // `7.0` counts as an integer. Other floats do not, because the tolerance is meant for them.
        let actual = str::from_utf8(actual).ok()?;
        let whole = actual.trim_end_matches('0').strip_suffix('.');
        let actual = whole.unwrap_or(actual).parse().ok()?;
        (expected != actual).then_some(Self { expected, actual })
    }
}

impl CompareMode {
    pub const ALL: [Self; 6] = [
        Self::Lines,
        Self::Tokens,
        Self::Exact,
        Self::Numbers,
        Self::Contains,
        Self::Unordered,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Tokens => "tokens",
            Self::Exact => "exact",
            Self::Numbers => "numbers",
            Self::Contains => "contains",
            Self::Unordered => "unordered",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Lines => "Forgive white space at line ends and empty lines at the end",
            Self::Tokens => "Forgive all white space",
            Self::Exact => "Forgive nothing",
            Self::Numbers => "Compare only the numbers, in order",
            Self::Contains => "Look for the answer anywhere in the output",
            Self::Unordered => "Accept the same lines in any order",
        }
    }
}

impl Tolerance {
    /// Returns a tolerance whose absolute and relative bounds are both `epsilon`. Users give a
    /// tolerance as this single number.
    pub fn from_epsilon(epsilon: f64) -> Result<Self, String> {
        if epsilon > 1.0 && epsilon.is_finite() {
            let likely = 1.0 / epsilon;
            return Err(format!(
                "a tolerance of {epsilon:e} would accept almost any number; did you mean {likely:e}?"
            ));
        }
        if !(0.0..=1.0).contains(&epsilon) {
            return Err("a tolerance lies between 0 and 1, such as 1e-6".into());
        }
        Ok(Self {
            absolute: epsilon,
            relative: epsilon,
        })
    }
}

pub(super) fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

pub(super) const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

pub(super) fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

/// Converts text to lower case. Bytes that are not valid UTF-8 stay as they are.
pub fn lowercase(text: &[u8]) -> Vec<u8> {
    let mut lower = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        lower.extend(chunk.valid().to_lowercase().bytes());
        lower.extend(chunk.invalid());
    }
    lower
}

impl CompareRules {
    /// Returns whether the files are read as text. If so, the byte-order mark (BOM) of both files
    /// is dropped, and the answer is decoded in the encoding that its BOM indicates.
    pub fn reads_text(&self) -> bool {
        self.content_kind == TextOrBytes::Text && self.mode != CompareMode::Exact
            || self.extract.is_some()
    }

    /// Returns whether pieces are picked from the texts and then compared, as with `numbers`,
    /// `contains`, `unordered` and `extract`.
    pub fn is_selective(&self) -> bool {
        use CompareMode::*;
        matches!(self.mode, Numbers | Contains | Unordered) || self.extract.is_some()
    }

    /// Returns the length of the white-space character that `bytes` starts with, or 0.
    pub(super) fn space_at(&self, bytes: &[u8]) -> usize {
        match bytes {
            [first, ..] if is_space(*first) => 1,
            [0xC2, 0xA0, ..] if self.content_kind == TextOrBytes::Text => 2,
            _ => 0,
        }
    }

    pub(super) fn same_letters(&self, expected: &[u8], actual: &[u8]) -> bool {
        match self.content_kind {
            _ if !self.ignore_case => expected == actual,
            TextOrBytes::Text if !expected.is_ascii() => lowercase(expected) == lowercase(actual),
            _ => expected.eq_ignore_ascii_case(actual),
        }
    }

    pub(super) fn same_token(&self, expected: &[u8], actual: &[u8]) -> bool {
        self.same_letters(expected, actual) || self.is_close(expected, actual) == Some(true)
    }

    /// Returns whether two numbers are within the tolerance, or `None` if there is no tolerance or
    /// either token is not a number.
    pub(super) fn is_close(&self, expected: &[u8], actual: &[u8]) -> Option<bool> {
        let tolerance = self.tolerance?;
        let (expected, actual) = (number(expected)?, number(actual)?);
        let bound = tolerance.absolute.max(tolerance.relative * expected.abs());
        // A difference equal to the bound must match, but 0.4 - 0.3 is slightly more than 0.1 in
        // floating point. So a small rounding error is allowed too.
        let rounding = match self.content_kind {
            TextOrBytes::Text => (f64::EPSILON * (expected.abs() + actual.abs())).min(bound),
            TextOrBytes::Bytes => 0.0,
        };
        Some((expected - actual).abs() <= bound + rounding)
    }
}
