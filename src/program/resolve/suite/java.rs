//! Compiles a Java program together with JUnit tests, and finds JUnit's jar files.

use super::files::text_of;
use crate::files::NamedBlob;
use crate::model::Fault;
use crate::problem::TestSuite;
use crate::program::plan::{BuildFileContents, BuildPlan, SuiteBuild};
use crate::program::resolve::outline::{file_name, stem};
use crate::program::resolve::{class_path, java};
use std::path::Path;
use walkdir::WalkDir;

const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/share/java", "/usr/share/java"];
const FRAMEWORK_PACKAGES: [&str; 7] = [
    "org.junit",
    "junit",
    "org.opentest4j",
    "org.hamcrest",
    "org.assertj",
    "org.mockito",
    "minejudge",
];
const JUNIT_5: &str = "org.junit.jupiter";

/// A library that tests may use, and where the system installs it.
pub struct TestLibrary {
    title: &'static str,
    /// A class by which a provided jar is recognised as this library.
    class: &'static str,
    /// The names of its jars. The library is missing unless one of the names in the first list is
    /// installed. Those in the second list are added if they are installed.
    jars: (&'static str, &'static str),
    pub package: &'static str,
}

/// Returns the libraries that tests with this text need.
pub fn needed_libraries(text: &str) -> impl Iterator<Item = TestLibrary> {
    let has_5 = text.contains(JUNIT_5);
    let has_4 = !has_5
        || [
            "org.junit.Test",
            "org.junit.Assert",
            "org.junit.*",
            "junit.framework",
        ]
        .iter()
        .any(|name| text.contains(name));
    let library = |is_needed: bool, title, class, jars, package| {
        is_needed.then_some(TestLibrary {
            title,
            class,
            jars,
            package,
        })
    };
    [
        library(has_5, "JUnit 5", "org/junit/jupiter/engine/JupiterTestEngine", (
            "junit-jupiter-engine",
            "junit-jupiter-api junit-jupiter-params junit-platform-commons junit-platform-engine opentest4j apiguardian-api apiguardian univocity-parsers",
        ), "junit5"),
        library(has_5, "JUnit 5's launcher", "org/junit/platform/launcher/Launcher", ("junit-platform-launcher", ""), "junit5"),
        library(has_4, "JUnit 4", "org/junit/Test", ("junit4 junit", ""), "junit4"),
        library(has_4 && has_5, "JUnit's vintage engine", "org/junit/vintage/engine/VintageTestEngine", ("junit-vintage-engine", ""), "junit5"),
        library(has_4 || text.contains("org.hamcrest"), "Hamcrest", "org/hamcrest/Matcher", ("hamcrest hamcrest-core", "hamcrest-library"), "libhamcrest-java"),
        library(text.contains("org.assertj"), "AssertJ", "org/assertj/core/api/Assertions", ("assertj-core", "byte-buddy"), "libassertj-core-java"),
        library(text.contains("org.mockito"), "Mockito", "org/mockito/Mockito", ("mockito-core", "byte-buddy byte-buddy-agent objenesis"), "libmockito-java"),
    ]
    .into_iter()
    .flatten()
}

/// Returns the paths of the installed jars that the tests need and the problem does not provide.
fn system_jars(text: &str, given: &[&NamedBlob]) -> Result<Vec<String>, Fault> {
    let open = |file: &&NamedBlob| {
        zip::ZipArchive::new(std::io::BufReader::new(file.blob.open().ok()?)).ok()
    };
    let provided = Vec::from_iter(
        given
            .iter()
            .filter(|file| file.name.ends_with(".jar"))
            .filter_map(open),
    );
    let entries = SYSTEM_FOLDERS
        .iter()
        .flat_map(|folder| WalkDir::new(folder).max_depth(2).sort_by_file_name());
    let installed = Vec::from_iter(
        entries
            .flatten()
            .map(|entry| entry.path().to_string_lossy().into_owned()),
    );
    let find = |name: &str| {
        installed
            .iter()
            .find(|path| file_name(path).strip_suffix(".jar") == Some(name))
            .cloned()
    };
    let mut jars = Vec::new();
    for TestLibrary {
        title,
        class,
        jars: (main, others),
        package,
    } in needed_libraries(text)
    {
        if provided
            .iter()
            .any(|jar| jar.index_for_name(&format!("{class}.class")).is_some())
        {
            continue;
        }
        jars.push(main.split(' ').find_map(find).ok_or_else(|| {
            Fault::Toolchain(format!("the tests need {title}, which was not found; install the package {package}, or put its jar files into the problem's `provided` folder"))
        })?);
        jars.extend(others.split(' ').filter_map(find));
    }
    Ok(jars)
}

