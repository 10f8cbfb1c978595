//! Stages the programs that have no language: executables, scripts, and folders with their own `run`.

use super::gather::{self, file_name};
use super::stage::fill_in_constants;
use super::{Builder, Key, Result, Staged, toolchain};
use crate::problem::{CommandLine, LanguageSettings, Problem, Source};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

fn command(words: &[&str]) -> Option<CommandLine> {
    Some(CommandLine(
        words.iter().map(|&word| word.to_owned()).collect(),
    ))
}

impl Builder {
    pub(super) fn stage_executable(&self, source: &Source, first_line: &str) -> Result<Staged> {
        if first_line.starts_with("#!") && first_line.ends_with('\r') {
            let what = "its #! line ends in CRLF, so it cannot start; save it with LF line ends";
            return Err(gather::unreadable(&source.path, what));
        }
        // A stranger's script must not choose what the sandbox opens, so only known tools count.
        let tools = match first_line.strip_prefix("#!") {
            Some(line) => toolchain::interpreter(line, self.options.isolation)?,
            None => None,
        };
        let settings = LanguageSettings {
            run: command(&["{source}"]),
            ..LanguageSettings::default()
        };
        let language = source.language.as_deref().unwrap_or("binary");
        let mut staged = self.begin(language, settings, tools.as_slice())?;
        staged.layout.entry = "main.bin".into();
        let copy = staged.folder.join(&staged.layout.entry);
        fs::copy(&source.path, &copy).map_err(|error| gather::unreadable(&source.path, error))?;
        fs::set_permissions(&copy, Permissions::from_mode(0o755))?;
        staged
            .names
            .push((staged.layout.entry.clone(), file_name(&source.path)));
        let mut key = Key::new();
        key.add_file(&copy)?;
        self.finish(staged, &[], key)
    }

    /// A Kattis program with its own `build` and `run` scripts.
    pub(super) fn stage_scripts(
        &self,
        source: &Source,
        problem: &Problem,
        has_build: bool,
    ) -> Result<Staged> {
        // The sandbox forbids `chmod`, which such scripts like to call; all results become executable.
        let build =
            "mkdir .bin && ln -s /bin/true .bin/chmod && PATH=$PWD/.bin:$PATH && exec ./build";
        let settings = LanguageSettings {
            compile: command(&["/bin/sh", "-c", build]).filter(|_| has_build),
            run: command(&["/bin/sh", "-c", "exec \"$0\" \"$@\"", "{dir}/run"]),
            ..LanguageSettings::default()
        };
        let promised = ["python3", "gcc", "g++"].into_iter();
        let tools: Vec<&str> = promised
            .filter(|tool| self.executable(tool).is_ok())
            .collect();
        let mut files = gather::read(&source.path)?;
        files
            .iter_mut()
            .for_each(|file| fill_in_constants(file, problem));
        self.finish(self.begin("binary", settings, &tools)?, &files, Key::new())
    }
}
