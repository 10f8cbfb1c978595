//! From flags to loaded problems and a builder: the start of every command that runs programs.

use super::Console;
use super::options::{CaseArgs, EngineArgs, ProblemArgs, ProgramArgs};
use crate::model::{Bytes, listed};
use crate::problem::{self, Need, Patterns, Problem, Query};
use crate::program::{BuildOptions, Builder, Cache};
use crate::sandbox::{Isolation, Sandbox, interrupt};
use crate::workflow::{self, Context, Error, Result};
use std::path::{Path, PathBuf};

pub struct Setup<'a> {
    pub builder: Builder,
    pub problems: Vec<Problem>,
    console: &'a Console,
}

fn open_cache(engine: &EngineArgs, sandbox: &Sandbox, console: &Console) -> Result<Cache> {
    let size = std::env::var("MINEJUDGE_CACHE_SIZE")
        .ok()
        .map(|text| text.parse::<Bytes>());
    let size = size
        .transpose()
        .map_err(|what| Error::Usage(format!("MINEJUDGE_CACHE_SIZE: {what}")))?;
    let size = size.unwrap_or(Cache::USUAL_SIZE);
    if let Some(folder) = Cache::usual_folder().filter(|_| !engine.no_cache) {
        match Cache::open(&folder, size) {
            Ok(cache) => return Ok(cache),
            Err(error) => {
                console.warn(&[format!("nothing is cached: {}: {error}", folder.display())])
            }
        }
    }
    Ok(Cache::open(&sandbox.folder()?, size)?)
}

pub fn paths_or_default(paths: &[PathBuf]) -> Vec<PathBuf> {
    let usual = ["cases", "test"]
        .into_iter()
        .find(|folder| Path::new(folder).is_dir());
    if paths.is_empty() {
        vec![usual.unwrap_or(".").into()]
    } else {
        paths.to_vec()
    }
}

impl<'a> Setup<'a> {
    pub fn new(engine: &EngineArgs, console: &'a Console) -> Result<Self> {
        interrupt::catch()?;
        // Under --watch the pool is already there.
        let _ = rayon::ThreadPoolBuilder::new()
            .num_threads(engine.jobs.map_or(0, usize::from))
            .build_global();
        let sandbox = Sandbox::new().map_err(|error| {
            Error::Judge(format!(
                "cannot make a folder in {} (TMPDIR): {error}",
                std::env::temp_dir().display()
            ))
        })?;
        let cache = open_cache(engine, &sandbox, console)?;
        let options = BuildOptions {
            isolation: if engine.no_sandbox {
                Isolation::Trusted
            } else {
                Isolation::Isolated
            },
            encoding: engine.source_encoding.unwrap_or(encoding_rs::UTF_8),
            sanitize: engine.sanitize,
        };
        Ok(Self {
            builder: Builder::new(sandbox, cache, options),
            problems: Vec::new(),
            console,
        })
    }

    pub fn load(mut self, cases: &CaseArgs, settings: &ProblemArgs, need: Need) -> Result<Self> {
        let patterns = (!cases.cases.is_empty())
            .then(|| Patterns::new(&cases.cases))
            .transpose();
        self.problems = problem::find(&Query {
            paths: &paths_or_default(&cases.paths),
            cases: patterns
                .map_err(|what| Error::Usage(format!("--case: {what}")))?
                .as_ref(),
            overrides: &settings.overrides(),
            need,
            scratch: self.builder.sandbox.scratch(),
        })?;
        self.problems
            .iter()
            .for_each(|problem| self.builder.hide_problem(problem));
        Ok(self)
    }

    pub fn check_language(&self, language: Option<&str>) -> Result<()> {
        let Some(name) = language.filter(|name| !problem::ROWLESS_LANGUAGES.contains(name)) else {
            return Ok(());
        };
        match self
            .problems
            .iter()
            .find(|problem| !problem.languages.contains_key(name))
        {
            Some(problem) => Err(Error::Usage(format!(
                "--language: `{name}` is not one of {}",
                listed(problem.languages.keys())
            ))),
            None => Ok(()),
        }
    }

    /// Checks that the program goes with the problems, and hides what lies beside it.
    pub fn admit(&mut self, program: &ProgramArgs) -> Result<()> {
        self.check_language(program.language.as_deref())?;
        if (program.solution.is_some() || program.cmd.is_some()) && self.problems.len() > 1 {
            let paths = self
                .problems
                .iter()
                .map(|problem| format!("\n  {}", problem.address.display()));
            return Err(Error::Usage(format!(
                "a program solves one problem; name one of these:{}",
                paths.collect::<String>()
            )));
        }
        let solution = program
            .solution
            .as_ref()
            .and_then(|path| path.canonicalize().ok());
        if let Some(folder) = solution.as_deref().and_then(Path::parent) {
            self.builder.hide(folder);
        }
        Ok(())
    }

    /// Settles the time limits, then prints and returns what loading the problems has to say.
    pub fn settle(&mut self) -> Result<Vec<String>> {
        let mut problems = std::mem::take(&mut self.problems);
        self.work(|context| {
            problems
                .iter_mut()
                .try_for_each(|problem| workflow::settle_time_limit(context, problem))
        })?;
        self.problems = problems;
        Ok(self.warnings())
    }

    pub fn warnings(&self) -> Vec<String> {
        let warnings: Vec<String> = self
            .problems
            .iter()
            .flat_map(|problem| problem.warnings.clone())
            .collect();
        self.console.warn(&warnings);
        warnings
    }

    pub fn work<T>(&self, work: impl FnOnce(Context) -> T) -> T {
        work(Context {
            builder: &self.builder,
            observer: &|event| self.console.observe(event),
        })
    }
}
