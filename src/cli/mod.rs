//! The command line: arguments, exit codes and progress. This is the only code that prints.

mod bless;
mod console;
mod doctor;
mod grade;
mod manual;
mod new;
mod options;
mod publish;
mod rerun;
mod run;
mod setup;
mod solve;
mod status;
mod stress;
mod verify;
mod watch;

use crate::workflow::{Error, Result};
use clap::{Parser, Subcommand};
use console::{Console, ConsoleArgs};
use status::Status;

/// Judge programs against test cases, grade a class, and keep a problem's tests sound
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  minejudge run test --solution main.cpp
  minejudge grade cases --submissions class.zip --report marks.csv

Exit codes:
  0 all accepted, or the check holds    2 bad usage or configuration    130 interrupted
  1 something was not accepted          3 a judge error"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    console: ConsoleArgs,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Grade(grade::Args),
    Bless(bless::BlessArgs),
    Gen(bless::GenArgs),
    Verify(verify::Args),
    Stress(stress::Args),
    New(new::Args),
    Solve(solve::Args),
    Doctor(doctor::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

pub fn main() -> Status {
    let cli = Cli::parse();
    let console = &Console::new(&cli.console);
    let outcome: Result<Status> = match &cli.command {
        Command::Run(args) => run::main(args, console),
        Command::Grade(args) => grade::main(args, console),
        Command::Bless(args) => bless::bless(args, console),
        Command::Gen(args) => bless::generate(args, console),
        Command::Verify(args) => verify::main(args, console),
        Command::Stress(args) => stress::main(args, console),
        Command::New(args) => new::main(args, console),
        Command::Solve(args) => solve::main(args, console),
        Command::Doctor(_) => doctor::main(console),
        Command::Completions(args) => manual::completions(args, console),
        Command::Man(_) => manual::page(console),
    };
    let status = outcome.unwrap_or_else(|error| console.fail(&error));
    match crate::sandbox::interrupt::requested() && status != Status::Interrupted {
        true => console.fail(&Error::Interrupted),
        false => status,
    }
}
