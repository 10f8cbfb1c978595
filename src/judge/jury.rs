//! Runs a problem's validators and its generator.

use super::attempt::last_lines;
use super::verdict::{describe_exit, failure, passed_limit};
use super::{Result, Trouble, schedule};
use crate::files::copy_tree;
use crate::model::Limits;
use crate::problem::{CaseSettings, Problem, Tool, Validator};
use crate::program::{Builder, Program, Role};
use crate::reference::Builtin;
use crate::sandbox::{Excerpt, Exit, Sandbox, Stderr, no_input};
use std::fs::File;
use std::io::{Read, Seek};

enum Runnable {
    Builtin(Builtin),
    Program(Program),
}

impl Runnable {
    fn build(what: &str, tool: &Tool, builder: &Builder, problem: &Problem) -> Result<Self> {
        Ok(match tool {
            Tool::Builtin(builtin) => Self::Builtin(*builtin),
            Tool::Source(source) => {
                Self::Program(builder.build_own(what, source, problem, Role::Jury)?.0)
            }
        })
    }
}

pub struct Validators<'a> {
    sandbox: &'a Sandbox,
    all: Vec<(&'a Validator, Runnable)>,
}

impl<'a> Validators<'a> {
    pub fn new(builder: &'a Builder, problem: &'a Problem) -> Result<Self> {
        let build =
            |v: &'a Validator| Ok((v, Runnable::build("validator", &v.tool, builder, problem)?));
        Ok(Self {
            sandbox: &builder.sandbox,
            all: problem
                .validators
                .iter()
                .map(build)
                .collect::<Result<_>>()?,
        })
    }

    /// Why the input is not valid, if it is not.
    pub fn objection(&self, mut input: &File, settings: &CaseSettings) -> Result<Option<String>> {
        for (validator, runnable) in &self.all {
            input.rewind()?;
            let objection = match runnable {
                Runnable::Program(program) => self.ask(validator, program, input, settings)?,
                Runnable::Builtin(builtin) => {
                    let mut bytes = Vec::new();
                    input.take(Limits::JURY.output.0).read_to_end(&mut bytes)?;
                    builtin
                        .validate(&bytes)
                        .err()
                        .map(|error| error.to_string())
                }
            };
            if objection.is_some() {
                return Ok(objection);
            }
        }
        Ok(None)
    }

    fn ask(
        &self,
        validator: &Validator,
        program: &Program,
        input: &File,
        settings: &CaseSettings,
    ) -> Result<Option<String>> {
        let name = &validator.name;
        let arguments = settings
            .validator_args
            .get(name)
            .or(settings.validator_args.get(""));
        let mut lease = self.sandbox.lease(program.isolation)?;
        if let Some(files) = &settings.files {
            copy_tree(files, lease.work_folder())?;
        }
        let mut job = program.job(
            &Limits::JURY,
            arguments.map_or(&[], |words| words),
            lease.work_folder(),
        );
        lease.allow_for_contents(&mut job);
        let mut said = Excerpt::default();
        let execution =
            schedule::alongside_others(|| lease.run(&job, input, &mut said, Stderr::Merge))?;
        if let Some(limit) = passed_limit(&execution, &Limits::JURY, program.allowance) {
            return Err(Trouble::Failed(format!(
                "the validator {name} was stopped: {}",
                limit.message
            )));
        }
        if matches!(execution.exit, Exit::Code(code) if validator.accepts.contains(&code)) {
            return Ok(None);
        }
        let said = program.in_own_terms(&said.text());
        let reason = last_lines(&said).unwrap_or_else(|| describe_exit(execution.exit));
        // Validators refuse by raising exceptions too, but these are never about the input.
        let is_broken = |line: &str| {
            ["ModuleNotFoundError", "ImportError", "NameError"]
                .iter()
                .any(|e| line.starts_with(e))
        };
        if said.lines().any(is_broken) {
            return Err(Trouble::Failed(format!(
                "the validator {name} is broken: {reason}"
            )));
        }
        Ok(Some(format!("{name}: {reason}")))
    }
}

pub struct Generator<'a> {
    sandbox: &'a Sandbox,
    runnable: Runnable,
}

impl<'a> Generator<'a> {
    pub fn new(builder: &'a Builder, problem: &Problem, tool: &Tool) -> Result<Self> {
        Ok(Self {
            sandbox: &builder.sandbox,
            runnable: Runnable::build("generator", tool, builder, problem)?,
        })
    }

    pub fn generate(&self, arguments: &[String]) -> Result<Vec<u8>> {
        let failed = |why: String| {
            Trouble::Failed(format!(
                "the generator failed on `{}`: {why}",
                arguments.join(" ")
            ))
        };
        let program = match &self.runnable {
            Runnable::Builtin(builtin) => {
                return builtin
                    .generate(arguments)
                    .map(String::into_bytes)
                    .map_err(failed);
            }
            Runnable::Program(program) => program,
        };
        let mut lease = self.sandbox.lease(program.isolation)?;
        let job = program.job(&Limits::JURY, arguments, lease.work_folder());
        let (mut input, mut stderr) = (Vec::new(), Excerpt::default());
        let nothing = no_input()?;
        let execution = schedule::alongside_others(|| {
            lease.run(&job, &nothing, &mut input, Stderr::Keep(&mut stderr))
        })?;
        let stderr = program.in_own_terms(&stderr.text());
        match failure(&execution, &Limits::JURY, program.allowance, &stderr) {
            None => Ok(input),
            Some(ruling) => Err(failed(
                [ruling.message]
                    .into_iter()
                    .chain(last_lines(&stderr))
                    .collect::<Vec<_>>()
                    .join("\n"),
            )),
        }
    }
}
