//! Precompiles `bits/stdc++.h`, which is most of the time that a typical C++ solution takes to build.

use super::compile::{Compiler, Extra};
use super::plan::Placeholders;
use crate::files::Digest;
use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use tempfile::TempDir;

const HEADER: &str = "prelude.hpp";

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
        && let Some(header) = folder.path().join(HEADER).to_str()
    {
        extra.flags.extend(["-include".into(), header.into()]);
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
    let tool = compiler.command.0.first()?.rsplit('/').next()?;
    if tool != "g++" && !tool.starts_with("g++-") {
        return None;
    }
    let (key, state) = (
        Digest::of(&(compiler.key(), dialect, text)),
        compiler.builder.state,
    );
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
    let make = || header_folder(compiler, dialect, text, &header).map(Arc::new);
    Some((state.headers.get_unless_busy(key, holds, make)??, header))
}

fn header_folder(
    compiler: &Compiler,
    dialect: &[String],
    text: &str,
    name: &str,
) -> Option<TempDir> {
    let cache = &compiler.builder.state.cache;
    if cache.read(name).is_none() {
        // Without `-c`, a library among the user's flags would start the linker.
        let flags = Extra::flags(&[dialect, &["-c".into()]].concat());
        let lease = compiler.compile_text(HEADER, text, &flags).ok()?.ok()?;
        let binary = Placeholders::of_one(HEADER).binary;
        let mut made = File::open(lease.work_folder().join(binary)).ok()?;
        cache.store(name, |out| io::copy(&mut made, out).map(drop));
        // A cache that is too small for it has dropped it again.
        cache.read(name)?;
    }
    let folder = compiler.builder.runner.sandbox.folder().ok()?;
    fs::write(folder.path().join(HEADER), text).ok()?;
    let link = folder.path().join(format!("{HEADER}.gch"));
    std::os::unix::fs::symlink(cache.path(name), link).ok()?;
    Some(folder)
}
