//! `minejudge run`

use super::console::Console;
use super::options::{CaseArgs, EngineArgs, ProblemArgs, ProgramArgs, settings};
use super::publish::ReportArgs;
use super::status::Status;
use super::watch::{self, Interest};
use crate::engine::Coverage;
use crate::report::{Format, View};
use crate::workflow::{
    Error, Result, Session, Settings,
    run::{Reader, run},
};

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
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn settings(&self) -> Result<Settings> {
        settings(
            &self.problem,
            &self.engine,
            self.program.language.as_deref(),
        )
    }

    pub fn coverage(&self) -> Coverage {
        match self.fail_fast {
            true => Coverage::UntilFailure,
            false => Coverage::EveryCase,
        }
    }
}

pub fn main(args: &Args, console: &Console) -> Result<Status> {
    let (settings, target, solution) = (
        args.settings()?,
        args.cases.target(),
        args.program.solution(),
    );
    if let [format, ..] = args.report.uploads()[..] {
        return Err(Error::Usage(format!(
            "only `grade` writes the `{}` report",
            format.name()
        )));
    }
    let reader = match args.report.wants(Format::Gradescope) {
        true => Reader::Student,
        false => Reader::Author,
    };
    let once = || {
        let judge = |session: &Session| run(session, &target, &solution, args.coverage(), reader);
        let report = console.in_session(settings.clone(), judge)?;
        args.report.publish(&report, View::Cases, console)?;
        Result::<_>::Ok(report)
    };
    if !args.watch {
        return Ok(Status::worst(
            once()?.results.iter().map(|r| r.verdict.into()),
        ));
    }
    let reports = args.report.files.iter().map(|(_, path)| path.as_path());
    let interest = Interest::new(&target, &solution, &settings.overrides, reports);
    watch::repeat(interest, console, || Ok(once()?.also_read))
}
