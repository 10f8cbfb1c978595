//! Renders `problem.toml`, leaving out the keys and tables that have no value.

use crate::language::Language;
use crate::model::{Bytes, LimitOverrides, Limits, Seconds, truncate};
use crate::problem::IoSettings;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io;
use toml::{Table, Value};

#[derive(Serialize)]
struct ManifestToWrite {
    format: u8,
    limits: Option<ManifestLimits>,
    #[serde(flatten)]
    other_keys: Table,
}

/// `[limits]` and its subtables. Unlike a [`Table`], it keeps `time` before `memory`.
#[derive(Default, PartialEq, Serialize)]
pub struct ManifestLimits {
    pub time: Option<Seconds>,
    pub memory: Option<Bytes>,
    pub output: Option<Bytes>,
    pub stack: Option<Bytes>,
    #[serde(flatten)]
    pub by_language: BTreeMap<Language, Limits>,
}

/// Returns the text of a `problem.toml` with these limits, `[io]` settings and other keys.
pub fn render(
    limits: ManifestLimits,
    io: &IoSettings,
    mut other_keys: Table,
) -> io::Result<String> {
    let io = table([
        ("normalize", (!io.normalize).then_some(false.into())),
        ("input", text(io.input.as_ref())),
        ("output", text(io.output.as_ref())),
        ("echo", flag(io.echo)),
    ]);
    other_keys.extend(table([("io", section(io))]));
    let manifest = ManifestToWrite {
        format: 1,
        limits: (limits != ManifestLimits::default()).then_some(limits),
        other_keys,
    };
    toml::to_string(&manifest).map_err(io::Error::other)
}

/// Returns the text of a `problem.toml` for a problem that has only samples so far.
pub fn basic_manifest(
    title: &str,
    url: Option<&str>,
    limits: LimitOverrides,
    io: &IoSettings,
) -> io::Result<String> {
    let clipped = |text: &str| (!text.is_empty()).then(|| truncate(text, 2000).into());
    let keys = table([("title", clipped(title)), ("url", url.and_then(clipped))]);
    let limits = ManifestLimits {
        time: limits.time,
        memory: limits.memory,
        ..ManifestLimits::default()
    };
    render(limits, io, keys)
}

/// Builds a table from the keys that have a value.
pub fn table<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Table {
    let entry = |(key, value): (&str, Option<Value>)| Some((key.to_owned(), value?));
    pairs.into_iter().filter_map(entry).collect()
}

/// Converts a table to a value, or returns `None` if the table is empty.
pub fn section(table: Table) -> Option<Value> {
    (!table.is_empty()).then(|| table.into())
}

pub fn text(value: Option<&impl ToString>) -> Option<Value> {
    value.map(|value| value.to_string().into())
}

/// Returns an array of strings, or `None` if it would be empty.
pub fn list<T: ToString>(words: impl IntoIterator<Item = T>) -> Option<Value> {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    (!words.is_empty()).then(|| words.into())
}

/// Returns the value of a boolean key, or `None` for false. False is the default, so the key can be
/// left out.
pub fn flag(is_on: bool) -> Option<Value> {
    is_on.then_some(true.into())
}
