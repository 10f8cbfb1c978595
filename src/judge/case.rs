//! Judges one program on one case. Every command goes through [`Judge`].

use super::cause::despite_output;
use super::checker::{BuiltChecker, check};
use super::comparison::{
    compare_selectively, compare_with, note_output, note_wrong_stream, sought,
};
use super::demands;
use super::execute::{Executed, execute};
use super::grader::run_grader;
use super::handover::Handover;
use super::interaction::interact;
use super::output::{Answer, Output};
use super::passes::judge_passes;
use super::protocol::OUTPUT;
use super::result::case_result;
use super::score::{Grade, Scored, score};
use super::setup::Setup;
use super::verdict::Ruling;
use crate::files::{Digest, Stamp};
use crate::model::{Bytes, CaseResult, Cause, Fault, FaultSource, Seconds, Verdict};
use crate::problem::{Case, Checker, ProblemSpec, SettledLimits};
use crate::program::{Builder, Program, build_own};
use crate::sandbox::{Isolation, Runner};
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

/// A problem with its checkers built.
#[derive(Clone)]
pub struct Judge {
    pub spec: Arc<ProblemSpec>,
    /// The digest of what this judge adds to a verdict, beside the case and the limits.
    pub key: Digest,
    limits: SettledLimits,
    /// A time and an output size that lie under the limits.
    ceiling: Option<(Seconds, Bytes)>,
    checkers: Vec<BuiltChecker>,
    interactor: Option<BuiltChecker>,
    grader: Option<Program>,
}

impl Judge {
    pub fn new(
        builder: Builder,
        spec: &Arc<ProblemSpec>,
        limits: &SettledLimits,
    ) -> Result<Self, Fault> {
        let mut keys = Vec::new();
        let mut build = |role, checker: &Checker| {
            let (program, key) = build_own(builder, role, &checker.sources, spec)?;
            keys.push((role, key, checker.protocol));
            Ok::<_, Fault>(BuiltChecker {
                program,
                protocol: checker.protocol,
            })
        };
        let checkers = spec.checkers.iter().map(|c| build("checker", c));
        let checkers = checkers.collect::<Result<_, _>>()?;
        let interactor = spec.interactor.as_ref().map(|i| build("interactor", i));
        let interactor = interactor.transpose()?;
        let grader = (spec.grader.as_ref()).map(|g| build_own(builder, "grader", g, spec));
        let (grader, grader_key) = grader.transpose()?.unzip();
        let settings = (&spec.io, spec.checker_limits, spec.most_passes);
        Ok(Self {
            checkers,
            interactor,
            grader,
            key: Digest::of(&(keys, grader_key, settings)),
            spec: spec.clone(),
            limits: limits.clone(),
            ceiling: None,
        })
    }

    fn setup<'a>(&'a self, runner: Runner<'a>, program: &'a Program, case: &'a Case) -> Setup<'a> {
        let mut limits = self.limits.of(&program.language);
        if let Some((time, output)) = self.ceiling {
            limits.time = Seconds(limits.time.0.min(time.0));
            limits.output = limits.output.min(output);
        }
        Setup {
            runner,
            spec: &self.spec,
            case,
            program,
            limits: program.adjusted(limits),
            handover: None,
        }
    }

    pub fn judge(&self, runner: Runner, program: &Program, case: &Case) -> CaseResult {
        self.judge_keeping_output(runner, program, case).0
    }

    /// The output comes too, unless the program failed before it was judged.
    pub fn judge_keeping_output(
        &self,
        runner: Runner,
        program: &Program,
        case: &Case,
    ) -> (CaseResult, Option<Output>) {
        let one_pass = |case: &Case, handover: &Handover| {
            let setup = Setup {
                handover: Some(handover),
                ..self.setup(runner, program, case)
            };
            Ok(self.judge_once(&setup)?.0)
        };
        let scratch = runner.sandbox.scratch();
        let judged = self
            .require_answer(case)
            .and_then(|()| match self.spec.most_passes {
                1 => self.judge_once(&self.setup(runner, program, case)),
                most => Ok((judge_passes(case, most, scratch, one_pass)?, None)),
            });
        let (mut result, output) =
            judged.unwrap_or_else(|fault| (CaseResult::of_fault(&case.name, &fault), None));
        result.hidden = case.hidden;
        (result, output)
    }

    fn judge_once(&self, setup: &Setup) -> Result<(CaseResult, Option<Output>), Fault> {
        match &self.interactor {
            Some(interactor) => Ok((interact(setup, interactor, &self.checkers)?, None)),
            None => self.run_and_check(setup),
        }
    }

    /// What the sanitizers in `program` find on the case. Its output does not matter.
    pub fn diagnose(
        &self,
        runner: Runner,
        program: &Program,
        case: &Case,
    ) -> Result<Option<Cause>, Fault> {
        let result = self.judge(runner, program, case);
        match result.verdict {
            Verdict::JudgeError | Verdict::Skipped => Err(Fault::Machine(result.message)),
            Verdict::RuntimeError => Ok(result
                .cause
                .filter(|cause| cause.place.is_some() && !cause.kind.is_of_form())),
            _ => Ok(None),
        }
    }

    /// The same judge, with less patience. What it accepts, this one does too.
    pub fn within(&self, time: Seconds, output: Bytes) -> Self {
        Self {
            ceiling: Some((time, output)),
            ..self.clone()
        }
    }

    /// Adds up the results, which stand by the index of their case.
    pub fn score(&self, runner: Runner, results: &[Option<CaseResult>]) -> Scored {
        let grade = |arguments: &[String], parts: &[Grade]| {
            let lacking = || Fault::Problem("a group needs a grader, and there is none".into());
            let grader = self.grader.as_ref().ok_or_else(lacking)?;
            let run = || run_grader(runner, grader, &self.spec.checker_limits, arguments, parts);
            runner.retry_transient(run, |grade| grade.as_ref().err()?.blame())
        };
        score(self.spec.scoring.as_ref(), results, &grade)
    }

