//! `minejudge bless` and `minejudge gen`, which write files with the same care.

use super::console::{BAD, DOUBTFUL, GOOD};
use super::options::{CaseArgs, EngineArgs, ProblemArgs};
use super::setup::Setup;
use super::{Console, Status};
use crate::model::{printable, printable_lines};
use crate::problem::{Need, Problem};
use crate::report::{self, Verbosity};
use crate::workflow::bless::{Change, Policy, State};
use crate::workflow::{self, Context, Error, Result};
use std::io::{self, Write};

/// Write missing expected outputs from the reference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge bless cases/boj-4396
  minejudge bless test --reference slow.py --check")]
pub struct BlessArgs {
    #[command(flatten)]
    shared: Shared,
}

/// Write the inputs that [[generate]] lists, and their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge gen cases/swea-1868
  minejudge gen --check")]
pub struct GenArgs {
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Shared {
    #[command(flatten)]
    cases: CaseArgs,
    /// Write nothing; exit 1 if a file is missing or would change
    #[arg(long, conflicts_with = "force")]
    check: bool,
    /// Overwrite the files that would change
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn bless(args: &BlessArgs, console: &Console) -> Result<Status> {
    write_files(&args.shared, console, Need::Cases, workflow::bless::bless)
}

pub fn generate(args: &GenArgs, console: &Console) -> Result<Status> {
    write_files(
        &args.shared,
        console,
        Need::Recipes,
        workflow::generate::generate,
    )
}

fn write_files(
    args: &Shared,
    console: &Console,
    need: Need,
    write: fn(Context, &Problem, Policy) -> Result<Vec<Change>>,
) -> Result<Status> {
    let policy = match (args.check, args.force) {
        (true, _) => Policy::Check,
        (_, true) => Policy::Overwrite,
        _ => Policy::WriteMissing,
    };
    let setup = Setup::new(&args.engine, console)?.load(&args.cases, &args.problem, need)?;
    setup.warnings();
    let mut changes = Vec::new();
    for problem in &setup.problems {
        let made = setup.work(|context| write(context, problem, policy))?;
        if console.verbosity != Verbosity::Quiet {
            let shown = made.iter().filter(|c| {
                console.verbosity == Verbosity::Verbose || !matches!(c.state, State::Unchanged)
            });
            console.show(|out| {
                shown
                    .into_iter()
                    .try_for_each(|change| write_change(change, out))
            })?;
        }
        changes.extend(made);
    }
    if changes.is_empty() {
        return Err(Error::Usage(
            "there is nothing to generate; list cases as [[generate]] in problem.toml".into(),
        ));
    }
    console.show(|out| write_summary(&changes, out))?;
    Ok(Status::worst(
        changes.iter().map(|change| describe(&change.state).1),
    ))
}

fn describe(state: &State) -> (&'static str, Status) {
    match state {
        State::Unchanged => ("unchanged", Status::Success),
        State::Written => ("written", Status::Success),
        State::Overwritten => ("overwritten", Status::Success),
        State::Missing => ("missing", Status::Rejected),
        State::Differs { .. } => ("different", Status::Rejected),
        State::Unsound(_) => ("refused", Status::Rejected),
        State::ReferenceFailed(_) | State::Failed(_) => ("failed", Status::JudgeError),
        State::Interrupted => ("skipped", Status::Success),
    }
}

fn write_change(change: &Change, out: &mut dyn Write) -> io::Result<()> {
    let (label, status) = describe(&change.state);
    let style = match status {
        Status::Success => GOOD,
        Status::Rejected => DOUBTFUL,
        _ => BAD,
    };
    writeln!(
        out,
        "{style}{label:<11}{style:#} {}",
        printable(change.path.to_string_lossy().as_bytes())
    )?;
    match &change.state {
        State::Differs {
            message,
            difference,
        } => {
            writeln!(out, "  {}", printable_lines(message))?;
            difference
                .iter()
                .try_for_each(|difference| report::write_difference(difference, out))
        }
        State::Unsound(reason) | State::Failed(reason) => {
            writeln!(out, "  {}", printable_lines(reason).replace('\n', "\n  "))
        }
        State::ReferenceFailed(result) => {
            writeln!(out, "  the reference failed, so nothing was written:")?;
            report::write_explanation(result, out)
        }
        _ => Ok(()),
    }
}

fn write_summary(changes: &[Change], out: &mut dyn Write) -> io::Result<()> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for (label, _) in changes.iter().map(|change| describe(&change.state)) {
        match counts.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += 1,
            None => counts.push((label, 1)),
        }
    }
    let parts: Vec<String> = counts
        .iter()
        .map(|(label, count)| format!("{count} {label}"))
        .collect();
    let was_kept = changes
        .iter()
        .any(|change| matches!(change.state, State::Differs { .. }));
    writeln!(
        out,
        "{}{}",
        parts.join(", "),
        if was_kept {
            "; what differs was kept, and --force overwrites it"
        } else {
            ""
        }
    )
}
