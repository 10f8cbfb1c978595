//! Compiles a program repeatedly, until it is built or it is certain that the source is at fault.

use super::compile::{
    CanaryCachePolicy, CompileConcurrency, CompileFailureKind, CompileResult, Compiler,
    ExtraCompilerArgs, FailedCompileAttempt, UNINITIALISED_WARNING,
};
use super::dialect;
use super::error_origin::CompileErrorOrigin;
use super::plan::{BuildReuse, CommandPlaceholders};
use super::precompiled::{DialectLikelihood, with_header};
use super::primer::primed_home;
use super::sanitizers::GOLD_PATH;
use std::path::Path;

pub const MACHINE_FAILURE: CompileFailureKind =
    CompileFailureKind::Error(CompileErrorOrigin::Machine);
/// These flags select the gold linker. Gold reads the file list of every directory on its search
/// path, which takes time. So `-nostdlib` removes gold's default directories, which duplicate the
/// directories that GCC gives it.
const GOLD_FLAGS: [&str; 3] = ["-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,-nostdlib"];

/// Compiles the program's own sources with each dialect (language standard) until one succeeds. If
/// all fail, tries each dialect again with the optional sources added.
pub fn compile_with_retries<'a>(compiler: &Compiler<'a>) -> CompileResult<'a> {
    let plan = compiler.plan;
    let retries = plan.config.retry.iter().flat_map(|retry| &retry.0);
    let retries = retries.filter(|_| plan.reuse != BuildReuse::OnceWithoutRetries);
    let mut dialects: Vec<&[String]> = vec![&[]];
    dialects.extend(retries.map(|flags| &flags.0[..]));
    let first = dialect::remembered(compiler).filter(|&known| known < dialects.len());
    let first = first.unwrap_or(0);
    let extra = ExtraCompilerArgs {
        home: primed_home(compiler),
        ..with_header(compiler, dialects[first], DialectLikelihood::Likely)
    };
    let mut best = match compile_with_gold(compiler, extra)? {
        Err(failure) if !matches!(failure.cause, CompileFailureKind::Limit | MACHINE_FAILURE) => {
            failure
        }
        settled => return Ok(settled),
    };
    let mut messages = vec![String::new(); dialects.len()];
    messages[first].clone_from(&best.message);
    let mut with_optional = plan.placeholders.clone();
    with_optional
        .sources
        .extend_from_slice(&plan.optional_sources);
    let others = (0..dialects.len()).filter(|&at| at != first);
    let optional_sources = (0..dialects.len()).filter(|_| !plan.optional_sources.is_empty());
    // Report the attempt with the fewest errors, because it most likely used the dialect that the
    // student intended. Ignore an attempt whose errors have no source location, because the
    // compiler may simply not support that dialect.
    let errors = |failure: &FailedCompileAttempt| failure.printed.matches("error").count();
    let others = others.map(|at| (at, false));
    for (at, has_optional) in others.chain(optional_sources.map(|at| (at, true))) {
        let (placeholders, mut extra) = match has_optional {
            false => (
                &plan.placeholders,
                with_header(compiler, dialects[at], DialectLikelihood::Unlikely),
            ),
            true => (&with_optional, ExtraCompilerArgs::flags(dialects[at])),
        };
        extra.home = primed_home(compiler);
        let other = match compile_and_confirm(compiler, placeholders, &extra)? {
            Ok(lease) => {
                if !has_optional {
                    dialect::remember(compiler, at, &messages[at.saturating_sub(1)]);
                }
                return Ok(Ok(lease));
            }
            Err(other) if other.cause == MACHINE_FAILURE => return Ok(Err(other)),
            Err(other) => other,
        };
        messages[at].clone_from(&other.message);
        if other.cause == CompileFailureKind::Error(CompileErrorOrigin::Source)
            && errors(&other) < errors(&best)
        {
            best = other;
        }
    }
    compiler.require_working(CanaryCachePolicy::Cached)?;
    Ok(Err(best))
}

/// Compiles with the gold linker when that is safe. The default linker takes two fifths of a small
/// C program's build time, and gold takes half as long. If linking with gold fails, the program is
/// compiled again with the default linker, because the two linkers have different limits and
/// messages. So is a program whose errors come with warnings that only minejudge asked for.
fn compile_with_gold<'a>(
    compiler: &Compiler<'a>,
    mut extra: ExtraCompilerArgs,
) -> CompileResult<'a> {
    let (plan, count) = (compiler.plan, extra.flags.len());
    let starts = ["-fuse-ld", "-flto", "-Wl,", "-Xlinker", "-static", "-T"];
    let is_for_linker = |flag: &String| starts.iter().any(|start| flag.starts_with(start));
    let mut flags = compiler.command.0.iter().chain(&plan.flags);
    if compiler.may_use_shortcuts()
        && compiler.is_system_gcc()
        && !flags.any(is_for_linker)
        && Path::new(GOLD_PATH).exists()
    {
        extra.flags.extend(GOLD_FLAGS.map(String::from));
        let fast_flags = plan.language.description().fast_gcc_flags;
        extra
            .flags
            .extend(fast_flags.iter().map(|&flag| flag.into()));
        extra.checks_initialisation = can_check_initialisation(compiler);
        match compile_and_confirm(compiler, &plan.placeholders, &extra)? {
            Err(FailedCompileAttempt { printed, .. })
                if is_from_linker(&printed)
                    || extra.checks_initialisation && printed.contains(UNINITIALISED_WARNING) =>
            {
                extra.flags.truncate(count);
                extra.checks_initialisation = false;
            }
            outcome => return Ok(outcome),
        }
    }
    compile_and_confirm(compiler, &plan.placeholders, &extra)
}

/// Returns whether this build can also look for uninitialised variables, which saves a separate
/// build for that. GCC finds them only when it optimises. If the command has its own warning flags,
/// such as `-Werror`, another warning could change the result.
fn can_check_initialisation(compiler: &Compiler) -> bool {
    let flags = || compiler.command.0.iter().chain(&compiler.plan.flags);
    let level = flags().rfind(|flag| flag.starts_with("-O"));
    level.is_some_and(|level| level != "-O0")
        && !flags().any(|flag| flag.starts_with("-W") || flag == "-w")
}

/// Returns whether the compiler's output shows that the linker failed.
fn is_from_linker(printed: &str) -> bool {
    ["collect2", "undefined reference", "ld.gold", "relocation"]
        .iter()
        .any(|word| printed.contains(word))
}

/// Compiles, and double-checks any failure that the source did not clearly cause. Such a failure is
/// blamed on the source only if it happens again with no other job running, and an empty program
/// still compiles.
fn compile_and_confirm<'a>(
    compiler: &Compiler<'a>,
    files: &CommandPlaceholders,
    extra: &ExtraCompilerArgs,
) -> CompileResult<'a> {
    let mut outcome = compiler.compile(files, extra, CompileConcurrency::Shared)?;
    if let Err(FailedCompileAttempt { cause, .. }) = &outcome
        && !matches!(
            cause,
            CompileFailureKind::Limit | CompileFailureKind::Error(CompileErrorOrigin::Source)
        )
    {
        outcome = compiler.compile(files, extra, CompileConcurrency::Alone)?;
    }
    if let Err(failure) = &outcome
        && failure.cause == CompileFailureKind::Error(CompileErrorOrigin::Unclear)
    {
        compiler.require_working(CanaryCachePolicy::Fresh)?;
    }
    Ok(outcome)
}
