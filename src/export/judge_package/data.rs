//! Writes the files under `data/`: the cases, their settings, and the tests of the validators.

use super::arguments::{CHECKER_ARGS, PackageArguments, common};
use super::layout::{DataFolder, PackageDataFolders};
use super::writer::{PackageWriter, TargetJudge, ordered_name};
use crate::compare::CompareMode;
use crate::files::Blob;
use crate::problem::{Case, CheckerDecision, Problem};
use crate::session::Result;
use std::collections::BTreeMap;

struct DataWriter<'a, 'w> {
    writer: &'a mut PackageWriter<'w>,
    problem: &'w Problem,
    arguments: PackageArguments<'w>,
}

impl DataWriter<'_, '_> {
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
        let each = cases.iter().map(|(_, case)| {
            self.arguments
                .case_settings(case, folder.partial_case_points)
        });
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
        let validator_args = match self.arguments.shared_validator_args(cases) {
            Some(args) => common(validators.iter().map(|validator| args.of(&validator.name))),
            None => None,
        };
        for (key, args) in [
            ("input_validator_flags", validator_args.unwrap_or_default()),
            ("output_validator_flags", checker_args),
        ] {
            if !args.is_empty() {
                settings.insert(key.into(), self.arguments.legacy_flags(args)?.into());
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
            let mut settings = self.arguments.case_settings(&test.case, None)?;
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
                &self.arguments.case_settings(&test.case, None)?,
            )?;
        }
        Ok(())
    }
}

/// Writes all data. Returns the checker's arguments that belong into a legacy `problem.yaml`.
pub fn write(writer: &mut PackageWriter, layout: &PackageDataFolders) -> Result<String> {
    let (problem, judge) = (writer.problem, writer.judge);
    let spec = &problem.spec;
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
        arguments: PackageArguments::new(problem, judge),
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
        checker_args.insert(
            &folder.path,
            data.arguments.legacy_checker_args(&cases_in(folder))?,
        );
    }
    // Older versions of DOMjudge read the checker's arguments only from `problem.yaml`.
    let for_all = common(checker_args.values().cloned());
    for folder in &layout.folders {
        data.add_cases(folder, &spec.cases)?;
        let own = checker_args.get(&folder.path).filter(|_| for_all.is_none());
        data.add_legacy_settings(folder, &cases_in(folder), own.map_or(&[], |args| args))?;
    }
    data.arguments.legacy_flags(&for_all.unwrap_or_default())
}
