//! Checks that the reference and the example solutions get the results that the problem expects.

use super::verifier::ProblemVerifier;
use crate::engine::{Submission, Task, TaskOutcome, TaskResult};
use crate::model::{ExpectationCheck, Fault, SubmissionResult, Verdict, VerifyFault, join_list};
use crate::problem::{ExpectedResult, JuryProgram, ProgramRole, unmet_expectation};
use crate::session::{Result, SolutionChoice};

/// The reference or an example, with its result under the problem's limits.
pub struct JudgedSolution {
    pub submission: Submission,
    pub expected: ExpectedResult,
    pub result: SubmissionResult,
}

/// Warns of the tests that a student passes without doing anything.
fn check_starter(verifier: &mut ProblemVerifier) -> Result<()> {
    let Some(starter) = &verifier.problem.tools.starter else {
        return Ok(());
    };
    let submission = Submission::Sources(starter.list(ProgramRole::Reference)?);
    let cases = verifier.problem.selection.clone();
    let task = Task::new(verifier.settled.clone(), cases, submission);
    let result = verifier.session.judge(vec![task]).remove(0);
    let passed = (result.outcome.cases()).filter(|case| case.verdict == Verdict::Accepted);
    let names = join_list(passed.map(|case| &case.name));
    if !names.is_empty() {
        verifier.warn(format!("the starter code already passes {names}"));
    }
    Ok(())
}

fn check_result(
    verifier: &mut ProblemVerifier,
    mut result: SubmissionResult,
    expected: &ExpectedResult,
) {
    let (spec, name) = (&verifier.problem.spec, &result.submission);
    let has_all_cases = result.cases.len() == spec.cases.len();
    let unmet = unmet_expectation(expected, &result, has_all_cases);
    let summary = &mut verifier.findings.summary;
    summary.has_judge_error |= result.verdict == Verdict::JudgeError;
    if let Some(message) = unmet.clone() {
        summary.faults.push(VerifyFault::UnexpectedResult {
            problem: spec.name.clone(),
            solution: name.clone(),
            message,
        });
    } else if let Some(score) = result.score.filter(|&score| score < result.max_score)
        && expected.is_accepted()
    {
        let max = result.max_score;
        verifier.warn(format!(
            "{name} is accepted, but scores only {score} of {max}"
        ));
    }
    result.expected = Some(ExpectationCheck {
        met: unmet.is_none(),
        message: unmet.unwrap_or_default(),
    });
    verifier.findings.results.push(result);
}

pub fn check(verifier: &mut ProblemVerifier) -> Result<Vec<JudgedSolution>> {
    let (session, problem) = (verifier.session, verifier.problem);
    let (tools, accepted) = (
        &problem.tools,
        ExpectedResult::verdict(&[Verdict::Accepted]),
    );
    let mut solutions = Vec::new();
    match &tools.reference {
        None if tools.examples.iter().any(|e| e.expected.is_accepted()) => {
            verifier.warn("there is no reference, so only the accepted examples check the answers")
        }
        None => verifier.skip("there is no reference to check the answers"),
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
    solutions.extend(examples.map(|e| (e.name.clone(), Submission::of_example(e), &e.expected)));
    let submissions = solutions.iter().filter_map(|(_, s, _)| s.clone().ok());
    let task = |s| Task::new(verifier.settled.clone(), problem.selection.clone(), s);
    let mut results = session.judge(submissions.map(task).collect()).into_iter();
    let mut judged = Vec::new();
    for (label, submission, expected) in solutions {
        let result = (submission.clone()).and_then(|_| results.next().ok_or(Fault::Cancelled));
        let result = result.unwrap_or_else(TaskResult::from);
        // An imported package often has solutions in languages that this machine lacks. That is no
        // fault of the package.
        match (&result.outcome, problem.spec.imported) {
            (TaskOutcome::Fault(Fault::Toolchain(reason)), true) => {
                verifier.skip(format!("{label} is skipped: {reason}"))
            }
            (TaskOutcome::Fault(Fault::Submission(_)), true) => {
                verifier.skip(format!("{label} is skipped: its language is not supported"))
            }
            _ => {
                let result = result.into_report(&label, &problem.spec);
                check_result(verifier, result.clone(), expected);
                judged.extend(submission.map(|submission| JudgedSolution {
                    submission,
                    expected: expected.clone(),
                    result,
                }));
            }
        }
    }
    verifier.count_checked(judged.len(), "solution");
    check_starter(verifier)?;
    Ok(judged)
}
