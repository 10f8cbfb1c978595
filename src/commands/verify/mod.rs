//! `verify`: checks that a problem's inputs, reference and example solutions agree with each other.

mod expectation;

use crate::engine::{InputValidators, SettledProblem, Submission, Task, TaskOutcome, TaskResult};
use crate::files::Digest;
use crate::judge::input_of;
use crate::model::{
    ExpectationCheck, Fault, Report, ReportKind, Seconds, SubmissionResult, Verdict, VerifyFault,
    VerifySummary, Warning, join_list,
};
use crate::problem::{Case, ExpectedResult, JuryProgram, Problem, ProgramRole, RequiredTestData};
use crate::session::{
    Error, ProblemSelection, Result, Session, SolutionChoice, case_previews, result_warnings,
    warnings_of,
};
use std::collections::HashMap;

/// The largest fraction of the time limit that an accepted solution can safely use. A solution that
/// uses more may fail on a slower machine.
const MAX_SAFE_TIME_SHARE: f64 = 0.5;

/// Checks one problem, and adds its findings to lists that all problems of the command share.
struct ProblemVerifier<'a> {
    session: &'a Session,
    problem: &'a Problem,
    settled: &'a SettledProblem,
    summary: &'a mut VerifySummary,
    results: &'a mut Vec<SubmissionResult>,
    warnings: &'a mut Vec<Warning>,
}

