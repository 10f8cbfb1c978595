//! The registry of languages: the settings of the built-in languages, and the settings that
//! `problem.toml` adds.

use super::builtin::DESCRIPTIONS;
use super::description::{LanguageDescription, UNKNOWN};
use super::notebook;
use crate::model::{Bytes, Seconds};
use serde::{Deserialize, Deserializer, Serialize, de};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

const PLACEHOLDERS: [&str; 9] = [
    "source",
    "sources",
    "binary",
    "dir",
    "here",
    "class",
    "memory_mib",
    "heap_mib",
    "stack_kib",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Language {
    /// A language that has settings in the registry.
    Named(String),
    /// An executable file. A problem can set separate limits for executables, but they have no
    /// settings in the registry.
    Binary,
    /// The user's own command line. Like an executable, it has limits but no settings.
    Command,
}

impl Language {
    pub const WITHOUT_CONFIG: [Self; 2] = [Self::Binary, Self::Command];

    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::Binary => "binary",
            Self::Command => "command",
        }
    }

    /// Returns this language's description, or `UNKNOWN` if the language is not built in.
    pub fn description(&self) -> &'static LanguageDescription {
        let found = DESCRIPTIONS.iter().find(|known| known.name == self.name());
        found.unwrap_or(&UNKNOWN)
    }
}

impl From<String> for Language {
    fn from(name: String) -> Self {
        let special = Self::WITHOUT_CONFIG
            .into_iter()
            .find(|known| known.name() == name);
        special.unwrap_or(Self::Named(name))
    }
}

impl From<&str> for Language {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.name().to_owned()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A command as a list of arguments. It is run directly, without a shell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct CommandLine(pub Vec<String>);

/// The flags to retry a failed compilation with, one set for each retry. The sets are tried in
/// order until one succeeds.
#[derive(Clone, Debug, Serialize)]
pub struct CompileRetryFlags(pub Vec<CommandLine>);

/// The settings of a language, with the keys that users write under `[languages.NAME]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageConfig {
    pub extensions: Option<Vec<String>>,
    pub compile: Option<CommandLine>,
    pub run: Option<CommandLine>,
    pub retry: Option<CompileRetryFlags>,
    /// A trivial program that tests the compiler. If it does not compile, the toolchain is broken,
    /// and no submission gets CE.
    pub canary: Option<String>,
    /// A program that is built once to fill the compiler's own cache for later builds.
    pub primer: Option<String>,
    /// Flags that are added to `compile` or, if the source is interpreted, to `run`.
    pub flags: Option<CommandLine>,
    /// The directories that are searched for headers or modules.
    pub include: Option<Vec<String>>,
    /// The flags that `--sanitize` adds.
    pub sanitize: Option<CommandLine>,
    /// The extra memory that the language's runtime may use, in addition to the problem's memory
    /// limit.
    pub allowance: Option<Bytes>,
    pub compile_time: Option<Seconds>,
    pub compile_memory: Option<Bytes>,
    /// The environment variables, as `NAME=value`, for the compile and run commands.
    pub env: Option<Vec<String>>,
    /// Additional paths that the sandbox lets the compile and run commands read.
    pub readable: Option<Vec<String>>,
}

impl LanguageConfig {
    /// Returns these settings merged with `base`. Each key that is not set here takes its value
    /// from `base`.
    fn over(self, mut base: Self) -> Self {
        if self.compile.is_some() {
            // These three settings belong to the compile command of `base`, so they are dropped
            // when that command is replaced.
            (base.canary, base.retry, base.primer) = (None, None, None);
        }
        Self {
            canary: self.canary.or(base.canary),
            retry: self.retry.or(base.retry),
            primer: self.primer.or(base.primer),
            flags: self.flags.or(base.flags),
            include: self.include.or(base.include),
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

    pub fn uses(&self, placeholder: &str) -> bool {
        let commands = self.compile.iter().chain(&self.run);
        commands
            .flat_map(|command| &command.0)
            .any(|word| word.contains(placeholder))
    }

    /// Returns the description of the built-in language that shares an extension with this
    /// language, or `UNKNOWN` if there is none.
    pub fn description(&self) -> &'static LanguageDescription {
        let mut found = self
            .extensions()
            .map(|extension| describe_file(&format!("source.{extension}")));
        found
            .find(|known| known.grammar.is_some())
            .unwrap_or(&UNKNOWN)
    }

    pub fn is_c_or_cpp(&self) -> bool {
        self.description().is_c_or_cpp()
    }

    /// Returns whether the source is read when the program runs, and not only when it is built.
    pub fn is_interpreted(&self) -> bool {
        let mut words = self.run.iter().flat_map(|command| &command.0);
        self.compile.is_none() || words.any(|word| word.contains("{source"))
    }

    /// Returns whether `file` has one of this language's extensions, in any letter case.
    pub fn has_extension_of(&self, file: impl AsRef<Path>) -> bool {
        let own = extension_of(file.as_ref());
        self.extensions()
            .any(|known| known.eq_ignore_ascii_case(own))
    }

    pub fn extensions(&self) -> impl Iterator<Item = &str> {
        self.extensions
            .iter()
            .flatten()
            .map(|e| e.trim_start_matches('.'))
    }
}

/// The settings of each language that is available to a problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LanguageRegistry(BTreeMap<Language, LanguageConfig>);

impl LanguageRegistry {
    pub fn built_in() -> &'static Self {
        static TABLE: LazyLock<LanguageRegistry> = LazyLock::new(|| {
            let entry = |known: &LanguageDescription| {
                let config = toml::from_str(known.config).expect("the settings are well-formed");
                (known.name.into(), config)
            };
            LanguageRegistry(DESCRIPTIONS.iter().map(entry).collect())
        });
        &TABLE
    }

