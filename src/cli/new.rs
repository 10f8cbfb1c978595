//! `minejudge new`

use super::console::Console;
use super::solve::builtin_parser;
use super::status::Status;
use crate::model::{counted, printable};
use crate::reference::Builtin;
use crate::workflow::{Result, scaffold::scaffold};
use std::path::PathBuf;

/// Start a problem folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge new largest
  minejudge new --from swea-1868")]
pub struct Args {
    /// The folder to make [default: the built-in problem's name]
    #[arg(required_unless_present = "from")]
    dir: Option<PathBuf>,
    /// Write a built-in problem, with all its cases and example submissions
    #[arg(long, value_name = "BUILTIN", value_parser = builtin_parser())]
    from: Option<Builtin>,
}

pub fn main(args: &Args, console: &Console) -> Result<Status> {
    let folder = args
        .dir
        .clone()
        .or(args.from.map(|builtin| builtin.name().into()))
        .unwrap_or_default();
    let files = counted(scaffold(&folder, args.from)?, "file");
    let shown = printable(folder.to_string_lossy().as_bytes());
    let word = shlex::try_quote(&shown).unwrap_or_default();
    console.show(|out| {
        writeln!(
            out,
            "wrote {files} into {shown}; check it with: minejudge verify {word}"
        )
    })?;
    Ok(Status::Success)
}
