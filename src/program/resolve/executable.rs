//! Creates build plans for programs that have no language: executables, scripts, and folders with
//! their own `run` script.

use super::decode::{ProgramSizeQuota, with_constants};
use crate::files::{Blob, is_native_code};
use crate::language::{CommandLine, Language, LanguageConfig};
use crate::model::Fault;
use crate::problem::{LanguageChoice, ProblemSpec, ProgramRole, ProgramSources, SourceLayout};
use crate::program::plan::{BuildFileContents, BuildPlan, ScriptKind, unreadable};
use std::io::Read;

fn command(words: &[&str]) -> Option<CommandLine> {
    let words = words.iter().map(|&word| word.to_owned());
    Some(CommandLine(words.collect()))
}

/// Returns enough of the first line to recognise an executable, or a script's interpreter.
fn first_line(blob: &Blob) -> Result<Vec<u8>, Fault> {
    let mut start = Vec::new();
    let read = (blob.open()).and_then(|file| file.take(256).read_to_end(&mut start));
    read.map_err(|error| unreadable(blob, error))?;
    let line = start.split(|&byte| byte == b'\n').next();
    Ok(line.unwrap_or_default().into())
}

/// Returns a build plan for a single file that the user named directly, if the file is an
/// executable or a script.
pub fn single_file(
    sources: &ProgramSources,
    spec: &ProblemSpec,
) -> Result<Option<BuildPlan>, Fault> {
    let (SourceLayout::File, [file]) = (sources.layout, &sources.files[..]) else {
        return Ok(None);
    };
    let start = first_line(&file.blob)?;
    let line = String::from_utf8_lossy(&start);
    let language = match &sources.language {
        LanguageChoice::Forced(language) => language.clone(),
        _ if spec.languages.of_file(&file.name).is_some() => return Ok(None),
        _ => Language::Binary,
    };
    let interpreter = line.strip_prefix("#!");
    let is_script = interpreter.is_some() && language == Language::Binary;
    // Shell scripts that belong to the problem package do not need a `#!` line.
    let is_bare_shell = !is_script
        && language == Language::Binary
        && sources.role != ProgramRole::Contestant
        && file.name.ends_with(".sh");
    if !is_script && !is_bare_shell && !is_native_code(&start) {
        return Ok(None);
    }
    if is_script && line.ends_with('\r') {
        let what = "its #! line ends in CRLF, so it cannot start; save it with LF line ends";
        return Err(unreadable(&file.blob, what));
    }
    let config = LanguageConfig {
        run: match is_bare_shell {
            true => command(&["/bin/bash", "{source}"]),
            false => command(&["{source}"]),
        },
        ..LanguageConfig::default()
    };
    let staged = "main.bin".to_owned();
    let mut plan = BuildPlan::new(language, config, spec.build, &staged);
    plan.script = interpreter.map(|line| ScriptKind::Interpreter(line.to_owned()));
    plan.source_info
        .original_names
        .0
        .push((staged.clone(), file.name.clone()));
    (plan.files).insert(staged, BuildFileContents::Copy(file.blob.clone()));
    Ok(Some(plan))
}

/// Returns a build plan for a Kattis program that has its own `build` and `run` scripts.
pub fn scripts(sources: &ProgramSources, spec: &ProblemSpec) -> Result<Option<BuildPlan>, Fault> {
    let has = |script: &str| sources.files.iter().any(|file| file.name == script);
    let is_jury_folder =
        sources.role == ProgramRole::Jury && sources.layout == SourceLayout::Folder;
    if !is_jury_folder || !has("build") && !has("run") {
        return Ok(None);
    }
    // Such scripts often call `chmod`, which the sandbox forbids, so it is replaced by a command
    // that does nothing. All build output is made executable anyway.
    let build = "mkdir .bin && ln -s /bin/true .bin/chmod && PATH=$PWD/.bin:$PATH && exec ./build";
    let config = LanguageConfig {
        compile: has("build")
            .then_some(["/bin/sh", "-c", build])
            .and_then(|w| command(&w)),
        run: command(&["/bin/sh", "-c", "exec \"$0\" \"$@\"", "{dir}/run"]),
        ..LanguageConfig::default()
    };
    let mut plan = BuildPlan::new(Language::Binary, config, spec.build, "run");
    plan.script = Some(ScriptKind::BuildAndRun);
    let mut budget = ProgramSizeQuota::new();
    for file in &sources.files {
        let bytes = budget.read(&file.blob)?;
        let bytes = bytes.map_err(|error| Fault::Problem(error.0))?;
        let staged = BuildFileContents::Bytes(with_constants(bytes, &spec.rules));
        plan.files.insert(file.name.clone(), staged);
    }
    Ok(Some(plan))
}
