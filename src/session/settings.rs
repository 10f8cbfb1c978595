//! The user's settings for one command. They override each problem's own settings, which in turn
//! override the defaults.

use crate::engine::{DiagnosisLevel, EngineOptions};
use crate::import::ProblemOverrides;
use crate::language::{Language, LanguageConfig};
use crate::model::{Bytes, LimitOverrides, Seconds};
use crate::problem::BuildOptions;
use crate::queue::QueueOptions;
use crate::sandbox::Isolation;
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct CommandSettings {
    pub overrides: ProblemOverrides,
    pub language: Option<Language>,
    pub engine: EngineOptions,
    pub diagnosis: DiagnosisLevel,
    /// Set if tasks go to workers on other machines.
    pub queue: Option<QueueOptions>,
}

/// A flag's name without its dashes, and its value if it takes one.
pub type Flag = (&'static str, Option<String>);

fn typed_flags(row: &LanguageConfig) -> Vec<Flag> {
    let words = row.flags.iter().flat_map(|flags| &flags.0);
    let line = shlex::try_join(words.map(String::as_str)).unwrap_or_default();
    let line = Some(line).filter(|line| !line.is_empty());
    let paths = [("include", &row.include), ("readable", &row.readable)];
    let paths = (paths.into_iter())
        .flat_map(|(name, paths)| paths.iter().flatten().map(move |path| (name, path.clone())));
    let all = line.map(|line| ("flags", line)).into_iter().chain(paths);
    all.map(|(name, value)| (name, Some(value))).collect()
}

impl CommandSettings {
    /// Returns the command-line flags for the settings that can change a verdict. The struct is
    /// destructured without `..`, so that a new field cannot be forgotten.
    pub fn flags(&self) -> Vec<Flag> {
        let Self {
            overrides,
            // The language setting applies only to some programs, so the caller adds that flag.
            language: _,
            engine,
            diagnosis: _,
            queue: _,
        } = self;
        let EngineOptions {
            isolation,
            jobs: _,
            cache: _,
            cache_size: _,
        } = *engine;
        let ProblemOverrides {
            reference,
            generators: _,
            validator: _,
            limits:
                LimitOverrides {
                    time,
                    memory,
                    output,
                    stack,
                },
            mode,
            tolerance,
            ignore_case,
            extract,
            checker,
            interactor,
            protocol,
            input_file,
            output_file,
            call,
            build:
                BuildOptions {
                    encoding,
                    sanitize,
                    find_leaks: _,
                },
            user_config,
            show_output,
        } = overrides;
        let path = |path: &Option<PathBuf>| Some(path.as_ref()?.to_string_lossy().into_owned());
        let encoding = (*encoding != encoding_rs::UTF_8).then(|| encoding.name().to_lowercase());
        let values = [
            ("reference", path(reference)),
            ("time-limit", time.map(Seconds::exact)),
            ("memory-limit", memory.map(Bytes::exact)),
            ("output-limit", output.map(Bytes::exact)),
            ("stack-limit", stack.map(Bytes::exact)),
            ("call", call.clone()),
            ("compare", mode.map(|mode| mode.name().into())),
            ("tolerance", tolerance.map(|t| format!("{:e}", t.absolute))),
            ("extract", extract.as_ref().map(ToString::to_string)),
            ("checker", path(checker)),
            ("interactor", path(interactor)),
            ("protocol", protocol.map(|protocol| protocol.name().into())),
            ("input-file", input_file.clone()),
            ("output-file", output_file.clone()),
            ("source-encoding", encoding),
            (
                "run-as",
                isolation
                    .account()
                    .map(|account| account.user().to_string()),
            ),
        ];
        let switches = [
            ("ignore-case", *ignore_case),
            ("sanitize", *sanitize),
            ("show-output", *show_output),
            (
                "no-config",
                user_config.as_ref().is_some_and(|own| own.config.is_none()),
            ),
            ("no-sandbox", isolation == Isolation::Trusted),
        ];
        let values = values.into_iter().filter(|(_, value)| value.is_some());
        let switches = switches.into_iter().filter(|&(_, is_on)| is_on);
        values
            .chain(
                user_config
                    .iter()
                    .flat_map(|own| typed_flags(&own.command_line)),
            )
            .chain(switches.map(|(name, _)| (name, None)))
            .collect()
    }
}
