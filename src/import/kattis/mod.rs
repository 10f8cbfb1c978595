//! Imports a package in the Kattis problem package format, legacy or 2025-09.
//!
//! Real packages mix the versions, so the file names and keys of both are read in either.

mod data;
mod flags;
mod grading;
mod programs;
mod scoring;
mod submissions;
mod version;

use super::yaml::{self, Yaml};
use crate::files::text::read_settings;
use crate::language::Language;
use crate::model::{Bytes, Seconds};
use crate::problem::{
    Case, Checker, JuryProgram, PackageFormat, ProblemDraft, ProblemError, ProgramRole, Protocol,
    Result, SubmissionRules, TimeInference, Validator, list_folder, walk,
};
use grading::Points;
use programs::{program_at, programs_in};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;
use version::{Version, language_of};

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords
    languages allow_file_writing constants output_validator_flags output_validator_args";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin
    time_resolution memory output code compilation_time compilation_memory validation_time
    validation_memory validation_output validation_passes";
const MAX_PASSES: u32 = 10_000;

pub fn import(root: &Path) -> Result<ProblemDraft> {
    let mut problem = ProblemDraft::imported(root);
    let manifest = Yaml::read(
        &root.join(PackageFormat::Kattis.manifest()),
        &SubmissionRules::default(),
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
        "multi-pass",
        "default",
        "custom",
        "score",
    ];
    if let Some(other) = traits.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(manifest.error(format!("{other} problems are not supported")));
    }
    problem.spec.rules = read_terms(root, &manifest)?;
    read_limits(&manifest, version, &mut problem)?;
    // A legacy package may carry a validator that it does not use.
    let needs_validator = has("custom") || has("interactive") || has("multi-pass");
    if needs_validator || version != Version::Legacy || root.join("output_validator").exists() {
        problem.spec.checkers = output_validators(root)?;
    } else if !walk::entries(&root.join("output_validators")).is_empty() {
        problem.ignore(
            "output_validators",
            "problem.yaml lacks `validation: custom`",
        );
    }
    if problem.spec.checkers.is_empty() && needs_validator {
        return Err(
            manifest.error("the problem needs an output validator, and the package has none")
        );
    }
    if problem.spec.checkers.len() > 1 && (has("interactive") || has("multi-pass")) {
        let what = "an interactive or multi-pass problem must have exactly one output validator";
        return Err(manifest.error(what));
    }
    if has("interactive") {
        // problemtools does not limit a dialogue, and juries count on that.
        if manifest.table("limits")?.text("output").is_none() {
            problem.limits.all.output = Some(Bytes::mib(1024));
        }
        problem.spec.interactor = problem.spec.checkers.pop();
    }
    if has("multi-pass") {
        problem.spec.most_passes = most_passes(&manifest.table("limits")?)?;
    }
    read_input_validators(&mut problem);
    let tree = data::read(&mut problem, &manifest)?;
    let source = match (has("scoring"), has("score")) {
        (false, _) => Points::None,
        (true, false) => Points::FromSettings,
        (true, true) => Points::FromValidator,
    };
    scoring::read(&tree, &manifest, source, version, &mut problem)?;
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

fn read_terms(root: &Path, manifest: &Yaml) -> Result<SubmissionRules> {
    let mut terms = SubmissionRules::default();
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
        let files =
            list_folder(&folder, ProgramRole::Jury).map_err(|e| ProblemError(e.to_string()))?;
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

fn most_passes(limits: &Yaml) -> Result<u32> {
    let count = limits.text("validation_passes");
    let count = count.map_or(Some(2), |text| text.parse().ok());
    count
        .filter(|count| (2..=MAX_PASSES).contains(count))
        .ok_or_else(|| {
            limits.error(format!(
                "`validation_passes` must be a whole number from 2 to {MAX_PASSES}"
            ))
        })
}

/// DOMjudge and BAPCtools keep the time limit of a legacy package in files of their own.
fn noted_time_limit(root: &Path) -> Result<Option<Seconds>> {
    let read = |name| {
        read_settings(&root.join(name))
            .ok()
            .map(|text| (name, text))
    };
    let in_ini = |(name, text): (_, String)| {
        let mut entries = text.lines().filter_map(|line| line.split_once('='));
        let (_, value) = entries.find(|(key, _)| key.trim() == "timelimit")?;
        Some((name, value.replace(['"', '\''], "")))
    };
    let noted = read(".timelimit").or_else(|| in_ini(read("domjudge-problem.ini")?));
    let parse = |(name, text): (&str, String)| {
        let parsed = text.trim().parse();
        parsed.map_err(|what| ProblemError::at(&root.join(name), what))
    };
    noted.map(parse).transpose()
}

fn read_limits(manifest: &Yaml, version: Version, problem: &mut ProblemDraft) -> Result<()> {
    let limits = manifest.table("limits")?;
    limits.warn_of_unknown(LIMIT_KEYS, &mut problem.warnings);
    problem.limits.all.time = limits.quantity("time_limit", "s")?;
    if problem.limits.all.time.is_none() {
        problem.limits.all.time = noted_time_limit(&problem.root)?;
    }
    problem.limits.all.memory = limits.quantity("memory", "MiB")?.or(Some(Bytes::mib(2048)));
    problem.limits.all.output = limits.quantity("output", "MiB")?.or(Some(Bytes::mib(8)));
    let factor = limits
        .table("time_multipliers")?
        .number("ac_to_time_limit")?;
    let usual = if version == Version::Legacy { 5.0 } else { 2.0 };
    let step: Option<Seconds> = limits.quantity("time_resolution", "s")?;
    let factor = factor.or(limits.number("time_multiplier")?);
    if factor.is_some_and(|factor| factor <= 0.0) {
        return Err(limits.error("the time multiplier must be above 0"));
    }
    problem.limits.inference = Some(TimeInference {
        factor: factor.unwrap_or(usual),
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
        [] => programs_in(&root.join("output_validators")),
        // The drafts kept the program in a folder within the folder.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    let checker = |path| Checker::new(&program_at(path), Protocol::Kattis).map_err(ProblemError);
    programs.into_iter().map(checker).collect()
}

fn read_input_validators(problem: &mut ProblemDraft) {
    let folders =
        ["input_validators", "input_format_validators"].map(|name| problem.root.join(name));
    for path in folders.iter().flat_map(|folder| programs_in(folder)) {
        let name = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some(kind @ ("ctd" | "viva")) => problem.tools.unverifiable.push(format!(
                "the input validator {name}.{kind} is skipped: .{kind} files are not supported"
            )),
            _ => problem.tools.validators.push(Validator {
                name,
                tool: JuryProgram::Program(program_at(path)),
                accepts: &[42],
            }),
        }
    }
}
