//! Precompiles `bits/stdc++.h`, which is most of the time that a typical C++ solution takes to build.

use super::compile::{Compiler, Extra};
use super::plan::Placeholders;
use std::fs::{self, File};
use std::io;
use std::sync::Arc;
use tempfile::TempDir;

/// The flags that let GCC use the header, where the source starts with it and it is ready.
/// GCC checks the header against the flags itself, and reads the real one if it cannot use it.
pub fn precompiled_header(compiler: &Compiler) -> Option<Extra> {
    if !compiler.plan.about.includes_everything || compiler.command.0.first()? != "g++" {
        return None;
    }
    let (key, state) = (compiler.key(), compiler.builder.state);
    let (header, wish) = (format!("{key}.gch"), format!("{key}.wanted"));
    let is_cached = state.cache.read(&header).is_some();
    // Making it takes as long as three builds, so the first source to want it goes without.
    if !is_cached && state.cache.read(&wish).is_none() {
        state.cache.append(&wish, b"");
        return None;
    }
    let holds = |folder: &Option<_>| folder.is_none() || is_cached;
    let make = || header_folder(compiler, &header).map(Arc::new);
    let folder = state.headers.get_unless_busy(key, holds, make)??;
    Some(Extra {
        flags: vec!["-I".into(), folder.path().to_str()?.into()],
        readable: vec![folder.path().into(), state.cache.path(&header)],
    })
}

fn header_folder(compiler: &Compiler, name: &str) -> Option<TempDir> {
    let cache = &compiler.builder.state.cache;
    if cache.read(name).is_none() {
        let made = compiler.compile_text("all.hpp", "#include <bits/stdc++.h>\n");
        let lease = made.ok()?.ok()?;
        let binary = Placeholders::of_one("all.hpp").binary;
        let mut made = File::open(lease.work_folder().join(binary)).ok()?;
        cache.store(name, |out| io::copy(&mut made, out).map(drop));
        // A cache that is too small for it has dropped it again.
        cache.read(name)?;
    }
    let folder = compiler.builder.runner.sandbox.folder().ok()?;
    let bits = folder.path().join("bits");
    fs::create_dir(&bits).ok()?;
    fs::write(bits.join("stdc++.h"), "#include_next <bits/stdc++.h>\n").ok()?;
    std::os::unix::fs::symlink(cache.path(name), bits.join("stdc++.h.gch")).ok()?;
    Some(folder)
}
