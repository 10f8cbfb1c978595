//! The answers that are not the text which a program must print.

use super::call::read_answer;
use super::echo::{compare_with_transcript, read_transcript};
use super::output::ProgramOutput;
use super::run::ProgramRun;
use super::setup::RunSetup;
use super::verdict::Judgement;
use crate::compare::{JsonValue, Transcript};
use crate::model::Fault;

pub enum ParsedAnswer {
    /// The value that the function must return, under `call`.
    Value(JsonValue),
    /// The output together with the typed lines, under `echo`.
    Transcript(Transcript),
}

impl ParsedAnswer {
    /// Returns `None` if the answer is compared with the output as it is.
    pub fn read(&RunSetup { spec, case, .. }: &RunSetup) -> Option<Result<Self, Fault>> {
        match spec.rules.call {
            Some(_) => Some(read_answer(case).map(Self::Value)),
            None => (spec.io.echo).then(|| read_transcript(case).map(Self::Transcript)),
        }
    }

    pub fn compare(&self, run: &ProgramRun, output: &ProgramOutput) -> Result<Judgement, Fault> {
        match (self, &run.call) {
            (Self::Value(answer), Some(call)) => {
                Ok(call.compare(answer, &run.case.expectation.rules))
            }
            (Self::Value(_), None) => Err(Fault::Problem("no function was called".into())),
            (Self::Transcript(transcript), _) => {
                compare_with_transcript(transcript, run.case, output)
            }
        }
    }
}
