//! A test case: how the program is started, and what it must then do.

use super::suite::SuiteTest;
use crate::compare::{CompareRules, UserRegex};
use crate::files::{Blob, NamedBlob};
use crate::model::{Audience, Bytes, CaseDisclosure, Visibility};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub hidden: bool,
    pub visibility: Visibility,
    /// The points that `[[case]]` or a test suite gives this case. Only the loader reads them; the
    /// scoring tree decides the score.
    #[serde(skip)]
    pub points: Option<f64>,
    pub invocation: CaseInput,
    pub expectation: ExpectedOutput,
    /// The input is validated once with each of these sets of arguments, or without arguments if
    /// there is none. Only commands that validate inputs use them, so they are not sent to workers.
    #[serde(skip)]
    pub validator_args: Vec<Arc<ValidatorArgs>>,
    /// How much of stdout and of stderr to keep in the result, if the user asked to see them.
    #[serde(skip)]
    pub capture_limit: Option<Bytes>,
}

/// The input, arguments and files that a program is started with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseInput {
    pub input: Blob,
    pub args: Vec<String>,
    /// A command that `sh` runs instead of starting the program directly. [`CaseInput::PROGRAM`] in
    /// the command is replaced with the program.
    pub shell: Option<String>,
    /// The files that are put into the program's work directory.
    pub files: Vec<NamedBlob>,
    /// Set if the case is a test of the problem's suite. It then has no input and no answer.
    pub test: Option<SuiteTest>,
}

/// The output, exit code and files that a program must produce to pass a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExpectedOutput {
    /// The expected output. If the file does not exist yet, `bless` writes it to this path.
    pub answer: Blob,
    pub rules: CompareRules,
    pub checker_args: Vec<String>,
    /// The score that the checker must give for the case to earn full points. If `None`, the
    /// checker's scores are not scaled.
    pub full_score: Option<f64>,
    pub score_use: CheckerScorePolicy,
    /// The expected exit code. If `None`, the exit code must be 0.
    pub exit: Option<ExpectedExit>,
    /// Text that standard error must contain.
    pub stderr: Option<String>,
    /// A pattern that the output must contain. If it is set, the output is not compared with the
    /// answer.
    pub matches: Option<UserRegex>,
    /// The files that the program must write in its work directory, with their expected content.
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

    pub fn accepts(self, code: i32) -> bool {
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

impl CaseInput {
    pub const PROGRAM: &str = "{program}";

    /// Returns the total size in bytes of the input, the arguments and the files.
    pub fn size(&self) -> u64 {
        let words = self.args.iter().chain(&self.shell);
        let words = words.map(|word| word.len() as u64 + 1);
        let files = self.files.iter().map(|file| file.blob.size());
        self.input.size() + words.chain(files).sum::<u64>()
    }

    /// Returns the command as a user would type it, or `None` if there are no arguments and no
    /// shell command.
    pub fn command_line(&self, program: &str) -> Option<String> {
        if let Some(line) = &self.shell {
            return Some(line.trim().replace(Self::PROGRAM, program));
        }
        let words = self.args.iter().map(String::as_str);
        let args = shlex::try_join(words).unwrap_or_else(|_| self.args.join(" "));
        (!self.args.is_empty()).then(|| format!("{program} {args}"))
    }
}

impl ExpectedOutput {
    /// Returns the answer and the expected content of each written file.
    pub fn blobs(&self) -> impl Iterator<Item = &Blob> {
        let written = self.writes.iter().map(|file| &file.blob);
        [&self.answer].into_iter().chain(written)
    }

    pub fn exit(&self) -> ExpectedExit {
        self.exit.unwrap_or(ExpectedExit::SUCCESS)
    }

    /// Returns whether the case has an assertion (`exit`, `stderr`, `matches` or `writes`) that an
    /// empty program would fail.
    pub fn has_assertions(&self) -> bool {
        let asks_nothing =
            self.stderr.is_none() && self.matches.is_none() && self.writes.is_empty();
        !asks_nothing || !self.exit().accepts(0)
    }

    /// Returns whether the output is compared with the answer. If not, only the assertions count.
    pub fn uses_answer(&self) -> bool {
        let needs_one = self.exit.is_none() && !self.has_assertions();
        needs_one || self.matches.is_none() && self.answer.exists()
    }
}

/// How to treat a score that a Kattis output validator gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckerScorePolicy {
    Counted,
    Ignored,
    /// The package format forbids a score here, so giving one is a judge error.
    Forbidden,
}

