//! Writes `problem.yaml` and the files that a package adds to every submission.

use super::writer::{PackageWriter, TargetJudge, YamlMap, yaml_map, yaml_number};
use crate::language::Language;
use crate::model::{Bytes, Limits};
use crate::problem::Problem;
use crate::session::Result;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Returns the Kattis format's code for a language, if it has one.
pub fn language_code(language: &Language) -> Option<&str> {
    match language.name() {
        "python" | "pypy" => Some("python3"),
        code @ ("c" | "cpp" | "java" | "kotlin" | "go" | "rust" | "javascript") => Some(code),
        _ => None,
    }
}

pub fn title(problem: &Problem) -> &str {
    problem.title.as_ref().unwrap_or(&problem.spec.name)
}

/// Derives the UUID from the problem's names and its first input, so that the judge recognises a
/// later export as the same problem.
fn uuid(problem: &Problem) -> String {
    let first_input = problem
        .spec
        .cases
        .first()
        .and_then(|case| case.input().digest());
    let identity = format!(
        "{}\n{}\n{}",
        problem.spec.name,
        title(problem),
        first_input.map_or(String::new(), |digest| digest.to_string())
    );
    let mut bytes = [0; 16];
    blake3::Hasher::new()
        .update(identity.as_bytes())
        .finalize_xof()
        .fill(&mut bytes);
    uuid::Builder::from_random_bytes(bytes)
        .into_uuid()
        .to_string()
}

fn whole_mib(writer: &mut PackageWriter, what: &str, size: Bytes) -> Value {
    let mib = size.0.div_ceil(Bytes::mib(1).0).max(1);
    if Bytes::mib(mib) != size {
        writer.warn(format!("the {what} limit is rounded up to {mib} MiB"));
    }
    mib.into()
}

fn add_included_files(writer: &mut PackageWriter) -> Result<()> {
    let rules = &writer.problem.spec.rules;
    let by_language = rules
        .includes
        .iter()
        .filter_map(|(language, files)| Some((language_code(language)?, files)));
    let folders = BTreeMap::from_iter(by_language.chain([("default", &rules.default_includes)]));
    for (folder, files) in folders {
        for file in files {
            writer.add_source(&format!("include/{folder}/{}", file.name), &file.blob)?;
        }
    }
    Ok(())
}

fn kattis_keys(
    writer: &PackageWriter,
    seconds: f64,
    language: &str,
    limits: &mut YamlMap,
) -> YamlMap {
    let spec = &writer.problem.spec;
    limits.insert("time_limit".into(), yaml_number(seconds));
    if seconds.fract() != 0.0 {
        limits.insert("time_resolution".into(), seconds.into());
    }
    limits.extend(
        (spec.rules.max_code_size).map(|size| ("code".into(), size.0.div_ceil(1024).into())),
    );
    let mut types = vec![if writer.is_scoring {
        "scoring"
    } else {
        "pass-fail"
    }];
    types.extend(spec.interactor.as_ref().map(|_| "interactive"));
    types.extend((spec.max_passes > 1).then_some("multi-pass"));
    let mut keys = yaml_map([
        ("problem_format_version", "2025-09".into()),
        (
            "type",
            if types.len() == 1 {
                types[0].into()
            } else {
                types.into()
            },
        ),
        (
            "name",
            yaml_map([(language, title(writer.problem).into())]).into(),
        ),
    ]);
    let allowed = spec.rules.allowed_languages.iter().flatten();
    let codes = BTreeSet::from_iter(allowed.filter_map(language_code));
    if !codes.is_empty() {
        keys.insert("languages".into(), codes.into_iter().collect());
    }
    keys
}

fn domjudge_keys(writer: &PackageWriter, checker_flags: &str) -> YamlMap {
    let spec = &writer.problem.spec;
    let validation = match (&spec.interactor, spec.checkers.is_empty()) {
        (Some(_), _) => "custom interactive",
        (None, false) if spec.max_passes > 1 => "custom multi-pass",
        (None, false) => "custom",
        (None, true) => "default",
    };
    let mut keys = yaml_map([
        ("name", title(writer.problem).into()),
        ("validation", validation.into()),
    ]);
    if writer.is_scoring {
        keys.insert("type".into(), "scoring".into());
        keys.insert(
            "grading".into(),
            yaml_map([("show_test_data_groups", true.into())]).into(),
        );
    }
    if !checker_flags.is_empty() {
        keys.insert("validator_flags".into(), checker_flags.into());
    }
    keys
}

/// `language` is the code of the statement's language.
pub fn write(
    writer: &mut PackageWriter,
    limits: Limits,
    language: &str,
    checker_flags: &str,
) -> Result<()> {
    let (spec, seconds) = (&writer.problem.spec, limits.time.0.as_secs_f64());
    let mut limit_keys = yaml_map([
        ("memory", whole_mib(writer, "memory", limits.memory)),
        ("output", whole_mib(writer, "output", limits.output)),
    ]);
    // The checker's `run` script keeps a copy of the output, which counts toward this limit.
    if !spec.checkers.is_empty() {
        let mib = limits.output.0.div_ceil(Bytes::mib(1).0) + 1;
        limit_keys.insert("validation_output".into(), mib.into());
    }
    if spec.max_passes > 1 {
        limit_keys.insert("validation_passes".into(), spec.max_passes.into());
    }
    let mut keys = match writer.judge {
        TargetJudge::Kattis => kattis_keys(writer, seconds, language, &mut limit_keys),
        TargetJudge::Domjudge => {
            writer.add_text("domjudge-problem.ini", &format!("timelimit = {seconds}\n"))?;
            domjudge_keys(writer, checker_flags)
        }
    };
    keys.insert("uuid".into(), uuid(writer.problem).into());
    keys.insert("limits".into(), limit_keys.into());
    writer.add_yaml("problem.yaml", &keys)?;
    add_included_files(writer)
}
