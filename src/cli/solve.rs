//! `minejudge solve`

use super::console::Console;
use super::options::one_of;
use super::status::ExitStatus;
use crate::files::text::decoded;
use crate::reference::Builtin;
use crate::session::{Error, Result};
use clap::builder::TypedValueParser;
use std::io::Write;

/// Run a built-in solver from standard input to standard output
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  minejudge solve swea-1868 < input.txt")]
pub struct Args {
    /// The problem to solve
    #[arg(value_parser = builtin_parser())]
    builtin: Builtin,
}

fn builtin_parser() -> impl TypedValueParser<Value = Builtin> {
    one_of(&Builtin::ALL, |builtin| builtin.name().into())
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let answer = args.builtin.solve(decoded(std::io::stdin().lock()));
    let answer = answer.map_err(|error| Error::Usage(format!("standard input, {error}")))?;
    console.emit(|out| out.write_all(answer.as_bytes()))?;
    Ok(ExitStatus::Success)
}

/// Runs `--internal-builtin PROBLEM ROLE ARGUMENT…`, which is how the engine starts a built-in program.
pub fn run_builtin() -> ExitStatus {
    let args = Vec::from_iter(std::env::args().skip(2));
    let ([_, role, args @ ..], Some(builtin)) = (
        &args[..],
        args.first().and_then(|name| Builtin::from_name(name)),
    ) else {
        return ExitStatus::Usage;
    };
    let stdin = std::io::stdin().lock();
    // A validator must see the exact bytes. A solver gets the input with any BOM removed, and with
    // UTF-16 converted to UTF-8.
    let result = match role.as_str() {
        "validator" => builtin.run(role, args, stdin),
        _ => builtin.run(role, args, decoded(stdin)),
    };
    let print = |text: String| {
        std::io::stdout()
            .write_all(text.as_bytes())
            .map_err(|e| e.to_string())
    };
    result.and_then(print).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitStatus::Usage
        },
        |()| ExitStatus::Success,
    )
}
