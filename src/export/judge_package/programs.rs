//! Writes the validators and the checker. Each keeps its sources unchanged, and gets a `build`
//! script, and a `run` script that translates its protocol into the package's.

use super::writer::{PackageWriter, TargetJudge, portable_name};
use crate::files::NamedBlob;
use crate::language::is_header;
use crate::problem::{
    Checker, CheckerProtocol, JuryProgram, LanguageChoice, ProblemSpec, ProgramRole,
    ProgramSources, SourceLayout, Validator,
};
use crate::program::resolve::used_companions;
use crate::session::Result;
use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

const INPUT_VALIDATOR: &str = include_str!("../scripts/input_validator.sh");
const OUTPUT_VALIDATOR: &str = include_str!("../scripts/output_validator.sh");
const SCRIPT_NAMES: [&str; 2] = ["build", "run"];

/// Returns a program's files, with the headers and modules beside it that it uses.
pub fn files_of(sources: &ProgramSources) -> Vec<NamedBlob> {
    let own = sources.files.iter().map(|file| NamedBlob {
        name: file.name.clone(),
        blob: file.blob.clone(),
    });
    let by_name = used_companions(sources)
        .into_iter()
        .chain(own)
        .map(|file| (file.name.clone(), file));
    BTreeMap::from_iter(by_name).into_values().collect()
}

fn has_own_scripts(sources: &ProgramSources) -> bool {
    let mut names = sources.files.iter().map(|file| file.name.as_str());
    sources.layout == SourceLayout::Folder && names.any(|name| SCRIPT_NAMES.contains(&name))
}

/// Returns whether the checker gets our scripts. One that has its own and needs no translation is
/// copied as it is.
pub fn is_wrapped(checker: &Checker) -> bool {
    checker.protocol != CheckerProtocol::Kattis || !has_own_scripts(&checker.sources)
}

/// Returns the checker's score for a perfect output that most cases have, or 0 if they have none.
pub fn default_full_score(spec: &ProblemSpec) -> f64 {
    let mut scores = Vec::from_iter(
        spec.cases
            .iter()
            .map(|case| case.expectation.full_score.unwrap_or(0.0)),
    );
    scores.sort_by(f64::total_cmp);
    scores
        .chunk_by(|a, b| a == b)
        .max_by_key(|same| same.len())
        .map_or(0.0, |same| same[0])
}

