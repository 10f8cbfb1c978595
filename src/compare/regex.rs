//! A regular expression that the user wrote. A search takes time linear in the length of the text.

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// These patterns match the text that may come directly before and after a number without being
/// part of the number.
const NUMBER_STARTS: &str = r"(?:\A|[^0-9.\-]|[^0-9]\.|[0-9]-)";
const NUMBER_ENDS: &str = r"(?:[^0-9.]|\.[^0-9]|\.?\z)";

/// A validated regular expression. It keeps the pattern as the user wrote it, to show in messages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UserRegex {
    written: String,
    source: String,
    /// The case-sensitive and the case-insensitive regex, each compiled when first needed.
    #[serde(skip)]
    compiled: Arc<[OnceLock<Result<Regex, String>>; 2]>,
}

impl UserRegex {
    pub fn new(written: &str) -> Result<Self, String> {
        Self::checked(written, written.to_owned())
    }

    /// Like `new`, but a pattern that starts or ends with a digit does not match inside a longer
    /// number.
    pub fn with_whole_numbers(written: &str) -> Result<Self, String> {
        Self::new(written)?;
        let is_digit = |c: char| c.is_ascii_digit();
        let (starts, ends) = (written.starts_with(is_digit), written.ends_with(is_digit));
        let before = if starts { NUMBER_STARTS } else { "" };
        let after = if ends { NUMBER_ENDS } else { "" };
        Self::checked(written, format!("{before}{written}{after}"))
    }

    fn checked(written: &str, source: String) -> Result<Self, String> {
        if written.is_empty() {
            return Err("the pattern is empty".into());
        }
        if written.contains('\u{8}') {
            return Err(
                r"in double quotes \b is a backspace; write a pattern in 'single quotes'".into(),
            );
        }
        let pattern = Self {
            written: written.to_owned(),
            source,
            compiled: Arc::default(),
        };
        // With no room for a compiled pattern, the builder stops as soon as it has checked the
        // syntax. Compiling takes far more time and memory, and most runs need few of the patterns.
        match pattern.builder().size_limit(0).build() {
            Ok(_) | Err(regex::Error::CompiledTooBig(_)) => Ok(pattern),
            Err(error) => Err(pattern.describe(&error)),
        }
    }

    fn builder(&self) -> RegexBuilder {
        let mut builder = RegexBuilder::new(&self.source);
        builder.multi_line(true);
        builder
    }

    fn describe(&self, error: &regex::Error) -> String {
        let error = error.to_string();
        let why = error.rsplit("error: ").next().unwrap_or_default();
        format!("`{self}` is not a pattern: {why}")
    }

    /// Returns whether the pattern is found both in an empty text and in a meaningless one.
    pub fn matches_everything(&self) -> Result<bool, String> {
        // Both texts are ASCII, so the pattern's large Unicode classes are left out where it can be
        // compiled without them.
        let small = self.builder().unicode(false).build();
        let regex = small.or_else(|_| self.builder().build());
        let regex = regex.map_err(|error| self.describe(&error))?;
        Ok(regex.is_match(b"") && regex.is_match(b"\0"))
    }

    pub fn regex(&self, ignore_case: bool) -> Result<&Regex, String> {
        let compile = || {
            let built = self.builder().case_insensitive(ignore_case).build();
            built.map_err(|error| self.describe(&error))
        };
        let compiled = self.compiled[usize::from(ignore_case)].get_or_init(compile);
        compiled.as_ref().map_err(Clone::clone)
    }
}

impl PartialEq for UserRegex {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl fmt::Display for UserRegex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_at_either_end_is_not_found_inside_another() {
        for (pattern, text, is_found) in [
            (r"total:\s*3", "total: 3.\n", true),
            (r"total:\s*3", "total: 3", true),
            (r"total:\s*3", "total: 31\n", false),
            (r"total:\s*3", "total: 3.5\n", false),
            ("3 items", "13 items, -3 items, 1.3 items", false),
            ("3 items", "got:3 items", true),
            (r"took \d", "took 12", true),
            ("^ok$", "a\nok\nb\n", true),
        ] {
            let compiled = UserRegex::with_whole_numbers(pattern).unwrap();
            let found = compiled.regex(false).unwrap().is_match(text.as_bytes());
            assert_eq!(found, is_found, "{pattern} in {text}");
        }
    }

    #[test]
    fn checking_a_pattern_keeps_no_compiled_form() {
        for (pattern, matches_everything) in [
            (r"\w+ is 7\b", false),
            (r"\w*", true),
            (r"\p{Hangul}*", true),
            ("[가-힣]", false),
            ("^$", false),
        ] {
            let checked = UserRegex::with_whole_numbers(pattern).unwrap();
            assert_eq!(checked.matches_everything(), Ok(matches_everything));
            assert!(checked.compiled.iter().all(|slot| slot.get().is_none()));
        }
    }

    #[test]
    fn an_invalid_pattern_gets_a_one_line_error() {
        for (pattern, why) in [
            ("(a", "unclosed group"),
            (r"(a)\1", "backreferences"),
            ("\u{8}a", "single quotes"),
        ] {
            let error = UserRegex::new(pattern).unwrap_err();
            assert!(error.contains(why) && !error.contains('\n'), "{error}");
        }
    }
}
