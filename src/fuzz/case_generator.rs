//! Turns generated or mutated inputs into test cases, whose answers come from the reference
//! solution.

use super::source::{FuzzInputSource, GeneratedInput};
use crate::engine::{PreparedProgram, SettledProblem};
use crate::model::{Bytes, CaseResult, Fault, Seconds, Verdict};
use crate::problem::{Case, Problem};
use crate::session::new_case::write_case;
use crate::session::{ReferenceRunner, Result, Session};
use std::sync::Once;
use std::time::Duration;
use tempfile::TempPath;

/// A mutated input may ask for a billion lines. The input is dropped if the reference solution
/// needs more than this multiple of the time or output size that it needs for the problem's own
/// cases.
const MAX_MUTATION_COST: u32 = 20;
const MIN_TIME: Duration = Duration::from_millis(200);
const MIN_OUTPUT: Bytes = Bytes::mib(1);

/// A new input with the reference solution's answer. `case` refers to temporary files that hold
/// both.
pub struct GeneratedCase<'a> {
    pub input: GeneratedInput<'a>,
    pub answer: Vec<u8>,
    pub case: Case,
    _files: [TempPath; 2],
}

impl GeneratedCase<'_> {
    /// Writes the input and the answer to the files of `destination`, which must not exist.
    pub fn save(&self, destination: &Case) -> Result<(), Fault> {
        write_case(destination, &self.input.bytes, &self.answer)
    }
}

pub struct CaseGenerator<'a> {
    pub source: FuzzInputSource<'a>,
    pub has_validator: bool,
    /// The reference solution. For mutated inputs, it runs with lower limits than the problem
    /// gives.
    reference: ReferenceRunner<'a>,
    /// The reference solution built with sanitizers. Without a validator, a failure of the
    /// reference solution is the only sign that an input is invalid.
    sanitized_reference: Option<PreparedProgram>,
    /// The user is told only once that the sizes are lowered.
    size_warning: Once,
}

/// Returns the time limit and the output limit for running the reference solution on mutations of
/// `originals`. They are `MAX_MUTATION_COST` times what it needs for those cases, but at least
/// `MIN_TIME` and `MIN_OUTPUT`.
fn mutation_limits(
    reference: &PreparedProgram,
    originals: &[&Case],
) -> Result<(Seconds, Bytes), Fault> {
    let (mut time, mut output) = (MIN_TIME, MIN_OUTPUT);
    for case in originals.iter().filter(|case| case.answer().exists()) {
        let result = reference.run(case).result;
        if result.verdict != Verdict::Accepted {
            return Err(result.to_fault(&format!("on {}, the reference", case.name)));
        }
        time = time.max(result.cpu() * MAX_MUTATION_COST);
        output = output.max(Bytes(case.answer().size() * u64::from(MAX_MUTATION_COST)));
    }
    Ok((Seconds(time), output))
}

fn require_accepted(reference: &PreparedProgram, case: &Case) -> Result<(), Fault> {
    match reference.run(case).result {
        result if result.verdict == Verdict::Accepted => Ok(()),
        result => Err(result.to_fault("the reference")),
    }
}

impl<'a> CaseGenerator<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        settled: &SettledProblem,
        max_size: Option<u64>,
    ) -> Result<Self> {
        let source = FuzzInputSource::new(&session.engine, problem, max_size)?;
        let mut reference = ReferenceRunner::build(session, problem, settled)?;
        let (has_validator, originals) = (!problem.tools.validators.is_empty(), source.originals());
        let mut sanitized_reference = None;
        if source.mutates() {
            let (time, output) = mutation_limits(&reference.program, originals)?;
            let sanitized = (!has_validator).then(|| reference.program.sanitized());
            let sanitized = sanitized
                .flatten()
                .map(|p| p.with_lower_limits(time, output));
            // If the sanitized build fails even on the problem's own cases, it would reject every
            // new input, so it is not used.
            let passes =
                |p: &PreparedProgram| originals.iter().all(|c| require_accepted(p, c).is_ok());
            sanitized_reference = sanitized.filter(passes);
            reference.program = reference.program.with_lower_limits(time, output);
        }
        Ok(Self {
            source,
            has_validator,
            reference,
            sanitized_reference,
            size_warning: Once::new(),
        })
    }

    /// Validates `input` and runs the reference on it. An unusable input gives a [`Fault::Problem`].
    /// If a generator's input is too large for the reference, a smaller one takes its place.
    pub fn generate(&self, mut input: GeneratedInput<'a>) -> Result<GeneratedCase<'a>, Fault> {
        loop {
            let planned = self.source.generators().zip(input.generator_run);
            if let Some((generators, run)) = planned
                && let smaller = generators.within_solvable_size(run)
                && smaller.size < run.size
            {
                input = self.source.generate(smaller).unwrap_or(Ok(input))?;
            }
            let (unsolved, result) = match self.answer(input)? {
                Ok(case) => return Ok(case),
                Err(failure) => failure,
            };
            let is_too_large = matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
            match self.source.generators().zip(unsolved.generator_run) {
                Some((generators, run)) if is_too_large && generators.lower_solvable_size(run) => {
                    self.size_warning.call_once(|| {
                        self.reference.session.engine.warn(&format!(
                            "{}: the reference gets {} at size {} ({}), so only smaller sizes are used",
                            self.reference.program.spec().name,
                            result.verdict,
                            run.size,
                            generators.describe(run)
                        ));
                    });
                }
                _ => return Err(result.to_fault("the reference")),
            }
            input = unsolved;
        }
    }

    /// Validates `input` and runs the reference on it. The inner `Err` holds the reference's failure.
    fn answer(
        &self,
        input: GeneratedInput<'a>,
    ) -> Result<Result<GeneratedCase<'a>, (GeneratedInput<'a>, CaseResult)>, Fault> {
        let validated = self
            .reference
            .validated_case(input.template, &input.bytes)?;
        let origin = match self.source.mutates() {
            true => "mutated",
            false => "generator's",
        };
        let invalid = |reason| Fault::Problem(format!("the {origin} input is not valid: {reason}"));
        let (mut case, input_file) = validated.map_err(invalid)?;
        (case.name, case.hidden) = ("stress".into(), false);
        let mut answer = Vec::new();
        if self.reference.program.spec().interactor.is_none() {
            let run = self.reference.program.record(&case);
            let Some(output) = run.output else {
                return Ok(Err((input, run.result)));
            };
            answer = output.to_bytes()?;
        }
        let answer_file = self.reference.temp_file(&answer[..])?;
        Ok(Ok(GeneratedCase {
            input,
            answer,
            case: case.with_answer(&*answer_file),
            _files: [input_file, answer_file],
        }))
    }

    /// Runs the reference solution on the case a second time, and checks that the problem's checker
    /// accepts its output. Call this before reporting that another program fails the case.
    pub fn require_reference_passes(&self, generated: &GeneratedCase) -> Result<(), Fault> {
        let sanitized = self.sanitized_reference.as_ref();
        require_accepted(
            sanitized.unwrap_or(&self.reference.program),
            &generated.case,
        )
    }
}
