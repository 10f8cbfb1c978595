//! Runs a built solution on a case. Every command runs solutions through this module.

use super::instance::Engine;
use super::settled::SettledProblem;
use super::task::Submission;
use crate::files::Blob;
use crate::judge::{CaseJudge, CaseRun, OutputUse, SuiteJudge};
use crate::language::Language;
use crate::model::{Bytes, CaseResult, FailureCause, Fault, Limits, Seconds, Verdict};
use crate::problem::{Case, JuryProgram, JuryRole, ProblemSpec, ProgramRole, ProgramSources};
use crate::program::{
    Compiled, DiagnosticChanges, PreparedBuild, Program, build_jury_program, unbuffered,
};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// A built program, together with the problem that it is judged on. Clones share the build.
#[derive(Clone)]
pub struct PreparedProgram {
    engine: Engine,
    judge: Arc<CaseJudge>,
    program: Arc<Program>,
    limits: Limits,
    /// `None` for a `--cmd` command and for a built-in solver.
    sources: Option<Arc<ProgramSources>>,
    /// The same sources built with the sanitizers, which is done only when it is first needed.
    sanitized: Arc<OnceLock<Option<Self>>>,
    /// The builds that test the compiler's warnings, which are also made when first needed.
    pub(super) warning_check_builds: Arc<WarningCheckBuilds>,
}

/// The builds with which the warnings about a C or C++ program are found and confirmed.
#[derive(Default)]
pub(super) struct WarningCheckBuilds {
    /// The build that asks the compiler for its warnings.
    pub with_warnings: OnceLock<Option<PreparedProgram>>,
    pub uninitialised: OnceLock<Option<BuildComparison>>,
    pub return_values: OnceLock<Vec<BuildComparison>>,
}

/// Two builds of a program that differ in one thing, such as the bytes with which local variables
/// start.
pub(super) struct BuildComparison {
    pub first: PreparedProgram,
    pub second: PreparedProgram,
    /// The cause to report if the two builds behave differently.
    pub cause: FailureCause,
}

/// Fails if one of the files has changed since its digest was taken. A result from the new content
/// must not be cached under the old digest.
pub(super) fn require_unchanged<'a>(
    mut files: impl Iterator<Item = &'a Blob>,
) -> Result<(), Fault> {
    files
        .find(|file| !file.is_unchanged())
        .map_or(Ok(()), |file| {
            Err(Fault::changed_in_use(&file.display_path()))
        })
}

/// Fails if the problem has a test suite. Its programs cannot be run on an input.
pub(super) fn refuse_suite(problem: &SettledProblem) -> Result<(), Fault> {
    let what = "is graded by its test suite, which needs source code and takes no input or answer";
    match problem.spec.suite {
        Some(_) => Err(Fault::Problem(format!("{} {what}", problem.spec.name))),
        None => Ok(()),
    }
}

impl Engine {
    /// Builds a submission, and the checkers of its problem.
    pub fn prepare(
        &self,
        submission: &Submission,
        problem: &SettledProblem,
    ) -> Result<Compiled<PreparedProgram>, Fault> {
        refuse_suite(problem)?;
        let program = match submission {
            Submission::Builtin(builtin) => {
                Ok(Program::builtin(builtin.name(), JuryRole::Reference))
            }
            Submission::Command { line, language } => {
                let config = problem.spec.languages.config(language);
                let allowance = config.and_then(|c| c.allowance).unwrap_or_default();
                Ok(Program::shell(line, language.clone(), allowance))
            }
            Submission::Sources(sources) => {
                match PreparedBuild::new(self.builder(), sources, &problem.spec)? {
                    Ok(build) => build.run(self.builder())?.map(|(program, _)| program),
                    Err(error) => Err(error),
                }
            }
        };
        let judge = self.judge_of(problem)?;
        Ok(program.map(|program| PreparedProgram::new(self, judge, program, submission.sources())))
    }

    /// Builds a problem's reference. If it does not compile, that is the problem's fault.
    pub fn prepare_reference(
        &self,
        reference: &JuryProgram,
        problem: &SettledProblem,
    ) -> Result<PreparedProgram, Fault> {
        refuse_suite(problem)?;
        let sources = reference
            .program()
            .map(|path| path.list(ProgramRole::Reference))
            .transpose()?;
        let program = build_jury_program(
            self.builder(),
            JuryRole::Reference,
            reference,
            &problem.spec,
        )?;
        Ok(PreparedProgram::new(
            self,
            self.judge_of(problem)?,
            program,
            sources.as_ref(),
        ))
    }
}

impl PreparedProgram {
    pub(super) fn new(
        engine: &Engine,
        judge: Arc<CaseJudge>,
        program: Program,
        sources: Option<&ProgramSources>,
    ) -> Self {
        Self {
            engine: engine.clone(),
            limits: judge.limits_for(&program),
            judge,
            program: Arc::new(program),
            sources: sources.cloned().map(Arc::new),
            sanitized: Arc::default(),
            warning_check_builds: Arc::default(),
        }
    }

