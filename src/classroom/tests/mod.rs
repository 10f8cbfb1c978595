//! Reads downloads that the tests build in temporary folders, and compares one line for each student.

mod hostile;
mod layouts;
mod matching;
mod rosters;

use super::read::ClassError;
use super::*;
use crate::files::archive::fixture::zip;
use crate::problem::{Problem, Sources};
use crate::program::resolve::choose;
use encoding_rs::{Encoding, UTF_8};
use std::fs;
use std::path::{Path, PathBuf};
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

/// A class after matching, as `grade` sees it.
#[derive(Debug)]
struct Class {
    students: Vec<Matched>,
    notices: Vec<Notice>,
}

#[derive(Debug)]
struct Matched {
    label: String,
    id: Option<String>,
    work: Vec<StudentWork>,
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
        let problem = |names: &&str| {
            let names: Vec<&str> = names.split(' ').collect();
            Problem::named(names[0], &names[1..])
        };
        let problems: Vec<Problem> = self.problems.iter().map(problem).collect();
        let scratch = tempfile::tempdir_in(self.home.path()).unwrap().keep();
        let intake = Intake {
            problems: &problems,
            encoding: self.encoding,
            roster: self.roster.as_deref(),
            adjust: None,
            authors: crate::classroom::Authors::Class,
            scratch: &scratch.canonicalize().unwrap(),
        };
        let read = intake.read(download)?;
        let (mut students, mut notices) = (Vec::new(), read.notices);
        let doubt = |s: &Student| Some(Notice::urgent(&s.label, s.doubt.as_ref()?));
        notices.extend(read.students.iter().filter_map(doubt));
        for student in read.students {
            let matching = Matching::new(&student, &problems, &Default::default());
            notices.extend(matching.notices);
            students.push(Matched {
                label: student.label,
                id: student.id,
                work: matching.work,
            });
        }
        Ok(Class { students, notices })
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

/// The files of the program, from the folder that holds them all.
fn chosen(sources: &Sources) -> Vec<String> {
    let choice = choose(sources, &Problem::named("any", &[]).spec).unwrap();
    let mut names: Vec<&str> = choice
        .files
        .iter()
        .map(|&at| &*sources.files[at].name)
        .collect();
    while let Some((top, _)) = names[0].split_once('/') {
        let below = names
            .iter()
            .map(|name| name.strip_prefix(top)?.strip_prefix('/'));
        let Some(below) = below.collect() else { break };
        names = below;
    }
    names.sort();
    names.into_iter().map(Into::into).collect()
}

/// A student is `label #id: work | work`, where work is `-`, `?` or its files. A notice is
/// `! shown: part of the reason`.
#[track_caller]
fn assert_lines(class: &Class, expected: &[&str]) {
    let work = |work: &StudentWork| match work {
        StudentWork::Missing => "-".into(),
        StudentWork::Undecided { .. } => "?".into(),
        StudentWork::Program { sources, late, .. } => {
            chosen(sources).join("+") + if *late { " late" } else { "" }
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
    let notices = class.notices.iter().map(|notice| {
        let start = format!("! {}: ", notice.shown);
        let mut parts = expected.iter().filter_map(|line| line.strip_prefix(&start));
        let part = parts.find(|part| notice.reason.contains(part));
        format!("{start}{}", part.unwrap_or(&notice.reason))
    });
    assert_eq!(students.chain(notices).collect::<Vec<_>>(), expected);
}
