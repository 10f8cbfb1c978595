//! Imports a package in the Kattis problem package format, legacy or 2025-09.
//!
//! Real packages mix the versions, so the file names and keys of both are always read.

mod data;
mod flags;
mod legacy_scoring;
mod programs;
mod scoring;
mod submissions;
mod version;

use super::yaml::{self, Yaml};
use super::{statement, values::is_among, walk};
use crate::files::text::read_settings;
use crate::language::Language;
use crate::model::{Bytes, Seconds};
use crate::problem::{
    Checker, CheckerProtocol, JuryProgram, PackageFormat, ProblemDraft, ProblemError, ProgramRole,
    Result, SubmissionRules, TimeInference, Validator, list_folder,
};
use legacy_scoring::CaseScoreOrigin;
use programs::{program_at, programs_in};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::Duration;
use version::{KattisVersion, language_of};

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url
    license rights_owner embargo_until limits validation validator_flags grading scoring keywords
    languages allow_file_writing constants output_validator_flags output_validator_args";
const LIMIT_KEYS: &str = "time_limit time_multiplier time_multipliers time_safety_margin
    time_resolution memory output code compilation_time compilation_memory validation_time
    validation_memory validation_output validation_passes";
/// The supported values of `type` and `validation`.
const TYPES: &str = "pass-fail scoring interactive multi-pass default custom score";
const MAX_PASSES: u32 = 10_000;

pub fn import(root: &Path) -> Result<ProblemDraft> {
    let mut problem = ProblemDraft::imported(root);
    let manifest = Yaml::read(&root.join(PackageFormat::Kattis.manifest()))?;
    manifest.warn_of_unknown(KEYS, &mut problem.warnings);
    let version = match manifest.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => KattisVersion::Legacy,
        Some("2023-07" | "2023-07-draft" | "draft") => KattisVersion::Draft,
        Some("2025-09" | "2025-09-draft") => KattisVersion::Current,
        Some(other) => {
            problem.warn(format!("the format version `{other}` is read as 2025-09"));
            KattisVersion::Current
        }
    };
    let types = manifest.all_words(&["type", "validation"])?;
    let has = |name: &str| types.iter().any(|known| known == name);
    if let Some(other) = types.iter().find(|name| !is_among(name, TYPES)) {
        return Err(manifest.error(format!("{other} problems are not supported")));
    }
    // `name` is a text, or a table of texts by language.
    problem.title = manifest.text("name").or_else(|| {
        let names = manifest.table("name").ok()?;
        names
            .text("en")
            .or_else(|| names.entries.values().find_map(yaml::scalar))
    });
    problem.spec.rules = read_submission_rules(root, &manifest)?;
    read_limits(&manifest, version, &mut problem)?;
    // A legacy package may contain a validator that it does not use.
    let needs_validator = has("custom") || has("interactive") || has("multi-pass");
    if needs_validator || version != KattisVersion::Legacy || root.join("output_validator").exists()
    {
        problem.spec.checkers = output_validators(root)?;
    } else if !walk::entries(&root.join("output_validators")).is_empty() {
        let why = "problem.yaml lacks `validation: custom`";
        problem.ignore("output_validators", why);
    }
    if problem.spec.checkers.is_empty() && needs_validator {
        let what = "the problem needs an output validator, and the package has none";
        return Err(manifest.error(what));
    }
    if problem.spec.checkers.len() > 1 && (has("interactive") || has("multi-pass")) {
        let what = "an interactive or multi-pass problem must have exactly one output validator";
        return Err(manifest.error(what));
    }
    if has("interactive") {
        // problemtools does not limit the output of an interactive run, and packages rely on that.
        if manifest.table("limits")?.text("output").is_none() {
            problem.limits.all.output = Some(Bytes::mib(1024));
        }
        problem.spec.interactor = problem.spec.checkers.pop();
    }
    if has("multi-pass") {
        problem.spec.max_passes = max_passes(&manifest.table("limits")?)?;
    }
    read_input_validators(&mut problem);
    problem.tools.has_points = has("scoring");
    problem.tools.latex_statement = statement::kattis_latex(root);
    let tree = data::read(&mut problem, &manifest)?;
    let source = match (has("scoring"), has("score")) {
        (false, _) => CaseScoreOrigin::None,
        (true, false) => CaseScoreOrigin::Settings,
        (true, true) => CaseScoreOrigin::Validator,
    };
    scoring::read(&tree, &manifest, source, version, &mut problem)?;
    if let Some(last) = problem.spec.cases.last() {
        let template = &mut problem.tools.case_template;
        let name = std::mem::replace(template, last.clone()).name;
        (template.name, template.hidden) = (name, false);
    }
    submissions::read(&mut problem, version)?;
    Ok(problem)
}

