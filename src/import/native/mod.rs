//! minejudge's own format: a folder of cases, with or without `problem.toml`.

mod cases;
mod data;
mod groups;
mod layout;
mod manifest;
mod pairing;
mod short;
mod submission;

pub use layout::{CaseLayout, Layouts, folder_of_lone_input, is_input};
pub use pairing::Pairing;
pub use short::{is_case_word, words};

use super::overrides::{file_name, program, tool};
use crate::language::Language;
use crate::model::join_list;
use crate::problem::{
    Case, CasePatterns, Checker, Document, GenerateEntry, Group, Invocation, PackageFormat,
    Problem, ProblemDraft, ProblemError, RequiredFiles, Result, example, is_problem, walk,
};
use cases::{CaseReader, check_name};
use data::{Audience, DataFolders};
use manifest::{CaseCompareTable, CaseTable, Manifest};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The files in the folders that `enter` admits, without those of problems nested in this one.
fn own_files(root: &Path, enter: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    walk::files(root, |folder| {
        !is_problem(&root.join(folder)) && enter(folder)
    })
}

/// A folder without a manifest. Where single files were named, only their surroundings are read.
pub fn bare(root: &Path, parts: &[PathBuf]) -> Result<ProblemDraft> {
    let is_whole = parts.iter().any(|part| part == Path::new(""));
    let near = |folder: &Path| {
        let mut places = parts.iter().flat_map(|part| {
            let usual = [part.clone(), layout::with_output_for_input(part)];
            usual.into_iter().chain(short::answers(part))
        });
        places.any(|place| {
            place
                .parent()
                .is_some_and(|p| p.as_os_str().eq_ignore_ascii_case(folder))
        })
    };
    let files = own_files(root, |folder| is_whole || near(folder))?;
    let wanted = |_: &str, file: &Path| is_whole || parts.iter().any(|part| part == file);
    let pairing = Pairing::new(root, &files, &wanted)?;
    let mut problem = ProblemDraft::new(root);
    if let ([file], false) = (parts, is_whole) {
        problem.address = root.join(file);
    }
    problem.spec.scoring = Some(Group::evenly(pairing.cases.len()));
    problem.tools.examples = example::by_folder(root, &mut problem.tools.unverifiable);
    problem.warnings.extend(orphan_warning(&pairing.orphans));
    problem.spec.cases = pairing.cases;
    Ok(problem)
}

/// Whether a folder has a case in one of the usual layouts, or a problem in it.
pub fn has_usual_cases(root: &Path) -> bool {
    let mut has_problem = is_problem(root);
    let files = walk::files(root, |folder| {
        has_problem |= is_problem(&root.join(folder));
        !has_problem
    });
    files.is_ok_and(|files| files.iter().any(|file| is_input(file))) || has_problem
}

fn orphan_warning(answers: &[PathBuf]) -> Option<String> {
    let names = join_list(answers.iter().map(|answer| answer.display()));
    (!answers.is_empty()).then(|| format!("no input goes with {names}"))
}

pub fn load(root: &Path, need: RequiredFiles) -> Result<ProblemDraft> {
    let (manifest, document, mut problem) = read(root, need)?;
    // A group may name cases that are yet to be made.
    if need == RequiredFiles::Recipes {
        return Ok(problem);
    }
    let recipes = problem.tools.recipes.iter().map(|recipe| &recipe.case);
    let unwritten = recipes.filter(|case| !case.input().exists());
    let unwritten: Vec<&String> = unwritten.map(|case| &case.name).collect();
    if !unwritten.is_empty() {
        let names = join_list(unwritten);
        let what = format!("not judged until `minejudge gen` writes them: {names}");
        problem.warnings.push(what);
    }
    if !problem.spec.cases.is_empty() {
        problem.spec.scoring = Some(groups::assemble(&manifest.group, &document, &mut problem)?);
    }
    Ok(problem)
}

fn read(root: &Path, need: RequiredFiles) -> Result<(Manifest, Document, ProblemDraft)> {
    let document = Document::read(&root.join(PackageFormat::Native.manifest()))?;
    let manifest = Manifest::of(&document)?;
    let mut problem = ProblemDraft::new(root);
    problem.aliases = manifest.aliases.iter().map(ToString::to_string).collect();
    problem.tools.examples = example::by_folder(root, &mut problem.tools.unverifiable);
    problem.spec.io.normalize = manifest.io.normalize.unwrap_or(true);
    problem.spec.io.input = document.check(&manifest.io.input, |name| file_name(name))?;
    problem.spec.io.output = document.check(&manifest.io.output, |name| file_name(name))?;
    read_languages(&manifest, &document, &mut problem)?;
    read_programs(&manifest, &document, &mut problem)?;
    let mut data = DataFolders::default();
    submission::read(&manifest.submission, &document, &mut data, &mut problem)?;
    read_cases(&manifest, &document, &mut data, need, &mut problem)?;
    data.require_no_secret(&problem, &document)?;
    require_run(&manifest, &document, &problem)?;
    let written = problem
        .spec
        .cases
        .iter()
        .flat_map(|case| &case.expectation.writes);
    let written = written.map(|file| file.blob.path().to_owned());
    problem.tools.data = data.paths().cloned().chain(written).collect();
    Ok((manifest, document, problem))
}

