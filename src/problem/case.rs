//! One test: how the program is started, and what it must then do.

use crate::compare::Rules;
use crate::files::{Blob, NamedBlob};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub hidden: bool,
    pub invocation: Invocation,
    pub expectation: Expectation,
    /// Only `verify` and its kin need these, and they never leave this machine.
    #[serde(skip)]
    pub validator_args: Option<Arc<ValidatorArgs>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    pub input: Blob,
    pub args: Vec<String>,
    /// What the program finds in its work folder.
    pub files: Vec<NamedBlob>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expectation {
    /// The expected output. Where there is none yet, its path says where it would be written.
    pub answer: Blob,
    pub rules: Rules,
    pub checker_args: Vec<String>,
    /// The checker's score that stands for the whole case. Without it, scores count as they are.
    pub full_score: Option<f64>,
    pub score_use: ScoreUse,
}

/// What becomes of a score that a Kattis validator gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScoreUse {
    Counted,
    Ignored,
    /// The format makes it a judge error.
    Forbidden,
}

#[derive(Clone, Debug)]
pub enum ValidatorArgs {
    ForAll(Vec<String>),
    ByName(BTreeMap<String, Vec<String>>),
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: PathBuf) -> Self {
        Self {
            name,
            hidden: false,
            invocation: Invocation {
                input: Blob::at(input),
                args: Vec::new(),
                files: Vec::new(),
            },
            expectation: Expectation {
                answer: Blob::at(answer),
                rules: Rules::default(),
                checker_args: Vec::new(),
                full_score: None,
                score_use: ScoreUse::Counted,
            },
            validator_args: None,
        }
    }

    pub fn input(&self) -> &Blob {
        &self.invocation.input
    }

    pub fn answer(&self) -> &Blob {
        &self.expectation.answer
    }

    pub fn with_input(mut self, path: impl Into<PathBuf>) -> Self {
        self.invocation.input = Blob::at(path);
        self
    }

    pub fn with_answer(mut self, path: impl Into<PathBuf>) -> Self {
        self.expectation.answer = Blob::at(path);
        self
    }

    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let files = self.invocation.files.iter().map(|file| &file.blob);
        [self.input(), self.answer()].into_iter().chain(files)
    }

    /// The validator's own arguments, and then those that the solution gets.
    pub fn args_for_validator(&self, name: &str) -> Vec<String> {
        let own: &[String] = match self.validator_args.as_deref() {
            None => &[],
            Some(ValidatorArgs::ForAll(args)) => args,
            Some(ValidatorArgs::ByName(all)) => all.get(name).map_or(&[], |args| args),
        };
        [own, &self.invocation.args].concat()
    }
}
