//! Tests the checker or the interactor: on the problem's own tests for it, and on junk.

use super::verifier::ProblemVerifier;
use crate::engine::{Engine, SettledProblem, Submission};
use crate::files::Blob;
use crate::language::Language;
use crate::model::{CaseResult, Fault, FaultSource, Limits, Verdict, join_list};
use crate::problem::{Case, CheckerDecision, CheckerTest};
use std::io::Write;
use tempfile::NamedTempFile;

/// Outputs that no problem asks for, each with its description.
const JUNK: [(&str, &[u8]); 4] = [
    ("an empty output", b""),
    ("words that mean nothing", b"xq7 zzkw !! vbnm\n@@ plx 9z9\n"),
    (
        "bytes that are not text",
        b"\xff\x00\x80\xfe\x01\n\xc3\x28\n",
    ),
    (
        "huge numbers",
        b"-98765432109876543210987 98765432109876543210987\n",
    ),
];
/// The junk is tried on this many cases, which are spread over all sizes.
const MAX_JUNK_CASES: usize = 3;

/// Returns the problem with settings under which a command can print a prepared output.
fn for_prepared_outputs(problem: &SettledProblem, keeps_interactor: bool) -> SettledProblem {
    problem.variant(|spec, limits| {
        (spec.io.input, spec.io.output, spec.rules.call) = (None, None, None);
        spec.interactor.take_if(|_| !keeps_interactor);
        (limits.all, limits.by_language) = (Limits::JURY, Default::default());
    })
}

/// Judges `output` as if a solution had printed it for `case`.
fn judge_output(
    engine: &Engine,
    problem: &SettledProblem,
    case: &Case,
    output: &Blob,
) -> Result<(CheckerDecision, CaseResult), Fault> {
    let path = std::path::absolute(output.path())?;
    let path = path.to_string_lossy();
    let path = shlex::try_quote(&path).map_err(|error| Fault::Problem(error.to_string()))?;
    let printer = Submission::Command {
        line: format!("cat {path}").into(),
        language: Language::Command,
    };
    let printer = engine.prepare(&printer, problem)?;
    let printer = printer.map_err(|error| Fault::Machine(error.0))?;
    let mut case = case.clone();
    (case.invocation.args, case.invocation.shell) = (Vec::new(), None);
    let result = printer.run(&case).result;
    let decision = match (result.verdict, result.fault) {
        (Verdict::Accepted, _) => CheckerDecision::Accepts,
        (Verdict::JudgeError, Some(FaultSource::Problem)) => CheckerDecision::Fails,
        (Verdict::JudgeError | Verdict::Skipped, _) => return Err(result.to_fault("the checker")),
        _ => CheckerDecision::Refuses,
    };
    Ok((decision, result))
}

/// Returns the result's message, and the last line that a failed checker printed.
fn reason(result: &CaseResult) -> String {
    let stderr = result
        .detail
        .as_ref()
        .and_then(|detail| detail.stderr.as_deref());
    match (
        result.message.as_str(),
        stderr.and_then(|text| text.lines().last()),
    ) {
        ("", _) => String::new(),
        (message, None) => format!(": {message}"),
        (message, Some(line)) => format!(": {message} ({line})"),
    }
}

