//! Tests that build downloads in temporary folders, read them, and compare a one-line summary of
//! each student.

mod hostile;
mod layouts;
mod matching;
mod rosters;

use super::read::DownloadReadError;
use super::*;
use crate::files::archive::fixture::zip;
use crate::problem::{Problem, ProgramSources};
use crate::program::resolve::select_program;
use encoding_rs::{Encoding, UTF_8};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const ONE: &[&str] = &["boj-4396 4396"];
const TWO: &[&str] = &["boj-4396 4396", "swea-1868 1868 파핑파핑"];

type Files = Vec<(String, Vec<u8>)>;

/// Builds files from short descriptions. `path` gives a program with unique content, `path=text`
/// gives a file with that text, and `a.zip/b` gives a file inside a zip file.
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

/// A class whose files have been matched to the problems, as `grade` sees it.
#[derive(Debug)]
struct MatchedClass {
    students: Vec<MatchedStudent>,
    notices: Vec<DownloadWarning>,
}

#[derive(Debug)]
struct MatchedStudent {
    label: String,
    id: Option<String>,
    work: Vec<StudentWork>,
}

/// A temporary folder, and the settings with which downloads in it are read.
struct Fixture {
    home: TempDir,
    /// Each string is a problem's name followed by its aliases.
    problems: &'static [&'static str],
    encoding: &'static Encoding,
    roster: Option<PathBuf>,
}

impl Fixture {
    fn new(problems: &'static [&'static str]) -> Self {
        Self {
            home: TempDir::new().unwrap(),
            problems,
            encoding: UTF_8,
            roster: None,
        }
    }

    /// Writes a file, or a symbolic link if `content` starts with `-> `.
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

    fn read(&self, download: &Path) -> Result<MatchedClass, DownloadReadError> {
        let problem = |names: &&str| {
            let names: Vec<&str> = names.split(' ').collect();
            Problem::named(names[0], &names[1..])
        };
        let problems: Vec<Problem> = self.problems.iter().map(problem).collect();
        let scratch = tempfile::tempdir_in(self.home.path()).unwrap().keep();
        let reader = DownloadReader {
            problems: &problems,
            encoding: self.encoding,
            roster: self.roster.as_deref(),
            adjust: &[],
            scope: crate::classroom::DownloadScope::Class,
            temp_dir: &scratch.canonicalize().unwrap(),
        };
        let read = reader.read(download)?;
        let (mut students, mut notices) = (Vec::new(), read.notices);
        let warning =
            |s: &Student| Some(DownloadWarning::urgent(&s.label, s.owner_warning.as_ref()?));
        notices.extend(read.students.iter().filter_map(warning));
        for student in read.students {
            let matching = WorkByProblem::new(&student, &problems, &Default::default());
            notices.extend(matching.notices);
            students.push(MatchedStudent {
                label: student.label,
                id: student.id,
                work: matching.work,
            });
        }
        Ok(MatchedClass { students, notices })
    }

    /// Checks that the download gives the `expected` lines both as a folder and as a zip file.
    #[track_caller]
    fn check(&self, files: &Files, expected: &[&str]) {
        for download in [self.folder(files), self.write("in.zip", zip(files))] {
            assert_lines(&self.read(&download).unwrap(), expected);
        }
    }
}

#[track_caller]
fn check(problems: &'static [&'static str], specs: &[&str], expected: &[&str]) {
    Fixture::new(problems).check(&files(specs), expected);
}

/// Returns the program's files, relative to the deepest folder that contains them all.
fn chosen(sources: &ProgramSources) -> Vec<String> {
    let choice = select_program(sources, &Problem::named("any", &[]).spec).unwrap();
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

/// Compares the class with `expected`. A student is written `label #id: work | work`, where work is
/// `-` (missing), `?` (undecided) or the program's files. A notice is written `! path: part of the
/// reason`.
#[track_caller]
fn assert_lines(class: &MatchedClass, expected: &[&str]) {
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
        let start = format!("! {}: ", notice.subject);
        let mut parts = expected.iter().filter_map(|line| line.strip_prefix(&start));
        let part = parts.find(|part| notice.reason.contains(part));
        format!("{start}{}", part.unwrap_or(&notice.reason))
    });
    assert_eq!(students.chain(notices).collect::<Vec<_>>(), expected);
}
