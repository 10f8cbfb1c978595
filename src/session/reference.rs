//! Turns a new input into a case, by validating it and getting the answer from the reference. Every
//! command that creates cases uses this module.

use super::context::Session;
use super::error::Result;
use super::solution::reference_of;
use crate::engine::{InputValidators, PreparedProgram, SettledProblem};
use crate::model::Fault;
use crate::problem::{Case, Problem};
use std::io::{self, Read};
use tempfile::{NamedTempFile, TempPath};

/// A problem's reference solution and its input validators, built and ready to run.
pub struct ReferenceRunner<'a> {
    pub session: &'a Session,
    pub program: PreparedProgram,
    pub validators: InputValidators<'a>,
}

impl<'a> ReferenceRunner<'a> {
    pub fn build(
        session: &'a Session,
        problem: &'a Problem,
        settled: &SettledProblem,
    ) -> Result<Self> {
        let engine = &session.engine;
        Ok(Self {
            session,
            program: engine.prepare_reference(reference_of(problem)?, settled)?,
            validators: InputValidators::build(engine, problem)?,
        })
    }

    /// Writes `content` to a file that is deleted when the returned path is dropped.
    pub fn temp_file(&self, mut content: impl Read) -> io::Result<TempPath> {
        let mut file = NamedTempFile::new_in(self.session.engine.scratch())?;
        io::copy(&mut content, &mut file)?;
        Ok(file.into_temp_path())
    }

    /// Returns a copy of the case `template` with `input` as its input, and the temporary file that
    /// holds that input. If a validator rejects the input, the inner `Err` holds its reason.
    pub fn validated_case(
        &self,
        template: &Case,
        input: &[u8],
    ) -> Result<Result<(Case, TempPath), String>, Fault> {
        let file = self.temp_file(input)?;
        let case = template.clone().with_input(&*file);
        Ok(self
            .validators
            .rejection(&case)?
            .map_or(Ok((case, file)), Err))
    }
}
