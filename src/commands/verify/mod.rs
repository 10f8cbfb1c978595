//! `verify`: checks that a problem's inputs, reference and example submissions agree.

mod breach;

use crate::engine::{Outcome, SettledProblem, Submission, Task, TaskId, TaskResult};
use crate::files::Digest;
use crate::judge::{Validators, input_of};
use crate::model::{
    ExpectationCheck, Fault, Report, Seconds, SubmissionResult, Verdict, join_list,
};
use crate::problem::{Case, ExpectedResult, JuryProgram, Problem, ProgramRole, RequiredFiles};
use crate::session::{
    Error, Result, Session, Solution, Target, case_texts, result_warnings, warnings_of,
};
use std::collections::HashMap;
use std::time::Duration;

/// An accepted solution that needs more of the time limit may fail on a slower machine.
const COMFORTABLE_SHARE: f64 = 0.5;

pub struct Verified {
    pub report: Report,
    /// Those of the report's warnings that the checks gave, and so have not been told yet.
    pub warnings: Vec<String>,
    /// Whether some check could not be made.
    pub has_judge_error: bool,
}

#[derive(Default)]
struct Verification {
    results: Vec<SubmissionResult>,
    /// What is wrong with the problems.
    faults: Vec<String>,
    warnings: Vec<String>,
    has_judge_error: bool,
}

impl Verification {
    fn fault(&mut self, problem: &Problem, what: impl std::fmt::Display) {
        self.faults.push(format!("{}: {what}", problem.spec.name));
    }

    fn warn(&mut self, problem: &Problem, what: impl std::fmt::Display) {
        self.warnings.push(format!("{}: {what}", problem.spec.name));
    }

