//! Reads downloads that the tests build in temporary folders, and compares one line for each student.

mod hostile;
mod layouts;
mod matching;
mod rosters;

use super::*;
use crate::files::archive::fixture::zip;
use encoding_rs::UTF_8;
use std::fs;
use tempfile::TempDir;

const ONE: &[&str] = &["boj-4396 4396"];
const TWO: &[&str] = &["boj-4396 4396", "swea-1868 1868 파핑파핑"];

type Files = Vec<(String, Vec<u8>)>;

/// `path` alone is a program unlike any other, `path=text` has that text, and `a.zip/b` lies in a
/// zip file.
fn files(specs: &[&str]) -> Files {
    let mut files = Files::new();
    let mut zips: std::collections::BTreeMap<&str, Vec<&str>> = Default::default();
    for spec in specs {
        if let Some(at) = spec.find(".zip/") {
            zips.entry(&spec[..at + 4])
                .or_default()
                .push(&spec[at + 5..]);
        } else if let Some((path, text)) = spec.split_once('=') {
            files.push((path.into(), text.into()));
        } else {
            files.push((
                spec.to_string(),
                format!("void main() {{}} // {spec}").into(),
            ));
        }
    }
    files.extend(
        zips.into_iter()
            .map(|(path, inner)| (path.into(), zip(&self::files(&inner)))),
    );
    files
}

struct Bench {
    home: TempDir,
    /// Each is a name and its aliases.
    problems: &'static [&'static str],
    encoding: &'static Encoding,
    roster: Option<PathBuf>,
}

impl Bench {
    fn new(problems: &'static [&'static str]) -> Self {
        Self {
            home: TempDir::new().unwrap(),
            problems,
            encoding: UTF_8,
            roster: None,
        }
    }

    fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match content.as_ref().strip_prefix(b"-> ") {
            Some(target) => {
                std::os::unix::fs::symlink(str::from_utf8(target).unwrap(), &path).unwrap()
            }
            None => fs::write(&path, content).unwrap(),
        }
        path
    }

    fn folder(&self, files: &Files) -> PathBuf {
        for (name, content) in files {
            self.write(format!("in/{name}"), content);
        }
        self.home.path().join("in")
    }

    fn read(&self, download: &Path) -> Result<Class, ClassError> {
        let assignment = |names: &&str| {
            let mut names = names.split(' ').map(String::from);
            Assignment {
                name: names.next().unwrap(),
                aliases: names.collect(),
            }
        };
        let intake = Intake {
            problems: &self.problems.iter().map(assignment).collect::<Vec<_>>(),
            extensions: &["c", "cpp", "java", "py", "js", "rs", "go", "kt"].map(String::from),
            encoding: self.encoding,
            roster: self.roster.as_deref(),
            scratch: &tempfile::tempdir_in(self.home.path()).unwrap().keep(),
        };
        intake.read(download)
    }

    /// The download must read the same as a folder and as a zip file.
    #[track_caller]
    fn check(&self, files: &Files, expected: &[&str]) {
        for download in [self.folder(files), self.write("in.zip", zip(files))] {
            assert_lines(&self.read(&download).unwrap(), expected);
        }
    }
}

#[track_caller]
fn check(problems: &'static [&'static str], specs: &[&str], expected: &[&str]) {
    Bench::new(problems).check(&files(specs), expected);
}

/// The files that the judge will be given.
fn staged(path: &Path) -> Vec<String> {
    assert!(!path.is_symlink());
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    if path.is_file() {
        return vec![name(path)];
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path).unwrap() {
        let path = entry.unwrap().path();
        let prefix = if path.is_dir() {
            name(&path) + "/"
        } else {
            String::new()
        };
        files.extend(
            staged(&path)
                .into_iter()
                .map(|file| format!("{prefix}{file}")),
        );
    }
    files.sort();
    files
}

/// A student is `label #id: work | work`, where work is `-`, `?` or its files. A stray is
/// `! shown: part of the reason`.
#[track_caller]
fn assert_lines(class: &Class, expected: &[&str]) {
    let work = |work: &Work| match work {
        Work::Missing => "-".into(),
        Work::Undecided { .. } => "?".into(),
        Work::Program { path, late, .. } => {
            staged(path).join("+") + if *late { " late" } else { "" }
        }
    };
    let students = class.students.iter().map(|student| {
        let id = student
            .id
            .as_ref()
            .map_or(String::new(), |id| format!(" #{id}"));
        let work: Vec<String> = student.work.iter().map(work).collect();
        format!("{}{id}: {}", student.label, work.join(" | "))
    });
    let strays = class.strays.iter().map(|stray| {
        let start = format!("! {}: ", stray.shown);
        let mut parts = expected.iter().filter_map(|line| line.strip_prefix(&start));
        let part = parts.find(|part| stray.reason.contains(part));
        format!("{start}{}", part.unwrap_or(&stray.reason))
    });
    assert_eq!(students.chain(strays).collect::<Vec<_>>(), expected);
}
