//! Tasks as bytes, outside any command: writes them, or judges them as a worker would.
//!
//! This is how the tests and benchmarks reach the engine by itself. It is no part of the interface.

use super::console::{Console, ConsoleArgs};
use super::options::{EngineArgs, ProblemArgs, settings};
use super::run;
use super::status::ExitStatus;
use crate::commands::{self};
use crate::engine::{Receiver, Reuse, Task, send};
use crate::files::Store;
use crate::session::{Error, Result, Session};
use clap::Parser;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// The hidden first argument that leads here.
pub const COMMAND: &str = "--internal-tasks";

#[derive(Parser)]
struct Cli {
    /// The folder of files named by content
    store: PathBuf,
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print, one to a line, the tasks that `run` would judge
    Write(Box<run::Args>),
    /// Judge the tasks on standard input, and print each result on a line
    Judge(EngineArgs),
}

pub fn main() -> ExitStatus {
    let cli = Cli::parse_from(std::env::args_os().skip(1));
    Console::serve(&cli.console, |console| match &cli.action {
        Action::Write(args) => write(args, &cli.store, console),
        Action::Judge(engine) => judge(engine, &cli.store, console),
    })
}

fn write(args: &run::Args, store: &Path, console: &Console) -> Result<ExitStatus> {
    console.in_session(args.settings()?, |session| {
        let (target, solution) = (args.cases.target(), args.program.solution());
        for task in commands::run::tasks(session, &target, &solution, args.coverage())?.1 {
            let reuse = Reuse::BuildsAndResults;
            let bytes = send(Task { reuse, ..task }, &Store::at(store))?;
            console.emit(|out| out.write_all(&bytes).and_then(|()| writeln!(out)))?;
        }
        Ok(ExitStatus::Success)
    })
}

fn judge(engine: &EngineArgs, store: &Path, console: &Console) -> Result<ExitStatus> {
    let settings = settings(&ProblemArgs::default(), engine, None)?;
    console.in_session(settings, |session: &Session| {
        let receiver = Receiver::new(&session.engine, Store::at(store));
        let mut status = ExitStatus::Success;
        let tasks = BufReader::new(io::stdin()).split(b'\n').map_while(|line| {
            let task = line.and_then(|bytes| receiver.receive(&bytes));
            let unreadable = |error| Error::Usage(format!("cannot read a task: {error}"));
            task.map_err(|error| status = console.fail(&unreadable(error)))
                .ok()
        });
        (session.engine).judge(tasks, session.cancel, session.observer, |result| {
            // With nobody to read the results, the tasks end too.
            let _ = console.emit(|out: &mut dyn Write| {
                serde_json::to_writer(&mut *out, &result)?;
                writeln!(out)
            });
        });
        Ok(status)
    })
}
