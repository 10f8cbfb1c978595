//! An input from the command line, as the one case to run and perhaps as a case to keep.

use crate::files::atomic::{self, Existing};
use crate::problem::{Case, ExpectedExit, Overrides, Problem, Selection, place_for_case};
use crate::workflow::bless::require_writable;
use crate::workflow::error::{Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Pasted {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// The name to keep it under.
    pub save: Option<String>,
}

impl Pasted {
    /// Where it is to be saved, which must be free.
    pub fn place(&self, problem: &Problem) -> Result<Option<Case>> {
        let Some(name) = &self.save else {
            return Ok(None);
        };
        require_writable(problem)?;
        let case = place_for_case(problem, name)?;
        match [case.input(), case.answer()]
            .iter()
            .find(|blob| blob.exists())
        {
            Some(taken) => Err(Error::Usage(format!(
                "--save: {} exists; choose another name",
                taken.shown()
            ))),
            None => Ok(Some(case)),
        }
    }

    /// The answer goes first, so that no search finds half a case.
    pub fn save(&self, place: &Case, answer: &[u8]) -> Result<PathBuf> {
        for (blob, bytes) in [(place.answer(), answer), (place.input(), &self.input)] {
            let written = atomic::write(blob.path(), Existing::Keep, |out| out.write_all(bytes));
            written.map_err(|e| Error::Usage(format!("cannot write {}: {e}", blob.shown())))?;
        }
        Ok(place.input().path().to_owned())
    }

    /// The result holds the output as text, and so only that can become an answer.
    pub fn save_output(&self, place: &Case, output: &str) -> Result<PathBuf> {
        if output.contains(char::REPLACEMENT_CHARACTER) {
            let what = "--save: the output is not UTF-8; give the expected bytes with --answer";
            return Err(Error::Usage(what.into()));
        }
        self.save(place, output.as_bytes())
    }

    /// The problem keeps its other cases, so that their answers stay hidden.
    pub fn select_in(&self, problem: &mut Problem, scratch: &Path) -> Result<()> {
        let [input, answer] = ["pasted.in", "pasted.ans"].map(|name| scratch.join(name));
        std::fs::write(&input, &self.input)?;
        let spec = Arc::make_mut(&mut problem.spec);
        let mut case = problem.tools.fresh_case.clone();
        case.name = self.save.clone().unwrap_or("input".into());
        case.shown =
            Some(Overrides::MOST_SHOWN.max(problem.limits.flags.output.unwrap_or_default()));
        match &self.answer {
            Some(bytes) => std::fs::write(&answer, bytes)?,
            None if spec.interactor.is_some() => spec.checkers.clear(),
            None => {
                case.expectation.exit.get_or_insert(ExpectedExit::SUCCESS);
                spec.most_passes = 1;
            }
        }
        problem.selection = Selection([spec.cases.len()].into());
        spec.cases.push(case.with_input(input).with_answer(answer));
        spec.scoring = None;
        Ok(())
    }
}
