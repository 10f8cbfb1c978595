//! Reads the folders that `invalid_inputs` and `invalid_outputs` name.

use super::data_folders::in_problem;
use super::groups::validator_args;
use super::manifest::Manifest;
use crate::files::ignored::is_system_file;
use crate::files::{Blob, real_path};
use crate::import::walk::{self, has_extension};
use crate::problem::{
    Case, CheckerDecision, CheckerTest, ProblemDraft, Result, ValidatorTest, is_backup_or_history,
};
use crate::user_config::TomlDocument;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The extensions of the input, the answer and the output of a checker's test.
const EXTENSIONS: [&str; 3] = ["in", "ans", "out"];

fn folder_named(root: &Path, name: &str) -> Result<PathBuf, String> {
    let folder = in_problem(root, name)?;
    if !folder.is_dir() {
        return Err(format!("there is no folder {}", folder.display()));
    }
    match real_path(&folder) == real_path(root) {
        true => Err("these files are not cases, so give them a folder of their own".into()),
        false => Ok(folder),
    }
}

/// Returns the files of the tests in `folder`, relative to it and in order.
fn test_files(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut files = walk::files(folder, |_| true).map_err(|error| error.to_string())?;
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default();
        !walk::stem(file).eq_ignore_ascii_case("readme")
            && !is_system_file(name)
            && !is_backup_or_history(name)
    });
    files.sort();
    Ok(files)
}

/// Records the two folders. Call this before the search for cases, which must leave them out.
pub fn read_folders(
    manifest: &Manifest,
    document: &TomlDocument,
    problem: &mut ProblemDraft,
) -> Result<()> {
    for key in [&manifest.invalid_inputs, &manifest.invalid_outputs] {
        let tests = &mut problem.tools.program_tests;
        let folder = document.check(key, |name| {
            let folder = folder_named(&problem.root, name)?;
            if manifest.suite.is_some() {
                return Err("a test suite has no inputs or outputs; remove this key".into());
            }
            let overlaps =
                tests.is_in_folder(&folder) || tests.paths().any(|p| p.starts_with(&folder));
            match overlaps {
                true => Err("the invalid inputs and outputs need separate folders".into()),
                false => Ok(folder),
            }
        })?;
        tests.folders.extend(folder);
    }
    Ok(())
}

fn case_at(input: &Path, problem: &ProblemDraft) -> Case {
    let mut case = problem.tools.case_template.clone().with_input(input);
    case.name = walk::name_of(input.strip_prefix(&problem.root).unwrap_or(input));
    case
}

/// An input in a subfolder that has a group's name is validated with that group's arguments.
fn validator_tests(
    folder: &Path,
    manifest: &Manifest,
    problem: &ProblemDraft,
) -> Result<Vec<ValidatorTest>, String> {
    let test = |file: &PathBuf| {
        let mut case = case_at(&folder.join(file), problem);
        let subfolder = walk::name_of(file.parent().unwrap_or(file));
        let mut groups = manifest.group.iter();
        let group = groups.find(|group| *group.name.get_ref() == subfolder);
        case.validator_args.extend(group.map(validator_args));
        let is_valid = false;
        ValidatorTest { case, is_valid }
    };
    Ok(test_files(folder)?.iter().map(test).collect())
}

fn checker_tests(folder: &Path, problem: &ProblemDraft) -> Result<Vec<CheckerTest>, String> {
    const ADVICE: &str = "each test here is NAME.in, NAME.ans and NAME.out";
    let mut inputs = BTreeSet::new();
    for file in test_files(folder)?.iter().map(|file| folder.join(file)) {
        if !EXTENSIONS.iter().any(|end| has_extension(&file, end)) {
            return Err(format!("{} is part of no test; {ADVICE}", file.display()));
        }
        inputs.insert(file.with_extension(EXTENSIONS[0]));
    }
    let test = |input: &PathBuf| {
        let files = EXTENSIONS.map(|end| input.with_extension(end));
        if let Some(missing) = files.iter().find(|file| !file.is_file()) {
            return Err(format!("there is no file {}; {ADVICE}", missing.display()));
        }
        let [input, answer, output] = files;
        Ok(CheckerTest {
            case: case_at(&output, problem)
                .with_input(input)
                .with_answer(answer),
            output: Blob::at(output),
            expected: CheckerDecision::Refuses,
        })
    };
    inputs.iter().map(test).collect()
}

/// Reads the tests. Call this once the problem's comparison rules are known.
pub fn read_tests(
    manifest: &Manifest,
    document: &TomlDocument,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let validator = document.check(&manifest.invalid_inputs, |name| {
        validator_tests(&folder_named(&problem.root, name)?, manifest, problem)
    })?;
    let checker = document.check(&manifest.invalid_outputs, |name| {
        checker_tests(&folder_named(&problem.root, name)?, problem)
    })?;
    if validator.as_ref().is_some_and(Vec::is_empty) {
        problem.skip_in_verify("the folder of `invalid_inputs` is empty".into());
    }
    if checker.as_ref().is_some_and(Vec::is_empty) {
        problem.skip_in_verify("the folder of `invalid_outputs` is empty".into());
    }
    let tests = &mut problem.tools.program_tests;
    (tests.validator, tests.checker) = (validator.unwrap_or_default(), checker.unwrap_or_default());
    Ok(())
}
