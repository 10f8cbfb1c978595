//! A TOML file that a user wrote. Its errors quote the line that has the mistake. Both
//! `config.toml` and `problem.toml` are read through this module.

use crate::files::text::read_settings;
use crate::model::truncate;
use crate::problem::{ProblemError, Result};
use serde::de::DeserializeOwned;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub struct TomlDocument {
    path: PathBuf,
    text: String,
}

impl TomlDocument {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = read_settings(path).map_err(|error| ProblemError::at(path, error))?;
        let path = path.to_owned();
        Ok(Self { path, text })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))
    }

    pub fn error(&self, span: Range<usize>, what: impl Display) -> ProblemError {
        let before = self.text.as_bytes().iter().take(span.start);
        let index = before.filter(|&&byte| byte == b'\n').count();
        let line = self.text.lines().nth(index).unwrap_or_default();
        let line = truncate(&crate::model::visible(line), 76);
        let (path, number) = (self.path.display(), index + 1);
        ProblemError(format!("{path}, line {number}: {what}\n  {line}"))
    }

    /// Converts an optional value. If that fails, the error quotes the value's line.
    pub fn check<T, U>(
        &self,
        value: &Option<Spanned<T>>,
        convert: impl FnOnce(&T) -> Result<U, String>,
    ) -> Result<Option<U>> {
        let convert = |v: &Spanned<T>| convert(v.get_ref()).map_err(|e| self.error(v.span(), e));
        value.as_ref().map(convert).transpose()
    }
}
