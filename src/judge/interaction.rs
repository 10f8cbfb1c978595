//! Judges a case of an interactive problem.

use super::checker::{BuiltChecker, check};
use super::output::ProgramOutput;
use super::protocol::{self, OUTPUT};
use super::result::case_result;
use super::run::ProgramRun;
use super::setup::RunSetup;
use super::verdict::Judgement;
use crate::model::{CaseResult, Fault, Hint, Verdict};
use crate::sandbox::{OutputExcerpt, StopReason, run_interactive};

struct InteractionResult<'a> {
    run: ProgramRun<'a>,
    judgement: Judgement,
    /// The file that a testlib interactor leaves for the checker.
    output: ProgramOutput,
    transcript: String,
    flooded: bool,
}

/// How the interactor ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InteractorEnding {
    Accepted,
    /// The interactor rejected the contestant's output, or failed for a reason of its own.
    Rejected,
    /// The interactor was still waiting for input when the contestant's program ended. Its only
    /// complaint was the missing input.
    LeftWaiting,
    /// The interactor was still waiting for input when the contestant's program ended, and the
    /// interactor never exited.
    Hung,
}

/// Whether the verdict comes from the contestant's crash or exceeded limit, instead of from the
/// interactor's decision. If the interactor hangs and the contestant only reaches the wall-clock
/// limit while waiting for it, the interactor is at fault.
pub fn contestant_decides(ending: InteractorEnding, contestant: Option<StopReason>) -> bool {
    match ending {
        InteractorEnding::Accepted | InteractorEnding::LeftWaiting => true,
        InteractorEnding::Hung => contestant != Some(StopReason::Wall),
        InteractorEnding::Rejected => false,
    }
}

fn exchange<'a>(
    setup: &RunSetup<'a>,
    interactor: &BuiltChecker,
) -> Result<InteractionResult<'a>, Fault> {
    let (mut ours, our_job) = setup.lease()?;
    let (mut theirs, mut their_job) = interactor.lease(setup)?;
    theirs.exclude_contents_from_disk_limit(&mut their_job);
    // The interactor has to wait for the contestant's program, so the interactor needs a longer
    // wall-clock limit than that program.
    their_job.limits.wall = our_job.limits.wall + setup.spec.checker_limits.time.0;
    let accepts = |exit| protocol::accepts(interactor.protocol, exit);
    let kept = OutputExcerpt::with_capacity(setup.case.capture_limit);
    let dialogue = run_interactive(
        (&mut ours, &our_job),
        (&mut theirs, &their_job),
        kept,
        accepts,
    )?;
    let (execution, work) = (&dialogue.interactor.execution, theirs.work_folder());
    let printed = [&OutputExcerpt::default(), &dialogue.interactor.stderr];
    let mut judgement = interactor.judgement("interactor", setup, execution, printed, work);
    if execution.stop == Some(StopReason::Wall) {
        judgement.message = "the interactor did not end".into();
    }
    let ending = match execution.stop {
        _ if accepts(execution.exit) && judgement.fault.is_none() => InteractorEnding::Accepted,
        _ if !dialogue.interactor_was_waiting => InteractorEnding::Rejected,
        Some(StopReason::Wall | StopReason::Cpu) => InteractorEnding::Hung,
        _ => InteractorEnding::LeftWaiting,
    };
    let scratch = setup.runner.sandbox.scratch();
    let output = ProgramOutput::of_file(&work.join(OUTPUT), scratch)?;
    let output = output.map_or_else(|| ProgramOutput::new(None, scratch), Ok)?;
    let run = ProgramRun {
        call: None,
        program: setup.program,
        case: setup.case,
        limits: setup.limits,
        execution: dialogue.contestant.execution,
        stderr: (setup.program).with_original_names(&dialogue.contestant.stderr.text()),
        captured: (setup.case.capture_limit).map(|_| (dialogue.contestant.stdout.text(), None)),
    };
    if dialogue.flooded {
        let what = "it said more than the interactor could deal with in time";
        judgement = Judgement::new(Verdict::TimeLimit, what);
    } else if contestant_decides(ending, run.execution.stop) {
        judgement = run.failure().unwrap_or(judgement);
    }
    Ok(InteractionResult {
        run,
        judgement,
        output,
        transcript: dialogue.transcript,
        flooded: dialogue.flooded,
    })
}

/// Runs the program against the interactor. Also returns the output file that the interactor wrote.
pub fn interact(
    setup: &RunSetup,
    interactor: &BuiltChecker,
    checkers: &[BuiltChecker],
) -> Result<(CaseResult, ProgramOutput), Fault> {
    let is_doubtful = |e: &InteractionResult| {
        e.run.is_unreliable()
            && matches!(
                e.judgement.verdict,
                Verdict::TimeLimit | Verdict::RuntimeError
            )
    };
    let exchange = (setup.runner).retry_alone(|| exchange(setup, interactor), is_doubtful)?;
    let mut judgement = exchange.judgement;
    let is_open = judgement.verdict == Verdict::Accepted && judgement.award.is_none();
    if is_open && !checkers.is_empty() {
        judgement = check(setup, checkers, &exchange.output)?;
    }
    judgement.detail.dialogue = Some(exchange.transcript).filter(|text| !text.is_empty());
    let is_waiting = !exchange.flooded && exchange.run.execution.stop == Some(StopReason::Wall);
    if judgement.verdict == Verdict::TimeLimit && is_waiting {
        judgement.detail.hints.push(Hint::FlushOutput);
    }
    Ok((
        case_result(setup, &exchange.run, judgement),
        exchange.output,
    ))
}
