//! minejudge: an online-judge style test harness and grader.
//!
//! A module may import only from the modules that are listed below it. docs/architecture.md
//! describes them.

mod cli;

mod server;

mod commands;

mod companion;

mod export;

mod grading;

mod server_data;

mod mutation;

mod fuzz;

mod session;

mod classroom;

mod queue;

mod engine;

mod judge;

mod program;

mod statement;

mod problem_writer;

mod import;

mod user_config;

mod problem;

mod cache;

mod sandbox;

mod compare;

mod report;

mod language;

mod files;

mod model;

mod mutex;

#[path = "../reference/mod.rs"]
mod reference;

use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1);
    // minejudge starts its own binary in these hidden modes, which are not part of the interface.
    let inner_role = match arguments.next().as_ref().and_then(|first| first.to_str()) {
        Some(sandbox::helper::COMMAND) => sandbox::helper::serve(arguments),
        #[cfg(target_os = "linux")]
        Some(sandbox::probe::COMMAND) => sandbox::probe::attempt(arguments),
        Some(reference::COMMAND) => return cli::run_builtin().into(),
        Some(cli::TASKS_COMMAND) => return cli::tasks().into(),
        _ => return cli::main().into(),
    };
    inner_role.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
