//! Judges a case of an interactive problem.

use super::attempt::Run;
use super::protocol::{self, OUTPUT, Said};
use super::verdict::Ruling;
use super::{Judge, Output, Referee, Result, schedule};
use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::program::Program;
use crate::sandbox::{Stop, converse, read_result};

struct Exchange<'a> {
    run: Run<'a>,
    /// Absent when both sides ended well and the checkers are to decide.
    ruling: Option<Ruling>,
    /// What a testlib interactor leaves for the checker.
    output: Output,
    transcript: String,
}

/// Whose word stands. An interactor that was left waiting objects only to the contestant's having
/// gone, so the reason why it went says more. One that never ends is at fault, unless the
/// contestant failed by itself and not by waiting for it.
fn weigh(
    interactor: Ruling,
    is_content: bool,
    has_hung: bool,
    left_waiting: bool,
    run: &Run,
) -> Ruling {
    let may_be_victim = has_hung && run.execution.stop == Some(Stop::Wall);
    let yields =
        is_content && interactor.verdict != Verdict::JudgeError || left_waiting && !may_be_victim;
    run.failure().filter(|_| yields).unwrap_or(interactor)
}

impl Judge<'_> {
    fn exchange<'p>(
        &self,
        program: &'p Program,
        interactor: &Referee,
        case: &Case,
    ) -> Result<Exchange<'p>> {
        let limits = self.limits_for(program);
        let (mut ours, our_job) = self.set_up(program, &limits, case)?;
        let (mut theirs, mut their_job) = self.set_up_referee(interactor, case, None)?;
        // Waiting for the contestant is not its fault, so it must outlast the contestant.
        their_job.bounds.wall = our_job.bounds.wall + self.problem.checker_limits.time.0;
        let is_content = |exit| protocol::is_content(interactor.protocol, exit);
        let dialogue = converse((&mut ours, &our_job), (&mut theirs, &their_job), is_content)?;
        let said = Said {
            role: "interactor",
            execution: &dialogue.interactor.execution,
            stdout: "",
            stderr: &dialogue.interactor.stderr.text(),
            work: theirs.work_folder(),
        };
        let mut word = protocol::ruling(
            interactor,
            &said,
            &self.problem.checker_limits,
            case.full_score,
        );
        let has_hung = matches!(said.execution.stop, Some(Stop::Wall | Stop::Cpu));
        if said.execution.stop == Some(Stop::Wall) {
            word.message = "the interactor did not end".into();
        }
        let mut output = Output::new(None, self.sandbox.scratch())?;
        if let Ok(mut file) = read_result(&theirs.work_folder().join(OUTPUT)) {
            std::io::copy(&mut file, &mut output)?;
        }
        let run = Run {
            program,
            limits,
            execution: dialogue.contestant.execution,
            stderr: program.in_own_terms(&dialogue.contestant.stderr.text()),
        };
        let ruling = weigh(
            word,
            is_content(said.execution.exit),
            has_hung,
            dialogue.left_waiting,
            &run,
        );
        let is_open =
            ruling.verdict == Verdict::Accepted && ruling.credit.or(ruling.points).is_none();
        Ok(Exchange {
            ruling: (!is_open || self.checkers.is_empty()).then_some(ruling),
            run,
            output,
            transcript: dialogue.transcript,
        })
    }

    pub(super) fn interact(
        &self,
        program: &Program,
        interactor: &Referee,
        case: &Case,
    ) -> Result<CaseResult> {
        if !self.checkers.is_empty() {
            self.require_answer(case)?;
        }
        let is_doubtful = |exchange: &Exchange| {
            exchange.run.is_doubtful()
                && exchange
                    .ruling
                    .as_ref()
                    .is_some_and(|r| r.verdict == Verdict::TimeLimit)
        };
        let exchange =
            schedule::until_sure(|| self.exchange(program, interactor, case), is_doubtful)?;
        let mut ruling = match exchange.ruling {
            Some(ruling) => ruling,
            None => self.check(case, &exchange.output)?,
        };
        ruling.detail.dialogue = Some(exchange.transcript).filter(|text| !text.is_empty());
        if ruling.verdict == Verdict::TimeLimit && exchange.run.execution.stop == Some(Stop::Wall) {
            ruling
                .detail
                .hints
                .push("both sides were waiting; flush the output after each line".into());
        }
        Ok(self.conclude(&exchange.run, case, ruling))
    }
}
