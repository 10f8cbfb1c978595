//! The groups of flags that several commands share.

use super::help::{ENGINE_FLAGS, PROBLEM_FLAGS};
use crate::cache::DiskCache;
use crate::compare::{CompareMode, Tolerance, UserRegex};
use crate::engine::{CacheMode, DiagnosisLevel, EngineOptions};
use crate::import::{ProblemOverrides, check_file_name, check_function_name};
use crate::model::{Bytes, LimitOverrides, Seconds};
use crate::mutation::DEFAULT_FIX_TRIES;
use crate::problem::{BuildOptions, CheckerProtocol};
use crate::sandbox::{Isolation, UnixUser};
use crate::session::{CommandSettings, Error, ProblemSelection, SolutionChoice};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use encoding_rs::Encoding;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Returns a parser for a flag whose value is one of the items in `all`. `describe` gives the name
/// that the user types for each item.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(describe)).try_map(move |name| {
        let found = all
            .iter()
            .find(|&&value| describe(value).get_name() == name);
        found.copied().ok_or("no such value")
    })
}

#[derive(clap::Args)]
pub struct CaseSelectionArgs {
    /// A problem, a folder of problems or of cases, a zipped package, or one input file
    /// [default: cases, else test, else the current folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Only the cases whose name or folder matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
}

