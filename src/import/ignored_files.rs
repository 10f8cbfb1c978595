//! Warns about the files in a problem's folder that look like part of a package but are not read.

use super::values::is_among;
use super::walk;
use crate::problem::{PackageFormat, ProblemDraft};
use std::path::Path;

/// The files in which other judges keep a problem's limits, scoring and checker.
const SETTINGS: &str = "task.yaml task.yml task.yaml.orig problem.yml problem.json problem.conf
    domjudge-problem.ini testdata.yaml init.yml config.yaml config.yml info.toml";
/// The names, without an extension, of files and folders that hold checkers and similar programs.
const PROGRAMS: &str =
    "check checker chk cor spj interactor output_validator output_validators grader graders";

fn is_program(path: &Path, problem: &ProblemDraft) -> bool {
    let is_code = path.extension().is_none() || problem.spec.languages.of_file(path).is_some();
    let holds_cases = || (problem.spec.cases.iter()).any(|c| c.input().path().starts_with(path));
    is_among(&walk::stem(path), PROGRAMS) && is_code && !holds_cases()
}

pub fn warn(problem: &mut ProblemDraft) {
    let root = problem.root.clone();
    if let Some(read) = PackageFormat::of(&root) {
        let why = format!("{} is read instead", read.manifest());
        for other in PackageFormat::ALL {
            if other != read && other.is_in(&root) {
                problem.ignore(other.manifest(), &why);
            }
        }
        return;
    }
    for path in walk::entries(&root) {
        let name = path.file_name().unwrap_or_default();
        if is_among(&name.to_string_lossy(), SETTINGS) {
            let why =
                "this is read as a plain folder of cases; set limits and scoring in a problem.toml";
            problem.ignore(name, why);
        } else if problem.compares_outputs() && is_program(&path, problem) {
            let why = "outputs are compared with the answers; name a checker with --checker or in a problem.toml";
            problem.ignore(name, why);
        }
    }
}
