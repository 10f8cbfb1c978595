//! Writes the files under `data/`: the cases, the arguments of their validators, and the tests of
//! those validators.

use super::layout::{DataFolder, DataLayout};
use super::programs::{default_full_score, is_wrapped, validator_name};
use super::writer::{PackageWriter, TargetJudge, YamlMap, ordered_name};
use crate::compare::{CompareMode, CompareRules};
use crate::files::Blob;
use crate::problem::{Case, CheckerDecision, CheckerProtocol, Problem, ValidatorArgs};
use crate::session::Result;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

const CHECKER_ARGS: &str = "output_validator_args";
const VALIDATOR_ARGS: &str = "input_validator_args";

/// Returns the arguments with which the format's default validator compares as `rules` do.
fn comparison_args(rules: &CompareRules) -> Result<Vec<String>, String> {
    let mut args = Vec::new();
    match rules.mode {
        _ if rules.extract.is_some() => return Err("`extract`".into()),
        CompareMode::Lines | CompareMode::Tokens => {}
        CompareMode::Exact => args.push("space_change_sensitive".into()),
        other => return Err(format!("the mode `{}`", other.name())),
    }
    args.extend((!rules.ignore_case).then(|| "case_sensitive".into()));
    if let Some(tolerance) = rules.tolerance {
        for (kind, bound) in [
            ("absolute", tolerance.absolute),
            ("relative", tolerance.relative),
        ] {
            args.extend([format!("float_{kind}_tolerance"), bound.to_string()]);
        }
    }
    Ok(args)
}

/// Returns the value if all of `values` are equal.
fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

struct DataWriter<'a, 'w> {
    writer: &'a mut PackageWriter<'w>,
    problem: &'w Problem,
    /// For each set of validator arguments, how many of the problem's cases have it.
    validator_args_uses: HashMap<&'w ValidatorArgs, usize>,
    default_full_score: f64,
}

impl DataWriter<'_, '_> {
    /// Returns the output validator's arguments. `full_score` is the score for a perfect output.
    fn checker_args(
        &self,
        case: &Case,
        full_score: f64,
        has_partial_credit: bool,
    ) -> Result<Vec<String>> {
        let (spec, wanted) = (&self.problem.spec, &case.expectation);
        let Some(checker) = spec.interactor.as_ref().or(spec.checkers.first()) else {
            return comparison_args(&wanted.rules).map_err(|what| {
                self.writer.refuse(format!(
                    "its format has no place for {what}; write a checker in its place"
                ))
            });
        };
        let mut args = Vec::new();
        if is_wrapped(checker) {
            args.extend(
                (full_score != self.default_full_score).then(|| format!("full_score={full_score}")),
            );
            args.extend(has_partial_credit.then(|| "partial_credit".into()));
        }
        if checker.protocol == CheckerProtocol::Kattis {
            args.extend(wanted.checker_args.iter().cloned());
        }
        Ok(args)
    }

