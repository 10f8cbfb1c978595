//! The one program that `run` or `stress` is to judge, as the user names it.

use super::context::Session;
use super::error::{Error, Result};
use crate::classroom::match_by_path;
use crate::engine::Submission;
use crate::language::Language;
use crate::problem::{
    JuryProgram, Problem, ProgramPath, ProgramRole, ProgramSources, SourceLayout,
};
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub enum SolutionChoice {
    Reference,
    Path(PathBuf),
    Command(OsString),
}

pub fn reference_of(problem: &Problem) -> Result<&JuryProgram> {
    problem.tools.reference.as_ref().ok_or_else(|| {
        Error::Usage(format!(
            "{} has no reference; name one with --reference or in problem.toml, \
             or give `run` a program with --solution or --cmd",
            problem.user_path.display()
        ))
    })
}

/// Removes the problem's own files from `sources`, if the solution's folder also holds the problem.
fn leave_out_problem(sources: &mut ProgramSources, folder: &Path, problem: &Problem) -> Result<()> {
    let (folder, root) = (folder.canonicalize()?, problem.root.canonicalize()?);
    if !root.starts_with(&folder) && !folder.starts_with(&root) {
        return Ok(());
    }
    let blobs = problem.spec.cases.iter().flat_map(|case| case.blobs());
    let secret: HashSet<PathBuf> = blobs.filter_map(|b| b.path().canonicalize().ok()).collect();
    sources.files.retain(|file| {
        let real = file.blob.path().canonicalize().unwrap_or_default();
        !secret.contains(&real) && (folder.starts_with(&root) || !real.starts_with(&root))
    });
    Ok(())
}

impl SolutionChoice {
    pub fn label(&self) -> String {
        match self {
            Self::Reference => "reference".into(),
            Self::Path(path) => path.display().to_string(),
            Self::Command(line) => line.to_string_lossy().into_owned(),
        }
    }

    /// Fails if the user's program would be judged on several problems. Several problems are
    /// allowed only with the reference, since each problem has its own reference.
    pub fn require_one_problem(&self, problems: &[Problem]) -> Result<()> {
        if matches!(self, Self::Reference) || problems.len() < 2 {
            return Ok(());
        }
        let paths = problems.iter().map(|problem| problem.user_path.display());
        let paths: String = paths.map(|path| format!("\n  {path}")).collect();
        let what = format!("a program solves one problem; name one of these:{paths}");
        Err(Error::Usage(what))
    }

    /// Returns the folder that holds the solution. The sandbox hides this folder from the program,
    /// since other students' work may be in it.
    pub fn parent_folder(&self) -> Option<PathBuf> {
        match self {
            Self::Path(path) => Some(path.canonicalize().ok()?.parent()?.to_owned()),
            _ => None,
        }
    }

    pub fn submission(&self, session: &Session, problem: &Problem) -> Result<Submission> {
        let language = session.settings.language.clone();
        if let (Self::Command(_), Some(function)) = (self, &problem.spec.rules.call) {
            return Err(Error::Usage(format!(
                "--cmd cannot be used, because the function `{function}` is called in a source; name that with --solution"
            )));
        }
        let submission = match self {
            Self::Command(line) => Submission::Command {
                line: line.clone(),
                language: language.unwrap_or(Language::Command),
            },
            Self::Reference => {
                Submission::of_reference(reference_of(problem)?).map_err(Error::of_named_program)?
            }
            Self::Path(path) => {
                let program = ProgramPath {
                    language,
                    ..ProgramPath::at(path)
                };
                let sources = program.list(ProgramRole::Contestant);
                let mut sources = sources.map_err(Error::of_named_program)?;
                if sources.layout == SourceLayout::Folder {
                    leave_out_problem(&mut sources, path, problem)?;
                    match_by_path(&mut sources, problem);
                }
                Submission::Sources(sources)
            }
        };
        if matches!(submission, Submission::Sources(_)) {
            session.engine.require_isolation()?;
        }
        Ok(submission)
    }
}
