//! `bless`: writes expected outputs from the reference, and keeps those that are there.

use super::candidate::built_reference;
use super::{Context, Error, Result};
use crate::files::atomic::{self, Existing};
use crate::judge::{Judge, Output, Trouble, Validators};
use crate::model::{CaseResult, Difference, Verdict};
use crate::problem::{Case, Problem};
use crate::program::Program;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Write nothing.
    Check,
    WriteMissing,
    Overwrite,
}

/// What became of one file.
pub struct Change {
    pub path: PathBuf,
    pub state: State,
}

pub enum State {
    Unchanged,
    Written,
    Overwritten,
    Missing,
    /// It was kept, though it would be written differently now.
    Differs {
        message: String,
        difference: Option<Difference>,
    },
    /// The validator refused the input, or the generator does not repeat itself.
    Unsound(String),
    ReferenceFailed(Box<CaseResult>),
    Failed(String),
    Interrupted,
}

impl From<Trouble> for State {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Interrupted => Self::Interrupted,
            Trouble::Failed(message) => Self::Failed(message),
        }
    }
}

impl Policy {
    /// Writes the file if the policy allows it. `obstacle` says how an existing one differs.
    pub(super) fn write(
        self,
        path: &Path,
        obstacle: Option<State>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> State {
        let (existing, done) = match (self, obstacle) {
            (Self::Check, None) => return State::Missing,
            (Self::Check | Self::WriteMissing, Some(state)) => return state,
            (Self::Overwrite, Some(_)) => (Existing::Replace, State::Overwritten),
            (_, None) => (Existing::Keep, State::Written),
        };
        atomic::write(path, existing, fill).map_or_else(
            |error| State::Failed(format!("cannot write it: {error}")),
            |()| done,
        )
    }
}

/// The reference, and all that is needed to trust its output.
pub(super) struct Oracle<'a> {
    pub judge: Judge<'a>,
    pub validators: Validators<'a>,
    pub reference: Program,
    pub scratch: &'a Path,
}

impl<'a> Oracle<'a> {
    pub fn new(context: Context<'a>, problem: &'a Problem) -> Result<Self> {
        Ok(Self {
            reference: built_reference(context, problem)?,
            scratch: context.builder.sandbox.scratch(),
            judge: Judge::new(context.builder, problem)?,
            validators: Validators::new(context.builder, problem)?,
        })
    }

    pub fn require_valid(&self, case: &Case) -> Result<(), State> {
        match self
            .validators
            .objection(&self.judge.input_of(case)?, &case.settings)?
        {
            Some(objection) => Err(State::Unsound(format!(
                "the input is not valid: {objection}"
            ))),
            None => Ok(()),
        }
    }

    /// A checker may find fault with a stale answer. Then the fault goes with that answer.
    fn passes_as_answer(&self, case: &Case, output: &Output) -> bool {
        let draft = tempfile::NamedTempFile::new_in(self.scratch)
            .and_then(|mut draft| output.write_to(&mut draft).map(|()| draft));
        draft.is_ok_and(|draft| {
            let trial = Case {
                answer: draft.path().into(),
                ..case.clone()
            };
            self.judge.judge(&self.reference, &trial).verdict == Verdict::Accepted
        })
    }

    /// The reference's output and how the answer that is there differs from it, unless it is fine.
    pub fn consult(&self, case: &Case) -> Result<(Output, Option<State>), State> {
        let failed = |result: CaseResult| match result.verdict {
            Verdict::Skipped => State::Interrupted,
            Verdict::JudgeError => State::Failed(result.message),
            _ => State::ReferenceFailed(Box::new(result)),
        };
        if case.answer.symlink_metadata().is_err() {
            return Ok((
                self.judge
                    .produce(&self.reference, case)
                    .map_err(|result| failed(*result))?,
                None,
            ));
        }
        match self.judge.judge_keeping_output(&self.reference, case) {
            (result, _) if result.verdict == Verdict::Accepted => Err(State::Unchanged),
            (result, Some(output))
                if result.verdict != Verdict::JudgeError
                    || self.passes_as_answer(case, &output) =>
            {
                let difference = result.detail.and_then(|detail| detail.difference);
                Ok((
                    output,
                    Some(State::Differs {
                        message: result.message,
                        difference,
                    }),
                ))
            }
            (result, _) => Err(failed(result)),
        }
    }
}

pub(super) fn require_writable(problem: &Problem) -> Result<()> {
    match problem.imported {
        true => Err(Error::Usage(format!(
            "{} is a package, which minejudge only reads; `minejudge verify` checks it",
            problem.address.display()
        ))),
        false => Ok(()),
    }
}

pub fn bless(context: Context, problem: &Problem, policy: Policy) -> Result<Vec<Change>> {
    require_writable(problem)?;
    if problem.interactor.is_some() {
        return Err(Error::Usage(format!(
            "{} is interactive, so it has no outputs to write",
            problem.name
        )));
    }
    let oracle = Oracle::new(context, problem)?;
    Ok(context.stage(
        "solving",
        problem.selected_cases().collect(),
        |(_, case)| {
            let consulted = oracle
                .require_valid(case)
                .and_then(|()| oracle.consult(case));
            let write = |(output, obstacle): (Output, _)| {
                policy.write(&case.answer, obstacle, |out| output.write_to(out))
            };
            let state = consulted.map_or_else(|state| state, write);
            let path = if matches!(state, State::Unsound(_)) {
                &case.input
            } else {
                &case.answer
            };
            Change {
                path: path.clone(),
                state,
            }
        },
    ))
}
