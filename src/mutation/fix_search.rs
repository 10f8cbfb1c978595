//! `--find-fix`: searches for one edit that makes a failing program pass every case.

use super::edits::EditPurpose;
use super::mutants::ProgramMutants;
use super::tester::{MutantOutcome, MutantTester};
use crate::engine::{PreparedProgram, SettledProblem};
use crate::files::Digest;
use crate::fuzz::{CaseGenerator, DistanceFromCases, GeneratedCase};
use crate::model::{
    Fault, FixSearchResult, ProgressEvent, RejectedFix, SubmissionResult, truncate,
};
use crate::problem::{Case, Problem, ProgramRole, ProgramSources};
use crate::session::{Error, Session};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

pub const DEFAULT_FIX_TRIES: usize = 500;
/// The number of new inputs that are made to check a fix.
const NEW_INPUTS: u64 = 100;
/// A fix runs under the sanitizers on at most this many cases.
const MAX_SANITIZED_CASES: usize = 32;
/// The new inputs are always the same, so that a search always finds the same fix.
const SEED: u64 = 1;

/// The cases that a fix must pass in addition to the problem's own.
struct GeneratedCheckCases<'a> {
    generator: CaseGenerator<'a>,
    cases: Vec<GeneratedCase<'a>>,
}

/// Searches for the fixes of any number of programs for one problem.
pub struct FixFinder<'a> {
    session: &'a Session,
    problem: &'a Problem,
    settled: &'a SettledProblem,
    max_tries: usize,
    /// They are made when the first edit passes the problem's own cases.
    new_cases: OnceLock<Option<GeneratedCheckCases<'a>>>,
}