/// Runs the problem's tests for its checker. Returns whether the checker refused any output.
fn run_tests(verifier: &mut ProblemVerifier) -> Result<bool, Fault> {
    let (engine, problem) = (&verifier.session.engine, verifier.problem);
    let is_complete =
        |test: &&CheckerTest| test.case.blobs().chain([&test.output]).all(Blob::exists);
    let all = problem.tools.program_tests.checker.iter();
    let (tests, incomplete): (Vec<_>, Vec<_>) = all.partition(is_complete);
    for test in incomplete {
        verifier.skip(format!(
            "{} is skipped: one of its files is missing",
            test.case.name
        ));
    }
    if tests.is_empty() {
        return Ok(false);
    }
    let judge = match (problem.spec.checkers.is_empty(), &problem.spec.interactor) {
        (true, Some(_)) => {
            verifier
                .skip("the tests of outputs are skipped: only an interactor judges this problem");
            return Ok(false);
        }
        (true, None) => "the comparison",
        (false, _) => "the checker",
    };
    verifier.count_checked(tests.len(), "checker test");
    let settled = for_prepared_outputs(verifier.settled, false);
    let run = |test: &CheckerTest| judge_output(engine, &settled, &test.case, &test.output);
    let outcomes = engine.map_with_progress("testing the checker", tests.clone(), run);
    let mut has_refused = false;
    for (test, outcome) in tests.into_iter().zip(outcomes) {
        let (decision, result) = outcome?;
        has_refused |= decision == CheckerDecision::Refuses;
        if decision == test.expected {
            continue;
        }
        let verbs = |decision| match decision {
            CheckerDecision::Accepts => ("accepts", "accept"),
            CheckerDecision::Refuses => ("refuses", "refuse"),
            CheckerDecision::Fails => ("fails on", "fail on"),
        };
        let ((does, _), (_, must)) = (verbs(decision), verbs(test.expected));
        let (name, reason) = (&test.case.name, reason(&result));
        verifier.fault(format!(
            "{judge} {does} {name}, which it must {must}{reason}"
        ));
    }
    Ok(has_refused)
}

/// Returns the cases on which junk must be refused. Where the answer is empty, the checker may
/// rightly ignore the output.
fn cases_for_junk<'a>(verifier: &ProblemVerifier<'a>) -> Vec<&'a Case> {
    let spec = &verifier.problem.spec;
    let is_fit = |case: &&Case| match spec.interactor {
        Some(_) => spec.checkers.is_empty() || case.answer().exists(),
        None => {
            let wanted = &case.expectation;
            !wanted.has_assertions() && wanted.uses_answer() && case.answer().size() > 1
        }
    };
    let mut cases = Vec::from_iter(verifier.problem.selected_cases().filter(is_fit));
    cases.sort_by_key(|case| case.input().size());
    let step = cases.len().div_ceil(MAX_JUNK_CASES).max(1);
    cases.into_iter().step_by(step).collect()
}

fn try_junk(verifier: &mut ProblemVerifier, has_refused: bool) -> Result<(), Fault> {
    let (engine, spec) = (&verifier.session.engine, &verifier.problem.spec);
    let judge = match (spec.checkers.is_empty(), &spec.interactor) {
        (true, None) => return Ok(()),
        (true, Some(_)) => "the interactor",
        (false, Some(_)) => "the interactor with its checker",
        (false, None) => "the checker",
    };
    let cases = cases_for_junk(verifier);
    if cases.is_empty() {
        verifier.skip(format!(
            "{judge} is not tried on junk, because no case has an answer with text"
        ));
        return Ok(());
    }
    let settled = for_prepared_outputs(verifier.settled, true);
    let (mut accepted, mut failure) = (Vec::new(), None);
    for (what, bytes) in JUNK {
        let mut file = NamedTempFile::new_in(engine.scratch())?;
        file.write_all(bytes)?;
        let output = Blob::at(file.path());
        let outcomes = engine.map(cases.iter(), |case| {
            judge_output(engine, &settled, case, &output)
        });
        let mut is_always_accepted = true;
        for outcome in outcomes {
            let (decision, result) = outcome?;
            let has_no_score = result.credit().or(result.points()) == Some(0.0);
            is_always_accepted &= decision == CheckerDecision::Accepts && !has_no_score;
            if decision == CheckerDecision::Fails {
                failure.get_or_insert(format!(
                    "{judge} fails on {what} for {}, so a wrong solution would get JE{}",
                    result.name,
                    reason(&result)
                ));
            }
        }
        accepted.extend(is_always_accepted.then_some(what));
    }
    verifier.count_checked(JUNK.len() * cases.len(), "junk output");
    failure
        .into_iter()
        .for_each(|message| verifier.fault(message));
    let message = format!("{judge} accepts {}", join_list(&accepted));
    match accepted.len() {
        0 => {}
        count if count == JUNK.len() && !has_refused => verifier.fault(message),
        _ => verifier.warn(message),
    }
    Ok(())
}

pub fn check(verifier: &mut ProblemVerifier) -> Result<(), Fault> {
    let has_refused = run_tests(verifier)?;
    try_junk(verifier, has_refused)
}
