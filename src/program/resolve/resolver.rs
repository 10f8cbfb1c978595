//! Decides what kind of program the files are, and checks it against the submission rules.

use super::call::{self, select_program};
use super::selection::ProgramDetectionError;
use super::{executable, make, stage, suite};
use crate::language::Language;
use crate::model::{Fault, join_list};
use crate::problem::{LanguageChoice, ProblemSpec, ProgramSources, SourceLayout};
use crate::program::plan::{BuildPlan, CompileErrorVerdict, Compiled};
use crate::program::sandbox_hints::cargo_hint;
use std::collections::BTreeSet;

pub fn resolve(sources: &ProgramSources, spec: &ProblemSpec) -> Result<Compiled<BuildPlan>, Fault> {
    let has_suite = suite::of(sources, spec).is_some();
    if let Some(plan) = executable::scripts(sources, spec)?.filter(|_| !has_suite) {
        return Ok(Ok(plan));
    }
    if let Some(plan) = executable::single_file(sources, spec)? {
        let needs_source = !spec.rules.forbidden.is_empty() || make::of(sources, spec).is_some();
        if has_suite || needs_source && spec.rules_apply_to(sources.role) {
            let what = "this problem needs source code, and not an executable";
            return Ok(Err(CompileErrorVerdict(what.into())));
        }
        return Ok(check_language(&Language::Binary, sources, spec).map(|()| plan));
    }
    let selection = select_program(sources, spec).map_err(|why| {
        let manifest = sources.files.iter().find(|file| file.name == "Cargo.toml");
        let manifest = manifest.filter(|_| spec.practice_config().is_some());
        let hint = manifest.and_then(|file| cargo_hint(file.blob.path()));
        let hint = hint.map_or(String::new(), |hint| format!("\nhint: {hint}"));
        let why = explain(why, sources, spec);
        Fault::Submission(format!("{}: {why}{hint}", sources.name))
    })?;
    if let Err(error) = check_language(&selection.language, sources, spec) {
        return Ok(Err(error));
    }
    let mut plan = match (
        stage::plan(sources, spec, &selection)?,
        call::function_of(sources, spec),
    ) {
        (Ok(mut plan), Some(name)) => call::add_driver(&mut plan, name, spec)?.map(|()| plan),
        (plan, _) => plan,
    };
    if let Ok(plan) = &mut plan {
        plan.separate_notebook_cells();
    }
    Ok(plan)
}

fn check_language(
    language: &Language,
    sources: &ProgramSources,
    spec: &ProblemSpec,
) -> Compiled<()> {
    if let Some(name) = call::function_of(sources, spec) {
        call::check_language(language, name, spec)?;
    }
    if !spec.rules_apply_to(sources.role) || spec.rules.allows(language) {
        return Ok(());
    }
    let allowed = join_list(spec.rules.allowed_languages.iter().flatten());
    Err(CompileErrorVerdict(format!(
        "this problem allows only {allowed}"
    )))
}

fn explain(why: ProgramDetectionError, sources: &ProgramSources, spec: &ProblemSpec) -> String {
    let known = spec.languages.names().join(", ");
    let name = |&file: &usize| sources.files[file].name.as_str();
    match (why, &sources.language) {
        (ProgramDetectionError::Nothing, LanguageChoice::Forced(language)) => {
            match spec.languages.config(language) {
                Some(_) => format!("there is no {language} source"),
                None => format!("the language `{language}` is not one of {known}"),
            }
        }
        (ProgramDetectionError::Nothing, _) if sources.layout == SourceLayout::File => format!(
            "it is neither an executable nor source code with a known extension; \
             pass --language with one of {known}"
        ),
        (ProgramDetectionError::Nothing, _) => format!("it holds no source code in any of {known}"),
        (ProgramDetectionError::Ambiguous(file), _) => {
            format!("the path of {} names more than one problem", name(&file))
        }
        (ProgramDetectionError::Candidates(files), _) => {
            let of_file = |file| spec.languages.of_file(name(file));
            let languages: BTreeSet<&Language> = files.iter().filter_map(of_file).collect();
            match languages.len() {
                2.. => format!(
                    "it mixes {}; choose one with --language",
                    join_list(languages)
                ),
                _ => format!(
                    "it is not clear which of {} starts the program; \
                     name that one after the problem, or remove the others",
                    join_list(files.iter().map(name))
                ),
            }
        }
    }
}
