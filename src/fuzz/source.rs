//! Produces new inputs for a problem, and smaller variants of an input.

use super::arguments::{self, ArgumentMutator};
use super::edits::DistanceFromCases;
use super::generators::{GeneratorRotation, GeneratorRun, seed_of};
use super::mutate::{InputMutator, Mutator};
use super::smaller;
use crate::engine::Engine;
use crate::judge::input_of;
use crate::model::{Bytes, Fault};
use crate::problem::{Case, JuryProgram, Problem};
use crate::reference::Builtin;
use crate::session::{Error, Result};
use std::fmt;

/// The maximum number of cases to mutate. The smallest cases are chosen, since a small input
/// explains a failure best.
const MAX_ORIGINALS: usize = 32;
const MAX_ORIGINAL_SIZE: Bytes = Bytes::kib(64);

#[derive(Clone)]
pub enum InputOrigin {
    /// A generator's output. The text names the generator and its arguments.
    Generator(GeneratorRun, String),
    Mutation(String),
    /// One of the problem's cases, unchanged.
    Case(String),
}

impl fmt::Display for InputOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generator(_, description) => f.write_str(description),
            Self::Mutation(name) => write!(f, "a mutation of {name}"),
            Self::Case(name) => write!(f, "the case {name}"),
        }
    }
}

#[derive(Clone)]
pub struct GeneratedInput<'a> {
    pub bytes: Vec<u8>,
    /// The case whose settings say how this input is run and how the output is compared.
    pub template: &'a Case,
    /// The call that printed these bytes. It is `None` for a mutated or shrunk input.
    pub generator_run: Option<GeneratorRun>,
}

enum GeneratorOrMutator<'a> {
    Generator(GeneratorRotation<'a>),
    Mutator {
        mutator: Box<dyn Mutator>,
        originals: Vec<&'a Case>,
    },
}

pub struct FuzzInputSource<'a> {
    problem: &'a Problem,
    method: GeneratorOrMutator<'a>,
}

/// Returns whether `case` has only an input and an answer, with no arguments, extra files or
/// assertions of its own. A newly made case can have only an input and an answer.
fn is_plain(case: &Case, usual: &Case) -> bool {
    let (invocation, expectation) = (&case.invocation, &case.expectation);
    let has_usual_files = invocation.files.len() == usual.invocation.files.len();
    invocation.command_line("").is_none() && has_usual_files && !expectation.has_assertions()
}

fn mutator_of(problem: &Problem) -> Result<GeneratorOrMutator<'_>> {
    let is_fit = |case: &&Case| {
        is_plain(case, &problem.tools.case_template)
            && (1..=MAX_ORIGINAL_SIZE.0).contains(&case.input().size())
    };
    let mut cases: Vec<&Case> = problem.selected_cases().filter(is_fit).collect();
    cases.sort_by_key(|case| case.input().size());
    let (mut originals, mut texts) = (Vec::new(), Vec::new());
    for case in cases.into_iter().take(MAX_ORIGINALS) {
        if let Ok(text) = std::io::read_to_string(input_of(case, &problem.spec.io)?) {
            originals.push(case);
            texts.push(text);
        }
    }
    let mutator: Option<Box<dyn Mutator>> = match problem.spec.rules.call {
        Some(_) => ArgumentMutator::new(&texts).map(|mutator| Box::new(mutator) as _),
        None => InputMutator::new(&texts).map(|mutator| Box::new(mutator) as _),
    };
    let mutator = mutator.ok_or_else(|| {
        Error::Usage(format!(
            "{} has no generator, and no case to mutate: one whose input is at most {MAX_ORIGINAL_SIZE} of text, \
             without arguments or files of its own; name a generator with --generator or in problem.toml",
            problem.user_path.display()
        ))
    })?;
    Ok(GeneratorOrMutator::Mutator { mutator, originals })
}

