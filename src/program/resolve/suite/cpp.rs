//! Compiles a C++ program together with GoogleTest or Catch2 tests.

use super::files::{CATCH_HEADER, WHOLE_FRAMEWORKS, is_framework_file, text_of};
use crate::files::{NamedBlob, normalized};
use crate::language::is_header;
use crate::model::Fault;
use crate::problem::{BuildOptions, TestFramework, TestSuite};
use crate::program::plan::{BuildFileContents, BuildPlan, SuiteBuild, TOOLS_FOLDER};
use crate::program::resolve::directives::includes;
use crate::program::resolve::outline::{file_name, starts_by_itself};
use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

const SYSTEM_FOLDERS: [&str; 3] = [
    "/usr/include",
    "/usr/local/include",
    "/opt/homebrew/include",
];
const CATCH_MAIN: &str = "CATCH_CONFIG_MAIN";
const GOOGLETEST_MAIN: &str = "int main(int count, char **arguments) { testing::InitGoogleTest(&count, arguments); return RUN_ALL_TESTS(); }\n";

/// Returns whether this is Catch2's single header, and not a file that only includes it.
fn is_catch_2_header((name, file): (&String, &BuildFileContents)) -> bool {
    file_name(name) == CATCH_HEADER && !file.bytes().starts_with(b"#include")
}

/// Returns a fault if a compiler's `errors` show that the framework is not installed.
pub fn missing_framework(errors: &str, build: &SuiteBuild) -> Option<Fault> {
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        let header = r"^(?:\./)?(?<file>.+?):\d+:\d+: fatal error: '?(?:gtest/|gmock/|catch2/)\S+(?:: No such file|' file not found)";
        let others = r#"(?:cannot find|library not found for) -l(?:gtest|gmock|Catch2)|Could NOT find GTest|provided by "(?:GTest|Catch2)""#;
        Regex::new(&format!("(?m){header}|{others}")).expect("the pattern is valid")
    });
    let is_teachers = |file: &str| {
        file.starts_with(TOOLS_FOLDER)
            || build.test_sources.iter().any(|(staged, _)| staged == file)
    };
    let found = MISSING.captures_iter(errors).find(|found| {
        found
            .name("file")
            .is_none_or(|file| is_teachers(file.as_str()))
    })?;
    let printed = found.get_match().as_str();
    let advice = match printed.to_lowercase().contains("catch2") {
        true => "Catch2, in the version that they include; install the package catch2",
        false => "GoogleTest; install the packages libgtest-dev and libgmock-dev",
    };
    Some(Fault::Toolchain(format!(
        "the tests need {advice}, or put a copy into the problem's `provided` folder"
    )))
}

/// Returns the `#include` line with which the file `user` includes the file `target`.
fn include_line(user: &str, target: &str) -> String {
    format!(
        "#include \"{}{target}\"\n",
        "../".repeat(user.matches('/').count())
    )
}

fn text<'a>(plan: &'a BuildPlan, name: &str) -> std::borrow::Cow<'a, str> {
    String::from_utf8_lossy(plan.files[name].bytes())
}

/// Adds a header at each path that a test includes and no file has, if one other file has the same
/// name. The student's folders need then not match the teacher's.
fn forward_missing_headers(teachers: &[String], plan: &mut BuildPlan) {
    let include_folder = format!("{TOOLS_FOLDER}/include");
    let mut headers = Vec::new();
    for user in teachers {
        for include in includes(&text(plan, user)) {
            let name = file_name(&include.path);
            let is_catch = name == CATCH_HEADER;
            let place = match include.is_quoted {
                true => normalized(&Path::new(user).with_file_name(&include.path)),
                false => Path::new(&include_folder).join(&include.path),
            };
            let place = place.to_string_lossy().into_owned();
            let is_found = plan
                .files
                .keys()
                .any(|file| Path::new(file).ends_with(&include.path));
            let is_outside = place.starts_with(['/']) || place.contains("..");
            if !is_catch && (is_found || !include.is_quoted)
                || is_outside
                || plan.files.contains_key(&place)
            {
                continue;
            }
            match plan.files.keys().find(|file| file_name(file) == name) {
                Some(file) => headers.push((include_line(&place, file), place)),
                None if is_catch && include.path != "catch2/catch.hpp" => {
                    headers.push(("#include <catch2/catch.hpp>\n".into(), place))
                }
                None => {}
            }
        }
    }
    for (text, place) in headers {
        plan.files
            .insert(place, BuildFileContents::Bytes(text.into()));
    }
    plan.include_folders.push(include_folder);
}

