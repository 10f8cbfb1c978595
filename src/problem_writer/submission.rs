//! Writes `[submission]`: the files that submissions are given, and the rules that they follow.

use super::manifest::{flag, list, section, table, text};
use super::writer::ProblemWriter;
use crate::files::NamedBlob;
use crate::language::Language;
use crate::problem::{ProjectBuild, SubmissionRules};
use std::collections::BTreeMap;
use toml::{Table, Value};

impl ProblemWriter<'_> {
    /// Adds the files that every submission is given. Returns their folder if there are any.
    fn provided(&mut self) -> Option<Value> {
        let (rules, count) = (&self.spec.rules, self.output.files.len());
        for file in &rules.default_includes {
            self.add_code(format!("provided/{}", file.name), &file.blob);
        }
        let is_common = |file: &NamedBlob| {
            let mut common = rules.default_includes.iter();
            common.any(|common| common.blob.path() == file.blob.path())
        };
        for (language, files) in &rules.includes {
            if self.needs_key(language, rules.includes.keys()) {
                for file in files.iter().filter(|file| !is_common(file)) {
                    self.add_code(format!("provided/{language}/{}", file.name), &file.blob);
                }
            }
        }
        (self.output.files.len() > count).then(|| "provided".into())
    }

    /// Returns whether the language `one` must be written to the manifest, where `all` lists the
    /// languages that have the same setting. The language must be known and allowed. PyPy is left
    /// out if `all` has Python, because a setting for Python also applies to PyPy.
    fn needs_key<'l>(&self, one: &Language, mut all: impl Iterator<Item = &'l Language>) -> bool {
        let is_implied = one.name() == "pypy" && all.any(|other| other.name() == "python");
        self.spec.languages.config(one).is_some() && self.spec.rules.allows(one) && !is_implied
    }

    pub(super) fn submission(&mut self) -> Table {
        // The pattern lists every field, so that adding a field causes a compile error here.
        let SubmissionRules {
            includes: _,
            default_includes: _,
            constants: _,
            allowed_languages,
            max_code_size,
            entries,
            save_as,
            call,
            forbidden,
            make,
        } = &self.spec.rules;
        if max_code_size.is_some() {
            self.relax("the size of the source has no limit");
        }
        let provided = self.provided();
        let by_language = |names: &BTreeMap<Language, String>| {
            let named = names
                .iter()
                .filter(|(l, _)| self.needs_key(l, names.keys()));
            section(table(named.map(|(l, name)| (l.name(), text(Some(name))))))
        };
        let allowed = || allowed_languages.iter().flatten();
        let languages = allowed().filter(|language| self.needs_key(language, allowed()));
        let run = |make: &ProjectBuild| list(make.run.0.iter().map(|w| w.replace("{dir}/", "./")));
        let build = self.spec.build;
        table([
            ("provided", provided),
            ("entry", by_language(entries)),
            ("save_as", by_language(save_as)),
            ("call", text(call.as_ref())),
            ("languages", list(languages)),
            ("forbid", list(forbidden)),
            ("build", make.as_ref().and_then(|make| list(&make.build.0))),
            ("run", make.as_ref().and_then(run)),
            ("sanitize", flag(build.sanitize)),
            ("leaks", build.sanitize.then(|| build.find_leaks.into())),
        ])
    }
}
