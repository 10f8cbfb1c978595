//! `minejudge run`

use super::console::{Console, GOOD};
use super::options::{CaseArgs, EngineArgs, ProblemArgs, ProgramArgs, settings};
use super::pasted::{self, PastedArgs};
use super::personal::{PersonalArgs, take_source};
use super::publish::ReportArgs;
use super::status::ExitStatus;
use super::watch::{self, WatchedPaths};
use crate::commands::practice::Pasted;
use crate::commands::run::{Reader, run, run_pasted};
use crate::engine::Coverage;
use crate::model::Report;
use crate::problem::is_problem;
use crate::report::{Format, View};
use crate::session::run_as::require_closed_reports;
use crate::session::{Error, Result, Session, Settings, Solution, Target};
use crate::user_config::{ConfigFile, RunPurpose};

/// Judge one program; by default the problem's reference
///
/// PATH may also be a source, such as main.cpp. It is then the program, and its cases are found
/// beside it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge run main.cpp --watch
  minejudge run main.cpp --input - --flags=-DLOCAL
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
    /// Show all that the program prints on standard output and standard error, for every case
    #[arg(long)]
    show_output: bool,
    #[command(flatten)]
    pub program: ProgramArgs,
    #[command(flatten)]
    pasted: PastedArgs,
    #[command(flatten)]
    personal: PersonalArgs,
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

    /// A report for Gradescope is read by a student, and is their mark.
    fn audience(&self) -> (Reader, RunPurpose) {
        match self.report.wants(Format::Gradescope) {
            true => (Reader::Student, RunPurpose::Marks),
            false => (Reader::Author, RunPurpose::Practice),
        }
    }

    fn target_and_solution(&self) -> Result<(Target, Solution)> {
        let (mut target, (_, purpose)) = (self.cases.target(), self.audience());
        let config = self.personal.config(purpose)?.unwrap_or_default();
        let solution = take_source(&mut target, &self.program, &config)?;
        if self.cases.paths.is_empty() && purpose == RunPurpose::Practice {
            if let Solution::Path(path) = &solution {
                target.source = path.is_file().then(|| path.clone());
            }
            // An input needs no cases, so no folder is searched for them unless it is to join them.
            let is_alone = self.pasted.input.is_some() && self.pasted.save.is_none();
            if is_alone && !target.paths.iter().any(|path| is_problem(path)) {
                target.paths.clear();
            }
        }
        Ok((target, solution))
    }
}

fn judge_pasted(
    args: &Args,
    session: &Session,
    (target, solution): (&Target, &Solution),
    pasted: &Pasted,
    console: &Console,
) -> Result<Report> {
    let (report, saved) = run_pasted(session, target, solution, pasted)?;
    let result = &report.results[0];
    let is_plain = args.report.format == Format::Table && pasted.answer.is_none();
    match &result.cases[..] {
        [case] if is_plain && args.report.files.is_empty() && case.printed.is_some() => {
            pasted::show(case, &result.notes, console)?
        }
        _ => args.report.publish(&report, View::Cases, console)?,
    }
    match (saved, &pasted.save) {
        (Some(path), _) => console.tell(GOOD, "saved", &format!("as {}", path.display())),
        (None, Some(_)) => console.warn(&["nothing is saved, since there is no answer: the \
            program did not end well, and --answer gives none"
            .into()]),
        (None, None) => {}
    }
    Ok(report)
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    if let [format, ..] = args.report.uploads()[..] {
        return Err(Error::Usage(format!(
            "only `grade` writes the `{}` report",
            format.name()
        )));
    }
    let (reader, purpose) = args.audience();
    let (target, solution) = args.target_and_solution()?;
    let mut pasted = None;
    // Each run reads config.toml and the input afresh, since either may be what was saved.
    let mut once = || {
        let mut settings = args.settings()?;
        let (personal, warning) = args.personal.personal(purpose, &solution)?;
        console.warn(warning.as_slice());
        settings.overrides.personal = Some(personal);
        settings.overrides.show_output = args.show_output;
        pasted = args.pasted.read(pasted.as_ref(), console)?;
        console.in_session(settings, |session| {
            require_closed_reports(session.settings.engine, args.report.paths())?;
            if let Some(pasted) = &pasted {
                return judge_pasted(args, session, (&target, &solution), pasted, console);
            }
            let report = run(session, &target, &solution, args.coverage(), reader)?;
            args.report.publish(&report, View::Cases, console)?;
            Ok(report)
        })
    };
    if !args.watch {
        return Ok(ExitStatus::worst(
            once()?.results.iter().map(|r| r.verdict.into()),
        ));
    }
    let reports = args.report.paths();
    let mut interest = WatchedPaths::new(&target, &solution, &args.settings()?.overrides, reports);
    let config = args.personal.config(purpose)?.and(ConfigFile::usual_path());
    let inputs = args.pasted.input.iter().chain(&args.pasted.answer);
    let own: Vec<_> = inputs
        .filter(|path| path.is_file())
        .cloned()
        .chain(config)
        .collect();
    interest.add(own.iter());
    watch::repeat(interest, console, || {
        Ok([once()?.also_read, own.clone()].concat())
    })
}
