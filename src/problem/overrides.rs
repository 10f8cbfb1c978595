//! The flags that override a problem's own settings, whatever its format.

use super::{Checker, Problem, ProblemError, Protocol, Result, Source, Tool, Validator};
use crate::compare::{Dialect, Mode, Tolerance};
use crate::model::{LimitOverrides, listed};
use crate::reference::Builtin;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub limits: LimitOverrides,
    pub mode: Option<Mode>,
    pub tolerance: Option<Tolerance>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// Checks the name of a file that a program finds, or leaves, in its work folder.
pub fn file_name(name: &str) -> Result<String, String> {
    match name.contains(['/', '\0']) || ["", ".", ".."].contains(&name) {
        true => Err(format!(
            "`{name}` must be a plain file name, such as input.txt"
        )),
        false => Ok(name.to_owned()),
    }
}

pub(super) fn program(folder: &Path, name: &Path) -> Result<Source, String> {
    let path = folder.join(name);
    match path.exists() {
        true => Ok(Source::with_neighbours(path)),
        false => Err(format!("there is no file {}", path.display())),
    }
}

/// A built-in's name, or the path of a program from `folder`.
pub(super) fn tool(folder: &Path, name: &Path) -> Result<Tool, String> {
    if let Some(builtin) = name.to_str().and_then(Builtin::from_name) {
        return Ok(Tool::Builtin(builtin));
    }
    program(folder, name).map(Tool::Source).map_err(|missing| {
        let builtins = listed(Builtin::ALL.map(Builtin::name));
        format!("{missing}, and the built-in problems are {builtins}")
    })
}

impl Problem {
    pub(super) fn set_validator(&mut self, name: &str, tool: Tool) {
        self.validators = vec![Validator {
            name: name.to_owned(),
            tool,
            accepts: &[0, 42],
        }];
    }

    /// A built-in reference brings its validator and generator, unless the problem has its own.
    pub(super) fn set_reference(&mut self, reference: Tool) {
        if let Tool::Builtin(builtin) = reference {
            self.generator.get_or_insert(reference.clone());
            if self.validators.is_empty() {
                self.set_validator(builtin.name(), reference.clone());
            }
        }
        self.reference = Some(reference);
    }
}

impl Overrides {
    pub(super) fn apply(&self, problem: &mut Problem) -> Result<()> {
        let here = Path::new("");
        let flag = |name: &'static str| move |error| ProblemError(format!("--{name}: {error}"));
        if let Some(generator) = &self.generator {
            problem.generator = Some(tool(here, generator).map_err(flag("generator"))?);
        }
        if let Some(path) = &self.validator {
            problem.set_validator(
                &path.to_string_lossy(),
                tool(here, path).map_err(flag("validator"))?,
            );
        }
        if let Some(reference) = &self.reference {
            problem.set_reference(tool(here, reference).map_err(flag("reference"))?);
        }
        for limits in problem
            .language_limits
            .values_mut()
            .chain([&mut problem.limits])
        {
            *limits = self.limits.or(*limits);
        }
        if self.mode.is_some() || self.tolerance.is_some() {
            self.apply_comparison(problem);
        }
        let protocol = problem.checkers.iter().chain(&problem.interactor).next();
        let protocol = protocol.map(|checker| checker.protocol).unwrap_or_default();
        let checker = |path| program(here, path).map(|source| Checker { source, protocol });
        if let Some(path) = &self.checker {
            problem.checkers = vec![checker(path).map_err(flag("checker"))?];
        }
        if let Some(path) = &self.interactor {
            problem.interactor = Some(checker(path).map_err(flag("interactor"))?);
        }
        for checker in problem.checkers.iter_mut().chain(&mut problem.interactor) {
            checker.protocol = self.protocol.unwrap_or(checker.protocol);
        }
        problem.io.input = self.input_file.clone().or(problem.io.input.take());
        problem.io.output = self.output_file.clone().or(problem.io.output.take());
        contradiction(problem).map_or(Ok(()), |what| Err(ProblemError::at(&problem.address, what)))
    }

    /// Asking for a comparison sets the problem's checker aside.
    fn apply_comparison(&self, problem: &mut Problem) {
        problem.checkers.clear();
        for case in problem.all_cases_mut() {
            let rules = &mut Arc::make_mut(&mut case.settings).rules;
            if let Some(mode) = self.mode {
                (rules.mode, rules.dialect) = (mode, Dialect::Text);
                rules.tolerance.take_if(|_| mode == Mode::Exact);
            }
            rules.tolerance = self.tolerance.or(rules.tolerance);
        }
    }
}

fn contradiction(problem: &Problem) -> Option<&'static str> {
    let mut rules = problem.cases.iter().map(|case| case.settings.rules);
    if rules.any(|r| r.dialect == Dialect::Text && r.mode == Mode::Exact && r.tolerance.is_some()) {
        return Some(
            "a tolerance needs the mode `lines` or `tokens`, since `exact` forgives nothing",
        );
    }
    if problem.io.input.is_some() && problem.io.input == problem.io.output {
        return Some("the input file and the output file need different names");
    }
    let interactor = problem.interactor.as_ref()?;
    if interactor.protocol == Protocol::Cms {
        return Some("CMS managers are not supported; an interactor speaks testlib or kattis");
    }
    let uses_files = problem.io.input.is_some() || problem.io.output.is_some();
    uses_files.then_some("an interactive problem cannot use an input or output file")
}
