//! The helper methods that every importer uses to build a [`Problem`].

use super::walk;
use crate::model::join_list;
use crate::problem::{Case, Problem, ProblemAuthoring, ProblemDraft, ProblemSpec};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl ProblemDraft {
    /// Creates a problem without cases. The problem gets the name of its folder.
    pub(super) fn new(root: &Path) -> Self {
        let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let name = root.file_name().or(real.file_name());
        Self {
            spec: ProblemSpec::new(walk::name_of(name.unwrap_or("cases".as_ref()))),
            limits: Default::default(),
            title: None,
            statement: None,
            rubric: Vec::new(),
            aliases: Vec::new(),
            root: root.to_owned(),
            user_path: root.to_owned(),
            selection: Default::default(),
            pending: Default::default(),
            tools: ProblemAuthoring {
                reference: None,
                starter: None,
                generators: Vec::new(),
                has_generator_flag: false,
                program_tests: Default::default(),
                latex_statement: None,
                has_points: false,
                unread_parts: Vec::new(),
                validators: Vec::new(),
                to_generate: Vec::new(),
                case_template: Case::new("stress".into(), PathBuf::new(), PathBuf::new()),
                case_filter: None,
                examples: Vec::new(),
                verify_warnings: Vec::new(),
                data_paths: Vec::new(),
                languages: Default::default(),
                new_cases: None,
            },
            warnings: Vec::new(),
        }
    }

    /// Creates a problem for another tool's package. The encoding and line ends of its inputs are
    /// not normalized.
    pub(super) fn imported(root: &Path) -> Self {
        let mut problem = Self::new(root);
        problem.spec.imported = true;
        problem.spec.io.normalize = false;
        problem
    }

    pub(super) fn warn(&mut self, warning: impl Display) {
        self.warnings.push(warning.to_string());
    }

    /// Warns with `intro` followed by the list of names, unless the list is empty.
    pub(super) fn warn_of_names(&mut self, intro: &str, names: impl IntoIterator<Item: Display>) {
        let mut names = names.into_iter().peekable();
        if names.peek().is_some() {
            self.warn(format!("{intro} {}", join_list(names)));
        }
    }

    /// Warns that a file or folder is not read, although reading it would change results.
    pub(super) fn ignore(&mut self, part: impl AsRef<Path>, why: &str) {
        let path = walk::name_of(self.root.join(part));
        self.warn(format!("{path} is ignored: {why}"));
    }

    /// Records that `verify` cannot check something in the package. Only `verify` says so.
    pub(super) fn skip_in_verify(&mut self, what: String) {
        self.tools.unread_parts.push(what);
    }

    /// Returns whether outputs are compared with the answers, without a checker or an interactor.
    pub(super) fn compares_outputs(&self) -> bool {
        self.spec.checkers.is_empty() && self.spec.interactor.is_none()
    }

    /// Returns the existing cases, the cases that are still to be generated, and the template for
    /// new cases.
    pub(super) fn all_cases_mut(&mut self) -> impl Iterator<Item = &mut Case> {
        let generated = self
            .tools
            .to_generate
            .iter_mut()
            .map(|entry| &mut entry.case);
        let cases = self.spec.cases.iter_mut().chain(generated);
        cases.chain([&mut self.tools.case_template])
    }

    pub(super) fn finish(self) -> Problem {
        Problem {
            spec: Arc::new(self.spec),
            limits: self.limits,
            title: self.title,
            statement: self.statement,
            rubric: self.rubric,
            aliases: self.aliases,
            root: self.root,
            user_path: self.user_path,
            selection: self.selection,
            pending: self.pending,
            tools: self.tools,
            warnings: self.warnings,
        }
    }
}
