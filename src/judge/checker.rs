//! Runs the problem's checkers on an output.

use super::feedback_dir::FEEDBACK;
use super::output::ProgramOutput;
use super::protocol::{self, ANSWER, CheckerRun, INPUT, OUTPUT};
use super::setup::{RunSetup, copy_case_file};
use super::verdict::Judgement;
use crate::model::{Fault, Verdict};
use crate::problem::CheckerProtocol;
use crate::program::Program;
use crate::sandbox::{
    Execution, HelperLease, OutputExcerpt, SandboxJob, StderrDestination, no_input,
};
use std::fs::{self, File};
use std::path::Path;

/// A checker or an interactor, ready to run.
#[derive(Clone)]
pub struct BuiltChecker {
    pub program: Program,
    pub protocol: CheckerProtocol,
}

impl BuiltChecker {
    /// Prepares a run of the checker. The case's files are copied into the checker's work
    /// directory, and the checker can read no other file of the problem.
    pub fn lease<'a>(&self, setup: &RunSetup<'a>) -> Result<(HelperLease<'a>, SandboxJob), Fault> {
        let RunSetup { case, spec, .. } = *setup;
        let lease = setup.runner.lease(self.program.isolation)?;
        let work = lease.work_folder();
        fs::create_dir(work.join(FEEDBACK))?;
        if let Some(feedback) = setup.feedback {
            feedback.restore(work)?;
        }
        copy_case_file(case.input(), &spec.io, &mut File::create(work.join(INPUT))?)?;
        let mut answer = File::create(work.join(ANSWER))?;
        if case.answer().exists() {
            copy_case_file(case.answer(), &spec.io, &mut answer)?;
        }
        let arguments = protocol::arguments(self.protocol, &case.expectation.checker_args);
        let job = self.program.job(&spec.checker_limits, &arguments, work);
        Ok((lease, job))
    }

    /// Reads the checker's decision from its exit code, its output and the files that it left.
    pub fn judgement(
        &self,
        role: &str,
        setup: &RunSetup,
        execution: &Execution,
        [stdout, stderr]: [&OutputExcerpt; 2],
        work: &Path,
    ) -> Judgement {
        let scratch = setup.runner.sandbox.scratch();
        if let Some(Err(error)) = setup.feedback.map(|feedback| feedback.save(work, scratch)) {
            return Fault::from(error).into();
        }
        if let Some(killing) = execution.external_kill() {
            return Fault::Machine(killing.to_string()).into();
        }
        protocol::judgement(&CheckerRun {
            role,
            protocol: self.protocol,
            limits: &setup.spec.checker_limits,
            allowance: self.program.allowance,
            full_score: setup.case.expectation.full_score,
            score_use: setup.case.expectation.score_use,
            has_passes: setup.spec.max_passes > 1,
            execution,
            stdout: &stdout.text(),
            stderr: &stderr.text(),
            in_own_terms: &|text| self.program.with_original_names(text),
            work,
        })
    }

    fn check(&self, setup: &RunSetup, output: &ProgramOutput) -> Result<Judgement, Fault> {
        let (mut lease, mut job) = self.lease(setup)?;
        let work = lease.work_folder().to_owned();
        output.write_to(&mut File::create(work.join(OUTPUT))?)?;
        lease.exclude_contents_from_disk_limit(&mut job);
        let stdin = match self.protocol {
            CheckerProtocol::Kattis => File::open(work.join(OUTPUT))?,
            _ => no_input()?,
        };
        let (mut stdout, mut stderr) = (OutputExcerpt::default(), OutputExcerpt::default());
        let run = || {
            lease.run(
                &job,
                &stdin,
                &mut stdout,
                StderrDestination::Keep(&mut stderr),
            )
        };
        let execution = setup.runner.shared(run);
        let execution = execution.map_err(|error| Fault::from(error).in_jury_program())?;
        Ok(self.judgement("checker", setup, &execution, [&stdout, &stderr], &work))
    }
}

/// Runs the checkers in order. Returns the first rejection, or else the last checker's decision.
pub fn check(
    setup: &RunSetup,
    checkers: &[BuiltChecker],
    output: &ProgramOutput,
) -> Result<Judgement, Fault> {
    let mut judgement = Judgement::new(Verdict::Accepted, "");
    for checker in checkers {
        judgement = checker.check(setup, output)?;
        if judgement.verdict.is_failure() {
            judgement.detail.output = output.start();
            break;
        }
    }
    Ok(judgement)
}