/// Returns the folders that the sources of a provided framework expect on the include path.
fn framework_folders(plan: &BuildPlan) -> Vec<String> {
    let folder = |name: &String| {
        let ends = [
            "gtest/gtest.h",
            "gmock/gmock.h",
            "src/gtest-all.cc",
            "src/gmock-all.cc",
            "catch_amalgamated.hpp",
        ];
        Some(format!(
            "./{}",
            ends.iter().find_map(|end| name.strip_suffix(end))?
        ))
    };
    plan.files.keys().filter_map(folder).collect()
}

/// Returns the plan of an object file that holds the framework, so that it is compiled once for the
/// whole class. `source` is the text to compile, which may include the framework's provided files.
fn framework_object(plan: &BuildPlan, source: &str) -> Box<BuildPlan> {
    let options = BuildOptions {
        find_leaks: false,
        ..plan.options
    };
    let mut object = BuildPlan::new(
        plan.language.clone(),
        plan.config.clone(),
        options,
        "framework.cpp",
    );
    let is_shared = |&(name, file): &(&String, &BuildFileContents)| match file_name(name) {
        CATCH_HEADER => is_catch_2_header((name, file)),
        other => other == "listener.h" || is_framework_file(name),
    };
    let shared = plan.files.iter().filter(is_shared);
    object
        .files
        .extend(shared.map(|(name, file)| (name.clone(), file.clone())));
    object.files.insert(
        "framework.cpp".into(),
        BuildFileContents::Bytes(source.into()),
    );
    object.flags = ["-c", "-O0", "-w"].map(String::from).into();
    object.include_folders = framework_folders(plan);
    object.suite = Some(SuiteBuild {
        test_sources: vec![("framework.cpp".into(), String::new())],
        ..SuiteBuild::default()
    });
    Box::new(object)
}

/// Removes the definition that makes a source compile all of Catch2, which takes a long time.
fn remove_catch_main(teachers: &[String], plan: &mut BuildPlan) {
    let is_definition = |line: &&str| {
        line.trim_start().starts_with('#') && line.contains("define") && line.contains(CATCH_MAIN)
    };
    for name in teachers {
        let old = text(plan, name).into_owned();
        if old.lines().any(|line| is_definition(&line)) {
            let lines = Vec::from_iter(
                old.lines()
                    .map(|line| if is_definition(&line) { "" } else { line }),
            );
            if lines.iter().all(|line| {
                line.trim().is_empty() || line.starts_with("//") || line.contains(CATCH_HEADER)
            }) {
                plan.placeholders.sources.retain(|source| source != name);
            }
            plan.files.insert(
                name.clone(),
                BuildFileContents::Bytes(lines.join("\n").into()),
            );
        }
    }
}

