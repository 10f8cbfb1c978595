//! One test: how the program is started, and what it must then do.

use crate::compare::{CompareRules, TextPattern};
use crate::files::{Blob, NamedBlob};
use crate::model::{Audience, Bytes, Disclosure, Visibility};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub hidden: bool,
    pub visibility: Visibility,
    pub invocation: Invocation,
    pub expectation: Expectation,
    /// Only `verify` and its kin need these, and they never leave this machine.
    #[serde(skip)]
    pub validator_args: Option<Arc<ValidatorArgs>>,
    /// How much of each stream the result is to hold, where the user wants to see them.
    #[serde(skip)]
    pub shown: Option<Bytes>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    pub input: Blob,
    pub args: Vec<String>,
    /// A line for `sh` in place of the program, whose command it has as [`Invocation::PROGRAM`].
    pub shell: Option<String>,
    /// What the program finds in its work folder.
    pub files: Vec<NamedBlob>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expectation {
    /// The expected output. Where there is none yet, its path says where it would be written.
    pub answer: Blob,
    pub rules: CompareRules,
    pub checker_args: Vec<String>,
    /// The checker's score that stands for the whole case. Without it, scores count as they are.
    pub full_score: Option<f64>,
    pub score_use: ScoreUse,
    /// Where none is given, it is 0.
    pub exit: Option<ExpectedExit>,
    /// Text that standard error must contain.
    pub stderr: Option<String>,
    /// What the output must contain, in place of being compared with the answer.
    pub matches: Option<TextPattern>,
    /// What the program must leave in its work folder.
    pub writes: Vec<NamedBlob>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExpectedExit {
    Code(u8),
    NonZero,
    Any,
}

impl ExpectedExit {
    pub const SUCCESS: Self = Self::Code(0);

    pub fn admits(self, code: i32) -> bool {
        match self {
            Self::Code(wanted) => code == i32::from(wanted),
            Self::NonZero => code != 0,
            Self::Any => true,
        }
    }
}

impl std::fmt::Display for ExpectedExit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::NonZero => f.write_str("an exit code other than 0"),
            Self::Any => f.write_str("any exit code"),
        }
    }
}

impl Invocation {
    pub const PROGRAM: &str = "{program}";

    /// The bytes that a reader must take in to follow it.
    pub fn size(&self) -> u64 {
        let words = self
            .args
            .iter()
            .chain(&self.shell)
            .map(|word| word.len() as u64 + 1);
        let files = self.files.iter().map(|file| file.blob.size());
        self.input.size() + words.chain(files).sum::<u64>()
    }

    /// As a user would type it for `program`, unless the program is started bare.
    pub fn command_line(&self, program: &str) -> Option<String> {
        if let Some(line) = &self.shell {
            return Some(line.trim().replace(Self::PROGRAM, program));
        }
        let words = self.args.iter().map(String::as_str);
        let args = shlex::try_join(words).unwrap_or_else(|_| self.args.join(" "));
        (!self.args.is_empty()).then(|| format!("{program} {args}"))
    }
}

impl Expectation {
    /// The answer, and what the written files must hold.
    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let written = self.writes.iter().map(|file| &file.blob);
        [&self.answer].into_iter().chain(written)
    }

    pub fn exit(&self) -> ExpectedExit {
        self.exit.unwrap_or(ExpectedExit::SUCCESS)
    }

    /// Whether it asks for something that a program which does nothing would lack.
    pub fn has_own_demands(&self) -> bool {
        let asks_nothing =
            self.stderr.is_none() && self.matches.is_none() && self.writes.is_empty();
        !asks_nothing || !self.exit().admits(0)
    }

    /// Otherwise the case is judged on its other keys alone.
    pub fn uses_answer(&self) -> bool {
        let needs_one = self.exit.is_none() && !self.has_own_demands();
        needs_one || self.matches.is_none() && self.answer.exists()
    }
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
            visibility: Visibility::Visible,
            invocation: Invocation {
                input: Blob::at(input),
                args: Vec::new(),
                shell: None,
                files: Vec::new(),
            },
            expectation: Expectation {
                answer: Blob::at(answer),
                rules: CompareRules::default(),
                checker_args: Vec::new(),
                full_score: None,
                score_use: ScoreUse::Counted,
                exit: None,
                stderr: None,
                matches: None,
                writes: Vec::new(),
            },
            validator_args: None,
            shown: None,
        }
    }

    /// One whose texts stand in `file`. Without an answer it has no place for one either.
    pub fn inline(name: String, input: &str, answer: Option<&str>, file: &Path) -> Self {
        let mut case = Self::new(name, PathBuf::new(), PathBuf::new());
        case.invocation.input = Blob::inline(input, file);
        if let Some(answer) = answer {
            case.expectation.answer = Blob::inline(answer, file);
        }
        case
    }

    pub fn disclosure(&self) -> Disclosure {
        let (hidden, visibility) = (self.hidden, self.visibility);
        Disclosure { hidden, visibility }
    }

    /// Whether students may see the case's data from the start, as in a handout.
    pub fn is_open(&self) -> bool {
        self.disclosure().is_open_to(Audience::Student)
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
        let files = self.invocation.files.iter().chain(&self.expectation.writes);
        let files = files.map(|file| &file.blob);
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
