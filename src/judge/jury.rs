//! Runs a generator, a validator or a grader. Unlike checkers and interactors, these jury programs
//! run separately from any run of a contestant's program.

use super::output::ProgramOutput;
use super::setup::place_files;
use super::verdict::{describe_exit, exceeded_limit, failure};
use crate::files::NamedBlob;
use crate::model::{Fault, Limits, last_lines};
use crate::problem::Validator;
use crate::program::Program;
use crate::sandbox::{
    Execution, HelperLease, OutputExcerpt, ProcessExit, SandboxRunner, StderrDestination, no_input,
};
use std::fs::File;
use std::io::Seek;

/// A validator may reject an input by raising an exception, but these exceptions mean that the
/// validator itself is broken.
const BROKEN_VALIDATOR: [&str; 3] = ["ModuleNotFoundError", "ImportError", "NameError"];

/// A jury program, with the limits, arguments and files for one run.
pub struct JuryProgramCall<'a> {
    pub program: &'a Program,
    pub limits: &'a Limits,
    pub arguments: &'a [String],
    /// The files that the program finds in its work directory.
    pub files: &'a [NamedBlob],
}

/// A finished run of a jury program.
pub struct JuryProgramRun<'a> {
    execution: Execution,
    pub stdout: ProgramOutput,
    pub stderr: String,
    /// Says why the program failed, if it exceeded a limit or did not exit with 0.
    pub failure: Option<String>,
    /// The files in the work directory exist until this is dropped.
    pub lease: HelperLease<'a>,
}

impl JuryProgramCall<'_> {
    /// Runs the program, and tries again after a machine fault.
    pub fn run<'r>(
        &self,
        runner: SandboxRunner<'r>,
        stdin: &File,
    ) -> Result<JuryProgramRun<'r>, Fault> {
        runner.retry_transient(
            || self.run_once(runner, stdin),
            |run| run.as_ref().err()?.fault_source(),
        )
    }

    fn run_once<'r>(
        &self,
        runner: SandboxRunner<'r>,
        mut stdin: &File,
    ) -> Result<JuryProgramRun<'r>, Fault> {
        let Self {
            program, limits, ..
        } = *self;
        let mut lease = runner.lease(program.isolation)?;
        place_files(self.files, lease.work_folder())?;
        let mut job = program.job(limits, self.arguments, lease.work_folder());
        lease.exclude_contents_from_disk_limit(&mut job);
        stdin.rewind()?;
        let mut stdout = ProgramOutput::new(None, runner.sandbox.scratch())?;
        let mut stderr = OutputExcerpt::default();
        let run = || {
            lease.run(
                &job,
                stdin,
                &mut stdout,
                StderrDestination::Keep(&mut stderr),
            )
        };
        let execution = runner
            .shared(run)
            .map_err(|error| Fault::from(error).in_jury_program())?;
        if let Some(killing) = execution.external_kill() {
            return Err(Fault::Machine(killing.to_string()));
        }
        let stderr = program.with_original_names(&stderr.text());
        let failure = failure(&execution, limits, program.allowance, &stderr);
        let failure = failure.map(|judgement| judgement.message);
        Ok(JuryProgramRun {
            execution,
            stdout,
            stderr,
            failure,
            lease,
        })
    }

    /// Returns the fault for a run that went wrong, with the end of its standard error.
    pub fn fault(&self, role: &str, run: &JuryProgramRun, reason: &str) -> Fault {
        let arguments = self.arguments.join(" ");
        let stderr = last_lines(&run.stderr).unwrap_or_default();
        let message = format!("the {role} failed on `{arguments}`: {reason}\n{stderr}");
        Fault::Problem(message.trim_end().into())
    }
}

/// Runs a generator. Any failure is the problem's fault.
pub fn run_generator<'r>(
    runner: SandboxRunner<'r>,
    program: &Program,
    arguments: &[String],
    files: &[NamedBlob],
) -> Result<JuryProgramRun<'r>, Fault> {
    let call = JuryProgramCall {
        program,
        limits: &Limits::JURY,
        arguments,
        files,
    };
    let run = call.run(runner, &no_input()?)?;
    match &run.failure {
        Some(reason) => Err(call.fault("generator", &run, reason)),
        None => Ok(run),
    }
}

/// Runs a validator on `input`. Returns its reason if it rejects the input.
pub fn run_validator(
    runner: SandboxRunner,
    (validator, program): &(Validator, Program),
    input: &File,
    arguments: &[String],
    files: &[NamedBlob],
) -> Result<Option<String>, Fault> {
    let name = &validator.name;
    let call = JuryProgramCall {
        program,
        limits: &Limits::JURY,
        arguments,
        files,
    };
    let run = call.run(runner, input)?;
    if let Some(limit) = exceeded_limit(&run.execution, call.limits, program.allowance) {
        let message = format!("the validator {name} was stopped: {}", limit.message);
        return Err(Fault::Problem(message));
    }
    let exit = run.execution.exit;
    if matches!(exit, ProcessExit::Code(code) if validator.valid_exit_codes.contains(&code)) {
        return Ok(None);
    }
    let printed = program.with_original_names(&run.stdout.excerpt()) + &run.stderr;
    let reason = last_lines(&printed).unwrap_or_else(|| describe_exit(exit));
    let is_broken = |line: &str| BROKEN_VALIDATOR.iter().any(|error| line.starts_with(error));
    if printed.lines().any(is_broken) {
        let message = format!("the validator {name} is broken: {reason}");
        return Err(Fault::Problem(message));
    }
    let command = [std::slice::from_ref(name), arguments].concat().join(" ");
    Ok(Some(format!("{command}: {reason}")))
}
