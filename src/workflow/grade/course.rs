//! A class from its download to its report.

use super::attention;
use crate::class::{Intake, Lateness, Matching, Notice, Student, Work};
use crate::engine::{Outcome, Reuse, Submission, Task, TaskId, TaskResults};
use crate::model::{Fault, Report, SubmissionResult, Verdict};
use crate::problem::{LanguageChoice, Need, Problem};
use crate::workflow::case_texts::case_texts;
use crate::workflow::error::{Error, Result};
use crate::workflow::rerun;
use crate::workflow::session::{Session, Target, warnings_of};
use crate::workflow::solution::Solution;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A class whose files have been matched to the problems.
pub struct Course {
    pub problems: Vec<Problem>,
    /// Each with their work on every problem, in order.
    pub students: Vec<(Student, Vec<Work>)>,
    pub notices: Vec<Notice>,
    download: PathBuf,
    _unpacked: TempDir,
}

pub struct Graded {
    pub report: Report,
    /// Those of the report's warnings that are about the class and change no mark.
    pub notes: Vec<String>,
}

impl Course {
    pub fn read(
        session: &Session,
        target: &Target,
        download: &Path,
        roster: Option<&Path>,
    ) -> Result<Self> {
        let problems = session.load(target, Need::Cases)?;
        let unpacked = session.runner().sandbox.folder()?;
        let intake = Intake {
            problems: &problems,
            encoding: session.settings.overrides.build.encoding,
            roster,
            scratch: unpacked.path(),
        };
        let class = intake.read(download);
        let class = class.map_err(|error| Error::Usage(error.to_string()))?;
        let language = session.settings.language.clone();
        let language = language.map(LanguageChoice::Preferred).unwrap_or_default();
        let matched = session.stage("reading", class.students, |student| {
            (Matching::new(&student, &problems, &language), student)
        });
        let (mut students, mut notices) = (Vec::new(), class.notices);
        for (matching, student) in matched {
            students.push((student, matching.work));
            notices.extend(matching.notices);
        }
        Ok(Self {
            problems,
            students,
            notices,
            download: download.to_owned(),
            _unpacked: unpacked,
        })
    }

    /// Each student's work on each problem, by the problem's index, with the ID that its task has.
    fn pairs(&self) -> impl Iterator<Item = (TaskId, &Student, usize, &Work)> {
        let pairs = self.students.iter().flat_map(|(student, work)| {
            (work.iter().enumerate()).map(move |(problem, work)| (student, problem, work))
        });
        let numbered = pairs.enumerate();
        numbered.map(|(id, (student, problem, work))| (TaskId(id), student, problem, work))
    }

    pub fn grade(&mut self, session: &Session) -> Result<Graded> {
        let settled = session.settle(&mut self.problems, Some(&self.download))?;
        session.engine.require_isolation(session.cancel)?;
        let tasks = self.pairs().filter_map(|(id, _, problem, work)| {
            let Work::Program { sources, .. } = work else {
                return None;
            };
            let cases = self.problems[problem].selection.clone();
            let submission = Submission::Sources(sources.clone());
            Some(Task {
                reuse: Reuse::BuildsAndResults,
                ..Task::new(id, settled[problem].clone(), cases, submission)
            })
        });
        let results = self.results(session, session.judge(tasks.collect()));
        let students = self.students.iter().map(|(student, _)| student);
        let needs_you: Vec<_> = (attention::of_download(&self.notices))
            .chain(students.filter_map(attention::of_student))
            .chain(attention::of_results(&results))
            .chain(
                self.problems
                    .iter()
                    .filter_map(|p| attention::of_cases(p, &results)),
            )
            .collect();
        let notes = self.notices.iter().filter(|notice| !notice.is_urgent);
        let notes: Vec<String> = notes.map(Notice::to_string).collect();
        let mut warnings = warnings_of(&self.problems);
        warnings.extend(needs_you.iter().map(ToString::to_string));
        warnings.extend(notes.iter().cloned());
        let report = Report {
            needs_you,
            case_texts: case_texts(&self.problems),
            ..Report::new(results, warnings)
        };
        Ok(Graded { report, notes })
    }

    fn results(&self, session: &Session, mut judged: TaskResults) -> Vec<SubmissionResult> {
        let results = self.pairs().map(|(id, student, problem, work)| {
            let (label, problem) = (&student.label, &self.problems[problem]);
            let spec = &problem.spec;
            let mut result = match work {
                Work::Missing => {
                    SubmissionResult::empty(label, &spec.name, Verdict::Missing, spec.max_score())
                }
                Work::Undecided { reason } => {
                    Outcome::Fault(Fault::Submission(reason.clone())).into_report(label, spec)
                }
                Work::Program {
                    late, only_file, ..
                } => {
                    let mut result = judged.take(id).into_report(label, spec);
                    result.late = student.lateness(*late) != Lateness::OnTime;
                    let file = only_file.as_ref().map(|file| self.download.join(file));
                    if let Some(file) = file.filter(|file| file.is_file()) {
                        let solution = Solution::Path(file);
                        rerun::add_commands(&mut result, problem, &solution, &session.settings);
                    }
                    result
                }
            };
            result.student_id.clone_from(&student.id);
            result
        });
        results.collect()
    }
}
