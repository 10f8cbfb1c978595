//! Imports a package in the Kattis problem package format, legacy or 2025-09.
//!
//! Real packages mix the versions, so the file names and keys of both are read in either.

mod data;
mod flags;
mod scoring;
mod submissions;
mod version;
mod yaml;

use super::format::PackageFormat;
use super::sources::list_folder;
use super::{Case, Checker, Draft, Language, ProblemError, ProgramPath, Protocol, Result, Role};
use super::{Terms, TimeInference, Tool, Validator, is_header, walk};
use crate::model::{Bytes, Seconds};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;
use version::{Version, language_of};
use yaml::Yaml;

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords
    languages allow_file_writing constants";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin
    time_resolution memory output code compilation_time compilation_memory validation_time
    validation_memory validation_output validation_passes";

pub fn import(root: &Path) -> Result<Draft> {
    let mut problem = Draft::imported(root);
    let manifest = Yaml::read(
        &root.join(PackageFormat::Kattis.manifest()),
        &Terms::default(),
    )?;
    manifest.warn_of_unknown(KEYS, &mut problem.warnings);
    let version = match manifest.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => Version::Legacy,
        Some("2023-07" | "2023-07-draft" | "draft") => Version::Draft,
        Some("2025-09" | "2025-09-draft") => Version::Current,
        Some(other) => {
            problem
                .warnings
                .push(format!("the format version `{other}` is read as 2025-09"));
            Version::Current
        }
    };
    let traits = [manifest.words("type")?, manifest.words("validation")?].concat();
    let has = |name: &str| traits.iter().any(|known| known == name);
    let known = [
        "pass-fail",
        "scoring",
        "interactive",
        "default",
        "custom",
        "score",
    ];
    if let Some(other) = traits.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(manifest.error(format!("{other} problems are not supported")));
    }
    problem.spec.terms = read_terms(root, &manifest)?;
    read_limits(&manifest, version, &mut problem)?;
    // A legacy package may carry a validator that it does not use.
    if has("custom")
        || has("interactive")
        || version != Version::Legacy
        || root.join("output_validator").exists()
    {
        problem.spec.checkers = output_validators(root)?;
    }
    if problem.spec.checkers.is_empty() && (has("custom") || has("interactive")) {
        return Err(
            manifest.error("the problem needs an output validator, and the package has none")
        );
    }
    if has("interactive") {
        problem.spec.interactor = problem.spec.checkers.pop();
        if !problem.spec.checkers.is_empty() {
            return Err(
                manifest.error("an interactive problem must have exactly one output validator")
            );
        }
    }
    read_input_validators(&mut problem);
    let tree = data::read(&mut problem, &manifest.words("validator_flags")?)?;
    scoring::read(&tree, &manifest, has("scoring"), version, &mut problem)?;
    if let Some(last) = problem.spec.cases.last() {
        let name = std::mem::take(&mut problem.tools.fresh_case.name);
        problem.tools.fresh_case = Case {
            name,
            hidden: false,
            ..last.clone()
        };
    }
    submissions::read(&mut problem, version)?;
    Ok(problem)
}

fn read_terms(root: &Path, manifest: &Yaml) -> Result<Terms> {
    let mut terms = Terms::default();
    for (name, value) in &manifest.table("constants")?.entries {
        let variants = match value {
            Value::Object(variants) => variants.clone(),
            _ => [("value".to_owned(), value.clone())].into_iter().collect(),
        };
        for (variant, value) in &variants {
            let value = yaml::scalar(value).unwrap_or_default();
            terms
                .constants
                .extend((variant == "value").then(|| (format!("{{{{{name}}}}}"), value.clone())));
            terms
                .constants
                .push((format!("{{{{{name}.{variant}}}}}"), value));
        }
    }
    for folder in walk::entries(&root.join("include")) {
        let code = folder.file_name().unwrap_or_default().to_string_lossy();
        let files = list_folder(&folder, Role::Jury).map_err(|e| ProblemError(e.to_string()))?;
        match &*code {
            "default" => terms.default_includes = files,
            code => drop(terms.includes.insert(language_of(code), files)),
        }
    }
    let mut languages: Vec<Language> = manifest
        .words("languages")?
        .iter()
        .map(|l| language_of(l))
        .collect();
    if languages.contains(&"python".into()) {
        languages.push("pypy".into());
    }
    if let Some(files) = terms.includes.get(&"python".into()) {
        terms.includes.insert("pypy".into(), files.clone());
    }
    terms.only_languages =
        Some(languages).filter(|list| !list.is_empty() && *list != ["all".into()]);
    terms.most_code = manifest.table("limits")?.quantity("code", "KiB")?;
    Ok(terms)
}

