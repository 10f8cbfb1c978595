//! Runs the judged program on one input, and keeps its output.

use super::output::{Answer, Output};
use super::run::Run;
use super::setup::{Setup, input_of, unreadable};
use super::verdict::Ruling;
use crate::model::{Fault, Verdict, last_lines};
use crate::sandbox::{OutputExcerpt, Stderr, no_input, read_result};
use std::io::{self, Write};

pub struct Executed<'a> {
    pub run: Run<'a>,
    pub output: Output,
    /// For each file in the case's `writes`, what the program left under that name.
    pub written: Vec<Option<Output>>,
    /// The name of the problem's output file, if the program did not create it.
    lost_file: Option<String>,
}

impl Executed<'_> {
    pub fn failure(&self) -> Option<Ruling> {
        let lost = || {
            let what = format!("the program left no file {}", self.lost_file.as_ref()?);
            Some(Ruling::new(Verdict::WrongAnswer, what))
        };
        let mut failure = self.run.failure().or_else(lost)?;
        failure.detail.output = last_lines(&self.output.excerpt());
        Some(failure)
    }
}

pub fn execute<'a>(setup: &Setup<'a>, answer: Option<&Answer>) -> Result<Executed<'a>, Fault> {
    let is_doubtful = |executed: &Executed| executed.run.is_doubtful();
    setup
        .runner
        .retry_alone(|| once(setup, answer), is_doubtful)
}

fn once<'a>(setup: &Setup<'a>, answer: Option<&Answer>) -> Result<Executed<'a>, Fault> {
    let Setup { case, program, .. } = *setup;
    let stdin = match setup.spec.io.input {
        Some(_) => no_input()?,
        None => input_of(case, &setup.spec.io)?,
    };
    let output = Output::new(answer, setup.runner.sandbox.scratch());
    let mut output = output.map_err(|error| unreadable(case.answer(), error))?;
    let (mut lease, job) = setup.lease()?;
    let [mut stderr, mut aside, mut whole] = [case.shown; 3].map(OutputExcerpt::keeping);
    let stdout: &mut dyn Write = match job.output_file {
        Some(_) => &mut aside,
        None => &mut output,
    };
    let execution = lease
        .run(&job, &stdin, stdout, Stderr::Keep(&mut stderr))
        .map_err(|error| Fault::from(error).reworded(|what| program.in_own_terms(&what)))?;
    let mut lost_file = None;
    if let (Some(name), true) = (job.output_file, execution.stop.is_none()) {
        match read_result(&lease.work_folder().join(&name)) {
            Ok(mut file) => drop(io::copy(&mut file, &mut output)?),
            Err(_) => lost_file = Some(name),
        }
    }
    let mut written = Vec::new();
    for wanted in &case.expectation.writes {
        let path = lease.work_folder().join(&wanted.name);
        let file = execution
            .stop
            .is_none()
            .then(|| Output::of_file(&path, setup.runner.sandbox.scratch()));
        written.push(file.transpose()?.flatten());
    }
    if case.shown.is_some() {
        output.write_to(&mut whole)?;
    }
    let run = Run {
        shown: case.shown.map(|_| match setup.spec.io.output {
            Some(_) => (aside.text(), Some(whole.text())),
            None => (whole.text(), None),
        }),
        program,
        case,
        limits: setup.limits,
        execution,
        stderr: program.in_own_terms(&stderr.text()),
    };
    Ok(Executed {
        run,
        output,
        written,
        lost_file,
    })
}
