//! Reads `[suite]`, and turns the tests that the framework discovers into cases.

use super::cases::TomlCaseReader;
use super::data_folders::{DataFolderScope, DataFolders, in_problem, inner_path, list, secrets};
use super::manifest::{Manifest, TomlCase, TomlSuite};
use super::{groups, suite_secrecy};
use crate::files::text::read_settings;
use crate::files::{Blob, NamedBlob};
use crate::language::Language;
use crate::model::{Fault, Visibility};
use crate::problem::{
    Case, DiscoveredTest, DiscoveredTests, Group, ProblemDraft, ProblemError, ProgramPath,
    ProjectBuild, RequiredTestData, Result, SuiteTest, TestFramework, TestSuite,
};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use toml::Spanned;

/// Runs a problem's suite on its reference or starter code, and returns the tests.
pub type TestDiscovery<'a> = &'a dyn Fn(&ProblemDraft) -> Result<DiscoveredTests, Fault>;

pub struct SuiteReader<'a, 'd> {
    pub manifest: &'a Manifest,
    pub table: &'a Spanned<TomlSuite>,
    pub data: &'a mut DataFolders<'d>,
}

/// Returns the files that a framework or a build tool reads from outside the folder of the tests at `path`.
fn files_beside(
    root: &Path,
    path: &str,
    framework: TestFramework,
    make: Option<&ProjectBuild>,
) -> Result<Vec<NamedBlob>, String> {
    let path = Path::new(path);
    let paths: Vec<PathBuf> = match (framework, make) {
        (_, Some(make)) => make.file_names().iter().map(Into::into).collect(),
        (TestFramework::Pytest, _) => {
            let folders = path.ancestors().skip(1);
            folders
                .flat_map(|folder| ["conftest.py", "pytest.ini"].map(|name| folder.join(name)))
                .collect()
        }
        (TestFramework::Junit, _) if path.ends_with("test/java") => {
            vec![path.with_file_name("resources")]
        }
        _ => Vec::new(),
    };
    let existing = paths.iter().filter(|path| root.join(path).exists());
    let lists: Result<Vec<_>, _> = existing
        .map(|path| files_at(root, &path.to_string_lossy()))
        .collect();
    Ok(lists?.concat())
}

/// Lists the file or folder at `path`, with each file named by its path in the problem's folder.
fn files_at(root: &Path, path: &str) -> Result<Vec<NamedBlob>, String> {
    let whole = in_problem(root, path)?;
    if whole.is_file() {
        let (name, blob) = (path.to_owned(), Blob::at(whole));
        return Ok(vec![NamedBlob { name, blob }]);
    } else if !whole.exists() {
        return Err(format!("there is no file or folder {}", whole.display()));
    }
    let mut files = list(root, &whole)?;
    files.retain(|file| {
        !file
            .name
            .split('/')
            .any(|part| part.starts_with('.') || part.ends_with('~'))
    });
    for file in &mut files {
        file.name = format!("{path}/{}", file.name);
    }
    Ok(files)
}

/// Returns whether a `[[case]]` table has a key that describes a run of a program.
fn has_run_keys(table: &TomlCase) -> bool {
    let TomlCase {
        name: _,
        points: _,
        hidden: _,
        visibility: _,
        args,
        shell,
        stdin,
        stdout,
        matches,
        stderr,
        exit,
        files,
        writes,
        compare,
    } = table;
    [shell, matches, stderr, files]
        .iter()
        .any(|key| key.is_some())
        || [stdin, stdout].iter().any(|key| key.is_some())
        || args.is_some()
        || exit.is_some()
        || writes.is_some()
        || compare.is_some()
}