fn read_limits(manifest: &Yaml, version: Version, problem: &mut Draft) -> Result<()> {
    let limits = manifest.table("limits")?;
    limits.warn_of_unknown(LIMIT_KEYS, &mut problem.warnings);
    problem.limits.all.time = limits.quantity("time_limit", "s")?;
    // DOMjudge and BAPCtools keep the limit of a legacy package in a file of its own.
    let noted = std::fs::read_to_string(problem.root.join(".timelimit")).ok();
    problem.limits.all.time = problem.limits.all.time.or_else(|| noted?.parse().ok());
    problem.limits.all.memory = limits.quantity("memory", "MiB")?.or(Some(Bytes::mib(2048)));
    problem.limits.all.output = limits.quantity("output", "MiB")?.or(Some(Bytes::mib(8)));
    let factor = limits
        .table("time_multipliers")?
        .number("ac_to_time_limit")?;
    let usual = if version == Version::Legacy { 5.0 } else { 2.0 };
    let step: Option<Seconds> = limits.quantity("time_resolution", "s")?;
    problem.limits.inference = Some(TimeInference {
        factor: factor
            .or(limits.number("time_multiplier")?)
            .unwrap_or(usual)
            .clamp(1.0, 50.0),
        step: step.map_or(1.0, |step| step.0.as_secs_f64()),
    });
    let time = limits.quantity("compilation_time", "s")?;
    let memory = limits.quantity("compilation_memory", "MiB")?;
    for row in problem.spec.languages.rows_mut() {
        row.compile_time = time.or(row.compile_time);
        row.compile_memory = memory.or(row.compile_memory);
    }
    let checker = &mut problem.spec.checker_limits;
    checker.time = limits
        .quantity("validation_time", "s")?
        .unwrap_or(Seconds(Duration::from_secs(60)));
    checker.memory = limits
        .quantity("validation_memory", "MiB")?
        .unwrap_or(checker.memory);
    Ok(())
}

fn output_validators(root: &Path) -> Result<Vec<Checker>> {
    let single = root.join("output_validator");
    let programs: Vec<PathBuf> = match &walk::entries(&single)[..] {
        [] => walk::entries(&root.join("output_validators")),
        // The drafts kept the program in a folder within the folder.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    let programs = programs.into_iter().filter(|path| !is_header_or_note(path));
    let checker = |path| {
        Checker::new(&ProgramPath::with_neighbours(path), Protocol::Kattis).map_err(ProblemError)
    };
    programs.map(checker).collect()
}

fn is_header_or_note(path: &Path) -> bool {
    is_header(path) || path.extension().is_some_and(|e| e == "md" || e == "txt")
}

fn read_input_validators(problem: &mut Draft) {
    let folders =
        ["input_validators", "input_format_validators"].map(|name| problem.root.join(name));
    for path in folders.iter().flat_map(|folder| walk::entries(folder)) {
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some(kind @ ("ctd" | "viva")) => problem.tools.unverifiable.push(format!(
                "the input validator {name}.{kind} is skipped: .{kind} files are not supported"
            )),
            _ if is_header_or_note(&path) => {}
            _ => problem.tools.validators.push(Validator {
                name,
                tool: Tool::Program(ProgramPath::with_neighbours(path)),
                accepts: &[42],
            }),
        }
    }
}
