//! Turns a new input into a case, with the reference's answer.

use super::source::{Input, Source};
use crate::commands::bless::Oracle;
use crate::engine::SettledProblem;
use crate::judge::Judge;
use crate::model::{Bytes, CaseResult, Fault, FaultSource, Seconds, Verdict};
use crate::problem::{Case, JuryProgram, Problem, ProgramRole};
use crate::program::{Build, Program};
use crate::session::new_case::write_case;
use crate::session::{Result, Session};
use std::io::Write;
use std::time::Duration;
use tempfile::TempPath;

/// A mutation may ask for a billion lines. One that takes far more than its original is dropped.
const MUTATION_COST: u32 = 20;
const MIN_TIME: Duration = Duration::from_millis(200);
const MIN_OUTPUT: Bytes = Bytes::mib(1);

pub struct Question<'a> {
    pub input: Input<'a>,
    pub answer: Vec<u8>,
    pub case: Case,
    _files: [TempPath; 2],
}

impl Question<'_> {
    /// Writes it as the case at `place`, whose files must not exist.
    pub fn save(&self, place: &Case) -> Result<(), Fault> {
        write_case(place, &self.input.bytes, &self.answer)
    }
}

pub fn blame(who: &str, result: &CaseResult) -> Fault {
    let stderr = result.detail.as_ref().and_then(|d| d.stderr.as_deref());
    let (verdict, message, stderr) = (result.verdict, &result.message, stderr.unwrap_or_default());
    let what = format!("{who} got {verdict}: {message}\n{stderr}")
        .trim_end()
        .into();
    match result.fault {
        _ if verdict == Verdict::Skipped => Fault::Cancelled,
        Some(FaultSource::Machine) => Fault::Machine(what),
        _ => Fault::Problem(what),
    }
}

pub struct Examiner<'a> {
    pub source: Source<'a>,
    pub oracle: Oracle<'a>,
    pub has_validator: bool,
    /// The judge of the reference.
    strict: Judge,
    /// Without a validator, only the reference's own trouble shows that an input is illegal.
    sanitized_reference: Option<Program>,
}

impl<'a> Examiner<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        settled: &'a SettledProblem,
        max_size: Option<u64>,
    ) -> Result<Self> {
        let builder = session.builder(settled);
        let source = Source::new(builder, problem, max_size)?;
        let oracle = Oracle::new(session, problem, settled)?;
        let has_validator = !problem.tools.validators.is_empty();
        let mut examiner = Self {
            strict: Judge::clone(&oracle.judge),
            source,
            oracle,
            has_validator,
            sanitized_reference: None,
        };
        if examiner.source.mutates() {
            examiner.strict = examiner.judge_of_mutations()?;
        }
        let row = problem
            .spec
            .languages
            .row(&examiner.oracle.reference.language);
        if let Some(JuryProgram::Program(reference)) = &problem.tools.reference
            && examiner.source.mutates()
            && !has_validator
            && row.is_some_and(|row| row.sanitize.is_some())
        {
            let sources = reference.list(ProgramRole::Reference)?;
            let program = Build::for_diagnosis(builder, &sources, &problem.spec);
            // One that the sanitizers refuse on its own cases could pass no other.
            let originals = examiner.source.originals();
            let passes = |program: &Program| {
                originals
                    .iter()
                    .all(|case| examiner.require_accepted(program, case).is_ok())
            };
            examiner.sanitized_reference = program.filter(passes);
        }
        Ok(examiner)
    }

    fn judge_of_mutations(&self) -> Result<Judge, Fault> {
        let Oracle {
            judge,
            reference,
            runner,
            ..
        } = &self.oracle;
        let (mut time, mut output) = (MIN_TIME, MIN_OUTPUT);
        for case in self
            .source
            .originals()
            .iter()
            .filter(|case| case.answer().exists())
        {
            let result = judge.judge(*runner, reference, case);
            if result.verdict != Verdict::Accepted {
                return Err(blame(&format!("on {}, the reference", case.name), &result));
            }
            time = time.max(Duration::from_secs_f64(result.cpu_ms / 1000.0) * MUTATION_COST);
            output = output.max(Bytes(case.answer().size() * u64::from(MUTATION_COST)));
        }
        Ok(judge.within(Seconds(time), output))
    }

    fn require_accepted(&self, reference: &Program, case: &Case) -> Result<(), Fault> {
        match self.strict.judge(self.oracle.runner, reference, case) {
            result if result.verdict == Verdict::Accepted => Ok(()),
            result => Err(blame("the reference", &result)),
        }
    }

    /// An input that cannot be used is a fault of the problem's.
    pub fn ask(&self, input: Input<'a>) -> Result<Question<'a>, Fault> {
        let Oracle {
            reference, runner, ..
        } = &self.oracle;
        let (mut input_file, mut answer_file) = (self.oracle.draft()?, self.oracle.draft()?);
        input_file.write_all(&input.bytes)?;
        let case = Case {
            name: "stress".into(),
            hidden: false,
            ..input.pattern.clone()
        };
        let case = case
            .with_input(input_file.path())
            .with_answer(answer_file.path());
        if let Some(objection) = self.oracle.objection(&case)? {
            let maker = if self.source.mutates() {
                "mutated"
            } else {
                "generator's"
            };
            return Err(Fault::Problem(format!(
                "the {maker} input is not valid: {objection}"
            )));
        }
        let mut answer = Vec::new();
        if self.strict.spec.interactor.is_none() {
            let output = self.strict.produce(*runner, reference, &case);
            output
                .map_err(|result| blame("the reference", &result))?
                .write_to(&mut answer)?;
            answer_file.write_all(&answer)?;
        }
        Ok(Question {
            input,
            answer,
            case,
            _files: [input_file, answer_file].map(|file| file.into_temp_path()),
        })
    }

    /// Before a program is blamed: the reference must pass on a second run, with its checker if it has one.
    pub fn require_sound(&self, question: &Question) -> Result<(), Fault> {
        let reference = self.sanitized_reference.as_ref();
        self.require_accepted(reference.unwrap_or(&self.oracle.reference), &question.case)
    }
}
