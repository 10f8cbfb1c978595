//! A problem's generators and input validators, built and ready to run.

use super::instance::Engine;
use crate::judge::{input_of, run_generator, run_validator};
use crate::model::Fault;
use crate::problem::{Case, Generator, JuryRole, Problem, Validator};
use crate::program::{Program, build_jury_program};
use std::fs::File;

pub struct InputGenerator<'a> {
    engine: &'a Engine,
    program: Program,
}

impl<'a> InputGenerator<'a> {
    pub fn build(
        engine: &'a Engine,
        generator: &Generator,
        problem: &Problem,
    ) -> Result<Self, Fault> {
        let role = JuryRole::Generator;
        let program =
            build_jury_program(engine.builder(), role, &generator.program, &problem.spec)?;
        Ok(Self { engine, program })
    }

    /// Returns the input that the generator prints when it is given `arguments`.
    pub fn generate(&self, arguments: &[String]) -> Result<Vec<u8>, Fault> {
        let run = run_generator(self.engine.runner(), &self.program, arguments, &[])?;
        Ok(run.stdout.to_bytes()?)
    }
}

pub struct InputValidators<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    built: Vec<(Validator, Program)>,
}

impl<'a> InputValidators<'a> {
    pub fn build(engine: &'a Engine, problem: &'a Problem) -> Result<Self, Fault> {
        let mut built = Vec::new();
        for validator in &problem.tools.validators {
            let (builder, role) = (engine.builder(), JuryRole::Validator);
            let program = build_jury_program(builder, role, &validator.program, &problem.spec)?;
            built.push((validator.clone(), program));
        }
        Ok(Self {
            engine,
            problem,
            built,
        })
    }

    /// Returns the reason of the first validator that rejects the case's input, if any does.
    pub fn rejection(&self, case: &Case) -> Result<Option<String>, Fault> {
        self.rejection_of(&input_of(case, &self.problem.spec.io)?, case)
    }

    /// Like `rejection`, but validates `input` in place of the case's own.
    pub fn rejection_of(&self, input: &File, case: &Case) -> Result<Option<String>, Fault> {
        let (runner, files) = (self.engine.runner(), &case.invocation.files);
        for validator in &self.built {
            for arguments in case.validator_runs(&validator.0.name) {
                if let Some(reason) = run_validator(runner, validator, input, &arguments, files)? {
                    return Ok(Some(reason));
                }
            }
        }
        Ok(None)
    }
}
