//! Runs the judged program on one input, and keeps its output.

use super::call::{CallArguments, FinishedFunctionCall};
use super::cause::{OutputWrittenElsewhere, of_missing_file};
use super::output::{AnswerFile, ProgramOutput};
use super::run::ProgramRun;
use super::setup::{RunSetup, input_of, unreadable};
use super::verdict::Judgement;
use crate::files::Blob;
use crate::model::{Fault, Verdict, last_lines};
use crate::sandbox::{OutputExcerpt, StderrDestination, no_input, open_result_file};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

pub struct RunWithOutput<'a> {
    pub run: ProgramRun<'a>,
    pub output: ProgramOutput,
    /// The content of each file that is listed in the case's `writes` setting, or `None` if the
    /// program did not create that file.
    pub written: Vec<Option<ProgramOutput>>,
    /// The name of the problem's output file, if the program did not create it.
    missing_file: Option<String>,
    /// What the program wrote elsewhere. It is read only if a file that it must write is missing.
    other_outputs: OutputWrittenElsewhere,
}

impl RunWithOutput<'_> {
    pub fn failure(&self) -> Option<Judgement> {
        let lost = || Some(self.lacks_file(self.missing_file.as_ref()?, self.run.case.answer()));
        let mut failure = self.run.failure().or_else(lost)?;
        failure.detail.output = last_lines(&self.output.excerpt());
        Some(failure)
    }

    /// Returns the failure for the missing file `name`, whose content should be `wanted`.
    pub fn lacks_file(&self, name: &str, wanted: &Blob) -> Judgement {
        let message = format!("the program left no file {name}");
        Judgement {
            cause: of_missing_file(name, wanted, &self.other_outputs, &self.run.stderr),
            ..Judgement::new(Verdict::WrongAnswer, message)
        }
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
    let wanted_files = case.expectation.writes.iter().map(|file| &file.name);
    let mut known_files =
        BTreeSet::from_iter(wanted_files.chain(&setup.spec.io.output).map(PathBuf::from));
    if !known_files.is_empty() {
        known_files.extend(OutputWrittenElsewhere::list_files(lease.work_folder()));
    }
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
    let mut other_outputs = OutputWrittenElsewhere::default();
    if execution.stop.is_none() && (missing_file.is_some() || written.iter().any(Option::is_none)) {
        let stdout = if has_output_file {
            aside.text()
        } else {
            output.excerpt()
        };
        other_outputs = OutputWrittenElsewhere::read(stdout, lease.work_folder(), &known_files);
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
        other_outputs,
    })
}
