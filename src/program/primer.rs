//! Lets a compiler reuse what it keeps under its home folder, as Go does its standard library.
//!
//! In the sandbox that folder is new for each build. So each gets a copy of what the language's
//! `primer` left there, and no program can leave anything for another.

use super::bundle::pack_home;
use super::compile::{Compiler, Extra};
use crate::sandbox::Isolation;
use std::fs::File;
use std::io::{self, Seek};

/// The folder `.cache`, as a bundle.
pub fn primed_home(compiler: &Compiler) -> Option<File> {
    let (row, builder) = (&compiler.plan.row, compiler.builder);
    let text = (row.primer.as_ref()).filter(|_| builder.isolation == Isolation::Isolated)?;
    let (cache, name) = (&builder.state.cache, format!("{}.home", compiler.key()));
    let make = || {
        let source = format!("main.{}", row.extensions().next()?);
        let lease = compiler.compile_text(&source, text, &Extra::default());
        let lease = lease.ok()?.ok()?;
        let mut home = pack_home(lease.work_folder(), builder.runner.sandbox.scratch()).ok()?;
        home.rewind().ok()?;
        cache.store(&name, |out| io::copy(&mut home, out).map(drop));
        Some(home)
    };
    (builder.state.builds).in_turn(compiler.key(), || cache.read(&name).or_else(make))
}
