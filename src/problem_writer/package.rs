//! Converts a problem from any format to a folder in minejudge's own format.
//!
//! Only the files that the [`ProblemSpec`] refers to are copied. Even the comments in the original
//! manifest are left out.

use super::languages::{IsSecret, PortableLanguages};
use super::manifest::{ManifestLimits, flag, list, render, section, table, text};
use super::writer::{ProblemFiles, ProblemWriter};
use crate::compare::{CompareMode, CompareRules};
use crate::files::{Blob, Digest, NamedBlob};
use crate::import::is_input;
use crate::problem::{
    Case, Checker, ExpectedExit, Problem, ProblemSpec, SettledLimits, SourceLayout,
};
use std::io;
use toml::{Table, Value};

fn limits_table(limits: &SettledLimits, spec: &ProblemSpec) -> ManifestLimits {
    let mut by_language = limits.by_language.clone();
    by_language.retain(|language, _| spec.languages.is_known(language));
    ManifestLimits {
        time: Some(limits.all.time),
        memory: Some(limits.all.memory),
        output: Some(limits.all.output),
        stack: Some(limits.all.stack),
        by_language,
    }
}

fn inline_text(blob: &Blob) -> Option<Value> {
    let file = blob.is_inline().then(|| blob.open())?;
    Some(file.and_then(io::read_to_string).ok()?.into())
}

/// Returns a feature of the problem that `problem.toml` cannot express, if a correct solution would
/// fail without that feature.
fn unsupported_feature(spec: &ProblemSpec) -> Option<&'static str> {
    let has_checker = !spec.checkers.is_empty() || spec.interactor.is_some();
    let has_arguments = |case: &Case| !case.expectation.checker_args.is_empty();
    if spec.max_passes > 1 {
        Some("runs a program several times on one case")
    } else if spec.checkers.len() > 1 {
        Some("has several checkers")
    } else if has_checker && spec.cases.iter().any(has_arguments) {
        Some("passes arguments to its checker")
    } else {
        None
    }
}

impl ProblemWriter<'_> {
    fn compare_rules(&mut self, rules: &CompareRules) -> Table {
        let tolerance = rules.tolerance.map(|bounds| {
            if bounds.absolute != bounds.relative {
                self.relax("the tolerance is both absolute and relative");
            }
            bounds.absolute.max(bounds.relative).min(1.0)
        });
        let mut mode = rules.mode;
        if mode == CompareMode::Exact && tolerance.is_some() {
            self.relax("white space at line ends is ignored");
            mode = CompareMode::Lines;
        }
        table([
            ("mode", Some(mode.name().into())),
            ("tolerance", tolerance.map(Into::into)),
            ("ignore_case", flag(rules.ignore_case)),
            ("extract", text(rules.extract.as_ref())),
        ])
    }

    /// Adds the files of a checker or an interactor under `folder`, and returns the program's path.
    fn checker(&mut self, folder: &str, checker: Option<&Checker>) -> Option<Value> {
        let sources = &checker?.sources;
        let own = sources.files.iter().map(|file| (&file.name, &file.blob));
        let support = sources.support_files.iter().map(|f| (&f.name, &f.blob));
        let add = |(name, blob)| self.add_code(format!("{folder}/{name}"), blob);
        let paths: Vec<Value> = own.chain(support).map(add).collect();
        let file = paths
            .first()
            .filter(|_| sources.layout == SourceLayout::File);
        file.cloned().or(Some(folder.into()))
    }

    /// Returns `[compare]`, with the rules of the first case as the default for all.
    fn compare(&mut self, first: &Case) -> Table {
        let (checker, interactor) = (self.spec.checkers.first(), self.spec.interactor.as_ref());
        let protocol = checker.or(interactor).map(|program| program.protocol);
        let is_scaled = |score: &f64| protocol.is_some() && *score != 1.0;
        let full_score = first.expectation.full_score.filter(is_scaled);
        let mut compare = self.compare_rules(&first.expectation.rules);
        compare.extend(table([
            ("checker", self.checker("checker", checker)),
            ("interactor", self.checker("interactor", interactor)),
            ("protocol", protocol.map(|protocol| protocol.name().into())),
            ("full_score", full_score.map(Into::into)),
        ]));
        compare
    }

    /// Adds a case's files, and returns their folder. Cases with equal files share one folder.
    pub(super) fn data_folder(&mut self, files: &[NamedBlob]) -> Option<Value> {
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

    /// Adds the files of a case, and returns its `[[case]]` table. Returns `None` if the case needs
    /// nothing except its input and answer files.
    fn case(&mut self, case: &Case, default_rules: &CompareRules) -> Option<Value> {
        let (name, given, wanted) = (&case.name, &case.invocation, &case.expectation);
        for (blob, extension) in [(&given.input, "in"), (&wanted.answer, "out")] {
            if !blob.is_inline() && blob.exists() {
                self.add(format!("{name}.{extension}"), blob);
            }
        }
        let writes = table(wanted.writes.iter().map(|file| {
            let path = self.add(format!("expected/{name}/{}", file.name), &file.blob);
            (file.name.as_str(), Some(path))
        }));
        let exit = wanted.exit.map(|exit| match exit {
            ExpectedExit::Code(code) => Value::from(code),
            ExpectedExit::NonZero => "nonzero".into(),
            ExpectedExit::Any => "any".into(),
        });
        let stdout = inline_text(&wanted.answer).filter(|_| wanted.matches.is_none());
        let compare = (wanted.rules != *default_rules).then(|| self.compare_rules(&wanted.rules));
        let mut own = table([
            ("args", list(&given.args)),
            ("shell", text(given.shell.as_ref())),
            ("stdin", inline_text(&given.input)),
            ("stdout", stdout),
            ("matches", text(wanted.matches.as_ref())),
            ("stderr", text(wanted.stderr.as_ref())),
            ("exit", exit),
            ("files", self.data_folder(&given.files)),
            ("writes", section(writes)),
            ("compare", compare.map(Into::into)),
        ]);
        if !own.is_empty() {
            own.insert("name".into(), globset::escape(name).into());
        }
        section(own)
    }
}

