//! `minejudge export`

use super::console::Console;
use super::options::{CaseSelectionArgs, EngineArgs, ProblemArgs, settings};
use super::status::ExitStatus;
use crate::export::{
    ExportContents, ExportDestination, PackageOptions, TargetJudge, for_gradescope, for_judge,
    for_students,
};
use crate::files::atomic::IfExists;
use crate::model::{pluralize, printable};
use crate::report::Verbosity;
use crate::session::{Error, Result};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ExportRecipient {
    /// The open cases with their limits and rules, and nothing hidden
    Students,
    /// An autograder to upload, with the whole problem
    Gradescope,
    /// A package in the Kattis format of 2025-09
    Kattis,
    /// A package that DOMjudge imports, in the legacy Kattis format
    Domjudge,
}

/// Write problems for students to check their work on, or for Gradescope, Kattis or DOMjudge
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge export homework --for students --to handout
  minejudge export homework --for gradescope --to autograder.zip --install python3-pytest
  minejudge export largest --for domjudge --to largest.zip")]
pub struct Args {
    #[command(flatten)]
    cases: CaseSelectionArgs,
    /// Who gets it
    #[arg(long = "for", value_name = "WHOM")]
    recipient: ExportRecipient,
    /// A new folder, or a zip
    #[arg(long, value_name = "DIR|FILE.zip")]
    to: PathBuf,
    /// Replace the zip if it exists
    #[arg(long)]
    force: bool,
    /// For Kattis and DOMjudge: leave out the points, so that a solution must pass every case
    #[arg(long)]
    pass_fail: bool,
    /// For Gradescope: a further Ubuntu package to install; may be repeated
    #[arg(long, value_name = "PACKAGE", value_parser = package)]
    install: Vec<String>,
    /// For Gradescope: the language for sources whose extension it shares with another, as pypy does
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn package(name: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-.:=~".contains(c);
    match name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain) {
        true => Ok(name.into()),
        false => Err("name one package as apt knows it, such as python3-pytest"),
    }
}

fn describe(
    args: &Args,
    export: &ExportContents,
    verbosity: Verbosity,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Every file in a students' export is listed, so that the teacher can check it.
    let is_listed = |name: &&String| match (verbosity, args.recipient) {
        (Verbosity::Quiet, _) => false,
        (Verbosity::Normal, ExportRecipient::Gradescope) => !name.contains('/'),
        (Verbosity::Normal, ExportRecipient::Kattis | ExportRecipient::Domjudge) => false,
        _ => true,
    };
    for name in export.files.keys().filter(is_listed) {
        writeln!(out, "  {}", printable(name))?;
    }
    for line in export
        .summary
        .iter()
        .filter(|_| verbosity != Verbosity::Quiet)
    {
        writeln!(out, "{}", printable(line))?;
    }
    let (files, to) = (
        pluralize(export.files.len(), "file"),
        printable(&*args.to.to_string_lossy()),
    );
    let word = shlex::try_quote(&to).unwrap_or_default();
    let next = match args.recipient {
        ExportRecipient::Gradescope => "upload it under Configure Autograder".into(),
        ExportRecipient::Kattis => format!("check it with: minejudge verify {word}"),
        ExportRecipient::Domjudge if args.to.is_dir() => {
            "DOMjudge imports a zip of a package's files".into()
        }
        ExportRecipient::Domjudge => "upload it under Import / export in the jury's pages".into(),
        ExportRecipient::Students => {
            let problem = if export.summary.len() > 1 {
                "/PROBLEM"
            } else {
                ""
            };
            format!("students run: minejudge run {word}{problem} -s FILE")
        }
    };
    writeln!(out, "wrote {files} into {to}; {next}")
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    if args.recipient != ExportRecipient::Gradescope
        && (!args.install.is_empty() || args.language.is_some())
    {
        return Err(Error::Usage(
            "--install and --language go with --for gradescope".into(),
        ));
    }
    let is_for_judge = matches!(
        args.recipient,
        ExportRecipient::Kattis | ExportRecipient::Domjudge
    );
    if args.pass_fail && !is_for_judge {
        return Err(Error::Usage(
            "--pass-fail goes with --for kattis or --for domjudge".into(),
        ));
    }
    let to = ExportDestination {
        path: &args.to,
        existing: if args.force {
            IfExists::Replace
        } else {
            IfExists::Keep
        },
    };
    let settings = settings(&args.problem, &args.engine, args.language.as_deref())?;
    console.in_session(settings, |session| {
        let package = |judge| {
            let is_pass_fail = args.pass_fail;
            for_judge(
                session,
                &args.cases.target(),
                &to,
                PackageOptions {
                    judge,
                    is_pass_fail,
                },
            )
        };
        let export = match args.recipient {
            ExportRecipient::Kattis => package(TargetJudge::Kattis),
            ExportRecipient::Domjudge => package(TargetJudge::Domjudge),
            ExportRecipient::Students => for_students(session, &args.cases.target(), &to),
            ExportRecipient::Gradescope => {
                for_gradescope(session, &args.cases.target(), &to, &args.install)
            }
        }?;
        session.engine.check_cancelled()?;
        to.write(&export)?;
        console.warn(&export.warnings);
        console.show(|out| describe(args, &export, console.verbosity, out))?;
        Ok(ExitStatus::Success)
    })
}
