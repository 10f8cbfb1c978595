//! Builds a case's result from its judgement, and adds the details that explain a failure.

use super::run::Run;
use super::setup::{Setup, copy_case_file};
use super::verdict::Ruling;
use super::{cause, hints};
use crate::files::Digest;
use crate::model::{
    CapturedOutput, CaseResult, FailureDetail, FailureSignature, Verdict, clip, join_list,
    last_lines,
};

const SMALL_INPUT_BYTES: u64 = 1024;
const SMALL_INPUT_LINES: usize = 30;

fn small_input(setup: &Setup) -> Option<String> {
    let input = Some(setup.case.input()).filter(|blob| blob.size() <= SMALL_INPUT_BYTES)?;
    let mut bytes = Vec::new();
    copy_case_file(input, &setup.spec.io, &mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    (1..=SMALL_INPUT_LINES)
        .contains(&text.lines().count())
        .then(|| text.into_owned())
}

/// Returns a digest that is equal for programs that fail in the same way, whatever their line
/// numbers and file names.
fn behaviour(ruling: &Ruling, run: &Run) -> String {
    let digest = match (ruling.verdict, ruling.output) {
        (Verdict::RuntimeError, _) => {
            Digest::of(&(format!("{:?}", run.exit()), cause::exception_name(run)))
        }
        (_, Some(output)) => output,
        (Verdict::WrongAnswer, None) => Digest::of(&(&ruling.message, &ruling.detail.dialogue)),
        (verdict, None) => Digest::of(&verdict),
    };
    digest.to_string()[..16].to_owned()
}

pub fn case_result(setup: &Setup, run: &Run, ruling: Ruling) -> CaseResult {
    let mut ruling = run.reconsider(ruling);
    let mut detail = None;
    let has_failed = ruling.verdict.is_failure() && ruling.fault.is_none();
    let failure = has_failed.then(|| FailureSignature {
        case_bytes: setup.case.invocation.size(),
        behaviour: behaviour(&ruling, run),
    });
    if ruling.verdict.is_failure() {
        if ruling.detail.stderr.is_none() {
            ruling.detail.stderr = last_lines(&run.stderr);
        }
        // The cause of a crash is more useful than a cause found in the incomplete output.
        ruling.cause = cause::of_crash(run, ruling.verdict).or(ruling.cause.take());
        hints::add(&mut ruling, run, &setup.spec.io);
        let invocation = &setup.case.invocation;
        let command = invocation.command_line(&setup.program.shown_name());
        let files = invocation.files.iter().map(|file| &file.name);
        detail = Some(Box::new(FailureDetail {
            command: command.map(|line| clip(&line, 2000)),
            files: Some(join_list(files)).filter(|names| !names.is_empty()),
            input: small_input(setup),
            ..ruling.detail
        }));
    }
    CaseResult {
        fault: ruling.fault,
        is_unreliable: ruling.is_unreliable,
        run: Some(run.stats()),
        student_message: ruling.student_message,
        award: ruling.award,
        cause: ruling.cause,
        failure,
        has_wrong_integer: ruling.has_wrong_integer,
        detail,
        printed: run.shown.clone().map(|(stdout, file)| {
            let stderr = run.stderr.clone();
            Box::new(CapturedOutput {
                stdout,
                stderr,
                file,
            })
        }),
        ..CaseResult::not_run(&setup.case.name, ruling.verdict, ruling.message)
    }
}