    /// A package validates an input only once. Of the arguments that all `cases` are validated with,
    /// this returns those that the fewest cases have, since they are likely to be the strictest.
    fn shared_validator_args<'c>(&self, cases: &[&'c Case]) -> Option<&'c ValidatorArgs> {
        let candidates = cases.first()?.validator_args.iter().rev();
        let shared =
            candidates.filter(|args| cases.iter().all(|case| case.validator_args.contains(args)));
        shared
            .map(|args| &**args)
            .min_by_key(|args| self.validator_args_uses.get(args))
    }

    fn validator_args_value(&self, args: &ValidatorArgs) -> Value {
        match args {
            ValidatorArgs::ForAll(words) => words.clone().into(),
            ValidatorArgs::ByName(_) => {
                let validators = &self.problem.tools.validators;
                let entry = |index| {
                    (
                        validator_name(validators, index),
                        args.of(&validators[index].name).into(),
                    )
                };
                Value::Object((0..validators.len()).map(entry).collect())
            }
        }
    }

    /// Returns a case's settings in the 2025-09 format.
    fn case_settings(&self, case: &Case, partial_case_points: Option<f64>) -> Result<YamlMap> {
        let full_score = case
            .expectation
            .full_score
            .or(partial_case_points)
            .unwrap_or(0.0);
        let checker_args = self.checker_args(case, full_score, partial_case_points.is_some())?;
        let validator_args = self.shared_validator_args(&[case]);
        let entries = [
            ("args", case.invocation.args.clone().into()),
            (CHECKER_ARGS, checker_args.into()),
            (
                VALIDATOR_ARGS,
                validator_args.map_or(Value::Null, |args| self.validator_args_value(args)),
            ),
        ];
        let is_set =
            |value: &Value| !value.is_null() && value.as_array().is_none_or(|all| !all.is_empty());
        let entries = entries.into_iter().filter(|(_, value)| is_set(value));
        Ok(entries
            .map(|(key, value)| (key.to_owned(), value))
            .collect())
    }

    /// Returns the checker's arguments for a folder of the legacy format, where they cannot differ
    /// from case to case.
    fn legacy_checker_args(&self, cases: &[&Case]) -> Result<Vec<String>> {
        let scores = cases
            .iter()
            .map(|case| case.expectation.full_score.unwrap_or(0.0));
        let full_score = scores.fold(0.0, f64::max);
        let each = cases
            .iter()
            .map(|case| self.checker_args(case, full_score, false));
        common(each.collect::<Result<Vec<_>>>()?.into_iter()).ok_or_else(|| {
            self.writer
                .refuse("its format cannot compare the cases of one group by different rules")
        })
    }

    /// Joins arguments for the legacy format, which splits them at white space.
    fn legacy_flags(&self, args: &[String]) -> Result<String> {
        match args
            .iter()
            .find(|word| word.is_empty() || word.contains(char::is_whitespace))
        {
            Some(word) => Err(self.writer.refuse(format!(
                "its format cannot pass the argument `{word}` as one word"
            ))),
            None => Ok(args.join(" ")),
        }
    }

    fn add_data(&mut self, name: &str, blob: &Blob, is_normalized: bool) -> Result<()> {
        match (blob.exists(), is_normalized) {
            // The formats need an answer file even where an interactor does without one.
            (false, _) if name.ends_with(".ans") && self.problem.spec.interactor.is_some() => {
                self.writer.add_text(name, "")
            }
            (_, true) => self
                .writer
                .export
                .add_normalized(&self.writer.folder.join(name), blob),
            (_, false) => self.writer.add(name, blob),
        }
    }

    /// Adds the files of a case. `stem` is their path without an extension.
    fn add_case(&mut self, stem: &str, case: &Case) -> Result<()> {
        let spec = &self.problem.spec;
        let is_compared = spec.checkers.is_empty() && spec.interactor.is_none();
        let is_exact = is_compared && !case.expectation.rules.reads_text();
        self.add_data(&format!("{stem}.in"), case.input(), spec.io.normalize)?;
        self.add_data(
            &format!("{stem}.ans"),
            case.answer(),
            spec.io.normalize && !is_exact,
        )?;
        self.add_case_files(stem, case)
    }

    fn add_case_files(&mut self, stem: &str, case: &Case) -> Result<()> {
        let mut files = case.invocation.files.iter();
        files.try_for_each(|file| {
            self.writer
                .add(&format!("{stem}.files/{}", file.name), &file.blob)
        })
    }

    /// Adds the files of a folder's cases. Returns each case with the stem of its files.
    fn add_cases<'c>(
        &mut self,
        folder: &DataFolder,
        all: &'c [Case],
    ) -> Result<Vec<(String, &'c Case)>> {
        let cases = Vec::from_iter(folder.cases.iter().map(|&index| &all[index]));
        // The folder's own name says what all of its cases' names start with.
        let prefix = common(
            cases
                .iter()
                .map(|case| case.name.rfind('/').map_or("", |end| &case.name[..=end])),
        );
        let mut added = Vec::new();
        for (index, &case) in cases.iter().enumerate() {
            let name = ordered_name(index, cases.len(), &case.name[prefix.map_or(0, str::len)..]);
            let stem = format!("data/{}/{name}", folder.path);
            self.add_case(&stem, case)?;
            added.push((stem, case));
        }
        Ok(added)
    }

    /// Writes the settings that all cases share into the folder's file, and any others into a file
    /// for each case.
    fn add_kattis_settings(
        &mut self,
        folder: &DataFolder,
        cases: &[(String, &Case)],
    ) -> Result<()> {
        let each = cases
            .iter()
            .map(|(_, case)| self.case_settings(case, folder.partial_case_points));
        let mut each = each.collect::<Result<Vec<_>>>()?;
        let mut shared = each.first().cloned().unwrap_or_default();
        shared.retain(|key, value| each.iter().all(|own| own.get(key) == Some(value)));
        for ((stem, _), own) in cases.iter().zip(&mut each) {
            own.retain(|key, _| !shared.contains_key(key));
            self.writer.add_yaml(&format!("{stem}.yaml"), own)?;
        }
        shared.extend(folder.scoring.clone());
        // A folder under `secret` is a group only if it has this file.
        if shared.is_empty() && folder.path.starts_with("secret/") {
            shared.insert("full_feedback".into(), false.into());
        }
        self.writer
            .add_yaml(&format!("data/{}/test_group.yaml", folder.path), &shared)
    }

    fn add_legacy_settings(
        &mut self,
        folder: &DataFolder,
        cases: &[&Case],
        checker_args: &[String],
    ) -> Result<()> {
        let mut settings = folder.scoring.clone();
        let validators = &self.problem.tools.validators;
        let validator_args = match self.shared_validator_args(cases) {
            Some(args) => common(validators.iter().map(|validator| args.of(&validator.name))),
            None => None,
        };
        for (key, args) in [
            ("input_validator_flags", validator_args.unwrap_or_default()),
            ("output_validator_flags", checker_args),
        ] {
            if !args.is_empty() {
                settings.insert(key.into(), self.legacy_flags(args)?.into());
            }
        }
        let name = format!("data/{}/testdata.yaml", folder.path).replace("//", "/");
        self.writer.add_yaml(&name, &settings)
    }

    /// Adds the tests that the 2025-09 format has folders for.
    fn add_program_tests(&mut self) -> Result<()> {
        let (tests, is_normalized) = (
            &self.problem.tools.program_tests,
            self.problem.spec.io.normalize,
        );
        let stem = |folder: &str, index, count, case: &Case| {
            let name = case.name.rsplit('/').next().unwrap_or_default();
            let name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            format!("data/{folder}/{}", ordered_name(index, count, name))
        };
        let invalid = tests
            .validator
            .iter()
            .filter(|test| !test.is_valid && test.case.input().exists());
        for (index, test) in invalid.enumerate() {
            let stem = stem("invalid_input", index, tests.validator.len(), &test.case);
            self.writer.add(&format!("{stem}.in"), test.case.input())?;
            self.add_case_files(&stem, &test.case)?;
            let mut settings = self.case_settings(&test.case, None)?;
            settings.remove(CHECKER_ARGS);
            self.writer.add_yaml(&format!("{stem}.yaml"), &settings)?;
        }
        for (index, test) in tests.checker.iter().enumerate() {
            let folder = match test.expected {
                _ if self.problem.spec.interactor.is_some() || !test.output.exists() => continue,
                CheckerDecision::Accepts => "valid_output",
                CheckerDecision::Refuses => "invalid_output",
                CheckerDecision::Fails => continue,
            };
            let stem = stem(folder, index, tests.checker.len(), &test.case);
            self.add_case(&stem, &test.case)?;
            self.add_data(&format!("{stem}.out"), &test.output, is_normalized)?;
            self.writer.add_yaml(
                &format!("{stem}.yaml"),
                &self.case_settings(&test.case, None)?,
            )?;
        }
        Ok(())
    }
}

