//! Decides which sources in the build directory are given to the compiler, and under which names.

use super::include_path::{self, IncludeFolder};
use super::outline::{file_name, stem};
use super::staged_source::{BuildSourceFile, SourceRole};
use super::{decode, directives, java};
use crate::language::{Token, TokenizedSource, describe_file, is_header};
use crate::program::plan::{BuildFileContents, BuildPlan};
use std::collections::HashSet;
use std::path::Path;

/// Renames each Java file to match its public class, and finds the class to run.
fn name_classes(texts: &mut [BuildSourceFile], entry: Option<&str>, plan: &mut BuildPlan) {
    let is_single = texts.len() == 1;
    for (at, text) in texts.iter_mut().enumerate() {
        let classes = java::classes(&text.text);
        if at == 0 {
            plan.placeholders.class = classes.to_start(entry);
        }
        if text.role != SourceRole::Unused {
            // A stack trace names only the file, so a file without a public class keeps its name.
            let own =
                (!is_single && classes.with_main.is_empty()).then(|| stem(&text.name).to_owned());
            let stem = classes.public_type.or(own).filter(|name| name.len() < 200);
            let name = format!("{}.java", stem.as_deref().unwrap_or("Main"));
            let name = if is_single {
                name
            } else {
                format!("source{at}/{name}")
            };
            plan.source_info
                .original_names
                .rename(&mut text.name, name.into());
        }
    }
}

/// Gives the entry file its language's extension for modules, if it has an `import` statement and
/// nothing depends on its name.
fn mark_module(texts: &mut [BuildSourceFile], plan: &mut BuildPlan) {
    let Some((entry, others)) = texts.split_first_mut() else {
        return;
    };
    let Some(extension) = describe_file(&entry.name).module_extension else {
        return;
    };
    let mut run = plan.config.run.iter().flat_map(|line| &line.0);
    let new_name = Path::new(&entry.name).with_extension(extension);
    let needs_name = |other: &BuildSourceFile| {
        other.text.contains(file_name(&entry.name)) || new_name == Path::new(&other.name)
    };
    let may_rename = entry.role == SourceRole::Own
        && entry.name.ends_with(".js")
        && plan
            .work_files
            .iter()
            .all(|(_, staged)| *staged != entry.name)
        && run.any(|word| word == "{source}")
        && !others.iter().any(needs_name);
    let is_import = |[_, before, word, after]: [Token; 4]| {
        word.text == "import" && before.text != "." && !["(", ":", "="].contains(&after.text)
    };
    if may_rename
        && entry.text.contains("import")
        && TokenizedSource::of_file(&entry.name, &entry.text)
            .windows()
            .any(is_import)
    {
        (plan.source_info.original_names).rename(&mut entry.name, new_name);
    }
}

/// Puts the headers' directories on the include path, and returns the names of all included files.
fn follow_includes(
    texts: &[BuildSourceFile],
    is_project: bool,
    plan: &mut BuildPlan,
) -> HashSet<String> {
    let names = texts.iter().map(|text| &text.name).chain(plan.files.keys());
    let names: Vec<&str> = names.map(String::as_str).collect();
    let provided = texts
        .iter()
        .filter(|text| text.role == SourceRole::Provided);
    let provided = Vec::from_iter(provided.map(|text| Path::new(&text.name)));
    let mut included = HashSet::new();
    for text in texts {
        if !describe_file(&text.name).is_c_or_cpp() || names.len() == 1 {
            continue;
        }
        for include in directives::includes(&text.text) {
            let is_provided = (provided.iter()).any(|name| name.ends_with(&include.path));
            match include_path::folder_for(&text.name, &include, &names, is_provided) {
                Some(IncludeFolder::BeforeSystem(folder))
                    if !plan.include_folders.contains(&folder) =>
                {
                    plan.include_folders.push(folder)
                }
                // A Makefile sets its own flags.
                Some(IncludeFolder::AfterSystem(folder)) if !is_project => {
                    let flag = format!("-idirafter{folder}");
                    if !plan.flags.contains(&flag) {
                        plan.flags.push(flag);
                    }
                }
                _ => {}
            }
            if include.is_quoted && text.role != SourceRole::Unused {
                included.insert(file_name(&include.path).to_owned());
            }
        }
    }
    included
}

/// Adds the sources to the build plan. The source that starts the program must come first.
/// `keeps_names` disables renaming, which a `make` project needs because its Makefile refers to the
/// files by name.
pub fn lay_out(
    mut texts: Vec<BuildSourceFile>,
    entry: Option<&str>,
    keeps_names: bool,
    plan: &mut BuildPlan,
) {
    if plan.config.uses("{class}") && !keeps_names {
        name_classes(&mut texts, entry, plan);
    }
    mark_module(&mut texts, plan);
    let included = follow_includes(&texts, keeps_names, plan);
    let (mut sources, mut optional_sources) = (Vec::new(), Vec::new());
    for (at, BuildSourceFile { name, text, role }) in texts.into_iter().enumerate() {
        let is_unit = at == 0 || !is_header(&name) && !included.contains(file_name(&name));
        let is_in_language = at == 0 || plan.config.has_extension_of(&name);
        match role {
            SourceRole::Own | SourceRole::Provided if is_unit && is_in_language => {
                sources.push(name.clone());
            }
            SourceRole::Own | SourceRole::Optional if is_unit => {
                optional_sources.push(name.clone())
            }
            _ => {}
        }
        if role == SourceRole::Provided
            && (!plan.config.is_interpreted() || describe_file(&name).has_main())
        {
            plan.hidden_sources.push(name.clone());
        }
        let bytes = decode::for_compiler(&text, &plan.config);
        plan.files.insert(name, BuildFileContents::Bytes(bytes));
    }
    plan.work_files.retain(|(_, staged)| {
        plan.files.contains_key(staged) && !plan.hidden_sources.contains(staged)
    });
    plan.placeholders.entry = sources.first().cloned().unwrap_or_default();
    (plan.placeholders.sources, plan.optional_sources) = (sources, optional_sources);
    while plan.is_name_taken(&plan.placeholders.binary) {
        plan.placeholders.binary.push('_');
    }
}
