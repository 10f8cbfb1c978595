//! Defines the commands, and calls the function for the one that the user chose.

use super::console::{Console, ConsoleArgs};
use super::status::ExitStatus;
use super::{
    audit, bless, doctor, export, grade, help, listen, manual, new, queue, run, serve, solve,
    stress, verify,
};
use crate::session::Result;
use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, CommandFactory, FromArgMatches, Parser};

/// Judge programs against test cases, grade a class, and keep a problem's tests sound
#[derive(Parser)]
#[command(
    version,
    subcommand_required = true,
    arg_required_else_help = true,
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
    #[command(flatten)]
    console: ConsoleArgs,
}

type SubcommandHandler = dyn Fn(&ArgMatches, &Console) -> Result<ExitStatus>;

struct Subcommand {
    name: &'static str,
    add_arguments: fn(Command) -> Command,
    run: Box<SubcommandHandler>,
}

fn parsed<A: FromArgMatches>(matches: &ArgMatches) -> A {
    A::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}

fn subcommand<A: Args + 'static>(
    name: &'static str,
    run: fn(&A, &Console) -> Result<ExitStatus>,
) -> Subcommand {
    Subcommand {
        name,
        add_arguments: A::augment_args,
        run: Box::new(move |matches, console| run(&parsed(matches), console)),
    }
}

fn subcommands() -> impl Iterator<Item = Subcommand> {
    [
        subcommand("run", run::main),
        subcommand("listen", listen::main),
        subcommand("grade", grade::main),
        subcommand("serve", serve::main),
        subcommand("audit", audit::main),
        subcommand("export", export::main),
        subcommand("bless", bless::bless),
        subcommand("gen", bless::generate),
        subcommand("verify", verify::main),
        subcommand("stress", stress::main),
        subcommand("new", new::main),
        subcommand("solve", solve::main),
        subcommand("worker", queue::worker),
        subcommand("doctor", |_: &doctor::Args, console| doctor::main(console)),
        subcommand("completions", |args, console| {
            manual::completions(args, definition(|_| true), console)
        }),
        subcommand("man", |_: &manual::ManArgs, console| {
            manual::page(definition(|_| true), console)
        }),
    ]
    .into_iter()
}

/// Returns the definition of the command line, with the subcommands whose names are wanted.
fn definition(is_wanted: impl Fn(&str) -> bool) -> Command {
    let wanted = subcommands().filter(|subcommand| is_wanted(subcommand.name));
    Cli::command().subcommands(wanted.map(|it| (it.add_arguments)(Command::new(it.name))))
}

/// Parses the command line. Only the subcommand that the user named gets its flags defined, because
/// defining them all would take a third of minejudge's start-up time. Help and errors use the whole
/// definition. clap's own `defer` would move the global flags to the top of each subcommand's help.
fn parse() -> ArgMatches {
    let words = Vec::from_iter(std::env::args_os());
    match definition(|name| words.iter().any(|word| word == name)).try_get_matches() {
        Ok(matches) => matches,
        Err(version) if version.kind() == ErrorKind::DisplayVersion => version.exit(),
        Err(_) => help::focused(definition(|_| true)).get_matches(),
    }
}

pub fn main() -> ExitStatus {
    let matches = parse();
    let (name, arguments) = matches.subcommand().expect("clap requires a subcommand");
    let chosen = subcommands().find(|subcommand| subcommand.name == name);
    let chosen = chosen.expect("clap accepts only the listed subcommands");
    Console::serve(&parsed(&matches), |console| {
        (chosen.run)(arguments, console)
    })
}
