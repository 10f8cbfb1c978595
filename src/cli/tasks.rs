//! `--internal-tasks`: serializes tasks, or judges serialized tasks as a worker would.
//!
//! Tests and benchmarks use this mode to call the engine directly. It is not part of the public
//! interface.

use super::console::{Console, ConsoleArgs};
use super::options::{EngineArgs, ProblemArgs, settings};
use super::run;
use super::status::ExitStatus;
use crate::engine::{Engine, Priority, SettledProblem, TaskHandle, TaskReader, write_task};
use crate::files::BlobStore;
use crate::problem::RequiredTestData;
use crate::report::{ReportJson, Verbosity};
use crate::session::{Error, Result};
use clap::Parser;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

/// The hidden first argument that selects this mode.
pub const COMMAND: &str = "--internal-tasks";

#[derive(Parser)]
struct Cli {
    /// The folder of files named by content
    store: PathBuf,
    #[command(subcommand)]
    action: TasksSubcommand,
    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(clap::Subcommand)]
enum TasksSubcommand {
    /// Print, one to a line, the tasks that `run` would judge
    Write(Box<run::Args>),
    /// Judge the tasks on standard input, and print each result on a line; -v also prints events
    ///
    /// The line `low` or `normal` starts a new caller of that priority. `cancel N` cancels the task
    /// on line N, counting from 0.
    Judge(EngineArgs),
}

pub fn main() -> ExitStatus {
    let cli = Cli::parse_from(std::env::args_os().skip(1));
    Console::serve(&cli.console, |console| match &cli.action {
        TasksSubcommand::Write(args) => write(args, &cli.store, console),
        TasksSubcommand::Judge(args) => {
            let settings = settings(&ProblemArgs::default(), args, None)?;
            console.in_session(settings, |s| judge(&s.engine, &cli.store, console))
        }
    })
}

fn write(args: &run::Args, store: &Path, console: &Console) -> Result<ExitStatus> {
    console.in_session(args.settings()?, |session| {
        let (target, solution) = (args.cases.target(), args.program.solution());
        let mut problems = session.load(&target, RequiredTestData::Cases)?;
        for task in args
            .request(session, &target, &solution)
            .tasks(&mut problems)?
        {
            let bytes = write_task(task.cached(), &BlobStore::at(store))?;
            console.emit(|out| out.write_all(&bytes).and_then(|()| writeln!(out)))?;
        }
        Ok(ExitStatus::Success)
    })
}

fn print_result(line: usize, handle: &TaskHandle, problem: &SettledProblem, console: &Console) {
    let print = |value: Value| drop(console.emit(|out| writeln!(out, "{value}")));
    while console.verbosity == Verbosity::Verbose
        && let Some(event) = handle.next_event()
    {
        print(json!({ "line": line, "event": event }));
    }
    let result = handle.wait().into_report("", problem.spec());
    let mut report = json!(ReportJson(&result));
    report["outcome"] = json!({ "Judged": [report["cases"].take()] });
    report["line"] = line.into();
    print(report);
}

fn judge(engine: &Engine, store: &Path, console: &Console) -> Result<ExitStatus> {
    engine.hide(store);
    let (reader, mut caller) = (TaskReader::new(BlobStore::at(store)), engine.clone());
    let mut running: HashMap<String, Weak<TaskHandle>> = HashMap::new();
    std::thread::scope(|scope| {
        for (line, text) in io::stdin().lines().map_while(|l| l.ok()).enumerate() {
            running.retain(|_, handle| handle.strong_count() > 0);
            match text.split_once(' ').unwrap_or((&text, "")) {
                ("low", _) => caller = engine.for_new_caller(Priority::Low),
                ("normal", _) => caller = engine.for_new_caller(Priority::Normal),
                ("cancel", line) => drop(
                    running
                        .get(line)
                        .and_then(Weak::upgrade)
                        .inspect(|h| h.cancel()),
                ),
                _ => {
                    let task = reader.read(text.as_bytes(), &|_| Ok(()));
                    let task =
                        task.map_err(|e| Error::Usage(format!("cannot read a task: {e}")))?;
                    let (problem, handle) = (task.problem.clone(), Arc::new(caller.submit(task)));
                    running.insert(line.to_string(), Arc::downgrade(&handle));
                    scope.spawn(move || print_result(line, &handle, &problem, console));
                }
            }
        }
        Ok(ExitStatus::Success)
    })
}
