//! Compiles a program as often as it takes to have it built, or to be sure that its author is at fault.

use super::compile::{Cause, Company, Compiler, Extra, Outcome, Proof, Rejection};
use super::diagnosis::Diagnosis;
use super::plan::Placeholders;
use super::precompiled::precompiled_header;

pub const MACHINE: Cause = Cause::Error(Diagnosis::Machine);

/// Tries each dialect on the program's own sources, and then with the spare ones.
pub fn attempts<'a>(compiler: &Compiler<'a>) -> Outcome<'a> {
    let plan = compiler.plan;
    let first = precompiled_header(compiler).unwrap_or_default();
    let mut best = match confirmed(compiler, &plan.placeholders, &first)? {
        Err(rejection) if !matches!(rejection.cause, Cause::Limit | MACHINE) => rejection,
        settled => return Ok(settled),
    };
    let mut with_spare = plan.placeholders.clone();
    with_spare.sources.extend_from_slice(&plan.spare);
    let retries = plan.row.retry.iter().flat_map(|retry| &retry.0);
    let retries = retries.map(|flags| Extra::flags(&flags.0));
    let mut others: Vec<_> = retries.clone().map(|e| (&plan.placeholders, e)).collect();
    if !plan.spare.is_empty() {
        let dialects = [Extra::default()].into_iter().chain(retries);
        others.extend(dialects.map(|extra| (&with_spare, extra)));
    }
    // The attempt with the fewest errors is likeliest to be what the author meant. One that points
    // at no source may only say that the compiler lacks the dialect.
    let errors = |rejection: &Rejection| rejection.message.matches("error").count();
    for (placeholders, extra) in others {
        match confirmed(compiler, placeholders, &extra)? {
            Ok(lease) => return Ok(Ok(lease)),
            Err(other) if other.cause == MACHINE => return Ok(Err(other)),
            Err(other)
                if other.cause == Cause::Error(Diagnosis::Source)
                    && errors(&other) < errors(&best) =>
            {
                best = other
            }
            Err(_) => {}
        }
    }
    compiler.require_working(Proof::Earlier)?;
    Ok(Err(best))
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
