//! Writes a specification, whatever format it came in, as a folder in our own.
//!
//! Nothing is copied that the specification does not name, not even a comment of the old manifest.

mod submission;
mod values;

use crate::compare::{CompareMode, CompareRules};
use crate::files::{Blob, Digest, NamedBlob};
use crate::model::Limits;
use crate::problem::{
    Case, Checker, ExpectedExit, Problem, ProblemSpec, SettledLimits, SourceLayout,
};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use toml::{Table, Value};
use values::{list, section, switch, table, text};

pub struct Written {
    pub files: Vec<NamedBlob>,
    /// What this format cannot say, and so judges more kindly.
    pub looser: BTreeSet<&'static str>,
}

struct Writer<'a> {
    spec: &'a ProblemSpec,
    written: Written,
    /// The folder of each set of files that cases are given.
    folders: BTreeMap<String, String>,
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
fn obstacle(spec: &ProblemSpec) -> Option<&'static str> {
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
        let terms = &self.spec.rules;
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

    fn rules(&mut self, rules: &CompareRules) -> Table {
        let tolerance = rules.tolerance.map(|bounds| {
            if bounds.absolute != bounds.relative {
                (self.written.looser).insert("the tolerance is both absolute and relative");
            }
            bounds.absolute.max(bounds.relative).min(1.0)
        });
        let mode = match rules.mode {
            CompareMode::Exact if tolerance.is_some() => {
                self.written
                    .looser
                    .insert("white space at line ends is forgiven");
                CompareMode::Lines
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
            .filter(|_| sources.shape == SourceLayout::File)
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
    fn case(&mut self, case: &Case, usual: &CompareRules) -> Option<Value> {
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
}

/// `spec` is the part of `problem` to write. Of the folders that its languages open, `is_secret`
/// says what stays behind.
pub fn write(
    problem: &Problem,
    spec: &ProblemSpec,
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
        .filter(|file| crate::import::is_input(file.name.as_ref()));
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
