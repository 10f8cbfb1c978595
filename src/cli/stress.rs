//! `minejudge stress`

use super::console::{BAD, Console, GOOD};
use super::options::{EngineArgs, ProblemArgs, SolutionArgs, settings};
use super::status::ExitStatus;
use super::user_config::{UserConfigArgs, take_source};
use crate::commands::stress::{Counterexample, StressOptions, StressOutcome, StressTotals, stress};
use crate::model::{Bytes, Seconds, pluralize, printable, printable_lines, truncate};
use crate::report;
use crate::session::{Error, ProblemSelection, Result, SolutionChoice};
use crate::user_config::RunPurpose;
use std::io::{self, Write};
use std::path::PathBuf;

const MAX_LINES: usize = 60;

/// Find the smallest input on which a solution and the reference disagree
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  minejudge stress cases/swea-1868 --solution Solution.java
  minejudge stress fast.cpp --reference slow.py --generator make.py --save found
  minejudge stress fast.cpp --reference slow.py --generator 'make.py tree' --generator 'make.py path'")]
pub struct Args {
    /// A problem with a reference, or the source of the solution. Without a generator, its cases
    /// are mutated
    path: PathBuf,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    runs: u64,
    /// Repeat an earlier search [default: a new seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The SIZE that the generator gets on the last run [default: 100, or 300 for a built-in one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    max_size: Option<u64>,
    /// How long to spend on making the input smaller
    #[arg(long, value_name = "TIME", default_value = "20s")]
    shrink_time: Seconds,
    /// Add the input and the reference's answer to the problem as a case
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    #[command(flatten)]
    program: SolutionArgs,
    #[command(flatten)]
    user_config: UserConfigArgs,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Returns a random seed that is short enough to type again.
pub fn new_seed() -> u64 {
    fastrand::u64(..1_000_000)
}

pub fn main(args: &Args, console: &Console) -> Result<ExitStatus> {
    let mut target = ProblemSelection {
        paths: vec![args.path.clone()],
        source: None,
        cases: Vec::new(),
    };
    let config = args.user_config.config(RunPurpose::Practice)?;
    let solution = take_source(&mut target, &args.program, &config.unwrap_or_default())?;
    if matches!(solution, SolutionChoice::Reference) {
        let what = "name the program to test: a source as PATH, --solution or --cmd";
        return Err(Error::Usage(what.into()));
    }
    let options = StressOptions {
        runs: args.runs,
        seed: args.seed.unwrap_or_else(new_seed),
        max_size: args.max_size,
        shrink_time: args.shrink_time.0,
        save: args.save.clone(),
    };
    let mut settings = settings(
        &args.problem,
        &args.engine,
        args.program.language.as_deref(),
    )?;
    settings.overrides.user_config = Some(
        args.user_config
            .user_config(RunPurpose::Practice, &solution)?
            .0,
    );
    let outcome = console.in_session(settings, |session| {
        stress(session, &target, &solution, &options)
    })?;
    console.show(|out| match &outcome {
        StressOutcome::Passed(totals) => write_totals(totals, &options, out),
        StressOutcome::DoesNotCompile(errors) => {
            writeln!(out, "{BAD}CE{BAD:#}\n{}", printable_lines(errors))
        }
        StressOutcome::Failed(finding) => write_finding(finding, &options, out),
    })?;
    Ok(if matches!(outcome, StressOutcome::Passed(_)) {
        ExitStatus::Success
    } else {
        ExitStatus::Rejected
    })
}

fn write_totals(
    totals: &StressTotals,
    options: &StressOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut tried = pluralize(totals.runs as usize, "run");
    if totals.cases > 0 {
        tried += &format!(" and {}", pluralize(totals.cases, "case"));
    }
    writeln!(
        out,
        "{GOOD}no failure{GOOD:#} in {tried} (--seed {})",
        options.seed
    )?;
    if totals.refused > 0 {
        let refused = pluralize(totals.refused as usize, "other mutation");
        writeln!(out, "the validator or the reference refused {refused}")?;
    }
    if totals.runs < options.runs {
        let runs = options.runs;
        writeln!(
            out,
            "too few mutations could be used for {runs} runs; name a generator with --generator"
        )?;
    }
    if let Some(size) = totals.lowered_size {
        writeln!(
            out,
            "the reference exceeds its limits on larger inputs, so the search stayed at sizes up to {size}"
        )?;
    }
    Ok(())
}

/// Prints the start of a text without indenting it, so that it can be copied.
fn write_text(title: &str, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n{title}:")?;
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    for line in lines.by_ref().take(MAX_LINES) {
        writeln!(
            out,
            "{}",
            truncate(printable_lines(line).trim_end_matches('\n'), 400)
        )?;
    }
    match lines.count() {
        0 => Ok(()),
        rest => writeln!(
            out,
            "[and {}; --save NAME keeps the whole input]",
            pluralize(rest, "more line")
        ),
    }
}

fn write_finding(
    finding: &Counterexample,
    options: &StressOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    let verdict = finding.result.verdict;
    let origin = printable(finding.origin.to_string());
    let seed = options.seed;
    match finding.run {
        Some(run) => writeln!(
            out,
            "{BAD}{verdict}{BAD:#} on run {run} of --seed {seed} ({origin})"
        ),
        None => writeln!(out, "{BAD}{verdict}{BAD:#} on {origin} (--seed {seed})"),
    }?;
    let (before, after) = (
        Bytes(finding.first_length as u64),
        Bytes(finding.input.len() as u64),
    );
    let cut_short = if finding.ran_out_of_time {
        ", until --shrink-time ran out"
    } else {
        ""
    };
    writeln!(out, "shrunk from {before} to {after}{cut_short}")?;
    if finding.may_be_illegal {
        writeln!(
            out,
            "not validated: check that the statement allows this input"
        )?;
    }
    write_text("input", &finding.input, out)?;
    write_text("expected", &finding.answer, out)?;
    finding
        .output
        .iter()
        .try_for_each(|output| write_text("output", output, out))?;
    let mut result = finding.result.clone();
    if let Some(detail) = &mut result.detail {
        detail.input = None;
        detail.output.take_if(|_| finding.output.is_some());
    }
    writeln!(out)?;
    report::write_staff_explanation(&result, out)?;
    match (&finding.saved, &options.save) {
        (Some(case), _) => writeln!(out, "\nsaved as {}", printable(case.input().display_path())),
        (None, Some(_)) => writeln!(
            out,
            "\nnothing is saved, because {origin} has more than an input and an answer"
        ),
        (None, None) => Ok(()),
    }
}
