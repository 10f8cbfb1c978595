//! `minejudge doctor`

use super::console::{Console, GOOD, WARNING};
use super::options::{EngineArgs, ProblemArgs, settings};
use super::status::ExitStatus;
use crate::judge::{AddressSpaceUse, low_ulimits};
use crate::language::LanguageRegistry;
use crate::model::{Bytes, LimitOverrides, printable, truncate};
use crate::sandbox::{SupervisorKind, Ulimit, ulimit};
use crate::session::{Result, Session};
use std::io::{self, Write};

/// List the languages on this machine, show what it can grant programs, and try each protection of the sandbox
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  minejudge doctor")]
pub struct Args {}

pub fn main(console: &Console) -> Result<ExitStatus> {
    let settings = settings(&ProblemArgs::default(), &EngineArgs::default(), None)?;
    console.in_session(settings, |session| examine(session, console))
}

fn examine(session: &Session, console: &Console) -> Result<ExitStatus> {
    let engine = &session.engine;
    let languages = engine.map(LanguageRegistry::built_in().configs(), |(name, row)| {
        (name, engine.toolchain_version(row))
    });
    console.show(|out| {
        writeln!(out, "Languages")?;
        languages.iter().try_for_each(|(name, found)| match found {
            Ok(version) => writeln!(
                out,
                "  {GOOD}found  {GOOD:#} {name:<11}{}",
                truncate(&printable(version), 58)
            ),
            Err(error) => writeln!(
                out,
                "  {WARNING}missing{WARNING:#} {name:<11}{}",
                printable(error.to_string())
            ),
        })
    })?;
    console.show(write_resource_limits)?;
    console.show(write_supervisor)?;
    session.engine.require_isolation()?;
    try_protections(session, console)
}

fn write_supervisor(out: &mut dyn Write) -> io::Result<()> {
    let Some(reason) = SupervisorKind::fallback_reason() else {
        return writeln!(out, "\nSupervisor: Linux");
    };
    writeln!(
        out,
        "\nSupervisor: portable ({reason}). It gives every verdict, but"
    )?;
    (SupervisorKind::limitations().iter()).try_for_each(|weakness| writeln!(out, "  {weakness}"))
}

#[cfg(not(target_os = "linux"))]
fn try_protections(_: &Session, _: &Console) -> Result<ExitStatus> {
    Err(crate::model::Fault::Machine("this system has no sandbox to try".into()).into())
}

#[cfg(target_os = "linux")]
fn try_protections(session: &Session, console: &Console) -> Result<ExitStatus> {
    use super::console::BAD;
    use crate::sandbox::helper::landlock_abi;
    let findings = session.engine.probe_sandbox()?;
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
        ExitStatus::Success
    } else {
        ExitStatus::Rejected
    })
}

/// Compares the machine's resource limits with minejudge's default limits. A problem's own limits
/// are checked when it is judged.
fn write_resource_limits(out: &mut dyn Write) -> io::Result<()> {
    let limits = LimitOverrides::default().with_defaults();
    writeln!(out, "\nWhat this machine can grant a program")?;
    let mut row = |is_enough: bool, name: &str, amount: String| {
        let (style, state) = if is_enough {
            (GOOD, "enough ")
        } else {
            (WARNING, "LOW    ")
        };
        writeln!(out, "  {style}{state}{style:#} {name:<26}{amount}")
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    row(true, "cores", cores.to_string())?;
    if let Some(memory) = ulimit::machine_memory().map(Bytes) {
        row(memory > limits.memory, "memory", memory.to_string())?;
    }
    for limit in Ulimit::ALL {
        let is_enough =
            low_ulimits(limits, AddressSpaceUse::Runtime).all(|short| short.limit != limit);
        let amount = limit.hard_limit().map(|count| limit.format_value(count));
        row(
            is_enough,
            &limit.name(),
            amount.unwrap_or("no limit".into()),
        )?;
    }
    Ok(())
}