impl<'a> FuzzInputSource<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem, max_size: Option<u64>) -> Result<Self> {
        let method = match GeneratorRotation::build(engine, problem, max_size)? {
            None => mutator_of(problem)?,
            Some(generators) => GeneratorOrMutator::Generator(generators),
        };
        Ok(Self { problem, method })
    }

    /// Returns the cases that are mutated. There are none if the problem has a generator.
    pub fn originals(&self) -> &[&'a Case] {
        match &self.method {
            GeneratorOrMutator::Generator(_) => &[],
            GeneratorOrMutator::Mutator { originals, .. } => originals,
        }
    }

    pub fn mutates(&self) -> bool {
        !self.originals().is_empty()
    }

    /// Returns the input for run number `run` of `runs`, or `None` if the mutation changed nothing.
    pub fn input(
        &self,
        base: u64,
        run: u64,
        runs: u64,
    ) -> Option<(InputOrigin, Result<GeneratedInput<'a>, Fault>)> {
        Some(match &self.method {
            GeneratorOrMutator::Generator(generators) => {
                let run = generators.within_solvable_size(generators.plan(base, run, runs));
                (self.origin_of(run)?, self.generate(run)?)
            }
            GeneratorOrMutator::Mutator { mutator, originals } => {
                let (original, text) = mutator.mutate(seed_of(base, run))?;
                let input = GeneratedInput {
                    bytes: text.into_bytes(),
                    template: originals[original],
                    generator_run: None,
                };
                (
                    InputOrigin::Mutation(input.template.name.clone()),
                    Ok(input),
                )
            }
        })
    }

    pub fn generators(&self) -> Option<&GeneratorRotation<'a>> {
        match &self.method {
            GeneratorOrMutator::Generator(generators) => Some(generators),
            GeneratorOrMutator::Mutator { .. } => None,
        }
    }

    pub fn origin_of(&self, run: GeneratorRun) -> Option<InputOrigin> {
        Some(InputOrigin::Generator(
            run,
            self.generators()?.describe(run),
        ))
    }

    pub fn generate(&self, run: GeneratorRun) -> Option<Result<GeneratedInput<'a>, Fault>> {
        let bytes = self.generators()?.generate(run);
        Some(bytes.map(|bytes| GeneratedInput {
            bytes,
            template: &self.problem.tools.case_template,
            generator_run: Some(run),
        }))
    }

    /// Returns whether a smaller input could take the place of this case's own.
    pub fn can_shrink(&self, case: &Case) -> bool {
        is_plain(case, &self.problem.tools.case_template)
    }

    /// Returns the fault to report when none of the new inputs could be used. `refusal` says why
    /// one of the inputs was rejected.
    pub fn nothing_usable(&self, refusal: &str) -> Fault {
        let example = if refusal.is_empty() {
            ""
        } else {
            "; for one, "
        };
        Fault::Problem(format!(
            "no new input for {} could be used, so nothing was tried{example}{refusal}",
            self.problem.spec.name
        ))
    }

    pub fn reach(&self, input: &[u8]) -> DistanceFromCases {
        match &self.method {
            GeneratorOrMutator::Generator(_) => DistanceFromCases::Within,
            GeneratorOrMutator::Mutator { mutator, .. } => {
                mutator.distance(&String::from_utf8_lossy(input))
            }
        }
    }

    /// Returns the built-in problem that these inputs are for, if any. It has a shrinker of its
    /// own.
    pub fn builtin(&self) -> Option<Builtin> {
        let tools = &self.problem.tools;
        let generators = tools.generators.iter().map(|generator| &generator.program);
        generators
            .chain(&tools.reference)
            .find_map(JuryProgram::builtin)
    }

    /// Returns smaller inputs that may be legal. The largest reductions come first.
    pub fn smaller(&self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>> + Send + '_> {
        match (self.builtin(), &self.method) {
            (Some(builtin), _) => builtin.shrink(input),
            _ if !self.problem.tools.validators.is_empty() => match self.problem.spec.rules.call {
                Some(_) => Box::new(arguments::candidates(input)),
                None => Box::new(smaller::candidates(input)),
            },
            (_, GeneratorOrMutator::Mutator { mutator, .. }) => Box::new(
                mutator
                    .smaller(&String::from_utf8_lossy(input))
                    .map(String::into_bytes),
            ),
            // Without a validator, there is no way to tell whether a smaller input is legal.
            (_, GeneratorOrMutator::Generator(_)) => Box::new(std::iter::empty()),
        }
    }
}
