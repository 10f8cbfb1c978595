//! Runs the problem's checkers on an output.

use super::protocol::{self, ANSWER, FEEDBACK, INPUT, OUTPUT, Said};
use super::verdict::Ruling;
use super::{Judge, Output, Referee, Result, schedule};
use crate::model::{Verdict, clip};
use crate::problem::{Case, Protocol};
use crate::sandbox::{Excerpt, Job, Lease, Stderr, no_input};
use std::fs::{self, File};
use std::io::Read;

impl Judge<'_> {
    /// The referee gets copies of the case's files in its work folder, and sees nothing else.
    pub(super) fn set_up_referee(
        &self,
        referee: &Referee,
        case: &Case,
        output: Option<&Output>,
    ) -> Result<(Lease<'_>, Job)> {
        let lease = self.sandbox.lease(referee.program.isolation)?;
        let work = lease.work_folder();
        fs::create_dir(work.join(FEEDBACK))?;
        self.copy_case_file(&case.input, &mut File::create(work.join(INPUT))?)?;
        let mut answer = File::create(work.join(ANSWER))?;
        if case.answer.symlink_metadata().is_ok() {
            self.copy_case_file(&case.answer, &mut answer)?;
        }
        if let Some(output) = output {
            output.write_to(&mut File::create(work.join(OUTPUT))?)?;
        }
        let arguments = protocol::arguments(referee.protocol, &case.settings.checker_args);
        let mut job = referee
            .program
            .job(&self.problem.checker_limits, &arguments, work);
        lease.allow_for_contents(&mut job);
        Ok((lease, job))
    }

    fn ask(&self, checker: &Referee, case: &Case, output: &Output) -> Result<Ruling> {
        let (mut lease, job) = self.set_up_referee(checker, case, Some(output))?;
        let work = lease.work_folder().to_owned();
        let stdin = match checker.protocol {
            Protocol::Kattis => File::open(work.join(OUTPUT))?,
            _ => no_input()?,
        };
        let (mut stdout, mut stderr) = (Excerpt::default(), Excerpt::default());
        let execution = schedule::alongside_others(|| {
            lease.run(&job, &stdin, &mut stdout, Stderr::Keep(&mut stderr))
        })?;
        let said = Said {
            role: "checker",
            execution: &execution,
            stdout: &stdout.text(),
            stderr: &stderr.text(),
            work: &work,
        };
        Ok(protocol::ruling(
            checker,
            &said,
            &self.problem.checker_limits,
            case.full_score,
        ))
    }

    /// The first rejection, or else the last word.
    pub(super) fn check(&self, case: &Case, output: &Output) -> Result<Ruling> {
        let mut ruling = Ruling::new(Verdict::Accepted, "");
        for checker in &self.checkers {
            ruling = self.ask(checker, case, output)?;
            if ruling.verdict.is_failure() {
                let mut start = Vec::new();
                output.open()?.take(2048).read_to_end(&mut start)?;
                let lines: Vec<String> = String::from_utf8_lossy(&start)
                    .lines()
                    .take(10)
                    .map(|l| clip(l, 200))
                    .collect();
                ruling.detail.output = Some(lines.join("\n")).filter(|text| !text.is_empty());
                break;
            }
        }
        Ok(ruling)
    }
}
