//! The language table, and the rows of `problem.toml` that extend it.

use crate::model::{Bytes, Seconds};
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

/// Kinds of program that have limits of their own, but no row in the table.
pub const ROWLESS_LANGUAGES: [&str; 2] = ["binary", "command"];

const PLACEHOLDERS: [&str; 8] = [
    "source",
    "sources",
    "binary",
    "dir",
    "class",
    "memory_mib",
    "heap_mib",
    "stack_kib",
];

/// A command as its words. It never passes through a shell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommandLine(pub Vec<String>);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<CommandLine>,
    pub run: Option<CommandLine>,
    /// Flags for a second attempt at compiling, after the first has failed.
    pub retry: Option<CommandLine>,
    /// A program that must compile. If it does not, the toolchain is at fault and nobody gets CE.
    pub canary: Option<String>,
    /// Flags that `--sanitize` adds.
    pub sanitize: Option<CommandLine>,
    /// Memory that the runtime itself may use, beyond the limit.
    pub allowance: Option<Bytes>,
    pub compile_time: Option<Seconds>,
    pub compile_memory: Option<Bytes>,
    /// `NAME=value` entries for both commands.
    pub env: Option<Vec<String>>,
    /// More paths for the sandbox to open.
    pub readable: Option<Vec<String>>,
}

impl LanguageSettings {
    /// These settings over those of the table.
    pub(super) fn over(self, base: Self) -> Self {
        Self {
            // These two are tuned to the command that they came with.
            canary: self
                .canary
                .or(base.canary.filter(|_| self.compile.is_none())),
            retry: self.retry.or(base.retry.filter(|_| self.compile.is_none())),
            extensions: self.extensions.or(base.extensions),
            compile: self.compile.or(base.compile),
            run: self.run.or(base.run),
            sanitize: self.sanitize.or(base.sanitize),
            allowance: self.allowance.or(base.allowance),
            compile_time: self.compile_time.or(base.compile_time),
            compile_memory: self.compile_memory.or(base.compile_memory),
            env: self.env.or(base.env),
            readable: self.readable.or(base.readable),
        }
    }

    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions
            .iter()
            .flatten()
            .map(|e| e.trim_start_matches('.'))
    }
}

pub fn built_in_languages() -> &'static BTreeMap<String, LanguageSettings> {
    static TABLE: LazyLock<BTreeMap<String, LanguageSettings>> = LazyLock::new(|| {
        toml::from_str(include_str!("languages.toml")).expect("the language table is well-formed")
    });
    &TABLE
}

pub fn has_built_in_extension(path: &Path) -> bool {
    let mut known = built_in_languages()
        .values()
        .flat_map(|row| row.extensions());
    path.extension()
        .is_some_and(|own| known.any(|known| own == known))
}

fn unknown_placeholder(word: &str) -> Option<&str> {
    let names = word
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    let is_name =
        |name: &&str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
    names
        .filter(is_name)
        .find(|name| !PLACEHOLDERS.contains(name))
}

impl<'de> Deserialize<'de> for CommandLine {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "expected a command, as a string or a list of words"
        )]
        enum Written {
            Line(String),
            Words(Vec<String>),
        }
        let words = match Written::deserialize(source)? {
            Written::Words(words) => words,
            Written::Line(line) => shlex::split(&line)
                .ok_or_else(|| de::Error::custom("the command has an unclosed quote"))?,
        };
        match words.iter().find_map(|word| unknown_placeholder(word)) {
            None => Ok(Self(words)),
            Some(name) => Err(de::Error::custom(format!(
                "unknown placeholder {{{name}}}, expected one of {{{}}}",
                PLACEHOLDERS.join("}, {")
            ))),
        }
    }
}