/// The arguments of a case's input validators: either one list for all validators, or a separate
/// list for each validator's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValidatorArgs {
    ForAll(Vec<String>),
    ByName(BTreeMap<String, Vec<String>>),
}

impl ValidatorArgs {
    pub const NONE: Self = Self::ForAll(Vec::new());

    /// Returns the arguments for the validator called `name`.
    pub fn of(&self, name: &str) -> &[String] {
        match self {
            Self::ForAll(args) => args,
            Self::ByName(all) => all.get(name).map_or(&[], |args| args),
        }
    }
}

impl Case {
    /// Returns when students may see this case's data.
    pub fn secrecy(&self) -> Visibility {
        match self.hidden {
            true => Visibility::Hidden,
            false => self.visibility,
        }
    }

    /// Returns the other names by which a pattern can select a test: its file, its name without its
    /// file or class, and that name without its parameters. An ordinary case has none.
    pub fn test_aliases(&self) -> Vec<&str> {
        let Some(test) = &self.invocation.test else {
            return Vec::new();
        };
        let plain = self.name.split('[').next().unwrap_or_default();
        let start = plain.rfind([':', '.']).map_or(0, |at| at + 1);
        vec![&test.file, plain, &self.name[start..], &plain[start..]]
    }

    pub fn new(name: String, input: PathBuf, answer: PathBuf) -> Self {
        Self {
            name,
            hidden: false,
            visibility: Visibility::Visible,
            points: None,
            invocation: CaseInput {
                input: Blob::at(input),
                args: Vec::new(),
                shell: None,
                files: Vec::new(),
                test: None,
            },
            expectation: ExpectedOutput {
                answer: Blob::at(answer),
                rules: CompareRules::default(),
                checker_args: Vec::new(),
                full_score: None,
                score_use: CheckerScorePolicy::Counted,
                exit: None,
                stderr: None,
                matches: None,
                writes: Vec::new(),
            },
            validator_args: Vec::new(),
            capture_limit: None,
        }
    }

    /// Creates a case whose input and answer are text embedded in `file`, such as a manifest. If
    /// there is no answer, the answer's path is empty.
    pub fn inline(name: String, input: &str, answer: Option<&str>, file: &Path) -> Self {
        let mut case = Self::new(name, PathBuf::new(), PathBuf::new());
        case.invocation.input = Blob::inline(input, file);
        if let Some(answer) = answer {
            case.expectation.answer = Blob::inline(answer, file);
        }
        case
    }

    pub fn disclosure(&self) -> CaseDisclosure {
        let (hidden, visibility) = (self.hidden, self.visibility);
        CaseDisclosure { hidden, visibility }
    }

    /// Returns whether students may see the data of this case before the results are published, as
    /// with a sample in the assignment.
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

    /// Returns the arguments for each run of the validator called `name`. The arguments that the
    /// solution gets follow the validator's own.
    pub fn validator_runs(&self, name: &str) -> Vec<Vec<String>> {
        let mut own = Vec::from_iter(self.validator_args.iter().map(|args| args.of(name)));
        if own.is_empty() {
            own.push(&[]);
        }
        let with_solution_args = |own| [own, &self.invocation.args[..]].concat();
        own.into_iter().map(with_solution_args).collect()
    }
}
