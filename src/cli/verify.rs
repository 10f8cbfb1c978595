//! `minejudge verify`

use super::console::{BAD, Console};
use super::options::{CaseSelectionArgs, EngineArgs, ProblemArgs, settings};
use super::publish::ReportArgs;
use super::queue::QueueArgs;
use super::status::ExitStatus;
use crate::commands::verify::{VerifyOptions, verify};
use crate::model::Warning;
use crate::report::ReportFormat;
use crate::session::Result;

/// Check that a problem is sound: its inputs, its reference and its example submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge verify cases
  minejudge verify largest --timing
  minejudge verify package.zip --strict --report verify.xml")]
pub struct Args {
    #[command(flatten)]
    cases: CaseSelectionArgs,
    /// Exit 1 if anything could not be checked
    #[arg(long)]
    strict: bool,
    /// Run slow examples well past the time limit, show the margins, and suggest a limit
    #[arg(long)]
    timing: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    queue: QueueArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let settings = settings(&args.problem, &args.engine, None)?;
    let settings = args.queue.add_to(settings)?;
    let options = VerifyOptions {
        is_strict: args.strict,
        measures_timing: args.timing,
    };
    let target = args.cases.target();
    let report = console.in_session(settings, |session| verify(session, &target, options))?;
    // The warnings come first, so that the last line is the conclusion.
    let is_new = |warning: &&Warning| matches!(warning, Warning::Verification(_));
    console.warn(report.warnings.iter().filter(is_new));
    args.report.publish(&report, console)?;
    if args.report.format != ReportFormat::Table {
        let is_unchecked = |warning: &&Warning| matches!(warning, Warning::Unchecked(_));
        console.warn(report.warnings.iter().filter(is_unchecked));
        for fault in report.faults() {
            console.print_labelled(BAD, "fault:", &fault.to_string());
        }
    }
    let has_judge_error = report.verification().is_some_and(|v| v.has_judge_error);
    let fails_strictly = report.verification().is_some_and(|v| v.fails_strictly());
    Ok(
        match (
            has_judge_error,
            report.faults().is_empty() && !fails_strictly,
        ) {
            (true, _) => ExitStatus::JudgeError,
            (false, false) => ExitStatus::Rejected,
            (false, true) => ExitStatus::Success,
        },
    )
}