    fn check_inputs(
        &mut self,
        session: &Session,
        problem: &Problem,
        settled: &SettledProblem,
    ) -> Result<()> {
        let has_input_files = problem
            .spec
            .cases
            .iter()
            .any(|case| !case.input().is_inline());
        if problem.tools.validators.is_empty() && has_input_files {
            self.warn(problem, "there is no validator to check the inputs");
        }
        let validators = Validators::new(session.builder(settled), problem)?;
        let checked = session.stage("validating", problem.selected_cases().collect(), |case| {
            let (input, invocation) = (input_of(case, &problem.spec.io)?, &case.invocation);
            let digest = Digest::of(&(
                Digest::of_stream(&input)?,
                &invocation.args,
                &invocation.shell,
                &invocation.files,
            ));
            Result::<_>::Ok((case, digest, validators.objection(&input, case)?))
        });
        let mut twins: HashMap<Digest, Vec<&Case>> = HashMap::new();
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
            cases.retain(|case| !case.input().path().is_symlink());
        }
        twins.retain(|cases| cases.len() > 1);
        twins.sort_by_key(|cases| &cases[0].name);
        for cases in twins {
            self.warn(
                problem,
                format!(
                    "{} have the same input",
                    join_list(cases.iter().map(|case| &case.name))
                ),
            );
        }
        Ok(())
    }

    fn check_programs(
        &mut self,
        session: &Session,
        problem: &Problem,
        settled: &SettledProblem,
    ) -> Result<()> {
        let (accepted, tools) = (
            ExpectedResult::verdict(&[Verdict::Accepted]),
            &problem.tools,
        );
        let mut programs = Vec::new();
        match &tools.reference {
            None => self.warn(problem, "there is no reference to check the answers"),
            Some(JuryProgram::Program(own))
                if tools.examples.iter().any(|e| e.program.path == own.path) => {}
            Some(_) => {
                let submission = Solution::Reference.submission(session, problem)?;
                programs.push((Solution::Reference.label(), Ok(submission), &accepted));
            }
        }
        if !tools.examples.is_empty() {
            session.engine.require_isolation(session.cancel)?;
        }
        programs.extend(tools.examples.iter().map(|example| {
            let submission = example
                .program
                .list(ProgramRole::Example)
                .map(Submission::Sources);
            (example.name.clone(), submission, &example.expected)
        }));
        let tasks = programs
            .iter()
            .enumerate()
            .filter_map(|(id, (_, submission, _))| {
                let (cases, submission) = (problem.selection.clone(), submission.clone().ok()?);
                Some(Task::new(TaskId(id), settled.clone(), cases, submission))
            });
        let mut judged = session.judge(tasks.collect());
        for (id, (label, submission, expected)) in programs.into_iter().enumerate() {
            let result = match submission {
                Ok(_) => judged.take(TaskId(id)),
                Err(fault) => TaskResult::new(TaskId(id), fault.into()),
            };
            match &result.outcome {
                // Packages come with solutions in more languages than any one machine has.
                Outcome::Fault(Fault::Submission(why) | Fault::Toolchain(why))
                    if problem.spec.imported =>
                {
                    let why = match result.outcome {
                        Outcome::Fault(Fault::Toolchain(_)) => why,
                        _ => "its language is not supported",
                    };
                    self.warn(problem, format!("{label} is skipped: {why}"));
                }
                _ => {
                    let limit = result
                        .language
                        .as_ref()
                        .map(|l| settled.limits().of(l).time);
                    let result = result.into_report(&label, &problem.spec);
                    self.check_result(problem, result, expected, limit);
                }
            }
        }
        Ok(())
    }

    fn check_result(
        &mut self,
        problem: &Problem,
        mut result: SubmissionResult,
        expected: &ExpectedResult,
        time_limit: Option<Seconds>,
    ) {
        let name = &result.submission;
        let is_whole = result.cases.len() == problem.spec.cases.len();
        let breach = breach::breach(expected, &result, is_whole);
        self.has_judge_error |= result.verdict == Verdict::JudgeError;
        if let Some(breach) = &breach {
            self.fault(problem, format!("{name} {breach}"));
        }
        if let Some(score) = result.score.filter(|&score| score < result.max_score)
            && breach.is_none()
            && expected.is_accepted()
        {
            let most = result.max_score;
            self.warn(
                problem,
                format!("{name} is accepted, but scores only {score} of {most}"),
            );
        }
        let slowest = result
            .cases
            .iter()
            .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
        if let (Some(case), Some(limit)) = (slowest, time_limit)
            && result.verdict == Verdict::Accepted
            && expected.is_accepted()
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
        result.expected = Some(ExpectationCheck {
            met: breach.is_none(),
            message: breach.unwrap_or_default(),
        });
        self.results.push(result);
    }
}

pub fn verify(session: &Session, target: &Target) -> Result<Verified> {
    let mut problems = session.load(target, RequiredFiles::Cases)?;
    let settled = session.settle(&mut problems, None)?;
    let mut found = Verification::default();
    for (problem, settled) in problems.iter().zip(&settled) {
        for what in &problem.tools.unverifiable {
            found.warn(problem, what);
        }
        let mut check = || {
            session.engine.judge_of(settled, session.cancel)?;
            found.check_inputs(session, problem, settled)?;
            found.check_programs(session, problem, settled)
        };
        match check() {
            Err(Error::Fault(Fault::Cancelled)) => break,
            Err(Error::Fault(fault)) => {
                found.fault(problem, fault);
                found.has_judge_error = true;
            }
            other => other?,
        }
    }
    let doubts = result_warnings::warnings(session, &found.results);
    let warnings = [warnings_of(&problems), doubts, found.warnings.clone()].concat();
    Ok(Verified {
        report: Report {
            verification: Some(crate::model::VerifySummary {
                verified: found.faults.is_empty() && !session.cancel.is_cancelled(),
                problems: problems.len(),
            }),
            case_texts: case_texts(&problems),
            faults: found.faults,
            ..Report::new(found.results, warnings)
        },
        warnings: found.warnings,
        has_judge_error: found.has_judge_error,
    })
}
