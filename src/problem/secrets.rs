//! The files of a problem that students and their programs must not read, even where a language's
//! `include` or `readable` opens the folder around them.

use super::case::Case;
use super::format::PackageFormat;
use super::jury::JuryProgram;
use super::loaded::Problem;
use crate::files::Blob;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::fs;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};

/// Maps the canonical path of each secret file or folder to a description of it.
pub struct SecretFiles(BTreeMap<PathBuf, &'static str>);

/// Returns whether an editor, a version control system or a runtime made this file or folder. It may
/// hold a copy of any file near it.
pub fn is_backup_or_history(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let ends = ["~", "#", ".bak", ".orig", ".old"];
    name.starts_with('.') || name == "__pycache__" || ends.iter().any(|end| name.ends_with(end))
}

/// Returns whether `file` is named like a copy of the source `program`, or like its compiled form.
fn is_made_from(file: &Path, program: &Path) -> bool {
    let compiled = ["", "o", "out", "exe", "class", "pyc"];
    let is_compiled = || {
        compiled
            .iter()
            .any(|end| file == program.with_extension(end))
    };
    (file.with_extension("") == program || is_compiled()) && file.is_file()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Returns the problem's own programs, each with a description.
fn programs(problem: &Problem) -> Vec<(&Path, &'static str)> {
    let (spec, tools, pending) = (&problem.spec, &problem.tools, &problem.pending);
    let jury = (tools.reference.iter().map(|tool| (tool, "the reference")))
        .chain((tools.all_generators()).map(|tool| (&tool.program, "the generator")))
        .chain((tools.validators.iter()).map(|tool| (&tool.program, "a validator")));
    let examples = tools.examples.iter().map(|example| &example.program);
    let generators = pending.calls.iter().map(|call| &call.generator);
    let checkers = spec.checkers.iter().chain(&spec.interactor);
    let checkers = checkers.map(|checker| &checker.sources).chain(&spec.grader);
    let checkers = checkers.flat_map(|sources| &sources.files);
    // If a file has two jobs, the later description is the one that is kept.
    (checkers.map(|file| (file.blob.path(), SecretFiles::CHECKER)))
        .chain(examples.map(|program| (&*program.path, "an example submission")))
        .chain(generators.map(|program| (&*program.path, "the generator")))
        .chain(jury.filter_map(|(tool, what)| Some((JuryProgram::path(tool)?, what))))
        .collect()
}

/// Returns the data files that only cases hidden from students get. A file that every case gets is
/// not among them.
fn closed_data_files(cases: &[Case]) -> impl Iterator<Item = &Path> {
    let mut closed_users = HashMap::<&Path, usize>::new();
    for case in cases {
        for file in &case.invocation.files {
            let count = closed_users.entry(file.blob.path()).or_default();
            *count = if case.is_open() {
                cases.len()
            } else {
                *count + 1
            };
        }
    }
    let is_closed = |(path, count)| (count < cases.len()).then_some(path);
    closed_users.into_iter().filter_map(is_closed)
}

impl SecretFiles {
    const CHECKER: &str = "the checker";
    const COPY: &str = "a backup or a compiled copy";
    const CASE: &str = "part of a case that is not open";

    /// Lists the cases, the problem's own programs and its manifest, and the copies that tools
    /// leave beside them.
    pub fn of(problem: &Problem) -> Self {
        let (root, cases) = (&problem.root, &problem.spec.cases);
        let programs = programs(problem);
        let blobs = (cases.iter()).flat_map(|case| case.expectation.blobs().chain([case.input()]));
        let case_files = blobs.filter(|blob| !blob.is_inline()).map(Blob::path);
        let manifests = PackageFormat::ALL.map(|format| root.join(format.manifest()));
        let submissions = root.join("submissions");
        let tests = problem.spec.suite.iter().flat_map(|suite| {
            let files = suite.files.iter();
            files.filter(|file| !suite.secrecy_of(&file.name).is_visible())
        });
        let case_files = case_files.chain(tests.map(|file| file.blob.path()));
        let program_tests = problem.tools.program_tests.paths();
        let all = (case_files.chain(closed_data_files(cases)))
            .map(|path| (path, Self::CASE))
            .chain(program_tests.map(|path| (path, "a test of the validator or the checker")))
            .chain(programs.iter().copied())
            .chain((manifests.iter()).map(|path| (&**path, "the whole problem's manifest")))
            .chain([(&*submissions, "an example submission")]);
        let real = |(path, what): (&Path, _)| Some((path.canonicalize().ok()?, what));
        let mut secrets: BTreeMap<_, _> = all.filter_map(real).collect();

        let root = root.canonicalize().unwrap_or_default();
        let programs: BTreeMap<_, _> = programs.into_iter().filter_map(real).collect();
        let around = secrets.keys().flat_map(|path| path.ancestors().skip(1));
        let folders: BTreeSet<&Path> = around.filter(|path| path.starts_with(&root)).collect();
        let mut copies = Vec::new();
        for folder in folders {
            let is_here = |program: &&PathBuf| program.parent() == Some(folder);
            let sources = Vec::from_iter(programs.keys().filter(is_here));
            copies.extend(entries(folder).filter(|path| {
                is_backup_or_history(path.file_name().unwrap_or_default())
                    || sources.iter().any(|source| is_made_from(path, source))
            }));
        }
        // A hidden folder that the manifest opens by name is meant to be used.
        let opened = Vec::from_iter(problem.opened_paths());
        copies.retain(|copy| !opened.iter().any(|path| path.starts_with(copy)));
        for copy in copies {
            secrets.entry(copy).or_insert(Self::COPY);
        }
        Self(secrets)
    }

    /// Returns whether `path` is a secret or lies in a secret folder.
    pub fn contains(&self, path: &Path) -> bool {
        self.descriptions(path).next().is_some()
    }

    /// Works like `contains`, but does not count a file that is only in a hidden folder or named like a
    /// backup.
    pub fn is_case_or_program(&self, path: &Path) -> bool {
        self.descriptions(path).any(|what| what != Self::COPY)
    }

    /// Describes `path` if it must stay out of a handout even though the open cases need it. The
    /// checker and the cases are not described, because a handout has its share of those.
    pub fn withheld_program(&self, path: &Path) -> Option<&'static str> {
        let is_withheld = |what: &&str| ![Self::CHECKER, Self::CASE, Self::COPY].contains(what);
        self.descriptions(path).find(is_withheld)
    }

    fn descriptions(&self, path: &Path) -> impl Iterator<Item = &'static str> {
        let real = path.canonicalize().unwrap_or_default();
        let found = real
            .ancestors()
            .filter_map(|path| self.0.get(path).copied());
        Vec::from_iter(found).into_iter()
    }

    /// Returns the paths inside the canonical `folder` that must be closed to keep every secret. A
    /// subfolder that holds only secrets is returned as one path.
    pub fn inside(&self, folder: &Path) -> Vec<PathBuf> {
        let mut later = self.0.range::<Path, _>((Excluded(folder), Unbounded));
        if !later
            .next()
            .is_some_and(|(next, _)| next.starts_with(folder))
        {
            return Vec::new();
        }
        let closed = |entry: PathBuf| {
            if self.0.contains_key(&entry) {
                return vec![entry];
            }
            let inner = self.inside(&entry);
            let children = inner.iter().filter(|path| path.parent() == Some(&entry));
            match !inner.is_empty() && children.count() == entries(&entry).count() {
                true => vec![entry],
                false => inner,
            }
        };
        entries(folder).flat_map(closed).collect()
    }
}