/// Returns the files of the new problem folder. `spec` holds the cases and settings of `problem`
/// that are to be written. The folders that the problem's language tables refer to are copied too,
/// without the files for which `is_secret` is true.
pub fn write(
    problem: &Problem,
    spec: &ProblemSpec,
    limits: &SettledLimits,
    is_secret: IsSecret,
) -> Result<ProblemFiles, String> {
    if let Some(what) = unsupported_feature(spec) {
        return Err(format!("it {what}, which problem.toml cannot express"));
    }
    let first = spec.cases.first().ok_or("it has no open case")?;
    let mut writer = ProblemWriter {
        spec,
        output: ProblemFiles::default(),
        folders: Default::default(),
    };
    let case_table = |case| writer.case(case, &first.expectation.rules);
    let ordinary = spec
        .cases
        .iter()
        .filter(|case| case.invocation.test.is_none());
    let cases: Vec<Value> = ordinary.filter_map(case_table).collect();
    let mut keys = table([
        ("aliases", list(&problem.aliases)),
        ("compare", section(writer.compare(first))),
        ("submission", section(writer.submission())),
        ("case", (!cases.is_empty()).then(|| cases.into())),
    ]);
    if let Some(suite) = &spec.suite {
        keys.remove("compare");
        keys.extend(writer.suite(suite, first));
    }
    let languages = PortableLanguages::of(problem, "include".as_ref(), is_secret);
    let languages = languages.map_err(|error| error.to_string())?;
    for file in &languages.files {
        writer.add(format!("include/{}", file.name), &file.blob);
    }
    writer.output.warnings.extend(languages.warnings());
    keys.extend(table([("languages", section(languages.tables))]));
    // If a data file has a name that looks like an input, the `cases` key must list the real cases,
    // so that the data file is not read as a case.
    let files = writer.output.files.iter();
    let input_count = files.filter(|file| is_input(file.name.as_ref())).count();
    let on_disk = spec.cases.iter().filter(|case| !case.input().is_inline());
    if input_count > on_disk.clone().count() && spec.suite.is_none() {
        let names = on_disk.map(|case| format!("{}.in", globset::escape(&case.name)));
        keys.insert("cases".into(), names.collect::<Vec<_>>().into());
    }
    let manifest = render(limits_table(limits, spec), &spec.io, keys).map_err(|e| e.to_string())?;
    writer.add("problem.toml".into(), &Blob::inline(&manifest, "".as_ref()));
    Ok(writer.output)
}