/// Decides where the framework's code comes from: a provided copy, or the system's libraries.
fn link_framework(
    suite: &TestSuite,
    teachers: &[String],
    all_text: &str,
    build: &mut SuiteBuild,
    plan: &mut BuildPlan,
) {
    let has_main = teachers
        .iter()
        .any(|name| text(plan, name).contains("main") && starts_by_itself(name, &text(plan, name)));
    let copies = plan
        .files
        .keys()
        .filter(|name| WHOLE_FRAMEWORKS.contains(&file_name(name)));
    let copies: String = copies.map(|name| include_line("", name)).collect();
    // Tests may be written for both versions, and choose one with `__has_include`.
    let has_catch_2 = || {
        plan.files.iter().any(is_catch_2_header)
            || SYSTEM_FOLDERS
                .iter()
                .any(|folder| Path::new(folder).join("catch2").join(CATCH_HEADER).exists())
    };
    let is_catch_3 =
        all_text.contains("catch2/catch_") && !(all_text.contains(CATCH_HEADER) && has_catch_2());
    let has_own_settings =
        all_text.matches("CATCH_CONFIG_").count() > all_text.matches(CATCH_MAIN).count();
    let (source, libraries): (String, &[&str]) = match (suite.framework, copies.is_empty()) {
        (TestFramework::Googletest, false) if has_main => (copies, &["-pthread"]),
        (TestFramework::Googletest, false) => (copies + GOOGLETEST_MAIN, &["-pthread"]),
        (TestFramework::Googletest, true) if all_text.contains("gmock") => (
            String::new(),
            &["-lgtest_main", "-lgmock", "-lgtest", "-pthread"],
        ),
        (TestFramework::Googletest, true) => {
            (String::new(), &["-lgtest_main", "-lgtest", "-pthread"])
        }
        (_, false) if has_main => (
            format!("#define CATCH_AMALGAMATED_CUSTOM_MAIN\n{copies}"),
            &[],
        ),
        (_, false) => (copies, &[]),
        (_, true) if is_catch_3 => (String::new(), &["-lCatch2Main", "-lCatch2"]),
        (_, true)
            if has_own_settings
                && (has_main || all_text.contains(CATCH_MAIN))
                && !teachers.is_empty() =>
        {
            (String::new(), &[])
        }
        (_, true) => {
            remove_catch_main(teachers, plan);
            let provided = plan.files.iter().find(|&file| is_catch_2_header(file));
            let header = provided.map_or("#include <catch2/catch.hpp>\n".into(), |(name, _)| {
                include_line("", name)
            });
            (
                format!("#define {CATCH_MAIN}\n{header}#include \"{TOOLS_FOLDER}/listener.h\"\n"),
                &[],
            )
        }
    };
    if !source.is_empty() {
        build.framework_object = Some(framework_object(plan, &source));
    }
    plan.flags.extend(libraries.iter().map(|&flag| flag.into()));
}

pub fn add_runner(
    suite: &TestSuite,
    given: &[&NamedBlob],
    is_project: bool,
    build: &mut SuiteBuild,
    plan: &mut BuildPlan,
) {
    let listener = plan.add_tool("listener.h", include_str!("runners/listener.h"));
    let teachers = plan
        .hidden_sources
        .iter()
        .filter(|name| !is_framework_file(name));
    let teachers = Vec::from_iter(teachers.cloned());
    if is_project {
        // Catch2 2 declares its interface for listeners only if this is defined.
        plan.config
            .env
            .get_or_insert_default()
            .push("CXXFLAGS=-DCATCH_CONFIG_EXTERNAL_INTERFACES".into());
    } else {
        plan.work_files.retain(|(name, _)| !is_framework_file(name));
        plan.include_folders.extend(framework_folders(plan));
        forward_missing_headers(&teachers, plan);
        link_framework(
            suite,
            &teachers,
            &text_of(given.iter().copied()),
            build,
            plan,
        );
        plan.placeholders.sources.retain(|name| !is_header(name));
        if plan.placeholders.sources.is_empty() {
            let empty = plan.add_tool("empty.cpp", "");
            plan.placeholders.sources.push(empty);
        }
    }
    for name in teachers
        .iter()
        .filter(|name| !is_header(name) && !name.ends_with(".c"))
    {
        let text = format!("{}\n\n{}", text(plan, name), include_line(name, &listener));
        plan.files
            .insert(name.clone(), BuildFileContents::Bytes(text.into()));
    }
}
