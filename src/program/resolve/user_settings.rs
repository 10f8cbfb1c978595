//! Adds flags, directories and headers to a build plan, as the problem's settings and the user's
//! config request.

use super::selection::DetectedProgram;
use super::user_headers::HeaderSearch;
use crate::language::{FORCED_INCLUDE, describe_file};
use crate::problem::{ProblemSpec, ProgramRole, ProgramSources, UserBuildConfig};
use crate::program::plan::{BuildPlan, Compiled};
use crate::program::sandbox_hints::SandboxHints;
use std::path::{Path, PathBuf};

/// Adds `folders` to the runtime's module search path. Modules are read when the program runs, so
/// each whole directory is made readable.
fn add_module_path(plan: &mut BuildPlan, variable: &str, folders: Vec<String>) {
    let env = plan.config.env.get_or_insert_default();
    let start = format!("{variable}=");
    let own = env.extract_if(.., |entry| entry.starts_with(&start));
    let own: Vec<String> = own.map(|entry| entry[start.len()..].to_owned()).collect();
    env.push(start + &[&folders[..], &own].concat().join(":"));
    plan.source_info
        .watched_paths
        .extend(folders.iter().map(Into::into));
    plan.config.readable.get_or_insert_default().extend(folders);
}

fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

fn add_headers(
    plan: &mut BuildPlan,
    sources: &ProgramSources,
    selection: &DetectedProgram,
    user_config: &UserBuildConfig,
    (flags, include): (&[String], &[String]),
) -> Compiled<()> {
    let files = selection.files.iter().chain(&selection.others);
    let files: Vec<&Path> = files.map(|&at| sources.files[at].blob.path()).collect();
    // If a source is a symbolic link, the compiler looks for headers in the link's directory, and
    // not in the directory of the link's target.
    let placed = |file: &&Path| {
        let file = std::path::absolute(file).ok()?;
        Some(real(file.parent()?)?.join(file.file_name()?))
    };
    let is_code = |file: &&&Path| describe_file(&file.to_string_lossy()).is_c_or_cpp();
    let others = files.iter().skip(1).filter(is_code);
    let mut starts: Vec<PathBuf> = (files.first().into_iter().chain(others))
        .filter_map(placed)
        .collect();
    let companions = sources.support_files.iter().map(|file| file.blob.path());
    let staged = files.into_iter().chain(companions);
    let readable = plan.config.readable.iter().flatten();
    let library = HeaderSearch {
        user_config,
        source: starts.first().cloned().unwrap_or_default(),
        staged: staged.filter_map(real).collect(),
        include: include.iter().map(Into::into).collect(),
        readable: readable.filter_map(real).collect(),
    };
    let forced = flags.windows(2).filter(|pair| pair[0] == FORCED_INCLUDE);
    let forced = forced.map(|pair| PathBuf::from(&pair[1]));
    starts.extend(forced.filter(|header| header.is_absolute()));
    (plan.user_headers, plan.source_info.watched_paths) = library.search(starts)?;
    Ok(())
}

pub fn add(
    plan: &mut BuildPlan,
    sources: &ProgramSources,
    spec: &ProblemSpec,
    selection: &DetectedProgram,
) -> Compiled<()> {
    let user = spec.user_build.as_ref();
    let user = user.map(|own| own.for_program(&plan.language, sources.role));
    let user = user.unwrap_or_default();
    let flags = [plan.config.flags.take(), user.flags].into_iter().flatten();
    let flags: Vec<String> = flags.flat_map(|line| line.0).collect();
    let include = [user.include, plan.config.include.take()]
        .into_iter()
        .flatten();
    let include: Vec<String> = include.flatten().collect();
    if let Some(paths) = user.readable.filter(|paths| !paths.is_empty()) {
        plan.config.readable.get_or_insert_default().extend(paths);
    }
    let without_effect = |what: &str, plan: &mut BuildPlan| {
        if sources.role == ProgramRole::Contestant {
            plan.source_info.notes.push(what.into());
        }
    };
    let entry = selection.files.first().map(|&at| &sources.files[at].blob);
    let entry = entry.and_then(|blob| real(blob.path()));
    let practice = spec.user_build.as_ref().filter(|own| own.is_practice());
    if let Some((user_config, entry)) = practice.zip(entry.clone()) {
        let text = plan
            .source_info
            .source_texts
            .first()
            .map_or("", |source| &source.text);
        let sandbox_hints =
            SandboxHints::new(user_config.clone(), plan.language.clone(), entry, text);
        plan.source_info.sandbox_hints = Some(sandbox_hints.into());
    }
    if selection.project.is_some() {
        if !flags.is_empty() || !include.is_empty() {
            let note = "flags and -I have no effect on a project that `make` builds";
            without_effect(note, plan);
        }
        return Ok(());
    }
    plan.config.add_flags(&flags);
    match plan.config.description().module_path_variable {
        _ if include.is_empty() => {}
        _ if plan.config.is_c_or_cpp() => plan.include_folders.extend_from_slice(&include),
        Some(variable) => add_module_path(plan, variable, include.clone()),
        None => without_effect(
            "-I and `include` serve C, C++, Python and JavaScript only",
            plan,
        ),
    }
    if let Some(user_config) = practice {
        if plan.config.retry.is_some() {
            plan.edited_source = entry.map(Into::into);
        }
        if plan.config.is_c_or_cpp() {
            add_headers(plan, sources, selection, user_config, (&flags, &include))?;
        }
    }
    plan.source_info.added_flags = flags;
    Ok(())
}