impl ProblemVerifier<'_> {
    fn fault(&mut self, message: String) {
        let problem = self.problem.spec.name.clone();
        (self.summary.faults).push(VerifyFault::InProblem { problem, message });
    }

    fn warn(&mut self, message: impl Into<String>) {
        let (problem, message) = (self.problem.spec.name.clone(), message.into());
        self.warnings
            .push(Warning::Verification { problem, message });
    }

    fn check(&mut self) -> Result<()> {
        for part in &self.problem.tools.verify_warnings {
            self.warn(part);
        }
        self.session.engine.require_checkers(self.settled)?;
        if self.problem.spec.suite.is_none() {
            self.check_inputs()?;
        }
        self.check_solutions()?;
        self.check_starter()
    }

    /// Warns of the tests that a student passes without doing anything.
    fn check_starter(&mut self) -> Result<()> {
        let Some(starter) = &self.problem.tools.starter else {
            return Ok(());
        };
        let submission = Submission::Sources(starter.list(ProgramRole::Reference)?);
        let task = Task::new(
            self.settled.clone(),
            self.problem.selection.clone(),
            submission,
        );
        let result = self.session.judge(vec![task]).remove(0);
        let passed = result
            .outcome
            .cases()
            .filter(|case| case.verdict == Verdict::Accepted);
        let names = join_list(passed.map(|case| &case.name));
        if !names.is_empty() {
            self.warn(format!("the starter code already passes {names}"));
        }
        Ok(())
    }

    fn check_inputs(&mut self) -> Result<(), Fault> {
        let (engine, problem) = (&self.session.engine, self.problem);
        let has_input_files = problem.spec.cases.iter().any(|c| !c.input().is_inline());
        if problem.tools.validators.is_empty() && has_input_files {
            self.warn("there is no validator to check the inputs");
        }
        let validators = InputValidators::build(engine, problem)?;
        let validate = |case: &Case| {
            let (input, given) = (input_of(case, &problem.spec.io)?, &case.invocation);
            let input = Digest::of_stream(&input)?;
            let digest = Digest::of(&(input, &given.args, &given.shell, &given.files));
            Ok::<_, Fault>((digest, validators.rejection(case)?))
        };
        let cases = Vec::from_iter(problem.selected_cases());
        let checked = engine.map_with_progress("validating", cases.clone(), validate);
        let mut names_by_input: HashMap<Digest, Vec<&str>> = HashMap::new();
        for (case, checked) in cases.into_iter().zip(checked) {
            let (digest, rejection) = checked?;
            if let Some(reason) = rejection {
                self.fault(format!("the input of {} is not valid: {reason}", case.name));
            }
            // A symbolic link is skipped, because packages use links to put the same case into
            // several groups.
            if !case.input().path().is_symlink() {
                names_by_input.entry(digest).or_default().push(&case.name);
            }
        }
        let mut duplicates = Vec::from_iter(names_by_input.into_values().filter(|n| n.len() > 1));
        duplicates.sort();
        for names in duplicates {
            self.warn(format!("{} have the same input", join_list(names)));
        }
        Ok(())
    }

    fn check_solutions(&mut self) -> Result<()> {
        let (session, problem, tools) = (self.session, self.problem, &self.problem.tools);
        let accepted = ExpectedResult::verdict(&[Verdict::Accepted]);
        let mut solutions = Vec::new();
        match &tools.reference {
            None => self.warn("there is no reference to check the answers"),
            Some(JuryProgram::Program(own))
                if tools.examples.iter().any(|e| e.program.path == own.path) => {}
            Some(_) => {
                let submission = SolutionChoice::Reference.submission(session, problem)?;
                solutions.push((SolutionChoice::Reference.label(), Ok(submission), &accepted));
            }
        }
        if !tools.examples.is_empty() {
            session.engine.require_isolation()?;
        }
        let examples = tools.examples.iter();
        solutions
            .extend(examples.map(|e| (e.name.clone(), Submission::of_example(e), &e.expected)));
        let submissions = solutions.iter().filter_map(|(_, s, _)| s.clone().ok());
        let task = |s| Task::new(self.settled.clone(), problem.selection.clone(), s);
        let mut judged = session.judge(submissions.map(task).collect()).into_iter();
        for (label, submission, expected) in solutions {
            let result = submission.and_then(|_| judged.next().ok_or(Fault::Cancelled));
            let result = result.unwrap_or_else(TaskResult::from);
            // An imported package often has solutions in languages that this machine lacks. Those
            // solutions are skipped with a warning.
            match (&result.outcome, problem.spec.imported) {
                (TaskOutcome::Fault(Fault::Toolchain(reason)), true) => {
                    self.warn(format!("{label} is skipped: {reason}"))
                }
                (TaskOutcome::Fault(Fault::Submission(_)), true) => {
                    self.warn(format!("{label} is skipped: its language is not supported"))
                }
                _ => self.check_result(result.into_report(&label, &problem.spec), expected),
            }
        }
        Ok(())
    }

    fn check_result(&mut self, mut result: SubmissionResult, expected: &ExpectedResult) {
        let (spec, name) = (&self.problem.spec, &result.submission);
        let has_all_cases = result.cases.len() == spec.cases.len();
        let unmet = expectation::unmet(expected, &result, has_all_cases);
        self.summary.has_judge_error |= result.verdict == Verdict::JudgeError;
        if let Some(message) = unmet.clone() {
            self.summary.faults.push(VerifyFault::UnexpectedResult {
                problem: spec.name.clone(),
                solution: name.clone(),
                message,
            });
        } else if let Some(score) = result.score.filter(|&score| score < result.max_score)
            && expected.is_accepted()
        {
            let max = result.max_score;
            self.warn(format!(
                "{name} is accepted, but scores only {score} of {max}"
            ));
        }
        let slowest = result.cases.iter().max_by_key(|case| case.cpu());
        if let (Some(case), Some(language)) = (slowest, result.program.language.as_deref())
            && result.verdict == Verdict::Accepted
            && expected.is_accepted()
            && let limit = self.settled.limits().of(&language.into()).time
            && case.cpu() > limit.0.mul_f64(MAX_SAFE_TIME_SHARE)
        {
            let (time, case) = (Seconds(case.cpu()), &case.name);
            self.warn(format!(
                "{name} takes {time} on {case}, close to the time limit of {limit}"
            ));
        }
        result.expected = Some(ExpectationCheck {
            met: unmet.is_none(),
            message: unmet.unwrap_or_default(),
        });
        self.results.push(result);
    }
}

pub fn verify(session: &Session, target: &ProblemSelection) -> Result<Report> {
    let mut problems = session.load(target, RequiredTestData::Cases)?;
    let settled = session.settle(&mut problems, None)?;
    let (mut summary, mut results, mut warnings) = (VerifySummary::default(), vec![], vec![]);
    for (problem, settled) in problems.iter().zip(&settled) {
        let mut verifier = ProblemVerifier {
            session,
            problem,
            settled,
            summary: &mut summary,
            results: &mut results,
            warnings: &mut warnings,
        };
        match verifier.check() {
            Err(Error::Fault(Fault::Cancelled)) => break,
            Err(Error::Fault(fault)) => {
                verifier.fault(fault.to_string());
                summary.has_judge_error = true;
            }
            other => other?,
        }
    }
    summary.problems = problems.len();
    summary.was_interrupted = session.engine.cancel.is_cancelled();
    let about_results = result_warnings::warnings(session, &results);
    Ok(Report {
        kind: ReportKind::Verify(summary),
        results,
        warnings: [warnings_of(&problems), about_results, warnings].concat(),
        case_previews: case_previews(&problems),
    })
}
