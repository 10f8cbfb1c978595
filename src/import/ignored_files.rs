//! Warns about the files in a problem's folder that look like part of a package but are not read.

use super::values::is_among;
use super::walk;
use crate::files::real_path;
use crate::model::join_list;
use crate::problem::{JuryProgram, PackageFormat, ProblemDraft};
use std::path::{Path, PathBuf};

/// The files in which other judges keep a problem's limits, scoring and checker.
const SETTINGS: &str = "task.yaml task.yml task.yaml.orig problem.yml problem.json problem.conf
    domjudge-problem.ini testdata.yaml init.yml config.yaml config.yml info.toml";
/// The names, without an extension, of files and folders that hold checkers and similar programs.
const PROGRAMS: &str =
    "check checker chk cor spj interactor output_validator output_validators grader graders";
/// The names of the folders in which other tools keep example solutions.
const SOLUTIONS: &str = "solutions solution sols sol submissions";
/// The names, without an extension, of files and folders that hold input validators.
const VALIDATORS: &str = "validator validators validate val verifier input_validators";

fn is_program(path: &Path, names: &str, problem: &ProblemDraft) -> bool {
    let is_code = path.extension().is_none() || problem.spec.languages.of_file(path).is_some();
    let holds_cases = || (problem.spec.cases.iter()).any(|c| c.input().path().starts_with(path));
    is_among(&walk::stem(path), names) && is_code && !holds_cases()
}

/// Returns the names of the files in which another judge keeps the problem's settings.
pub fn foreign_settings(root: &Path) -> Vec<String> {
    let names = walk::entries(root)
        .into_iter()
        .map(|path| walk::base_name(&path));
    names.filter(|name| is_among(name, SETTINGS)).collect()
}

/// Returns the sources and subfolders in `folder` that are none of the problem's programs.
fn unread_solutions(folder: &Path, problem: &ProblemDraft) -> Vec<String> {
    let tools = &problem.tools;
    let examples = tools.examples.iter().map(|example| &*example.program.path);
    let known = examples.chain(tools.reference.iter().filter_map(JuryProgram::path));
    let known = Vec::from_iter(known.map(real_path));
    // The importers report the programs in the subfolders of `submissions` themselves.
    let enters = |_: &Path| !folder.ends_with("submissions");
    let mut files: Vec<PathBuf> = walk::files(folder, enters).unwrap_or_default();
    files.retain(|file| {
        let real = real_path(&folder.join(file));
        problem.spec.languages.of_file(file).is_some() && !known.iter().any(|k| real.starts_with(k))
    });
    files.sort();
    files.iter().map(walk::name_of).collect()
}

/// Records the solutions, validators and settings that `verify` sees, but does not read.
fn note_unread_parts(problem: &mut ProblemDraft) {
    let format = PackageFormat::of(&problem.root);
    // A Polygon package lists its programs, so any other file in it is left out on purpose.
    if format == Some(PackageFormat::Polygon) {
        return;
    }
    let is_own_format = format.is_none_or(|format| format == PackageFormat::Native);
    for path in walk::entries_with_stem(&problem.root, &[SOLUTIONS, SETTINGS, VALIDATORS].join(" "))
    {
        let name = walk::base_name(&path);
        // In a Kattis package, `solution` holds the editorial.
        let is_editorial = format == Some(PackageFormat::Kattis) && name == "solution";
        let what = if path.is_dir() && is_among(&name, SOLUTIONS) && !is_editorial {
            let unread = unread_solutions(&path, problem);
            if unread.is_empty() {
                continue;
            }
            format!(
                "{name}/ holds {}, for which no verdict is given; move each into a folder such as submissions/accepted",
                join_list(unread)
            )
        } else if is_own_format && is_among(&name, SETTINGS) {
            format!("{name} is not read, so its limits, scoring and programs are not used")
        } else if is_own_format
            && problem.tools.validators.is_empty()
            && is_program(&path, VALIDATORS, problem)
        {
            format!("{name} is not run; name it with --validator or in problem.toml")
        } else {
            continue;
        };
        problem.skip_in_verify(what);
    }
}

pub fn warn(problem: &mut ProblemDraft) {
    note_unread_parts(problem);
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
    for path in walk::entries_with_stem(&root, &[SETTINGS, PROGRAMS].join(" ")) {
        let name = path.file_name().unwrap_or_default();
        if is_among(&name.to_string_lossy(), SETTINGS) {
            let why =
                "this is read as a plain folder of cases; set limits and scoring in a problem.toml";
            problem.ignore(name, why);
        } else if problem.compares_outputs() && is_program(&path, PROGRAMS, problem) {
            let why = "outputs are compared with the answers; name a checker with --checker or in a problem.toml";
            problem.ignore(name, why);
        }
    }
}
