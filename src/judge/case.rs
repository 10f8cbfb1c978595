//! Runs one program on one case and decides its verdict.

use super::answer::ParsedAnswer;
use super::assertions;
use super::cause::{despite_right_output, of_returned_nothing};
use super::checker::{BuiltChecker, check};
use super::comparison::{
    compare_selectively, compare_with, note_output, note_wrong_stream, selective_matcher,
};
use super::echo::as_transcript;
use super::execute::{RunWithOutput, execute};
use super::feedback_dir::FeedbackDir;
use super::grader::run_grader;
use super::interaction::interact;
use super::output::{AnswerFile, ProgramOutput};
use super::passes::judge_passes;
use super::result::case_result;
use super::score::{TotalScore, VerdictAndScore, score};
use super::setup::RunSetup;
use super::verdict::Judgement;
use crate::files::{Digest, FileStamp};
use crate::model::{CaseResult, Fault, Limits, Verdict};
use crate::problem::{Case, Checker, ProblemSpec, SettledLimits};
use crate::program::{BuildContext, Program, build_problem_program};
use crate::sandbox::{Isolation, SandboxRunner};

use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputUse {
    /// The output is compared with the answer, or given to the checker.
    Judge,
    /// The output is to become the answer, so any program that ends normally is accepted. In an
    /// interactive problem, the output is the file that the interactor writes.
    Record,
}

/// The result of a case, together with what the program wrote.
pub struct CaseRun {
    pub result: CaseResult,
    /// The output in the form of an answer. `None` if the program failed for a reason other than its output.
    pub output: Option<ProgramOutput>,
    /// The content of each file that is listed in the case's `writes` setting, or `None` if the
    /// program did not create that file.
    pub written: Vec<Option<ProgramOutput>>,
}

impl From<CaseResult> for CaseRun {
    fn from(result: CaseResult) -> Self {
        Self {
            result,
            output: None,
            written: Vec::new(),
        }
    }
}

impl CaseRun {
    fn with_output(
        setup: &RunSetup,
        executed: RunWithOutput,
        judgement: Judgement,
    ) -> Result<Self, Fault> {
        Ok(Self {
            result: case_result(setup, &executed.run, judgement),
            output: Some(match setup.spec.io.echo {
                true => as_transcript(setup, &executed.output)?,
                false => executed.output,
            }),
            written: executed.written,
        })
    }
}

/// Judges programs on the cases of one problem. It holds the problem's checkers, interactor and
/// grader, already built.
pub struct CaseJudge {
    pub spec: Arc<ProblemSpec>,
    /// The digest of everything in the problem that can affect a verdict, apart from the case and
    /// the limits.
    pub key: Digest,
    limits: SettledLimits,

    checkers: Vec<BuiltChecker>,
    interactor: Option<BuiltChecker>,
    grader: Option<Program>,
}

impl CaseJudge {
    pub fn new(
        builder: BuildContext,
        spec: &Arc<ProblemSpec>,
        limits: &SettledLimits,
    ) -> Result<Self, Fault> {
        let mut keys = Vec::new();
        let mut build = |role, checker: &Checker| {
            let (program, key) = build_problem_program(builder, role, &checker.sources, spec)?;
            keys.push((role, key, checker.protocol));
            Ok::<_, Fault>(BuiltChecker {
                program,
                protocol: checker.protocol,
            })
        };
        let checkers = spec.checkers.iter().map(|c| build("checker", c));
        let checkers = checkers.collect::<Result<_, _>>()?;
        let interactor = spec.interactor.as_ref().map(|i| build("interactor", i));
        let interactor = interactor.transpose()?;
        let grader =
            (spec.grader.as_ref()).map(|g| build_problem_program(builder, "grader", g, spec));
        let (grader, grader_key) = grader.transpose()?.unzip();
        let settings = (
            &spec.io,
            spec.checker_limits,
            spec.max_passes,
            &spec.rules.call,
        );
        Ok(Self {
            checkers,
            interactor,
            grader,
            key: Digest::of(&(keys, grader_key, settings)),
            spec: spec.clone(),
            limits: limits.clone(),
        })
    }

    /// Returns the limits for `program`, before any allowance for the sanitizers.
    pub fn limits_for(&self, program: &Program) -> Limits {
        self.limits.of(&program.language)
    }

    /// Runs `program` on `case` once. The engine's `PreparedProgram` adds the retries.
    pub fn run(
        &self,
        runner: SandboxRunner,
        program: &Program,
        limits: Limits,
        case: &Case,
        mode: OutputUse,
    ) -> CaseRun {
        let setup = RunSetup {
            runner,
            spec: &self.spec,
            case,
            program,
            limits: program.effective_limits(limits),
            feedback: None,
        };
        let run = match mode {
            OutputUse::Judge => self.judge(&setup),
            OutputUse::Record => self.record(&setup),
        };
        run.unwrap_or_else(|fault| CaseResult::of_fault(&case.name, &fault).into())
    }

    fn judge(&self, setup: &RunSetup) -> Result<CaseRun, Fault> {
        self.require_answer(setup.case)?;
        let judge_once = |setup: &RunSetup| match &self.interactor {
            Some(interactor) => Ok(interact(setup, interactor, &self.checkers)?.0.into()),
            None => self.run_and_check(setup),
        };
        let judge_pass = |case: &Case, feedback: &FeedbackDir| {
            let feedback = Some(feedback);
            Ok(judge_once(&RunSetup {
                case,
                feedback,
                ..*setup
            })?
            .result)
        };
        let scratch = setup.runner.sandbox.scratch();
        match self.spec.max_passes {
            1 => judge_once(setup),
            max_passes => judge_passes(setup.case, max_passes, scratch, judge_pass).map(Into::into),
        }
    }

