//! Confirms a suspected cause by running two builds of a program on a case.

use super::prepared::{BuildComparison, PreparedProgram};
use crate::model::FailureCause;
use crate::problem::Case;

impl BuildComparison {
    /// Returns the cause if the two builds behave differently on `case`.
    pub fn confirmed_on(&self, case: &Case) -> Option<FailureCause> {
        let outcome = |program: &PreparedProgram| {
            let result = program.run(case).result;
            let behaviour = result.failure.map(|failure| failure.behaviour);
            Some((result.verdict, behaviour)).filter(|_| result.verdict.is_conclusive())
        };
        let first = outcome(&self.first)?;
        // The last run rules out a program whose output changes on every run anyway.
        let differs = outcome(&self.second)? != first && outcome(&self.first)? == first;
        differs.then(|| self.cause.clone())
    }
}
