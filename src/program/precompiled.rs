//! Precompiles `bits/stdc++.h`, which is most of the time that a typical C++ solution takes to build.

use super::compile::{Compiler, Extra};
use super::plan::{CONTEST_LIBRARY, Placeholders};
use crate::files::Digest;
use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use tempfile::TempDir;

const HEADER: &str = "prelude.hpp";
const END: &str = "#define _MINEJUDGE_PRELUDE\n";
/// Stands in for the source's own `#include`, which would open a hundred files to skip each.
/// Of those, only `cassert` has no guard.
const STAND_IN: &str = "#pragma GCC system_header\n#ifdef _MINEJUDGE_PRELUDE\n#include <cassert>\n\
                        #else\n#include_next <bits/stdc++.h>\n#endif\n";

/// Making the header takes as long as three builds, so the first ones to want it go without.
#[derive(Clone, Copy)]
pub enum Prospect {
    /// The source is expected to compile in this dialect.
    Likely,
    /// The dialect is tried because another failed, most often on a slip of the author's.
    Unlikely,
}

/// The flags for `dialect`, and those that let GCC use the header where it is ready. GCC checks
/// the header against the flags itself, and reads its text if it cannot use it.
pub fn with_header(compiler: &Compiler, dialect: &[String], prospect: Prospect) -> Extra {
    let mut extra = Extra::flags(dialect);
    if let Some((folder, name)) = ready(compiler, dialect, prospect)
        && let Some(place) = folder.path().to_str()
    {
        let flags = ["-I", place, "-include", &format!("{place}/{HEADER}")];
        extra.flags.extend(flags.map(String::from));
        extra.readable = vec![
            folder.path().into(),
            compiler.builder.state.cache.path(&name),
        ];
    }
    extra
}

fn ready(
    compiler: &Compiler,
    dialect: &[String],
    prospect: Prospect,
) -> Option<(Arc<TempDir>, String)> {
    let text = compiler.plan.about.prelude.as_ref()?;
    // It lies in the cache, which is closed to another user.
    if compiler.builder.isolation.account().is_some() {
        return None;
    }
    let tool = compiler.command.0.first()?.rsplit('/').next()?;
    if tool != "g++" && !tool.starts_with("g++-") {
        return None;
    }
    let (mut flags, mut library) = (dialect.to_vec(), Vec::new());
    if text.contains(CONTEST_LIBRARY) {
        let folders = compiler.plan.include_folders.iter();
        flags.extend(folders.map(|folder| format!("-I{folder}")));
        let files = compiler.plan.own_headers.files.iter();
        library.extend(files.filter(|(path, _)| path.to_string_lossy().contains(CONTEST_LIBRARY)));
    }
    let key = Digest::of(&(compiler.key(), &flags, text, library));
    let (state, text) = (compiler.builder.state, &format!("{text}{END}"));
    let (header, wishes) = (format!("{key}.gch"), format!("{key}.wanted"));
    let is_cached = state.cache.read(&header).is_some();
    let patience = match prospect {
        Prospect::Likely => 1,
        Prospect::Unlikely => 3,
    };
    // Each wish adds one byte.
    let count = || {
        state
            .cache
            .read(&wishes)?
            .metadata()
            .ok()
            .map(|file| file.len())
    };
    if !is_cached && count().unwrap_or(0) < patience {
        state.cache.append(&wishes, b"");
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
        let flags = Extra::flags(&[flags, &["-c".into()]].concat());
        let lease = compiler.compile_text(HEADER, text, &flags).ok()?.ok()?;
        let binary = Placeholders::of_one(HEADER).binary;
        let mut made = File::open(lease.work_folder().join(binary)).ok()?;
        cache.store(name, |out| io::copy(&mut made, out).map(drop));
        // A cache that is too small for it has dropped it again.
        cache.read(name)?;
    }
    let folder = compiler.builder.runner.sandbox.folder().ok()?;
    fs::write(folder.path().join(HEADER), text).ok()?;
    fs::create_dir(folder.path().join("bits")).ok()?;
    fs::write(folder.path().join("bits/stdc++.h"), STAND_IN).ok()?;
    let link = folder.path().join(format!("{HEADER}.gch"));
    std::os::unix::fs::symlink(cache.path(name), link).ok()?;
    Some(folder)
}
