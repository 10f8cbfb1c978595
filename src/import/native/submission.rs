//! Converts `[submission]` to the problem's submission rules.

use super::data_folders::{DataFolderScope, DataFolders, inner_path};
use super::manifest::{FileNameByLanguage, TomlSubmission};
use crate::compare::UserRegex;
use crate::files::NamedBlob;
use crate::import::values::check_function_name;
use crate::language::{CommandLine, Language, LanguageRegistry};
use crate::model::join_list;
use crate::problem::{ProblemDraft, ProjectBuild, Result, SubmissionRules};
use crate::user_config::TomlDocument;
use std::collections::BTreeMap;

/// Returns the language with this name. For `python`, the result also includes PyPy, which runs the
/// same sources.
fn languages_named(name: &str, known: &LanguageRegistry) -> Result<Vec<Language>, String> {
    let language = Language::from(name);
    if known.config(&language).is_none() {
        let all = known.names().join(", ");
        return Err(format!("unknown language `{name}`, expected one of {all}"));
    }
    let pypy = (name == "python").then(|| "pypy".into());
    Ok([language].into_iter().chain(pypy).collect())
}

/// Checks the value of `entry` or `save_as`, and returns the file name for each language.
fn file_names(
    key: &FileNameByLanguage,
    known: &LanguageRegistry,
) -> Result<BTreeMap<Language, String>, String> {
    let checked = |name: &str| inner_path(name, "the program's folder");
    let mut all = BTreeMap::new();
    match key {
        FileNameByLanguage::One(name) => {
            let name = checked(name)?;
            let unknown = format!("`{name}` has the extension of no language");
            for language in languages_named(known.of_file(&name).ok_or(unknown)?.name(), known)? {
                all.insert(language, name.clone());
            }
        }
        FileNameByLanguage::Each(names) => {
            for (key, name) in names {
                for language in languages_named(key, known)? {
                    let row = known.config(&language);
                    if !row.is_some_and(|row| row.has_extension_of(name)) {
                        return Err(format!("`{name}` does not have an extension of {key}"));
                    }
                    all.entry(language).or_insert(checked(name)?);
                }
            }
        }
    }
    Ok(all)
}

/// Assigns the provided files to languages. If a folder's name is a language, its files are given
/// to that language only, and replace the common files that have the same names.
fn add_provided(files: Vec<NamedBlob>, known: &LanguageRegistry, rules: &mut SubmissionRules) {
    for NamedBlob { name, blob } in files {
        if let Some((folder, name)) = name.split_once('/')
            && let Ok(languages) = languages_named(folder, known)
        {
            for language in languages {
                rules.add_include(language, name, &blob);
            }
        } else {
            rules.default_includes.push(NamedBlob { name, blob });
        }
    }
    for own in rules.includes.values_mut() {
        own.extend(rules.default_includes.iter().cloned());
        own.sort_by(|a, b| a.name.cmp(&b.name));
        own.dedup_by(|later, earlier| later.name == earlier.name);
    }
}

fn run_command(line: &CommandLine) -> Result<CommandLine, String> {
    let mut words = line.0.clone();
    match &mut words[..] {
        [] => return Err("`run` is empty; name what the build makes, such as ./app".into()),
        [first, ..] if first.contains('/') => {
            *first = format!("{{dir}}/{}", inner_path(first, "the project's folder")?);
        }
        [name] => {
            let what = format!("write `./{name}` for a program that the build makes");
            return Err(what);
        }
        _ => {}
    }
    Ok(CommandLine(words))
}

fn project_build(table: &TomlSubmission, document: &TomlDocument) -> Result<Option<ProjectBuild>> {
    let not_make = "`build` is `make`, with any targets, or `cmake`, with any -D options; for another compiler, use [languages]";
    let build = document.check(&table.build, |line| match line.0.first() {
        Some(first) if first == "make" => Ok(line.clone()),
        Some(first)
            if first == "cmake" && line.0[1..].iter().all(|word| word.starts_with("-D")) =>
        {
            Ok(line.clone())
        }
        _ => Err(not_make.into()),
    })?;
    let run = document.check(&table.run, |line| match build {
        Some(_) => run_command(line),
        None => Err("`run` starts what `build` made, and there is no `build`".into()),
    })?;
    let run = run.unwrap_or_default();
    Ok(build.map(|build| ProjectBuild { build, run }))
}

fn forbidden_pattern(text: &str) -> Result<UserRegex, String> {
    let pattern = UserRegex::new(text)?;
    match pattern.regex(false)?.is_match(b"") {
        true => Err("this pattern matches every program".into()),
        false => Ok(pattern),
    }
}

pub fn read(
    table: &TomlSubmission,
    data: &mut DataFolders,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let (document, known) = (data.document, &problem.spec.languages);
    let mut rules = SubmissionRules::default();
    let provided = data.read(&table.provided, DataFolderScope::AllCases)?;
    add_provided(provided, known, &mut rules);
    let is_provided = |&(language, name): &(&Language, &String)| {
        rules.includes_for(language).iter().any(|f| f.name == *name)
    };
    let entries = document.check(&table.entry, |names| {
        let entries = file_names(names, known)?;
        match entries.iter().find(|pair| !is_provided(pair)) {
            Some((language, name)) => Err(format!(
                "`{name}` is not among the `provided` files for {language}"
            )),
            None => Ok(entries),
        }
    })?;
    let save_as = document.check(&table.save_as, |names| {
        let names = file_names(names, known)?;
        match names.iter().find(is_provided) {
            Some((_, name)) => Err(format!(
                "the provided `{name}` would replace every student's work; remove it"
            )),
            None => Ok(names),
        }
    })?;
    let allowed = document.check(&table.languages, |names| {
        let each = names.iter().map(|name| languages_named(name, known));
        let all = Some(each.collect::<Result<Vec<_>, _>>()?.concat()).filter(|all| !all.is_empty());
        all.ok_or("`languages` allows nothing; name one, or remove the key".into())
    })?;
    if let (Some(mut others), Some(entries)) = (allowed.clone(), &entries) {
        others.retain(|language| !entries.contains_key(language));
        if !others.is_empty() {
            let (name, others) = (&problem.spec.name, join_list(others));
            problem.warn(format!(
                "{name}: there is no `entry` for {others}, so there a student's own `main` starts the program"
            ));
        }
    }
    // By default, only the languages that have an `entry` file are allowed. In any other language,
    // a program that just prints the answers would pass without having the required function.
    rules.allowed_languages = allowed.or_else(|| Some(entries.as_ref()?.keys().cloned().collect()));
    (rules.entries, rules.save_as) = (entries.unwrap_or_default(), save_as.unwrap_or_default());
    for text in &table.forbid {
        let pattern = forbidden_pattern(text.get_ref()).map_err(|e| document.error(text.span(), e));
        rules.forbidden.push(pattern?);
    }
    rules.call = document.check(&table.call, |name| check_function_name(name))?;
    rules.make = project_build(table, document)?;
    let leaks = document.check(&table.leaks, |&leaks| match leaks && !table.sanitize {
        true => Err("leaks are found under the sanitizers; add `sanitize = true`".into()),
        false => Ok(leaks),
    })?;
    problem.spec.build.sanitize = table.sanitize;
    problem.spec.build.find_leaks = leaks.unwrap_or(table.sanitize);
    problem.spec.rules = rules;
    Ok(())
}
