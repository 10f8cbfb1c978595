//! minejudge's own format: a folder of cases, with or without `problem.toml`.

mod groups;
mod layout;
mod manifest;
mod pairing;

pub use layout::{folder_of_lone_input, is_input};

use super::format::{PackageFormat, is_problem};
use super::overrides::{file_name, program, tool};
use super::{Case, Checker, Draft, Group, Language, Patterns, Problem, ProblemError, Recipe};
use super::{Result, example, walk};
use crate::compare::{Rules, Tolerance};
use crate::model::listed;
use manifest::{Document, Manifest};
use pairing::Pairing;
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

/// The files in the folders that `enter` admits, without those of problems nested in this one.
fn own_files(root: &Path, enter: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    walk::files(root, |folder| {
        !is_problem(&root.join(folder)) && enter(folder)
    })
}

/// A folder without a manifest. Where single files were named, only their surroundings are read.
pub fn bare(root: &Path, parts: &[PathBuf]) -> Result<Draft> {
    let is_whole = parts.iter().any(|part| part == Path::new(""));
    let near = |folder: &Path| {
        let mut places = parts
            .iter()
            .flat_map(|part| [part.clone(), layout::with_output_for_input(part)]);
        places.any(|place| {
            place
                .parent()
                .is_some_and(|p| p.as_os_str().eq_ignore_ascii_case(folder))
        })
    };
    let files = own_files(root, |folder| is_whole || near(folder))?;
    let wanted = |_: &str, file: &Path| is_whole || parts.iter().any(|part| part == file);
    let pairing = Pairing::new(root, &files, wanted)?;
    let mut problem = Draft::new(root);
    if let ([file], false) = (parts, is_whole) {
        problem.address = root.join(file);
    }
    problem.spec.scoring = Some(Group::evenly(pairing.cases.len()));
    problem.tools.examples = example::by_folder(root, &mut problem.tools.unverifiable);
    (problem.spec.cases, problem.warnings) = (pairing.cases, pairing.warnings);
    Ok(problem)
}

pub fn load(root: &Path) -> Result<Draft> {
    let (manifest, document, mut problem) = read(root)?;
    let recipes = problem.tools.recipes.iter().map(|recipe| &recipe.case);
    let unwritten = recipes.filter(|case| !case.input().exists());
    let unwritten: Vec<&String> = unwritten.map(|case| &case.name).collect();
    if !unwritten.is_empty() {
        let names = listed(unwritten);
        let what = format!("not judged until `minejudge gen` writes them: {names}");
        problem.warnings.push(what);
    }
    if !problem.spec.cases.is_empty() {
        problem.spec.scoring = Some(groups::assemble(&manifest.group, &document, &mut problem)?);
    }
    Ok(problem)
}

/// For the commands that make cases: a group may name some that are not there yet.
pub fn load_unscored(root: &Path) -> Result<Draft> {
    Ok(read(root)?.2)
}

fn read(root: &Path) -> Result<(Manifest, Document, Draft)> {
    let document = Document::read(&root.join(PackageFormat::Native.manifest()))?;
    let manifest = document.parse()?;
    let mut problem = Draft::new(root);
    problem.aliases = manifest.aliases.iter().map(ToString::to_string).collect();
    problem.tools.examples = example::by_folder(root, &mut problem.tools.unverifiable);
    problem.spec.io.normalize = manifest.io.normalize.unwrap_or(true);
    problem.spec.io.input = document.check(&manifest.io.input, |name| file_name(name))?;
    problem.spec.io.output = document.check(&manifest.io.output, |name| file_name(name))?;
    read_languages(&manifest, &document, &mut problem)?;
    read_programs(&manifest, &document, &mut problem)?;
    read_cases(&manifest, &document, &mut problem)?;
    Ok((manifest, document, problem))
}

fn read_languages(manifest: &Manifest, document: &Document, problem: &mut Draft) -> Result<()> {
    let languages = &mut problem.spec.languages;
    for (name, row) in &manifest.languages {
        let mut row = row.clone();
        for path in row.readable.iter_mut().flatten() {
            let placed = std::path::absolute(problem.root.join(&path)).unwrap_or_default();
            *path = placed.to_string_lossy().into_owned();
        }
        let row = languages.extend(name.get_ref().as_str().into(), row);
        if row.run.as_ref().is_none_or(|run| run.0.is_empty()) {
            return Err(document.error(name.span(), "a language needs a `run` command"));
        }
    }
    problem.limits.all = manifest.limits.all;
    for (name, limits) in &manifest.limits.languages {
        let language = Language::from(name.get_ref().as_str());
        if !languages.knows(&language) {
            let (rows, rowless) = (languages.names(), Language::ROWLESS.map(String::from));
            let known = [rows.join(", "), rowless.join(", ")].join(", ");
            let what = format!("unknown language `{name}`, expected one of {known}");
            return Err(document.error(name.span(), what));
        }
        problem.limits.by_language.insert(language, *limits);
    }
    Ok(())
}

