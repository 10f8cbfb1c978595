//! An input from the command line, which is run as the only case and may be saved as a new case.

use crate::import::ProblemOverrides;
use crate::problem::{Case, CaseSelection, ExpectedExit, Problem};
use crate::session::new_case::{unused_case, write_case};
use crate::session::{Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct PastedInput {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    /// The name of the case to save it as.
    pub save: Option<String>,
}

impl PastedInput {
    pub fn destination(&self, problem: &Problem) -> Result<Option<Case>> {
        let case = self.save.as_ref().map(|name| unused_case(problem, name));
        case.transpose()
    }

    pub fn save(&self, case: &Case, answer: &[u8]) -> Result<PathBuf> {
        write_case(case, &self.input, answer)?;
        Ok(case.input().path().to_owned())
    }

    /// Saves the input with the program's output as its answer. A result holds the output as text,
    /// so output that is not UTF-8 is refused.
    pub fn save_output(&self, case: &Case, output: &str) -> Result<PathBuf> {
        if output.contains(char::REPLACEMENT_CHARACTER) {
            let what = "--save: the output is not UTF-8; give the expected bytes with --answer";
            return Err(Error::Usage(what.into()));
        }
        self.save(case, output.as_bytes())
    }

    /// Adds the input to `problem` as the only selected case. The other cases stay in the problem,
    /// so that the sandbox still hides their answers from the program.
    pub fn select_in(&self, problem: &mut Problem, scratch: &Path) -> Result<()> {
        let [input, answer] = ["pasted.in", "pasted.ans"].map(|name| scratch.join(name));
        std::fs::write(&input, &self.input)?;
        let spec = Arc::make_mut(&mut problem.spec);
        let mut case = problem.tools.case_template.clone();
        case.name = self.save.clone().unwrap_or("input".into());
        case.capture_limit =
            Some(ProblemOverrides::MAX_SHOWN.max(problem.limits.flags.output.unwrap_or_default()));
        match &self.answer {
            Some(bytes) => std::fs::write(&answer, bytes)?,
            None if spec.interactor.is_some() => spec.checkers.clear(),
            None => {
                case.expectation.exit.get_or_insert(ExpectedExit::SUCCESS);
                spec.max_passes = 1;
            }
        }
        problem.selection = CaseSelection([spec.cases.len()].into());
        spec.cases.push(case.with_input(input).with_answer(answer));
        spec.scoring = None;
        Ok(())
    }
}
