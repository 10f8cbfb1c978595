//! Reads a problem that has a `problem.toml`.

use super::cases::{TomlCaseReader, check_name, compare_rules};
use super::data_folders::in_problem;
use super::data_folders::{DataFolderScope, DataFolders};
use super::folder::{own_files, warn_of_orphans};
use super::layout::{AllowedCaseLayouts, is_input};
use super::manifest::{Manifest, TomlCase, TomlCaseCompare};
use super::pairing::InputAnswerPairs;
use super::suite::{SuiteReader, TestDiscovery};
use super::{groups, program_tests, rubric, submission};
use crate::import::values::{check_file_name, generator, jury_program, program};
use crate::import::{conflicts, examples, statement, walk};
use crate::language::Language;
use crate::problem::{
    Case, CaseInput, CasePatterns, CaseToGenerate, Checker, PackageFormat, ProblemDraft,
    RequiredTestData, Result,
};
use crate::user_config::TomlDocument;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Checks a parsed manifest, and fills in a problem from it.
struct ManifestReader<'a> {
    manifest: &'a Manifest,
    document: &'a TomlDocument,
    need: RequiredTestData,
    data: DataFolders<'a>,
}

pub fn load(root: &Path, need: RequiredTestData, discover: TestDiscovery) -> Result<ProblemDraft> {
    let document = &TomlDocument::read(&root.join(PackageFormat::Native.manifest()))?;
    let manifest = &Manifest::parse(document)?;
    let data = DataFolders::new(root, document);
    let mut problem = ProblemDraft::new(root);
    let reader = ManifestReader {
        manifest,
        document,
        need,
        data,
    };
    reader.read(&mut problem, discover)?;
    // The groups are not read yet, because they may name cases that are still to be generated. A
    // suite's groups are read with its tests.
    if need == RequiredTestData::Nothing || problem.spec.suite.is_some() {
        return Ok(problem);
    }
    let generated = problem.tools.to_generate.iter().map(|entry| &entry.case);
    let missing = names(generated.filter(|case| !case.input().exists()));
    problem.warn_of_names("not judged until `minejudge gen` writes them:", missing);
    if !problem.spec.cases.is_empty() {
        problem.spec.scoring = Some(groups::read(&manifest.group, document, &mut problem)?);
    }
    Ok(problem)
}

fn names<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<String> {
    cases.map(|case| case.name.clone()).collect()
}

