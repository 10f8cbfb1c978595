//! `stress`: searches for an input on which a solution fails, and makes it as small as it can.

mod shrink;
mod trial;

use crate::fuzz::{Examiner, Origin};
use crate::model::{CaseResult, Fault, ProgressEvent};
use crate::problem::{Case, RequiredFiles};
use crate::program::CompileError;
use crate::session::new_case::free_place;
use crate::session::{Error, Result, Session, Solution, Target};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};
use trial::{Failure, Trial};

pub struct StressOptions {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    pub shrink_time: Duration,
    pub save: Option<String>,
}

pub struct Finding {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// Absent when the solution did not end well.
    pub output: Option<Vec<u8>>,
    pub result: CaseResult,
    pub run: u64,
    /// Where the first failing input came from, and its length.
    pub origin: Origin,
    pub first_length: usize,
    /// It is a mutation that no validator has seen.
    pub may_be_illegal: bool,
    pub ran_out_of_time: bool,
    pub saved: Option<Case>,
}

pub enum Search {
    /// With the number of inputs that could be used.
    Survived(u64),
    DoesNotCompile(String),
    Found(Box<Finding>),
}

/// The first failure, with its run and its origin; or else the number of inputs that were passed.
fn search<'a>(
    trial: &Trial<'a>,
    options: &StressOptions,
) -> Result<Result<(u64, Origin, Failure<'a>), u64>> {
    let Session {
        engine, observer, ..
    } = trial.session;
    observer(ProgressEvent::Stage {
        name: "searching",
        steps: options.runs as usize,
    });
    let source = &trial.examiner.source;
    let (passed, refusal) = (AtomicU64::new(0), Mutex::new(String::new()));
    let found = engine.find_first(1..=options.runs, |run| {
        observer(ProgressEvent::Steps(1));
        let (origin, input) = source.input(options.seed, run, options.runs)?;
        let placed = |what| {
            format!(
                "JE on run {run} of --seed {} ({origin}): {what}",
                options.seed
            )
        };
        match input.and_then(|input| trial.test(input)) {
            Ok(Some(failure)) => return Some(Ok((run, origin, failure))),
            Ok(None) => drop(passed.fetch_add(1, Ordering::Relaxed)),
            // Many mutations are illegal, which is nobody's fault.
            Err(Fault::Problem(why)) if source.mutates() => *refusal.lock().ok()? = why,
            Err(fault) => return Some(Err(fault.reworded(placed))),
        }
        None
    });
    match (found.transpose()?, passed.into_inner()) {
        (None, 0) => Err(source
            .nothing_usable(&refusal.into_inner().unwrap_or_default())
            .into()),
        (found, passed) => Ok(found.ok_or(passed)),
    }
}

pub fn stress(
    session: &Session,
    target: &Target,
    solution: &Solution,
    options: &StressOptions,
) -> Result<Search> {
    let mut problems = session.load(target, RequiredFiles::Recipes)?;
    solution.require_one_problem(&problems)?;
    let settled = session.settle(&mut problems, solution.surroundings().as_deref())?;
    let (problem, settled) = (&problems[0], &settled[0]);
    let place = options.save.as_ref().map(|name| free_place(problem, name));
    let place = place.transpose()?;
    let examiner = Examiner::new(session, problem, settled, options.max_size)?;
    let submission = solution.submission(session, problem)?;
    let built = session.engine.build(&submission, settled, session.cancel);
    let trial = Trial {
        session,
        examiner,
        solution: match built.map_err(Error::of_named_program)? {
            Ok(program) => program,
            Err(CompileError(errors)) => return Ok(Search::DoesNotCompile(errors)),
        },
    };
    let (run, origin, first) = match search(&trial, options)? {
        Ok(found) => found,
        Err(passed) => return Ok(Search::Survived(passed)),
    };
    let (first_length, deadline) = (
        first.question.input.bytes.len(),
        Instant::now() + options.shrink_time,
    );
    let Failure {
        question,
        output,
        result,
    } = shrink::shrink(&trial, first, &origin, deadline);
    if let Some(case) = &place {
        question.save(case)?;
    }
    Ok(Search::Found(Box::new(Finding {
        input: question.input.bytes,
        answer: question.answer,
        output,
        result,
        run,
        origin,
        first_length,
        may_be_illegal: trial.examiner.source.mutates() && !trial.examiner.has_validator,
        ran_out_of_time: Instant::now() >= deadline,
        saved: place,
    })))
}
