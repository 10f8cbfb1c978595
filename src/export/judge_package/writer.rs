//! What all parts of a package's export share: the target, the place for files, and the warnings.

use crate::export::stage::ExportContents;
use crate::files::Blob;
use crate::problem::Problem;
use crate::session::{Error, Result};
use serde_json::{Map, Value};
use std::fmt::Display;
use std::path::{Path, PathBuf};

const MAX_NAME_CHARACTERS: usize = 80;

/// The keys and values of one YAML file.
pub type YamlMap = Map<String, Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetJudge {
    /// The 2025-09 version of the Kattis format.
    Kattis,
    /// The legacy version of the Kattis format, as far as DOMjudge's importer reads it.
    Domjudge,
}

impl TargetJudge {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "Kattis",
            Self::Domjudge => "DOMjudge",
        }
    }
}

/// Writes one problem's package into an export.
pub struct PackageWriter<'a> {
    pub export: &'a mut ExportContents,
    /// The package's folder in the export.
    pub folder: PathBuf,
    pub problem: &'a Problem,
    pub judge: TargetJudge,
    /// Whether the package has points. If not, a solution passes or fails as a whole.
    pub is_scoring: bool,
}

/// Returns `name` with only the characters that the format allows in a file name, apart from the dot.
pub fn portable_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    words.join("-").chars().take(MAX_NAME_CHARACTERS).collect()
}

/// Returns a name that sorts at `index` among `count` names, and still shows the original one.
pub fn ordered_name(index: usize, count: usize, original: &str) -> String {
    let number = format!("{:0width$}", index + 1, width = count.to_string().len());
    match portable_name(original) {
        name if name.is_empty() || name.parse() == Ok(index + 1) => number,
        name => format!("{number}-{name}"),
    }
}

/// Returns a number for YAML, without a fraction if it is whole.
pub fn yaml_number(number: f64) -> Value {
    match number.fract() == 0.0 {
        true => (number as i64).into(),
        false => number.into(),
    }
}

pub fn yaml_map<const N: usize>(entries: [(&str, Value); N]) -> YamlMap {
    entries
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

pub fn refusal(problem: &Problem, judge: TargetJudge, why: impl Display) -> Error {
    let (name, judge) = (&problem.spec.name, judge.name());
    Error::Usage(format!("cannot export {name} for {judge}: {why}"))
}

impl PackageWriter<'_> {
    pub fn refuse(&self, why: impl Display) -> Error {
        refusal(self.problem, self.judge, why)
    }

    pub fn warn(&mut self, warning: impl Display) {
        (self.export.warnings).push(format!("{}: {warning}", self.problem.spec.name));
    }

    pub fn add(&mut self, name: &str, blob: &Blob) -> Result<()> {
        self.export.add_as(&self.folder.join(name), blob, false)
    }

    /// Adds a source file, with the values of the problem's constants in it.
    pub fn add_source(&mut self, name: &str, blob: &Blob) -> Result<()> {
        let rules = &self.problem.spec.rules;
        let text =
            (!rules.constants.is_empty()).then(|| blob.open().and_then(std::io::read_to_string));
        match text {
            Some(Ok(text)) => self.add_text(name, &rules.substitute_constants(text)),
            _ => self.export.add(&self.folder.join(name), blob),
        }
    }

    pub fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.add(name, &Blob::inline(text, Path::new(name)))
    }

    pub fn add_script(&mut self, name: &str, text: &str) -> Result<()> {
        let blob = Blob::inline(text, Path::new(name));
        self.export.add_as(&self.folder.join(name), &blob, true)
    }

    /// Adds a YAML file, unless it would be empty.
    pub fn add_yaml(&mut self, name: &str, entries: &YamlMap) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let text = serde_saphyr::to_string(entries).map_err(|error| self.refuse(error))?;
        self.add_text(name, &text)
    }
}