    fn record(&self, setup: &RunSetup) -> Result<CaseRun, Fault> {
        if let Some(interactor) = &self.interactor {
            let (result, output) = interact(setup, interactor, &[])?;
            let output = (result.verdict == Verdict::Accepted).then_some(output);
            return Ok(CaseRun {
                output,
                ..result.into()
            });
        }
        let executed = execute(setup, None)?;
        Ok(match executed.failure() {
            Some(failure) => case_result(setup, &executed.run, failure).into(),
            None => CaseRun::with_output(setup, executed, Judgement::new(Verdict::Accepted, ""))?,
        })
    }

    /// Computes the total score from `results`, which are indexed like the problem's cases.
    pub fn score(&self, runner: SandboxRunner, results: &[Option<CaseResult>]) -> TotalScore {
        let grade = |arguments: &[String], parts: &[VerdictAndScore]| {
            let lacking = || Fault::Problem("a group needs a grader, and there is none".into());
            let grader = self.grader.as_ref().ok_or_else(lacking)?;
            run_grader(runner, grader, &self.spec.checker_limits, arguments, parts)
        };
        score(self.spec.scoring.as_ref(), results, &grade)
    }

    fn require_answer(&self, case: &Case) -> Result<(), Fault> {
        let interactor_decides = self.interactor.is_some() && self.checkers.is_empty();
        if interactor_decides || case.answer().exists() || !case.expectation.uses_answer() {
            return Ok(());
        }
        let advice = match self.spec.imported {
            true => "",
            false => "; `minejudge bless` writes it from the reference",
        };
        let answer = case.answer().display_path();
        let what = format!("there is no expected output {answer}{advice}");
        Err(Fault::Problem(what))
    }

    /// Returns JE for a case whose answer is unusable. The program still runs, so that `bless` can
    /// replace the answer with its output.
    fn run_despite(&self, setup: &RunSetup, fault: Fault) -> Result<CaseRun, Fault> {
        let output = self.record(setup)?.output;
        Ok(CaseRun {
            output,
            ..CaseResult::of_fault(&setup.case.name, &fault).into()
        })
    }

    fn run_and_check(&self, setup: &RunSetup) -> Result<CaseRun, Fault> {
        let expectation = &setup.case.expectation;
        assertions::require_consistent(expectation)?;
        let (rules, uses_answer) = (&expectation.rules, expectation.uses_answer());
        let is_compared = uses_answer && self.checkers.is_empty();
        let parsed = match is_compared.then(|| ParsedAnswer::read(setup)).flatten() {
            Some(Err(fault)) => return self.run_despite(setup, fault),
            parsed => parsed.transpose()?,
        };
        let is_compared_as_text = is_compared && parsed.is_none();
        let matcher = (is_compared_as_text && rules.is_selective())
            .then(|| selective_matcher(&expectation.answer, rules));
        let matcher = matcher.transpose()?;
        let answer = is_compared_as_text.then(|| AnswerFile {
            blob: expectation.answer.clone(),
            is_text: rules.reads_text(),
        });
        // A program that is not isolated could overwrite the answer file with its own output. To
        // detect that, the file's metadata is compared before and after the run.
        let stamp = || match setup.program.isolation {
            Isolation::Trusted | Isolation::User(_) => FileStamp::of(expectation.answer.path()),
            Isolation::Isolated => None,
        };
        let before = stamp();
        let mut executed = execute(setup, answer.as_ref())?;
        if stamp() != before {
            return Err(Fault::Problem(format!(
                "{} changed while the program ran; if the program writes that file, restore it and pass --output-file",
                expectation.answer.display_path()
            )));
        }
        let is_equal = executed.output.equals_answer()?;
        let compare = |output: &ProgramOutput| match (&parsed, &matcher, &answer) {
            _ if !uses_answer || is_equal => Ok(Judgement::new(Verdict::Accepted, "")),
            (Some(parsed), ..) => parsed.compare(&executed.run, output),
            (None, Some(matcher), _) => compare_selectively(matcher, output),
            (None, None, Some(answer)) => Ok(compare_with(answer, output, rules)?),
            (None, None, None) => check(setup, &self.checkers, output),
        };
        if let Some(mut failure) = executed.failure() {
            let has_printed = || is_compared && executed.output.start().is_some();
            let judged = || has_printed().then(|| compare(&executed.output).ok())?;
            let cause = || despite_right_output(&executed.run, failure.verdict, judged);
            failure.cause = failure.cause.or_else(cause);
            return Ok(case_result(setup, &executed.run, failure).into());
        }
        let mut judgement = compare(&executed.output)?;
        note_output(&mut judgement, &executed.output)?;
        if let (Some(cause), Some(answer)) = (&mut judgement.cause, &answer) {
            note_wrong_stream(cause, answer, &executed.run.stderr, rules)?;
        }
        if let (Verdict::WrongAnswer, Some(answer)) = (judgement.verdict, &answer) {
            let cause = of_returned_nothing(&executed.run, answer, &executed.output, rules)?;
            judgement.cause = cause.or(judgement.cause);
        }
        if !judgement.verdict.is_failure()
            && let Some(unmet) = assertions::unmet(expectation, &executed)?
        {
            return Ok(case_result(setup, &executed.run, unmet).into());
        }
        CaseRun::with_output(setup, executed, judgement)
    }
}
