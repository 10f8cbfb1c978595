//! Decides which of the staged sources the compiler is given, and under which names.

use super::outline::file_name;
use super::text::{Part, Text};
use super::{directives, headers, java, prelude};
use crate::language::{describe_file, is_header};
use crate::program::plan::{BuildPlan, StagedFile};
use std::collections::HashSet;
use std::path::Path;

/// Names each Java file after its public class, and finds the class to start.
fn name_classes(texts: &mut [Text], entry: Option<&str>, plan: &mut BuildPlan) {
    let is_single = texts.len() == 1;
    for (at, text) in texts.iter_mut().enumerate() {
        let classes = java::classes(&text.text);
        if at == 0 {
            plan.placeholders.class = classes.to_start(entry);
        }
        if text.part != Part::Unused {
            let stem = classes.public_type.filter(|name| name.len() < 200);
            let name = format!("{}.java", stem.as_deref().unwrap_or("Main"));
            let name = if is_single {
                name
            } else {
                format!("source{at}/{name}")
            };
            plan.about.names.rename(&mut text.name, name);
        }
    }
}

/// Puts headers on the include path, and returns the names of all the files that are included.
fn follow_includes(texts: &[Text], plan: &mut BuildPlan) -> HashSet<String> {
    let names = texts.iter().map(|text| &text.name).chain(plan.files.keys());
    let names: Vec<&str> = names.map(String::as_str).collect();
    let mut included = HashSet::new();
    for text in texts {
        if !describe_file(&text.name).is_c_or_cpp() || names.len() == 1 {
            continue;
        }
        for include in directives::includes(&text.text) {
            let folder = headers::folder_for(&text.name, &include, &names);
            let folder = folder.filter(|folder| !plan.include_folders.contains(folder));
            plan.include_folders.extend(folder);
            if include.is_quoted && text.part != Part::Unused {
                included.insert(file_name(&include.path).to_owned());
            }
        }
    }
    included
}

/// The text that starts the program comes first. A project's Makefile knows its files by name.
pub fn lay_out(mut texts: Vec<Text>, entry: Option<&str>, keeps_names: bool, plan: &mut BuildPlan) {
    if plan.row.uses("{class}") && !keeps_names {
        name_classes(&mut texts, entry, plan);
    }
    let included = follow_includes(&texts, plan);
    let (mut sources, mut spare) = (Vec::new(), Vec::new());
    let mut includes_everything = true;
    for (at, Text { name, text, part }) in texts.into_iter().enumerate() {
        let is_unit = at == 0 || !is_header(&name) && !included.contains(file_name(&name));
        let is_in_language = at == 0 || plan.row.has_extension_of(&name);
        match part {
            Part::Own | Part::Provided if is_unit && is_in_language => {
                includes_everything &= prelude::includes_everything_first(&text);
                sources.push(name.clone());
            }
            Part::Own | Part::Spare if is_unit => spare.push(name.clone()),
            _ => {}
        }
        if part == Part::Provided && (!plan.row.is_interpreted() || describe_file(&name).has_main())
        {
            plan.concealed.push(name.clone());
        }
        (plan.files).insert(name, StagedFile::Bytes(text.into_bytes()));
    }
    plan.work_files
        .retain(|(_, staged)| plan.files.contains_key(staged) && !plan.concealed.contains(staged));
    plan.about.prelude = includes_everything.then(prelude::plain);
    plan.placeholders.entry = sources.first().cloned().unwrap_or_default();
    (plan.placeholders.sources, plan.spare) = (sources, spare);
    let binary = &mut plan.placeholders.binary;
    while (plan.files.keys()).any(|name| Path::new(name).starts_with(&binary)) {
        binary.push('_');
    }
}