impl ManifestReader<'_> {
    /// Reads everything except the groups.
    fn read(mut self, problem: &mut ProblemDraft, discover: TestDiscovery) -> Result<()> {
        let (manifest, document) = (self.manifest, self.document);
        problem.aliases = manifest.aliases.iter().map(ToString::to_string).collect();
        problem.title.clone_from(&manifest.title);
        problem.statement = document.check(&manifest.statement, |name| {
            statement::check(in_problem(self.data.root, name)?)
        })?;
        problem.rubric = rubric::read(&manifest.rubric, document)?;
        examples::read(problem);
        problem.spec.io.normalize = manifest.io.normalize.unwrap_or(true);
        problem.spec.io.input = document.check(&manifest.io.input, |name| check_file_name(name))?;
        problem.spec.io.output =
            document.check(&manifest.io.output, |name| check_file_name(name))?;
        problem.spec.io.echo = manifest
            .io
            .echo
            .as_ref()
            .is_some_and(|echo| *echo.get_ref());
        self.read_languages(problem)?;
        self.read_programs(problem)?;
        program_tests::read_folders(manifest, document, problem)?;
        submission::read(&manifest.submission, &mut self.data, problem)?;
        match &manifest.suite {
            None => {
                self.read_cases(problem)?;
                groups::read_validator_args(&manifest.group, document, problem)?;
                program_tests::read_tests(manifest, document, problem)?;
            }
            Some(table) => {
                let (data, need) = (&mut self.data, self.need);
                SuiteReader {
                    manifest,
                    table,
                    data,
                }
                .read(problem, need, discover)?;
            }
        }
        document.check(&manifest.submission.call, |_| {
            conflicts::with_call(problem).map_or(Ok(()), Err)
        })?;
        document.check(&manifest.io.echo, |_| {
            conflicts::with_echo(problem).map_or(Ok(()), Err)
        })?;
        self.data.require_no_secret(problem)?;
        self.require_run(&problem.spec.cases)?;
        let written = problem
            .spec
            .cases
            .iter()
            .flat_map(|c| &c.expectation.writes);
        let written = written.map(|file| file.blob.path().to_owned());
        let paths = Vec::from_iter(self.data.paths().cloned().chain(written));
        problem.tools.data_paths.extend(paths);
        Ok(())
    }

    fn read_languages(&self, problem: &mut ProblemDraft) -> Result<()> {
        let (manifest, document) = (self.manifest, self.document);
        let (languages, tools) = (&mut problem.spec.languages, &mut problem.tools);
        for (name, row) in &manifest.languages {
            let mut row = row.clone();
            (row.resolve_paths(&problem.root)).map_err(|what| document.error(name.span(), what))?;
            if let Some(folders) = &row.include {
                (row.readable.get_or_insert_default()).extend_from_slice(folders);
            }
            let language = Language::from(name.get_ref().as_str());
            tools.languages.insert(language.clone(), row.clone());
            let row = languages.extend(language, row);
            if row.run.as_ref().is_none_or(|run| run.0.is_empty()) {
                return Err(document.error(name.span(), "a language needs a `run` command"));
            }
        }
        problem.limits.all = manifest.limits.all;
        for (name, limits) in &manifest.limits.languages {
            let language = Language::from(name.get_ref().as_str());
            if !languages.is_known(&language) {
                let (rows, rowless) = (
                    languages.names(),
                    Language::WITHOUT_CONFIG.map(String::from),
                );
                let known = [rows.join(", "), rowless.join(", ")].join(", ");
                let what = format!("unknown language `{name}`, expected one of {known}");
                return Err(document.error(name.span(), what));
            }
            problem.limits.by_language.insert(language, *limits);
        }
        Ok(())
    }

    fn read_programs(&self, problem: &mut ProblemDraft) -> Result<()> {
        let (manifest, document, root) = (self.manifest, self.document, self.data.root);
        let (spec, tools) = (&mut problem.spec, &mut problem.tools);
        let jury = |key| document.check(key, |name: &PathBuf| jury_program(root, name));
        let generators = document.check(&manifest.generator, |lines| {
            let lines = lines.as_slice().iter();
            lines.map(|line| generator(root, line)).collect()
        })?;
        tools.generators = generators.unwrap_or_default();
        if let (Some(name), Some(validator)) = (&manifest.validator, jury(&manifest.validator)?) {
            tools.set_validator(&name.get_ref().to_string_lossy(), validator);
        }
        if let Some(reference) = jury(&manifest.reference)? {
            tools.set_reference(reference);
        }
        let compare = &manifest.compare;
        let checker = |name: &PathBuf| Checker::new(&program(root, name)?, compare.protocol);
        spec.checkers = Vec::from_iter(document.check(&compare.checker, checker)?);
        spec.interactor = document.check(&compare.interactor, checker)?;
        Ok(())
    }

    /// Checks that a manifest with a `build` key also has a `run` key, if any case starts the built
    /// program.
    fn require_run(&self, cases: &[Case]) -> Result<()> {
        let starts_program = |case: &&Case| {
            (case.invocation.shell.as_ref()).is_none_or(|line| line.contains(CaseInput::PROGRAM))
        };
        let table = &self.manifest.submission;
        if let (Some(build), None) = (&table.build, &table.run)
            && let Some(Case { name, .. }) = cases.iter().find(starts_program)
        {
            let what = format!("the case `{name}` needs the built program; add `run = \"./NAME\"`");
            return Err(self.document.error(build.span(), what));
        }
        Ok(())
    }

    /// Pairs the files on disk into cases, and reads `cases` and `[[generate]]`.
    fn find_cases(&self, problem: &mut ProblemDraft) -> Result<InputAnswerPairs> {
        let (manifest, document, root) = (self.manifest, self.document, self.data.root);
        let filter = document.check(&manifest.cases, |patterns| CasePatterns::new(patterns))?;
        let wanted = |name: &str, file: &Path| {
            (filter.as_ref()).is_none_or(|p| p.matches(name) || p.matches(&walk::name_of(file)))
        };
        let tests = &problem.tools.program_tests;
        let files = own_files(root, |folder| !tests.is_in_folder(&root.join(folder)))?;
        // If the manifest generates or names cases, a file such as `in.txt` is data, not an input.
        let is_pattern = |table: &TomlCase| table.name.get_ref().to_string().contains(['*', '?']);
        let pairing = match manifest.generate.is_empty() && manifest.case.iter().all(is_pattern) {
            true => InputAnswerPairs::new(root, &files, &|name, file| {
                wanted(name, file) && (is_input(file) || !self.data.contains(&root.join(file)))
            }),
            false => InputAnswerPairs::of(AllowedCaseLayouts::Usual, root, &files, &wanted),
        }?;
        let mut names = HashSet::new();
        for table in &manifest.generate {
            let (name, span) = (table.case.get_ref(), table.case.span());
            check_name(name, filter.as_ref()).map_err(|what| document.error(span.clone(), what))?;
            if problem.tools.program_tests.is_in_folder(&root.join(name)) {
                let what = "this folder holds invalid inputs or outputs, which are not cases";
                return Err(document.error(span, what));
            }
            if !names.insert(name) {
                return Err(document.error(span, "this case is generated twice"));
            }
            problem.tools.to_generate.push(CaseToGenerate {
                case: pairing.case_named(name),
                generator: document.check(&table.generator, |line| generator(root, line))?,
                args: table.args.iter().map(ToString::to_string).collect(),
            });
        }
        problem.tools.case_filter = filter;
        Ok(pairing)
    }

    fn read_cases(&mut self, problem: &mut ProblemDraft) -> Result<()> {
        let (manifest, document, compare) = (self.manifest, self.document, &self.manifest.compare);
        let rules = TomlCaseCompare {
            mode: compare.mode,
            tolerance: compare.tolerance.clone(),
            ignore_case: compare.ignore_case,
            extract: compare.extract.clone(),
        };
        let rules = compare_rules(&rules, document)?;
        let common_files = self
            .data
            .read(&manifest.io.files, DataFolderScope::AllCases)?;
        for table in &manifest.case {
            self.data.read(&table.files, DataFolderScope::SomeCases)?;
        }
        let pairing = self.find_cases(problem)?;
        let (mut cases, mut orphans) = (pairing.cases, pairing.orphans);
        let (data, need) = (&mut self.data, self.need);
        // A file in a data folder may have a name that looks like an input. Such a file is a case
        // only if it has an answer.
        cases.retain(|case| !data.contains(case.input().path()) || case.answer().exists());
        problem.spec.cases = cases;
        let full_score = document.check(&compare.full_score, |&score| {
            let valid = Some(score).filter(|score| *score > 0.0 && score.is_finite());
            valid.ok_or("`full_score` must be above 0".into())
        })?;
        for case in problem.all_cases_mut() {
            case.invocation.files.clone_from(&common_files);
            case.expectation.rules = rules.clone();
            case.expectation.full_score = full_score.or(Some(1.0));
        }
        TomlCaseReader { data, need }.read(&manifest.case, problem)?;
        if !orphans.is_empty() {
            let blobs = problem.spec.cases.iter().flat_map(Case::blobs);
            let used: HashSet<&Path> = blobs.map(|blob| blob.path()).collect();
            orphans.retain(|file| !used.contains(file.as_path()) && !data.contains(file));
        }
        warn_of_orphans(&orphans, problem);
        let passes_anything = |case: &&Case| {
            let wanted = &case.expectation;
            !case.input().is_inline() && !wanted.has_assertions() && !wanted.uses_answer()
        };
        if need == RequiredTestData::Cases {
            let what = "any output passes until `minejudge bless` writes an answer:";
            let unchecked = names(problem.spec.cases.iter().filter(passes_anything));
            problem.warn_of_names(what, unchecked);
        }
        Ok(())
    }
}
