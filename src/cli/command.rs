//! Defines the commands, and calls the function for the one that the user chose.

use super::console::{Console, ConsoleArgs};
use super::status::ExitStatus;
use super::{
    audit, bless, doctor, export, grade, help, listen, manual, new, queue, run, serve, solve,
    stress, verify,
};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Judge programs against test cases, grade a class, and keep a problem's tests sound
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  minejudge run main.cpp                          practise, on the cases beside it
  minejudge grade cases --submissions class.zip   grade a class
  minejudge serve cases --roster class.csv        let students submit in a browser
  minejudge new sum && minejudge verify sum       set a problem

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
    Run(Box<run::Args>),
    Listen(listen::Args),
    Grade(grade::Args),
    Serve(serve::Args),
    Audit(audit::Args),
    Export(export::Args),
    Bless(bless::BlessArgs),
    Gen(bless::GenArgs),
    Verify(verify::Args),
    Stress(stress::Args),
    New(new::Args),
    Solve(solve::Args),
    Worker(queue::Args),
    Doctor(doctor::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

pub fn main() -> ExitStatus {
    let matches = help::focused(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    Console::serve(&cli.console, |console| match &cli.command {
        Command::Run(args) => run::main(args, console),
        Command::Listen(args) => listen::main(args, console),
        Command::Grade(args) => grade::main(args, console),
        Command::Serve(args) => serve::main(args, console),
        Command::Audit(args) => audit::main(args, console),
        Command::Export(args) => export::main(args, console),
        Command::Bless(args) => bless::bless(args, console),
        Command::Gen(args) => bless::generate(args, console),
        Command::Verify(args) => verify::main(args, console),
        Command::Stress(args) => stress::main(args, console),
        Command::New(args) => new::main(args, console),
        Command::Solve(args) => solve::main(args, console),
        Command::Worker(args) => queue::worker(args, console),
        Command::Doctor(_) => doctor::main(console),
        Command::Completions(args) => manual::completions(args, Cli::command(), console),
        Command::Man(_) => manual::page(Cli::command(), console),
    })
}