    pub fn spec(&self) -> &ProblemSpec {
        &self.judge.spec
    }

    pub fn language(&self) -> &Language {
        &self.program.language
    }

    /// Judges the program on `case`.
    pub fn run(&self, case: &Case) -> CaseRun {
        self.run_with_retries(case, OutputUse::Judge)
    }

    /// Runs the program on a case that may have no answer yet, in order to use its output.
    pub fn record(&self, case: &Case) -> CaseRun {
        self.run_with_retries(case, OutputUse::Record)
    }

    /// Runs tests of the problem's suite. The arguments are those of [`SuiteJudge::run`].
    pub(super) fn run_tests(
        &self,
        cases: &[&Case],
        is_wanted: impl Fn(usize) -> bool,
        report: impl FnMut(usize, CaseResult),
    ) {
        let (runner, limits) = (self.engine.runner(), self.limits);
        let suite = SuiteJudge {
            runner,
            judge: &self.judge,
            program: &self.program,
            limits,
        };
        suite.run(cases, is_wanted, report);
    }

    /// Judges the program on `cases` in order, and returns the first result that is not accepted.
    pub fn first_failure(&self, cases: &[&Case]) -> Option<CaseResult> {
        let has_failed = |result: &CaseResult| result.verdict != Verdict::Accepted;
        if self.spec().suite.is_none() {
            return cases
                .iter()
                .map(|case| self.run(case).result)
                .find(has_failed);
        }
        let failure = OnceLock::new();
        let report = |_, result| {
            if has_failed(&result) {
                failure.get_or_init(|| result);
            }
        };
        self.run_tests(cases, |_| failure.get().is_none(), report);
        failure.into_inner()
    }

    fn run_with_retries(&self, case: &Case, mode: OutputUse) -> CaseRun {
        if case.invocation.test.is_some() {
            let mut only = CaseResult::of_fault(&case.name, &Fault::Cancelled);
            self.run_tests(&[case], |_| true, |_, result| only = result);
            return only.into();
        }
        let (runner, program) = (self.engine.runner(), &self.program);
        let attempt = || self.judge.run(runner, program, self.limits, case, mode);
        let run = runner.retry_transient(attempt, |run| run.result.fault);
        tracing::debug!(case = case.name, verdict = %run.result.verdict, "case ran");
        match require_unchanged(case.blobs()) {
            Ok(()) => run,
            Err(fault) => CaseResult::of_fault(&case.name, &fault).into(),
        }
    }

    /// Returns a copy of the program with lower time and output limits. A run that stays within
    /// these limits also stays within the problem's own limits.
    pub fn with_lower_limits(&self, time: Seconds, output: Bytes) -> Self {
        let mut lowered = self.clone();
        lowered.limits.time = time.min(self.limits.time);
        lowered.limits.output = output.min(self.limits.output);
        lowered
    }

    /// Returns a copy of the program whose limits are a generous multiple of the `time` and the
    /// `output` that a right run is expected to need. An endless loop is then stopped early.
    pub fn with_limits_near(&self, time: Duration, output: Bytes) -> Self {
        let time = Seconds(Duration::from_millis(50) + time * 10);
        self.with_lower_limits(time, Bytes::mib(1) + Bytes(output.0 * 4))
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Returns a copy of the program that does not buffer its output, if the language allows that.
    pub fn unbuffered(&self) -> Option<Self> {
        let program = unbuffered(&self.program, self.engine.builder(), self.spec())?;
        Some(Self::new(&self.engine, self.judge.clone(), program, None))
    }

    /// Builds the program again with `changes`. Returns `None` if that build fails.
    pub(super) fn rebuilt_with(&self, changes: DiagnosticChanges) -> Option<Self> {
        let (builder, sources) = (self.engine.builder(), self.sources.as_ref()?);
        let program =
            PreparedBuild::with_diagnostic_changes(builder, sources, self.spec(), changes)?;
        Some(Self::new(&self.engine, self.judge.clone(), program, None))
    }

    pub(super) fn program(&self) -> &Program {
        &self.program
    }

    /// Returns the program built with the sanitizers. Returns `None` if its language has no
    /// sanitizers, if that build fails, or if this program is already built with them.
    pub fn sanitized(&self) -> Option<&Self> {
        let build = || {
            let sources = self.sources.as_ref().filter(|_| !self.program.sanitized)?;
            self.spec()
                .languages
                .config(self.language())?
                .sanitize
                .as_ref()?;
            let program =
                PreparedBuild::for_diagnosis(self.engine.builder(), sources, self.spec())?;
            Some(Self::new(&self.engine, self.judge.clone(), program, None))
        };
        self.sanitized.get_or_init(build).as_ref()
    }
}
