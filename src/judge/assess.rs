//! Judges the output of a program that ended well.

use super::output::{Answer, Output};
use super::verdict::Ruling;
use super::{Judge, Result, Trouble};
use crate::compare::{self, Open, Rules};
use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::program::Program;
use crate::sandbox::Isolation;
use std::io::{self, BufRead, BufReader, Read};

fn without_bom<'a>(bytes: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut reader = BufReader::with_capacity(16, bytes);
    if reader.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        reader.consume(3);
    }
    Ok(Box::new(reader))
}

fn compared(answer: &Answer, output: &Output, rules: &Rules) -> io::Result<Ruling> {
    let expected: Open = &|| answer.open();
    let actual: Open = &|| {
        if answer.is_text {
            without_bom(output.open()?)
        } else {
            output.open()
        }
    };
    let Some(mismatch) = compare::compare(expected()?, actual()?, rules)? else {
        return Ok(Ruling::new(Verdict::Accepted, ""));
    };
    let (message, difference) = compare::explain(expected, actual, mismatch, rules)?;
    let verdict = if mismatch.layout_only {
        Verdict::PresentationError
    } else {
        Verdict::WrongAnswer
    };
    let mut ruling = Ruling::new(verdict, message);
    ruling.detail.difference = Some(difference);
    ruling.detail.tally = compare::tally(expected()?, actual()?, rules)?;
    let mut start = Vec::new();
    expected()?.take(4096).read_to_end(&mut start)?;
    if answer.is_text && str::from_utf8(&start).is_err_and(|error| error.error_len().is_some()) {
        let hint =
            "the expected output is not UTF-8; if it was saved as CP949, save it again as UTF-8";
        ruling.detail.hints.push(hint.into());
    }
    if start.contains(&b'\r') && !start.contains(&b'\n') {
        let hint = "the expected output ends its lines with CR alone; save it with LF or CRLF";
        ruling.detail.hints.push(hint.into());
    }
    Ok(ruling)
}

impl Judge<'_> {
    pub(super) fn require_answer(&self, case: &Case) -> Result<()> {
        if case.answer.symlink_metadata().is_ok() {
            return Ok(());
        }
        let advice = if self.problem.imported {
            ""
        } else {
            "; `minejudge bless` writes it from the reference"
        };
        Err(Trouble::Failed(format!(
            "there is no expected output {}{advice}",
            case.answer.display()
        )))
    }

    pub(super) fn run_and_assess(
        &self,
        program: &Program,
        case: &Case,
    ) -> Result<(CaseResult, Option<Output>)> {
        self.require_answer(case)?;
        let rules = &case.settings.rules;
        let answer = self.checkers.is_empty().then(|| Answer {
            path: case.answer.clone(),
            is_text: rules.reads_text(),
        });
        // A program that is not isolated may write its output over the answer, and so match it.
        let stamp = || {
            let file = (program.isolation == Isolation::Trusted)
                .then(|| case.answer.metadata().ok())??;
            Some((file.len(), file.modified().ok()))
        };
        let before = stamp();
        let mut attempt = self.attempt(program, case, answer.as_ref())?;
        if stamp() != before {
            return Err(Trouble::Failed(format!(
                "{} changed while the program ran; if the program writes that file, restore it and pass --output-file",
                case.answer.display()
            )));
        }
        if let Some(failure) = attempt.failure() {
            return Ok((self.conclude(&attempt.run, case, failure), None));
        }
        let ruling = match answer {
            _ if attempt.output.equals_answer()? => Ruling::new(Verdict::Accepted, ""),
            Some(answer) => compared(&answer, &attempt.output, rules)?,
            None => self.check(case, &attempt.output)?,
        };
        Ok((
            self.conclude(&attempt.run, case, ruling),
            Some(attempt.output),
        ))
    }
}
