//! The flags that override a problem's own settings, whatever its format.

use crate::compare::{CompareMode, Dialect, TextPattern, Tolerance};
use crate::model::{Bytes, LimitOverrides, join_list};
use crate::problem::{
    BuildOptions, Checker, JuryProgram, ProblemDraft, ProblemError, ProblemSpec, ProgramPath,
    Protocol, Result,
};
use crate::reference::Builtin;
use crate::user_config::{UserConfig, add};
use std::path::{Path, PathBuf};

/// What is shown waits in memory, so the cases share this much for each of the two streams.
const SHOWN_FOR_ALL: Bytes = Bytes::mib(256);

#[derive(Clone, Debug, Default)]
pub struct ProblemOverrides {
    pub reference: Option<PathBuf>,
    pub generator: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub limits: LimitOverrides,
    pub mode: Option<CompareMode>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    pub extract: Option<TextPattern>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<Protocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub build: BuildOptions,
    pub personal: Option<UserConfig>,
    pub show_output: bool,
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

pub(super) fn program(folder: &Path, name: &Path) -> Result<ProgramPath, String> {
    let path = folder.join(name);
    match path.exists() {
        true => Ok(ProgramPath::with_neighbours(path)),
        false => Err(format!("there is no file {}", path.display())),
    }
}

/// A built-in's name, or the path of a program from `folder`.
pub(super) fn tool(folder: &Path, name: &Path) -> Result<JuryProgram, String> {
    if let Some(builtin) = JuryProgram::builtin_named(name) {
        return Ok(builtin);
    }
    program(folder, name)
        .map(JuryProgram::Program)
        .map_err(|missing| {
            let builtins = join_list(Builtin::ALL.map(Builtin::name));
            format!("{missing}, and the built-in problems are {builtins}")
        })
}

impl ProblemOverrides {
    /// Of one stream, unless the output limit is raised. Standard error has no limit of its own.
    pub const MAX_SHOWN: Bytes = Bytes::mib(64);

    pub(super) fn apply(&self, problem: &mut ProblemDraft) -> Result<()> {
        let here = Path::new("");
        let flag = |name: &'static str| move |error| ProblemError(format!("--{name}: {error}"));
        if let Some(generator) = &self.generator {
            problem.tools.generator = Some(tool(here, generator).map_err(flag("generator"))?);
        }
        if let Some(path) = &self.validator {
            problem.tools.set_validator(
                &path.to_string_lossy(),
                tool(here, path).map_err(flag("validator"))?,
            );
        }
        if let Some(reference) = &self.reference {
            problem
                .tools
                .set_reference(tool(here, reference).map_err(flag("reference"))?);
        }
        problem.limits.flags = self.limits;
        if self.mode.is_some()
            || self.tolerance.is_some()
            || self.ignore_case
            || self.extract.is_some()
        {
            self.apply_comparison(problem);
        }
        if let Some(personal) = &self.personal {
            add(personal, problem);
        }
        let spec = &mut problem.spec;
        spec.build.encoding = self.build.encoding;
        spec.build.sanitize |= self.build.sanitize;
        let protocol = spec.checkers.iter().chain(&spec.interactor).next();
        let protocol = protocol.map(|checker| checker.protocol).unwrap_or_default();
        let checker = |path| Checker::new(&program(here, path)?, protocol);
        if let Some(path) = &self.checker {
            spec.checkers = vec![checker(path).map_err(flag("checker"))?];
        }
        if let Some(path) = &self.interactor {
            spec.interactor = Some(checker(path).map_err(flag("interactor"))?);
        }
        for checker in spec.checkers.iter_mut().chain(&mut spec.interactor) {
            checker.protocol = self.protocol.unwrap_or(checker.protocol);
        }
        if self.show_output {
            let share = Bytes(SHOWN_FOR_ALL.0 / spec.cases.len().max(1) as u64);
            let share = share.min(Self::MAX_SHOWN.max(self.limits.output.unwrap_or_default()));
            for case in &mut spec.cases {
                case.shown = Some(share);
            }
        }
        spec.io.input = self.input_file.clone().or(spec.io.input.take());
        spec.io.output = self.output_file.clone().or(spec.io.output.take());
        contradiction(spec).map_or(Ok(()), |what| Err(ProblemError::at(&problem.address, what)))
    }

    /// Asking for a comparison sets the problem's checker aside.
    fn apply_comparison(&self, problem: &mut ProblemDraft) {
        problem.spec.checkers.clear();
        for case in problem.all_cases_mut() {
            let rules = &mut case.expectation.rules;
            if let Some(mode) = self.mode {
                // A package's way of comparing goes as a whole.
                rules.ignore_case &= rules.dialect == Dialect::Text;
                (rules.mode, rules.dialect) = (mode, Dialect::Text);
                rules.tolerance.take_if(|_| mode == CompareMode::Exact);
            }
            rules.tolerance = self.tolerance.or(rules.tolerance);
            rules.ignore_case |= self.ignore_case;
            rules.extract = self.extract.clone().or(rules.extract.take());
        }
    }
}

fn contradiction(spec: &ProblemSpec) -> Option<&'static str> {
    let mut rules = spec.cases.iter().map(|case| &case.expectation.rules);
    if rules.any(|r| {
        r.dialect == Dialect::Text && r.mode == CompareMode::Exact && r.tolerance.is_some()
    }) {
        return Some(
            "a tolerance needs the mode `lines` or `tokens`, since `exact` forgives nothing",
        );
    }
    if spec.io.input.is_some() && spec.io.input == spec.io.output {
        return Some("the input file and the output file need different names");
    }
    let interactor = spec.interactor.as_ref()?;
    if interactor.protocol == Protocol::Cms {
        return Some("CMS managers are not supported; an interactor speaks testlib or kattis");
    }
    if spec
        .cases
        .iter()
        .any(|case| case.expectation.has_own_demands())
    {
        return Some(
            "an interactor alone judges its cases, so they take no `exit`, `stderr`, `matches` or `writes`",
        );
    }
    let uses_files = spec.io.input.is_some() || spec.io.output.is_some();
    uses_files.then_some("an interactive problem cannot use an input or output file")
}