/// Returns whether a student's source would take the place of one of the frameworks' classes.
pub fn replaces_framework_class(name: &str, text: &str) -> bool {
    let package = java::layout(text).package.unwrap_or_default().0;
    let is_inside = |outer: &&str| {
        package
            .strip_prefix(outer)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    // A class `Test` in the tests' own package outranks `import org.junit.*`.
    stem(name) == "Test" || FRAMEWORK_PACKAGES.iter().any(is_inside)
}

/// Returns whether a student's data file could change how JUnit runs.
pub fn configures_framework(name: &str) -> bool {
    name.ends_with(".class")
        || name.ends_with("junit-platform.properties")
        || name.contains("META-INF/")
}

/// Returns `CLASS=FILE` for each top-level class of the tests.
fn test_classes(build: &SuiteBuild, plan: &BuildPlan) -> Vec<String> {
    let of_file = |(staged, file): &(String, String)| {
        let layout = java::layout(&String::from_utf8_lossy(plan.files[staged].bytes()));
        let package = layout
            .package
            .map(|(name, _)| name + ".")
            .unwrap_or_default();
        Vec::from_iter(
            layout
                .types
                .iter()
                .map(|(class, _)| format!("{package}{class}={file}")),
        )
    };
    build.test_sources.iter().flat_map(of_file).collect()
}

pub fn add_runner(
    suite: &TestSuite,
    given: &[&NamedBlob],
    build: &SuiteBuild,
    plan: &mut BuildPlan,
) -> Result<(), Fault> {
    // Every build of the suite gets the same runner, because the two runners give tests different ids.
    let text = text_of(suite.files.iter().chain(given.iter().copied()));
    class_path::add(plan, &system_jars(&text, given)?);
    for file in suite.built_files() {
        if let Some((_, resource)) = file.name.split_once("resources/") {
            let name = Path::new("classes")
                .join(resource)
                .to_string_lossy()
                .into_owned();
            plan.files
                .insert(name, BuildFileContents::Copy(file.blob.clone()));
        }
    }
    let (class, source) = match text.contains(JUNIT_5) {
        true => ("Junit5Runner", include_str!("runners/Junit5Runner.java")),
        false => ("Junit4Runner", include_str!("runners/Junit4Runner.java")),
    };
    let reporter = plan.add_tool(
        "SuiteReporter.java",
        include_str!("runners/SuiteReporter.java"),
    );
    let runner = plan.add_tool(&format!("{class}.java"), source);
    // The student's sources come first, so that their errors are the first that are shown.
    plan.placeholders
        .sources
        .sort_by_key(|name| plan.hidden_sources.contains(name));
    plan.placeholders.sources.extend([reporter, runner]);
    plan.placeholders.class = Some(format!("minejudge.{class}"));
    plan.flags.extend(["-Xmaxerrs", "10000"].map(String::from));
    let classes = test_classes(build, plan);
    let run = &mut plan.config.run.get_or_insert_default().0;
    if run.first().is_some_and(|first| file_name(first) == "java") {
        // Maven, Gradle and the IDEs all run tests with assertions enabled.
        run.insert(1, "-ea".into());
    }
    run.extend(classes);
    Ok(())
}
