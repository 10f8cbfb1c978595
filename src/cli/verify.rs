//! `minejudge verify`

use super::console::{BAD, Console, GOOD};
use super::options::{CaseArgs, EngineArgs, ProblemArgs, settings};
use super::publish::ReportArgs;
use super::status::Status;
use crate::model::{counted, printable_lines};
use crate::report::{Format, View};
use crate::workflow::{Result, verify::verify};

/// Check that a problem is sound: its inputs, its reference and its example submissions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge verify cases
  minejudge verify package.zip --report verify.xml")]
pub struct Args {
    #[command(flatten)]
    cases: CaseArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn main(args: &Args, console: &Console) -> Result<Status> {
    let settings = settings(&args.problem, &args.engine, None)?;
    let found = console.in_session(settings, |session| verify(session, &args.cases.target()))?;
    let report = &found.report;
    args.report.publish(report, View::Matrix, console)?;
    console.warn(&found.warnings);
    if args.report.format != Format::Table {
        report
            .faults
            .iter()
            .for_each(|fault| console.tell(BAD, "fault:", fault));
    } else if !console.cancel.is_raised() {
        console.show(|out| {
            for fault in &report.faults {
                writeln!(out, "{BAD}fault:{BAD:#} {}", printable_lines(fault))?;
            }
            match report.faults.len() {
                0 => writeln!(
                    out,
                    "{GOOD}verified{GOOD:#}: {}, no fault",
                    counted(found.problems, "problem")
                ),
                count => writeln!(out, "{BAD}not verified{BAD:#}: {}", counted(count, "fault")),
            }
        })?;
    }
    Ok(match (found.has_judge_error, report.faults.is_empty()) {
        (true, _) => Status::JudgeError,
        (false, false) => Status::Rejected,
        (false, true) => Status::Success,
    })
}
