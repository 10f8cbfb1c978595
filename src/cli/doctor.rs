//! `minejudge doctor`

use super::console::{BAD, DOUBTFUL, GOOD};
use super::options::EngineArgs;
use super::setup::Setup;
use super::{Console, Status};
use crate::judge::schedule::map_in_order;
use crate::model::{clip, printable};
use crate::problem::built_in_languages;
use crate::sandbox::{helper::landlock_abi, probe};
use crate::workflow::Result;

/// List the languages on this machine, and try each protection of the sandbox
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  minejudge doctor")]
pub struct Args {}

pub fn main(console: &Console) -> Result<Status> {
    let setup = Setup::new(&EngineArgs::default(), console)?;
    let languages = map_in_order(built_in_languages().iter(), |(name, row)| {
        (name, setup.builder.describe(row))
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
    let findings = probe::examine(&setup.builder.sandbox)?;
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
