//! Runs a problem's generator.

use super::verdict::failure;
use crate::model::{Fault, Limits, last_lines};
use crate::problem::{Spec, Tool};
use crate::program::{Builder, BuiltTool};
use crate::sandbox::{Excerpt, Runner, Stderr, no_input};

pub struct Generator<'a> {
    runner: Runner<'a>,
    built: BuiltTool,
}

impl<'a> Generator<'a> {
    pub fn new(builder: Builder<'a>, tool: &Tool, spec: &Spec) -> Result<Self, Fault> {
        Ok(Self {
            runner: builder.runner,
            built: BuiltTool::new(builder, "generator", tool, spec)?,
        })
    }

    pub fn generate(&self, arguments: &[String]) -> Result<Vec<u8>, Fault> {
        let failed = |why: String| {
            let arguments = arguments.join(" ");
            Fault::Problem(format!("the generator failed on `{arguments}`: {why}"))
        };
        let program = match &self.built {
            BuiltTool::Program(program) => program,
            BuiltTool::Builtin(builtin) => {
                return Ok(builtin.generate(arguments).map_err(failed)?.into_bytes());
            }
        };
        let mut lease = self.runner.lease(program.isolation)?;
        let job = program.job(&Limits::JURY, arguments, lease.work_folder());
        let (mut input, mut stderr, nothing) = (Vec::new(), Excerpt::default(), no_input()?);
        let run = || lease.run(&job, &nothing, &mut input, Stderr::Keep(&mut stderr));
        let execution = self.runner.shared(run)?;
        let stderr = program.in_own_terms(&stderr.text());
        let Some(ruling) = failure(&execution, &Limits::JURY, program.allowance, &stderr) else {
            return Ok(input);
        };
        let lines = [ruling.message].into_iter().chain(last_lines(&stderr));
        Err(failed(lines.collect::<Vec<_>>().join("\n")))
    }
}
