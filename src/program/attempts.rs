//! Compiles a program as often as it takes to have it built, or to be sure that its author is at fault.

use super::compile::{Cause, Company, Compiler, Extra, Outcome, Proof, Rejection};
use super::diagnosis::Diagnosis;
use super::dialect;
use super::plan::Placeholders;
use super::precompiled::{Prospect, with_header};
use super::primer::primed_home;
use std::path::Path;

pub const MACHINE: Cause = Cause::Error(Diagnosis::Machine);
/// Gold lists every folder on its search path, and its own folders repeat those that GCC gives it.
const GOLD: [&str; 3] = ["-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,-nostdlib"];

/// Tries each dialect on the program's own sources, and then with the spare ones.
pub fn attempts<'a>(compiler: &Compiler<'a>) -> Outcome<'a> {
    let plan = compiler.plan;
    let retries = plan.row.retry.iter().flat_map(|retry| &retry.0);
    let dialects: Vec<&[String]> = [&[][..]]
        .into_iter()
        .chain(retries.map(|r| &r.0[..]))
        .collect();
    let first = dialect::recall(compiler).filter(|&known| known < dialects.len());
    let first = first.unwrap_or(0);
    let extra = Extra {
        home: primed_home(compiler),
        ..with_header(compiler, dialects[first], Prospect::Likely)
    };
    let mut best = match linked_quickly(compiler, extra)? {
        Err(rejection) if !matches!(rejection.cause, Cause::Limit | MACHINE) => rejection,
        settled => return Ok(settled),
    };
    let mut messages = vec![String::new(); dialects.len()];
    messages[first].clone_from(&best.message);
    let mut with_spare = plan.placeholders.clone();
    with_spare.sources.extend_from_slice(&plan.spare);
    let others = (0..dialects.len()).filter(|&at| at != first);
    let spare = (0..dialects.len()).filter(|_| !plan.spare.is_empty());
    // The attempt with the fewest errors is likeliest to be what the author meant. One that points
    // at no source may only say that the compiler lacks the dialect.
    let errors = |rejection: &Rejection| rejection.message.matches("error").count();
    for (at, has_spare) in others
        .map(|at| (at, false))
        .chain(spare.map(|at| (at, true)))
    {
        let (placeholders, mut extra) = match has_spare {
            false => (
                &plan.placeholders,
                with_header(compiler, dialects[at], Prospect::Unlikely),
            ),
            true => (&with_spare, Extra::flags(dialects[at])),
        };
        extra.home = primed_home(compiler);
        let other = match confirmed(compiler, placeholders, &extra)? {
            Ok(lease) => {
                if !has_spare {
                    dialect::remember(compiler, at, &messages[at.saturating_sub(1)]);
                }
                return Ok(Ok(lease));
            }
            Err(other) if other.cause == MACHINE => return Ok(Err(other)),
            Err(other) => other,
        };
        messages[at].clone_from(&other.message);
        if other.cause == Cause::Error(Diagnosis::Source) && errors(&other) < errors(&best) {
            best = other;
        }
    }
    compiler.require_working(Proof::Earlier)?;
    Ok(Err(best))
}

/// The usual linker takes two fifths of a small C program's build, and gold half of that. It is the
/// usual one that refuses a program, since their limits and their words differ.
fn linked_quickly<'a>(compiler: &Compiler<'a>, mut extra: Extra) -> Outcome<'a> {
    let (plan, count) = (compiler.plan, extra.flags.len());
    let starts = ["-fuse-ld", "-flto", "-Wl,", "-Xlinker", "-static", "-T"];
    let is_for_linker = |flag: &String| starts.iter().any(|start| flag.starts_with(start));
    if compiler.is_system_gcc()
        && !compiler
            .command
            .0
            .iter()
            .chain(&plan.flags)
            .any(is_for_linker)
        && Path::new("/usr/bin/ld.gold").exists()
    {
        extra.flags.extend(GOLD.map(String::from));
        let fast_flags = plan.language.description().fast_gcc_flags;
        extra
            .flags
            .extend(fast_flags.iter().map(|&flag| flag.into()));
        match confirmed(compiler, &plan.placeholders, &extra)? {
            Err(rejection) if is_from_linker(&rejection.message) => extra.flags.truncate(count),
            outcome => return Ok(outcome),
        }
    }
    confirmed(compiler, &plan.placeholders, &extra)
}

/// Its last line says so, unless the message was cut before that.
fn is_from_linker(message: &str) -> bool {
    ["collect2", "undefined reference", "ld.gold", "relocation"]
        .iter()
        .any(|word| message.contains(word))
}

/// A rejection that is not plainly about the source stands only if it comes again with nothing else
/// running, while an empty program compiles.
fn confirmed<'a>(compiler: &Compiler<'a>, files: &Placeholders, extra: &Extra) -> Outcome<'a> {
    let is_plain =
        |r: &Rejection| matches!(r.cause, Cause::Limit | Cause::Error(Diagnosis::Source));
    let mut outcome = compiler.compile(files, extra, Company::Shared)?;
    if outcome
        .as_ref()
        .is_err_and(|rejection| !is_plain(rejection))
    {
        outcome = compiler.compile(files, extra, Company::Alone)?;
    }
    if let Err(rejection) = &outcome
        && rejection.cause == Cause::Error(Diagnosis::Unclear)
    {
        compiler.require_working(Proof::Fresh)?;
    }
    Ok(outcome)
}
