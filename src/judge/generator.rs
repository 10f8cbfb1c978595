//! Runs a problem's generator.

use super::setup::place_files;
use super::verdict::failure;
use crate::files::NamedBlob;
use crate::model::{Fault, Limits, last_lines};
use crate::problem::{JuryProgram, JuryRole, ProblemSpec};
use crate::program::{Builder, Program, build_jury_program};
use crate::sandbox::{HelperLease, OutputExcerpt, Runner, Stderr, no_input};
use std::io::Write;

pub struct Generator<'a> {
    runner: Runner<'a>,
    program: Program,
}

impl<'a> Generator<'a> {
    pub fn new(
        builder: Builder<'a>,
        tool: &JuryProgram,
        spec: &ProblemSpec,
    ) -> Result<Self, Fault> {
        Ok(Self {
            runner: builder.runner,
            program: build_jury_program(builder, JuryRole::Generator, tool, spec)?,
        })
    }

    pub fn generate(&self, arguments: &[String]) -> Result<Vec<u8>, Fault> {
        let mut input = Vec::new();
        run_generator(self.runner, &self.program, arguments, &[], &mut input)?;
        Ok(input)
    }
}

fn failed(arguments: &[String], why: &str) -> Fault {
    let arguments = arguments.join(" ");
    Fault::Problem(format!("the generator failed on `{arguments}`: {why}"))
}

/// It finds `files` in its work folder. What it writes there lasts as long as the lease.
pub fn run_generator<'a>(
    runner: Runner<'a>,
    program: &Program,
    arguments: &[String],
    files: &[NamedBlob],
    stdout: &mut dyn Write,
) -> Result<HelperLease<'a>, Fault> {
    let mut lease = runner.lease(program.isolation)?;
    place_files(files, lease.work_folder())?;
    let mut job = program.job(&Limits::JURY, arguments, lease.work_folder());
    lease.allow_for_contents(&mut job);
    let (mut stderr, nothing) = (OutputExcerpt::default(), no_input()?);
    let run = || lease.run(&job, &nothing, stdout, Stderr::Keep(&mut stderr));
    let execution = runner.shared(run)?;
    let stderr = program.in_own_terms(&stderr.text());
    let Some(ruling) = failure(&execution, &Limits::JURY, program.allowance, &stderr) else {
        return Ok(lease);
    };
    let lines = [ruling.message].into_iter().chain(last_lines(&stderr));
    Err(failed(arguments, &lines.collect::<Vec<_>>().join("\n")))
}