fn read_languages(
    manifest: &Manifest,
    document: &Document,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let languages = &mut problem.spec.languages;
    for (name, row) in &manifest.languages {
        let mut row = row.clone();
        (row.place_paths(&problem.root)).map_err(|what| document.error(name.span(), what))?;
        if let Some(folders) = &row.include {
            (row.readable.get_or_insert_default()).extend_from_slice(folders);
        }
        let language = Language::from(name.get_ref().as_str());
        (problem.tools.languages).insert(language.clone(), row.clone());
        let row = languages.extend(language, row);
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

fn read_programs(
    manifest: &Manifest,
    document: &Document,
    problem: &mut ProblemDraft,
) -> Result<()> {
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

fn require_run(manifest: &Manifest, document: &Document, problem: &ProblemDraft) -> Result<()> {
    let needs_it = |case: &&Case| {
        (case.invocation.shell.as_ref()).is_none_or(|line| line.contains(Invocation::PROGRAM))
    };
    let table = &manifest.submission;
    if let (Some(build), None) = (&table.build, &table.run)
        && let Some(case) = problem.spec.cases.iter().find(needs_it)
    {
        let what = format!(
            "the case `{}` needs to know what this makes; add `run = \"./NAME\"`",
            case.name
        );
        return Err(document.error(build.span(), what));
    }
    Ok(())
}

fn read_cases(
    manifest: &Manifest,
    document: &Document,
    data: &mut DataFolders,
    need: RequiredFiles,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let (root, compare) = (&problem.root.clone(), &manifest.compare);
    let rules = CaseCompareTable {
        mode: compare.mode,
        tolerance: compare.tolerance.clone(),
        ignore_case: compare.ignore_case,
        extract: compare.extract.clone(),
    };
    let rules = cases::rules(&rules, document)?;
    let common_files = data.read(&manifest.io.files, Audience::EveryCase, document, root)?;
    for table in &manifest.case {
        data.read(&table.files, Audience::SomeCases, document, root)?;
    }
    let patterns = document.check(&manifest.cases, |patterns| CasePatterns::new(patterns))?;
    let wanted = |name: &str, file: &Path| {
        patterns
            .as_ref()
            .is_none_or(|p| p.matches(name) || p.matches(&walk::name_of(file)))
    };
    let files = own_files(root, |_| true)?;
    // What a table makes or names has its own place, and a file such as `in.txt` is then data.
    let is_pattern = |table: &CaseTable| table.name.get_ref().to_string().contains(['*', '?']);
    let pairing = match manifest.generate.is_empty() && manifest.case.iter().all(is_pattern) {
        true => Pairing::new(root, &files, &|name, file| {
            wanted(name, file) && (is_input(file) || !data.holds(&root.join(file)))
        }),
        false => Pairing::of(Layouts::Usual, root, &files, &wanted),
    }?;
    let mut names = HashSet::new();
    for table in &manifest.generate {
        let name = table.case.get_ref();
        check_name(name, patterns.as_ref())
            .map_err(|what| document.error(table.case.span(), what))?;
        if !names.insert(name) {
            return Err(document.error(table.case.span(), "this case is generated twice"));
        }
        problem.tools.recipes.push(GenerateEntry {
            case: pairing.place_for(name),
            args: table.args.iter().map(ToString::to_string).collect(),
        });
    }
    let Pairing {
        cases, mut orphans, ..
    } = pairing;
    problem.spec.cases = cases;
    // A program's data may be named as an input is.
    (problem.spec.cases).retain(|case| !data.holds(case.input().path()) || case.answer().exists());
    let full_score = document.check(&manifest.compare.full_score, |&score| {
        match score > 0.0 && score.is_finite() {
            true => Ok(score),
            false => Err("`full_score` must be above 0".into()),
        }
    })?;
    problem.tools.case_filter = patterns;
    for case in problem.all_cases_mut() {
        case.invocation.files.clone_from(&common_files);
        case.expectation.rules = rules.clone();
        case.expectation.full_score = full_score.or(Some(1.0));
    }
    CaseReader {
        document,
        data,
        root,
        need,
    }
    .read(&manifest.case, problem)?;
    if !orphans.is_empty() {
        let used: HashSet<&Path> = problem
            .spec
            .cases
            .iter()
            .flat_map(Case::blobs)
            .map(|blob| blob.path())
            .collect();
        orphans.retain(|file| !used.contains(file.as_path()) && !data.holds(file));
    }
    problem.warnings.extend(orphan_warning(&orphans));
    let is_hollow = |case: &&Case| {
        let expectation = &case.expectation;
        !case.input().is_inline() && !expectation.has_own_demands() && !expectation.uses_answer()
    };
    let hollow: Vec<&String> = problem
        .spec
        .cases
        .iter()
        .filter(is_hollow)
        .map(|case| &case.name)
        .collect();
    if !hollow.is_empty() && need == RequiredFiles::Cases {
        let what = format!(
            "any output passes until `minejudge bless` writes an answer: {}",
            join_list(hollow)
        );
        problem.warnings.push(what);
    }
    Ok(())
}

/// Where a new case of this name would go, in the layout of the others.
pub fn place_for_case(problem: &Problem, name: &str) -> Result<Case> {
    check_name(name, problem.tools.case_filter.as_ref()).map_err(ProblemError)?;
    if let Some(place) = &problem.tools.new_cases {
        return Ok(place.case(name));
    }
    let files = own_files(&problem.root, |_| true)?;
    Ok(Pairing::new(&problem.root, &files, &|_, _| true)?.place_for(name))
}
