//! Writes a report to standard output, and to each file that `--report` names.

use super::console::Console;
use super::options::one_of;
use crate::files::atomic::{self, IfExists};
use crate::model::Report;
use crate::report::{self, ReportFormat};
use crate::session::{Error, Result};
use clap::builder::{OsStringValueParser, TypedValueParser};
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// What goes to standard output
    #[arg(long, default_value = "table", value_parser = one_of(&ReportFormat::ALL, |f| f.name().into()))]
    pub format: ReportFormat,
    /// Also write a file, in the format of its extension (.json .xml .csv .md .html) or in the one
    /// named; may be repeated
    #[arg(long = "report", value_name = "[FORMAT=]FILE", value_parser = OsStringValueParser::new().try_map(destination))]
    pub files: Vec<(ReportFormat, PathBuf)>,
}

fn destination(text: OsString) -> Result<(ReportFormat, PathBuf), String> {
    let bytes = text.as_bytes();
    let named = memchr::memchr(b'=', bytes).and_then(|at| {
        let is_named =
            |format: &ReportFormat| format.name().as_bytes().eq_ignore_ascii_case(&bytes[..at]);
        let format = ReportFormat::ALL.into_iter().find(is_named)?;
        Some((format, PathBuf::from(OsStr::from_bytes(&bytes[at + 1..]))))
    });
    let by_extension = || {
        Some((
            ReportFormat::from_extension(Path::new(&text).extension()?.to_str()?)?,
            text.clone().into(),
        ))
    };
    match named.or_else(by_extension) {
        Some((_, path)) if path.is_dir() || path == Path::new("") => {
            Err("name a file, not a folder".into())
        }
        Some(destination) => Ok(destination),
        None => Err("end the name in .json, .xml, .csv, .md or .html, or write FORMAT=FILE".into()),
    }
}

pub fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    atomic::write(path, IfExists::Replace, fill)
        .map_err(|error| Error::Usage(format!("cannot write {}: {error}", path.display())))
}

impl ReportArgs {
    pub fn wants(&self, format: ReportFormat) -> bool {
        self.format == format || self.files.iter().any(|(wanted, _)| *wanted == format)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(_, path)| path.as_path())
    }

    pub fn uploads(&self) -> Vec<ReportFormat> {
        ReportFormat::ALL
            .into_iter()
            .filter(|&format| format.is_upload() && self.wants(format))
            .collect()
    }

    /// Writes to every destination before it returns any error, so that no result is lost.
    pub fn publish(&self, report: &Report, console: &Console) -> Result<()> {
        let render =
            |format, out: &mut dyn Write| report::write(format, report, console.verbosity, out);
        // An interrupted run's partial report must not replace a complete one.
        let files = if console.cancel.is_cancelled() {
            &[]
        } else {
            &self.files[..]
        };
        atomic::remove_stale_temp_files_beside(files.iter().map(|(_, path)| path.as_path()));
        let written = files.iter().map(|(format, path)| {
            write_file(path, |out| match format {
                ReportFormat::Table => {
                    let mut styled = Vec::new();
                    render(*format, &mut styled)?;
                    out.write_all(&anstream::adapter::strip_bytes(&styled).into_vec())
                }
                _ => render(*format, out),
            })
        });
        let written: Vec<Result<()>> = written.collect();
        let shown = match self.format {
            ReportFormat::Table => console.show(|out| render(ReportFormat::Table, out)),
            format => console.emit(|out| render(format, out)),
        };
        // An error from a closed pipe ends the command without a message. So errors from writing
        // the report files come first, or they would never be shown.
        written.into_iter().chain([shown]).collect()
    }
}
