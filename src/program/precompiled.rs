//! Precompiles `bits/stdc++.h`, which takes most of the build time of a typical C++ solution.
//!
//! The result is put on the include path as `bits/stdc++.h.gch`, just before the system's headers.
//! GCC itself decides whether to use it. It does so only if the source really includes that header
//! before any code, and if no flag or earlier macro could change the header's meaning.

use super::compile::{Compiler, ExtraCompilerArgs};
use super::plan::{BuildPlan, CommandPlaceholders};
use crate::files::Digest;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;
use tempfile::TempDir;

const HEADER: &str = "bits/stdc++.h";
/// The name of the file that is precompiled. It only includes [`HEADER`].
const SOURCE: &str = "precompiled.hpp";

/// How likely a source is to compile in a dialect (language standard). This decides how soon the
/// header is precompiled for that dialect. Precompiling takes as long as three builds, so the first
/// builds that request the header are compiled without it.
#[derive(Clone, Copy)]
pub enum DialectLikelihood {
    /// The source is expected to compile in this dialect.
    Likely,
    /// This dialect is tried only because another dialect failed. Such a failure is most often a
    /// mistake in the source.
    Unlikely,
}

/// Returns the flags for `dialect`, plus the flags that let GCC find the precompiled header if it
/// is ready.
pub fn with_header(
    compiler: &Compiler,
    dialect: &[String],
    likelihood: DialectLikelihood,
) -> ExtraCompilerArgs {
    let mut extra = ExtraCompilerArgs::flags(dialect);
    if let Some((folder, name)) = ready(compiler, dialect, likelihood)
        && let Some(place) = folder.path().to_str()
    {
        extra.flags.extend(["-isystem", place].map(String::from));
        let header = compiler.builder.state.cache.path(&name);
        extra.readable = vec![folder.path().into(), header];
    }
    extra
}

/// Returns whether precompiling could help this build.
fn is_wanted(compiler: &Compiler) -> bool {
    let plan = compiler.plan;
    let tool = compiler.command.0[0].rsplit('/').next().unwrap_or_default();
    let mut sources = (plan.placeholders.sources.iter()).filter_map(|name| plan.files.get(name));
    compiler.may_use_shortcuts()
        && (tool == "g++" || tool.starts_with("g++-"))
        // The `--run-as` user cannot read the cache directory, which holds the precompiled header.
        && compiler.builder.isolation.account().is_none()
        && sources.any(|file| String::from_utf8_lossy(file.bytes()).contains(HEADER))
}

/// Returns whether a file of the program, or in the user's include directories, could be found in
/// place of one of the standard `headers`. GCC does not check this before it uses a precompiled
/// header.
fn replaces_any(plan: &BuildPlan, headers: &BTreeSet<String>) -> bool {
    let is_standard = |name: &String| {
        let ends = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
        ends.chain([&**name]).any(|end| headers.contains(end))
    };
    let folders = plan.include_folders.iter().map(Path::new);
    let mut outside = folders.filter(|folder| folder.is_absolute());
    plan.files.keys().any(is_standard)
        || outside.any(|folder| headers.iter().any(|name| folder.join(name).is_file()))
}

/// Returns the directory to put on the include path, and the name of the header's cache entry.
fn ready(
    compiler: &Compiler,
    dialect: &[String],
    likelihood: DialectLikelihood,
) -> Option<(Arc<TempDir>, String)> {
    if !is_wanted(compiler) {
        return None;
    }
    let (state, key) = (
        compiler.builder.state,
        Digest::of(&(compiler.key(), dialect)),
    );
    let [header, includes, requests] =
        ["gch", "includes", "wanted"].map(|end| format!("{key}.{end}"));
    let is_cached = state.cache.read(&header).is_some() && state.cache.read(&includes).is_some();
    let min_requests = match likelihood {
        DialectLikelihood::Likely => 1,
        DialectLikelihood::Unlikely => 3,
    };
    // Each request appends one byte to this cache entry, so the entry's length is the number of
    // requests.
    let count = || Some(state.cache.read(&requests)?.metadata().ok()?.len());
    if !is_cached && count().unwrap_or(0) < min_requests {
        state.cache.append(&requests, b"");
        return None;
    }
    let holds = |folder: &Option<_>| folder.is_none() || is_cached;
    let make = || {
        if !is_cached {
            precompile(compiler, dialect, &header, &includes)?;
        }
        include_folder(compiler, &header).ok().map(Arc::new)
    };
    let folder = state.headers.get_unless_busy(key, holds, make)??;
    (!replaces_any(compiler.plan, &state.cache.read_json(&includes)?)).then_some((folder, header))
}

/// Stores the precompiled header in the cache entry `header`, and the names of all the headers that
/// it includes in the entry `includes`.
fn precompile(compiler: &Compiler, dialect: &[String], header: &str, includes: &str) -> Option<()> {
    let cache = &compiler.builder.state.cache;
    let output_with = |flags: &[&str]| {
        let mut extra = ExtraCompilerArgs::flags(dialect);
        extra.flags.extend(flags.iter().map(|&flag| flag.into()));
        let text = format!("#include <{HEADER}>\n");
        let lease = compiler.compile_text(SOURCE, &text, &extra).ok()?.ok()?;
        let binary = CommandPlaceholders::of_one(SOURCE).binary;
        File::open(lease.work_folder().join(binary)).ok()
    };
    // With `-dI`, the preprocessor's output keeps each `#include` line.
    let preprocessed = io::read_to_string(output_with(&["-E", "-dI"])?).ok()?;
    let lines = preprocessed
        .lines()
        .filter(|line| line.starts_with("#include"));
    let names: BTreeSet<&str> = lines
        .filter_map(|line| line.split(['<', '>', '"']).nth(1))
        .collect();
    // Without `-c`, a library among the user's flags would start the linker.
    let mut precompiled = output_with(&["-c"])?;
    cache.store(header, |out| io::copy(&mut precompiled, out).map(drop));
    cache.store(includes, |out| Ok(serde_json::to_writer(out, &names)?));
    // A cache that is too small for the header evicts it immediately.
    cache.read(header).map(drop)
}

/// Creates a directory with a link to the precompiled header. The ordinary header beside the link
/// forwards to the system's. GCC needs it when a source includes the header a second time.
fn include_folder(compiler: &Compiler, entry: &str) -> io::Result<TempDir> {
    let folder = compiler.builder.runner.sandbox.folder()?;
    let header = folder.path().join(HEADER);
    fs::create_dir(folder.path().join("bits"))?;
    fs::write(&header, format!("#include_next <{HEADER}>\n"))?;
    let precompiled = compiler.builder.state.cache.path(entry);
    std::os::unix::fs::symlink(precompiled, header.with_extension("h.gch"))?;
    Ok(folder)
}
