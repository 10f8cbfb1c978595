//! Builds the edited copies of a program that `--find-fix` and `audit --mutants` try. There are
//! hundreds of them and each is used once, so none is put in the cache.

use super::instance::Engine;
use super::prepared::PreparedProgram;
use super::settled::SettledProblem;
use crate::judge::CaseJudge;
use crate::language::LanguageRegistry;
use crate::model::{Fault, Visibility};
use crate::problem::{ProblemSpec, ProgramSources};
use crate::program::{BuildReuse, PreparedBuild};
use std::sync::Arc;

pub struct MutantBuilder {
    engine: Engine,
    judge: Arc<CaseJudge>,
    reuse: BuildReuse,
    checks_syntax: bool,
}

impl MutantBuilder {
    /// Also returns the build of the unedited program. Unless `checks_syntax` is set, a script is
    /// not checked before it runs, so a syntax error shows as a failed case.
    pub fn new(
        engine: &Engine,
        problem: &SettledProblem,
        original: &ProgramSources,
        checks_syntax: bool,
    ) -> Result<(Self, PreparedProgram), Fault> {
        let judge = match problem.spec.suite {
            None => engine.judge_of(problem)?,
            Some(_) => {
                // No student sees what a mutant prints, so one build has the open and the hidden tests.
                let mut spec = ProblemSpec::clone(&problem.spec);
                spec.suite
                    .iter_mut()
                    .for_each(|suite| suite.build_secrecy = Visibility::Hidden);
                Arc::new(CaseJudge::new(
                    engine.builder(),
                    &spec.into(),
                    &problem.limits,
                )?)
            }
        };
        // A mutant that does not compile would be compiled again under every language standard. That
        // is worth the time only if the original needs it.
        for reuse in [BuildReuse::OnceWithoutRetries, BuildReuse::Once] {
            let builder = Self {
                engine: engine.clone(),
                judge: judge.clone(),
                reuse,
                checks_syntax,
            };
            if let Some(program) = builder.build(original)? {
                return Ok((builder, program));
            }
        }
        Err(Fault::Machine(format!(
            "{} no longer compiles",
            original.name
        )))
    }

    /// Returns `None` if the sources do not compile, or break the problem's rules.
    pub fn build(&self, sources: &ProgramSources) -> Result<Option<PreparedProgram>, Fault> {
        let builder = self.engine.builder();
        let mut build = match PreparedBuild::new(builder, sources, &self.judge.spec) {
            Ok(Ok(build)) => build,
            Ok(Err(_)) | Err(Fault::Submission(_)) => return Ok(None),
            Err(fault) => return Err(fault),
        };
        let plan = &mut build.plan;
        (plan.reuse, plan.edited_source) = (self.reuse, None);
        // A problem's own compile command may do more than check the syntax.
        let usual = LanguageRegistry::built_in().config(&plan.language);
        let is_syntax_check =
            usual.is_some_and(|it| it.is_interpreted() && it.compile == plan.config.compile);
        if is_syntax_check && !self.checks_syntax && plan.suite.is_none() {
            plan.config.compile = None;
        }
        let prepared = |(program, _)| {
            PreparedProgram::new(&self.engine, self.judge.clone(), program, Some(sources))
        };
        Ok(build.run(builder)?.ok().map(prepared))
    }
}
