//! Saves a received problem as a folder with its samples, `problem.toml` and the user's template.

use super::request::HttpError;
use crate::files::atomic::{self, IfExists};
use crate::files::text::{open_regular, read_settings};
use crate::import::CompanionProblem;
use crate::model::truncate;
use crate::mutex::lock;
use crate::problem_writer::basic_manifest;
use crate::session::{Error, Result};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use unicode_normalization::UnicodeNormalization;

const MAX_SAMPLES: usize = 1000;
/// The maximum number of characters in a name. The name fits in a file name even if each character
/// takes four bytes.
const MAX_NAME_CHARACTERS: usize = 60;
const MAX_SAME_NAME: u32 = 1000;
const MANIFEST: &str = "problem.toml";
const INTERACTIVE_COMMENT: &str = "
# This problem is interactive. To judge it, write a program that plays the judge:
# [compare]
# interactor = \"interactor.py\"
";

/// The folder that `listen` saves problems in.
pub struct ProblemSaver {
    folder: PathBuf,
    template: Option<PathBuf>,
    /// Locked while a problem is saved, so that two requests for the same problem do not both see
    /// its folder name as unused.
    saving: Mutex<()>,
}

/// A problem that has been saved.
pub struct SavedProblem {
    pub folder: PathBuf,
    pub samples: usize,
    /// The path of the source file that was copied from the user's template.
    pub source: Option<PathBuf>,
    /// False if all of the problem's files already existed.
    pub is_new: bool,
    pub warnings: Vec<String>,
}

/// Reduces a name to letters and digits joined by hyphens. The result is safe in a path, a shell
/// and a terminal. The signs of arithmetic are kept, because they may be all that tells two titles
/// apart. Returns `fallback` if nothing is left.
fn folder_name(name: &str, fallback: &str) -> String {
    let name: String = name.nfc().filter(|c| !"'’".contains(*c)).collect();
    let name = name.replace('*', "×");
    let words = name.split(|c: char| !c.is_alphanumeric() && !"_+×÷".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_CHARACTERS).collect();
    match name.trim_end_matches('-') {
        "" => fallback.into(),
        name => name.into(),
    }
}

/// Returns the judge's number for a problem, if the last part of its address is one.
fn number_in(url: &str) -> Option<u32> {
    url.trim_end_matches('/').rsplit('/').next()?.parse().ok()
}

/// Tries the folder names `name`, `name-NUMBER` with the judge's `number`, `name-2` and so on, and
/// returns the first usable folder. A folder that does not exist is created. An existing folder is
/// reused if it is not a symbolic link and `fits` accepts it.
fn pick_folder(
    outer: &Path,
    name: &str,
    number: Option<u32>,
    fits: impl Fn(&Path) -> bool,
) -> io::Result<PathBuf> {
    let suffixes = number.into_iter().chain(2..=MAX_SAME_NAME);
    let others = suffixes.map(|suffix| format!("{name}-{suffix}"));
    for folder in [name.to_owned()]
        .into_iter()
        .chain(others)
        .map(|name| outer.join(name))
    {
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if !folder.symlink_metadata()?.is_dir() || !fits(&folder) => {}
            _ => return Ok(folder),
        }
    }
    let what = format!("too many folders are named {name}");
    Err(io::Error::other(what))
}

/// Returns whether a folder was made for this problem, judging by the URL and the title. Without a
/// URL, the samples must be equal too.
fn is_same_problem(folder: &Path, files: &[(String, &[u8])], manifest: &str) -> bool {
    let identity = |text: &str| {
        let table: toml::Table = text.parse().ok()?;
        Some(["url", "title"].map(|key| table.get(key).cloned()))
    };
    let there = read_settings(&folder.join(MANIFEST)).unwrap_or_default();
    let is_same = |(name, bytes): &(String, &[u8])| {
        std::fs::read(folder.join(name)).is_ok_and(|there| there == *bytes)
    };
    identity(manifest).is_some_and(|own| {
        identity(&there).as_ref() == Some(&own) && (own[0].is_some() || files.iter().all(is_same))
    })
}

/// Returns the file name to copy the template to, and the template's content.
fn read_template(path: &Path) -> io::Result<(String, Vec<u8>)> {
    let mut bytes = Vec::new();
    open_regular(path)?.read_to_end(&mut bytes)?;
    let name = match path.extension().map(|end| end.to_string_lossy()).as_deref() {
        None => return Err(io::Error::other("it needs an extension, such as .cpp")),
        Some("java") => "Main.java".into(),
        Some(extension) => format!("main.{extension}"),
    };
    Ok((name, bytes))
}

