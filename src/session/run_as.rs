//! Under `--run-as`, only file permissions protect answers and reports. These functions check those
//! permissions before anything is judged.

use super::error::{Error, Result};
use crate::cache::DiskCache;
use crate::engine::{CacheMode, EngineOptions};
use crate::problem::{JuryProgram, Problem};
use crate::sandbox::UnixUser;
use std::path::Path;

fn require_unwritable(account: UnixUser, what: &str, paths: &[&Path]) -> Result<()> {
    match account.first_writable(paths)? {
        None => Ok(()),
        Some((path, gap)) => Err(Error::Usage(format!(
            "--run-as: user {} can write {what} {}, because it can write {}; keep it where only root can write",
            account.user(),
            path.display(),
            gap.display()
        ))),
    }
}

pub fn require_protected_reports<'a>(
    options: EngineOptions,
    reports: impl Iterator<Item = &'a Path>,
) -> Result<()> {
    let Some(account) = options.isolation.account() else {
        return Ok(());
    };
    // A device or a pipe, such as a terminal, has no content that a program could replace.
    let is_kept = |path: &&Path| !path.exists() || path.is_file() || path.is_dir();
    let stdout = Path::new("/dev/stdout")
        .canonicalize()
        .ok()
        .filter(|file| file.is_file());
    let mut reports = Vec::from_iter(reports.filter(is_kept));
    reports.extend(stdout.as_deref());
    require_unwritable(account, "the report", &reports)
}

/// Fails if the `--run-as` user can read or write an answer. Adds a warning to a problem if that
/// user can read its reference or a hidden input.
pub fn require_protected_answers(options: EngineOptions, problems: &mut [Problem]) -> Result<()> {
    let Some(account) = options.isolation.account() else {
        return Ok(());
    };
    let user = account.user();
    for problem in problems {
        let cases = problem.spec.cases.iter();
        let answers = cases.clone().flat_map(|case| case.expectation.blobs());
        let answers = answers.filter(|blob| blob.exists()).map(|blob| blob.path());
        let is_zip = problem.user_path.is_file() && !problem.user_path.starts_with(&problem.root);
        let zip = is_zip.then_some(problem.user_path.as_path());
        let answers = Vec::from_iter(answers.chain(zip));
        if let Some(open) = account.first_readable(&answers)? {
            return Err(Error::Usage(format!(
                "--run-as: user {user} can read the answer in {}; close it, as with `chmod go-rwx {}`",
                open.display(),
                zip.unwrap_or(&problem.root).display()
            )));
        }
        require_unwritable(account, "the answer in", &answers)?;
        let mut others =
            Vec::from_iter(problem.tools.reference.iter().filter_map(JuryProgram::path));
        others.extend(
            cases
                .filter(|case| case.hidden)
                .map(|case| case.input().path()),
        );
        problem.warnings.extend(warn_if_readable(options, &others)?);
    }
    // The `--run-as` user must not be able to write to the cache. It holds binaries that root runs,
    // and results that become marks.
    let cache = DiskCache::default_folder().filter(|_| options.cache != CacheMode::Off);
    require_unwritable(account, "the cache", cache.as_deref().as_slice())
}

/// Returns a warning if submissions can read any of `paths`.
pub fn warn_if_readable(options: EngineOptions, paths: &[&Path]) -> Result<Option<String>> {
    let Some(account) = options.isolation.account() else {
        return Ok(None);
    };
    Ok(account.first_readable(paths)?.map(|open| {
        let (user, open) = (account.user(), open.display());
        format!("--run-as: user {user} can read {open}; close it with `chmod go-rwx`")
    }))
}
