//! Arranges a Python program so that pytest or unittest can import it.
//!
//! The student's files and the tests are all copied into the work folder, and run from there.

use super::files::text_of;
use crate::files::NamedBlob;
use crate::language::{TokenizedSource, describe_file};
use crate::problem::{TestFramework, TestSuite};
use crate::program::plan::BuildPlan;
use crate::program::resolve::outline::{common_folder, file_name};
use crate::program::resolve::staged_source::{BuildSourceFile, SourceRole};
use crate::program::resolve::{driver, symbols};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The files that configure Python or a test framework, and the frameworks' own modules.
const RESERVED_NAMES: &str = "conftest.py pytest.ini .pytest.ini pytest.toml pyproject.toml tox.ini setup.cfg \
    sitecustomize.py pytest.py pytest _pytest pluggy unittest.py unittest gradescope_utils.py gradescope_utils";

/// Maps the path of each module that the sources import, such as `shapes/circle`, to the names that
/// they take from it.
fn imports(sources: &[BuildSourceFile]) -> BTreeMap<String, BTreeSet<String>> {
    let mut found = BTreeMap::<String, BTreeSet<String>>::new();
    for BuildSourceFile { name, text, .. } in sources {
        let tokens = TokenizedSource::of_file(name, text).tokens_and_line_ends();
        let tokens = Vec::from_iter(tokens.map(|token| token.text));
        // Turns a module name such as `a.b` at the start of `rest` into the file path `a/b`. Also returns
        // the tokens after it.
        let module = |rest: &[&str]| {
            let dots = rest
                .iter()
                .skip(1)
                .step_by(2)
                .take_while(|&&token| token == ".")
                .count();
            let length = (2 * dots + 1).min(rest.len());
            (rest[..length].concat().replace('.', "/"), length)
        };
        for at in
            (0..tokens.len()).filter(|&at| at == 0 || ["\n", ";", ":"].contains(&tokens[at - 1]))
        {
            match tokens[at..] {
                ["from", ref rest @ ..] => {
                    let (path, length) = module(rest);
                    let end = if rest.get(length + 1) == Some(&"(") {
                        ")"
                    } else {
                        "\n"
                    };
                    let names = rest
                        .iter()
                        .skip(length + 1)
                        .take_while(|&&token| token != end);
                    found
                        .entry(path)
                        .or_default()
                        .extend(names.map(|&name| name.to_owned()));
                }
                ["import", ref rest @ ..] => {
                    let line = rest
                        .split(|&token| token == "\n")
                        .next()
                        .unwrap_or_default();
                    for item in line.split(|&token| token == ",") {
                        let uses = tokens
                            .windows(3)
                            .filter(|three| item.last() == Some(&three[0]) && three[1] == ".");
                        found
                            .entry(module(item).0)
                            .or_default()
                            .extend(uses.map(|three| three[2].to_owned()));
                    }
                }
                _ => {}
            }
        }
    }
    found
}

/// Returns the student's folder from which the most of `modules` can be imported. `own` holds the
/// paths of the student's sources.
fn import_root<'a>(own: &'a [String], modules: &[&String]) -> &'a Path {
    let importable = |folder: &Path| {
        let exists = |module: &Path| {
            own.iter()
                .map(Path::new)
                .any(|file| file.starts_with(module) || file.with_extension("") == module)
        };
        modules
            .iter()
            .filter(|module| exists(&folder.join(module)))
            .count()
    };
    let folders = BTreeSet::from_iter(
        own.iter()
            .flat_map(|file| Path::new(file).ancestors().skip(1)),
    );
    let scored = folders
        .into_iter()
        .map(|folder| (importable(folder), Reverse(folder)));
    match scored.max() {
        Some((1.., Reverse(folder))) => folder,
        _ => common_folder(own.iter().map(String::as_str)),
    }
}

/// Gives a student's source the name of a module that the tests import and nobody has. The source
/// must be the only one that defines a name that the tests take from that module, and nothing may
/// import it.
fn name_tested_source(
    imports: &BTreeMap<String, BTreeSet<String>>,
    tests: &[BuildSourceFile],
    texts: &mut [BuildSourceFile],
    plan: &mut BuildPlan,
) {
    let is_module = |text: &BuildSourceFile, module: &str| {
        Path::new(&text.name).with_extension("").ends_with(module)
    };
    let own_imports = self::imports(texts);
    let is_unused = |text: &BuildSourceFile| {
        text.role == SourceRole::Own
            && !imports
                .keys()
                .chain(own_imports.keys())
                .any(|module| is_module(text, module))
    };
    let standard = Vec::from_iter(describe_file("main.py").standard_modules.split_whitespace());
    let missing = Vec::from_iter(imports.iter().filter(|(module, _)| {
        let top = module.split('/').next().unwrap_or_default();
        let is_other = top.is_empty()
            || is_reserved(top)
            || standard.contains(&top)
            || ["sys", "math", "itertools", "time"].contains(&top);
        !is_other
            && !texts
                .iter()
                .chain(tests)
                .any(|text| is_module(text, module))
    }));
    let mut pairs = Vec::new();
    for (at, text) in texts.iter().enumerate().filter(|(_, text)| is_unused(text)) {
        let defined = symbols::defined(&text.name, &text.text);
        pairs.extend(
            missing
                .iter()
                .filter(|(_, names)| !names.is_disjoint(&defined))
                .map(|(module, _)| (at, module)),
        );
    }
    if let [(only, module)] = pairs[..] {
        let name = format!("{module}.py");
        plan.source_info
            .original_names
            .rename(&mut texts[only].name, name.into());
    }
}

