//! Judges an output against an answer that is a transcript, for a problem with `echo`.

use super::comparison::{answer_text, compare_selectively, compare_texts, text_of};
use super::output::ProgramOutput;
use super::setup::{RunSetup, unreadable};
use super::verdict::Judgement;
use crate::compare::{
    self, CompareMode, CompareRules, InputLineMissingFromTranscript, OutputSearcher, Transcript,
};
use crate::model::{CauseKind, FailureCause, Fault, quoted};
use crate::problem::Case;
use std::io::{self, Read, Write};

fn not_a_transcript(
    case: &Case,
    InputLineMissingFromTranscript { number, text }: InputLineMissingFromTranscript,
) -> Fault {
    let (answer, line) = (case.answer().display_path(), quoted(text));
    Fault::Problem(format!(
        "the answer of `{}` in {answer} does not show line {number} of the input, {line}, in its turn; \
         under `echo`, each typed line must end a line of the answer, so add it there or remove it from the input",
        case.name
    ))
}

/// Reads a transcript or an output. Under the mode `exact`, its bytes stay as they are.
fn read_all(mut text: impl Read, rules: &CompareRules) -> io::Result<Vec<u8>> {
    if rules.reads_text() {
        return text_of(text);
    }
    let mut bytes = Vec::new();
    text.read_to_end(&mut bytes).map(|_| bytes)
}

pub fn read_transcript(case: &Case) -> Result<Transcript, Fault> {
    let (answer, rules) = (case.answer(), &case.expectation.rules);
    let text = answer.open().and_then(|file| read_all(file, rules));
    Transcript::new(
        text.map_err(|error| unreadable(answer, error))?,
        answer_text(case.input())?,
    )
    .map_err(|line| not_a_transcript(case, line))
}

/// Returns a transcript that accepts `output`. It is what a terminal shows if the whole input is
/// pasted before the program starts.
pub fn as_transcript(setup: &RunSetup, output: &ProgramOutput) -> Result<ProgramOutput, Fault> {
    let mut transcript = ProgramOutput::new(None, setup.runner.sandbox.scratch())?;
    transcript.write_all(&answer_text(setup.case.input())?)?;
    output.write_to(&mut transcript)?;
    Ok(transcript)
}

pub fn compare_with_transcript(
    transcript: &Transcript,
    case: &Case,
    output: &ProgramOutput,
) -> Result<Judgement, Fault> {
    let rules = &case.expectation.rules;
    let actual = read_all(output.open()?, rules)?;
    let expected = transcript.expected_text(&actual, rules);
    let expected = expected.map_err(|line| not_a_transcript(case, line))?;
    let answer = case.answer().display_path();
    let mut judgement = if rules.mode == CompareMode::Numbers {
        let unusable = |why| {
            Fault::Problem(format!(
                "without its typed lines, the answer in {answer} tests nothing: {why}"
            ))
        };
        compare_selectively(
            &OutputSearcher::new(expected.text, rules).map_err(unusable)?,
            output,
        )?
    } else {
        let open = || io::Result::Ok(Box::new(&expected.text[..]) as _);
        compare_texts(&open, rules.reads_text(), output, rules)?
    };
    if !judgement.verdict.is_failure() {
        return Ok(judgement);
    }
    if expected.is_uncertain {
        return Err(Fault::Problem(format!(
            "the typed lines can be removed from {answer} in too many ways to try them all; \
             give this case an input with fewer equal lines"
        )));
    }
    judgement.message = format!("without the typed lines, {}", judgement.message);
    if compare::compare(transcript.text(), &actual[..], rules)?.is_none() {
        let text =
            "It prints the lines that it reads. The terminal shows those, so the program must not.";
        judgement.cause = Some(FailureCause::new(CauseKind::ExtraOutput, text));
    }
    Ok(judgement)
}
