//! Tells a suite's sources from its framework's files.

use crate::files::NamedBlob;
use crate::language::describe_file;
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources, TestSuite};
use crate::program::resolve::outline::{file_name, read_text};

/// The sources that hold a whole framework, for projects that keep a copy of it.
pub const WHOLE_FRAMEWORKS: [&str; 4] = [
    "gtest-all.cc",
    "gmock-all.cc",
    "gmock-gtest-all.cc",
    "catch_amalgamated.cpp",
];
pub const CATCH_HEADER: &str = "catch.hpp";

/// Returns the suite that tests this program. A checker or a generator has none.
pub fn of<'a>(sources: &ProgramSources, spec: &'a ProblemSpec) -> Option<&'a TestSuite> {
    spec.suite
        .as_ref()
        .filter(|_| sources.role != ProgramRole::Jury)
}

pub fn is_source(name: &str) -> bool {
    describe_file(name).grammar.is_some() && !is_framework_file(name)
}

/// Returns the text of all the sources among `files`.
pub fn text_of<'a>(files: impl IntoIterator<Item = &'a NamedBlob>) -> String {
    let sources = files.into_iter().filter(|file| is_source(&file.name));
    sources.map(|file| read_text(&file.blob) + "\n").collect()
}

/// Returns whether a file belongs to a copy of GoogleTest or Catch2.
pub fn is_framework_file(path: &str) -> bool {
    let (name, path) = (file_name(path), format!("/{}", path.to_lowercase()));
    let is_in = |folders: &[&str]| {
        folders
            .iter()
            .any(|folder| path.contains(&format!("/{folder}/")))
    };
    let has_prefix = ["gtest", "gmock", "catch"]
        .iter()
        .any(|start| name.starts_with(start));
    WHOLE_FRAMEWORKS.contains(&name)
        || [CATCH_HEADER, "catch_amalgamated.hpp", "gtest.h"].contains(&name)
        || has_prefix && is_in(&["gtest", "gmock", "googletest", "googlemock", "catch2"])
        || is_in(&["googletest/samples", "googletest/test", "googlemock/test"])
}