/// Writes all data. Returns the checker's arguments that belong into a legacy `problem.yaml`.
pub fn write(writer: &mut PackageWriter, layout: &DataLayout) -> Result<String> {
    let (problem, judge) = (writer.problem, writer.judge);
    let (spec, mut validator_args_uses) = (&problem.spec, HashMap::new());
    for args in spec.cases.iter().flat_map(|case| &case.validator_args) {
        *validator_args_uses.entry(&**args).or_default() += 1;
    }
    let compares_lines = spec
        .cases
        .iter()
        .any(|case| case.expectation.rules.mode == CompareMode::Lines);
    if compares_lines && spec.checkers.is_empty() && spec.interactor.is_none() {
        writer.warn("the package compares tokens in place of lines, so it also forgives wrong spaces and line breaks");
    }
    let mut data = DataWriter {
        writer,
        problem,
        validator_args_uses,
        default_full_score: default_full_score(spec),
    };
    if judge == TargetJudge::Kattis {
        for folder in &layout.folders {
            let cases = data.add_cases(folder, &spec.cases)?;
            data.add_kattis_settings(folder, &cases)?;
        }
        return data.add_program_tests().map(|()| String::new());
    }
    let cases_in =
        |folder: &DataFolder| Vec::from_iter(folder.cases.iter().map(|&index| &spec.cases[index]));
    let mut checker_args = BTreeMap::new();
    for folder in layout
        .folders
        .iter()
        .filter(|folder| !folder.cases.is_empty())
    {
        checker_args.insert(&folder.path, data.legacy_checker_args(&cases_in(folder))?);
    }
    // Older versions of DOMjudge read the checker's arguments only from `problem.yaml`.
    let for_all = common(checker_args.values().cloned());
    for folder in &layout.folders {
        data.add_cases(folder, &spec.cases)?;
        let own = checker_args.get(&folder.path).filter(|_| for_all.is_none());
        data.add_legacy_settings(folder, &cases_in(folder), own.map_or(&[], |args| args))?;
    }
    data.legacy_flags(&for_all.unwrap_or_default())
}
