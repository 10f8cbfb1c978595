//! `minejudge run`

use super::options::{CaseArgs, EngineArgs, ProblemArgs, ProgramArgs};
use super::publish::ReportArgs;
use super::rerun::Rerun;
use super::setup::Setup;
use super::{Console, Status, watch};
use crate::model::Report;
use crate::problem::Need;
use crate::report::View;
use crate::workflow::{Result, run::run};

/// Judge one program; by default the problem's reference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge run cases/boj-4396 --solution main.cpp
  minejudge run test --cmd 'python3 main.py' --time-limit 1s --watch")]
pub struct Args {
    #[command(flatten)]
    pub cases: CaseArgs,
    /// Stop at the first case that fails
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever the program or a case is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pub program: ProgramArgs,
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    pub report: ReportArgs,
}

pub fn main(args: &Args, console: &Console) -> Result<Status> {
    match args.watch {
        true => watch::repeat(args, console, || once(args, console)),
        false => once(args, console),
    }
}

fn once(args: &Args, console: &Console) -> Result<Status> {
    let mut setup =
        Setup::new(&args.engine, console)?.load(&args.cases, &args.problem, Need::Cases)?;
    setup.admit(&args.program)?;
    let warnings = setup.settle()?;
    let mut results = setup.work(|context| {
        run(
            context,
            &setup.problems,
            &args.program.contender(),
            args.fail_fast,
        )
    })?;
    let status = Status::worst(results.iter().map(|result| result.verdict.into()));
    if status != Status::Success {
        let rerun = Rerun::of_this_invocation();
        results
            .iter_mut()
            .zip(&setup.problems)
            .for_each(|(result, problem)| rerun.add_to(result, problem, None));
    }
    args.report
        .publish(&Report::new(results, warnings), View::Cases, console)?;
    Ok(status)
}
