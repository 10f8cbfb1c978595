//! Handles a project that `make` builds: finds its folder, and sets the commands to build and run
//! it.

use super::cmake;
use super::outline::{common_folder, file_name};
use super::selection::{DetectedProgram, ProgramDetectionError};
use crate::files::Blob;
use crate::files::referenced::MAKEFILE_NAMES;
use crate::language::{CommandLine, Language, LanguageConfig, describe_file, is_header};
use crate::problem::{
    PathProblemMatch, ProblemSpec, ProgramRole, ProgramSources, ProjectBuild, SourceLayout,
};
use crate::program::plan::{BuildFileContents, BuildPlan, ScriptKind, TOOLS_FOLDER};
use crate::program::sanitizers;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

/// Returns the compilers that `text` names, of those that minejudge can look for.
pub fn compilers_in(text: &str) -> impl Iterator<Item = &'static str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"+_.".contains(c));
    let is_named = move |name: &&str| words.clone().any(|word| word == *name);
    ["gcc", "g++", "clang", "clang++"]
        .into_iter()
        .filter(is_named)
}

/// Returns the compilers that a project's Makefiles or its build command name.
pub fn named_compilers(plan: &BuildPlan) -> BTreeSet<&'static str> {
    let makefiles = plan.files.iter().filter(|(name, _)| is_makefile(name));
    let texts = makefiles.map(|(_, file)| String::from_utf8_lossy(file.bytes()));
    let words = plan.config.compile.iter().flat_map(|line| &line.0);
    let texts = Vec::from_iter(texts.chain(words.map(Into::into)));
    texts.iter().flat_map(|text| compilers_in(text)).collect()
}

pub fn is_makefile(name: &str) -> bool {
    MAKEFILE_NAMES.contains(&file_name(name))
}

/// Returns whether a file is the output of an earlier build, on Linux or macOS. `make` would treat
/// such a file as up to date, and would not rebuild it.
pub fn is_stale_build(blob: &Blob) -> bool {
    let mut start = [0; 4];
    let read = blob.open().and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && (crate::files::is_machine_code(&start) || start == *b"\xca\xfe\xba\xbe")
}

/// Returns the problem's `make` settings, if they apply to this program. A reference solution may
/// be a plain source without a Makefile.
pub fn of<'a>(sources: &ProgramSources, spec: &'a ProblemSpec) -> Option<&'a ProjectBuild> {
    let rules = &spec.rules;
    let provided = rules.includes.values().flatten();
    let provided = provided.chain(&rules.default_includes);
    let own = sources.files.iter().map(|file| &file.name);
    let tests = spec.suite.iter().flat_map(|suite| &suite.files);
    let mut names = own.chain(provided.chain(tests).map(|file| &file.name));
    let make = rules.make.as_ref()?;
    match sources.role {
        ProgramRole::Jury => None,
        ProgramRole::Reference
            if !names.any(|name| make.file_names().contains(&file_name(name))) =>
        {
            None
        }
        _ => Some(make),
    }
}

/// Returns the language with the most code. A compiled language is always preferred to a scripting
/// language, because scripts may only be tests.
fn language_of(files: &[usize], sources: &ProgramSources, spec: &ProblemSpec) -> Language {
    let mut sizes: BTreeMap<(bool, &Language), u64> = BTreeMap::new();
    for file in files.iter().map(|&file| &sources.files[file]) {
        if let Some(language) = spec.languages.of_file(&file.name) {
            let is_compiled = describe_file(&file.name).has_main();
            *sizes.entry((is_compiled, language)).or_default() += file.blob.size();
        }
    }
    let most = sizes
        .into_iter()
        .max_by_key(|&((is_compiled, _), size)| (is_compiled, size));
    most.map_or(Language::Binary, |((_, language), _)| language.clone())
}

