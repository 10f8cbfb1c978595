//! `minejudge solve`

use super::console::Console;
use super::options::one_of;
use super::status::ExitStatus;
use crate::reference::Builtin;
use crate::session::{Error, Result};
use clap::builder::TypedValueParser;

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
    let answer = args
        .builtin
        .solve(crate::files::text::decoded(std::io::stdin().lock()));
    let answer = answer.map_err(|error| Error::Usage(format!("standard input, {error}")))?;
    console.emit(|out| out.write_all(answer.as_bytes()))?;
    Ok(ExitStatus::Success)
}
