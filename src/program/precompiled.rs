//! Precompiles `bits/stdc++.h`, which takes most of the build time of a typical C++ solution.

use super::compile::{Compiler, ExtraCompilerArgs};
use super::plan::{ATCODER_PREFIX, CommandPlaceholders};
use crate::files::Digest;
use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use tempfile::TempDir;

const HEADER: &str = "prelude.hpp";
const END: &str = "#define _MINEJUDGE_PRELUDE\n";
/// A small replacement for `bits/stdc++.h`. After the precompiled header is loaded, the real
/// `bits/stdc++.h` would open a hundred headers only to skip them all. The replacement includes
/// only `cassert`, which is the only one of those headers without an include guard.
const REPLACEMENT_HEADER: &str = "#pragma GCC system_header\n#ifdef _MINEJUDGE_PRELUDE\n#include <cassert>\n\
                        #else\n#include_next <bits/stdc++.h>\n#endif\n";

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

/// Returns the flags for `dialect`, plus the flags that make GCC use the precompiled header if it
/// is ready. GCC checks that the precompiled header matches the flags, and otherwise reads the
/// ordinary header.
pub fn with_header(
    compiler: &Compiler,
    dialect: &[String],
    likelihood: DialectLikelihood,
) -> ExtraCompilerArgs {
    let mut extra = ExtraCompilerArgs::flags(dialect);
    if let Some((folder, name)) = ready(compiler, dialect, likelihood)
        && let Some(place) = folder.path().to_str()
    {
        let flags = ["-I", place, "-include", &format!("{place}/{HEADER}")];
        extra.flags.extend(flags.map(String::from));
        let header = compiler.builder.state.cache.path(&name);
        extra.readable = vec![folder.path().into(), header];
    }
    extra
}

fn ready(
    compiler: &Compiler,
    dialect: &[String],
    likelihood: DialectLikelihood,
) -> Option<(Arc<TempDir>, String)> {
    let text = compiler.plan.source_info.prelude.as_ref()?;
    // The precompiled header is stored in the cache directory, which the `--run-as` user cannot
    // read.
    if compiler.builder.isolation.account().is_some() {
        return None;
    }
    let tool = compiler.command.0.first()?.rsplit('/').next()?;
    if tool != "g++" && !tool.starts_with("g++-") {
        return None;
    }
    let (mut flags, mut library) = (dialect.to_vec(), Vec::new());
    if text.contains(ATCODER_PREFIX) {
        let folders = compiler.plan.include_folders.iter();
        flags.extend(folders.map(|folder| format!("-I{folder}")));
        let files = compiler.plan.user_headers.files.iter();
        library.extend(files.filter(|(path, _)| path.to_string_lossy().contains(ATCODER_PREFIX)));
    }
    let key = Digest::of(&(compiler.key(), &flags, text, library));
    let (state, text) = (compiler.builder.state, &format!("{text}{END}"));
    let (header, requests) = (format!("{key}.gch"), format!("{key}.wanted"));
    let is_cached = state.cache.read(&header).is_some();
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
    let make = || header_folder(compiler, &flags, text, &header).map(Arc::new);
    Some((state.headers.get_unless_busy(key, holds, make)??, header))
}

fn header_folder(compiler: &Compiler, flags: &[String], text: &str, name: &str) -> Option<TempDir> {
    let cache = &compiler.builder.state.cache;
    if cache.read(name).is_none() {
        // Without `-c`, a library among the user's flags would start the linker.
        let flags = ExtraCompilerArgs::flags(&[flags, &["-c".into()]].concat());
        let lease = compiler.compile_text(HEADER, text, &flags).ok()?.ok()?;
        let binary = CommandPlaceholders::of_one(HEADER).binary;
        let mut made = File::open(lease.work_folder().join(binary)).ok()?;
        cache.store(name, |out| io::copy(&mut made, out).map(drop));
        // Check that the header is still in the cache. A cache that is too small for the header
        // evicts it immediately.
        cache.read(name)?;
    }
    let folder = compiler.builder.runner.sandbox.folder().ok()?;
    fs::write(folder.path().join(HEADER), text).ok()?;
    fs::create_dir(folder.path().join("bits")).ok()?;
    fs::write(folder.path().join("bits/stdc++.h"), REPLACEMENT_HEADER).ok()?;
    let link = folder.path().join(format!("{HEADER}.gch"));
    std::os::unix::fs::symlink(cache.path(name), link).ok()?;
    Some(folder)
}
