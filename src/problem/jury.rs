//! The problem's own programs: reference solution, generator, validators, checker and interactor.

use super::sources::{ProgramPath, ProgramRole, ProgramSources};
use crate::reference::Builtin;
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Clone, Debug)]
pub enum JuryProgram {
    Builtin(Builtin),
    Program(ProgramPath),
}

/// The job that a [`JuryProgram`] does for its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JuryRole {
    Reference,
    Validator,
    Generator,
}

impl JuryRole {
    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Validator => "validator",
            Self::Generator => "generator",
        }
    }
}

impl JuryProgram {
    /// Returns the built-in program called `name`, if there is one. `name` comes from a flag or
    /// from `problem.toml`.
    pub fn builtin_named(name: &Path) -> Option<Self> {
        name.to_str()
            .and_then(Builtin::from_name)
            .map(Self::Builtin)
    }

    /// Returns the built-in problem that this program belongs to, if it is built in.
    pub fn builtin(&self) -> Option<Builtin> {
        match self {
            Self::Builtin(builtin) => Some(*builtin),
            Self::Program(_) => None,
        }
    }

    pub fn program(&self) -> Option<&ProgramPath> {
        match self {
            Self::Builtin(_) => None,
            Self::Program(program) => Some(program),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.program()?.path)
    }
}

/// A program that prints inputs, with the arguments that it always gets.
#[derive(Clone, Debug)]
pub struct Generator {
    /// The program and its arguments, as the user wrote them.
    pub name: String,
    pub program: JuryProgram,
    pub args: Vec<String>,
}

impl Generator {
    const SEED: &str = "{seed}";
    const SIZE: &str = "{size}";

    fn has_placeholders(&self) -> bool {
        let has_one = |word: &String| word.contains(Self::SEED) || word.contains(Self::SIZE);
        self.args.iter().any(has_one)
    }

    /// Returns the arguments for a random input. The seed and the size replace `{seed}` and
    /// `{size}`. If there is neither, they follow the generator's own arguments.
    pub fn args_for_random_input(&self, seed: u64, size: u64) -> Vec<String> {
        let (seed, size) = (seed.to_string(), size.to_string());
        let fill = |word: &String| word.replace(Self::SEED, &seed).replace(Self::SIZE, &size);
        let mut args = Vec::from_iter(self.args.iter().map(fill));
        if !self.has_placeholders() {
            args.extend([seed, size]);
        }
        args
    }

    /// Returns the arguments for a `[[generate]]` entry with the arguments `of_entry`. Arguments
    /// with `{seed}` or `{size}` describe a random input, so the entry's replace them.
    pub fn args_for_entry(&self, of_entry: &[String]) -> Vec<String> {
        match self.has_placeholders() {
            true => of_entry.to_vec(),
            false => [&self.args, of_entry].concat(),
        }
    }
}

/// A program that checks whether an input is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub name: String,
    pub program: JuryProgram,
    /// The exit codes that mean "valid".
    pub valid_exit_codes: &'static [i32],
}

/// A checker or an interactor. Both are called in the same way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checker {
    pub sources: ProgramSources,
    pub protocol: CheckerProtocol,
}

impl Checker {
    pub fn new(program: &ProgramPath, protocol: CheckerProtocol) -> Result<Self, String> {
        let sources = program.list(ProgramRole::Jury).map_err(|e| e.to_string())?;
        Ok(Self { sources, protocol })
    }
}

/// The convention for a checker's arguments, exit codes and output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerProtocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

impl CheckerProtocol {
    pub const ALL: [Self; 3] = [Self::Testlib, Self::Kattis, Self::Cms];

    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
        }
    }
}
