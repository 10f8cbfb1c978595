//! Runs the judged program on one input, and keeps its output.

use super::call::{CallArguments, FinishedFunctionCall};
use super::output::{AnswerFile, ProgramOutput};
use super::run::ProgramRun;
use super::setup::{RunSetup, input_of, unreadable};
use super::verdict::Judgement;
use crate::model::{Fault, Verdict, last_lines};
use crate::sandbox::{OutputExcerpt, StderrDestination, no_input, open_result_file};
use std::io::{self, Write};

pub struct RunWithOutput<'a> {
    pub run: ProgramRun<'a>,
    pub output: ProgramOutput,
    /// The content of each file that is listed in the case's `writes` setting, or `None` if the
    /// program did not create that file.
    pub written: Vec<Option<ProgramOutput>>,
    /// The name of the problem's output file, if the program did not create it.
    missing_file: Option<String>,
}

impl RunWithOutput<'_> {
    pub fn failure(&self) -> Option<Judgement> {
        let lost = || {
            let what = format!("the program left no file {}", self.missing_file.as_ref()?);
            Some(Judgement::new(Verdict::WrongAnswer, what))
        };
        let mut failure = self.run.failure().or_else(lost)?;
        failure.detail.output = last_lines(&self.output.excerpt());
        Some(failure)
    }
}

pub fn execute<'a>(
    setup: &RunSetup<'a>,
    answer: Option<&AnswerFile>,
) -> Result<RunWithOutput<'a>, Fault> {
    let is_doubtful = |executed: &RunWithOutput| executed.run.is_unreliable();
    setup
        .runner
        .retry_alone(|| once(setup, answer), is_doubtful)
}

fn once<'a>(setup: &RunSetup<'a>, answer: Option<&AnswerFile>) -> Result<RunWithOutput<'a>, Fault> {
    let RunSetup { case, program, .. } = *setup;
    let function = setup.spec.rules.call.as_deref();
    let arguments = function.map(|function| CallArguments::read(function, case));
    let arguments = arguments.transpose()?;
    let stdin = match (&arguments, &setup.spec.io.input) {
        (Some(arguments), _) => arguments.as_driver_input()?,
        (_, Some(_)) => no_input()?,
        _ => input_of(case, &setup.spec.io)?,
    };
    let output = ProgramOutput::new(answer, setup.runner.sandbox.scratch());
    let mut output = output.map_err(|error| unreadable(case.answer(), error))?;
    let (mut lease, job) = setup.lease()?;
    let [mut stderr, mut aside, mut whole] =
        [case.capture_limit; 3].map(OutputExcerpt::with_capacity);
    let stdout: &mut dyn Write = match job.output_file {
        Some(_) => &mut aside,
        None => &mut output,
    };
    let execution = lease
        .run(&job, &stdin, stdout, StderrDestination::Keep(&mut stderr))
        .map_err(|error| Fault::from(error).reworded(|what| program.with_original_names(&what)))?;
    let (mut missing_file, mut call) = (None, None);
    let has_output_file = job.output_file.is_some();
    if let (Some(name), Some(arguments)) = (&job.output_file, arguments) {
        let finished =
            FinishedFunctionCall::read(arguments, &lease.work_folder().join(name), aside.text())?;
        if let Some(value) = finished.value() {
            writeln!(output, "{value}")?;
        }
        call = Some(finished);
    } else if let (Some(name), true) = (job.output_file, execution.stop.is_none()) {
        match open_result_file(&lease.work_folder().join(&name)) {
            Ok(mut file) => drop(io::copy(&mut file, &mut output)?),
            Err(_) => missing_file = Some(name),
        }
    }
    let mut written = Vec::new();
    for wanted in &case.expectation.writes {
        let path = lease.work_folder().join(&wanted.name);
        let file = execution
            .stop
            .is_none()
            .then(|| ProgramOutput::of_file(&path, setup.runner.sandbox.scratch()));
        written.push(file.transpose()?.flatten());
    }
    if case.capture_limit.is_some() {
        output.write_to(&mut whole)?;
    }
    let run = ProgramRun {
        captured: case.capture_limit.map(|_| match has_output_file {
            true => (aside.text(), Some(whole.text())),
            false => (whole.text(), None),
        }),
        call,
        program,
        case,
        limits: setup.limits,
        execution,
        stderr: program.with_original_names(&stderr.text()),
    };
    Ok(RunWithOutput {
        run,
        output,
        written,
        missing_file,
    })
}
