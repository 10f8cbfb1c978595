//! Finds the problems that the paths on the command line refer to, and selects their cases.

use super::ProblemOverrides;
use super::practice::{self, ProblemForSource};
use super::{cms, ignored_files, kattis, native, polygon, statement, walk};
use crate::files::archive::{ArchiveLimits, unpack};
use crate::model::{Bytes, Fault, join_list};
use crate::problem::{
    Case, CasePatterns, CaseSelection, DiscoveredTests, PackageFormat, Problem, ProblemDraft,
    ProblemError, RequiredTestData, Result, is_problem,
};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const PACKAGE_LIMITS: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(4096),
    entries: 100_000,
};

/// The arguments of [`find`], which say which problems and cases a command needs.
pub struct ProblemQuery<'a> {
    pub paths: &'a [PathBuf],
    /// A source file to find cases for. It is ignored if `paths` has a problem, or cases with the
    /// usual file names such as `NAME.in`.
    pub source: Option<&'a Path>,
    pub cases: Option<&'a CasePatterns>,
    pub overrides: &'a ProblemOverrides,
    pub need: RequiredTestData,
    /// The directory that zipped packages are unpacked into.
    pub scratch: &'a Path,
    /// Lists the tests of a problem that has a `[suite]`.
    pub discover: &'a dyn Fn(&Problem) -> Result<DiscoveredTests, Fault>,
}

/// Where a problem is, before it is read.
struct ProblemPath {
    root: PathBuf,
    /// The files or folders in `root` that the user named. The empty path means the whole of
    /// `root`.
    parts: Vec<PathBuf>,
    /// The zip file that the problem was unpacked from, and the name that the problem gets.
    archive: Option<(PathBuf, String)>,
}

impl ProblemPath {
    fn new(root: impl Into<PathBuf>, part: impl Into<PathBuf>) -> Self {
        let root = Some(root.into()).filter(|root| root != Path::new(""));
        Self {
            root: root.unwrap_or_else(|| ".".into()),
            parts: vec![part.into()],
            archive: None,
        }
    }

    fn whole(root: impl Into<PathBuf>) -> Self {
        Self::new(root, "")
    }
}

/// Returns the folder itself if it is a problem, and otherwise the problems anywhere under it.
fn problems_under(folder: &Path) -> Result<Vec<PathBuf>> {
    if is_problem(folder) {
        return Ok(vec![folder.to_owned()]);
    }
    let mut roots = Vec::new();
    let loose = walk::files(folder, |inner| {
        let is_problem = is_problem(&folder.join(inner));
        roots.extend(is_problem.then(|| folder.join(inner)));
        !is_problem
    })?;
    if !roots.is_empty() {
        // A plain folder of cases next to the problems is a problem too, and must be judged.
        let inputs = loose.iter().filter(|file| native::is_input(file));
        let tops = inputs.filter_map(|file| file.parent()?.iter().next());
        roots.extend(BTreeSet::from_iter(tops).iter().map(|top| folder.join(top)));
    }
    roots.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    Ok(roots)
}

/// Returns the problem that `path` is in. The path is tried as typed, then with links resolved.
fn enclosing_problem(path: &Path) -> Option<ProblemPath> {
    let inside = |root: &Path, path: &Path| {
        let part = path.strip_prefix(root).ok()?;
        is_problem(root).then(|| ProblemPath::new(root, part))
    };
    let as_typed = path.ancestors().take_while(|a| a.file_name().is_some());
    let found = as_typed.skip(1).find_map(|root| inside(root, path));
    found.or_else(|| {
        let real = path.canonicalize().ok()?;
        real.ancestors().find_map(|root| inside(root, &real))
    })
}

fn unzip(zip: &Path, scratch: &Path) -> Result<Vec<ProblemPath>> {
    let folder = tempfile::tempdir_in(scratch).map_err(|e| ProblemError::at(scratch, e))?;
    let folder = folder.keep();
    unpack(zip, &folder, encoding_rs::UTF_8, PACKAGE_LIMITS)
        .map_err(|e| ProblemError::at(zip, e))?;
    let mut roots = problems_under(&folder)?;
    if roots.is_empty() {
        roots.push(folder.clone());
    }
    let problems = roots.into_iter().map(|root| {
        let name = match root == folder {
            true => walk::stem(zip),
            false => walk::base_name(&root),
        };
        ProblemPath {
            archive: Some((zip.to_owned(), name)),
            ..ProblemPath::whole(root)
        }
    });
    Ok(problems.collect())
}

