//! `minejudge doctor`

use super::console::{BAD, Console, DOUBTFUL, GOOD};
use super::options::{EngineArgs, ProblemArgs, settings};
use super::status::Status;
use crate::model::{Fault, clip, printable};
use crate::problem::Languages;
use crate::sandbox::{helper::landlock_abi, probe};
use crate::workflow::{Result, Session};

/// List the languages on this machine, and try each protection of the sandbox
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  minejudge doctor")]
pub struct Args {}

pub fn main(console: &Console) -> Result<Status> {
    let settings = settings(&ProblemArgs::default(), &EngineArgs::default(), None)?;
    console.in_session(settings, |session| examine(session, console))
}

fn examine(session: &Session, console: &Console) -> Result<Status> {
    let engine = &session.engine;
    let languages = engine.map(Languages::built_in().rows(), |(name, row)| {
        (name, engine.describe(row, session.cancel))
    });
    console.show(|out| {
        writeln!(out, "Languages")?;
        languages.iter().try_for_each(|(name, found)| match found {
            Ok(version) => writeln!(
                out,
                "  {GOOD}found  {GOOD:#} {name:<11}{}",
                clip(&printable(version), 58)
            ),
            Err(error) => writeln!(
                out,
                "  {DOUBTFUL}missing{DOUBTFUL:#} {name:<11}{}",
                printable(error.to_string())
            ),
        })
    })?;
    let findings = probe::examine(session.runner()).map_err(Fault::from)?;
    console.show(|out| {
        writeln!(
            out,
            "\nA program in the sandbox (Landlock version {}, seccomp)",
            landlock_abi().unwrap_or(0)
        )?;
        findings.iter().try_for_each(|finding| {
            let (style, state) = if finding.holds {
                (GOOD, "holds  ")
            } else {
                (BAD, "BROKEN ")
            };
            let aside = if finding.works_unprotected {
                ""
            } else {
                " (also with --no-sandbox)"
            };
            writeln!(
                out,
                "  {style}{state}{style:#} {}{aside}",
                finding.protection
            )
        })
    })?;
    Ok(if findings.iter().all(|finding| finding.holds) {
        Status::Success
    } else {
        Status::Rejected
    })
}
