//! `minejudge bless` and `minejudge gen`, which share their flags and their output.

use super::console::{BAD, Console, GOOD, WARNING};
use super::options::{CaseSelectionArgs, EngineArgs, ProblemArgs, settings};
use super::status::ExitStatus;
use crate::commands::file_changes::{FileChange, FileWriteStatus, ShowChanges, WriteMode};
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
    shared: WriteCasesArgs,
}

/// Write the inputs that [[generate]] lists, and their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge gen cases/swea-1868
  minejudge gen --check")]
pub struct GenArgs {
    #[command(flatten)]
    shared: WriteCasesArgs,
}

#[derive(clap::Args)]
struct WriteCasesArgs {
    #[command(flatten)]
    cases: CaseSelectionArgs,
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
    args: &WriteCasesArgs,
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
        Verbosity::Normal => !matches!(change.status, FileWriteStatus::Unchanged),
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

fn describe(state: &FileWriteStatus) -> (&'static str, ExitStatus) {
    match state {
        FileWriteStatus::Unchanged => ("unchanged", ExitStatus::Success),
        FileWriteStatus::Written => ("written", ExitStatus::Success),
        FileWriteStatus::Overwritten => ("overwritten", ExitStatus::Success),
        FileWriteStatus::Missing => ("missing", ExitStatus::Rejected),
        FileWriteStatus::Differs(..) => ("different", ExitStatus::Rejected),
        FileWriteStatus::Refused(_) => ("refused", ExitStatus::Rejected),
        FileWriteStatus::ReferenceFailed(_) | FileWriteStatus::Failed(_) => {
            ("failed", ExitStatus::JudgeError)
        }
        FileWriteStatus::Interrupted => ("skipped", ExitStatus::Success),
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
        FileWriteStatus::Differs(message, difference) => {
            writeln!(out, "  {}", printable_lines(message))?;
            difference
                .iter()
                .try_for_each(|difference| report::write_difference(difference, out))
        }
        FileWriteStatus::Refused(reason) | FileWriteStatus::Failed(reason) => {
            writeln!(out, "  {}", printable_lines(reason).replace('\n', "\n  "))
        }
        FileWriteStatus::ReferenceFailed(result) => {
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
        .any(|change| matches!(change.status, FileWriteStatus::Differs(..)));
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
