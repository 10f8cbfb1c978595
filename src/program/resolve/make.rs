//! A project with a build of its own: which folder it is, and the commands that build and run it.

use super::choice::{Choice, NoChoice};
use super::outline::{common_folder, file_name};
use crate::files::Blob;
use crate::language::{CommandLine, Language, LanguageConfig, describe_file, is_header};
use crate::problem::{ProblemMatch, ProblemSpec, ProgramRole, ProjectBuild, SourceLayout, Sources};
use crate::program::plan::{BuildPlan, Script, StagedFile, TOOLS};
use crate::program::sanitizers;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

pub fn is_makefile(name: &str) -> bool {
    ["Makefile", "makefile", "GNUmakefile"].contains(&file_name(name))
}

/// Left by an earlier build, on Linux or macOS. `make` would take it as up to date.
pub fn is_stale_build(blob: &Blob) -> bool {
    let mut start = [0; 4];
    let read = blob.open().and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && (crate::files::is_machine_code(&start) || start == *b"\xca\xfe\xba\xbe")
}

/// The problem's build, if these files are to have it. A reference may be a plain source instead.
pub fn of<'a>(sources: &Sources, spec: &'a ProblemSpec) -> Option<&'a ProjectBuild> {
    let provided = spec
        .rules
        .includes
        .values()
        .flatten()
        .chain(&spec.rules.default_includes);
    let has_makefile = || {
        (sources
            .files
            .iter()
            .map(|file| &file.name)
            .chain(provided.map(|file| &file.name)))
        .any(|name| is_makefile(name))
    };
    match sources.role {
        ProgramRole::Jury => None,
        ProgramRole::Reference if !has_makefile() => None,
        _ => spec.rules.make.as_ref(),
    }
}

/// A compiled language outranks a script that lies beside it, as a test does.
fn language_of(files: &[usize], sources: &Sources, spec: &ProblemSpec) -> Language {
    let mut sizes: BTreeMap<(bool, &Language), u64> = BTreeMap::new();
    for file in files.iter().map(|&file| &sources.files[file]) {
        if let Some(language) = spec.languages.of_file(&file.name) {
            *sizes
                .entry((describe_file(&file.name).has_main(), language))
                .or_default() += file.blob.size();
        }
    }
    let most = sizes
        .into_iter()
        .max_by_key(|&((is_compiled, _), size)| (is_compiled, size));
    most.map_or(Language::Binary, |((_, language), _)| language.clone())
}

pub fn choose(sources: &Sources, spec: &ProblemSpec) -> Result<Choice, NoChoice> {
    let path = |file: usize| Path::new(&sources.files[file].name);
    let folder = |file: usize| path(file).parent().unwrap_or(Path::new(""));
    let claim = |file: usize| sources.files[file].claim;
    let is_makefile = |file: &usize| is_makefile(&sources.files[*file].name);
    let is_code = |file: &usize| {
        is_header(path(*file)) || spec.languages.of_file(path(*file)).is_some() || is_makefile(file)
    };
    let code: Vec<usize> = (0..sources.files.len()).filter(is_code).collect();
    let claimed =
        |wanted| Vec::from_iter(code.iter().copied().filter(|&file| claim(file) == wanted));
    let meant = match claimed(ProblemMatch::Named) {
        none if none.is_empty() && sources.shape != SourceLayout::SharedFolder => {
            claimed(ProblemMatch::Unnamed)
        }
        named => named,
    };
    if meant.is_empty() {
        return Err(claimed(ProblemMatch::Ambiguous)
            .first()
            .map_or(NoChoice::Nothing, |&file| NoChoice::Ambiguous(file)));
    }
    // A repository's own Makefile may only call those of its assignments.
    let mut makefiles: Vec<usize> = meant.iter().copied().filter(is_makefile).collect();
    if makefiles.is_empty() {
        let holds_some = |&makefile: &usize| {
            meant
                .iter()
                .any(|&file| path(file).starts_with(folder(makefile)))
        };
        makefiles = claimed(ProblemMatch::Unnamed)
            .into_iter()
            .filter(is_makefile)
            .filter(holds_some)
            .collect();
    }
    let folders: BTreeSet<&Path> = makefiles.iter().map(|&file| folder(file)).collect();
    makefiles.retain(|&file| {
        !folder(file)
            .ancestors()
            .skip(1)
            .any(|outer| folders.contains(outer))
    });
    makefiles.dedup_by_key(|file| folder(*file));
    let root = match makefiles[..] {
        [] => {
            let common = common_folder(meant.iter().map(|&file| sources.files[file].name.as_str()));
            common
                .parent()
                .filter(|_| common.ends_with("src"))
                .unwrap_or(common)
        }
        [only] => folder(only),
        _ => return Err(NoChoice::Candidates(makefiles)),
    };
    let inside = (0..sources.files.len()).filter(|&file| path(file).starts_with(root));
    let (mut files, others): (Vec<usize>, Vec<usize>) =
        inside.partition(|file| is_code(file) && claim(*file) != ProblemMatch::Foreign);
    files.sort_by_key(|file| (is_makefile(file), is_header(path(*file))));
    Ok(Choice {
        language: language_of(&files, sources, spec),
        files,
        others,
        spare: Vec::new(),
        copies: Vec::new(),
        project: Some(root.to_owned()),
    })
}

