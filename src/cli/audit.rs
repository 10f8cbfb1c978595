//! `minejudge audit`

use super::console::Console;
use super::options::{CaseSelectionArgs, EngineArgs, ProblemArgs, edit_count, settings};
use super::status::ExitStatus;
use super::stress::new_seed;
use crate::classroom::DownloadScope;
use crate::commands::audit::{AuditOptions, audit};
use crate::grading::ClassInputPaths;
use crate::report;
use crate::session::Result;
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum AuditFormat {
    Table,
    Json,
}

/// Find the accepted programs that are wrong, and the cases that would expose them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge audit homework --submissions class.zip
  minejudge audit homework --submissions class.zip --seed 7 --save extra
  minejudge audit homework --mutants")]
pub struct Args {
    #[command(flatten)]
    cases: CaseSelectionArgs,
    /// The students' work, as for `grade` [default: the problem's own submissions]
    #[arg(long, value_name = "DIR|ZIP")]
    submissions: Option<PathBuf>,
    /// The class list, so that students have the names that `grade` gives them
    #[arg(long, value_name = "CSV", requires = "submissions")]
    roster: Option<PathBuf>,
    /// The decisions that `grade` gets, for those that say which file to use
    #[arg(long, value_name = "CSV", requires = "submissions")]
    adjust: Vec<PathBuf>,
    /// In place of a class, audit copies of the reference that each have one small bug
    #[arg(long, conflicts_with = "submissions")]
    mutants: bool,
    /// How many mutants are made at most, the likeliest bugs first
    #[arg(long, value_name = "N", default_value = "500", requires = "mutants", value_parser = edit_count())]
    max_mutants: usize,
    /// How many inputs each program is tried on
    #[arg(long, value_name = "N", default_value = "300", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    runs: u64,
    /// Repeat an earlier audit [default: a new seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The SIZE that the generator gets on the last run [default: 100, or 300 for a built-in one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    max_size: Option<u64>,
    /// Write the proposed cases into this folder of the problem
    #[arg(long, value_name = "FOLDER")]
    save: Option<String>,
    /// How the findings are printed
    #[arg(long, value_name = "FORMAT", default_value = "table")]
    format: AuditFormat,
    /// The language for sources whose extension it shares with another, as pypy does
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let options = AuditOptions {
        runs: args.runs,
        seed: args.seed.unwrap_or_else(new_seed),
        max_size: args.max_size,
        save: args.save.clone(),
        max_mutants: args.mutants.then_some(args.max_mutants),
    };
    let download = args
        .submissions
        .as_deref()
        .map(|submissions| ClassInputPaths {
            submissions,
            scope: DownloadScope::Class,
            roster: args.roster.as_deref(),
            adjust: &args.adjust,
        });
    let settings = settings(&args.problem, &args.engine, args.language.as_deref())?;
    let found = console.in_session(settings, |session| {
        audit(session, &args.cases.target(), download.as_ref(), &options)
    })?;
    match args.format {
        AuditFormat::Table => {
            console.show(|out| report::write_audit(&found, console.verbosity, out))
        }
        AuditFormat::Json => {
            console.emit(|out| report::write_json(&report::ReportJson(&found), out))
        }
    }?;
    Ok(match found.findings.is_empty() {
        _ if found.has_judge_error => ExitStatus::JudgeError,
        true => ExitStatus::Success,
        false => ExitStatus::Rejected,
    })
}
