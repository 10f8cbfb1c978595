//! Reads the user's `config.toml`, and lays it under a problem's own settings.

use crate::language::{Language, LanguageConfig, Languages, placed};
use crate::problem::{
    ConfigFile, Document, JuryProgram, ProblemDraft, Result, UserBuildConfig, UserConfig,
};
use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use toml::Spanned;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenConfig {
    template: Option<String>,
    languages: BTreeMap<Spanned<String>, LanguageConfig>,
}

impl ConfigFile {
    pub fn usual_path() -> Option<PathBuf> {
        Some(Xdg::new().ok()?.config_dir().join("minejudge/config.toml"))
    }

    /// Without the file it is empty.
    pub fn read() -> Result<Self> {
        let Some(path) = Self::usual_path().filter(|path| path.symlink_metadata().is_ok()) else {
            return Ok(Self::default());
        };
        let (document, folder) = (Document::read(&path)?, path.parent().unwrap_or(&path));
        let written: WrittenConfig = document.parse()?;
        let mut languages = BTreeMap::new();
        for (name, mut row) in written.languages {
            let language = Language::from(name.get_ref().as_str());
            let blame = |what: String| document.error(name.span(), what);
            let has_run = row.run.as_ref().map(|run| !run.0.is_empty());
            if !has_run.unwrap_or(Languages::built_in().row(&language).is_some()) {
                let known = Languages::built_in().names().join(", ");
                return Err(blame(format!(
                    "a language needs a `run` command; the built-in ones are {known}"
                )));
            }
            row.place_paths(folder).map_err(blame)?;
            languages.insert(language, row);
        }
        Ok(Self {
            template: (written.template).map(|path| placed(&path, folder)),
            languages,
        })
    }

    pub fn is_source(&self, file: &Path) -> bool {
        let mut own = self.languages.values();
        Languages::built_in().of_file(file).is_some() || own.any(|row| row.has_extension_of(file))
    }
}

/// `config.toml` lies over the built-in languages, and under the problem's.
pub fn add(personal: &UserConfig, problem: &mut ProblemDraft) {
    for (language, row) in personal.config.iter().flat_map(|config| &config.languages) {
        let settings = LanguageConfig {
            flags: None,
            include: None,
            readable: None,
            ..row.clone()
        };
        let languages = &mut problem.spec.languages;
        languages.extend(language.clone(), settings);
        if let Some(own) = problem.tools.languages.get(language) {
            languages.extend(language.clone(), own.clone());
        }
    }
    let root = problem.root.canonicalize().unwrap_or_default();
    let cases = problem.spec.cases.iter();
    let answers = cases
        .flat_map(|case| case.expectation.blobs())
        .map(|blob| blob.path());
    let reference = problem.tools.reference.iter().filter_map(JuryProgram::path);
    let submissions = root.join("submissions");
    let secrets = answers.chain(reference).chain([submissions.as_path()]);
    problem.spec.additions = Some(Arc::new(UserBuildConfig {
        secrets: secrets.filter_map(|p| p.canonicalize().ok()).collect(),
        personal: personal.clone(),
        root,
    }));
}