impl SuiteReader<'_, '_> {
    /// Fails if the manifest has a key that only applies to programs with an input and an output.
    fn refuse_other_kinds_of_case(&self) -> Result<()> {
        let (manifest, document) = (self.manifest, self.data.document);
        if let Some(table) = manifest.case.iter().find(|table| has_run_keys(table)) {
            let what = "with [suite], a [[case]] takes only `points`, `hidden` and `visibility`; put cases with inputs and answers into a problem of their own";
            return Err(document.error(table.name.span(), what));
        }
        let (compare, io) = (&manifest.compare, &manifest.io);
        let keys = [
            ("cases", manifest.cases.as_ref().map(Spanned::span)),
            (
                "[[generate]]",
                manifest.generate.first().map(|table| table.case.span()),
            ),
            ("checker", compare.checker.as_ref().map(Spanned::span)),
            ("interactor", compare.interactor.as_ref().map(Spanned::span)),
            ("input", io.input.as_ref().map(Spanned::span)),
            ("output", io.output.as_ref().map(Spanned::span)),
            ("echo", io.echo.as_ref().map(Spanned::span)),
            ("call", manifest.submission.call.as_ref().map(Spanned::span)),
            (
                "entry",
                manifest.submission.entry.as_ref().map(Spanned::span),
            ),
        ];
        match keys.into_iter().find_map(|(key, span)| Some((key, span?))) {
            Some((key, span)) => Err(document.error(span, format!("`{key}` has no meaning with [suite], whose tests call the student's code themselves; remove it"))),
            None => Ok(()),
        }
    }

    fn suite(&self, problem: &ProblemDraft) -> Result<TestSuite, String> {
        let (
            root,
            TomlSuite {
                framework, tests, ..
            },
        ) = (self.data.root, self.table.get_ref());
        let path = inner_path(tests.get_ref(), "the problem's folder")?;
        if path.is_empty() {
            return Err("put the tests into a folder of their own, or name their file".into());
        }
        let mut files = files_at(root, &path)?;
        let language = Language::from(framework.language());
        let is_source =
            |file: &NamedBlob| problem.spec.languages.of_file(&file.name) == Some(&language);
        if !files.iter().any(is_source) {
            return Err(format!(
                "{path} holds no {language} source for {} to run",
                framework.name()
            ));
        }
        files.extend(files_beside(
            root,
            &path,
            *framework,
            problem.spec.rules.make.as_ref(),
        )?);
        let secrets = secrets(problem, self.data.document.path());
        for file in &files {
            let real = file.blob.path().canonicalize().unwrap_or_default();
            if let Some(what) = real.ancestors().find_map(|path| secrets.get(path)) {
                return Err(format!(
                    "a student's code can read the files of the tests, and {} is {what}; give the tests a folder of their own",
                    file.name
                ));
            }
        }
        Ok(TestSuite {
            framework: *framework,
            path,
            files,
            secrecy: Default::default(),
            mixed_files: Vec::new(),
            build_secrecy: Visibility::Hidden,
            discovery_fault: None,
        })
    }

    /// Allows only the language of the tests. A project may mix languages, such as C and C++.
    fn restrict_languages(&self, problem: &mut ProblemDraft) -> Result<()> {
        let (framework, rules) = (self.table.get_ref().framework, &mut problem.spec.rules);
        let is_tested = |language: &Language| {
            language.description().family
                == Language::from(framework.language()).description().family
        };
        if let (Some(allowed), Some(key)) = (
            &rules.allowed_languages,
            &self.manifest.submission.languages,
        ) && !allowed.iter().any(is_tested)
        {
            let what = format!("{} tests only {}", framework.name(), framework.language());
            return Err(self.data.document.error(key.span(), what));
        }
        let pypy = (framework.language() == "python").then_some("pypy");
        let languages = pypy
            .into_iter()
            .chain([framework.language()])
            .map(Language::from);
        match (&rules.make, &self.manifest.submission.build) {
            (Some(_), Some(key)) if framework.language() != "cpp" => {
                let what = format!(
                    "minejudge builds a {} suite itself; remove `build`",
                    framework.name()
                );
                return Err(self.data.document.error(key.span(), what));
            }
            (Some(make), Some(key)) if make.run.0.is_empty() => {
                let what = "name the executable that holds the tests, as in `run = \"./tests\"`";
                return Err(self.data.document.error(key.span(), what));
            }
            (Some(_), _) => {}
            (None, _) => rules.allowed_languages = Some(languages.rev().collect()),
        }
        Ok(())
    }

