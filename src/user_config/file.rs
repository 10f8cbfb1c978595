//! Reads the user's `config.toml`.

use super::TomlDocument;
use crate::language::{Language, LanguageConfig, LanguageRegistry, absolute_path};
use crate::problem::Result;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::Spanned;

/// The user's `config.toml`.
#[derive(Clone, Debug, Default)]
pub struct UserConfigFile {
    /// The source file that `listen` copies into each new problem.
    pub template: Option<PathBuf>,
    pub languages: BTreeMap<Language, LanguageConfig>,
}

/// The keys of `config.toml`, before they are checked.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RawUserConfig {
    template: Option<String>,
    languages: BTreeMap<Spanned<String>, LanguageConfig>,
}

impl UserConfigFile {
    pub fn usual_path() -> Option<PathBuf> {
        Some(Xdg::new().ok()?.config_dir().join("minejudge/config.toml"))
    }

    /// Reads the file from its usual path. A missing file gives an empty config.
    pub fn read() -> Result<Self> {
        let Some(path) = Self::usual_path().filter(|path| path.symlink_metadata().is_ok()) else {
            return Ok(Self::default());
        };
        let (document, folder) = (TomlDocument::read(&path)?, path.parent().unwrap_or(&path));
        let raw: RawUserConfig = document.parse()?;
        let mut languages = BTreeMap::new();
        for (name, mut row) in raw.languages {
            let language = Language::from(name.get_ref().as_str());
            let blame = |what: String| document.error(name.span(), what);
            let has_run = row.run.as_ref().map(|run| !run.0.is_empty());
            if !has_run.unwrap_or(LanguageRegistry::built_in().config(&language).is_some()) {
                let known = LanguageRegistry::built_in().names().join(", ");
                let what =
                    format!("a language needs a `run` command; the built-in ones are {known}");
                return Err(blame(what));
            }
            row.resolve_paths(folder).map_err(blame)?;
            languages.insert(language, row);
        }
        let template = raw.template.map(|path| absolute_path(&path, folder));
        Ok(Self {
            template,
            languages,
        })
    }

    /// Returns whether the file has the extension of a built-in or a user-defined language.
    pub fn is_source(&self, file: &Path) -> bool {
        let mut own = self.languages.values();
        LanguageRegistry::built_in().of_file(file).is_some()
            || own.any(|row| row.has_extension_of(file))
    }
}
