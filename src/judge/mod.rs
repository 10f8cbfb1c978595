//! Judges one program on one case. Every command goes through [`Judge`].

mod assess;
mod attempt;
mod checker;
mod hints;
mod interaction;
mod jury;
mod output;
mod protocol;
pub mod schedule;
mod score;
mod verdict;

pub use jury::{Generator, Validators};
pub use output::Output;
pub use score::{Scored, overall_verdict, score};

use crate::model::{CaseResult, Verdict};
use crate::problem::{Case, Problem, Protocol};
use crate::program::{BuildError, Builder, Key, Program, Role};
use crate::sandbox::{Sandbox, SandboxError};

/// Why a case could not be judged. It is never the contestant's fault.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("interrupted")]
    Interrupted,
    #[error("{0}")]
    Failed(String),
}

impl From<SandboxError> for Trouble {
    fn from(error: SandboxError) -> Self {
        BuildError::from(error).into()
    }
}

impl From<BuildError> for Trouble {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Interrupted => Self::Interrupted,
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<std::io::Error> for Trouble {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(format!("cannot judge the case: {error}"))
    }
}

impl Trouble {
    fn unreadable(path: &std::path::Path, error: std::io::Error) -> Self {
        Self::Failed(format!("cannot read {}: {error}", path.display()))
    }

    fn into_result(self, case: &Case) -> CaseResult {
        match self {
            Self::Interrupted => CaseResult::unrun(&case.name, Verdict::Skipped, "interrupted"),
            Self::Failed(message) => CaseResult::unrun(&case.name, Verdict::JudgeError, message),
        }
    }
}

type Result<T, E = Trouble> = std::result::Result<T, E>;

/// A checker or an interactor, ready to run.
struct Referee {
    program: Program,
    protocol: Protocol,
}

/// A problem with its checkers built.
pub struct Judge<'a> {
    pub problem: &'a Problem,
    /// The digest of what this judge adds to a verdict, beside the case and the limits.
    pub key: String,
    sandbox: &'a Sandbox,
    checkers: Vec<Referee>,
    interactor: Option<Referee>,
}

impl<'a> Judge<'a> {
    pub fn new(builder: &'a Builder, problem: &'a Problem) -> Result<Self> {
        let mut key = Key::new();
        key.add(&(&problem.io, problem.checker_limits));
        let mut build = |what, checker: &crate::problem::Checker| -> Result<Referee> {
            let (program, digest) =
                builder.build_own(what, &checker.source, problem, Role::Jury)?;
            let protocol = checker.protocol;
            key.add(&(what, digest, protocol));
            Ok(Referee { program, protocol })
        };
        let checkers = problem
            .checkers
            .iter()
            .map(|checker| build("checker", checker));
        Ok(Self {
            checkers: checkers.collect::<Result<_>>()?,
            interactor: problem
                .interactor
                .as_ref()
                .map(|i| build("interactor", i))
                .transpose()?,
            key: key.finish(),
            sandbox: &builder.sandbox,
            problem,
        })
    }

    pub fn judge(&self, program: &Program, case: &Case) -> CaseResult {
        self.judge_keeping_output(program, case).0
    }

    /// The output comes too, unless the program failed before it was judged.
    pub fn judge_keeping_output(
        &self,
        program: &Program,
        case: &Case,
    ) -> (CaseResult, Option<Output>) {
        let judged = match &self.interactor {
            Some(interactor) => self
                .interact(program, interactor, case)
                .map(|result| (result, None)),
            None => self.run_and_assess(program, case),
        };
        let (mut result, output) =
            judged.unwrap_or_else(|trouble| (trouble.into_result(case), None));
        result.hidden = case.hidden;
        (result, output)
    }

    /// Runs a program on a case that has no answer yet, for its output.
    pub fn produce(&self, program: &Program, case: &Case) -> Result<Output, Box<CaseResult>> {
        let attempt = self
            .attempt(program, case, None)
            .map_err(|trouble| trouble.into_result(case))?;
        match attempt.failure() {
            None => Ok(attempt.output),
            Some(failure) => Err(Box::new(self.conclude(&attempt.run, case, failure))),
        }
    }
}
