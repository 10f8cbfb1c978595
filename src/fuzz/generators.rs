//! Runs a problem's generators in turn, with seeds and growing sizes.

use crate::engine::{Engine, InputGenerator, InputValidators};
use crate::model::Fault;
use crate::problem::{Generator, Problem};
use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use tempfile::NamedTempFile;

/// A generator that only `[[generate]]` names is first tried with these sizes.
const TRIAL_SIZES: [u64; 3] = [1, 2, 10];

/// Derives the seed for one run. It is below 2³¹, so that a generator in any language can parse it.
pub fn seed_of(base: u64, index: u64) -> u64 {
    let digest = blake3::hash(&[base.to_le_bytes(), index.to_le_bytes()].concat());
    digest.as_bytes()[..4]
        .iter()
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
        >> 1
}

/// Returns the generator's size argument for one run. Sizes grow with the cube of `run`, so that
/// most runs are small and quick. The last run gets `max_size`.
fn size_of(run: u64, runs: u64, max_size: u64) -> u64 {
    let share = u128::from(run).pow(3) * u128::from(max_size) / u128::from(runs).pow(3);
    (share as u64 + run.min(4)).min(max_size).max(1)
}

/// One call of one of the generators.
#[derive(Clone, Copy)]
pub struct GeneratorRun {
    /// The generator's position among those that take turns.
    pub generator: usize,
    pub seed: u64,
    pub size: u64,
}

struct BuiltGenerator<'a> {
    settings: &'a Generator,
    program: InputGenerator<'a>,
    max_size: u64,
    /// The largest size that is still used. It falls when the reference cannot solve an input.
    solvable_size: AtomicU64,
}

pub struct GeneratorRotation<'a>(Vec<BuiltGenerator<'a>>);

/// Returns an error unless the generator prints valid inputs when it is given a seed and a size.
fn try_out(engine: &Engine, problem: &Problem, generator: &BuiltGenerator) -> Result<(), Fault> {
    let validators = InputValidators::build(engine, problem)?;
    for size in TRIAL_SIZES {
        let args = generator
            .settings
            .args_for_random_input(seed_of(0, size), size);
        let mut input = NamedTempFile::new_in(engine.scratch())?;
        input.write_all(&generator.program.generate(&args)?)?;
        let case = problem.tools.case_template.clone().with_input(input.path());
        if let Some(reason) = validators.rejection(&case)? {
            let args = args.join(" ");
            return Err(Fault::Problem(format!(
                "its input for `{args}` is not valid: {reason}"
            )));
        }
    }
    Ok(())
}

impl<'a> GeneratorRotation<'a> {
    /// Builds the problem's generators. One that only `[[generate]]` names may take other arguments
    /// than a seed and a size, so it is left out with a warning if it fails a trial. Returns `None`
    /// if no generator is left.
    pub fn build(
        engine: &'a Engine,
        problem: &'a Problem,
        max_size: Option<u64>,
    ) -> Result<Option<Self>, Fault> {
        let build = |settings: &'a Generator| {
            // A built-in generator stays within its problem's limits, even if it is asked for a
            // larger size.
            let max_size = max_size.unwrap_or(settings.program.builtin().map_or(100, |_| 300));
            Ok::<_, Fault>(BuiltGenerator {
                settings,
                program: InputGenerator::build(engine, settings, problem)?,
                max_size,
                solvable_size: AtomicU64::new(max_size),
            })
        };
        let tools = &problem.tools;
        let built = engine.map(tools.generators.iter(), build);
        let mut built = built.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut names = Vec::from_iter(tools.generators.iter().map(|known| &known.name));
        for settings in tools.all_generators().filter(|_| !tools.has_generator_flag) {
            if names.contains(&&settings.name) {
                continue;
            }
            names.push(&settings.name);
            match build(settings).and_then(|it| try_out(engine, problem, &it).map(|()| it)) {
                Ok(generator) => built.push(generator),
                Err(Fault::Problem(why) | Fault::Toolchain(why)) => engine.warn(&format!(
                    "{}: {} is not used, because it does not work with a seed and a size as its arguments: {}",
                    problem.spec.name,
                    settings.name,
                    why.lines().next().unwrap_or_default()
                )),
                Err(fault) => return Err(fault),
            }
        }
        Ok((!built.is_empty()).then_some(Self(built)))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn max_size(&self) -> u64 {
        self.0
            .iter()
            .map(|it| it.max_size)
            .max()
            .unwrap_or_default()
    }

    /// Returns the call for run number `run` of `runs`. Each generator gets the whole range of sizes.
    pub fn plan(&self, base_seed: u64, run: u64, runs: u64) -> GeneratorRun {
        let count = self.0.len() as u64;
        let generator = ((run - 1) % count) as usize;
        let turns = (runs / count).max(1);
        GeneratorRun {
            generator,
            seed: seed_of(base_seed, run),
            size: size_of(run.div_ceil(count), turns, self.0[generator].max_size),
        }
    }

    /// Returns `run` if the reference can solve its size, and otherwise a run with a smaller size.
    pub fn within_solvable_size(&self, run: GeneratorRun) -> GeneratorRun {
        let largest = self.0[run.generator].solvable_size.load(Ordering::Relaxed);
        let size = if run.size <= largest {
            run.size
        } else {
            1 + run.seed % largest
        };
        GeneratorRun { size, ..run }
    }

    /// Stops using the size of `run` and the sizes near it, on which the reference would be nearly as
    /// slow. Returns false if there is no smaller size.
    pub fn lower_solvable_size(&self, run: GeneratorRun) -> bool {
        let size = run.size * 3 / 4;
        (self.0[run.generator].solvable_size).fetch_min(size.max(1), Ordering::Relaxed);
        size > 0
    }

    /// Returns the smallest size limit that the reference has forced on a generator, if there is one.
    pub fn lowered_size(&self) -> Option<u64> {
        let lowered = |it: &BuiltGenerator| {
            Some(it.solvable_size.load(Ordering::Relaxed)).filter(|&size| size < it.max_size)
        };
        self.0.iter().filter_map(lowered).min()
    }

    /// Returns the arguments of a run, after the generator's name if there are several.
    pub fn describe(&self, run: GeneratorRun) -> String {
        let settings = self.0[run.generator].settings;
        let args = settings.args_for_random_input(run.seed, run.size).join(" ");
        let file = settings.program.path().and_then(|path| path.file_name());
        match (self.0.len(), file) {
            (1, _) => format!("generator arguments {args}"),
            (_, Some(file)) => format!("generator {} {args}", file.display()),
            (_, None) => format!("built-in generator {args}"),
        }
    }

    pub fn generate(&self, run: GeneratorRun) -> Result<Vec<u8>, Fault> {
        let BuiltGenerator {
            settings, program, ..
        } = &self.0[run.generator];
        program.generate(&settings.args_for_random_input(run.seed, run.size))
    }
}
