//! Compiles Java in a JVM that is already running, because `javac` spends most of its time
//! starting.
//!
//! That JVM is isolated like any compiler. It gets one program at a time, and only the `.java`
//! files. So no student's code runs in the JVM, and no program can see another program's sources.
//! Only a successful result is used. After any failure, plain `javac` compiles the program again,
//! under its own limits.

use super::bundle::pack;
use super::compile::{Compiler, ExtraCompilerArgs};
use super::plan::CommandPlaceholders;
use crate::files::{Digest, create_in};
use crate::language::LanguageRegistry;
use crate::sandbox::LineServerProcess;

use std::io::{self, Write};
use std::time::Duration;
use tempfile::SpooledTempFile;

const SOURCE: &str = "WarmJavac.java";
/// The time limit for one compilation in the shared JVM. Other workers wait for the JVM, so a
/// slower source is compiled with plain `javac` instead.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The JVM ends after this time, which frees its memory if the engine has moved on to other work.
const LIFETIME: Duration = Duration::from_secs(600);

/// Returns whether the build uses exactly the built-in Java command, and has no `.class` file. A
/// problem's own command could load an annotation processor or a plugin, and a `.class` file could
/// contain such code.
fn is_plain_java(compiler: &Compiler) -> bool {
    let (plan, description) = (compiler.plan, compiler.plan.config.description());
    let usual = LanguageRegistry::built_in().config(&description.name.into());
    let usual = usual.filter(|_| description.starts_by_class);
    let is_usual = usual
        .is_some_and(|usual| usual.compile == plan.config.compile && usual.env == plan.config.env);
    let has_limits = plan.config.compile_time.is_some() || plan.config.compile_memory.is_some();
    is_usual
        && !has_limits
        && plan.flags.is_empty()
        && !plan.options.sanitize
        && !plan.files.keys().any(|name| name.ends_with(".class"))
        // With `--run-as`, all processes of that user are killed after each run, so a JVM could not
        // stay running.
        && compiler.builder.isolation.account().is_none()
}

/// Starts the JVM that is installed beside `javac`, in the sandbox that plain `javac` would get.
fn start(compiler: &Compiler) -> Option<LineServerProcess> {
    let builder = compiler.builder;
    let lease = builder.runner.lease(builder.isolation).ok()?;
    let source = lease.work_folder().join(SOURCE);
    std::fs::write(source, include_str!("WarmJavac.java")).ok()?;
    let mut job = compiler.job(
        &CommandPlaceholders::of_one(SOURCE),
        &ExtraCompilerArgs::default(),
        &lease,
    );
    let java = compiler.tool()?.canonicalize().ok()?.with_file_name("java");
    let words = compiler.command.0.iter();
    let options = words.filter_map(|word| word.strip_prefix("-J"));
    job.argv = vec![java.into()];
    job.argv.extend(options.chain([SOURCE]).map(Into::into));
    (job.limits.cpu, job.limits.wall) = (LIFETIME, LIFETIME);
    job.limits.sample_every = Duration::from_millis(200);
    let mut jvm = lease.into_service(&job).ok()?;
    let runner = builder.runner;
    let answer = runner.shared(|| jvm.request("-version", TIMEOUT, runner.cancel));
    (answer.ok()? == "0").then_some(jvm)
}

/// Compiles in `jvm`, and returns a zip of the classes, or `None` if the source has an error. After
/// an `Err`, the JVM must not be used again.
fn compile_in(
    jvm: &mut LineServerProcess,
    compiler: &Compiler,
) -> io::Result<Option<SpooledTempFile>> {
    let (plan, runner) = (compiler.plan, compiler.builder.runner);
    jvm.empty_work_folder()?;
    let files = plan.files.iter();
    for (name, file) in files.filter(|(name, _)| name.ends_with(".java")) {
        create_in(jvm.work_folder(), name)?.write_all(file.bytes())?;
    }
    let words = compiler.words(&plan.placeholders);
    let words = words[1..].iter().map(|word| word.to_string_lossy());
    let words = words.filter(|word| !word.starts_with("-J"));
    let line = format!("-cp\t.\t{}", Vec::from_iter(words).join("\t"));
    match &*runner.shared(|| jvm.request(&line, TIMEOUT, runner.cancel))? {
        "0" => pack(jvm.work_folder(), plan, runner.sandbox.scratch()).map(Some),
        "1" => Ok(None),
        _ => Err(io::Error::other("javac broke down")),
    }
}

/// Returns a zip of the compiled classes, or `None` if plain `javac` has to be used.
pub fn compile(compiler: &Compiler) -> Option<SpooledTempFile> {
    let mut sources = compiler.plan.placeholders.sources.iter();
    let has_odd_name = sources.any(|name| name.contains(char::is_control));
    if !compiler.may_use_shortcuts() || !is_plain_java(compiler) || has_odd_name {
        return None;
    }
    let builder = compiler.builder;
    let key = Digest::of(&(compiler.key(), builder.secrets));
    (builder.state.jvms).with_jvm(key, || start(compiler), |jvm| compile_in(jvm, compiler))?
}