impl ProblemSaver {
    pub fn new(folder: &Path, template: Option<PathBuf>) -> Result<Self> {
        if let Some(path) = &template {
            let unusable =
                |error| Error::Usage(format!("the template {}: {error}", path.display()));
            read_template(path).map_err(unusable)?;
        }
        let writable = std::fs::create_dir_all(folder)
            .and_then(|()| Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?));
        writable.map_err(|e| Error::Usage(format!("cannot write to {}: {e}", folder.display())))?;
        Ok(Self {
            folder: folder.to_owned(),
            template,
            saving: Mutex::default(),
        })
    }

    /// Parses the body of a request, and saves the problem in it.
    pub(super) fn receive(&self, body: &[u8]) -> Result<SavedProblem, HttpError> {
        let problem: CompanionProblem = serde_json::from_slice(body).map_err(|error| {
            let error = truncate(&error.to_string(), 200);
            HttpError::bad_request(format!("it does not describe a problem: {error}"))
        })?;
        if problem.tests.len() > MAX_SAMPLES {
            let reason = format!("it has more than {MAX_SAMPLES} samples");
            return Err(HttpError::new("413 Content Too Large", reason));
        }
        let _saving = lock(&self.saving);
        self.write(&problem).map_err(|error| {
            let reason = format!("cannot write into {}: {error}", self.folder.display());
            HttpError::new("500 Internal Server Error", reason)
        })
    }

    fn write(&self, problem: &CompanionProblem) -> io::Result<SavedProblem> {
        let mut warnings = Vec::new();
        let (limits, io) = problem.settings(&mut warnings);
        let mut manifest = basic_manifest(&problem.name, problem.url.as_deref(), limits, &io)?;
        if problem.interactive == Some(true) {
            manifest += INTERACTIVE_COMMENT;
        }
        let mut files = Vec::new();
        for (sample, number) in problem.tests.iter().zip(1..) {
            let answer = sample.output.as_ref().map(String::as_bytes);
            files.extend(answer.map(|answer| (format!("sample-{number}.out"), answer)));
            files.push((format!("sample-{number}.in"), sample.input.as_bytes()));
        }
        if problem.tests.is_empty() {
            let what = "the page gave no samples; add one with `run --input - --save NAME`";
            warnings.push(what.into());
        }
        let mut outer = self.folder.clone();
        if let (Some(group), true) = (&problem.group, problem.is_part_of_contest()) {
            let is_no_problem = |folder: &Path| !folder.join(MANIFEST).exists();
            outer = pick_folder(&outer, &folder_name(group, "contest"), None, is_no_problem)?;
        }
        let name = folder_name(&problem.name, "problem");
        let number = problem.url.as_deref().and_then(number_in);
        let folder = pick_folder(&outer, &name, number, |f| {
            is_same_problem(f, &files, &manifest)
        })?;
        // The template is read each time, because the user may edit it while `listen` runs.
        let template = self.template.as_deref().and_then(|path| {
            let warn = |error| warnings.push(format!("the template {}: {error}", path.display()));
            read_template(path).map_err(warn).ok()
        });
        files.insert(0, (MANIFEST.into(), manifest.as_bytes()));
        if let Some((name, bytes)) = &template {
            files.push((name.clone(), bytes));
        }
        let mut is_new = false;
        for (name, bytes) in files {
            let path = folder.join(name);
            if path.symlink_metadata().is_err() {
                atomic::write(&path, IfExists::Keep, |out| out.write_all(bytes))?;
                is_new = true;
            }
        }
        Ok(SavedProblem {
            source: template.map(|(name, _)| folder.join(name)),
            samples: problem.tests.len(),
            folder,
            is_new,
            warnings,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::folder_name;

    #[test]
    fn folder_names_keep_only_letters_and_digits() {
        for (name, folder) in [
            ("A. Doremy's Paint 3", "A-Doremys-Paint-3"),
            ("../../.ssh/keys", "ssh-keys"),
            ("-rf $(x)\u{1b}[2J\n", "rf-x-2J"),
            ("4396번: 지뢰 찾기", "4396번-지뢰-찾기"),
            ("..", "problem"),
            ("A+B", "A+B"),
            ("A*B - 2", "A×B-2"),
        ] {
            assert_eq!(folder_name(name, "problem"), folder);
        }
        assert!(folder_name(&"𠀀".repeat(300), "").len() < 250);
    }
}
