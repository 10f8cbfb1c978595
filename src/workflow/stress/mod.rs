//! `stress`: searches for an input on which a solution fails, and makes it as small as it can.

mod shrink;
mod smaller;
mod trial;

use super::bless::{Oracle, require_writable};
use super::error::{Error, Result};
use super::generate::generator_of;
use super::session::{Session, Target};
use super::solution::Solution;
use crate::files::atomic::{self, Existing};
use crate::model::{Event, Fault};
use crate::problem::{Case, Need, Problem, Tool, place_for_case};
use crate::program::CompileError;
use std::time::{Duration, Instant};
use trial::{Failure, Trial, seed_of};

pub struct StressOptions {
    pub runs: u64,
    pub seed: u64,
    pub max_size: Option<u64>,
    pub shrink_time: Duration,
    pub save: Option<String>,
}

pub struct Finding {
    pub failure: Failure,
    pub run: u64,
    /// The generator's arguments for the first failing input, and that input's length.
    pub arguments: [u64; 2],
    pub first_length: usize,
    pub ran_out_of_time: bool,
    pub saved: Option<Case>,
}

pub enum Search {
    Survived,
    DoesNotCompile(String),
    Found(Box<Finding>),
}

/// Sizes grow as a cube, so that most runs are small and quick, and the last is the largest.
fn size_of(run: u64, runs: u64, max_size: u64) -> u64 {
    let share = u128::from(run).pow(3) * u128::from(max_size) / u128::from(runs).pow(3);
    (share as u64 + run.min(4)).min(max_size).max(1)
}

/// The first failure, with its run and the generator's arguments for it.
fn search(
    trial: &Trial,
    options: &StressOptions,
    max_size: u64,
) -> Result<Option<(u64, [u64; 2], Failure)>> {
    let Session {
        engine, observer, ..
    } = trial.session;
    observer(Event::Stage {
        name: "searching",
        steps: options.runs as usize,
    });
    let found = engine.find_first(1..=options.runs, |run| {
        let arguments @ [seed, size] = [
            seed_of(options.seed, run),
            size_of(run, options.runs, max_size),
        ];
        let tested = trial
            .generate(arguments)
            .and_then(|input| trial.test(input));
        observer(Event::Steps(1));
        let placed = |what| {
            let base = options.seed;
            format!("JE on run {run} of --seed {base} (generator arguments {seed} {size}): {what}")
        };
        let failure = tested.map_err(|fault| fault.reworded(placed)).transpose()?;
        Some(failure.map(|failure| (run, arguments, failure)))
    });
    Ok(found.transpose()?)
}

fn free_place(problem: &Problem, name: &str) -> Result<Case> {
    require_writable(problem)?;
    let case = place_for_case(problem, name)?;
    if let Some(taken) = case.blobs().find(|blob| blob.exists()) {
        let what = format!("--save: {} exists; choose another name", taken.shown());
        return Err(Error::Usage(what));
    }
    Ok(case)
}

pub fn stress(
    session: &Session,
    target: &Target,
    solution: &Solution,
    options: &StressOptions,
) -> Result<Search> {
    let mut problems = session.load(target, Need::Recipes)?;
    solution.require_one_problem(&problems)?;
    let settled = session.settle(&mut problems, solution.surroundings().as_deref())?;
    let (problem, settled) = (&problems[0], &settled[0]);
    let place = options.save.as_ref().map(|name| free_place(problem, name));
    let place = place.transpose()?;
    let generator = generator_of(session.builder(settled), problem)?;
    let oracle = Oracle::new(session, problem, settled)?;
    let submission = solution.submission(session, problem)?;
    let built = session.engine.build(&submission, settled, session.cancel);
    let trial = Trial {
        session,
        problem,
        oracle,
        generator,
        solution: match built.map_err(Error::of_named_program)? {
            Ok(program) => program,
            Err(CompileError(errors)) => return Ok(Search::DoesNotCompile(errors)),
        },
    };
    // Built-in generators keep to their statement whatever they are asked for.
    let usual_size = if matches!(problem.tools.generator, Some(Tool::Builtin(_))) {
        300
    } else {
        100
    };
    let Some((run, arguments, first)) =
        search(&trial, options, options.max_size.unwrap_or(usual_size))?
    else {
        return Ok(Search::Survived);
    };
    let (first_length, deadline) = (first.input.len(), Instant::now() + options.shrink_time);
    let failure = shrink::shrink(&trial, first, arguments, deadline);
    if let Some(case) = &place {
        for (path, bytes) in [
            (case.answer().path(), &failure.answer),
            (case.input().path(), &failure.input),
        ] {
            let written = atomic::write(path, Existing::Keep, |out| out.write_all(bytes));
            written.map_err(|error| {
                Fault::Machine(format!("cannot write {}: {error}", path.display()))
            })?;
        }
    }
    let ran_out_of_time = Instant::now() >= deadline;
    Ok(Search::Found(Box::new(Finding {
        failure,
        run,
        arguments,
        first_length,
        ran_out_of_time,
        saved: place,
    })))
}