    pub fn config(&self, language: &Language) -> Option<&LanguageConfig> {
        self.0.get(language)
    }

    pub fn configs(&self) -> impl Iterator<Item = (&Language, &LanguageConfig)> {
        self.0.iter()
    }

    pub fn configs_mut(&mut self) -> impl Iterator<Item = &mut LanguageConfig> {
        self.0.values_mut()
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.keys().map(Language::name).collect()
    }

    /// Returns whether limits can be set for `language`.
    pub fn is_known(&self, language: &Language) -> bool {
        self.0.contains_key(language) || Language::WITHOUT_CONFIG.contains(language)
    }

    /// Adds a language. If the language already exists, overrides only the keys that `config` sets.
    pub fn extend(&mut self, language: Language, config: LanguageConfig) -> &LanguageConfig {
        let known = self.0.entry(language).or_default();
        *known = config.over(std::mem::take(known));
        known
    }

    /// Returns the language of a file, based on its extension. Letter case matters only when it
    /// distinguishes two languages, as with `.C` and `.c`.
    pub fn of_file(&self, file: impl AsRef<Path>) -> Option<&Language> {
        let claims = |extension: &str| {
            let rows = self.configs();
            let rows = rows.filter(|(_, config)| config.extensions().any(|e| e == extension));
            // Languages that the problem defines have the highest priority. Opt-in languages, such
            // as PyPy, have the lowest.
            rows.map(|(language, _)| language).min_by_key(|&language| {
                let is_built_in = Self::built_in().0.contains_key(language);
                (is_built_in, language.description().is_opt_in)
            })
        };
        let extension = extension_of(file.as_ref());
        claims(extension).or_else(|| claims(&extension.to_lowercase()))
    }
}

fn extension_of(file: &Path) -> &str {
    let extension = file.extension().and_then(|e| e.to_str());
    extension.unwrap_or_default()
}

fn language_of_header(file: &Path) -> Option<&'static LanguageDescription> {
    let is_own = |known: &&str| known.eq_ignore_ascii_case(extension_of(file));
    DESCRIPTIONS
        .iter()
        .find(|language| language.header_extensions.iter().any(is_own))
}

pub fn is_header(file: impl AsRef<Path>) -> bool {
    language_of_header(file.as_ref()).is_some()
}

/// Returns the description of the built-in language that a source, header or notebook is written in.
pub fn describe_file(name: &str) -> &'static LanguageDescription {
    if notebook::is_notebook(name) {
        return describe_file(&notebook::source_name(name));
    }
    let source = LanguageRegistry::built_in()
        .of_file(name)
        .map(Language::description);
    source
        .or_else(|| language_of_header(name.as_ref()))
        .unwrap_or(&UNKNOWN)
}

/// Returns whether the `mutation` module can edit the source with this name. It cannot edit a notebook.
pub fn can_edit(name: &str) -> bool {
    !notebook::is_notebook(name) && describe_file(name).syntax_family.is_some()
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
        enum RawValue {
            Line(String),
            Words(Vec<String>),
        }
        let words = match RawValue::deserialize(source)? {
            RawValue::Words(words) => words,
            RawValue::Line(line) => shlex::split(&line)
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

impl<'de> Deserialize<'de> for CompileRetryFlags {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "expected flags, as a string or a list of words, or a list of such lists"
        )]
        enum RawValue {
            One(CommandLine),
            Several(Vec<CommandLine>),
        }
        Ok(Self(match RawValue::deserialize(source)? {
            RawValue::One(flags) => vec![flags],
            RawValue::Several(all) => all,
        }))
    }
}
