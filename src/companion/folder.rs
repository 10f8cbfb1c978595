//! Writes a received problem as a folder: its samples, `problem.toml` and the user's template.

use super::request::Refusal;
use crate::files::atomic::{self, Existing};
use crate::files::text::{open_regular, read_settings};
use crate::import::CompanionProblem;
use crate::model::{LimitOverrides, clip};
use crate::mutex::lock;
use crate::problem::IoSettings;
use crate::session::{Error, Result};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use unicode_normalization::UnicodeNormalization;

const MAX_SAMPLES: usize = 1000;
/// At four bytes each, they fit a file name.
const MAX_NAME_CHARACTERS: usize = 60;
const MAX_NAMESAKES: usize = 1000;
const MANIFEST: &str = "problem.toml";

pub struct Destination {
    folder: PathBuf,
    template: Option<PathBuf>,
    /// Two copies of one problem must not both find its name free.
    turn: Mutex<()>,
}

pub struct Received {
    pub folder: PathBuf,
    pub samples: usize,
    /// The copy of the template.
    pub source: Option<PathBuf>,
    /// False where all its files were there already.
    pub is_new: bool,
    pub warnings: Vec<String>,
}

/// Letters and digits joined by hyphens, which no path, shell or terminal reads as anything else.
fn folder_name(name: &str, otherwise: &str) -> String {
    let name: String = name.nfc().filter(|c| !"'’".contains(*c)).collect();
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_CHARACTERS).collect();
    match name.trim_end_matches('-') {
        "" => otherwise.into(),
        name => name.into(),
    }
}

fn manifest(problem: &CompanionProblem, limits: LimitOverrides, io: &IoSettings) -> String {
    let table = |heading: &str, entries: &[(&str, Option<String>)]| {
        let lines = entries.iter().filter_map(|(key, value)| {
            Some(format!(
                "{key} = {}\n",
                toml::Value::from(value.as_deref()?)
            ))
        });
        let lines: String = lines.collect();
        if lines.is_empty() {
            lines
        } else {
            format!("{heading}{lines}")
        }
    };
    let text = |text: &str| Some(clip(text, 2000)).filter(|text| !text.is_empty());
    let (title, url) = (text(&problem.name), problem.url.as_deref().and_then(text));
    let (time, memory) = (
        limits.time.map(|t| t.exact()),
        limits.memory.map(|m| m.exact()),
    );
    let interactive = match problem.interactive {
        Some(true) => {
            "\n# This problem is interactive. To judge it, write a program that plays the judge:\n\
                       # [compare]\n# interactor = \"interactor.py\"\n"
        }
        _ => "",
    };
    [
        "format = 1\n",
        &table("", &[("title", title), ("url", url)]),
        &table("\n[limits]\n", &[("time", time), ("memory", memory)]),
        &table(
            "\n[io]\n",
            &[("input", io.input.clone()), ("output", io.output.clone())],
        ),
        interactive,
    ]
    .concat()
}

/// The first of `name`, `name-2` and so on that is new, or is a real folder that `fits`.
fn claim(outer: &Path, name: &str, fits: impl Fn(&Path) -> bool) -> io::Result<PathBuf> {
    for number in 1..=MAX_NAMESAKES {
        let folder = match number {
            1 => outer.join(name),
            _ => outer.join(format!("{name}-{number}")),
        };
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if !folder.symlink_metadata()?.is_dir() || !fits(&folder) => {}
            _ => return Ok(folder),
        }
    }
    Err(io::Error::other(format!(
        "too many folders are named {name}"
    )))
}

/// Whether a folder was made for this problem. Without a URL, the samples must tell.
fn holds(folder: &Path, files: &[(String, &[u8])], manifest: &str) -> bool {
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

impl Destination {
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
            turn: Mutex::default(),
        })
    }

    pub(super) fn receive(&self, body: &[u8]) -> Result<Received, Refusal> {
        let problem: CompanionProblem = serde_json::from_slice(body).map_err(|error| {
            Refusal::bad(format!(
                "it is no problem: {}",
                clip(&error.to_string(), 200)
            ))
        })?;
        if problem.tests.len() > MAX_SAMPLES {
            let reason = format!("it has more than {MAX_SAMPLES} samples");
            return Err(Refusal::new("413 Content Too Large", reason));
        }
        let _turn = lock(&self.turn);
        self.write(&problem).map_err(|error| {
            let reason = format!("cannot write into {}: {error}", self.folder.display());
            Refusal::new("500 Internal Server Error", reason)
        })
    }

    fn write(&self, problem: &CompanionProblem) -> io::Result<Received> {
        let mut warnings = Vec::new();
        let (limits, io) = problem.settings(&mut warnings);
        let manifest = manifest(problem, limits, &io);
        let mut files = Vec::new();
        for (sample, number) in problem.tests.iter().zip(1..) {
            let answer = sample.output.as_ref().map(String::as_bytes);
            files.extend(answer.map(|answer| (format!("sample-{number}.out"), answer)));
            files.push((format!("sample-{number}.in"), sample.input.as_bytes()));
        }
        if problem.tests.is_empty() {
            warnings
                .push("the page gave no samples; add one with `run --input - --save NAME`".into());
        }
        let outer = match (&problem.group, problem.is_part_of_contest()) {
            (Some(group), true) => {
                let is_no_problem = |folder: &Path| !folder.join(MANIFEST).exists();
                claim(&self.folder, &folder_name(group, "contest"), is_no_problem)?
            }
            _ => self.folder.clone(),
        };
        let name = folder_name(&problem.name, "problem");
        let folder = claim(&outer, &name, |folder| holds(folder, &files, &manifest))?;
        // It is read each time, since it may be edited while the command runs.
        let template = self.template.as_deref().and_then(|path| {
            let warn = |error| warnings.push(format!("the template {}: {error}", path.display()));
            read_template(path).map_err(warn).ok()
        });
        files.insert(0, (MANIFEST.into(), manifest.as_bytes()));
        files.extend(
            template
                .iter()
                .map(|(name, bytes)| (name.clone(), &bytes[..])),
        );
        let mut is_new = false;
        for (name, bytes) in files {
            let path = folder.join(name);
            if path.symlink_metadata().is_err() {
                atomic::write(&path, Existing::Keep, |out| out.write_all(bytes))?;
                is_new = true;
            }
        }
        Ok(Received {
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
    fn a_name_becomes_one_plain_word() {
        for (name, folder) in [
            ("A. Doremy's Paint 3", "A-Doremys-Paint-3"),
            ("../../.ssh/keys", "ssh-keys"),
            ("-rf $(x)\u{1b}[2J\n", "rf-x-2J"),
            ("4396번: 지뢰 찾기", "4396번-지뢰-찾기"),
            ("..", "problem"),
        ] {
            assert_eq!(folder_name(name, "problem"), folder);
        }
        assert!(folder_name(&"𠀀".repeat(300), "").len() < 250);
    }
}