    fn run_unjudged<'a>(
        &'a self,
        runner: Runner<'a>,
        program: &'a Program,
        case: &'a Case,
    ) -> Result<Executed<'a>, Box<CaseResult>> {
        let setup = &self.setup(runner, program, case);
        let executed =
            execute(setup, None).map_err(|fault| CaseResult::of_fault(&case.name, &fault))?;
        match executed.failure() {
            None => Ok(executed),
            Some(failure) => Err(Box::new(case_result(setup, &executed.run, failure))),
        }
    }

    /// Runs a program on a case that has no answer yet, for its output.
    pub fn produce(
        &self,
        runner: Runner,
        program: &Program,
        case: &Case,
    ) -> Result<Output, Box<CaseResult>> {
        Ok(self.run_unjudged(runner, program, case)?.output)
    }

    /// Likewise, for what it leaves under the name of each file that the case wants written.
    pub fn produce_files(
        &self,
        runner: Runner,
        program: &Program,
        case: &Case,
    ) -> Result<Vec<Option<Output>>, Box<CaseResult>> {
        Ok(self.run_unjudged(runner, program, case)?.written)
    }

    /// Writes what a checker is to get as the answer: the program's output, or the interactor's.
    pub fn write_answer(
        &self,
        runner: Runner,
        program: &Program,
        case: &Case,
        out: &mut dyn Write,
    ) -> Result<(), Fault> {
        let failed = |result: &CaseResult| {
            let (name, verdict) = (&case.name, result.verdict);
            let what = format!("the solution gets {verdict} on {name}: {}", result.message);
            match result.fault {
                _ if verdict == Verdict::Skipped => Fault::Cancelled,
                Some(FaultSource::Machine) => Fault::Machine(what),
                _ => Fault::Problem(what),
            }
        };
        let Some(interactor) = &self.interactor else {
            let output = self.produce(runner, program, case);
            return Ok(output.map_err(|result| failed(&result))?.write_to(out)?);
        };
        let handover = Handover::new(OUTPUT, runner.sandbox.scratch(), None);
        let setup = Setup {
            handover: Some(&handover),
            ..self.setup(runner, program, case)
        };
        let result = interact(&setup, interactor, &[])?;
        if result.verdict != Verdict::Accepted {
            return Err(failed(&result));
        }
        if let Some(kept) = handover.into_kept()
            && let Ok(mut file) = File::open(kept.path().join(OUTPUT))
        {
            io::copy(&mut file, out)?;
        }
        Ok(())
    }

    fn require_answer(&self, case: &Case) -> Result<(), Fault> {
        let interactor_decides = self.interactor.is_some() && self.checkers.is_empty();
        if interactor_decides || case.answer().exists() || !case.expectation.uses_answer() {
            return Ok(());
        }
        let advice = match self.spec.imported {
            true => "",
            false => "; `minejudge bless` writes it from the reference",
        };
        let answer = case.answer().shown();
        let what = format!("there is no expected output {answer}{advice}");
        Err(Fault::Problem(what))
    }

    fn run_and_check(&self, setup: &Setup) -> Result<(CaseResult, Option<Output>), Fault> {
        let expectation = &setup.case.expectation;
        demands::require_consistent(expectation)?;
        let (rules, uses_answer) = (&expectation.rules, expectation.uses_answer());
        let is_compared = uses_answer && self.checkers.is_empty();
        let sought =
            (is_compared && rules.is_selective()).then(|| sought(&expectation.answer, rules));
        let sought = sought.transpose()?;
        let answer = is_compared.then(|| Answer {
            blob: expectation.answer.clone(),
            is_text: rules.reads_text(),
        });
        // A program that is not isolated may write its output over the answer, and so match it.
        let stamp = || match setup.program.isolation {
            Isolation::Trusted | Isolation::User(_) => Stamp::of(expectation.answer.path()),
            Isolation::Isolated => None,
        };
        let before = stamp();
        let mut executed = execute(setup, answer.as_ref())?;
        if stamp() != before {
            return Err(Fault::Problem(format!(
                "{} changed while the program ran; if the program writes that file, restore it and pass --output-file",
                expectation.answer.shown()
            )));
        }
        let is_equal = executed.output.equals_answer()?;
        let compare = |output: &Output| match (&sought, &answer) {
            _ if !uses_answer || is_equal => Ok(Ruling::new(Verdict::Accepted, "")),
            (Some(sought), _) => compare_selectively(sought, output),
            (None, Some(answer)) => Ok(compare_with(answer, output, rules)?),
            (None, None) => check(setup, &self.checkers, output),
        };
        if let Some(mut failure) = executed.failure() {
            let has_printed = || is_compared && executed.output.start().is_some();
            let judged = || has_printed().then(|| compare(&executed.output).ok())?;
            failure.cause = despite_output(&executed.run, failure.verdict, judged);
            return Ok((case_result(setup, &executed.run, failure), None));
        }
        let mut ruling = compare(&executed.output)?;
        note_output(&mut ruling, &executed.output)?;
        if let (Some(cause), Some(answer)) = (&mut ruling.cause, &answer) {
            note_wrong_stream(cause, answer, &executed.run.stderr, rules)?;
        }
        if !ruling.verdict.is_failure()
            && let Some(unmet) = demands::unmet(expectation, &executed)?
        {
            return Ok((case_result(setup, &executed.run, unmet), None));
        }
        let result = case_result(setup, &executed.run, ruling);
        Ok((result, Some(executed.output)))
    }
}
