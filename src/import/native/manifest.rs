//! The shape of `problem.toml`.

use crate::compare::CompareMode;
use crate::language::{CommandLine, LanguageConfig};
use crate::model::{LimitOverrides, Visibility};
use crate::problem::{Document, Protocol, Result};
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::PathBuf;
use toml::Spanned;

const FORMAT: i64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: Option<i64>,
    #[serde(rename = "title")]
    _title: Option<String>,
    #[serde(rename = "url")]
    _url: Option<String>,
    pub aliases: Vec<Word>,
    pub cases: Option<Spanned<Vec<String>>>,
    pub reference: Option<Spanned<PathBuf>>,
    pub validator: Option<Spanned<PathBuf>>,
    pub generator: Option<Spanned<PathBuf>>,
    pub limits: LimitsTable,
    pub compare: CompareTable,
    pub io: IoTable,
    pub submission: SubmissionTable,
    pub case: Vec<CaseTable>,
    pub group: Vec<GroupTable>,
    pub generate: Vec<RecipeTable>,
    pub languages: BTreeMap<Spanned<String>, LanguageConfig>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CompareTable {
    pub mode: CompareMode,
    pub tolerance: Option<Spanned<f64>>,
    pub ignore_case: bool,
    pub extract: Option<Spanned<String>>,
    pub checker: Option<Spanned<PathBuf>>,
    pub interactor: Option<Spanned<PathBuf>>,
    pub protocol: Protocol,
    pub full_score: Option<Spanned<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct IoTable {
    pub normalize: Option<bool>,
    pub input: Option<Spanned<String>>,
    pub output: Option<Spanned<String>>,
    pub files: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SubmissionTable {
    pub provided: Option<Spanned<String>>,
    pub entry: Option<Spanned<ByLanguage>>,
    pub save_as: Option<Spanned<ByLanguage>>,
    pub languages: Option<Spanned<Vec<String>>>,
    pub forbid: Vec<Spanned<String>>,
    pub build: Option<Spanned<CommandLine>>,
    pub run: Option<Spanned<CommandLine>>,
    pub sanitize: bool,
    pub leaks: Option<Spanned<bool>>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a file name, or a table of them by language"
)]
pub enum ByLanguage {
    /// For the languages that have its extension.
    One(String),
    Each(BTreeMap<String, String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    pub name: Spanned<Word>,
    pub args: Option<Spanned<Vec<Word>>>,
    pub shell: Option<Spanned<String>>,
    pub stdin: Option<Word>,
    pub stdout: Option<Word>,
    pub matches: Option<Spanned<String>>,
    pub stderr: Option<Spanned<String>>,
    pub exit: Option<Spanned<Word>>,
    pub files: Option<Spanned<String>>,
    pub writes: Option<BTreeMap<String, Spanned<String>>>,
    pub compare: Option<CaseCompareTable>,
    pub hidden: Option<bool>,
}

/// It stands in for all of `[compare]`'s rules.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseCompareTable {
    pub mode: CompareMode,
    pub tolerance: Option<Spanned<f64>>,
    pub ignore_case: bool,
    pub extract: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: Spanned<String>,
    pub cases: Option<Spanned<Vec<String>>>,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub scoring: Scoring,
    #[serde(default)]
    pub needs: Vec<Spanned<String>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub visibility: Visibility,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    All,
    Each,
    Min,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecipeTable {
    pub case: Spanned<String>,
    #[serde(default)]
    pub args: Vec<Word>,
}

/// Text that people also write without quotes, as in `aliases = [4396]`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a whole number")]
pub enum Word {
    Text(String),
    Number(i64),
}

impl Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// Four limits, and beside them a table for any language.
#[derive(Default)]
pub struct LimitsTable {
    pub all: LimitOverrides,
    pub languages: Vec<(Spanned<String>, LimitOverrides)>,
}

impl<'de> Deserialize<'de> for LimitsTable {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for LimitsTable {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table of limits")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(key) = map.next_key::<Spanned<String>>()? {
            match key.get_ref().as_str() {
                "time" => self.all.time = Some(map.next_value()?),
                "memory" => self.all.memory = Some(map.next_value()?),
                "output" => self.all.output = Some(map.next_value()?),
                "stack" => self.all.stack = Some(map.next_value()?),
                name => {
                    let limits = map.next_value_seed(LanguageLimits(name))?;
                    self.languages.push((key, limits));
                }
            }
        }
        Ok(self)
    }
}

/// The value of a key that names no limit. Unless it is a table, the key is a slip.
struct LanguageLimits<'a>(&'a str);

impl<'de> de::DeserializeSeed<'de> for LanguageLimits<'_> {
    type Value = LimitOverrides;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Self::Value, D::Error> {
        source.deserialize_map(self)
    }
}

impl<'de> de::Visitor<'de> for LanguageLimits<'_> {
    type Value = LimitOverrides;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let allowed = "`time`, `memory`, `output`, `stack`, or a table such as [limits.java]";
        write!(f, "{allowed}, not the unknown key `{}`", self.0)
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Self::Value, M::Error> {
        LimitOverrides::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}

impl Manifest {
    pub fn of(document: &Document) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<i64>>,
        }
        // The version comes first, because a later format may have keys that we do not know.
        let version: Version = document.parse()?;
        if let Some(format) = version.format.filter(|format| *format.get_ref() != FORMAT) {
            let what =
                format!("this minejudge reads format {FORMAT} only; a later one needs an upgrade");
            return Err(document.error(format.span(), what));
        }
        document.parse()
    }
}
