//! Reads a package's YAML leniently: a wrong value is an error, an unknown key only a warning.

use crate::files::text::read_settings;
use crate::problem::{ProblemError, Result, SubmissionRules};
use serde_json::{Map, Value};
use std::fmt::Display;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct Yaml {
    path: PathBuf,
    pub entries: Map<String, Value>,
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Yaml {
    /// A file that is missing or empty has no entries.
    pub fn read(path: &Path, terms: &SubmissionRules) -> Result<Self> {
        let mut yaml = Self {
            path: path.to_owned(),
            entries: Map::new(),
        };
        if path.exists() {
            let text = terms.fill_in(read_settings(path).map_err(|error| yaml.error(error))?);
            let entries: Option<_> = serde_saphyr::from_str(&text).map_err(|e| yaml.error(e))?;
            yaml.entries = entries.unwrap_or_default();
            yaml.entries.retain(|_, value| !value.is_null());
        }
        Ok(yaml)
    }

    pub fn error(&self, what: impl Display) -> ProblemError {
        ProblemError::at(&self.path, what)
    }

    pub fn warn_of_unknown(&self, known: &str, warnings: &mut Vec<String>) {
        let unknown = self
            .entries
            .keys()
            .filter(|key| !known.split_whitespace().any(|k| k == *key));
        let path = self.path.display();
        warnings.extend(unknown.map(|key| format!("{path}: the unknown key `{key}` is ignored")));
    }

    /// These entries, with those of `parent` that `is_inherited` filling the gaps.
    pub fn inheriting(mut self, parent: &Self, is_inherited: impl Fn(&str) -> bool) -> Self {
        if self.entries.is_empty() {
            self.path.clone_from(&parent.path);
        }
        for (key, value) in parent.entries.iter().filter(|(key, _)| is_inherited(key)) {
            self.entries.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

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
        self.entries
            .get(key)
            .map(|value| parse(value).ok_or_else(wrong))
            .transpose()
    }

    /// A time or a size, whose `unit` the format fixes.
    pub fn quantity<T: std::str::FromStr<Err = String>>(
        &self,
        key: &str,
        unit: &str,
    ) -> Result<Option<T>> {
        let parsed = self
            .number(key)?
            .map(|number| format!("{number}{unit}").parse());
        parsed
            .transpose()
            .map_err(|what| self.error(format!("`{key}`: {what}")))
    }

    /// A sequence, or a string of words.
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
