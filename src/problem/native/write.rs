//! Writes a specification, whatever format it came in, as a folder in our own.
//!
//! Nothing is copied that the specification does not name, not even a comment of the old manifest.

use crate::compare::{Mode, Rules};
use crate::files::{Blob, Digest, NamedBlob, files_under};
use crate::model::Limits;
use crate::problem::{Case, Checker, ExpectedExit, Language, Make, Problem};
use crate::problem::{SettledLimits, Shape, Spec, Terms};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use toml::{Table, Value};

pub struct Written {
    pub files: Vec<NamedBlob>,
    /// What this format cannot say, and so judges more kindly.
    pub looser: BTreeSet<&'static str>,
}

struct Writer<'a> {
    spec: &'a Spec,
    written: Written,
    /// The folder of each set of files that cases are given.
    folders: BTreeMap<String, String>,
}

/// Without the keys that have no value.
fn table<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Table {
    let pairs = pairs.into_iter();
    let pairs = pairs.filter_map(|(key, value)| Some((key.to_owned(), value?)));
    pairs.collect()
}

fn section(table: Table) -> Option<Value> {
    (!table.is_empty()).then(|| table.into())
}

fn text(value: Option<&impl ToString>) -> Option<Value> {
    value.map(|value| value.to_string().into())
}

fn list<T: ToString>(words: impl IntoIterator<Item = T>) -> Option<Value> {
    let words: Vec<String> = words.into_iter().map(|word| word.to_string()).collect();
    (!words.is_empty()).then(|| words.into())
}

fn switch(is_on: bool) -> Option<Value> {
    is_on.then_some(true.into())
}

fn limits(limits: Limits) -> Table {
    table([
        ("time", text(Some(&limits.time.exact()))),
        ("memory", text(Some(&limits.memory.exact()))),
        ("output", text(Some(&limits.output.exact()))),
        ("stack", text(Some(&limits.stack.exact()))),
    ])
}

fn inline_text(blob: &Blob) -> Option<Value> {
    let file = blob.is_inline().then(|| blob.open())?;
    Some(file.and_then(io::read_to_string).ok()?.into())
}

/// What no `problem.toml` can say, and without which a right solution would fail.
fn obstacle(spec: &Spec) -> Option<&'static str> {
    let programs = || spec.checkers.iter().chain(&spec.interactor);
    let has_arguments = |case: &Case| !case.expectation.checker_args.is_empty();
    if spec.most_passes > 1 {
        Some("runs a program several times on one case")
    } else if spec.checkers.len() > 1 {
        Some("has several checkers")
    } else if programs().next().is_some() && spec.cases.iter().any(has_arguments) {
        Some("passes arguments to its checker")
    } else {
        None
    }
}

