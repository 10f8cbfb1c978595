//! Gives a plan the flags, folders and headers that its language and its user ask for.

use super::choice::Choice;
use super::library::Library;
use super::prelude;
use crate::language::{FORCED_INCLUDE, LanguageConfig, describe_file};
use crate::problem::{ProblemSpec, ProgramRole, Sources, UserBuildConfig};
use crate::program::obstacles::Obstacles;
use crate::program::plan::{BuildPlan, Compiled};
use std::path::{Path, PathBuf};

/// Modules are read when the program runs, so their folders are opened whole.
fn add_module_path(plan: &mut BuildPlan, variable: &str, folders: Vec<String>) {
    let env = plan.row.env.get_or_insert_default();
    let start = format!("{variable}=");
    let own = env.extract_if(.., |entry| entry.starts_with(&start));
    let own: Vec<String> = own.map(|entry| entry[start.len()..].to_owned()).collect();
    env.push(start + &[&folders[..], &own].concat().join(":"));
    plan.about.also_read.extend(folders.iter().map(Into::into));
    plan.row.readable.get_or_insert_default().extend(folders);
}

fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

fn add_headers(
    plan: &mut BuildPlan,
    sources: &Sources,
    choice: &Choice,
    additions: &UserBuildConfig,
    (flags, include): (&[String], &[String]),
) -> Compiled<()> {
    let files = choice.files.iter().chain(&choice.others);
    let files: Vec<&Path> = files.map(|&at| sources.files[at].blob.path()).collect();
    // A link to a source has its own neighbours, as it does for a compiler.
    let placed = |file: &&Path| {
        let file = std::path::absolute(file).ok()?;
        Some(real(file.parent()?)?.join(file.file_name()?))
    };
    let is_code = |file: &&&Path| describe_file(&file.to_string_lossy()).is_c_or_cpp();
    let others = files.iter().skip(1).filter(is_code);
    let mut starts: Vec<PathBuf> = (files.first().into_iter().chain(others))
        .filter_map(placed)
        .collect();
    let companions = sources.companions.iter().map(|file| file.blob.path());
    let library = Library {
        additions,
        source: starts.first().cloned().unwrap_or_default(),
        staged: files
            .into_iter()
            .chain(companions)
            .filter_map(real)
            .collect(),
        include: include.iter().map(Into::into).collect(),
        readable: plan
            .row
            .readable
            .iter()
            .flatten()
            .filter_map(real)
            .collect(),
    };
    let forced = flags.windows(2).filter(|pair| pair[0] == FORCED_INCLUDE);
    let forced: Vec<PathBuf> = forced.map(|pair| PathBuf::from(&pair[1])).collect();
    if !forced.is_empty() {
        plan.about.prelude = None;
    } else if let [entry] = &plan.placeholders.sources[..] {
        let text = String::from_utf8_lossy(plan.files[entry].bytes());
        plan.about.prelude = prelude::of(&text, &library);
    }
    starts.extend(forced.into_iter().filter(|header| header.is_absolute()));
    (plan.own_headers, plan.about.also_read) = library.search(starts)?;
    Ok(())
}

pub fn add(
    plan: &mut BuildPlan,
    sources: &Sources,
    spec: &ProblemSpec,
    choice: &Choice,
) -> Compiled<()> {
    let user = spec.additions.as_ref();
    let user = user.map(|own| own.for_program(&plan.language, sources.role));
    let LanguageConfig {
        flags,
        include,
        readable,
        ..
    } = user.unwrap_or_default();
    let flags = [plan.row.flags.take(), flags].into_iter().flatten();
    let flags: Vec<String> = flags.flat_map(|line| line.0).collect();
    let include = [include, plan.row.include.take()].into_iter().flatten();
    let include: Vec<String> = include.flatten().collect();
    if let Some(paths) = readable.filter(|paths| !paths.is_empty()) {
        plan.row.readable.get_or_insert_default().extend(paths);
    }
    let without_effect = |what: &str, plan: &mut BuildPlan| {
        if sources.role == ProgramRole::Contestant {
            plan.about.notes.push(what.into());
        }
    };
    let entry = choice
        .files
        .first()
        .and_then(|&at| real(sources.files[at].blob.path()));
    let practice = spec.additions.as_ref().filter(|own| own.is_practice());
    if let Some((additions, entry)) = practice.zip(entry.clone()) {
        let text = plan.about.shown.first().map_or("", |source| &source.text);
        let obstacles = Obstacles::new(additions.clone(), plan.language.clone(), entry, text);
        plan.about.obstacles = Some(obstacles.into());
    }
    if choice.project.is_some() {
        if !flags.is_empty() || !include.is_empty() {
            without_effect(
                "flags and -I have no effect on a project that `make` builds",
                plan,
            );
        }
        return Ok(());
    }
    plan.row.add_flags(&flags);
    match plan.row.description().module_path_variable {
        _ if include.is_empty() => {}
        _ if plan.row.is_c_or_cpp() => plan.include_folders.extend_from_slice(&include),
        Some(variable) => add_module_path(plan, variable, include.clone()),
        None => without_effect(
            "-I and `include` serve C, C++, Python and JavaScript only",
            plan,
        ),
    }
    if let Some(additions) = practice {
        if plan.row.retry.is_some() {
            plan.edited_source = entry.map(Into::into);
        }
        if plan.row.is_c_or_cpp() {
            add_headers(plan, sources, choice, additions, (&flags, &include))?;
        }
    }
    plan.about.added_flags = flags;
    Ok(())
}
