//! Builds a case's result from its judgement, and adds the details that explain a failure.

use super::run::ProgramRun;
use super::setup::RunSetup;
use super::verdict::Judgement;
use super::{cause, hints, shown_input};
use crate::files::Digest;
use crate::model::{CapturedOutput, CaseResult, FailureSignature, Verdict, last_lines};

/// Returns a digest that is equal for programs that fail in the same way, whatever their line
/// numbers and file names.
fn behaviour(judgement: &Judgement, run: &ProgramRun) -> String {
    let digest = match (judgement.verdict, judgement.output) {
        (Verdict::RuntimeError, _) => {
            Digest::of(&(format!("{:?}", run.exit()), cause::exception_pattern(run)))
        }
        (_, Some(output)) => output,
        (Verdict::WrongAnswer, None) => {
            Digest::of(&(&judgement.message, &judgement.detail.dialogue))
        }
        (verdict, None) => Digest::of(&verdict),
    };
    digest.to_string()[..16].to_owned()
}

pub fn case_result(setup: &RunSetup, run: &ProgramRun, judgement: Judgement) -> CaseResult {
    let mut judgement = run.check_other_causes(judgement);
    let mut detail = None;
    let has_failed = judgement.verdict.is_failure() && judgement.fault.is_none();
    let failure = has_failed.then(|| FailureSignature {
        case_bytes: setup.case.invocation.size(),
        behaviour: behaviour(&judgement, run),
    });
    if judgement.verdict.is_failure() {
        if judgement.detail.stderr.is_none() {
            judgement.detail.stderr = last_lines(&run.stderr);
        }
        // The cause of a crash is more useful than a cause found in the incomplete output.
        judgement.cause = cause::of_crash(run, judgement.verdict).or(judgement.cause.take());
        hints::add(&mut judgement, run, &setup.spec.io);
        let mut described = judgement.detail;
        shown_input::add_to(&mut described, setup);
        if let Some(call) = &run.call {
            call.describe_in(&mut described);
        }
        detail = Some(Box::new(described));
    }
    CaseResult {
        fault: judgement.fault,
        is_unreliable: judgement.is_unreliable,
        run: Some(run.stats()),
        student_message: judgement.student_message,
        award: judgement.award,
        cause: judgement.cause,
        failure,
        has_wrong_integer: judgement.has_wrong_integer,
        detail,
        printed: run.captured.clone().map(|(stdout, file)| {
            let stderr = run.stderr.clone();
            Box::new(CapturedOutput {
                stdout,
                stderr,
                file,
            })
        }),
        ..CaseResult::not_run(&setup.case.name, judgement.verdict, judgement.message)
    }
}