fn read_programs(manifest: &Manifest, document: &Document, problem: &mut Draft) -> Result<()> {
    let root = problem.root.clone();
    let tool = |key| document.check(key, |name: &PathBuf| tool(&root, name));
    problem.tools.generator = tool(&manifest.generator)?;
    if let (Some(name), Some(validator)) = (&manifest.validator, tool(&manifest.validator)?) {
        problem
            .tools
            .set_validator(&name.get_ref().to_string_lossy(), validator);
    }
    if let Some(reference) = tool(&manifest.reference)? {
        problem.tools.set_reference(reference);
    }
    let protocol = manifest.compare.protocol;
    let checker = |key| {
        document.check(key, |name: &PathBuf| {
            Checker::new(&program(&root, name)?, protocol)
        })
    };
    problem
        .spec
        .checkers
        .extend(checker(&manifest.compare.checker)?);
    problem.spec.interactor = checker(&manifest.compare.interactor)?;
    Ok(())
}

/// A new case must lie inside the problem, where the search will find it.
fn check_case_name(name: &str, wanted: Option<&Patterns>) -> Result<(), String> {
    let is_plain = |part: Component| matches!(part, Component::Normal(part) if !walk::is_skipped(part.as_ref(), true));
    if name.is_empty() || name.ends_with('/') || !Path::new(name).components().all(is_plain) {
        return Err(format!(
            "`{name}` cannot name a case; use a path inside the problem, such as random/01"
        ));
    }
    let spellings = ["", ".in", "/input.txt"].map(|end| format!("{name}{end}"));
    match wanted.is_none_or(|wanted| spellings.iter().any(|spelling| wanted.matches(spelling))) {
        true => Ok(()),
        false => Err(format!(
            "`{name}` would never be judged, since `cases` in problem.toml leaves it out"
        )),
    }
}

fn read_cases(manifest: &Manifest, document: &Document, problem: &mut Draft) -> Result<()> {
    let root = &problem.root;
    let rules = Rules {
        mode: manifest.compare.mode,
        tolerance: document.check(&manifest.compare.tolerance, |&e| Tolerance::either(e))?,
        ..Rules::default()
    };
    let patterns = document.check(&manifest.cases, |patterns| Patterns::new(patterns))?;
    let wanted = |name: &str, file: &Path| {
        patterns
            .as_ref()
            .is_none_or(|p| p.matches(name) || p.matches(&walk::name_of(file)))
    };
    let files = own_files(root, |_| true)?;
    let pairing = Pairing::new(root, &files, wanted)?;
    let mut names = HashSet::new();
    for table in &manifest.generate {
        let name = table.case.get_ref();
        check_case_name(name, patterns.as_ref())
            .map_err(|what| document.error(table.case.span(), what))?;
        if !names.insert(name) {
            return Err(document.error(table.case.span(), "this case is generated twice"));
        }
        problem.tools.recipes.push(Recipe {
            case: pairing.place_for(name),
            args: table.args.iter().map(ToString::to_string).collect(),
        });
    }
    (problem.spec.cases, problem.warnings) = (pairing.cases, pairing.warnings);
    let full_score = document.check(&manifest.compare.full_score, |&score| {
        match score > 0.0 && score.is_finite() {
            true => Ok(score),
            false => Err("`full_score` must be above 0".into()),
        }
    })?;
    problem.tools.case_filter = patterns;
    for case in problem.all_cases_mut() {
        case.expectation.rules = rules;
        case.expectation.full_score = full_score.or(Some(1.0));
    }
    Ok(())
}

/// Where a new case of this name would go, in the layout of the others.
pub fn place_for_case(problem: &Problem, name: &str) -> Result<Case> {
    check_case_name(name, problem.tools.case_filter.as_ref()).map_err(ProblemError)?;
    let files = own_files(&problem.root, |_| true)?;
    Ok(Pairing::new(&problem.root, &files, |_, _| true)?.place_for(name))
}
