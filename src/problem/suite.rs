//! A teacher's unit tests. Each test that the framework discovers becomes a case.

use crate::files::NamedBlob;
use crate::model::{Fault, Visibility};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestFramework {
    Pytest,
    Unittest,
    Junit,
    Googletest,
    Catch2,
}

impl TestFramework {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pytest => "pytest",
            Self::Unittest => "unittest",
            Self::Junit => "junit",
            Self::Googletest => "googletest",
            Self::Catch2 => "catch2",
        }
    }

    /// Returns the name of the language in which the tests are written.
    pub fn language(self) -> &'static str {
        match self {
            Self::Pytest | Self::Unittest => "python",
            Self::Junit => "java",
            Self::Googletest | Self::Catch2 => "cpp",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestSuite {
    pub framework: TestFramework,
    /// The suite's file or folder, relative to the problem's folder.
    pub path: String,
    /// The tests with their helpers and data, named by their paths in the problem's folder.
    pub files: Vec<NamedBlob>,
    /// When students may see each file. Files that they may always see are not listed.
    pub secrecy: BTreeMap<String, Visibility>,
    /// The files that hold both open and hidden tests.
    pub mixed_files: Vec<String>,
    /// The most secret files that a build gets. Tests of different secrecy are built and run apart,
    /// so that no test can read a file that is more secret than its own output.
    pub build_secrecy: Visibility,
    /// Why this machine could not discover the tests. If it is set, every submission is JE.
    pub discovery_fault: Option<Fault>,
}

/// The test that a case stands for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteTest {
    /// The text by which minejudge asks the framework for this test.
    pub id: String,
    /// The name of its file among [`TestSuite::files`].
    pub file: String,
}

/// A test as the framework lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiscoveredTest {
    pub name: String,
    #[serde(flatten)]
    pub test: SuiteTest,
    /// The points that the suite gives the test.
    pub weight: Option<f64>,
    pub visibility: Visibility,
}

/// The tests that were found by running a suite on the reference or the starter code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DiscoveredTests {
    pub tests: Vec<DiscoveredTest>,
    /// The names of the tests that were skipped, and so are not cases.
    pub skipped: Vec<String>,
}

impl TestSuite {
    pub fn secrecy_of(&self, file: &str) -> Visibility {
        self.secrecy.get(file).copied().unwrap_or_default()
    }

    /// Returns the files that a build gets.
    pub fn built_files(&self) -> impl Iterator<Item = &NamedBlob> {
        let files = self.files.iter();
        files.filter(|file| self.secrecy_of(&file.name) <= self.build_secrecy)
    }

    /// Returns the name of the suite's file that a compiler or a framework calls `path`.
    pub fn file_at(&self, path: &str) -> Option<&str> {
        let names = self.files.iter().map(|file| &*file.name);
        let matching = names.filter(|name| Path::new(path).ends_with(name));
        matching.max_by_key(|name| name.len())
    }
}
