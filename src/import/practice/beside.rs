//! Finds the cases of one source, and none of its neighbours'.

use super::owner::{Owner, Sources};
use super::{atcoder_tools, cargo_compete, cph, suite};
use crate::import::native::{CaseLayout, Layouts, Pairing, is_case_word, words};
use crate::language::Languages;
use crate::problem::{Case, CasePlace, ProblemDraft, Result, is_problem, walk};
use std::path::{Path, PathBuf};

pub enum Found {
    /// A folder with a manifest, which says itself what its cases are.
    Problem(PathBuf),
    /// There may be none.
    Cases(Box<ProblemDraft>),
}

fn stem(path: &Path) -> String {
    walk::name_of(path.file_stem().unwrap_or_default().as_ref())
}

fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = walk::entries(folder);
    files.retain(|file| Languages::built_in().of_file(file).is_some() && file.is_file());
    files
}

/// What lies in and under one folder, by paths from it.
struct Listing {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
    problems: Vec<PathBuf>,
}

/// Only folders that look like cases are entered, since a source may lie in the home folder.
fn list(root: &Path, sources: &Sources) -> Result<Listing> {
    let (mut folders, mut problems) = (Vec::new(), Vec::new());
    let files = walk::files(root, |inner| {
        let (path, owner) = (root.join(inner), sources.owner(inner));
        let name = words(&inner.file_name().unwrap_or_default().to_string_lossy());
        let is_for_cases = name.first().is_some_and(|word| is_case_word(word));
        let is_nested = inner.parent() != Some(Path::new(""));
        let is_wanted = match owner {
            Owner::Neighbour => false,
            Owner::Own => true,
            Owner::Unnamed if is_for_cases && name.iter().all(|word| is_case_word(word)) => true,
            // A folder with a source in it is another problem's.
            Owner::Unnamed => {
                (is_nested || is_for_cases || path.join("input.txt").is_file())
                    && sources_in(&path).is_empty()
            }
        };
        let is_problem = is_wanted && is_problem(&path);
        problems.extend(is_problem.then(|| inner.to_owned()));
        folders.extend((is_wanted && !is_nested).then_some(path));
        is_wanted && !is_problem
    })?;
    Ok(Listing {
        files,
        folders,
        problems,
    })
}

/// Where a saved case goes, so that it is found again and the others still are. `start` is what
/// its name starts with where theirs follow no pattern.
fn place(root: &Path, cases: &[Case], are_named: bool, start: &str) -> CasePlace {
    let mut others = cases.iter().rev().filter(|_| !are_named);
    let like_others = others.find_map(|case| CasePlace::like(case, root));
    like_others.unwrap_or_else(|| {
        let last = cases.last().map(|case| case.input().path());
        let flat = last.filter(|input| CaseLayout::of(input) == Some(CaseLayout::Extension));
        CasePlace::starting_with(flat.and_then(Path::parent).unwrap_or(root), start)
    })
}

fn search(source: &Path, root: &Path, suite: Option<&Path>) -> Result<Found> {
    let others = sources_in(root).into_iter().map(|file| stem(&file));
    let sources = Sources::new(&stem(source), others);
    let listing = list(root, &sources)?;
    let problem_of = |owner| {
        let mut problems = listing.problems.iter();
        let first = problems.find(|inner| sources.owner(inner) == owner)?;
        let is_alone = problems.all(|inner| sources.owner(inner) != owner);
        is_alone.then(|| Found::Problem(root.join(first)))
    };
    if let (None, Some(problem)) = (suite, problem_of(Owner::Own)) {
        return Ok(problem);
    }
    let cases_of = |owners: &[Owner]| {
        let wanted =
            |_: &str, file: &Path| owners.contains(&sources.owner(&file.with_extension("")));
        Ok(Pairing::of(Layouts::All, root, &listing.files, &wanted)?.cases)
    };
    let mut cases: Vec<Case> = cases_of(&[Owner::Own])?;
    let are_named = !cases.is_empty() || suite.is_some();
    let (mut problem, saved) = (ProblemDraft::new(root), format!("{}_", stem(source)));
    if let Some(file) = suite {
        suite::read(file, &mut problem)?;
        // A source such as `main.cpp` names no problem, but has the cases that were saved for it.
        let wanted = |name: &str, file: &Path| match sources.owner(&file.with_extension("")) {
            Owner::Unnamed => name.starts_with(&saved),
            owner => owner == Owner::Own,
        };
        cases = Pairing::of(Layouts::All, root, &listing.files, &wanted)?.cases;
        let known = &problem.spec.cases;
        cases.retain(|case| {
            known
                .iter()
                .all(|k| k.input().path() != case.input().path())
        });
    } else if are_named {
        problem.spec.name = stem(source);
    }
    if suite.is_none() && (!are_named || sources.has_no_rival()) {
        cases = cases_of(&[Owner::Own, Owner::Unnamed])?;
    }
    let has_answer = cases.iter().any(|case| case.answer().exists());
    if let (false, false, Some(problem)) = (are_named, has_answer, problem_of(Owner::Unnamed)) {
        return Ok(problem);
    }
    // A case that is named after the source would hide those that it shares with its neighbours.
    let are_shared = !are_named && !cases.is_empty() && !sources.has_no_rival();
    let start = if are_shared { "" } else { &saved };
    problem.tools.new_cases = Some(place(root, &cases, are_named, start));
    problem.tools.data.extend(listing.folders);
    for mut case in cases {
        case.expectation.rules = problem.tools.fresh_case.expectation.rules.clone();
        problem.spec.cases.push(case);
    }
    atcoder_tools::read_settings(&mut problem);
    suite::finish(&mut problem);
    Ok(Found::Cases(Box::new(problem)))
}

/// The folder above `src` or `src/bin`, for a source in one of them.
fn project_of(folder: &Path) -> Option<PathBuf> {
    let real = folder.canonicalize().ok()?;
    let (_, up) = [("src", ".."), ("src/bin", "../..")]
        .into_iter()
        .find(|(inner, _)| real.ends_with(inner))?;
    Some(folder.join(up))
}

pub fn beside(source: &Path) -> Result<Found> {
    let folder = source.parent().filter(|folder| *folder != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    let suite_in = |root: &Path| {
        let mut suites = cargo_compete::files_in(root).into_iter();
        suites.find(|file| stem(file).eq_ignore_ascii_case(&stem(source)))
    };
    if is_problem(folder) {
        return Ok(Found::Problem(folder.to_owned()));
    }
    let suite = cph::file_for(source, folder).or_else(|| suite_in(folder));
    let found = search(source, folder, suite.as_deref())?;
    let is_empty = matches!(&found, Found::Cases(problem) if problem.spec.cases.is_empty());
    match project_of(folder) {
        Some(project) if is_empty && suite.is_none() && !is_problem(&project) => {
            search(source, &project, suite_in(&project).as_deref())
        }
        _ => Ok(found),
    }
}
