//! The flags with which `run` and `stress` take the user's own headers and compiler flags.

use super::options::SolutionArgs;
use crate::language::{CommandLine, LanguageConfig};
use crate::problem::ProgramRole;
use crate::session::{Error, ProblemSelection, Result, SolutionChoice};
use crate::user_config::{RunPurpose, UserConfig, UserConfigFile};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Your own headers and flags (config.toml can hold these)")]
pub struct UserConfigArgs {
    /// Flags for the solution's compiler, such as '-DLOCAL -std=c++23'; may be repeated
    #[arg(
        long,
        value_name = "FLAGS",
        allow_hyphen_values = true,
        conflicts_with = "cmd"
    )]
    flags: Vec<String>,
    /// A folder of headers, or of Python or JavaScript modules; may be repeated
    #[arg(long, short = 'I', value_name = "DIR")]
    include: Vec<String>,
    /// A further file or folder that the sandbox opens for reading; may be repeated
    #[arg(long, value_name = "PATH")]
    readable: Vec<String>,
    /// Do not read config.toml
    #[arg(long)]
    no_config: bool,
}

impl UserConfigArgs {
    pub fn config(&self, purpose: RunPurpose) -> Result<Option<UserConfigFile>> {
        let is_read = !self.no_config && purpose == RunPurpose::Practice;
        Ok(is_read.then(UserConfigFile::read).transpose()?)
    }

    /// Returns the user's configuration, and a warning if some of the flags are ignored.
    pub fn user_config(
        &self,
        purpose: RunPurpose,
        solution: &SolutionChoice,
    ) -> Result<(UserConfig, Option<String>)> {
        let words = self.flags.iter().map(|line| shlex::split(line));
        let words = words.collect::<Option<Vec<_>>>();
        let words = words.ok_or_else(|| Error::Usage("--flags has an unclosed quote".into()))?;
        let mut command_line = LanguageConfig {
            flags: Some(CommandLine(words.concat())),
            include: Some(self.include.clone()),
            readable: Some(self.readable.clone()),
            ..LanguageConfig::default()
        };
        command_line
            .resolve_paths(Path::new("."))
            .map_err(Error::Usage)?;
        if let Some(lost) = command_line
            .readable
            .iter()
            .flatten()
            .find(|p| !Path::new(p).exists())
        {
            return Err(Error::Usage(format!("--readable: there is no file {lost}")));
        }
        let mut warning = None;
        if purpose == RunPurpose::Marks {
            let mut paths = [command_line.include.take(), command_line.readable.take()]
                .into_iter()
                .flatten();
            let what = "a Gradescope report is a mark, so -I and --readable are ignored; \
                        name the folders in problem.toml";
            warning = paths.any(|paths| !paths.is_empty()).then(|| what.into());
        }
        let user_config = UserConfig {
            purpose,
            config: self.config(purpose)?,
            command_line,
            judged_role: match solution {
                SolutionChoice::Reference => ProgramRole::Reference,
                _ => ProgramRole::Contestant,
            },
        };
        Ok((user_config, warning))
    }
}

/// Removes a source file from `target.paths`, if there is one, and returns the solution to judge.
/// That file is the solution, unless a flag names another solution. If no other paths remain, cases
/// are searched for in the file's folder.
pub fn take_source(
    target: &mut ProblemSelection,
    program: &SolutionArgs,
    config: &UserConfigFile,
) -> Result<SolutionChoice> {
    let is_source = |path: &mut PathBuf| {
        let is_data = [
            "in", "txt", "zip", "kpp", "toml", "yaml", "yml", "xml", "prob",
        ]
        .iter()
        .any(|known| {
            path.extension()
                .is_some_and(|e| e.eq_ignore_ascii_case(known))
        });
        let is_said_to_be = program.language.is_some() && !is_data;
        let is_unrivalled = matches!(program.solution(), SolutionChoice::Reference);
        path.is_file() && (config.is_source(path) || is_said_to_be && is_unrivalled)
    };
    let sources: Vec<PathBuf> = target.paths.extract_if(.., is_source).collect();
    match (&sources[..], program.solution()) {
        ([], solution) => Ok(solution),
        ([source], SolutionChoice::Reference) => {
            target.source = target.paths.is_empty().then(|| source.clone());
            Ok(SolutionChoice::Path(source.clone()))
        }
        ([source], solution) if target.paths.is_empty() => {
            target.source = Some(source.clone());
            Ok(solution)
        }
        _ => Err(Error::Usage(format!(
            "one program is judged at a time, and {} is a second; for a program of several \
             files, give --solution their folder",
            sources[sources.len() - 1].display()
        ))),
    }
}
