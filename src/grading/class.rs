//! A class's submissions, with each file matched to a student and a problem.

use crate::classroom::{
    CsvSheet, DownloadReader, DownloadScope, DownloadWarning, Student, StudentWork, WorkByProblem,
};
use crate::model::SubmissionResult;
use crate::problem::{LanguageChoice, Problem, RequiredTestData, SourceFile};
use crate::server_data::{
    DataDirectory, ServerSettings, StoredGradingData, SubmissionId, SubmissionsByStudent,
};
use crate::session::{Error, ProblemSelection, Result, Session};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The paths of the students' submissions, the roster and the `--adjust` file.
pub struct ClassInputPaths<'a> {
    pub submissions: &'a Path,
    pub scope: DownloadScope,
    pub roster: Option<&'a Path>,
    pub adjust: &'a [PathBuf],
}

pub struct ClassSubmissions {
    pub problems: Vec<Problem>,
    /// Each student, with their work on each problem in the order of `problems`.
    pub students: Vec<(Student, Vec<StudentWork>)>,
    pub notices: Vec<DownloadWarning>,
    /// The roster's cells. The grade files for upload to Canvas and Moodle are made from these
    /// cells.
    pub sheet: Option<CsvSheet>,
    pub(super) download: PathBuf,
    pub(super) scope: DownloadScope,
    /// Set if the class comes from a server's data directory.
    pub server: Option<ServerClass>,
    _unpacked: TempDir,
}

/// What grading needs to know about a class that has submitted to a server.
pub struct ServerClass {
    pub settings: ServerSettings,
    /// The graded submissions, by the student's label and the problem's index.
    pub submissions: SubmissionsByStudent,
    /// The results that are taken as they are, so that those submissions are not judged again.
    pub results: HashMap<SubmissionId, SubmissionResult>,
}

impl ServerClass {
    pub(super) fn result_of(&self, student: &Student, problem: usize) -> Option<&SubmissionResult> {
        self.results
            .get(&self.submissions.get(&(student.label.clone(), problem))?.id)
    }
}

pub(super) struct StudentProgram<'a> {
    pub student: &'a Student,
    pub problem: usize,
    /// The path of the program's first file among the downloaded submissions. The members of a team
    /// have the same path.
    pub entry: &'a str,
    pub files: Vec<&'a SourceFile>,
}

impl ClassSubmissions {
    pub fn read(
        session: &Session,
        target: &ProblemSelection,
        download: &ClassInputPaths,
    ) -> Result<Self> {
        let mut problems = session.load(target, RequiredTestData::Cases)?;
        // Nobody marks by hand before an autograder gives its score.
        if download.scope == DownloadScope::OneStudent && download.adjust.is_empty() {
            problems
                .iter_mut()
                .for_each(|problem| problem.rubric.clear());
        }
        let records = |directory: DataDirectory| -> Result<_> {
            let folder = session.engine.new_temp_dir()?;
            Ok((
                StoredGradingData::read(&directory.copy_database(folder.path())?, &problems)?,
                directory,
            ))
        };
        let records = DataDirectory::existing(download.submissions)
            .map(records)
            .transpose()?;
        Self::of_problems(session, problems, download, records)
    }

    /// Reads the class from a server's `records` if there are any, and otherwise from the download.
    pub fn of_problems(
        session: &Session,
        problems: Vec<Problem>,
        download: &ClassInputPaths,
        records: Option<(StoredGradingData, DataDirectory)>,
    ) -> Result<Self> {
        let unpacked = session.engine.new_temp_dir()?;
        let intake = DownloadReader {
            scope: download.scope,
            problems: &problems,
            encoding: session.settings.overrides.build.encoding,
            roster: download.roster,
            adjust: download.adjust,
            temp_dir: unpacked.path(),
        };
        let (class, server) = match records {
            None => (intake.read(download.submissions), None),
            Some((records, directory)) => {
                let settings = records.settings.clone();
                let decisions = unpacked.path().join("decisions.csv");
                std::fs::write(&decisions, &records.decisions)?;
                let (class, submissions) = records.into_class(&directory, &intake)?;
                (
                    intake.adjusted(class, Some(&decisions)),
                    Some(ServerClass {
                        settings,
                        submissions,
                        results: HashMap::new(),
                    }),
                )
            }
        };
        let class = class.map_err(|error| Error::Usage(error.to_string()))?;
        let language = session.settings.language.clone();
        let language = language.map(LanguageChoice::Preferred).unwrap_or_default();
        let matched = session
            .engine
            .map_with_progress("reading", class.students, |student| {
                (WorkByProblem::new(&student, &problems, &language), student)
            });
        let (mut students, mut notices) = (Vec::new(), class.notices);
        for (matching, student) in matched {
            students.push((student, matching.work));
            notices.extend(matching.notices);
        }
        // The members of a team have the same files, and so the same notices.
        let mut seen = HashSet::new();
        notices.retain(|notice| seen.insert(notice.to_string()));
        Ok(Self {
            problems,
            students,
            notices,
            sheet: class.sheet,
            download: download.submissions.to_owned(),
            scope: download.scope,
            server,
            _unpacked: unpacked,
        })
    }

    /// Returns every program that was handed in.
    pub(super) fn programs(&self) -> impl Iterator<Item = StudentProgram<'_>> {
        self.pairs()
            .filter_map(|(student, problem, work)| match work {
                StudentWork::Program {
                    sources,
                    files,
                    entry,
                    ..
                } => Some(StudentProgram {
                    student,
                    problem,
                    entry,
                    files: files.iter().map(|&file| &sources.files[file]).collect(),
                }),
                _ => None,
            })
    }

    /// Returns each student's work on each problem, with that problem's index. Results use the same
    /// order.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&Student, usize, &StudentWork)> {
        self.students.iter().flat_map(|(student, work)| {
            (work.iter().enumerate()).map(move |(problem, work)| (student, problem, work))
        })
    }
}
