//! Writes `[submission]` and `[languages]`: the files that submissions are given, and how they are
//! compiled.

use super::manifest::{flag, list, section, table, text};
use super::writer::ProblemWriter;
use crate::files::{Blob, NamedBlob, files_under};
use crate::language::Language;
use crate::problem::{Problem, ProjectBuild, SubmissionRules};
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use toml::{Table, Value};

/// Tells whether a file must be left out of the copy.
type IsSecret<'a> = &'a dyn Fn(&Path) -> bool;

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
            ("languages", list(languages)),
            ("forbid", list(forbidden)),
            ("build", make.as_ref().and_then(|make| list(&make.build.0))),
            ("run", make.as_ref().and_then(run)),
            ("sanitize", flag(build.sanitize)),
            ("leaks", build.sanitize.then(|| build.find_leaks.into())),
        ])
    }

    /// If `path` is inside the problem, copies that file or folder to `include/` and returns its
    /// new path. Any other text is returned unchanged.
    fn copy_include(&mut self, path: &str, root: &Path, is_secret: IsSecret) -> io::Result<String> {
        let real = Path::new(path).canonicalize().ok();
        let real = real.filter(|_| path.starts_with('/'));
        let Some(inner) = real.as_ref().and_then(|real| real.strip_prefix(root).ok()) else {
            return Ok(path.to_owned());
        };
        let target = Path::new("include").join(inner);
        let in_target = |file: NamedBlob| (target.join(file.name), file.blob);
        let files = match Path::new(path).is_dir() {
            true => Vec::from_iter(files_under(path.as_ref())?.into_iter().map(in_target)),
            false => vec![(target.clone(), Blob::at(path))],
        };
        for (name, blob) in files.iter().filter(|(_, blob)| !is_secret(blob.path())) {
            let name = name.to_string_lossy().into_owned();
            if !self.output.files.iter().any(|file| file.name == name) {
                self.add(name, blob);
            }
        }
        Ok(target.to_string_lossy().into_owned())
    }

    /// Returns `[languages]`, and adds the problem's files that those tables refer to.
    pub fn languages(&mut self, problem: &Problem, is_secret: IsSecret) -> io::Result<Table> {
        let (root, mut rows) = (problem.root.canonicalize()?, Table::new());
        for (language, mut row) in problem.tools.languages.clone() {
            let flags = row.flags.iter_mut().map(|flags| &mut flags.0);
            let folders = row.readable.iter_mut().chain(&mut row.include);
            for path in folders.chain(flags).flatten() {
                *path = self.copy_include(path, &root, is_secret)?;
            }
            let row = Value::try_from(row).map_err(io::Error::other)?;
            rows.insert(language.to_string(), row);
        }
        Ok(rows)
    }
}
