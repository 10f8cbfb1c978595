//! Writes what a problem says of its submissions: what they are given, and how they are built.

use super::Writer;
use super::values::{list, section, switch, table, text};
use crate::files::{Blob, NamedBlob, files_under};
use crate::language::Language;
use crate::problem::{Problem, ProjectBuild, SubmissionRules};
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use toml::{Table, Value};

impl Writer<'_> {
    fn provided(&mut self) -> Option<Value> {
        let (terms, count) = (&self.spec.rules, self.written.files.len());
        for file in &terms.default_includes {
            self.add_code(format!("provided/{}", file.name), &file.blob);
        }
        let is_common = |file: &NamedBlob| {
            let mut common = terms.default_includes.iter();
            common.any(|common| common.blob.path() == file.blob.path())
        };
        for (language, files) in &terms.includes {
            if self.is_named(language, terms.includes.keys()) && terms.allows(language) {
                for file in files.iter().filter(|file| !is_common(file)) {
                    self.add_code(format!("provided/{language}/{}", file.name), &file.blob);
                }
            }
        }
        (self.written.files.len() > count).then(|| "provided".into())
    }

    /// What is said of Python goes for PyPy too.
    fn is_named<'l>(
        &self,
        language: &Language,
        mut among: impl Iterator<Item = &'l Language>,
    ) -> bool {
        let is_twin = language.name() == "pypy" && among.any(|other| other.name() == "python");
        self.spec.languages.row(language).is_some() && !is_twin
    }

    pub(super) fn submission(&mut self) -> Table {
        let SubmissionRules {
            includes: _,
            default_includes: _,
            constants: _,
            only_languages,
            most_code,
            entries,
            save_as,
            forbidden,
            make,
        } = &self.spec.rules;
        if most_code.is_some() {
            self.written
                .looser
                .insert("the size of the source has no limit");
        }
        let provided = self.provided();
        let by_language = |names: &BTreeMap<Language, String>| {
            let named = names.iter().filter(|(language, _)| {
                self.is_named(language, names.keys()) && self.spec.rules.allows(language)
            });
            section(table(
                named.map(|(language, name)| (language.name(), text(Some(name)))),
            ))
        };
        let allowed = only_languages.iter().flatten();
        let run =
            |make: &ProjectBuild| list(make.run.0.iter().map(|word| word.replace("{dir}/", "./")));
        let build = self.spec.build;
        table([
            ("provided", provided),
            ("entry", by_language(entries)),
            ("save_as", by_language(save_as)),
            (
                "languages",
                list(
                    allowed
                        .clone()
                        .filter(|one| self.is_named(one, allowed.clone())),
                ),
            ),
            ("forbid", list(forbidden)),
            ("build", make.as_ref().and_then(|make| list(&make.build.0))),
            ("run", make.as_ref().and_then(run)),
            ("sanitize", switch(build.sanitize)),
            ("leaks", build.sanitize.then(|| build.find_leaks.into())),
        ])
    }

    /// Takes along what a path names inside the problem, and returns the path to write.
    fn carried(
        &mut self,
        path: &str,
        root: &Path,
        is_secret: &dyn Fn(&Path) -> bool,
    ) -> io::Result<String> {
        let real = Path::new(path)
            .canonicalize()
            .ok()
            .filter(|_| path.starts_with('/'));
        let Some(inner) = real.as_ref().and_then(|real| real.strip_prefix(root).ok()) else {
            return Ok(path.to_owned());
        };
        let place = Path::new("include").join(inner);
        let files = match Path::new(path).is_dir() {
            true => files_under(path.as_ref())?
                .into_iter()
                .map(|file| (place.join(file.name), file.blob))
                .collect(),
            false => vec![(place.clone(), Blob::at(path))],
        };
        for (name, blob) in files.iter().filter(|(_, blob)| !is_secret(blob.path())) {
            let name = name.to_string_lossy().into_owned();
            if !self.written.files.iter().any(|file| file.name == name) {
                self.add(name, blob);
            }
        }
        Ok(place.to_string_lossy().into_owned())
    }

    pub(super) fn languages(
        &mut self,
        problem: &Problem,
        is_secret: &dyn Fn(&Path) -> bool,
    ) -> io::Result<Table> {
        let (root, mut rows) = (problem.root.canonicalize()?, Table::new());
        for (language, row) in &problem.tools.languages {
            let mut row = row.clone();
            let flags = row.flags.iter_mut().map(|flags| &mut flags.0);
            for path in row
                .readable
                .iter_mut()
                .chain(&mut row.include)
                .chain(flags)
                .flatten()
            {
                *path = self.carried(path, &root, is_secret)?;
            }
            rows.insert(
                language.to_string(),
                Value::try_from(row).map_err(io::Error::other)?,
            );
        }
        Ok(rows)
    }
}
