//! Reads a package's YAML leniently: a wrong value is an error, but an unknown key is a warning.

use super::{values::is_among, walk};
use crate::problem::{ProblemError, Result, SubmissionRules};
use serde_json::{Map, Value};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// A YAML map without its null values, and the path of its file for use in error messages.
#[derive(Clone, Debug, Default)]
pub struct Yaml {
    path: PathBuf,
    pub entries: Map<String, Value>,
}

/// Returns a string, a number or a boolean as text.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Yaml {
    /// Reads a YAML file. A missing or empty file gives an empty map.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, &SubmissionRules::default())
    }

    /// Like [`Self::read`], but first substitutes the package's constants from `rules`.
    pub fn read_with(path: &Path, rules: &SubmissionRules) -> Result<Self> {
        let (path, entries) = (path.to_owned(), Map::new());
        let mut yaml = Self { path, entries };
        if yaml.path.exists() {
            let text = rules.substitute_constants(walk::read_text(&yaml.path)?);
            let entries: Option<_> = serde_saphyr::from_str(&text).map_err(|e| yaml.error(e))?;
            yaml.entries = entries.unwrap_or_default();
            yaml.entries.retain(|_, value| !value.is_null());
        }
        Ok(yaml)
    }

    pub fn error(&self, what: impl Display) -> ProblemError {
        ProblemError::at(&self.path, what)
    }

    /// Adds a warning for each key that is not in the space-separated list `known`.
    pub fn warn_of_unknown(&self, known: &str, warnings: &mut Vec<String>) {
        let unknown = self.entries.keys().filter(|key| !is_among(key, known));
        let path = self.path.display();
        warnings.extend(unknown.map(|key| format!("{path}: the unknown key `{key}` is ignored")));
    }

    /// Copies each entry of `parent` that `self` lacks, if `is_inherited` accepts its key.
    pub fn inheriting(mut self, parent: &Self, is_inherited: impl Fn(&str) -> bool) -> Self {
        if self.entries.is_empty() {
            self.path.clone_from(&parent.path);
        }
        for (key, value) in parent.entries.iter().filter(|(key, _)| is_inherited(key)) {
            self.entries.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Returns the map under a key. A missing key gives an empty map.
    pub fn table(&self, key: &str) -> Result<Self> {
        let mut entries = match self.entries.get(key) {
            Some(Value::Object(entries)) => entries.clone(),
            Some(Value::Null) | None => Map::new(),
            Some(_) => return Err(self.error(format!("`{key}` must be a map"))),
        };
        entries.retain(|_, value| !value.is_null());
        let path = self.path.clone();
        Ok(Self { path, entries })
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.entries.get(key).and_then(scalar)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |value| scalar(value)?.parse().ok().filter(|n: &f64| n.is_finite());
        let wrong = || self.error(format!("`{key}` must be a number"));
        let number = self.entries.get(key).map(|v| parse(v).ok_or_else(wrong));
        number.transpose()
    }

    /// Returns a time or a size. The YAML value is a plain number, measured in `unit`.
    pub fn quantity<T: FromStr<Err = String>>(&self, key: &str, unit: &str) -> Result<Option<T>> {
        let parsed = self.number(key)?.map(|n| format!("{n}{unit}").parse());
        let blame = |what| self.error(format!("`{key}`: {what}"));
        parsed.transpose().map_err(blame)
    }

    /// Calls [`Self::words`] for each of `keys`, and concatenates the results in order.
    pub fn all_words(&self, keys: &[&str]) -> Result<Vec<String>> {
        let each: Result<Vec<_>> = keys.iter().map(|key| self.words(key)).collect();
        Ok(each?.concat())
    }

    /// Returns the items of a sequence, or the words of a string. A missing key gives an empty
    /// list.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        let words = match self.entries.get(key) {
            None => Some(Vec::new()),
            Some(Value::Array(items)) => items.iter().map(scalar).collect(),
            Some(value) => {
                scalar(value).map(|text| text.split_whitespace().map(str::to_owned).collect())
            }
        };
        words
            .ok_or_else(|| self.error(format!("`{key}` must be a string or a sequence of strings")))
    }
}
