//! `bless`: writes expected outputs from the reference, and keeps those that are there.

use crate::engine::SettledProblem;
use crate::files::NamedBlob;
use crate::files::atomic::{self, Existing};
use crate::judge::{Judge, Output, Validators, compare_written, input_of};
use crate::model::{CaseResult, Fault, OutputDiff, Verdict};
use crate::problem::{Case, JuryRole, Problem, RequiredFiles};
use crate::program::{Program, build_jury_program};
use crate::sandbox::Runner;
use crate::session::{Error, Result, Session, Target, reference_of};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::NamedTempFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteMode {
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
        difference: Option<OutputDiff>,
    },
    /// The validator refused the input, or the generator does not repeat itself.
    Unsound(String),
    ReferenceFailed(Box<CaseResult>),
    Failed(String),
    Interrupted,
}

impl From<Fault> for State {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cancelled => Self::Interrupted,
            fault => Self::Failed(fault.to_string()),
        }
    }
}

impl WriteMode {
    /// Writes the file if the mode allows it. `obstacle` says how an existing one differs.
    pub fn write(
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

fn failed(result: CaseResult) -> State {
    match result.verdict {
        Verdict::Skipped => State::Interrupted,
        Verdict::JudgeError => State::Failed(result.message),
        _ => State::ReferenceFailed(Box::new(result)),
    }
}

/// The reference, and all that is needed to trust its output.
pub struct Oracle<'a> {
    pub runner: Runner<'a>,
    pub judge: Arc<Judge>,
    pub validators: Validators<'a>,
    pub reference: Program,
}

impl<'a> Oracle<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        settled: &'a SettledProblem,
    ) -> Result<Self> {
        let builder = session.builder(settled);
        Ok(Self {
            runner: builder.runner,
            reference: build_jury_program(
                builder,
                JuryRole::Reference,
                reference_of(problem)?,
                &problem.spec,
            )?,
            judge: session.engine.judge_of(settled, session.cancel)?,
            validators: Validators::new(builder, problem)?,
        })
    }

    pub fn draft(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(self.runner.sandbox.scratch())
    }

    /// Why the case's input is not valid, if it is not.
    pub fn objection(&self, case: &Case) -> Result<Option<String>, Fault> {
        self.validators
            .objection(&input_of(case, &self.judge.spec.io)?, case)
    }

    pub fn require_valid(&self, case: &Case) -> Result<(), State> {
        match self.objection(case)? {
            Some(objection) => Err(State::Unsound(format!(
                "the input is not valid: {objection}"
            ))),
            None => Ok(()),
        }
    }

    /// A checker may find fault with a stale answer. Then the fault goes with that answer.
    fn passes_as_answer(&self, case: &Case, output: &Output) -> bool {
        let draft = self
            .draft()
            .and_then(|mut draft| output.write_to(&mut draft).map(|()| draft));
        draft.is_ok_and(|draft| {
            let trial = case.clone().with_answer(draft.path());
            self.judge
                .judge(self.runner, &self.reference, &trial)
                .verdict
                == Verdict::Accepted
        })
    }

    /// The reference's output and how the answer that is there differs from it, unless it is fine.
    pub fn consult(&self, case: &Case) -> Result<(Output, Option<State>), State> {
        let expectation = &case.expectation;
        let has_no_file = expectation.answer.is_inline() || expectation.matches.is_some();
        // An answer would quietly make such a case stricter than its keys say.
        let wants_none = has_no_file || expectation.has_own_demands() && !case.answer().exists();
        let mut case = case.clone();
        case.expectation.exit = Some(expectation.exit());
        case.expectation.writes.clear();
        let case = &case;
        if wants_none {
            return Err(match self.judge.judge(self.runner, &self.reference, case) {
                result if result.verdict == Verdict::Accepted => State::Unchanged,
                result => failed(result),
            });
        }
        if !case.answer().exists() {
            return Ok((
                self.judge
                    .produce(self.runner, &self.reference, case)
                    .map_err(|result| failed(*result))?,
                None,
            ));
        }
        match self
            .judge
            .judge_keeping_output(self.runner, &self.reference, case)
        {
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

pub fn require_writable(problem: &Problem) -> Result<()> {
    match problem.spec.imported {
        true => Err(Error::Usage(format!(
            "{} is a package, which minejudge only reads; `minejudge verify` checks it",
            problem.address.display()
        ))),
        false => Ok(()),
    }
}

/// Lets `write` write into each problem, and `show` have the changes before the next one's turn.
pub fn write_all(
    session: &Session,
    mut problems: Vec<Problem>,
    mode: WriteMode,
    write: impl Fn(&Problem, &SettledProblem) -> Result<Vec<Change>>,
    show: &dyn Fn(&[Change]) -> Result<()>,
) -> Result<Vec<Change>> {
    problems.iter().try_for_each(require_writable)?;
    let settled = session.settle(&mut problems, None)?;
    let mut changes = Vec::new();
    for (problem, settled) in problems.iter().zip(&settled) {
        if mode != WriteMode::Check {
            let recipes = problem.tools.recipes.iter().map(|recipe| &recipe.case);
            let cases = problem.spec.cases.iter().chain(recipes);
            let files = cases.flat_map(|case| [case.input().path(), case.answer().path()]);
            atomic::clear_drafts_beside(files);
        }
        let made = write(problem, settled)?;
        show(&made)?;
        changes.extend(made);
    }
    Ok(changes)
}

pub fn bless(
    session: &Session,
    target: &Target,
    mode: WriteMode,
    show: &dyn Fn(&[Change]) -> Result<()>,
) -> Result<Vec<Change>> {
    let write = |problem: &Problem, settled: &SettledProblem| {
        if problem.spec.interactor.is_some() {
            let name = &problem.spec.name;
            let what = format!("{name} is interactive, so it has no outputs to write");
            return Err(Error::Usage(what));
        }
        let (oracle, cases) = (
            Oracle::new(session, problem, settled)?,
            problem.selected_cases(),
        );
        let changes = session.stage("solving", cases.collect(), |case| {
            bless_case(&oracle, case, mode)
        });
        Ok(changes.into_iter().flatten().collect())
    };
    write_all(
        session,
        session.load(target, RequiredFiles::Inputs)?,
        mode,
        write,
        show,
    )
}

fn bless_case(oracle: &Oracle, case: &Case, mode: WriteMode) -> Vec<Change> {
    let answer = case.answer().path();
    let state = match oracle
        .require_valid(case)
        .and_then(|()| oracle.consult(case))
    {
        Ok((output, obstacle)) => mode.write(answer, obstacle, |out| output.write_to(out)),
        Err(state) => state,
    };
    let path = match state {
        State::Unsound(_) => case.input().path().into(),
        _ => answer.into(),
    };
    let is_sound = !matches!(
        state,
        State::Unsound(_) | State::ReferenceFailed(_) | State::Failed(_) | State::Interrupted
    );
    let mut changes = vec![Change { path, state }];
    if is_sound && !case.expectation.writes.is_empty() {
        changes.retain(|_| case.answer().exists());
        changes.extend(bless_written(oracle, case, mode));
    }
    changes
}

fn bless_written(oracle: &Oracle, case: &Case, mode: WriteMode) -> Vec<Change> {
    let wanted = &case.expectation.writes;
    let change = |file: &NamedBlob, state| Change {
        path: file.blob.path().into(),
        state,
    };
    let written = match oracle
        .judge
        .produce_files(oracle.runner, &oracle.reference, case)
    {
        Ok(written) => written,
        Err(result) => return vec![change(&wanted[0], failed(*result))],
    };
    let bless = |file: &NamedBlob, written: Option<Output>| {
        let written = written
            .ok_or_else(|| State::Failed(format!("the reference left no file {}", file.name)))?;
        let obstacle = match file.blob.exists() {
            true => {
                let ruling = compare_written(file, &written, &case.expectation.rules)?
                    .ok_or(State::Unchanged)?;
                Some(State::Differs {
                    message: ruling.message,
                    difference: ruling.detail.difference,
                })
            }
            false => None,
        };
        Ok(mode.write(file.blob.path(), obstacle, |out| written.write_to(out)))
    };
    let states = wanted.iter().zip(written);
    states
        .map(|(file, written)| change(file, bless(file, written).unwrap_or_else(|state| state)))
        .collect()
}
