//! `minejudge verify`

use super::console::{BAD, GOOD};
use super::options::{CaseArgs, EngineArgs, ProblemArgs};
use super::publish::ReportArgs;
use super::setup::Setup;
use super::{Console, Status};
use crate::model::{Report, counted, printable_lines};
use crate::problem::Need;
use crate::report::{Format, View};
use crate::sandbox::interrupt;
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
    let mut setup =
        Setup::new(&args.engine, console)?.load(&args.cases, &args.problem, Need::Cases)?;
    let mut warnings = setup.settle()?;
    let found = setup.work(|context| verify(context, &setup.problems))?;
    warnings.extend_from_slice(&found.warnings);
    let report = Report {
        faults: found.faults,
        ..Report::new(found.results, warnings)
    };
    args.report.publish(&report, View::Matrix, console)?;
    console.warn(&found.warnings);
    if args.report.format != Format::Table {
        report
            .faults
            .iter()
            .for_each(|fault| console.tell(BAD, "fault:", fault));
    } else if !interrupt::requested() {
        console.show(|out| {
            for fault in &report.faults {
                writeln!(out, "{BAD}fault:{BAD:#} {}", printable_lines(fault))?;
            }
            match report.faults.len() {
                0 => writeln!(
                    out,
                    "{GOOD}verified{GOOD:#}: {}, no fault",
                    counted(setup.problems.len(), "problem")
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
