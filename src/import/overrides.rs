//! The flags that override a problem's own settings, whatever its format.

use super::conflicts;
use super::values::{generator, jury_program, program};
use crate::compare::{CompareMode, CompareRules, TextOrBytes, Tolerance, UserRegex};
use crate::model::{Bytes, LimitOverrides};
use crate::problem::{
    BuildOptions, Checker, CheckerProtocol, ProblemDraft, ProblemError, ProblemSpec, Result,
};
use crate::user_config::UserConfig;
use std::path::{Path, PathBuf};

/// The maximum total size of the shown output of all cases, for each stream. The limit is needed
/// because this output is kept in memory.
const MAX_SHOWN_IN_TOTAL: Bytes = Bytes::mib(256);

/// The command line's settings, which take precedence over those of the problem.
#[derive(Clone, Debug, Default)]
pub struct ProblemOverrides {
    pub reference: Option<PathBuf>,
    /// Each is a program, which its arguments may follow.
    pub generators: Vec<PathBuf>,
    pub validator: Option<PathBuf>,
    pub limits: LimitOverrides,
    pub mode: Option<CompareMode>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    pub extract: Option<UserRegex>,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub protocol: Option<CheckerProtocol>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub call: Option<String>,
    pub build: BuildOptions,
    pub user_config: Option<UserConfig>,
    pub show_output: bool,
}

impl ProblemOverrides {
    /// The maximum size that is shown of one stream, unless the output limit is higher. Standard
    /// error has no limit of its own.
    pub const MAX_SHOWN: Bytes = Bytes::mib(64);

    pub(super) fn apply(&self, problem: &mut ProblemDraft) -> Result<()> {
        let here = Path::new("");
        let flag = |name: &'static str| move |error| ProblemError(format!("--{name}: {error}"));
        let jury = |name, path| jury_program(here, path).map_err(flag(name));
        let tools = &mut problem.tools;
        if !self.generators.is_empty() {
            let generators = self.generators.iter().map(|line| generator(here, line));
            tools.generators = (generators.collect::<Result<_, _>>()).map_err(flag("generator"))?;
            tools.has_generator_flag = true;
        }
        if let Some(path) = &self.validator {
            tools.set_validator(&path.to_string_lossy(), jury("validator", path)?);
        }
        if let Some(path) = &self.reference {
            tools.set_reference(jury("reference", path)?);
        }
        problem.limits.flags = self.limits;
        let sets_rules = self.mode.is_some() || self.tolerance.is_some() || self.ignore_case;
        if sets_rules || self.extract.is_some() {
            self.apply_comparison(problem);
        }
        if let Some(user_config) = &self.user_config {
            user_config.apply(problem);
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
            let share = Bytes(MAX_SHOWN_IN_TOTAL.0 / spec.cases.len().max(1) as u64);
            let share = share.min(Self::MAX_SHOWN.max(self.limits.output.unwrap_or_default()));
            for case in &mut spec.cases {
                case.capture_limit = Some(share);
            }
        }
        spec.io.input = self.input_file.clone().or(spec.io.input.take());
        spec.io.output = self.output_file.clone().or(spec.io.output.take());
        self.apply_call(spec);
        let conflict = contradiction(spec).map(String::from);
        conflict
            .or_else(|| conflicts::first(problem))
            .map_or(Ok(()), |what| {
                Err(ProblemError::at(&problem.user_path, what))
            })
    }

    /// Applies `--call`, and limits a problem with a function to the languages that have a driver.
    fn apply_call(&self, spec: &mut ProblemSpec) {
        spec.rules.call = self.call.clone().or(spec.rules.call.take());
        if spec.rules.call.is_some() && spec.rules.allowed_languages.is_none() {
            let all = spec.languages.configs().map(|(language, _)| language);
            let callable = all.filter(|language| spec.can_call_function_in(language));
            spec.rules.allowed_languages = Some(callable.cloned().collect());
        }
    }

    /// Applies the comparison flags. Any comparison flag turns the problem's checker off.
    fn apply_comparison(&self, problem: &mut ProblemDraft) {
        problem.spec.checkers.clear();
        for case in problem.all_cases_mut() {
            let rules = &mut case.expectation.rules;
            if let Some(mode) = self.mode {
                // `--mode` replaces the package's whole comparison method, including its rule for
                // letter case.
                rules.ignore_case &= rules.content_kind == TextOrBytes::Text;
                (rules.mode, rules.content_kind) = (mode, TextOrBytes::Text);
                rules
                    .tolerance
                    .take_if(|_| matches!(mode, CompareMode::Exact | CompareMode::Unordered));
            }
            rules.tolerance = self.tolerance.or(rules.tolerance);
            rules.ignore_case |= self.ignore_case;
            rules.extract = self.extract.clone().or(rules.extract.take());
        }
    }
}

/// Describes a combination of settings that cannot work, if there is one.
fn contradiction(spec: &ProblemSpec) -> Option<&'static str> {
    let expectations = || spec.cases.iter().map(|case| &case.expectation);
    let is_exact =
        |r: &CompareRules| r.content_kind == TextOrBytes::Text && r.mode == CompareMode::Exact;
    Some(
        if expectations().any(|e| is_exact(&e.rules) && e.rules.tolerance.is_some()) {
            "a tolerance needs the mode `lines` or `tokens`, since `exact` allows no difference"
        } else if spec.suite.is_some()
            && (!spec.checkers.is_empty()
                || spec.interactor.is_some()
                || spec.io.input.is_some()
                || spec.io.output.is_some())
        {
            "a test suite judges by itself, so it takes no checker, interactor, input file or output file"
        } else if spec.io.input.is_some() && spec.io.input == spec.io.output {
            "the input file and the output file need different names"
        } else if spec.interactor.as_ref()?.protocol == CheckerProtocol::Cms {
            "CMS managers are not supported; an interactor speaks testlib or kattis"
        } else if expectations().any(|expectation| expectation.has_assertions()) {
            "an interactor alone judges its cases, so they take no `exit`, `stderr`, `matches` or `writes`"
        } else if spec.io.input.is_some() || spec.io.output.is_some() {
            "an interactive problem cannot use an input or output file"
        } else {
            return None;
        },
    )
}