    /// Reads the list of tests that `export` has written.
    fn listed_tests(&self, name: &str) -> Result<DiscoveredTests, String> {
        let path = in_problem(self.data.root, name)?;
        let blame = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
        let text = read_settings(&path).map_err(|error| blame(&error))?;
        let tests = serde_json::from_str(&text).map_err(|error| blame(&error))?;
        Ok(DiscoveredTests {
            tests,
            skipped: Vec::new(),
        })
    }

    fn case(&self, test: DiscoveredTest, problem: &ProblemDraft) -> Case {
        let mut case = Case::inline(test.name, "", Some(""), self.data.document.path());
        case.invocation
            .files
            .clone_from(&problem.tools.case_template.invocation.files);
        case.invocation.test = Some(test.test);
        case.expectation.full_score = test.weight;
        case.points = test.weight;
        case.hidden = test.visibility == Visibility::Hidden;
        case.visibility = test.visibility;
        case
    }

    pub fn read(
        mut self,
        problem: &mut ProblemDraft,
        need: RequiredTestData,
        discover: TestDiscovery,
    ) -> Result<()> {
        let (document, table) = (self.data.document, self.table.get_ref());
        let blame = |what: String| document.error(table.tests.span(), what);
        self.refuse_other_kinds_of_case()?;
        self.restrict_languages(problem)?;
        let suite = self.suite(problem).map_err(blame)?;
        let starter = self.data.root.join("starter");
        problem.tools.starter = starter.is_dir().then(|| ProgramPath::at(starter));
        problem
            .tools
            .data_paths
            .push(self.data.root.join(&suite.path));
        problem.tools.case_template.invocation.files = self
            .data
            .read(&self.manifest.io.files, DataFolderScope::AllCases)?;
        problem.spec.suite = Some(suite);
        self.data.require_no_secret(problem)?;
        if need != RequiredTestData::Cases {
            return Ok(());
        }
        let listed = document.check(&table.list, |name| self.listed_tests(name))?;
        match listed.map_or_else(|| discover(problem), Ok) {
            Ok(found) => self.add_tests(found, problem),
            Err(Fault::Problem(what) | Fault::Submission(what)) => {
                Err(ProblemError::at(&problem.user_path, what))
            }
            Err(fault) => {
                self.add_placeholder(fault, problem);
                Ok(())
            }
        }
    }

    /// Gives a problem whose tests cannot be listed on this machine one case, so that each
    /// submission is reported as JE and the command's other problems are still judged.
    fn add_placeholder(&self, fault: Fault, problem: &mut ProblemDraft) {
        let test = DiscoveredTest {
            name: "tests".into(),
            test: SuiteTest {
                id: String::new(),
                file: String::new(),
            },
            weight: None,
            visibility: Visibility::Visible,
        };
        problem.spec.cases = vec![self.case(test, problem)];
        problem.spec.scoring = Some(Group::evenly(1));
        if let Some(suite) = &mut problem.spec.suite {
            suite.discovery_fault = Some(fault);
        }
    }

    fn add_tests(&mut self, found: DiscoveredTests, problem: &mut ProblemDraft) -> Result<()> {
        let (manifest, document) = (self.manifest, self.data.document);
        problem.warn_of_names(
            "these tests are skipped or switched off, so they are not cases:",
            found.skipped,
        );
        let mut counts = HashMap::<String, usize>::new();
        for mut test in found.tests {
            // Java's overloaded methods have the same name.
            let count = counts.entry(test.name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                test.name += &format!("[{count}]");
            }
            let case = self.case(test, problem);
            problem.spec.cases.push(case);
        }
        let (data, need) = (&mut *self.data, RequiredTestData::Cases);
        TomlCaseReader { data, need }.read(&manifest.case, problem)?;
        problem.spec.scoring = Some(groups::read(&manifest.group, document, problem)?);
        suite_secrecy::settle(problem);
        Ok(())
    }
}
