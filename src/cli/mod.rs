//! The command line: arguments, exit codes and progress. This is the only code that prints.

mod audit;
mod bless;
mod command;
mod console;
mod doctor;
mod dry_run;
mod export;
mod feedback_folder;

mod grade;
mod help;
mod interrupt;
mod listen;
mod logging;
mod manual;
mod new;
mod options;
mod pasted;
mod publish;
mod queue;
mod run;
mod serve;
mod solve;
mod status;
mod stress;
mod tasks;
mod user_config;
mod verify;
mod watch;

pub use command::main;
pub use tasks::{COMMAND as TASKS_COMMAND, main as tasks};

pub use solve::run_builtin;
