//! Turns `[submission]` into the problem's terms.

use super::data::{Audience, DataFolders, inner_path};
use super::manifest::{ByLanguage, SubmissionTable};
use crate::compare::TextPattern;
use crate::files::NamedBlob;
use crate::language::{CommandLine, Language, Languages};
use crate::model::join_list;
use crate::problem::{Document, ProblemDraft, ProjectBuild, Result, SubmissionRules};
use std::collections::BTreeMap;

/// The language of this name, and PyPy with Python, since they share their sources.
fn languages_named(name: &str, known: &Languages) -> Result<Vec<Language>, String> {
    let language = Language::from(name);
    if known.row(&language).is_none() {
        let names = known.names().join(", ");
        return Err(format!(
            "unknown language `{name}`, expected one of {names}"
        ));
    }
    let twin = (name == "python").then(|| "pypy".into());
    Ok([language].into_iter().chain(twin).collect())
}

fn by_language(
    names: &ByLanguage,
    known: &Languages,
) -> Result<BTreeMap<Language, String>, String> {
    let plain = |name: &str| {
        inner_path(name, "the program's folder").map(|path| path.to_string_lossy().into_owned())
    };
    let mut all = BTreeMap::new();
    match names {
        ByLanguage::One(name) => {
            let name = plain(name)?;
            let owner = known
                .of_file(&name)
                .ok_or(format!("`{name}` has the extension of no language"))?;
            all.extend(
                languages_named(owner.name(), known)?
                    .into_iter()
                    .map(|language| (language, name.clone())),
            );
        }
        ByLanguage::Each(names) => {
            for (key, name) in names {
                for language in languages_named(key, known)? {
                    if !known
                        .row(&language)
                        .is_some_and(|row| row.has_extension_of(name))
                    {
                        return Err(format!("`{name}` does not have an extension of {key}"));
                    }
                    all.entry(language).or_insert(plain(name)?);
                }
            }
        }
    }
    Ok(all)
}

/// A folder named after a language serves that one alone, over the files that serve all.
fn divide(files: Vec<NamedBlob>, known: &Languages, terms: &mut SubmissionRules) {
    for NamedBlob { name, blob } in files {
        let own = name
            .split_once('/')
            .and_then(|(folder, name)| Some((languages_named(folder, known).ok()?, name)));
        let Some((languages, name)) = own else {
            terms.default_includes.push(NamedBlob { name, blob });
            continue;
        };
        for language in languages {
            let (name, blob) = (name.to_owned(), blob.clone());
            terms
                .includes
                .entry(language)
                .or_default()
                .push(NamedBlob { name, blob });
        }
    }
    for own in terms.includes.values_mut() {
        own.extend(terms.default_includes.iter().cloned());
        own.sort_by(|a, b| a.name.cmp(&b.name));
        own.dedup_by(|later, earlier| later.name == earlier.name);
    }
}

fn run_command(line: &CommandLine) -> Result<CommandLine, String> {
    let mut words = line.0.clone();
    match &mut words[..] {
        [] => return Err("`run` is empty; name what the build makes, such as ./app".into()),
        [first, ..] if first.contains('/') => {
            *first = format!(
                "{{dir}}/{}",
                inner_path(first, "the project's folder")?.display()
            );
        }
        [alone] => {
            return Err(format!(
                "write `./{alone}` for a program that the build makes"
            ));
        }
        _ => {}
    }
    Ok(CommandLine(words))
}

fn read_make(table: &SubmissionTable, document: &Document) -> Result<Option<ProjectBuild>> {
    let build = document.check(&table.build, |line| match line.0.first() {
        Some(first) if first == "make" => Ok(line.clone()),
        _ => Err(
            "`build` is `make`, with or without targets; for another compiler, use [languages]"
                .into(),
        ),
    })?;
    let run = document.check(&table.run, |line| match build {
        Some(_) => run_command(line),
        None => Err("`run` starts what `build` made, and there is no `build`".into()),
    })?;
    Ok(build.map(|build| ProjectBuild {
        build,
        run: run.unwrap_or_default(),
    }))
}

pub fn read(
    table: &SubmissionTable,
    document: &Document,
    data: &mut DataFolders,
    problem: &mut ProblemDraft,
) -> Result<()> {
    let (known, mut terms) = (&problem.spec.languages, SubmissionRules::default());
    let provided = data.read(
        &table.provided,
        Audience::EveryCase,
        document,
        &problem.root,
    )?;
    divide(provided, known, &mut terms);
    let is_provided = |terms: &SubmissionRules, (language, name): &(&Language, &String)| {
        terms
            .includes_for(language)
            .iter()
            .any(|file| file.name == **name)
    };
    let entries = document.check(&table.entry, |names| {
        let entries = by_language(names, known)?;
        match entries.iter().find(|pair| !is_provided(&terms, pair)) {
            Some((language, name)) => Err(format!(
                "`{name}` is not among the `provided` files for {language}"
            )),
            None => Ok(entries),
        }
    })?;
    let save_as = document.check(&table.save_as, |names| {
        let names = by_language(names, known)?;
        match names.iter().find(|pair| is_provided(&terms, pair)) {
            Some((_, name)) => Err(format!(
                "the provided `{name}` would replace every student's work; remove it"
            )),
            None => Ok(names),
        }
    })?;
    let allowed = document.check(&table.languages, |names| {
        let each: Result<Vec<_>, String> = names
            .iter()
            .map(|name| languages_named(name, known))
            .collect();
        let all = Some(each?.concat()).filter(|all| !all.is_empty());
        all.ok_or("`languages` allows nothing; name one, or remove the key".into())
    })?;
    if let (Some(allowed), Some(entries)) = (&allowed, &entries) {
        let undriven: Vec<_> = allowed
            .iter()
            .filter(|language| !entries.contains_key(language))
            .collect();
        if !undriven.is_empty() {
            problem.warnings.push(format!(
                "{}: there is no `entry` for {}, so there a student's own `main` starts the program",
                problem.spec.name,
                join_list(undriven)
            ));
        }
    }
    // In a language without a driver, a program that prints the answers would pass for the function.
    terms.only_languages = allowed.or_else(|| Some(entries.as_ref()?.keys().cloned().collect()));
    (terms.entries, terms.save_as) = (entries.unwrap_or_default(), save_as.unwrap_or_default());
    for pattern in &table.forbid {
        let compiled = TextPattern::new(pattern.get_ref()).and_then(|compiled| {
            match compiled.regex(false)?.is_match(b"") {
                true => Err("this pattern matches every program".into()),
                false => Ok(compiled),
            }
        });
        terms
            .forbidden
            .push(compiled.map_err(|what| document.error(pattern.span(), what))?);
    }
    terms.make = read_make(table, document)?;
    let leaks = document.check(&table.leaks, |&leaks| match leaks && !table.sanitize {
        true => Err("leaks are found under the sanitizers; add `sanitize = true`".into()),
        false => Ok(leaks),
    })?;
    problem.spec.build.sanitize = table.sanitize;
    problem.spec.build.find_leaks = leaks.unwrap_or(table.sanitize);
    problem.spec.rules = terms;
    Ok(())
}