impl CaseSelectionArgs {
    pub fn target(&self) -> ProblemSelection {
        let usual = ["cases", "test"]
            .into_iter()
            .find(|folder| Path::new(folder).is_dir());
        ProblemSelection {
            paths: match self.paths.is_empty() {
                true => vec![usual.unwrap_or(".").into()],
                false => self.paths.clone(),
            },
            source: None,
            cases: self.cases.clone(),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Program")]
pub struct SolutionArgs {
    /// A source file, a folder of sources or an executable; it runs in the sandbox
    #[arg(long, short, value_name = "FILE|DIR", conflicts_with = "cmd")]
    pub solution: Option<PathBuf>,
    /// Your own command, run by `sh -c` under the limits but not isolated
    #[arg(long, value_name = "COMMAND")]
    pub cmd: Option<OsString>,
    /// The language of the solution, or the one whose limits a command gets: c, cpp, java, python,
    /// pypy, rust, javascript, go or kotlin
    #[arg(long, value_name = "NAME")]
    pub language: Option<String>,
}

impl SolutionArgs {
    pub fn solution(&self) -> SolutionChoice {
        match (&self.solution, &self.cmd) {
            (Some(path), _) => SolutionChoice::Path(path.clone()),
            (None, Some(line)) => SolutionChoice::Command(line.clone()),
            (None, None) => SolutionChoice::Reference,
        }
    }
}

/// Returns the parser for a number of edits to try.
pub fn edit_count() -> RangedU64ValueParser<usize> {
    (1..=100_000).into()
}

#[derive(clap::Args)]
pub struct FixArgs {
    /// Search for one small edit that makes a failing program pass every case; no file and no mark changes
    #[arg(long)]
    find_fix: bool,
    /// How many edits are tried on each program, the likeliest first
    #[arg(long, value_name = "N", default_value_t = DEFAULT_FIX_TRIES, requires = "find_fix", value_parser = edit_count())]
    fix_tries: usize,
}

impl FixArgs {
    /// Returns the most edits to try on each program, or `None` if no fix is asked for.
    pub fn tries(&self) -> Option<usize> {
        self.find_fix.then_some(self.fix_tries)
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = PROBLEM_FLAGS)]
pub struct ProblemArgs {
    /// The reference solution: boj-4396, swea-1868 or a file
    #[arg(long, value_name = "BUILTIN|FILE")]
    reference: Option<PathBuf>,
    /// A program that makes inputs, with any arguments, as in 'gen.py tree'; may be repeated
    #[arg(long, value_name = "BUILTIN|FILE")]
    generator: Vec<PathBuf>,
    /// The program that checks inputs
    #[arg(long, value_name = "BUILTIN|FILE")]
    validator: Option<PathBuf>,
    /// CPU time for each case, such as 2s or 500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Seconds>,
    /// Peak resident memory, such as 256MiB; a bare number is MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
    /// The most that a program may print
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Bytes>,
    /// The size of the stack [default: the memory limit]
    #[arg(long, value_name = "SIZE")]
    stack_limit: Option<Bytes>,
    /// Judge this function, or this method of the class Solution: each line of the input is an
    /// argument, and the answer is the returned value, all as JSON
    #[arg(long, value_name = "NAME", value_parser = check_function_name)]
    call: Option<String>,
    /// How outputs are compared
    #[arg(long, value_name = "MODE", conflicts_with = "checker")]
    #[arg(value_parser = one_of(&CompareMode::ALL, |mode| PossibleValue::new(mode.name()).help(mode.description())))]
    compare: Option<CompareMode>,
    /// Accept numbers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "EPS", value_parser = tolerance, conflicts_with = "checker")]
    tolerance: Option<Tolerance>,
    /// Take upper and lower case as the same
    #[arg(long, conflicts_with = "checker")]
    ignore_case: bool,
    /// Compare only what the groups of this pattern find in the answer and in the output
    #[arg(long, value_name = "REGEX", value_parser = UserRegex::new, conflicts_with = "checker")]
    #[arg(allow_hyphen_values = true)]
    extract: Option<UserRegex>,
    /// A program that judges each output
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// A program that talks with the solution
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How the checker or interactor is called [default: testlib]
    #[arg(long, value_name = "NAME", value_parser = one_of(&CheckerProtocol::ALL, |p| p.name().into()))]
    protocol: Option<CheckerProtocol>,
    /// Programs read this file in place of standard input
    #[arg(long, value_name = "NAME", value_parser = check_file_name)]
    input_file: Option<String>,
    /// Programs write this file in place of standard output
    #[arg(long, value_name = "NAME", value_parser = check_file_name)]
    output_file: Option<String>,
}

fn tolerance(text: &str) -> Result<Tolerance, String> {
    Tolerance::from_epsilon(text.parse().map_err(|_| "write a number, such as 1e-6")?)
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = ENGINE_FLAGS)]
pub struct EngineArgs {
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    /// The encoding of sources, rosters and names in zips, such as cp949 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub source_encoding: Option<&'static Encoding>,
    /// Build C and C++ solutions with ASan and UBSan
    #[arg(long)]
    pub sanitize: bool,
    /// Do not build and run C, C++ and Java programs again to find the cause
    #[arg(long)]
    pub no_diagnose: bool,
    /// Run programs with all your rights; only for code that you trust
    #[arg(long)]
    pub no_sandbox: bool,
    /// For root in a container without Landlock: run submissions as this user, one at a time. It is
    /// no sandbox, and all of that user's processes are killed after each run
    #[arg(long, value_name = "USER", value_parser = UnixUser::named, conflicts_with = "no_sandbox")]
    pub run_as: Option<UnixUser>,
    /// Neither read nor write cached builds and results
    #[arg(long)]
    pub no_cache: bool,
    /// Build and judge everything afresh, and replace what is cached
    #[arg(long, conflicts_with = "no_cache")]
    pub refresh: bool,
    /// Build and run with no shortcut and no cache, to check that they change no verdict or score
    #[arg(long, conflicts_with = "refresh")]
    pub plain: bool,
}

fn encoding(label: &str) -> Result<&'static Encoding, String> {
    // The WHATWG list of encodings lacks the usual names of the Korean code page.
    let is_korean = ["cp949", "ms949", "uhc", "euckr"].contains(&&*label.to_lowercase());
    let found = Encoding::for_label_no_replacement(if is_korean {
        b"euc-kr"
    } else {
        label.as_bytes()
    });
    found.ok_or_else(|| "use a name such as utf-8, cp949, shift_jis or windows-1252".into())
}

/// Builds a command's settings from its flags and the environment.
pub fn settings(
    problem: &ProblemArgs,
    engine: &EngineArgs,
    language: Option<&str>,
) -> Result<CommandSettings, Error> {
    let cache_size = match std::env::var("MINEJUDGE_CACHE_SIZE") {
        Ok(text) => text
            .parse()
            .map_err(|what| Error::Usage(format!("MINEJUDGE_CACHE_SIZE: {what}")))?,
        Err(_) => DiskCache::DEFAULT_SIZE,
    };
    Ok(CommandSettings {
        overrides: ProblemOverrides {
            reference: problem.reference.clone(),
            generators: problem.generator.clone(),
            validator: problem.validator.clone(),
            limits: LimitOverrides {
                time: problem.time_limit,
                memory: problem.memory_limit,
                output: problem.output_limit,
                stack: problem.stack_limit,
            },
            mode: problem.compare,
            tolerance: problem.tolerance,
            ignore_case: problem.ignore_case,
            extract: problem.extract.clone(),
            checker: problem.checker.clone(),
            interactor: problem.interactor.clone(),
            protocol: problem.protocol,
            input_file: problem.input_file.clone(),
            output_file: problem.output_file.clone(),
            call: problem.call.clone(),
            build: BuildOptions {
                encoding: engine.source_encoding.unwrap_or(encoding_rs::UTF_8),
                sanitize: engine.sanitize,
                find_leaks: false,
            },
            user_config: None,
            show_output: false,
        },
        language: language.map(Into::into),
        queue: None,
        diagnosis: match engine.no_diagnose {
            true => DiagnosisLevel::FromTheRun,
            false => DiagnosisLevel::WithSanitizers,
        },
        engine: EngineOptions {
            jobs: engine.jobs,
            isolation: match (engine.run_as, engine.no_sandbox) {
                (Some(account), _) => Isolation::User(account),
                (None, true) => Isolation::Trusted,
                (None, false) => Isolation::Isolated,
            },
            cache: match (engine.no_cache, engine.refresh) {
                _ if engine.plain => CacheMode::Plain,
                (true, _) => CacheMode::Off,
                (_, true) => CacheMode::Refresh,
                _ => CacheMode::Shared,
            },
            cache_size,
        },
    })
}
