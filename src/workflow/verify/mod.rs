//! `verify`: checks that a problem's inputs, reference and example submissions agree.

mod expectation;

use super::batch::{self, Entry, Policy};
use super::candidate::Candidate;
use super::{Contender, Context, Result};
use crate::judge::{Judge, Validators};
use crate::model::{Expected, Seconds, SubmissionResult, Verdict, listed};
use crate::problem::{Case, Expectation, Problem, Tool};
use crate::program::{BuildError, Key, Role};
use std::collections::BTreeMap;
use std::time::Duration;

/// An accepted solution that needs more of the time limit may fail on a slower machine.
const COMFORTABLE_SHARE: f64 = 0.5;

#[derive(Default)]
pub struct Verification {
    pub results: Vec<SubmissionResult>,
    /// What is wrong with the problem.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether some check could not be made.
    pub has_judge_error: bool,
}

impl Verification {
    fn fault(&mut self, problem: &Problem, what: impl std::fmt::Display) {
        self.faults.push(format!("{}: {what}", problem.name));
    }

    fn warn(&mut self, problem: &Problem, what: impl std::fmt::Display) {
        self.warnings.push(format!("{}: {what}", problem.name));
    }

    fn check_inputs(&mut self, context: Context, judge: &Judge) -> Result<()> {
        let problem = judge.problem;
        if problem.validators.is_empty() {
            self.warn(problem, "there is no validator to check the inputs");
        }
        let validators = Validators::new(context.builder, problem)?;
        let checked = context.stage(
            "validating",
            problem.selected_cases().collect(),
            |(_, case)| {
                let input = judge.input_of(case)?;
                let digest = Key::new()
                    .add(&(&case.settings.program_args, &case.settings.files))
                    .add_stream(&input)?
                    .finish();
                Result::<_>::Ok((case, digest, validators.objection(&input, &case.settings)?))
            },
        );
        let mut twins: BTreeMap<String, Vec<&Case>> = BTreeMap::new();
        for outcome in checked {
            let (case, digest, objection) = outcome?;
            twins.entry(digest).or_default().push(case);
            if let Some(objection) = objection {
                self.fault(
                    problem,
                    format!("the input of {} is not valid: {objection}", case.name),
                );
            }
        }
        let mut twins: Vec<Vec<&Case>> = twins.into_values().collect();
        for cases in &mut twins {
            // Packages reuse a case in several groups by linking to it.
            cases.retain(|case| !case.input.is_symlink());
        }
        twins.retain(|cases| cases.len() > 1);
        twins.sort_by_key(|cases| &cases[0].name);
        for cases in twins {
            self.warn(
                problem,
                format!(
                    "{} have the same input",
                    listed(cases.iter().map(|case| &case.name))
                ),
            );
        }
        Ok(())
    }

    fn check_programs(&mut self, context: Context, judge: &Judge) -> Result<()> {
        let problem = judge.problem;
        let accepted = Expectation::verdict(&[Verdict::Accepted]);
        let mut programs = Vec::new();
        match &problem.reference {
            None => self.warn(problem, "there is no reference to check the answers"),
            Some(Tool::Source(source))
                if problem
                    .examples
                    .iter()
                    .any(|e| e.source.path == source.path) => {}
            Some(_) => programs.push((
                "reference",
                Contender::Reference.candidate(context, problem)?,
                &accepted,
            )),
        }
        if !problem.examples.is_empty() {
            context.require_sandbox()?;
        }
        programs.extend(
            context.stage("reading", problem.examples.iter().collect(), |example| {
                (
                    &*example.name,
                    Candidate::stage(context, &example.source, problem, Role::Example),
                    &example.expectation,
                )
            }),
        );
        let (mut entries, mut expectations) = (Vec::new(), Vec::new());
        for (label, candidate, expectation) in programs {
            match candidate {
                // Packages come with solutions in more languages than any one machine has.
                Candidate::Unfit(BuildError::Unrecognized(_)) if problem.imported => {
                    self.warn(
                        problem,
                        format!("{label} is skipped: its language is not supported"),
                    );
                }
                Candidate::Unfit(BuildError::NoToolchain(why)) if problem.imported => {
                    self.warn(problem, format!("{label} is skipped: {why}"));
                }
                candidate => {
                    entries.push(Entry {
                        label: label.to_owned(),
                        judge,
                        candidate,
                    });
                    expectations.push(expectation);
                }
            }
        }
        for (result, expectation) in batch::judge_all(context, &entries, Policy::Everything)
            .into_iter()
            .zip(expectations)
        {
            self.check_result(problem, result, expectation);
        }
        Ok(())
    }

    fn check_result(
        &mut self,
        problem: &Problem,
        mut result: SubmissionResult,
        expectation: &Expectation,
    ) {
        let name = &result.submission;
        let is_whole = result.cases.len() == problem.cases.len();
        let breach = expectation::breach(expectation, &result, is_whole);
        self.has_judge_error |= result.verdict == Verdict::JudgeError;
        if let Some(breach) = &breach {
            self.fault(problem, format!("{name} {breach}"));
        }
        let limit = problem
            .limits_for(result.language.as_deref().unwrap_or_default())
            .time;
        let slowest = result
            .cases
            .iter()
            .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
        if let Some(case) =
            slowest.filter(|_| result.verdict == Verdict::Accepted && expectation.is_accepted())
        {
            let time = Seconds(Duration::from_secs_f64(case.cpu_ms / 1000.0));
            if time.0 > limit.0.mul_f64(COMFORTABLE_SHARE) {
                self.warn(
                    problem,
                    format!(
                        "{name} takes {time} on {}, close to the time limit of {limit}",
                        case.name
                    ),
                );
            }
        }
        result.expected = Some(Expected {
            met: breach.is_none(),
            message: breach.unwrap_or_default(),
        });
        self.results.push(result);
    }
}

pub fn verify(context: Context, problems: &[Problem]) -> Result<Verification> {
    let mut verification = Verification::default();
    for problem in problems {
        problem
            .unverifiable
            .iter()
            .for_each(|what| verification.warn(problem, what));
        let checked = Judge::new(context.builder, problem)
            .map_err(Into::into)
            .and_then(|judge| {
                verification.check_inputs(context, &judge)?;
                verification.check_programs(context, &judge)
            });
        match checked {
            Err(super::Error::Judge(message)) => {
                verification.fault(problem, message);
                verification.has_judge_error = true;
            }
            Err(super::Error::Interrupted) => break,
            other => other?,
        }
    }
    Ok(verification)
}