/// Returns the problems that one path on the command line refers to.
fn locate(path: &Path, scratch: &Path) -> Result<Vec<ProblemPath>> {
    let metadata = std::fs::metadata(path).map_err(|e| ProblemError::at(path, e))?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let found = if metadata.is_dir() {
        let inside = problems_under(path)?;
        if !inside.is_empty() {
            return Ok(inside.into_iter().map(ProblemPath::whole).collect());
        }
        enclosing_problem(path).unwrap_or_else(|| ProblemPath::whole(path))
    } else if PackageFormat::is_manifest(path) {
        ProblemPath::whole(path.parent().unwrap_or(path))
    } else if practice::is_case_file(path) {
        ProblemPath::whole(path)
    } else if extension == "zip" || extension == "kpp" {
        return unzip(path, scratch);
    } else {
        enclosing_problem(path).unwrap_or_else(|| {
            let root = native::folder_of_lone_input(path);
            ProblemPath::new(root, path.strip_prefix(root).unwrap_or(path))
        })
    };
    Ok(vec![found])
}

/// Reads a folder without a manifest. The result has several problems only if the folder has
/// several test case files from CPH or cargo-compete.
fn load_without_manifest(at: &ProblemPath) -> Result<Vec<ProblemDraft>> {
    let mut problem = native::load_plain_folder(&at.root, &at.parts)?;
    let mut inputs = problem.spec.cases.iter().map(|case| case.input().path());
    if inputs.any(|input| native::is_input(input.strip_prefix(&at.root).unwrap_or(input))) {
        return Ok(vec![problem]);
    }
    let files = practice::case_files_in(&at.root);
    if files.is_empty() || !at.parts.contains(&PathBuf::new()) {
        practice::read_atcoder_settings(&mut problem);
        return Ok(vec![problem]);
    }
    files.iter().map(|f| practice::load_case_file(f)).collect()
}

fn load(at: &ProblemPath, query: &ProblemQuery) -> Result<Vec<ProblemDraft>> {
    let discover = |problem: &ProblemDraft| {
        let mut problem = problem.clone();
        query
            .overrides
            .apply(&mut problem)
            .map_err(|error| Fault::Problem(error.to_string()))?;
        (query.discover)(&problem.finish())
    };
    let problems = match PackageFormat::of(&at.root) {
        Some(PackageFormat::Kattis) => vec![kattis::import(&at.root)?],
        Some(PackageFormat::Polygon) => vec![polygon::import(&at.root)?],
        Some(PackageFormat::Cms) => vec![cms::import(&at.root)?],
        Some(PackageFormat::Native) => vec![native::load(&at.root, query.need, &discover)?],
        None if at.root.is_file() => vec![practice::load_case_file(&at.root)?],
        None => load_without_manifest(at)?,
    };
    problems.into_iter().map(|p| select(p, at, query)).collect()
}

/// Applies the command line's overrides to a problem, and selects the cases that were asked for.
fn select(
    mut problem: ProblemDraft,
    at: &ProblemPath,
    query: &ProblemQuery,
) -> Result<ProblemDraft> {
    if let Some((zip, name)) = &at.archive {
        problem.user_path = zip.clone();
        (problem.spec.name, problem.spec.imported) = (name.clone(), true);
    }
    if problem.statement.is_none() {
        problem.statement = statement::with_usual_name(&problem.root);
    }
    query.overrides.apply(&mut problem)?;
    // If the problem was found from the user's source file, no warning is given, because a nearby
    // file such as `check.cpp` is probably just another solution.
    if problem.tools.new_cases.is_none() {
        ignored_files::warn(&mut problem);
    }
    let parts: Vec<PathBuf> = at.parts.iter().map(|part| at.root.join(part)).collect();
    let is_named = |case: &Case| {
        let name = case
            .invocation
            .test
            .as_ref()
            .map_or(&case.name, |test| &test.file);
        let path = match case.input().is_inline() {
            true => Cow::Owned(at.root.join(name)),
            false => Cow::Borrowed(case.input().path()),
        };
        at.parts.contains(&PathBuf::new()) || parts.iter().any(|part| path.starts_with(part))
    };
    let (cases, tools) = (&problem.spec.cases, &mut problem.tools);
    let needs_cases = match query.need {
        RequiredTestData::Cases => true,
        RequiredTestData::Inputs => problem.spec.suite.is_none(),
        RequiredTestData::Nothing => false,
    };
    if needs_cases && !cases.iter().any(is_named) {
        let advice = if tools.to_generate.iter().any(|entry| is_named(&entry.case)) {
            "run `minejudge gen` to write them"
        } else if tools.new_cases.is_some() {
            "put NAME.in and NAME.out beside it, get its samples with `minejudge listen`, \
             or give it an input with --input"
        } else {
            "inputs are named NAME.in, NAME/input.txt, or like sample_input.txt or in_1.txt"
        };
        let path: PathBuf = match at.parts[0] == Path::new("") {
            true => problem.user_path.components().collect(),
            false => parts[0].components().collect(),
        };
        let unread = match join_list(ignored_files::foreign_settings(&problem.root)) {
            names if names.is_empty() || problem.spec.imported => String::new(),
            names => {
                format!(". minejudge does not read {names}, so unpack or generate the cases first")
            }
        };
        return Err(ProblemError::at(
            &path,
            format!("no cases found; {advice}{unread}"),
        ));
    }
    let is_wanted =
        |case: &Case| is_named(case) && query.cases.is_none_or(|wanted| wanted.matches_case(case));
    let selected = (0..cases.len()).filter(|&index| is_wanted(&cases[index]));
    problem.selection = CaseSelection(selected.collect());
    tools.to_generate.retain(|entry| is_wanted(&entry.case));
    Ok(problem)
}

