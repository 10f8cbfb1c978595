//! From the paths on the command line to problems, with the wanted cases selected.

use super::ProblemOverrides;
use super::practice::{self, Found};
use super::{cms, kattis, native, polygon, unread};
use crate::files::archive::{ArchiveLimits, unpack};
use crate::model::{Bytes, join_list};
use crate::problem::{
    Case, CasePatterns, CaseSelection, PackageFormat, Problem, ProblemDraft, ProblemError,
    RequiredFiles, Result, is_problem, walk,
};
use std::borrow::Cow;
use std::path::{Path, PathBuf};

const PACKAGE_LIMITS: ArchiveLimits = ArchiveLimits {
    size: Bytes::mib(4096),
    entries: 100_000,
};

pub struct ProblemQuery<'a> {
    pub paths: &'a [PathBuf],
    /// Its cases are wanted, unless `paths` has some in the usual layouts.
    pub source: Option<&'a Path>,
    pub cases: Option<&'a CasePatterns>,
    pub overrides: &'a ProblemOverrides,
    pub need: RequiredFiles,
    /// Where zipped packages are unpacked.
    pub scratch: &'a Path,
}

/// A problem that a path leads to.
struct Hit {
    root: PathBuf,
    /// The files or folders in it that were named. The empty path is all of it.
    parts: Vec<PathBuf>,
    /// The zip that it came from, and the name that it goes by.
    archive: Option<(PathBuf, String)>,
}

impl Hit {
    fn new(root: impl Into<PathBuf>, part: impl Into<PathBuf>) -> Self {
        let root = Some(root.into()).filter(|root| root != Path::new(""));
        Self {
            root: root.unwrap_or_else(|| ".".into()),
            parts: vec![part.into()],
            archive: None,
        }
    }
}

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
        // A folder of cases beside the problems is a problem too, and must not go unjudged.
        let inputs = loose.iter().filter(|file| native::is_input(file));
        let tops = inputs.filter_map(|file| file.parent()?.iter().next());
        let mut bare: Vec<PathBuf> = tops.map(|top| folder.join(top)).collect();
        bare.sort();
        bare.dedup();
        roots.extend(bare);
    }
    roots.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    Ok(roots)
}

fn enclosing_problem(path: &Path) -> Option<Hit> {
    let inside = |root: &Path, path: &Path| {
        PackageFormat::of(root).and_then(|_| Some(Hit::new(root, path.strip_prefix(root).ok()?)))
    };
    let as_typed = path.ancestors().take_while(|a| a.file_name().is_some());
    as_typed
        .skip(1)
        .find_map(|root| inside(root, path))
        .or_else(|| {
            let real = path.canonicalize().ok()?;
            real.ancestors().find_map(|root| inside(root, &real))
        })
}

fn unzip(zip: &Path, scratch: &Path) -> Result<Vec<Hit>> {
    let folder = tempfile::tempdir_in(scratch)
        .map_err(|e| ProblemError::at(scratch, e))?
        .keep();
    unpack(zip, &folder, encoding_rs::UTF_8, PACKAGE_LIMITS)
        .map_err(|e| ProblemError::at(zip, e))?;
    let mut roots = problems_under(&folder)?;
    if roots.is_empty() {
        roots.push(folder.clone());
    }
    let hits = roots.into_iter().map(|root| {
        let name = if root == folder {
            zip.file_stem()
        } else {
            root.file_name()
        };
        Hit {
            archive: Some((
                zip.to_owned(),
                walk::name_of(name.unwrap_or_default().as_ref()),
            )),
            ..Hit::new(root, "")
        }
    });
    Ok(hits.collect())
}

