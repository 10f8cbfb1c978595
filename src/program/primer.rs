//! Lets a compiler reuse the cache that it keeps in its home directory. For example, Go caches its
//! compiled standard library there.
//!
//! In the sandbox, each build has a new home directory. So the language's `primer` program is built
//! once, and each later build gets a copy of the resulting cache. No program can leave files for
//! another program.

use super::bundle::pack_home;
use super::compile::{Compiler, ExtraCompilerArgs};
use crate::sandbox::Isolation;
use std::fs::File;
use std::io::{self, Seek};

/// Returns a zip of the `.cache` directory that building the language's `primer` program creates.
/// Builds that program if the zip is not cached yet.
pub fn primed_home(compiler: &Compiler) -> Option<File> {
    let (config, builder) = (&compiler.plan.config, compiler.builder);
    let is_wanted = compiler.may_use_shortcuts() && builder.isolation == Isolation::Isolated;
    let text = config.primer.as_ref().filter(|_| is_wanted)?;
    let (cache, name) = (&builder.state.cache, format!("{}.home", compiler.key()));
    let make = || {
        let source = format!("main.{}", config.extensions().next()?);
        let lease = compiler.compile_text(&source, text, &ExtraCompilerArgs::default());
        let lease = lease.ok()?.ok()?;
        let mut home = pack_home(lease.work_folder(), builder.runner.sandbox.scratch()).ok()?;
        home.rewind().ok()?;
        cache.store(&name, |out| io::copy(&mut home, out).map(drop));
        Some(home)
    };
    (builder.state.builds).with_lock(compiler.key(), || cache.read(&name).or_else(make))
}
