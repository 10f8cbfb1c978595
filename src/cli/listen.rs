//! `minejudge listen`

use super::console::{Console, GOOD, WARNING};
use super::status::ExitStatus;
use crate::companion::{CompanionServer, ProblemSaver, SavedProblem};
use crate::model::{pluralize, printable};
use crate::session::Result;
use crate::user_config::UserConfigFile;
use std::path::{Path, PathBuf};

/// Receive problems from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge listen
  minejudge listen ~/contests --template ~/library/template.cpp")]
pub struct Args {
    /// The folder in which each problem gets a folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The port on this machine; 0 takes any that is free
    #[arg(long, value_name = "N", default_value = "10043")]
    port: u16,
    /// A source to copy into each problem [default: `template` in config.toml]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Do not read config.toml
    #[arg(long)]
    no_config: bool,
}

fn shown(path: &Path) -> String {
    printable(
        path.strip_prefix(".")
            .unwrap_or(path)
            .as_os_str()
            .as_encoded_bytes(),
    )
}

fn announce(received: &SavedProblem, console: &Console) {
    let (folder, samples) = (
        shown(&received.folder),
        pluralize(received.samples, "sample"),
    );
    let source = received
        .source
        .clone()
        .unwrap_or(received.folder.join("main.cpp"));
    let source = shown(&source);
    let source = shlex::try_quote(&source).unwrap_or_default();
    let label = if received.is_new { "wrote" } else { "kept" };
    // The problem has been saved already, so a closed standard output is not an error.
    let _ = console.show(|out| {
        writeln!(
            out,
            "{GOOD}{label}{GOOD:#} {folder} with {samples}; next: minejudge run {source}"
        )
    });
    let warnings = received.warnings.iter();
    console.warn(warnings.map(|what| format!("{folder}: {what}")));
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let template = match &args.template {
        None if !args.no_config => UserConfigFile::read()?.template,
        given => given.clone(),
    };
    let server = CompanionServer::bind(args.port)?;
    let destination = ProblemSaver::new(&args.dir, template)?;
    console.catch_interrupts()?;
    let port = server.port;
    let what =
        format!("on 127.0.0.1:{port}; press the extension's button on a problem, or Ctrl-C to end");
    console.print_labelled(WARNING, "listening", &what);
    Err(
        server.serve(&destination, &console.cancel, &|outcome| match outcome {
            Ok(received) => announce(&received, console),
            Err(reason) => console.warn(&[format!("refused a request: {}", printable(reason))]),
        }),
    )
}