/// Turns the plan for compiling its sources into one for running `make` on them.
pub fn take_over(plan: &mut BuildPlan, make: &ProjectBuild) {
    let own = std::mem::take(&mut plan.row);
    let handed_in = plan
        .files
        .keys()
        .filter(|name| !plan.concealed.contains(name));
    plan.work_files = handed_in.map(|name| (name.clone(), name.clone())).collect();
    let assumed = assumed_folders(plan);
    let mut add =
        |name: String, text: String| plan.files.insert(name, StagedFile::Bytes(text.into()));
    for folder in assumed {
        add(format!("{folder}/.keep"), String::new());
    }
    // The sandbox forbids both calls. All that a build makes becomes executable anyway.
    add(format!("{TOOLS}/chmod"), "#!/bin/sh\n".into());
    add(
        format!("{TOOLS}/touch"),
        "#!/bin/sh\nfor file; do case $file in -*) ;; *) : >> \"$file\" ;; esac; done\n".into(),
    );
    if let (true, Some(flags)) = (plan.options.sanitize, &own.sanitize) {
        // A Makefile sets its own CFLAGS, so the flags are added where the compiler is started.
        for compiler in COMPILERS {
            add(
                format!("{TOOLS}/{compiler}"),
                sanitizers::wrapper(compiler, flags, plan.options.find_leaks),
            );
        }
    }
    let start = [
        "/bin/sh",
        "-c",
        &format!("PATH=$PWD/{TOOLS}:$PATH exec \"$@\""),
        "sh",
    ]
    .map(String::from);
    let compiler = own.compile.iter().filter_map(|line| line.0.first());
    let tools = compiler.chain(own.run.iter().filter_map(|line| line.0.first()));
    plan.script = Some(Script::Make(
        ["make".to_owned()]
            .into_iter()
            .chain(tools.cloned())
            .collect(),
    ));
    plan.row = LanguageConfig {
        compile: Some(CommandLine(
            start.into_iter().chain(make.build.0.clone()).collect(),
        )),
        run: Some(make.run.clone()),
        canary: None,
        retry: None,
        sanitize: None,
        ..own
    };
    (plan.spare, plan.include_folders) = (Vec::new(), Vec::new());
    plan.about.prelude = None;
}

/// Downloads keep no empty folder, and many a Makefile counts on one for what it makes.
fn assumed_folders(plan: &BuildPlan) -> Vec<&'static str> {
    let makefile = plan
        .files
        .iter()
        .find(|(name, _)| is_makefile(name) && !name.contains('/'));
    let text = makefile
        .map(|(_, file)| String::from_utf8_lossy(file.bytes()))
        .unwrap_or_default();
    let is_assumed = |folder: &&str| {
        let mut values = text
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(_, value)| value.trim());
        let is_named = text.contains(&format!(" {folder}/"))
            || values.any(|value| value.trim_start_matches("./") == *folder);
        is_named
            && !text.contains("mkdir")
            && !text.contains(&format!("\n{folder}:"))
            && !plan.files.contains_key(*folder)
    };
    ["bin", "build", "obj", "out"]
        .into_iter()
        .filter(is_assumed)
        .collect()
}
