//! Where a problem's new inputs come from, and how they are made smaller.

use super::edits::Reach;
use super::mutate::Mutator;
use super::smaller;
use crate::engine::{Engine, Generator};
use crate::judge::input_of;
use crate::model::{Bytes, Fault};
use crate::problem::{Case, Problem};
use crate::reference::Builtin;
use crate::session::{Error, Result};
use std::fmt;

/// The smallest cases are mutated, since a small input is the one that explains a fault.
const MAX_ORIGINALS: usize = 32;
const MAX_ORIGINAL_SIZE: Bytes = Bytes::kib(64);

/// Seeds stay below 2³¹, which every language's generator can take.
pub fn seed_of(base: u64, index: u64) -> u64 {
    let digest = blake3::hash(&[base.to_le_bytes(), index.to_le_bytes()].concat());
    digest.as_bytes()[..4]
        .iter()
        .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
        >> 1
}

/// Sizes grow as a cube, so that most runs are small and quick, and the last is the largest.
fn size_of(run: u64, runs: u64, max_size: u64) -> u64 {
    let share = u128::from(run).pow(3) * u128::from(max_size) / u128::from(runs).pow(3);
    (share as u64 + run.min(4)).min(max_size).max(1)
}

#[derive(Clone)]
pub enum InputOrigin {
    Generator { seed: u64, size: u64 },
    Case(String),
}

impl fmt::Display for InputOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generator { seed, size } => write!(f, "generator arguments {seed} {size}"),
            Self::Case(name) => write!(f, "a mutation of {name}"),
        }
    }
}

pub struct GeneratedInput<'a> {
    pub bytes: Vec<u8>,
    /// The case that says how it is run and compared.
    pub template: &'a Case,
}

enum InputMethod<'a> {
    Generator {
        generator: Generator<'a>,
        max_size: u64,
    },
    Mutator {
        mutator: Mutator,
        originals: Vec<&'a Case>,
    },
}

pub struct InputSource<'a> {
    problem: &'a Problem,
    method: InputMethod<'a>,
}

/// A new case is two files, so it can have nothing else of its own.
fn is_plain(case: &Case, usual: &Case) -> bool {
    let (invocation, expectation) = (&case.invocation, &case.expectation);
    let has_usual_files = invocation.files.len() == usual.invocation.files.len();
    invocation.command_line("").is_none() && has_usual_files && !expectation.has_own_demands()
}

fn mutator_of(problem: &Problem) -> Result<InputMethod<'_>> {
    let is_fit = |case: &&Case| {
        is_plain(case, &problem.tools.fresh_case)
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
    let mutator = Mutator::new(&texts).ok_or_else(|| {
        Error::Usage(format!(
            "{} has no generator, and no case to mutate: one whose input is at most {MAX_ORIGINAL_SIZE} of text, \
             without arguments or files of its own; name a generator with --generator or in problem.toml",
            problem.address.display()
        ))
    })?;
    Ok(InputMethod::Mutator { mutator, originals })
}

impl<'a> InputSource<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem, max_size: Option<u64>) -> Result<Self> {
        let method = match &problem.tools.generator {
            None => mutator_of(problem)?,
            Some(tool) => InputMethod::Generator {
                generator: Generator::build(engine, tool, problem)?,
                // Built-in generators keep to their statement whatever they are asked for.
                max_size: max_size.unwrap_or(tool.builtin().map_or(100, |_| 300)),
            },
        };
        Ok(Self { problem, method })
    }

    /// The cases that are mutated. There are none where the problem has a generator.
    pub fn originals(&self) -> &[&'a Case] {
        match &self.method {
            InputMethod::Generator { .. } => &[],
            InputMethod::Mutator { originals, .. } => originals,
        }
    }

    pub fn mutates(&self) -> bool {
        !self.originals().is_empty()
    }

    /// The input of one of `runs` runs. A mutation may come to nothing.
    pub fn input(
        &self,
        base: u64,
        run: u64,
        runs: u64,
    ) -> Option<(InputOrigin, Result<GeneratedInput<'a>, Fault>)> {
        let seed = seed_of(base, run);
        Some(match &self.method {
            InputMethod::Generator { max_size, .. } => {
                let size = size_of(run, runs, *max_size);
                (
                    InputOrigin::Generator { seed, size },
                    self.generate(seed, size)?,
                )
            }
            InputMethod::Mutator { mutator, originals } => {
                let (original, text) = mutator.mutate(seed)?;
                let (template, bytes) = (originals[original], text.into_bytes());
                (
                    InputOrigin::Case(template.name.clone()),
                    Ok(GeneratedInput { bytes, template }),
                )
            }
        })
    }

    pub fn generate(&self, seed: u64, size: u64) -> Option<Result<GeneratedInput<'a>, Fault>> {
        let InputMethod::Generator { generator, .. } = &self.method else {
            return None;
        };
        let template = &self.problem.tools.fresh_case;
        let bytes = generator.generate(&[seed, size].map(|number| number.to_string()));
        Some(bytes.map(|bytes| GeneratedInput { bytes, template }))
    }

    /// The error for a search that has tried nothing, with the reason for one refusal.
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

    pub fn reach(&self, input: &[u8]) -> Reach {
        match &self.method {
            InputMethod::Generator { .. } => Reach::Within,
            InputMethod::Mutator { mutator, .. } => mutator.reach(&String::from_utf8_lossy(input)),
        }
    }

    /// The built-in problem whose inputs these are, which knows best how to shrink them.
    pub fn builtin(&self) -> Option<Builtin> {
        let tools = &self.problem.tools;
        [&tools.generator, &tools.reference]
            .into_iter()
            .find_map(|tool| tool.as_ref()?.builtin())
    }

    /// Smaller inputs that may be legal, the boldest first.
    pub fn smaller(&self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>> + Send + '_> {
        match (self.builtin(), &self.method) {
            (Some(builtin), _) => builtin.shrink(input),
            _ if !self.problem.tools.validators.is_empty() => Box::new(smaller::candidates(input)),
            (_, InputMethod::Mutator { mutator, .. }) => Box::new(
                mutator
                    .smaller(&String::from_utf8_lossy(input))
                    .map(String::into_bytes),
            ),
            // Nothing tells a smaller input from a broken one.
            (_, InputMethod::Generator { .. }) => Box::new(std::iter::empty()),
        }
    }
}
