//! Finds the cases of one source file, and leaves out the cases of the other source files in its
//! folder.

use super::case_owner::{CaseOwner, SourceProblemNames};
use super::{atcoder_tools, cargo_compete, case_file, cph};
use crate::import::native::{
    AllowedCaseLayouts, CaseLayout, InputAnswerPairs, is_case_word, split_words,
};
use crate::import::walk::{self, stem};
use crate::language::LanguageRegistry;
use crate::problem::{Case, CasePathPattern, ProblemDraft, Result, is_problem};
use std::path::{Path, PathBuf};

/// The problem that was found for a source file.
pub enum ProblemForSource {
    /// A folder with a manifest, which is still to be read.
    Folder(PathBuf),
    /// The cases next to the source. There may be none.
    Cases(Box<ProblemDraft>),
}

fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = walk::entries(folder);
    files.retain(|file| LanguageRegistry::built_in().of_file(file).is_some() && file.is_file());
    files
}

/// What was found in and under one folder.
#[derive(Default)]
struct FolderListing {
    /// The files, relative to the folder.
    files: Vec<PathBuf>,
    /// The direct subfolders that look like folders of cases, by their full paths.
    folders: Vec<PathBuf>,
    /// The folders with a manifest, relative to the folder.
    problems: Vec<PathBuf>,
}

/// Lists the files under `root`. Enters only the subfolders that seem to contain cases, because
/// `root` may be the user's home directory.
fn list(root: &Path, sources: &SourceProblemNames) -> Result<FolderListing> {
    let mut found = FolderListing::default();
    found.files = walk::files(root, |inner| {
        let (path, name) = (root.join(inner), split_words(&walk::raw_name(inner)));
        let is_for_cases = name.first().is_some_and(|word| is_case_word(word));
        let is_nested = inner.parent() != Some(Path::new(""));
        let is_wanted = match sources.owner(inner) {
            CaseOwner::Other => false,
            CaseOwner::This => true,
            CaseOwner::Unknown if is_for_cases && name.iter().all(|w| is_case_word(w)) => true,
            // A folder with a source file in it belongs to another problem.
            CaseOwner::Unknown => {
                (is_nested || is_for_cases || path.join("input.txt").is_file())
                    && sources_in(&path).is_empty()
            }
        };
        let is_problem = is_wanted && is_problem(&path);
        found.problems.extend(is_problem.then(|| inner.to_owned()));
        found
            .folders
            .extend((is_wanted && !is_nested).then_some(path));
        is_wanted && !is_problem
    })?;
    Ok(found)
}

/// Chooses the paths for saving new cases, so that the next search finds both the new and the
/// existing cases. The new names start with `prefix` if the existing names contain the source's
/// name or follow no pattern.
fn new_case_paths(root: &Path, cases: &[Case], are_named: bool, prefix: &str) -> CasePathPattern {
    let mut others = cases.iter().rev().filter(|_| !are_named);
    let like_others = others.find_map(|case| CasePathPattern::like(case, root));
    like_others.unwrap_or_else(|| {
        let last = cases.last().map(|case| case.input().path());
        let flat = last.filter(|input| CaseLayout::of(input) == Some(CaseLayout::Extension));
        CasePathPattern::with_prefix(flat.and_then(Path::parent).unwrap_or(root), prefix)
    })
}

