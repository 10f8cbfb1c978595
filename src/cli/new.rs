//! `minejudge new`

use super::console::Console;
use super::status::ExitStatus;
use crate::commands::new::{scaffold, starting_points};
use crate::model::{pluralize, printable};
use crate::session::Result;
use clap::builder::PossibleValuesParser;
use std::path::PathBuf;

/// Start a problem folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge new largest
  minejudge new homework-1 --from c-function
  minejudge new --from swea-1868")]
pub struct Args {
    /// The folder to make [default: the name after --from]
    #[arg(required_unless_present = "from")]
    dir: Option<PathBuf>,
    /// Start from a built-in problem or a kind of assignment, with its cases and example submissions
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(starting_points()))]
    from: Option<String>,
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let folder = args
        .dir
        .clone()
        .or(args.from.as_ref().map(Into::into))
        .unwrap_or_default();
    let files = pluralize(scaffold(&folder, args.from.as_deref())?, "file");
    let shown = printable(folder.to_string_lossy().as_bytes());
    let word = shlex::try_quote(&shown).unwrap_or_default();
    console.show(|out| {
        writeln!(
            out,
            "wrote {files} into {shown}; check it with: minejudge verify {word}"
        )
    })?;
    Ok(ExitStatus::Success)
}
