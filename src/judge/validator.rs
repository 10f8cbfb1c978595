//! Runs a problem's input validators.

use super::setup::place_files;
use super::verdict::{describe_exit, passed_limit};
use crate::model::{Fault, Limits, last_lines};
use crate::problem::{Case, JuryRole, Problem, Validator};
use crate::program::{Builder, Program, build_jury_program};
use crate::sandbox::{OutputExcerpt, ProcessExit, Runner, Stderr};
use std::fs::File;
use std::io::Seek;

/// Validators refuse by raising exceptions too, but these are never about the input.
const BROKEN: [&str; 3] = ["ModuleNotFoundError", "ImportError", "NameError"];

pub struct Validators<'a> {
    runner: Runner<'a>,
    all: Vec<(&'a Validator, Program)>,
}

impl<'a> Validators<'a> {
    pub fn new(builder: Builder<'a>, problem: &'a Problem) -> Result<Self, Fault> {
        let build = |validator: &'a Validator| {
            let built =
                build_jury_program(builder, JuryRole::Validator, &validator.tool, &problem.spec);
            built.map(|built| (validator, built))
        };
        let all = problem.tools.validators.iter().map(build);
        Ok(Self {
            runner: builder.runner,
            all: all.collect::<Result<_, _>>()?,
        })
    }

    /// Why the input is not valid, if it is not.
    pub fn objection(&self, mut input: &File, case: &Case) -> Result<Option<String>, Fault> {
        for (validator, program) in &self.all {
            input.rewind()?;
            let objection = self.run(validator, program, input, case)?;
            if objection.is_some() {
                return Ok(objection);
            }
        }
        Ok(None)
    }

    fn run(
        &self,
        validator: &Validator,
        program: &Program,
        input: &File,
        case: &Case,
    ) -> Result<Option<String>, Fault> {
        let name = &validator.name;
        let mut lease = self.runner.lease(program.isolation)?;
        let (arguments, work) = (case.args_for_validator(name), lease.work_folder());
        place_files(&case.invocation.files, work)?;
        let mut job = program.job(&Limits::JURY, &arguments, work);
        lease.allow_for_contents(&mut job);
        let mut printed = OutputExcerpt::default();
        let run = || lease.run(&job, input, &mut printed, Stderr::Merge);
        let execution = self.runner.shared(run)?;
        if let Some(limit) = passed_limit(&execution, &Limits::JURY, program.allowance) {
            let what = format!("the validator {name} was stopped: {}", limit.message);
            return Err(Fault::Problem(what));
        }
        if matches!(execution.exit, ProcessExit::Code(code) if validator.accepts.contains(&code)) {
            return Ok(None);
        }
        let printed = program.in_own_terms(&printed.text());
        let reason = last_lines(&printed).unwrap_or_else(|| describe_exit(execution.exit));
        let is_broken = |line: &str| BROKEN.iter().any(|error| line.starts_with(error));
        if printed.lines().any(is_broken) {
            let what = format!("the validator {name} is broken: {reason}");
            return Err(Fault::Problem(what));
        }
        Ok(Some(format!("{name}: {reason}")))
    }
}
