//! Warns where a folder looks like a package, and is not read as that.

use crate::problem::{PackageFormat, ProblemDraft, walk};
use std::path::Path;

/// Files in which other judges keep a problem's limits, scoring and checker.
const SETTINGS: [&str; 12] = [
    "task.yaml",
    "task.yml",
    "task.yaml.orig",
    "problem.yml",
    "problem.json",
    "problem.conf",
    "domjudge-problem.ini",
    "testdata.yaml",
    "init.yml",
    "config.yaml",
    "config.yml",
    "info.toml",
];
/// The names, without an extension, of the files and folders that hold checkers and their kin.
const PROGRAMS: [&str; 10] = [
    "check",
    "checker",
    "chk",
    "cor",
    "spj",
    "interactor",
    "output_validator",
    "output_validators",
    "grader",
    "graders",
];

fn is_program(path: &Path, problem: &ProblemDraft) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    let is_code = path.extension().is_none() || problem.spec.languages.of_file(path).is_some();
    let holds_cases = || (problem.spec.cases.iter()).any(|c| c.input().path().starts_with(path));
    PROGRAMS.iter().any(|known| stem == *known) && is_code && !holds_cases()
}

pub fn warn(problem: &mut ProblemDraft) {
    let root = problem.root.clone();
    if let Some(read) = PackageFormat::of(&root) {
        for other in PackageFormat::ALL {
            if other != read && other.is_in(&root) {
                problem.ignore(
                    other.manifest(),
                    &format!("{} is read instead", read.manifest()),
                );
            }
        }
        return;
    }
    let is_compared = problem.spec.checkers.is_empty() && problem.spec.interactor.is_none();
    for path in walk::entries(&root) {
        let name = path.file_name().unwrap_or_default();
        if SETTINGS.iter().any(|known| name == *known) {
            let why =
                "this is read as a plain folder of cases; set limits and scoring in a problem.toml";
            problem.ignore(name, why);
        } else if is_compared && is_program(&path, problem) {
            let why = "outputs are compared with the answers; name a checker with --checker or in a problem.toml";
            problem.ignore(name, why);
        }
    }
}
