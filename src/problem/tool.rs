//! The programs that a problem names.

use super::walk;
use crate::reference::Builtin;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// A program on disk: a source file, a folder of sources or an executable.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub path: PathBuf,
    pub language: Option<String>,
    /// The file of a folder that starts the program.
    pub entry: Option<String>,
    /// Headers and modules from elsewhere that it may include.
    pub companions: Vec<PathBuf>,
}

impl Source {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// One of the problem's own programs, which may use the headers or modules beside it.
    pub(super) fn with_neighbours(path: PathBuf) -> Self {
        let shared: &[&str] = match path.extension().and_then(|e| e.to_str()) {
            _ if path.is_dir() => &[],
            Some("py") => &["py"],
            _ => &["h", "hpp", "hh"],
        };
        let folder = path
            .parent()
            .filter(|p| *p != Path::new(""))
            .unwrap_or(Path::new("."));
        let mut companions = walk::entries(folder);
        companions.retain(|file| {
            file.extension()
                .is_some_and(|e| shared.iter().any(|s| e == *s))
        });
        Self {
            companions,
            ..Self::at(path)
        }
    }
}

#[derive(Clone, Debug)]
pub enum Tool {
    Builtin(Builtin),
    Source(Source),
}

#[derive(Clone, Debug)]
pub struct Validator {
    pub name: String,
    pub tool: Tool,
    /// The exit codes that mean "valid".
    pub accepts: &'static [i32],
}

#[derive(Clone, Debug)]
pub struct Checker {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}
