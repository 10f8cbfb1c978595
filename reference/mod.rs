//! The built-in problems: a solver, a validator, a generator and a shrinker for each.

mod boj4396;
mod error;
mod generator;
mod grid;
mod lines;
mod rng;
mod shape;
mod shrinking;
mod swea1868;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;

pub use error::InputError;
use generator::GeneratorArgs;
use lines::LineReader;

/// The hidden first argument that makes minejudge run as a built-in solver, validator or generator.
pub const COMMAND: &str = "--internal-builtin";

/// A problem whose solver, validator and generator are built into minejudge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Builtin {
    Boj4396,
    Swea1868,
}

impl Builtin {
    pub const ALL: [Builtin; 2] = [Self::Boj4396, Self::Swea1868];

    pub fn name(self) -> &'static str {
        match self {
            Self::Boj4396 => "boj-4396",
            Self::Swea1868 => "swea-1868",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|builtin| builtin.name() == name)
    }

    /// Runs as the problem's `reference`, `validator` or `generator`, as a separate program would.
    /// Returns the text for standard output, or the error for standard error.
    pub fn run(self, role: &str, args: &[String], mut input: impl Read) -> Result<String, String> {
        let result = match role {
            "generator" => return self.generate(args),
            "validator" => {
                let mut bytes = Vec::new();
                input.read_to_end(&mut bytes).map_err(|e| e.to_string())?;
                self.validate(&bytes).map(|()| String::new())
            }
            _ => self.solve(input),
        };
        result.map_err(|error| error.to_string())
    }

    /// Returns the answer to an input. It tolerates the extra white space and blank lines that
    /// pasted text often has.
    pub fn solve(self, input: impl Read) -> Result<String, InputError> {
        let lines = LineReader::lenient(input);
        match self {
            Self::Boj4396 => boj4396::solve(lines),
            Self::Swea1868 => swea1868::solve(lines),
        }
    }

    /// Checks that an input stays within the limits of the problem statement and has exactly the
    /// required format.
    pub fn validate(self, input: &[u8]) -> Result<(), InputError> {
        match self {
            Self::Boj4396 => boj4396::Position::parse(input).map(drop),
            Self::Swea1868 => swea1868::Boards::parse(input).map(drop),
        }
    }

    /// Returns a Python program that accepts the same inputs as `validate`, for a judge that lacks
    /// minejudge. It exits with 42 for a valid input.
    pub fn standalone_validator(self) -> &'static str {
        match self {
            Self::Boj4396 => include_str!("boj4396/validate.py"),
            Self::Swea1868 => include_str!("swea1868/validate.py"),
        }
    }

    /// Generates the input for `SEED SIZE [SHAPE…]`, which is the same on every machine. The error
    /// is a usage message.
    pub fn generate(self, args: &[String]) -> Result<String, String> {
        let args = GeneratorArgs::parse(args);
        let (input, usage) = match self {
            Self::Boj4396 => (args.and_then(boj4396::generate), boj4396::USAGE),
            Self::Swea1868 => (args.and_then(swea1868::generate), swea1868::USAGE),
        };
        input.map_err(|cause| format!("{cause}; {usage}; {}", shape::USAGE))
    }

    /// Lists distinct valid inputs that are smaller than `input`. A smaller input is either
    /// shorter, or has the same length and fewer marked cells. The largest reductions come first.
    /// For an invalid input the list is empty.
    pub fn shrink(self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>> + Send> {
        match self {
            Self::Boj4396 => {
                let position = boj4396::Position::parse(input).into_iter();
                distinct(position.flat_map(boj4396::shrink))
            }
            Self::Swea1868 => {
                let boards = swea1868::Boards::parse(input).into_iter();
                distinct(boards.flat_map(swea1868::shrink))
            }
        }
    }
}

/// Removes repeated candidates. Different subgrids of a simple board are often equal, and each
/// candidate that is tried needs a new process.
fn distinct(
    candidates: impl Iterator<Item = String> + Send + 'static,
) -> Box<dyn Iterator<Item = Vec<u8>> + Send> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut seen = HashSet::new();
    let fresh = candidates.filter(move |candidate| seen.insert(hasher.hash_one(candidate)));
    Box::new(fresh.map(String::into_bytes))
}