impl<'a> FixFinder<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a Problem,
        settled: &'a SettledProblem,
        max_tries: usize,
    ) -> Self {
        Self {
            session,
            problem,
            settled,
            max_tries,
            new_cases: OnceLock::new(),
        }
    }

    /// Sets `fix_search` in each result that has a failed case. Equal programs share one search.
    pub fn search_all(&self, mut programs: Vec<(&ProgramSources, &mut SubmissionResult)>) {
        programs.retain(|(_, result)| result.may_have_fix());
        let engine = &self.session.engine;
        let counts = engine.map(programs.iter(), |(sources, result)| {
            self.mutants_of(sources, result).count()
        });
        (engine.observer)(ProgressEvent::Stage {
            name: "trying edits",
            steps: counts.iter().sum(),
        });
        let mut known = HashMap::new();
        for ((sources, result), count) in programs.into_iter().zip(counts) {
            let key = Digest::of(&(&result.program.sources, Vec::from_iter(sources.blobs())));
            let steps = AtomicUsize::new(0);
            match known
                .entry(key)
                .or_insert_with(|| self.search(sources, result, &steps))
            {
                Ok(search) => result.fix_search = Some(search.clone()),
                Err(Fault::Cancelled) => return,
                Err(fault) => engine.warn(&format!(
                    "the search for a fix of {} has stopped: {fault}",
                    sources.name
                )),
            }
            (engine.observer)(ProgressEvent::Steps(
                count.saturating_sub(steps.into_inner()),
            ));
        }
    }

    fn mutants_of<'s>(
        &self,
        sources: &'s ProgramSources,
        result: &SubmissionResult,
    ) -> ProgramMutants<'s> {
        let causes = result.failed_cases().filter_map(|case| case.cause.as_ref());
        let mut suspected = Vec::from_iter(causes.filter_map(|cause| cause.location.as_ref()));
        suspected.dedup();
        ProgramMutants::new(
            sources,
            &self.problem.spec,
            EditPurpose::Repair,
            &suspected,
            self.max_tries,
        )
    }

    /// `steps` counts the edits that have been tried, for the progress bar.
    fn search(
        &self,
        sources: &ProgramSources,
        result: &SubmissionResult,
        steps: &AtomicUsize,
    ) -> Result<FixSearchResult, Fault> {
        let (engine, mutants) = (&self.session.engine, self.mutants_of(sources, result));
        if mutants.count() == 0 {
            return Ok(FixSearchResult::NoEdits);
        }
        let cases = Vec::from_iter(self.problem.selected_cases());
        let tester = MutantTester::new(
            engine,
            self.settled,
            &cases,
            &mutants,
            result,
            EditPurpose::Repair,
        )?;
        if tester.passes(&tester.original)? {
            return Ok(FixSearchResult::PassesUnchanged);
        }
        let try_edit = |number| {
            let outcome = engine.check_cancelled().and_then(|()| tester.test(number));
            if steps.fetch_add(1, Ordering::Relaxed) < mutants.count() {
                (engine.observer)(ProgressEvent::Steps(1));
            }
            match outcome {
                Ok(MutantOutcome::PassesEveryCase(program)) => Some(Ok((number, program))),
                Ok(MutantOutcome::DoesNotCompile | MutantOutcome::FailsACase) => None,
                Err(fault) => Some(Err(fault)),
            }
        };
        let (mut next, mut rejected) = (0, None);
        while let Some((number, program)) = engine
            .find_first(next..mutants.count(), try_edit)
            .transpose()?
        {
            // A reference that fails its own cases would give wrong answers for new inputs.
            let new_cases = (sources.role != ProgramRole::Reference)
                .then(|| self.new_cases())
                .flatten();
            let input = new_cases.and_then(|new| self.failed_input(&program, new));
            let is_accident = input.is_some() || self.has_undefined_behaviour(&program, &cases);
            engine.check_cancelled()?;
            next = number + 1;
            if !is_accident {
                let new_inputs = new_cases.map_or(0, |new| new.cases.len());
                return Ok(FixSearchResult::Found {
                    fix: mutants.change(number),
                    tried: next,
                    new_inputs,
                });
            }
            rejected.get_or_insert(RejectedFix {
                change: mutants.change(number),
                input,
            });
        }
        Ok(FixSearchResult::NotFound {
            tried: mutants.count(),
            possible: mutants.possible,
            rejected,
        })
    }

    /// Returns `None` if the problem has no reference, or no way to make inputs.
    fn new_cases(&self) -> Option<&GeneratedCheckCases<'a>> {
        let make = || {
            let generator = CaseGenerator::new(self.session, self.problem, self.settled, None)?;
            // Making the inputs shows no progress, so that it does not replace the search's progress bar.
            let mut engine = self.session.engine.clone();
            engine.observer = Arc::new(|_| ());
            let mut cases = generator.generate_many(&engine, SEED, NEW_INPUTS)?;
            // A right program may fail on an input that the statement does not allow.
            let is_usual = |case: &GeneratedCase| {
                generator.source.reach(&case.input.bytes) == DistanceFromCases::Within
            };
            cases.retain(|case| generator.has_validator || is_usual(case));
            Ok(GeneratedCheckCases { generator, cases })
        };
        let make_or_warn = || match make() {
            Ok(new_cases) => Some(new_cases),
            Err(Error::Usage(_) | Error::Fault(Fault::Cancelled)) => None,
            Err(error) => {
                let name = &self.problem.spec.name;
                self.session.engine.warn(&format!(
                    "{name}: fixes are not checked on new inputs: {error}"
                ));
                None
            }
        };
        self.problem
            .spec
            .suite
            .is_none()
            .then(|| self.new_cases.get_or_init(make_or_warn).as_ref())?
    }

    /// Returns the start of the first new input on which `program` fails.
    fn failed_input(&self, program: &PreparedProgram, new: &GeneratedCheckCases) -> Option<String> {
        let fails = |generated: &GeneratedCase| {
            let verdict = program.run(&generated.case).result.verdict;
            let has_failed = verdict.is_failure() && verdict.is_conclusive();
            (has_failed && new.generator.require_reference_passes(generated).is_ok())
                .then(|| truncate(&String::from_utf8_lossy(&generated.input.bytes), 200))
        };
        self.session.engine.find_first(new.cases.iter(), fails)
    }

    /// Returns whether a C or C++ program has a memory error or reads an uninitialised variable. It
    /// may then pass only because of what happens to be in memory.
    fn has_undefined_behaviour(&self, program: &PreparedProgram, cases: &[&Case]) -> bool {
        let sample = cases
            .iter()
            .step_by(cases.len().div_ceil(MAX_SANITIZED_CASES));
        let finds_error = |case: &&Case| program.has_undefined_behaviour(case).then_some(());
        self.session
            .engine
            .find_first(sample, finds_error)
            .is_some()
    }
}