fn follow(path: &Path, scratch: &Path) -> Result<Vec<Hit>> {
    let is_folder = std::fs::metadata(path)
        .map_err(|e| ProblemError::at(path, e))?
        .is_dir();
    if is_folder {
        let inside = problems_under(path)?;
        if !inside.is_empty() {
            return Ok(inside.into_iter().map(|root| Hit::new(root, "")).collect());
        }
        return Ok(vec![
            enclosing_problem(path).unwrap_or_else(|| Hit::new(path, "")),
        ]);
    }
    if practice::is_suite(path) && !PackageFormat::is_manifest(path) {
        return Ok(vec![Hit::new(path, "")]);
    }
    let extension = path.extension().unwrap_or_default();
    if ["zip", "kpp"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
    {
        return unzip(path, scratch);
    }
    if PackageFormat::is_manifest(path) {
        return Ok(vec![Hit::new(path.parent().unwrap_or(path), "")]);
    }
    Ok(vec![enclosing_problem(path).unwrap_or_else(|| {
        let root = native::folder_of_lone_input(path);
        Hit::new(root, path.strip_prefix(root).unwrap_or(path))
    })])
}

/// A folder without a manifest. It gives several problems only if it has several suites.
fn bare(hit: &Hit) -> Result<Vec<ProblemDraft>> {
    let mut problem = native::bare(&hit.root, &hit.parts)?;
    let mut inputs = problem.spec.cases.iter().map(|case| case.input().path());
    if inputs.any(|input| native::is_input(input.strip_prefix(&hit.root).unwrap_or(input))) {
        return Ok(vec![problem]);
    }
    let suites = practice::suites_in(&hit.root);
    if suites.is_empty() || !hit.parts.contains(&PathBuf::new()) {
        practice::read_atcoder_settings(&mut problem);
        return Ok(vec![problem]);
    }
    suites
        .iter()
        .map(|file| practice::load_suite(file))
        .collect()
}

fn load(hit: &Hit, query: &ProblemQuery) -> Result<Vec<ProblemDraft>> {
    let problem = match PackageFormat::of(&hit.root) {
        Some(PackageFormat::Kattis) => kattis::import(&hit.root)?,
        Some(PackageFormat::Polygon) => polygon::import(&hit.root)?,
        Some(PackageFormat::Cms) => cms::import(&hit.root)?,
        Some(PackageFormat::Native) => native::load(&hit.root, query.need)?,
        None if hit.root.is_file() => practice::load_suite(&hit.root)?,
        None => {
            let problems = bare(hit)?.into_iter();
            return problems
                .map(|problem| select(problem, hit, query))
                .collect();
        }
    };
    Ok(vec![select(problem, hit, query)?])
}

/// Lays the settings over a problem, and picks the cases that were asked for.
fn select(mut problem: ProblemDraft, hit: &Hit, query: &ProblemQuery) -> Result<ProblemDraft> {
    if let Some((zip, name)) = &hit.archive {
        problem.address = zip.clone();
        (problem.spec.name, problem.spec.imported) = (name.clone(), true);
    }
    query.overrides.apply(&mut problem)?;
    // Beside a source, a file such as `check.cpp` is only another solution.
    if problem.tools.new_cases.is_none() {
        unread::warn(&mut problem);
    }
    let parts: Vec<PathBuf> = hit.parts.iter().map(|part| hit.root.join(part)).collect();
    let is_named = |case: &Case| {
        let place = match case.input().is_inline() {
            true => Cow::Owned(hit.root.join(&case.name)),
            false => Cow::Borrowed(case.input().path()),
        };
        hit.parts.contains(&PathBuf::new()) || parts.iter().any(|part| place.starts_with(part))
    };
    if query.need != RequiredFiles::Recipes && !problem.spec.cases.iter().any(is_named) {
        let advice = match problem
            .tools
            .recipes
            .iter()
            .any(|recipe| is_named(&recipe.case))
        {
            true => "run `minejudge gen` to write them",
            false if problem.tools.new_cases.is_some() => {
                "put NAME.in and NAME.out beside it, get its samples with `minejudge listen`, \
                 or give it an input with --input"
            }
            false => {
                "inputs are named NAME.in, NAME/input.txt, or like sample_input.txt or in_1.txt"
            }
        };
        let place = match hit.parts[0] == Path::new("") {
            true => &problem.address,
            false => &parts[0],
        };
        let place: PathBuf = place.components().collect();
        return Err(ProblemError::at(
            &place,
            format!("no cases found; {advice}"),
        ));
    }
    let is_wanted =
        |case: &Case| is_named(case) && query.cases.is_none_or(|wanted| wanted.matches(&case.name));
    let cases = &problem.spec.cases;
    problem.selection = CaseSelection(
        (0..cases.len())
            .filter(|&at| is_wanted(&cases[at]))
            .collect(),
    );
    problem
        .tools
        .recipes
        .retain(|recipe| is_wanted(&recipe.case));
    Ok(problem)
}

/// The problem of a source: the cases beside it, or else the problem that it lies in.
fn of_source(source: &Path, query: &ProblemQuery) -> Result<Vec<ProblemDraft>> {
    let root = match practice::beside(source)? {
        Found::Problem(root) => root,
        Found::Cases(mut problem) => match enclosing_problem(source) {
            Some(outer) if problem.spec.cases.is_empty() => outer.root,
            _ => {
                problem.address = source.to_owned();
                let hit = Hit::new(&problem.root, "");
                return Ok(vec![select(*problem, &hit, query)?]);
            }
        },
    };
    let mut problems = load(&Hit::new(&root, ""), query)?;
    for problem in &mut problems {
        problem.tools.data.push(root.clone());
    }
    Ok(problems)
}

fn of_paths(query: &ProblemQuery) -> Result<Vec<ProblemDraft>> {
    let mut hits: Vec<(PathBuf, Hit)> = Vec::new();
    for path in query.paths {
        for hit in follow(path, query.scratch)? {
            let real = hit
                .root
                .canonicalize()
                .map_err(|e| ProblemError::at(&hit.root, e))?;
            match hits.iter_mut().find(|(known, _)| *known == real) {
                Some((_, known)) => known.parts.extend(hit.parts),
                None => hits.push((real, hit)),
            }
        }
    }
    let loaded: Result<Vec<_>> = hits.iter().map(|(_, hit)| load(hit, query)).collect();
    Ok(loaded?.into_iter().flatten().collect())
}

pub fn find(query: &ProblemQuery) -> Result<Vec<Problem>> {
    let has_cases =
        |path: &PathBuf| native::has_usual_cases(path) || enclosing_problem(path).is_some();
    let mut problems = match query.source {
        Some(source) if query.paths.is_empty() => of_source(source, query)?,
        Some(source) if !query.paths.iter().any(has_cases) => {
            of_source(source, query).or_else(|error| of_paths(query).map_err(|_| error))?
        }
        None if query.paths.is_empty() => {
            vec![select(
                ProblemDraft::new(".".as_ref()),
                &Hit::new("", ""),
                query,
            )?]
        }
        _ => of_paths(query)?,
    };
    // Reports tell problems apart by name, so namesakes go by their paths.
    let names: Vec<String> = problems
        .iter()
        .map(|problem| problem.spec.name.clone())
        .collect();
    for problem in &mut problems {
        if names
            .iter()
            .filter(|name| **name == problem.spec.name)
            .count()
            > 1
        {
            problem.spec.name = walk::name_of(&problem.address);
        }
    }
    let has_selection = |problem: &ProblemDraft| !problem.selection.0.is_empty();
    if query.need != RequiredFiles::Recipes && !problems.iter().any(has_selection) {
        let names = join_list(
            problems
                .iter()
                .flat_map(|p| &p.spec.cases)
                .map(|case| &case.name),
        );
        return Err(ProblemError(format!(
            "--case matches no case; there are {names}"
        )));
    }
    problems.retain(|problem| query.need == RequiredFiles::Recipes || has_selection(problem));
    Ok(problems.into_iter().map(ProblemDraft::finish).collect())
}