fn is_reserved(name: &str) -> bool {
    let is_listed = |part: &str| RESERVED_NAMES.split_whitespace().any(|known| known == part);
    let top = name.split('/').next().unwrap_or_default();
    is_listed(file_name(name)) || is_listed(top) || top.ends_with(".dist-info")
}

/// Moves the student's modules to where the tests import them from, and removes the files that
/// could change how the tests run.
pub fn adapt_student_files(
    suite: &TestSuite,
    tests: &[BuildSourceFile],
    root: &Path,
    texts: &mut Vec<BuildSourceFile>,
    plan: &mut BuildPlan,
) {
    let imports = imports(tests);
    let whole = |name: &str| root.join(name).to_string_lossy().into_owned();
    let own = texts.iter().filter(|text| text.role == SourceRole::Own);
    let own = Vec::from_iter(own.map(|text| whole(&text.name)));
    let top = import_root(
        &own,
        &Vec::from_iter(imports.keys().filter(|module| !module.starts_with('/'))),
    );
    // A file outside the import root keeps its name, unless a file inside takes that name.
    let moved = |name: &str| {
        Some(
            root.join(name)
                .strip_prefix(top)
                .ok()?
                .to_string_lossy()
                .into_owned(),
        )
    };
    let taken = BTreeSet::from_iter(
        texts
            .iter()
            .map(|text| &text.name)
            .chain(plan.files.keys())
            .filter_map(|name| moved(name)),
    );
    let is_kept = |name: &str| {
        let new = moved(name).or_else(|| (!taken.contains(name)).then(|| name.to_owned()));
        new.is_some_and(|new| !is_reserved(&new) && !Path::new(&new).starts_with(&suite.path))
    };
    texts.retain(|text| is_kept(&text.name));
    for text in texts.iter_mut() {
        if let Some(name) = moved(&text.name).filter(|name| *name != text.name) {
            plan.source_info
                .original_names
                .rename(&mut text.name, name.into());
        }
    }
    let files = std::mem::take(&mut plan.files)
        .into_iter()
        .filter(|(name, _)| is_kept(name));
    plan.files = files
        .map(|(name, file)| (moved(&name).unwrap_or(name), file))
        .collect();
    name_tested_source(&imports, tests, texts, plan);
    driver::remove_shadowing_modules(texts, tests, "");
}

/// Returns the packages that must be installed for Python, by the names that import them.
pub fn python_packages(suite: &TestSuite) -> Vec<&'static str> {
    let text = text_of(&suite.files);
    let pytest = (suite.framework == TestFramework::Pytest).then_some("pytest");
    let decorators = Some("gradescope_utils").filter(|name| text.contains(name));
    pytest.into_iter().chain(decorators).collect()
}

/// Returns the folders of `pip install --user` that hold one of `packages`.
fn user_folders(home: &Path, packages: &[&str]) -> Vec<String> {
    let versions = std::fs::read_dir(home.join("lib"))
        .into_iter()
        .flatten()
        .flatten();
    let folders = versions.map(|entry| entry.path().join("site-packages"));
    let has_package = |folder: &PathBuf| packages.iter().any(|name| folder.join(name).is_dir());
    folders
        .filter(has_package)
        .filter_map(|folder| folder.into_os_string().into_string().ok())
        .collect()
}

pub fn add_runner(suite: &TestSuite, given: &[&NamedBlob], plan: &mut BuildPlan) {
    plan.work_files
        .extend(plan.files.keys().map(|name| (name.clone(), name.clone())));
    // With several modules, a syntax error in one fails only the tests that import it.
    let sources = &mut plan.placeholders.sources;
    sources.retain(|name| given.iter().all(|file| file.name != *name));
    if sources.len() != 1 {
        plan.config.compile = None;
    }
    plan.optional_sources.clear();
    plan.placeholders.entry = plan.add_tool("run_suite.py", include_str!("runners/run_suite.py"));
    let mut packages = python_packages(suite);
    packages.retain(|package| {
        !given
            .iter()
            .any(|file| Path::new(&file.name).starts_with(package))
    });
    if let Some(home) = std::env::home_dir().map(|home| home.join(".local"))
        && let folders @ [_, ..] = &user_folders(&home, &packages)[..]
    {
        plan.config
            .readable
            .get_or_insert_default()
            .extend_from_slice(folders);
        (plan.config.env.get_or_insert_default())
            .push(format!("PYTHONUSERBASE={}", home.display()));
    }
    let arguments = [suite.framework.name(), &suite.path]
        .into_iter()
        .chain(packages);
    plan.config
        .run
        .get_or_insert_default()
        .0
        .extend(arguments.map(String::from));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_with_the_names_that_are_taken_from_them() {
        let text = "import os, calc as c\nfrom a.b import (f,\n  g)\ntry: from m import h\nexcept: pass\nc.add('import no')\n";
        let source = BuildSourceFile {
            name: "t.py".into(),
            text: text.into(),
            role: SourceRole::Provided,
        };
        let found = imports(&[source]);
        assert_eq!(Vec::from_iter(found.keys()), ["a/b", "calc", "m", "os"]);
        assert!(
            found["a/b"].contains("g") && found["calc"].contains("add") && found["m"].contains("h")
        );
    }

    #[test]
    fn the_import_root_is_where_the_tests_modules_can_be_imported_from() {
        for (own, module, root) in [
            ("hw/src/calc.py", "calc", "hw/src"),
            ("hw/src/calc.py", "src/calc", "hw"),
            ("shapes/circle.py", "shapes", ""),
            ("hw/mine.py", "calc", "hw"),
        ] {
            assert_eq!(
                import_root(&[own.into()], &[&module.into()]),
                Path::new(root),
                "{module}"
            );
        }
    }
}