impl Writer<'_> {
    fn add(&mut self, name: String, blob: &Blob) -> Value {
        let (value, blob) = (name.as_str().into(), blob.clone());
        self.written.files.push(NamedBlob { name, blob });
        value
    }

    /// With a package's constants filled in.
    fn add_code(&mut self, name: String, blob: &Blob) -> Value {
        let terms = &self.spec.terms;
        let source =
            (!terms.constants.is_empty()).then(|| blob.open().and_then(io::read_to_string));
        let filled = source
            .and_then(Result::ok)
            .map(|source| terms.fill_in(source));
        self.add(
            name,
            &filled.map_or(blob.clone(), |source| Blob::inline(&source, blob.path())),
        )
    }

    fn rules(&mut self, rules: &Rules) -> Table {
        let tolerance = rules.tolerance.map(|bounds| {
            if bounds.absolute != bounds.relative {
                (self.written.looser).insert("the tolerance is both absolute and relative");
            }
            bounds.absolute.max(bounds.relative).min(1.0)
        });
        let mode = match rules.mode {
            Mode::Exact if tolerance.is_some() => {
                self.written
                    .looser
                    .insert("white space at line ends is forgiven");
                Mode::Lines
            }
            mode => mode,
        };
        table([
            ("mode", Some(mode.name().into())),
            ("tolerance", tolerance.map(Into::into)),
            ("ignore_case", switch(rules.ignore_case)),
            ("extract", text(rules.extract.as_ref())),
        ])
    }

    fn program(&mut self, folder: &str, checker: Option<&Checker>) -> Option<Value> {
        let sources = &checker?.sources;
        let own = sources.files.iter().map(|file| (&file.name, &file.blob));
        let beside = sources
            .companions
            .iter()
            .map(|file| (&file.name, &file.blob));
        let paths = own
            .chain(beside)
            .map(|(name, blob)| self.add_code(format!("{folder}/{name}"), blob));
        let first = paths.collect::<Vec<_>>().into_iter().next();
        first
            .filter(|_| sources.shape == Shape::File)
            .or(Some(folder.into()))
    }

    fn compare(&mut self, first: &Case) -> Table {
        let (checker, interactor) = (self.spec.checkers.first(), self.spec.interactor.as_ref());
        let protocol = checker.or(interactor).map(|program| program.protocol);
        let full_score =
            (first.expectation.full_score).filter(|&score| protocol.is_some() && score != 1.0);
        let mut compare = self.rules(&first.expectation.rules);
        compare.extend(table([
            ("checker", self.program("checker", checker)),
            ("interactor", self.program("interactor", interactor)),
            ("protocol", protocol.map(|protocol| protocol.name().into())),
            ("full_score", full_score.map(Into::into)),
        ]));
        compare
    }

    fn provided(&mut self) -> Option<Value> {
        let (terms, count) = (&self.spec.terms, self.written.files.len());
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

    fn submission(&mut self) -> Table {
        let Terms {
            includes: _,
            default_includes: _,
            constants: _,
            only_languages,
            most_code,
            entries,
            save_as,
            forbidden,
            make,
        } = &self.spec.terms;
        if most_code.is_some() {
            self.written
                .looser
                .insert("the size of the source has no limit");
        }
        let provided = self.provided();
        let by_language = |names: &BTreeMap<Language, String>| {
            let named = names.iter().filter(|(language, _)| {
                self.is_named(language, names.keys()) && self.spec.terms.allows(language)
            });
            section(table(
                named.map(|(language, name)| (language.name(), text(Some(name)))),
            ))
        };
        let allowed = only_languages.iter().flatten();
        let run = |make: &Make| list(make.run.0.iter().map(|word| word.replace("{dir}/", "./")));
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

    fn data_folder(&mut self, files: &[NamedBlob]) -> Option<Value> {
        files.first()?;
        let key = Digest::of(&files).to_string();
        if !self.folders.contains_key(&key) {
            let folder = format!("files/{}", self.folders.len() + 1);
            for file in files {
                self.add(format!("{folder}/{}", file.name), &file.blob);
            }
            self.folders.insert(key.clone(), folder);
        }
        text(self.folders.get(&key))
    }

    /// Nothing for a case that is only its two files.
    fn case(&mut self, case: &Case, usual: &Rules) -> Option<Value> {
        let (name, given, wanted) = (&case.name, &case.invocation, &case.expectation);
        for (blob, extension) in [(&given.input, "in"), (&wanted.answer, "out")] {
            if !blob.is_inline() && blob.exists() {
                self.add(format!("{name}.{extension}"), blob);
            }
        }
        let writes = wanted.writes.iter().map(|file| {
            (
                file.name.as_str(),
                Some(self.add(format!("expected/{name}/{}", file.name), &file.blob)),
            )
        });
        let writes = section(table(writes));
        let exit = wanted.exit.map(|exit| match exit {
            ExpectedExit::Code(code) => Value::from(code),
            ExpectedExit::NonZero => "nonzero".into(),
            ExpectedExit::Any => "any".into(),
        });
        let mut own = table([
            ("args", list(&given.args)),
            ("shell", text(given.shell.as_ref())),
            ("stdin", inline_text(&given.input)),
            (
                "stdout",
                inline_text(&wanted.answer).filter(|_| wanted.matches.is_none()),
            ),
            ("matches", text(wanted.matches.as_ref())),
            ("stderr", text(wanted.stderr.as_ref())),
            ("exit", exit),
            ("files", self.data_folder(&given.files)),
            ("writes", writes),
            (
                "compare",
                (wanted.rules != *usual).then(|| self.rules(&wanted.rules).into()),
            ),
        ]);
        if !own.is_empty() {
            own.insert("name".into(), globset::escape(name).into());
        }
        section(own)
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

    fn languages(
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

/// `spec` is the part of `problem` to write. Of the folders that its languages open, `is_secret`
/// says what stays behind.
pub fn write(
    problem: &Problem,
    spec: &Spec,
    settled: &SettledLimits,
    is_secret: &dyn Fn(&Path) -> bool,
) -> Result<Written, String> {
    if let Some(what) = obstacle(spec) {
        return Err(format!("it {what}, which problem.toml cannot say"));
    }
    let first = spec.cases.first().ok_or("it has no open case")?;
    let mut writer = Writer {
        spec,
        written: Written {
            files: Vec::new(),
            looser: BTreeSet::new(),
        },
        folders: BTreeMap::new(),
    };
    let (all, by_language) = settled.parts();
    let mut bounds = limits(all);
    let own = by_language
        .iter()
        .filter(|(language, _)| spec.languages.knows(language));
    bounds.extend(own.map(|(language, &own)| (language.to_string(), limits(own).into())));
    let cases = spec
        .cases
        .iter()
        .filter_map(|case| writer.case(case, &first.expectation.rules));
    let cases: Vec<Value> = cases.collect();
    let io = table([
        ("normalize", (!spec.io.normalize).then_some(false.into())),
        ("input", text(spec.io.input.as_ref())),
        ("output", text(spec.io.output.as_ref())),
    ]);
    let mut manifest = table([
        ("format", Some(1.into())),
        ("aliases", list(&problem.aliases)),
        ("limits", section(bounds)),
        ("compare", section(writer.compare(first))),
        ("io", section(io)),
        ("submission", section(writer.submission())),
        ("case", (!cases.is_empty()).then(|| cases.into())),
        (
            "languages",
            section(
                writer
                    .languages(problem, is_secret)
                    .map_err(|error| error.to_string())?,
            ),
        ),
    ]);
    // A program's data may be named as an input is.
    let inputs = writer
        .written
        .files
        .iter()
        .filter(|file| super::is_input(file.name.as_ref()));
    let on_disk = spec.cases.iter().filter(|case| !case.input().is_inline());
    if inputs.count() > on_disk.clone().count() {
        let names = on_disk.map(|case| format!("{}.in", globset::escape(&case.name)));
        manifest.insert("cases".into(), names.collect::<Vec<_>>().into());
    }
    writer.add(
        "problem.toml".into(),
        &Blob::inline(&manifest.to_string(), "".as_ref()),
    );
    Ok(writer.written)
}