/// Searches `root` for the cases of `source`. `case_file` is the CPH or cargo-compete file of
/// `source`, if there is one.
fn search(source: &Path, root: &Path, case_file: Option<&Path>) -> Result<ProblemForSource> {
    let others = sources_in(root).into_iter().map(|file| stem(&file));
    let sources = SourceProblemNames::new(&stem(source), others);
    let listing = list(root, &sources)?;
    let problem_of = |owner| {
        let mut problems = listing.problems.iter();
        let first = problems.find(|inner| sources.owner(inner) == owner)?;
        let is_alone = problems.all(|inner| sources.owner(inner) != owner);
        is_alone.then(|| ProblemForSource::Folder(root.join(first)))
    };
    if let (None, Some(problem)) = (case_file, problem_of(CaseOwner::This)) {
        return Ok(problem);
    }
    // Returns the source's own cases. A case whose owner is unknown is included too, if `takes`
    // accepts its name.
    let cases_with = |takes: &dyn Fn(&str) -> bool| {
        let wanted = |name: &str, file: &Path| match sources.owner(&file.with_extension("")) {
            CaseOwner::Unknown => takes(name),
            owner => owner == CaseOwner::This,
        };
        Ok(InputAnswerPairs::of(AllowedCaseLayouts::All, root, &listing.files, &wanted)?.cases)
    };
    let mut cases: Vec<Case> = cases_with(&|_| false)?;
    let are_named = !cases.is_empty() || case_file.is_some();
    let (mut problem, own_prefix) = (ProblemDraft::new(root), format!("{}_", stem(source)));
    if let Some(file) = case_file {
        case_file::read(file, &mut problem)?;
        // A file name such as `main.cpp` names no problem, but the cases that were saved for that
        // file, such as `main_1.in`, still belong to it.
        cases = cases_with(&|name| name.starts_with(&own_prefix))?;
        let known = || problem.spec.cases.iter().map(|case| case.input().path());
        cases.retain(|case| known().all(|path| path != case.input().path()));
    } else if are_named {
        problem.spec.name = stem(source);
    }
    if case_file.is_none() && (!are_named || sources.takes_unowned_cases()) {
        cases = cases_with(&|_| true)?;
    }
    let has_answer = cases.iter().any(|case| case.answer().exists());
    if let (false, Some(problem)) = (are_named || has_answer, problem_of(CaseOwner::Unknown)) {
        return Ok(problem);
    }
    // If a new case had the source's name as a prefix, the next search would find only that case,
    // and would miss the cases that this source shares with other sources.
    let are_shared = !are_named && !cases.is_empty() && !sources.takes_unowned_cases();
    let prefix = if are_shared { "" } else { &own_prefix };
    problem.tools.new_cases = Some(new_case_paths(root, &cases, are_named, prefix));
    problem.tools.data_paths.extend(listing.folders);
    for mut case in cases {
        case.expectation.rules = problem.tools.case_template.expectation.rules.clone();
        problem.spec.cases.push(case);
    }
    atcoder_tools::read_settings(&mut problem);
    case_file::finish(&mut problem);
    Ok(ProblemForSource::Cases(Box::new(problem)))
}

/// Returns the project's folder, if `folder` is its `src` or `src/bin`.
fn project_of(folder: &Path) -> Option<PathBuf> {
    let real = folder.canonicalize().ok()?;
    let layouts = [("src", ".."), ("src/bin", "../..")];
    let (_, up) = layouts.iter().find(|(inner, _)| real.ends_with(inner))?;
    Some(folder.join(up))
}

/// Looks for a source's cases in its own folder, and then in the folder of its Cargo-style project.
pub fn find_for_source(source: &Path) -> Result<ProblemForSource> {
    let folder = walk::folder_of(source);
    let cargo_file_in = |root: &Path| {
        let mut files = cargo_compete::files_in(root).into_iter();
        files.find(|file| stem(file).eq_ignore_ascii_case(&stem(source)))
    };
    if is_problem(folder) {
        return Ok(ProblemForSource::Folder(folder.to_owned()));
    }
    let case_file = cph::file_for(source, folder).or_else(|| cargo_file_in(folder));
    let found = search(source, folder, case_file.as_deref())?;
    let is_empty =
        matches!(&found, ProblemForSource::Cases(problem) if problem.spec.cases.is_empty());
    match project_of(folder) {
        Some(project) if is_empty && case_file.is_none() && !is_problem(&project) => {
            search(source, &project, cargo_file_in(&project).as_deref())
        }
        _ => Ok(found),
    }
}