pub fn choose(
    sources: &ProgramSources,
    spec: &ProblemSpec,
    make: &ProjectBuild,
) -> Result<DetectedProgram, ProgramDetectionError> {
    let path = |file: usize| Path::new(&sources.files[file].name);
    let folder = |file: usize| path(file).parent().unwrap_or(Path::new(""));
    let claim = |file: usize| sources.files[file].problem_match;
    let is_makefile = |file: &usize| {
        make.file_names()
            .contains(&file_name(&sources.files[*file].name))
    };
    let is_code = |file: &usize| {
        is_header(path(*file)) || spec.languages.of_file(path(*file)).is_some() || is_makefile(file)
    };
    let code: Vec<usize> = (0..sources.files.len()).filter(is_code).collect();
    let claimed =
        |wanted| Vec::from_iter(code.iter().copied().filter(|&file| claim(file) == wanted));
    let meant = match claimed(PathProblemMatch::Named) {
        none if none.is_empty() && sources.layout != SourceLayout::SharedFolder => {
            claimed(PathProblemMatch::Unnamed)
        }
        named => named,
    };
    if meant.is_empty() {
        let ambiguous = claimed(PathProblemMatch::Ambiguous).first().copied();
        return Err(ambiguous.map_or(
            ProgramDetectionError::Nothing,
            ProgramDetectionError::Ambiguous,
        ));
    }
    // A repository's top-level Makefile may do nothing but call the Makefile of each assignment. So
    // prefer a Makefile whose path names this problem.
    let mut makefiles: Vec<usize> = meant.iter().copied().filter(is_makefile).collect();
    if makefiles.is_empty() {
        let holds_some = |root| meant.iter().any(|&file| path(file).starts_with(root));
        makefiles = claimed(PathProblemMatch::Unnamed);
        makefiles.retain(|file| is_makefile(file) && holds_some(folder(*file)));
    }
    let folders: BTreeSet<&Path> = makefiles.iter().map(|&file| folder(file)).collect();
    let is_nested = |inner: &Path| inner.ancestors().skip(1).any(|f| folders.contains(f));
    makefiles.retain(|&file| !is_nested(folder(file)));
    makefiles.dedup_by_key(|file| folder(*file));
    let is_chosen = |&file: &usize| Some(&sources.files[file].name) == sources.chosen.as_ref();
    if makefiles.iter().any(is_chosen) {
        makefiles.retain(is_chosen);
    }
    let root = match makefiles[..] {
        [] => {
            let common = common_folder(meant.iter().map(|&file| sources.files[file].name.as_str()));
            let above_src = common.parent().filter(|_| common.ends_with("src"));
            above_src.unwrap_or(common)
        }
        [only] => folder(only),
        _ => return Err(ProgramDetectionError::Candidates(makefiles)),
    };
    let inside = (0..sources.files.len()).filter(|&file| path(file).starts_with(root));
    let (mut files, others): (Vec<usize>, Vec<usize>) = inside.partition(|file| {
        is_code(file)
            && !path(*file).ends_with("CMakeLists.txt")
            && claim(*file) != PathProblemMatch::OtherProblem
    });
    files.sort_by_key(|file| (is_makefile(file), is_header(path(*file))));
    Ok(DetectedProgram {
        others,
        project: Some(root.to_owned()),
        ..DetectedProgram::new(language_of(&files, sources, spec), files)
    })
}

/// Changes a build plan so that it runs `make` or `cmake` instead of calling the compiler directly.
pub fn use_make(plan: &mut BuildPlan, make: &ProjectBuild) {
    let own = std::mem::take(&mut plan.config);
    let staged = plan.files.keys();
    let handed_in = staged.filter(|name| !plan.hidden_sources.contains(name));
    plan.work_files = handed_in.map(|name| (name.clone(), name.clone())).collect();
    let assumed = assumed_folders(plan);
    let mut add = |name: String, text: String| {
        plan.files
            .insert(name, BuildFileContents::Bytes(text.into()))
    };
    for folder in assumed {
        add(format!("{folder}/.keep"), String::new());
    }

    if let (true, Some(flags)) = (plan.options.sanitize, &own.sanitize) {
        // A Makefile sets its own CFLAGS, so the sanitizer flags are added by a wrapper script for
        // each compiler.
        for compiler in COMPILERS {
            let script = sanitizers::wrapper(compiler, flags, plan.options.find_leaks);
            add(format!("{TOOLS_FOLDER}/{compiler}"), script);
        }
    }
    let script = format!("PATH=$PWD/{TOOLS_FOLDER}:$PATH exec \"$@\"");
    let shell = ["/bin/sh", "-c", &script, "sh"].map(String::from);
    let commands = own.compile.iter().chain(&own.run);
    let mut tools = vec![make.tool().to_owned()];
    let build = match make.tool() {
        "cmake" => cmake::command(plan, make),
        _ => make.build.0.clone(),
    };
    tools.extend(commands.filter_map(|line| line.0.first().cloned()));
    plan.script = Some(ScriptKind::Make(tools));
    plan.config = LanguageConfig {
        compile: Some(CommandLine([&shell[..], &build].concat())),
        run: Some(make.run.clone()),
        canary: None,
        retry: None,
        sanitize: None,
        ..own
    };
    (plan.optional_sources, plan.include_folders) = (Vec::new(), Vec::new());
}

/// Returns the output folders that the Makefile uses but does not create. They may be missing,
/// because downloaded submissions lose their empty folders.
fn assumed_folders(plan: &BuildPlan) -> Vec<&'static str> {
    let mut files = plan.files.iter();
    let makefile = files.find(|(name, _)| is_makefile(name) && !name.contains('/'));
    let text = String::from_utf8_lossy(makefile.map_or(&[], |(_, file)| file.bytes()));
    let is_assumed = |folder: &&str| {
        let mut values = text
            .lines()
            .filter_map(|line| Some(line.split_once('=')?.1.trim()));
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
