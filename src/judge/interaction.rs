//! Judges a case of an interactive problem.

use super::checker::{BuiltChecker, check};
use super::output::Output;
use super::protocol::{self, OUTPUT};
use super::result::case_result;
use super::run::Run;
use super::setup::Setup;
use super::verdict::Ruling;
use crate::model::{CaseResult, Fault, Hint, Verdict};
use crate::sandbox::{OutputExcerpt, StopReason, run_interactive};

struct Exchange<'a> {
    run: Run<'a>,
    ruling: Ruling,
    /// The file that a testlib interactor leaves for the checker.
    output: Output,
    transcript: String,
    flooded: bool,
}

/// How the interactor ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Accepted,
    /// It rejected the contestant's output, or it failed by itself.
    Objected,
    /// It was still waiting for input when the contestant ended, and complained only of that.
    LeftWaiting,
    /// It was still waiting for input when the contestant ended, and never ended itself.
    Hung,
}

/// Whether the contestant's crash or passed limit takes precedence over the interactor's decision.
/// An interactor that never ends is at fault, unless the contestant failed for another reason than
/// waiting for it.
pub fn contestant_decides(ending: Ending, contestant: Option<StopReason>) -> bool {
    match ending {
        Ending::Accepted | Ending::LeftWaiting => true,
        Ending::Hung => contestant != Some(StopReason::Wall),
        Ending::Objected => false,
    }
}

fn exchange<'a>(setup: &Setup<'a>, interactor: &BuiltChecker) -> Result<Exchange<'a>, Fault> {
    let (mut ours, our_job) = setup.lease()?;
    let (mut theirs, mut their_job) = interactor.lease(setup)?;
    theirs.allow_for_contents(&mut their_job);
    // The interactor has to wait for the contestant, so its wall limit must be the longer one.
    their_job.bounds.wall = our_job.bounds.wall + setup.spec.checker_limits.time.0;
    let accepts = |exit| protocol::accepts(interactor.protocol, exit);
    let kept = OutputExcerpt::keeping(setup.case.shown);
    let dialogue = run_interactive(
        (&mut ours, &our_job),
        (&mut theirs, &their_job),
        kept,
        accepts,
    )?;
    let (execution, work) = (&dialogue.interactor.execution, theirs.work_folder());
    let printed = [&OutputExcerpt::default(), &dialogue.interactor.stderr];
    let mut ruling = interactor.ruling("interactor", setup, execution, printed, work);
    if execution.stop == Some(StopReason::Wall) {
        ruling.message = "the interactor did not end".into();
    }
    let ending = match execution.stop {
        _ if accepts(execution.exit) && ruling.fault.is_none() => Ending::Accepted,
        _ if !dialogue.left_waiting => Ending::Objected,
        Some(StopReason::Wall | StopReason::Cpu) => Ending::Hung,
        _ => Ending::LeftWaiting,
    };
    let scratch = setup.runner.sandbox.scratch();
    let output = Output::of_file(&work.join(OUTPUT), scratch)?;
    let output = output.map_or_else(|| Output::new(None, scratch), Ok)?;
    let run = Run {
        program: setup.program,
        case: setup.case,
        limits: setup.limits,
        execution: dialogue.contestant.execution,
        stderr: (setup.program).in_own_terms(&dialogue.contestant.stderr.text()),
        shown: (setup.case.shown).map(|_| (dialogue.contestant.stdout.text(), None)),
    };
    if dialogue.flooded {
        let what = "it said more than the interactor could deal with in time";
        ruling = Ruling::new(Verdict::TimeLimit, what);
    } else if contestant_decides(ending, run.execution.stop) {
        ruling = run.failure().unwrap_or(ruling);
    }
    Ok(Exchange {
        run,
        ruling,
        output,
        transcript: dialogue.transcript,
        flooded: dialogue.flooded,
    })
}

/// Runs the program against the interactor. Also returns the output file that the interactor wrote.
pub fn interact(
    setup: &Setup,
    interactor: &BuiltChecker,
    checkers: &[BuiltChecker],
) -> Result<(CaseResult, Output), Fault> {
    let is_doubtful = |e: &Exchange| {
        e.run.is_doubtful()
            && matches!(e.ruling.verdict, Verdict::TimeLimit | Verdict::RuntimeError)
    };
    let exchange = (setup.runner).retry_alone(|| exchange(setup, interactor), is_doubtful)?;
    let mut ruling = exchange.ruling;
    let is_open = ruling.verdict == Verdict::Accepted && ruling.award.is_none();
    if is_open && !checkers.is_empty() {
        ruling = check(setup, checkers, &exchange.output)?;
    }
    ruling.detail.dialogue = Some(exchange.transcript).filter(|text| !text.is_empty());
    let is_waiting = !exchange.flooded && exchange.run.execution.stop == Some(StopReason::Wall);
    if ruling.verdict == Verdict::TimeLimit && is_waiting {
        ruling.detail.hints.push(Hint::FlushOutput);
    }
    Ok((case_result(setup, &exchange.run, ruling), exchange.output))
}
