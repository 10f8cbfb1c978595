//! `minejudge run`

use super::console::{Console, GOOD};
use super::options::{CaseSelectionArgs, EngineArgs, FixArgs, ProblemArgs, SolutionArgs, settings};
use super::pasted::{self, PastedInputArgs};
use super::publish::ReportArgs;
use super::status::ExitStatus;
use super::user_config::{UserConfigArgs, take_source};
use super::watch::{self, WatchedPaths};
use crate::commands::practice::PastedInput;
use crate::commands::run::{RunReport, RunRequest};
use crate::engine::CaseStopPolicy;
use crate::problem::is_problem;
use crate::report::ReportFormat;
use crate::session::run_as::require_protected_reports;
use crate::session::{CommandSettings, Error, ProblemSelection, Result, Session, SolutionChoice};
use crate::user_config::{RunPurpose, UserConfigFile};

/// Judge one program; by default the problem's reference
///
/// PATH may also be a source, such as main.cpp. It is then the program, and its cases are found
/// beside it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge run main.cpp --watch
  minejudge run main.cpp --input - --flags=-DLOCAL
  minejudge run main.cpp --find-fix
  minejudge run solution.py --call solution
  minejudge run cases/boj-4396 --solution main.cpp
  minejudge run test --cmd 'python3 main.py' --time-limit 1s --watch")]
pub struct Args {
    #[command(flatten)]
    pub cases: CaseSelectionArgs,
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
    fix: FixArgs,
    #[command(flatten)]
    pub program: SolutionArgs,
    #[command(flatten)]
    pasted: PastedInputArgs,
    #[command(flatten)]
    user_config: UserConfigArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Args {
    pub fn settings(&self) -> Result<CommandSettings> {
        settings(
            &self.problem,
            &self.engine,
            self.program.language.as_deref(),
        )
    }

    /// Returns whether this run is for marks or for practice. It is for marks if it writes a
    /// Gradescope report.
    fn purpose(&self) -> RunPurpose {
        match self.report.wants(ReportFormat::Gradescope) {
            true => RunPurpose::Marks,
            false => RunPurpose::Practice,
        }
    }

    pub fn request<'a>(
        &self,
        session: &'a Session,
        target: &'a ProblemSelection,
        solution: &'a SolutionChoice,
    ) -> RunRequest<'a> {
        RunRequest {
            session,
            target,
            solution,
            coverage: match self.fail_fast {
                true => CaseStopPolicy::UntilFailure,
                false => CaseStopPolicy::EveryCase,
            },
            fix_tries: self.fix.tries(),
            is_for_student: self.purpose() == RunPurpose::Marks && self.pasted.input.is_none(),
        }
    }

    fn target_and_solution(&self) -> Result<(ProblemSelection, SolutionChoice)> {
        let (mut target, purpose) = (self.cases.target(), self.purpose());
        let config = self.user_config.config(purpose)?.unwrap_or_default();
        let solution = take_source(&mut target, &self.program, &config)?;
        if self.cases.paths.is_empty() && purpose == RunPurpose::Practice {
            if let SolutionChoice::Path(path) = &solution {
                target.source = path.is_file().then(|| path.clone());
            }
            // `--input` needs no cases, so no folder is searched unless the input is to be saved.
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
    request: &RunRequest,
    pasted: &PastedInput,
    console: &Console,
) -> Result<RunReport> {
    let (outcome, saved) = request.run_pasted(pasted)?;
    let result = &outcome.report.results[0];
    let is_plain = args.report.format == ReportFormat::Table && pasted.answer.is_none();
    match &result.cases[..] {
        [case] if is_plain && args.report.files.is_empty() && case.printed.is_some() => {
            pasted::show(case, &result.program.notes, console)?
        }
        _ => args.report.publish(&outcome.report, console)?,
    }
    match (saved, &pasted.save) {
        (Some(path), _) => console.print_labelled(GOOD, "saved", &format!("as {}", path.display())),
        (None, Some(_)) => console.warn(["nothing is saved, since there is no answer: the \
            program did not end well, and --answer gives none"]),
        (None, None) => {}
    }
    Ok(outcome)
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    if let [format, ..] = args.report.uploads()[..] {
        return Err(Error::Usage(format!(
            "only `grade` writes the `{}` report",
            format.name()
        )));
    }
    if args.fix.tries().is_some() && args.program.cmd.is_some() {
        return Err(Error::Usage(
            "--find-fix edits a source, so name that with --solution in place of --cmd".into(),
        ));
    }
    let purpose = args.purpose();
    let (target, solution) = args.target_and_solution()?;
    let mut pasted = None;
    // Under `--watch`, each run reads config.toml and the input again, since either may have
    // changed.
    let mut once = || {
        let mut settings = args.settings()?;
        let (user_config, warning) = args.user_config.user_config(purpose, &solution)?;
        console.warn(warning.as_slice());
        settings.overrides.user_config = Some(user_config);
        settings.overrides.show_output = args.show_output;
        pasted = args.pasted.read(pasted.as_ref(), console)?;
        console.in_session(settings, |session| {
            require_protected_reports(session.settings.engine, args.report.paths())?;
            let request = args.request(session, &target, &solution);
            if let Some(pasted) = &pasted {
                return judge_pasted(args, &request, pasted, console);
            }
            let outcome = request.run()?;
            args.report.publish(&outcome.report, console)?;
            Ok(outcome)
        })
    };
    if !args.watch {
        let results = once()?.report.results;
        return Ok(ExitStatus::worst(results.iter().map(|r| r.verdict.into())));
    }
    let reports = args.report.paths();
    let mut interest = WatchedPaths::new(&target, &solution, &args.settings()?.overrides, reports);
    let config = args
        .user_config
        .config(purpose)?
        .and(UserConfigFile::usual_path());
    let inputs = args.pasted.input.iter().chain(&args.pasted.answer);
    let own: Vec<_> = inputs
        .filter(|path| path.is_file())
        .cloned()
        .chain(config)
        .collect();
    interest.add(own.iter());
    watch::repeat(interest, console, || {
        Ok([once()?.dependencies, own.clone()].concat())
    })
}
