//! Reads the files of CPH, the VS Code extension, which are named `.cph/.SOURCE_HASH.prob`.

use super::companion::CompanionProblem;
use crate::import::walk;
use crate::problem::{Case, ProblemDraft, ProblemError, Result};
use std::path::{Path, PathBuf};

/// Returns the name of the source file that a CPH file is for. The hash in the CPH file's name is
/// ignored, because it depends on a path on the machine that created the file.
fn source_of(file: &Path) -> Option<String> {
    let name = walk::base_name(file);
    let (source, hash) = (name.strip_prefix('.')?.strip_suffix(".prob")?).rsplit_once('_')?;
    (hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| source.to_owned())
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder.join(".cph")).into_iter().flatten();
    let files = entries.flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = files.filter(|file| source_of(file).is_some()).collect();
    files.sort();
    files
}

fn parse(file: &Path) -> Result<CompanionProblem> {
    let parsed = serde_json::from_str(&walk::read_text(file)?);
    parsed.map_err(|e| ProblemError::at(file, format!("{e}; fix it, or fetch the problem again")))
}

/// Returns the CPH file of a source file. A source file that was moved has one CPH file for each
/// path that it had. The CPH file for the current path is preferred, and then the newest. If the
/// source file has no CPH file, the CPH file of the same problem in another language is used.
pub fn file_for(source: &Path, folder: &Path) -> Option<PathBuf> {
    let own = PathBuf::from(walk::name_of(source.file_name()?));
    let real = source.canonicalize().ok()?;
    let named = |file: &Path| PathBuf::from(source_of(file).unwrap_or_default());
    let files = files_in(folder).into_iter();
    let files = files.filter(|file| named(file).file_stem() == own.file_stem());
    files.max_by_key(|file| {
        let written_for = parse(file).ok().and_then(|parsed| parsed.src_path);
        let is_here = written_for.is_some_and(|path| real == Path::new(&path));
        let saved = file.metadata().and_then(|file| file.modified()).ok();
        (named(file) == own, is_here, saved)
    })
}

pub fn read(file: &Path, problem: &mut ProblemDraft) -> Result<()> {
    let parsed = parse(file)?;
    (problem.limits.all, problem.spec.io) = parsed.settings(&mut problem.warnings);
    if let Some(source) = source_of(file) {
        problem.spec.name = walk::name_of(Path::new(&source).with_extension(""));
    }
    for (sample, number) in parsed.tests.iter().zip(1..) {
        // CPH stores an empty string if no answer has been entered.
        let answer = sample.output.as_deref().filter(|text| !text.is_empty());
        let case = Case::inline(number.to_string(), &sample.input, answer, file);
        problem.spec.cases.push(case);
    }
    Ok(())
}
