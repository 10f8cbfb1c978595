//! Compiles Java in a JVM that is already running, since `javac` spends most of its time starting.
//!
//! That JVM is isolated as any compiler is. It is given one program at a time and only its `.java`
//! files, so no student's code runs in it and no source sees another. Only its successes count:
//! whatever else happens, plain `javac` has the word, under its own limits.

use super::bundle::pack;
use super::compile::{Compiler, Extra};
use super::plan::Placeholders;
use crate::files::{Digest, create_in};
use crate::language::Languages;
use crate::sandbox::Service;
use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Duration;
use tempfile::SpooledTempFile;

const SOURCE: &str = "WarmJavac.java";
/// Others wait meanwhile, so a slow source goes to plain `javac`.
const PATIENCE: Duration = Duration::from_secs(10);
/// It then ends, and so gives its memory back in an engine that has gone on to other work.
const LIFETIME: Duration = Duration::from_secs(600);

/// A problem's own command could name processors or plugins, and a class file could be one.
fn is_plain_java(compiler: &Compiler) -> bool {
    let (plan, description) = (compiler.plan, compiler.plan.row.description());
    let usual = Languages::built_in().row(&description.name.into());
    let usual = usual.filter(|_| description.starts_by_class);
    let is_usual =
        usual.is_some_and(|usual| usual.compile == plan.row.compile && usual.env == plan.row.env);
    let has_limits = plan.row.compile_time.is_some() || plan.row.compile_memory.is_some();
    is_usual
        && !has_limits
        && plan.flags.is_empty()
        && !plan.options.sanitize
        && !plan.files.keys().any(|name| name.ends_with(".class"))
        // That user's processes all end with each run.
        && compiler.builder.isolation.account().is_none()
}

/// The job that plain `javac` would be, turned into that of the JVM beside it.
fn start(compiler: &Compiler) -> Option<Service> {
    let builder = compiler.builder;
    let lease = builder.runner.lease(builder.isolation).ok()?;
    std::fs::write(
        lease.work_folder().join(SOURCE),
        include_str!("WarmJavac.java"),
    )
    .ok()?;
    let mut job = compiler.job(&Placeholders::of_one(SOURCE), &Extra::default(), &lease);
    let java = compiler.tool()?.canonicalize().ok()?.with_file_name("java");
    let options = compiler
        .command
        .0
        .iter()
        .filter_map(|word| word.strip_prefix("-J"));
    job.argv = [java.into()]
        .into_iter()
        .chain(options.chain([SOURCE]).map(OsString::from))
        .collect();
    (job.bounds.cpu, job.bounds.wall) = (LIFETIME, LIFETIME);
    job.bounds.sample_every = Duration::from_millis(200);
    let mut jvm = lease.into_service(&job).ok()?;
    let answer = builder
        .runner
        .shared(|| jvm.ask("-version", PATIENCE, builder.runner.cancel));
    (answer.ok()? == "0").then_some(jvm)
}

/// Nothing for a source that has an error. After an `Err` the JVM is not to be trusted.
fn compile_in(jvm: &mut Service, compiler: &Compiler) -> io::Result<Option<SpooledTempFile>> {
    let (plan, runner) = (compiler.plan, compiler.builder.runner);
    jvm.empty_work_folder()?;
    for (name, file) in plan
        .files
        .iter()
        .filter(|(name, _)| name.ends_with(".java"))
    {
        create_in(jvm.work_folder(), name)?.write_all(file.bytes())?;
    }
    let words = compiler.words(&plan.placeholders);
    let words = words[1..].iter().map(|word| word.to_string_lossy());
    let words = words.filter(|word| !word.starts_with("-J"));
    let line = ["-cp".into(), ".".into()]
        .into_iter()
        .chain(words)
        .collect::<Vec<_>>()
        .join("\t");
    match &*runner.shared(|| jvm.ask(&line, PATIENCE, runner.cancel))? {
        "0" => pack(jvm.work_folder(), plan, runner.sandbox.scratch()).map(Some),
        "1" => Ok(None),
        _ => Err(io::Error::other("javac broke down")),
    }
}

/// The bundle of the classes, if it can make them.
pub fn compile(compiler: &Compiler) -> Option<SpooledTempFile> {
    let mut sources = compiler.plan.placeholders.sources.iter();
    let has_odd_name = sources.any(|name| name.contains(char::is_control));
    if !is_plain_java(compiler) || has_odd_name {
        return None;
    }
    let builder = compiler.builder;
    let key = Digest::of(&(compiler.key(), builder.secrets));
    (builder.state.jvms).with_one(key, || start(compiler), |jvm| compile_in(jvm, compiler))?
}