/// Loads the problem for a source file. Uses the cases next to the source file, or else the problem
/// whose folder contains the source file.
fn load_for_source(source: &Path, query: &ProblemQuery) -> Result<Vec<ProblemDraft>> {
    let root = match practice::find_for_source(source)? {
        ProblemForSource::Folder(root) => root,
        ProblemForSource::Cases(mut problem) => match enclosing_problem(source) {
            Some(outer) if problem.spec.cases.is_empty() => outer.root,
            _ => {
                problem.user_path = source.to_owned();
                let at = ProblemPath::whole(&problem.root);
                return Ok(vec![select(*problem, &at, query)?]);
            }
        },
    };
    let mut problems = load(&ProblemPath::whole(&root), query)?;
    for problem in &mut problems {
        problem.tools.data_paths.push(root.clone());
    }
    Ok(problems)
}

/// Loads the problems at the query's paths. If several paths lead into the same problem, that
/// problem is loaded only once.
fn load_paths(query: &ProblemQuery) -> Result<Vec<ProblemDraft>> {
    let mut found: Vec<(PathBuf, ProblemPath)> = Vec::new();
    for path in query.paths {
        for at in locate(path, query.scratch)? {
            let real = (at.root.canonicalize()).map_err(|e| ProblemError::at(&at.root, e))?;
            match found.iter_mut().find(|(known, _)| *known == real) {
                Some((_, known)) => known.parts.extend(at.parts),
                None => found.push((real, at)),
            }
        }
    }
    let loaded: Result<Vec<_>> = found.iter().map(|(_, at)| load(at, query)).collect();
    Ok(loaded?.into_iter().flatten().collect())
}

/// Finds and reads the problems of a query. A problem with no selected case is left out, unless
/// the command needs no case files.
pub fn find(query: &ProblemQuery) -> Result<Vec<Problem>> {
    let has_cases =
        |path: &PathBuf| native::has_usual_cases(path) || enclosing_problem(path).is_some();
    let mut problems = match query.source {
        Some(source) if query.paths.is_empty() => load_for_source(source, query)?,
        Some(source) if !query.paths.iter().any(has_cases) => {
            load_for_source(source, query).or_else(|error| load_paths(query).map_err(|_| error))?
        }
        None if query.paths.is_empty() => {
            let empty = ProblemDraft::new(".".as_ref());
            vec![select(empty, &ProblemPath::whole("."), query)?]
        }
        _ => load_paths(query)?,
    };
    // Reports identify problems by name, so problems that have the same name use their paths as
    // names instead.
    let names: Vec<String> = problems.iter().map(|p| p.spec.name.clone()).collect();
    for problem in &mut problems {
        let same = names.iter().filter(|name| **name == problem.spec.name);
        if same.count() > 1 {
            problem.spec.name = walk::name_of(&problem.user_path);
        }
    }
    let has_selection = |problem: &ProblemDraft| !problem.selection.0.is_empty();
    if query.need != RequiredTestData::Nothing && !problems.iter().any(has_selection) {
        let cases = problems.iter().flat_map(|problem| &problem.spec.cases);
        let names = join_list(cases.map(|case| &case.name));
        let what = match names.is_empty() {
            true => "the cases of a [suite] are its tests, which have no inputs or answers".into(),
            false => format!("--case matches no case; there are {names}"),
        };
        return Err(ProblemError(what));
    }
    problems.retain(|problem| query.need == RequiredTestData::Nothing || has_selection(problem));
    Ok(problems.into_iter().map(ProblemDraft::finish).collect())
}
