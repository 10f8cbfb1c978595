//! Lets a compiler reuse what it caches under its home directory, as Go does its standard library.
//!
//! In the sandbox that directory is new for each build. So each build gets a copy of what the
//! language's `primer` left there, and no program can leave anything for another.

use super::bundle::pack_home;
use super::compile::{Compiler, ExtraArguments};
use crate::sandbox::Isolation;
use std::fs::File;
use std::io::{self, Seek};

/// Returns a bundle of the primer's `.cache` directory, and builds the primer if necessary.
pub fn primed_home(compiler: &Compiler) -> Option<File> {
    let (config, builder) = (&compiler.plan.config, compiler.builder);
    let text = (config.primer.as_ref()).filter(|_| builder.isolation == Isolation::Isolated)?;
    let (cache, name) = (&builder.state.cache, format!("{}.home", compiler.key()));
    let make = || {
        let source = format!("main.{}", config.extensions().next()?);
        let lease = compiler.compile_text(&source, text, &ExtraArguments::default());
        let lease = lease.ok()?.ok()?;
        let mut home = pack_home(lease.work_folder(), builder.runner.sandbox.scratch()).ok()?;
        home.rewind().ok()?;
        cache.store(&name, |out| io::copy(&mut home, out).map(drop));
        Some(home)
    };
    (builder.state.builds).with_lock(compiler.key(), || cache.read(&name).or_else(make))
}