/// Returns the name of the validator at `index` in the package.
pub fn validator_name(validators: &[Validator], index: usize) -> String {
    let stem = Path::new(&validators[index].name)
        .file_stem()
        .unwrap_or_default();
    match (validators.len(), portable_name(&stem.to_string_lossy())) {
        (1, name) if !name.is_empty() => name,
        (_, name) => format!("{name}{}", index + 1),
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

fn starts_with_interpreter_line(file: &NamedBlob) -> bool {
    let mut start = [0; 2];
    let read = file
        .blob
        .open()
        .and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"#!"
}

/// The shell code that builds and starts one program.
struct ShellCommands {
    build: String,
    /// The definition of a shell function that runs the program with the function's arguments.
    function: String,
}

/// Returns the commands for a program whose function is called `role`. The formats guarantee only a
/// shell, Python, and compilers for C and C++.
fn commands(role: &str, sources: &ProgramSources, spec: &ProblemSpec) -> Option<ShellCommands> {
    let language_of = |name: &str| match &sources.language {
        LanguageChoice::Forced(language) => Some(language.name()),
        _ => spec.languages.of_file(name).map(|language| language.name()),
    };
    let names = sources.files.iter().map(|file| file.name.as_str());
    let is_source = |name: &&str| !is_header(name) && language_of(name).is_some();
    let names = Vec::from_iter(names.filter(is_source));
    let is_entry = |name: &&&str| ["__main__.py", "main.py"].contains(name) || names.len() == 1;
    let entry = names.iter().find(is_entry);
    let all = Vec::from_iter(names.iter().map(|name| quoted(&format!("./{name}")))).join(" ");
    let compile = |compiler| format!("{compiler} -O2 -DONLINE_JUDGE -o {role}.bin {all} -lm");
    let compiled = format!("\"$here\"/{role}.bin");
    let (build, start) = match (
        names.first().and_then(|name| language_of(name)),
        &files_of(sources)[..],
    ) {
        (Some("c"), _) => (compile("cc -std=gnu17"), compiled),
        (Some("cpp"), _) => {
            let build = ["c++ -std=gnu++17", "c++ -std=gnu++20"].map(compile);
            (build.join(" ||\n    "), compiled)
        }
        (Some("python" | "pypy"), _) => (
            ":".into(),
            format!("python3 -B -X utf8 \"$here\"/{}", quoted(entry?)),
        ),
        (_, [script]) if starts_with_interpreter_line(script) => {
            let name = quoted(&script.name);
            (format!("chmod +x ./{name}"), format!("\"$here\"/{name}"))
        }
        (_, [script]) if script.name.ends_with(".sh") => (
            ":".into(),
            format!("bash \"$here\"/{}", quoted(&script.name)),
        ),
        _ => return None,
    };
    let function = format!("{role}() {{ {start} \"$@\"; }}");
    Some(ShellCommands { build, function })
}

/// Adds `programs` to `folder`, with a `build` script, and with `template` as the `run` script.
fn add_wrapped(
    writer: &mut PackageWriter,
    folder: &str,
    programs: &[(&str, &ProgramSources)],
    template: &str,
    mut settings: Vec<String>,
) -> Result<()> {
    let mut build = String::from("#!/bin/sh\nset -e\n");
    let mut files = BTreeMap::<String, NamedBlob>::new();
    for &(role, sources) in programs {
        let refuse = |why: &str| writer.refuse(format!("the {role} {} {why}", sources.name));
        let commands = commands(role, sources, &writer.problem.spec);
        let commands = commands.ok_or_else(|| refuse("must be C, C++, Python or a script, since a judge need not have any other language"))?;
        build += &format!("{}\n", commands.build);
        settings.push(commands.function);
        for file in files_of(sources) {
            let other = files.insert(file.name.clone(), file.clone());
            if SCRIPT_NAMES.contains(&file.name.as_str())
                || other.is_some_and(|other| other.blob.digest() != file.blob.digest())
            {
                return Err(refuse(&format!(
                    "has a file {}, whose name is taken; rename it",
                    file.name
                )));
            }
        }
    }
    add_files(writer, folder, files.into_values())?;
    writer.add_script(&format!("{folder}/build"), &build)?;
    writer.add_script(
        &format!("{folder}/run"),
        &template.replace("@SETTINGS@", &settings.join("\n")),
    )
}

fn add_files(
    writer: &mut PackageWriter,
    folder: &str,
    files: impl IntoIterator<Item = NamedBlob>,
) -> Result<()> {
    for NamedBlob { name, blob } in files {
        let path = format!("{folder}/{name}");
        if writer.judge == TargetJudge::Domjudge
            && folder.starts_with("output")
            && name.contains('/')
        {
            return Err(writer.refuse(format!(
                "it keeps a checker's files in one folder, so move {}",
                blob.display_path()
            )));
        } else if SCRIPT_NAMES.contains(&name.as_str()) {
            writer
                .export
                .add_as(&writer.folder.join(path), &blob, true)?;
        } else {
            writer.add_source(&path, &blob)?;
        }
    }
    Ok(())
}

fn add_input_validators(writer: &mut PackageWriter) -> Result<()> {
    let validators = &writer.problem.tools.validators;
    if validators.is_empty() {
        writer.warn("the format requires an input validator, and the problem has none that minejudge can run");
    }
    for (index, validator) in validators.iter().enumerate() {
        let folder = format!("input_validators/{}", validator_name(validators, index));
        let sources = match &validator.program {
            JuryProgram::Builtin(builtin) => {
                writer.add_text(&format!("{folder}.py"), builtin.standalone_validator())?;
                continue;
            }
            JuryProgram::Program(program) => program.list(ProgramRole::Jury)?,
        };
        if has_own_scripts(&sources) && validator.valid_exit_codes == [42] {
            add_files(writer, &folder, files_of(&sources))?;
            continue;
        }
        let codes = Vec::from_iter(validator.valid_exit_codes.iter().map(i32::to_string));
        let settings = vec![format!("valid_exit_codes='{}'", codes.join(" "))];
        add_wrapped(
            writer,
            &folder,
            &[("validator", &sources)],
            INPUT_VALIDATOR,
            settings,
        )?;
    }
    Ok(())
}

fn add_output_validator(writer: &mut PackageWriter) -> Result<()> {
    let spec = &writer.problem.spec;
    let folder = match writer.judge {
        TargetJudge::Kattis => "output_validator",
        TargetJudge::Domjudge => "output_validators/checker",
    };
    let roles = [
        ("interactor", spec.interactor.as_ref()),
        ("checker", spec.checkers.first()),
    ];
    let present = Vec::from_iter(roles.iter().filter_map(|&(role, it)| Some((role, it?))));
    match present[..] {
        [] => return Ok(()),
        [(_, only)] if !is_wrapped(only) => {
            return add_files(writer, folder, files_of(&only.sources));
        }
        _ => {}
    }
    let protocol = |(role, it): (&str, Option<&Checker>)| {
        format!(
            "{role}_protocol={}",
            it.map_or("none", |it| it.protocol.name())
        )
    };
    let mut settings = Vec::from(roles.map(protocol));
    settings.push(format!("full_score={}", default_full_score(spec)));
    let programs = Vec::from_iter(present.iter().map(|&(role, it)| (role, &it.sources)));
    add_wrapped(writer, folder, &programs, OUTPUT_VALIDATOR, settings)
}

pub fn write(writer: &mut PackageWriter) -> Result<()> {
    add_input_validators(writer)?;
    add_output_validator(writer)
}
