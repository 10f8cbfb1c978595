//! A problem's generator and input validators, built and ready to run.

use super::instance::Engine;
use crate::judge::{input_of, run_generator, run_validator};
use crate::model::Fault;
use crate::problem::{Case, JuryProgram, JuryRole, Problem, Validator};
use crate::program::{Program, build_jury_program};

pub struct InputGenerator<'a> {
    engine: &'a Engine,
    program: Program,
}

impl<'a> InputGenerator<'a> {
    pub fn build(
        engine: &'a Engine,
        generator: &JuryProgram,
        problem: &Problem,
    ) -> Result<Self, Fault> {
        let role = JuryRole::Generator;
        let program = build_jury_program(engine.builder(), role, generator, &problem.spec)?;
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
        let input = input_of(case, &self.problem.spec.io)?;
        let run = |validator| run_validator(self.engine.runner(), validator, &input, case);
        self.built
            .iter()
            .find_map(|v| run(v).transpose())
            .transpose()
    }
}
