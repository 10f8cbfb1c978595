//! `minejudge bless` and `minejudge gen`, which share their flags and their output.

use super::console::{BAD, Console, GOOD, WARNING};
use super::options::{CaseArgs, EngineArgs, ProblemArgs, settings};
use super::status::ExitStatus;
use crate::commands::file_changes::{FileChange, FileStatus, ShowChanges, WriteMode};
use crate::commands::{self};
use crate::model::{printable, printable_lines};
use crate::report::{self, Verbosity};
use crate::session::{ProblemSelection, Result, Session};
use std::io::{self, Write};

/// Write missing expected outputs from the reference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge bless cases/boj-4396
  minejudge bless test --reference slow.py --check")]
pub struct BlessArgs {
    #[command(flatten)]
    shared: WriteArgs,
}

/// Write the inputs that [[generate]] lists, and their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge gen cases/swea-1868
  minejudge gen --check")]
pub struct GenArgs {
    #[command(flatten)]
    shared: WriteArgs,
}

#[derive(clap::Args)]
struct WriteArgs {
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

pub fn bless(args: &BlessArgs, console: &Console) -> Result<ExitStatus> {
    write_files(&args.shared, console, commands::bless::bless)
}

pub fn generate(args: &GenArgs, console: &Console) -> Result<ExitStatus> {
    write_files(&args.shared, console, commands::generate::generate)
}

fn write_files(
    args: &WriteArgs,
    console: &Console,
    write: fn(&Session, &ProblemSelection, WriteMode, ShowChanges) -> Result<Vec<FileChange>>,
) -> Result<ExitStatus> {
    let mode = match (args.check, args.force) {
        (true, _) => WriteMode::Check,
        (_, true) => WriteMode::Overwrite,
        _ => WriteMode::WriteMissing,
    };
    let is_shown = |change: &&FileChange| match console.verbosity {
        Verbosity::Quiet => false,
        Verbosity::Normal => !matches!(change.status, FileStatus::Unchanged),
        Verbosity::Verbose => true,
    };
    let show = |changes: &[FileChange]| {
        console.show(|out| {
            changes
                .iter()
                .filter(is_shown)
                .try_for_each(|c| write_change(c, out))
        })
    };
    let changes = console.in_session(settings(&args.problem, &args.engine, None)?, |session| {
        write(session, &args.cases.target(), mode, &show)
    })?;
    console.show(|out| write_summary(&changes, out))?;
    Ok(ExitStatus::worst(
        changes.iter().map(|change| describe(&change.status).1),
    ))
}

fn describe(state: &FileStatus) -> (&'static str, ExitStatus) {
    match state {
        FileStatus::Unchanged => ("unchanged", ExitStatus::Success),
        FileStatus::Written => ("written", ExitStatus::Success),
        FileStatus::Overwritten => ("overwritten", ExitStatus::Success),
        FileStatus::Missing => ("missing", ExitStatus::Rejected),
        FileStatus::Differs(..) => ("different", ExitStatus::Rejected),
        FileStatus::Refused(_) => ("refused", ExitStatus::Rejected),
        FileStatus::ReferenceFailed(_) | FileStatus::Failed(_) => {
            ("failed", ExitStatus::JudgeError)
        }
        FileStatus::Interrupted => ("skipped", ExitStatus::Success),
    }
}

fn write_change(change: &FileChange, out: &mut dyn Write) -> io::Result<()> {
    let (label, status) = describe(&change.status);
    let style = match status {
        ExitStatus::Success => GOOD,
        ExitStatus::Rejected => WARNING,
        _ => BAD,
    };
    writeln!(
        out,
        "{style}{label:<11}{style:#} {}",
        printable(change.path.to_string_lossy().as_bytes())
    )?;
    match &change.status {
        FileStatus::Differs(message, difference) => {
            writeln!(out, "  {}", printable_lines(message))?;
            difference
                .iter()
                .try_for_each(|difference| report::write_difference(difference, out))
        }
        FileStatus::Refused(reason) | FileStatus::Failed(reason) => {
            writeln!(out, "  {}", printable_lines(reason).replace('\n', "\n  "))
        }
        FileStatus::ReferenceFailed(result) => {
            writeln!(out, "  the reference failed, so nothing was written:")?;
            report::write_staff_explanation(result, out)
        }
        _ => Ok(()),
    }
}

fn write_summary(changes: &[FileChange], out: &mut dyn Write) -> io::Result<()> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for (label, _) in changes.iter().map(|change| describe(&change.status)) {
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
        .any(|change| matches!(change.status, FileStatus::Differs(..)));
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
