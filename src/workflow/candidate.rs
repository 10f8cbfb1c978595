//! The program to be judged, as the user names it and as it is made ready.

use super::{Context, Error, Result};
use crate::problem::{Problem, Source, Tool};
use crate::program::{BuildError, Program, Role, Staged};
use std::ffi::OsString;

pub enum Contender {
    Reference,
    Solution(Source),
    Command {
        line: OsString,
        language: Option<String>,
    },
}

pub(super) enum Candidate {
    Ready(Program),
    Staged(Box<Staged>),
    /// It could not even be staged.
    Unfit(BuildError),
}

impl Candidate {
    pub fn stage(context: Context, source: &Source, problem: &Problem, role: Role) -> Self {
        context
            .builder
            .stage(source, problem, role)
            .map_or_else(Self::Unfit, |staged| Self::Staged(Box::new(staged)))
    }

    pub fn build(&self, context: Context) -> Result<Program, BuildError> {
        match self {
            Self::Ready(program) => Ok(program.clone()),
            Self::Staged(staged) => context.builder.build(staged),
            Self::Unfit(error) => Err(error.clone()),
        }
    }
}

fn reference_of(problem: &Problem) -> Result<&Tool> {
    problem.reference.as_ref().ok_or_else(|| {
        Error::Usage(format!(
            "{} has no reference; name one with --reference or in problem.toml, \
             or give `run` a program with --solution or --cmd",
            problem.address.display()
        ))
    })
}

pub(super) fn built_reference(context: Context, problem: &Problem) -> Result<Program> {
    Ok(match reference_of(problem)? {
        Tool::Builtin(builtin) => Program::builtin(*builtin),
        Tool::Source(source) => {
            context
                .builder
                .build_own("reference", source, problem, Role::Example)?
                .0
        }
    })
}

impl Contender {
    pub(super) fn label(&self) -> String {
        match self {
            Self::Reference => "reference".into(),
            Self::Solution(source) => source.path.display().to_string(),
            Self::Command { line, .. } => line.to_string_lossy().into_owned(),
        }
    }

    pub(super) fn candidate(&self, context: Context, problem: &Problem) -> Result<Candidate> {
        let (source, role) = match self {
            Self::Solution(source) => (source, Role::Contestant),
            Self::Reference => match reference_of(problem)? {
                Tool::Builtin(builtin) => return Ok(Candidate::Ready(Program::builtin(*builtin))),
                Tool::Source(source) => (source, Role::Example),
            },
            Self::Command { line, language } => {
                let language = language.as_deref().unwrap_or("command");
                let allowance = problem
                    .languages
                    .get(language)
                    .and_then(|row| row.allowance);
                return Ok(Candidate::Ready(Program::shell(
                    line,
                    language,
                    allowance.unwrap_or_default(),
                )));
            }
        };
        context.require_sandbox()?;
        match Candidate::stage(context, source, problem, role) {
            Candidate::Unfit(error @ BuildError::Unrecognized(_)) => Err(error.into()),
            candidate => Ok(candidate),
        }
    }
}
