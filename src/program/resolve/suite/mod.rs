//! Adds a teacher's test suite to a student's program.
//!
//! The tests join the program as provided files do. This module then removes what a student's files
//! could change about the tests, and adds a runner, which reports each test to minejudge.

mod cpp;
mod failed_tests;
mod files;
mod java;
mod python;

pub use cpp::missing_framework;
pub use failed_tests::remove_failed_tests;
pub use files::{is_framework_file, of};
pub use python::python_packages;

use super::outline::{file_name, read_text, stem};
use super::provided::ProvidedFiles;
use super::selection::DetectedProgram;
use super::staged_source::BuildSourceFile;
use crate::files::NamedBlob;
use crate::language::{Language, describe_file, is_header};
use crate::model::Fault;
use crate::problem::{PathProblemMatch, ProgramSources, SourceLayout, TestFramework, TestSuite};
use crate::program::plan::{
    BuildFileContents, BuildPlan, CompileErrorVerdict, Compiled, SuiteBuild, TOOLS_FOLDER,
};
use files::{is_source, text_of};
use std::collections::HashSet;
use std::path::Path;

/// A Java or C++ source with one of these texts holds tests, or starts a test framework.
const TEST_MARKERS: [&str; 10] = [
    "@Test",
    "@org.junit.",
    "@ParameterizedTest",
    "TEST(",
    "TEST_F(",
    "TEST_P(",
    "TEST_CASE(",
    "SCENARIO(",
    "CATCH_CONFIG_",
    "RUN_ALL_TESTS",
];

/// Recognises a student's own tests, and their copies of the teacher's tests or of a framework.
struct OwnTestDetector<'a> {
    suite: &'a TestSuite,
    /// Every word in the teacher's tests.
    words: HashSet<String>,
}

impl<'a> OwnTestDetector<'a> {
    fn new(suite: &'a TestSuite) -> Self {
        let text = text_of(&suite.files);
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        Self {
            suite,
            words: words.map(Into::into).collect(),
        }
    }

    /// A file that has tests is still the student's work if the teacher's tests mention it.
    fn matches(&self, name: &str, text: impl FnOnce() -> String) -> bool {
        if !describe_file(name).compiles_together || is_header(name) {
            return is_framework_file(name);
        }
        let text = text();
        let is_copy = self
            .suite
            .files
            .iter()
            .any(|file| file_name(&file.name) == file_name(name));
        let has_tests = TEST_MARKERS.iter().any(|marker| text.contains(marker));
        is_framework_file(name)
            || describe_file(name).starts_by_class && java::replaces_framework_class(name, &text)
            || has_tests && (is_copy || !self.words.contains(stem(name)))
    }
}

/// Returns the names of the files that are never part of the tested program.
pub fn students_own_tests<'a>(suite: &TestSuite, sources: &'a ProgramSources) -> HashSet<&'a str> {
    let detector = OwnTestDetector::new(suite);
    let files = sources.files.iter();
    let tests = files.filter(|file| detector.matches(&file.name, || read_text(&file.blob)));
    tests.map(|file| &*file.name).collect()
}

/// Returns the headers as the program, since a C++ class or template may need no other source.
pub fn header_only_program(suite: &TestSuite, sources: &ProgramSources) -> Option<DetectedProgram> {
    let is_meant = |&at: &usize| {
        let file = &sources.files[at];
        let is_for_problem = match sources.layout {
            SourceLayout::SharedFolder => file.problem_match == PathProblemMatch::Named,
            _ => file.problem_match != PathProblemMatch::OtherProblem,
        };
        is_for_problem && is_header(&file.name) && !is_framework_file(&file.name)
    };
    let headers = Vec::from_iter((0..sources.files.len()).filter(is_meant));
    (suite.framework.language() == "cpp" && !headers.is_empty())
        .then(|| DetectedProgram::new("cpp".into(), headers))
}

/// Prepares the student's files for the tests, before the two are joined. `root` is the folder that
/// the names in `texts` and `plan` are relative to.
pub(super) fn adapt_student_files(
    suite: &TestSuite,
    provided: &ProvidedFiles,
    root: &Path,
    is_project: bool,
    texts: &mut Vec<BuildSourceFile>,
    plan: &mut BuildPlan,
) -> Compiled<()> {
    let language = Language::from(suite.framework.language());
    let family = language.description().family;
    if plan.language.description().family != family {
        return Err(CompileErrorVerdict(format!(
            "the tests need a program in {language}"
        )));
    }
    let detector = OwnTestDetector::new(suite);
    let is_test = |text: &mut BuildSourceFile| detector.matches(&text.name, || text.text.clone());
    let own_tests = Vec::from_iter(texts.extract_if(.., is_test));
    plan.files
        .retain(|name, _| !is_framework_file(name) && !Path::new(name).starts_with(TOOLS_FOLDER));
    if is_project {
        // The build may name these sources, so they stay as empty files.
        let names = own_tests.into_iter().map(|text| text.name);
        let withheld = suite
            .files
            .iter()
            .map(|file| file.name.clone())
            .filter(|name| is_source(name));
        for name in names.filter(|name| !is_header(name)).chain(withheld) {
            plan.files
                .insert(name, BuildFileContents::Bytes(Vec::new()));
        }
    }
    match suite.framework {
        TestFramework::Pytest | TestFramework::Unittest => {
            python::adapt_student_files(suite, provided.code(), root, texts, plan)
        }
        TestFramework::Junit => plan
            .files
            .retain(|name, _| !java::configures_framework(name)),
        TestFramework::Googletest | TestFramework::Catch2 => {}
    }
    Ok(())
}

/// Adds the runner and the framework to a plan that holds the student's files and the teacher's.
/// `given` lists the teacher's files.
pub(super) fn add_runner(
    suite: &TestSuite,
    given: &[&NamedBlob],
    is_project: bool,
    plan: &mut BuildPlan,
) -> Result<(), Fault> {
    let in_suite = |staged: &String| {
        let original = plan.source_info.original_names.of(staged);
        let file = suite.file_at(original).filter(|name| is_source(name))?;
        Some((staged.clone(), file.to_owned()))
    };
    let mut build = SuiteBuild {
        test_sources: plan.hidden_sources.iter().filter_map(in_suite).collect(),
        has_all_tests: suite.built_files().count() == suite.files.len(),
        ..SuiteBuild::default()
    };
    match suite.framework {
        TestFramework::Pytest | TestFramework::Unittest => python::add_runner(suite, given, plan),
        TestFramework::Junit => java::add_runner(suite, given, &build, plan)?,
        TestFramework::Googletest | TestFramework::Catch2 => {
            cpp::add_runner(suite, given, is_project, &mut build, plan)
        }
    }
    plan.suite = Some(build);
    Ok(())
}

/// Returns the Ubuntu packages that install what the suite needs, apart from Python's packages.
pub fn suite_packages(suite: &TestSuite) -> Vec<&'static str> {
    match suite.framework {
        TestFramework::Pytest | TestFramework::Unittest => Vec::new(),
        TestFramework::Junit => java::needed_libraries(&text_of(&suite.files))
            .map(|library| library.package)
            .collect(),
        TestFramework::Googletest => vec!["libgtest-dev", "libgmock-dev"],
        TestFramework::Catch2 => vec!["catch2"],
    }
}
