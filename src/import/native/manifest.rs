//! The keys of `problem.toml`, as they are parsed and before they are checked.

use crate::compare::CompareMode;
use crate::language::{CommandLine, LanguageConfig};
use crate::model::{LimitOverrides, Visibility};
use crate::problem::{CheckerProtocol, Result, TestFramework};
use crate::user_config::TomlDocument;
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
    pub title: Option<String>,
    pub statement: Option<Spanned<String>>,
    #[serde(rename = "url")]
    _url: Option<String>,
    pub aliases: Vec<StringOrInt>,
    pub cases: Option<Spanned<Vec<String>>>,
    pub reference: Option<Spanned<PathBuf>>,
    pub validator: Option<Spanned<PathBuf>>,
    pub generator: Option<Spanned<GeneratorLines>>,
    pub invalid_inputs: Option<Spanned<String>>,
    pub invalid_outputs: Option<Spanned<String>>,
    pub limits: TomlLimits,
    pub compare: TomlCompare,
    pub io: TomlIo,
    pub submission: TomlSubmission,
    pub suite: Option<Spanned<TomlSuite>>,
    pub case: Vec<TomlCase>,
    pub group: Vec<TomlGroup>,
    pub rubric: Vec<TomlRubricItem>,
    pub generate: Vec<TomlGenerate>,
    pub languages: BTreeMap<Spanned<String>, LanguageConfig>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TomlCompare {
    pub mode: CompareMode,
    pub tolerance: Option<Spanned<f64>>,
    pub ignore_case: bool,
    pub extract: Option<Spanned<String>>,
    pub checker: Option<Spanned<PathBuf>>,
    pub interactor: Option<Spanned<PathBuf>>,
    pub protocol: CheckerProtocol,
    pub full_score: Option<Spanned<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TomlIo {
    pub normalize: Option<bool>,
    pub input: Option<Spanned<String>>,
    pub output: Option<Spanned<String>>,
    pub files: Option<Spanned<String>>,
    pub echo: Option<Spanned<bool>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TomlSubmission {
    pub provided: Option<Spanned<String>>,
    pub entry: Option<Spanned<FileNameByLanguage>>,
    pub save_as: Option<Spanned<FileNameByLanguage>>,
    pub call: Option<Spanned<String>>,
    pub languages: Option<Spanned<Vec<String>>>,
    pub forbid: Vec<Spanned<String>>,
    pub build: Option<Spanned<CommandLine>>,
    pub run: Option<Spanned<CommandLine>>,
    pub sanitize: bool,
    pub leaks: Option<Spanned<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TomlSuite {
    pub framework: TestFramework,
    pub tests: Spanned<String>,
    /// A file that lists the tests. A handout has one, because it has no reference to run them on.
    pub list: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TomlRubricItem {
    pub name: Spanned<String>,
    pub points: Spanned<f64>,
    #[serde(default)]
    pub description: String,
}

/// A file name for one language, or a table of file names by language.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a file name, or a table of them by language"
)]
pub enum FileNameByLanguage {
    /// One file name. It applies to the languages that use the name's extension.
    One(String),
    Each(BTreeMap<String, String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TomlCase {
    pub name: Spanned<StringOrInt>,
    pub args: Option<Spanned<Vec<StringOrInt>>>,
    pub shell: Option<Spanned<String>>,
    pub stdin: Option<StringOrInt>,
    pub stdout: Option<StringOrInt>,
    pub matches: Option<Spanned<String>>,
    pub stderr: Option<Spanned<String>>,
    pub exit: Option<Spanned<StringOrInt>>,
    pub files: Option<Spanned<String>>,
    pub writes: Option<BTreeMap<String, Spanned<String>>>,
    pub compare: Option<TomlCaseCompare>,
    pub hidden: Option<bool>,
    pub visibility: Option<Visibility>,
    pub points: Option<Spanned<f64>>,
}

/// A case's own `compare` table. It replaces all the rules of `[compare]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TomlCaseCompare {
    pub mode: CompareMode,
    pub tolerance: Option<Spanned<f64>>,
    pub ignore_case: bool,
    pub extract: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TomlGroup {
    pub name: Spanned<String>,
    pub cases: Option<Spanned<Vec<String>>>,
    pub points: Option<Spanned<f64>>,
    #[serde(default)]
    pub scoring: GroupScoring,
    #[serde(default)]
    pub needs: Vec<Spanned<String>>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub visibility: Visibility,
    #[serde(default)]
    pub validator_args: Vec<StringOrInt>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupScoring {
    #[default]
    All,
    Each,
    Min,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TomlGenerate {
    pub case: Spanned<String>,
    pub generator: Option<Spanned<PathBuf>>,
    #[serde(default)]
    pub args: Vec<StringOrInt>,
}

/// One generator or a list of them. Each is a program, which its arguments may follow.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a program with its arguments, such as \"gen.py tree\", or a list of them"
)]
pub enum GeneratorLines {
    One(PathBuf),
    Several(Vec<PathBuf>),
}

impl GeneratorLines {
    pub fn as_slice(&self) -> &[PathBuf] {
        match self {
            Self::One(line) => std::slice::from_ref(line),
            Self::Several(lines) => lines,
        }
    }
}

/// Text that may also be written as a number without quotes, as in `aliases = [4396]`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a whole number")]
pub enum StringOrInt {
    Text(String),
    Number(i64),
}

impl Display for StringOrInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// The `[limits]` table. It has four limits that apply to all languages, and may have a subtable
/// for each language.
#[derive(Default)]
pub struct TomlLimits {
    pub all: LimitOverrides,
    pub languages: Vec<(Spanned<String>, LimitOverrides)>,
}

impl<'de> Deserialize<'de> for TomlLimits {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for TomlLimits {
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
                    let limits = map.next_value_seed(LanguageLimitsVisitor(name))?;
                    self.languages.push((key, limits));
                }
            }
        }
        Ok(self)
    }
}

/// Parses the value of a key in `[limits]` that is not a limit, such as `java`. If the value is not
/// a table, the error says that the key is unknown.
struct LanguageLimitsVisitor<'a>(&'a str);

impl<'de> de::DeserializeSeed<'de> for LanguageLimitsVisitor<'_> {
    type Value = LimitOverrides;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Self::Value, D::Error> {
        source.deserialize_map(self)
    }
}

impl<'de> de::Visitor<'de> for LanguageLimitsVisitor<'_> {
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
    pub fn parse(document: &TomlDocument) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<i64>>,
        }
        // The version is checked first, because a later format may have unknown keys.
        let version: Version = document.parse()?;
        if let Some(format) = version.format.filter(|format| *format.get_ref() != FORMAT) {
            let what =
                format!("this minejudge reads format {FORMAT} only; a later one needs an upgrade");
            return Err(document.error(format.span(), what));
        }
        document.parse()
    }
}