fn read_submission_rules(root: &Path, manifest: &Yaml) -> Result<SubmissionRules> {
    let mut rules = SubmissionRules::default();
    for (name, value) in &manifest.table("constants")?.entries {
        let variants = match value {
            Value::Object(variants) => variants.clone(),
            _ => [("value".to_owned(), value.clone())].into_iter().collect(),
        };
        for (variant, value) in &variants {
            let value = yaml::scalar(value).unwrap_or_default();
            let mut add = |key: &str| {
                rules
                    .constants
                    .push((format!("{{{{{key}}}}}"), value.clone()))
            };
            if variant == "value" {
                add(name);
            }
            add(&format!("{name}.{variant}"));
        }
    }
    for folder in walk::entries(&root.join("include")) {
        let files =
            list_folder(&folder, ProgramRole::Jury).map_err(|e| ProblemError(e.to_string()))?;
        match walk::raw_name(&folder).as_str() {
            "default" => rules.default_includes = files,
            code => drop(rules.includes.insert(language_of(code), files)),
        }
    }
    let codes = manifest.words("languages")?;
    let mut languages: Vec<Language> = codes.iter().map(|code| language_of(code)).collect();
    if languages.contains(&"python".into()) {
        languages.push("pypy".into());
    }
    if let Some(files) = rules.includes.get(&"python".into()) {
        rules.includes.insert("pypy".into(), files.clone());
    }
    rules.allowed_languages = Some(languages).filter(|l| !l.is_empty() && *l != ["all".into()]);
    rules.max_code_size = manifest.table("limits")?.quantity("code", "KiB")?;
    Ok(rules)
}

fn max_passes(limits: &Yaml) -> Result<u32> {
    let count = limits.text("validation_passes");
    let count = count.map_or(Some(2), |text| text.parse().ok());
    let count = count.filter(|count| (2..=MAX_PASSES).contains(count));
    let what = format!("`validation_passes` must be a whole number from 2 to {MAX_PASSES}");
    count.ok_or_else(|| limits.error(what))
}

/// Reads the time limit that DOMjudge and BAPCtools keep in their own files in a legacy package.
fn domjudge_time_limit(root: &Path) -> Result<Option<Seconds>> {
    let read = |name| Some((name, read_settings(&root.join(name)).ok()?));
    let in_ini = |(name, text): (_, String)| {
        let mut entries = text.lines().filter_map(|line| line.split_once('='));
        let (_, value) = entries.find(|(key, _)| key.trim() == "timelimit")?;
        Some((name, value.replace(['"', '\''], "")))
    };
    let found = read(".timelimit").or_else(|| in_ini(read("domjudge-problem.ini")?));
    let parse = |(name, text): (&str, String)| {
        let parsed = text.trim().parse();
        parsed.map_err(|what| ProblemError::at(&root.join(name), what))
    };
    found.map(parse).transpose()
}

fn read_limits(manifest: &Yaml, version: KattisVersion, problem: &mut ProblemDraft) -> Result<()> {
    let limits = manifest.table("limits")?;
    limits.warn_of_unknown(LIMIT_KEYS, &mut problem.warnings);
    problem.limits.all.time = limits.quantity("time_limit", "s")?;
    if problem.limits.all.time.is_none() {
        problem.limits.all.time = domjudge_time_limit(&problem.root)?;
    }
    problem.limits.all.memory = limits.quantity("memory", "MiB")?.or(Some(Bytes::mib(2048)));
    problem.limits.all.output = limits.quantity("output", "MiB")?.or(Some(Bytes::mib(8)));
    let multipliers = limits.table("time_multipliers")?;
    let factor = multipliers.number("ac_to_time_limit")?;
    let default = if version == KattisVersion::Legacy {
        5.0
    } else {
        2.0
    };
    let step: Option<Seconds> = limits.quantity("time_resolution", "s")?;
    let factor = factor.or(limits.number("time_multiplier")?);
    if factor.is_some_and(|factor| factor <= 0.0) {
        return Err(limits.error("the time multiplier must be above 0"));
    }
    problem.limits.inference = Some(TimeInference {
        factor: factor.unwrap_or(default),
        step: step.map_or(1.0, |step| step.0.as_secs_f64()),
    });
    let time = limits.quantity("compilation_time", "s")?;
    let memory = limits.quantity("compilation_memory", "MiB")?;
    for row in problem.spec.languages.configs_mut() {
        row.compile_time = time.or(row.compile_time);
        row.compile_memory = memory.or(row.compile_memory);
    }
    let time = limits.quantity("validation_time", "s")?;
    let memory = limits.quantity("validation_memory", "MiB")?;
    let checker = &mut problem.spec.checker_limits;
    checker.time = time.unwrap_or(Seconds(Duration::from_secs(60)));
    checker.memory = memory.unwrap_or(checker.memory);
    Ok(())
}

fn output_validators(root: &Path) -> Result<Vec<Checker>> {
    let single = root.join("output_validator");
    let programs: Vec<PathBuf> = match &walk::entries(&single)[..] {
        [] => programs_in(&root.join("output_validators")),
        // The draft versions of the format keep the output validator in a subfolder.
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    let checker =
        |path| Checker::new(&program_at(path), CheckerProtocol::Kattis).map_err(ProblemError);
    programs.into_iter().map(checker).collect()
}

fn read_input_validators(problem: &mut ProblemDraft) {
    let folders = ["input_validators", "input_format_validators"].map(|f| problem.root.join(f));
    for path in folders.iter().flat_map(|folder| programs_in(folder)) {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        match path.extension().and_then(|extension| extension.to_str()) {
            Some(kind @ ("ctd" | "viva")) => problem.skip_in_verify(format!(
                "the input validator {name}.{kind} is skipped: .{kind} files are not supported"
            )),
            _ => problem.tools.validators.push(Validator {
                name,
                program: JuryProgram::Program(program_at(path)),
                valid_exit_codes: &[42],
            }),
        }
    }
}
