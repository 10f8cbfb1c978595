//! Finds one student's program for each problem, or the reason why there is none.

use super::names::{ProblemNames, ProblemsInPath};
use super::student::{ImportedProgram, Student};
use super::submitted_files::{DownloadWarning, SkippedFile, StudentFile, SubmittedFiles};
use super::{adjust_use, ungradable};
use crate::language::is_header;
use crate::language::notebook::is_notebook;
use crate::model::{join_list, pluralize};
use crate::problem::{
    LanguageChoice, PathProblemMatch, Problem, ProgramRole, ProgramSources, SourceLayout,
};
use crate::program::resolve::{ProgramDetectionError, select_program};

/// The maximum number of notices of one kind about one student's ungraded files.
const MAX_LISTED: usize = 10;

/// What one student submitted for one problem.
#[derive(Debug)]
pub enum StudentWork {
    Missing,
    Program {
        sources: ProgramSources,
        /// The indices in `sources` of the program's files. The main file comes first.
        files: Vec<usize>,
        /// The path of the main file in the download.
        entry: String,
        /// A description of the program's files, such as `kim/a.py with b.py`.
        description: String,
        late: bool,
        /// The paths in the download of other files that could have been meant as the program.
        passed_over: Vec<String>,
    },
    /// Something was submitted, but the teacher must decide what to grade. The reason mentions only
    /// this student's own files.
    Undecided {
        reason: String,
        choice: UndecidedChoice,
    },
}

/// What the teacher can choose from, for work that could not be graded.
#[derive(Debug)]
pub enum UndecidedChoice {
    Nothing,
    /// The path in the download of a file that could be graded.
    File(String),
    /// Several programs match equally well.
    Programs {
        /// All of the student's files.
        sources: ProgramSources,
        /// The path in the download of each program's first file.
        paths: Vec<String>,
    },
}

impl From<Option<String>> for UndecidedChoice {
    fn from(file: Option<String>) -> Self {
        file.map_or(Self::Nothing, Self::File)
    }
}

/// The work of one student for each problem, found by matching the student's files to the problems.
pub struct WorkByProblem {
    /// The student's work on each problem, in the order of the problems.
    pub work: Vec<StudentWork>,
    pub notices: Vec<DownloadWarning>,
}

/// Records in each source file whether its path contains the name of `problem`. The rules are the
/// same as for a student's files.
pub fn match_by_path(sources: &mut ProgramSources, problem: &Problem) {
    let names = ProblemNames::new(std::slice::from_ref(problem));
    for file in &mut sources.files {
        let named = ProblemsInPath::default().for_path(&file.name, &names);
        file.problem_match = named.match_for(0);
    }
}

impl WorkByProblem {
    /// Chooses the student's program for each of `problems`, and lists the files that are left
    /// over.
    pub fn new(student: &Student, problems: &[Problem], language: &LanguageChoice) -> Self {
        if student.uploads.is_none() {
            return Self::of_all_files(student, problems, language);
        }
        let (mut work, mut notices) = (Vec::new(), Vec::new());
        for (index, problem) in problems.iter().enumerate() {
            // Each upload is matched as if its problem were the only one.
            let upload = student.upload(index);
            let mut alone = Student {
                label: student.label.clone(),
                submitted: upload.map(|it| it.files.clone()).unwrap_or_default(),
                adjustments: student
                    .adjustments
                    .get(&index)
                    .map(|it| (0, it.clone()))
                    .into_iter()
                    .collect(),
                ..Student::default()
            };
            let chosen = upload
                .and_then(|it| it.language.clone())
                .map(LanguageChoice::Preferred);
            let matching = |student: &Student| {
                Self::of_all_files(
                    student,
                    std::slice::from_ref(problem),
                    chosen.as_ref().unwrap_or(language),
                )
            };
            let mut matched = matching(&alone);
            let has_file = alone.adjustments.values().any(|it| it.file.is_some());
            match upload
                .and_then(|it| it.imported.as_ref())
                .filter(|_| !has_file)
            {
                Some(ImportedProgram::Unusable(reason)) => {
                    matched.work[0] = StudentWork::Undecided {
                        reason: reason.clone(),
                        choice: UndecidedChoice::Nothing,
                    }
                }
                Some(ImportedProgram::Entry(name)) => {
                    let path = alone
                        .submitted
                        .files
                        .iter()
                        .find(|file| file.name == *name)
                        .map(|file| file.path.clone());
                    if !matches!(&matched.work[0], StudentWork::Program { entry, .. } if Some(entry) == path.as_ref())
                    {
                        alone.adjustments.entry(0).or_default().file = path;
                        matched = matching(&alone);
                    }
                }
                Some(ImportedProgram::Several) | None => {}
            }
            work.extend(matched.work);
            notices.extend(matched.notices);
        }
        Self { work, notices }
    }

    fn of_all_files(student: &Student, problems: &[Problem], language: &LanguageChoice) -> Self {
        let submitted = &student.submitted;
        let layout = match problems.len() {
            1 => SourceLayout::Folder,
            _ => SourceLayout::SharedFolder,
        };
        let mut matcher = StudentFileMatcher {
            submitted,
            is_used: vec![false; submitted.files.len()],
            notices: Vec::new(),
        };
        let mut work = Vec::new();
        for (index, problem) in problems.iter().enumerate() {
            let to_source = |file: &StudentFile| file.to_source(file.named.match_for(index));
            let files = submitted.files.iter().map(to_source).collect();
            let label = student.label.clone();
            let mut sources = ProgramSources::new(label, ProgramRole::Contestant, layout, files);
            sources.language = language.clone();
            let adjustment = student.adjustments.get(&index);
            let chosen = adjustment.and_then(|a| a.file.as_deref());
            work.push(matcher.find_work(index, problem, sources, chosen));
        }
        let unused = matcher.unused();
        for (index, (work, problem)) in work.iter_mut().zip(problems).enumerate() {
            if matches!(work, StudentWork::Missing)
                && let Some((reason, candidate)) =
                    ungradable::reason(student, &unused, index, problem)
            {
                let choice = candidate.into();
                *work = StudentWork::Undecided { reason, choice };
            }
        }
        matcher.report_unused(problems);
        let notices = matcher.notices;
        Self { work, notices }
    }
}

/// Returns the sources that would be graded if the teacher named `path` in the `use` column.
/// `sources` must hold all of the student's files, as those of [`StudentWork::Program`] do when the
/// teacher has named no file.
pub fn sources_using(
    student: &Student,
    problem: usize,
    sources: &ProgramSources,
    path: &str,
) -> ProgramSources {
    let mut sources = sources.clone();
    let submitted = student
        .upload(problem)
        .map_or(&student.submitted, |it| &it.files);
    adjust_use::restrict(&mut sources, &submitted.files, path);
    sources
}

/// Tracks which of a student's files are used while the problems are matched one by one.
struct StudentFileMatcher<'a> {
    submitted: &'a SubmittedFiles,
    /// For each file, whether the [`StudentWork`] of some problem refers to the file.
    is_used: Vec<bool>,
    notices: Vec<DownloadWarning>,
}

impl<'a> StudentFileMatcher<'a> {
    fn unused(&self) -> Vec<&'a StudentFile> {
        let unused = (0..self.is_used.len()).filter(|&at| !self.is_used[at]);
        unused.map(|at| &self.submitted.files[at]).collect()
    }

    /// Chooses the program for one problem. `decided` is the file or folder that the teacher named
    /// in the `use` column, if any.
    fn find_work(
        &mut self,
        index: usize,
        problem: &Problem,
        mut sources: ProgramSources,
        decided: Option<&str>,
    ) -> StudentWork {
        let submitted = self.submitted;
        // For each of the sources, its index among the student's files.
        let indices: Vec<usize> = match decided {
            Some(path) => adjust_use::restrict(&mut sources, &submitted.files, path),
            None => (0..submitted.files.len()).collect(),
        };
        let shown = |file: usize| &submitted.files[indices[file]].path;
        let undecided = |reason, file: Option<&usize>| StudentWork::Undecided {
            reason,
            choice: file.map(|&file| shown(file).clone()).into(),
        };
        let chosen = select_program(&sources, &problem.spec);
        let files = match &chosen {
            Ok(choice) => &choice.files[..],
            Err(ProgramDetectionError::Candidates(files)) => files,
            Err(ProgramDetectionError::Ambiguous(file)) => std::slice::from_ref(file),
            Err(ProgramDetectionError::Nothing) => &[],
        };
        if let Some(path) = decided {
            let is_meant = |&file: &usize| sources.chosen.is_none() || shown(file) == path;
            if !files.iter().any(is_meant) {
                let reason = format!("`{path}` was chosen, but it is not part of a program");
                return undecided(reason, None);
            }
        }
        // A refused file, such as a broken zip file, may have contained another program that
        // matches the problem equally well. The teacher must then decide.
        let is_named = (files.iter())
            .any(|&file| sources.files[file].problem_match == PathProblemMatch::Named);
        let is_rival = |refused: &&SkippedFile| match refused.named.problems[..] {
            [] => !is_named,
            ref problems => problems.contains(&index),
        };
        if let (Some(refusal), None) = (submitted.refused.iter().find(is_rival), decided) {
            let DownloadWarning {
                subject, reason, ..
            } = &refusal.notice;
            return undecided(format!("`{subject}` was refused: {reason}"), files.first());
        }
        let copies = chosen.as_ref().map_or(&[][..], |choice| &choice.copies);
        for &file in files.iter().chain(copies) {
            self.is_used[indices[file]] = true;
        }
        let quoted = join_list(files.iter().map(|&file| format!("`{}`", shown(file))));
        let reason = match &chosen {
            Ok(choice) => {
                let own: Vec<_> = files
                    .iter()
                    .map(|&at| &submitted.files[indices[at]])
                    .collect();
                let others = choice.passed_over.iter().map(|&file| shown(file).clone());
                return program_work(&own, files.to_vec(), sources, others.collect());
            }
            Err(ProgramDetectionError::Nothing) => return StudentWork::Missing,
            Err(ProgramDetectionError::Ambiguous(_)) => {
                format!("the path of {quoted} names more than one problem")
            }
            Err(ProgramDetectionError::Candidates(_)) => {
                let count = pluralize(files.len(), "candidate");
                format!("{count} for {}: {quoted}", problem.spec.name)
            }
        };
        self.notices
            .push(DownloadWarning::new(shown(files[0]), &reason));
        if files.len() == 1 || decided.is_some() {
            return undecided(reason, files.first());
        }
        let paths = files.iter().map(|&file| shown(file).clone()).collect();
        let choice = UndecidedChoice::Programs { sources, paths };
        StudentWork::Undecided { reason, choice }
    }

    /// Adds notices for the files that were refused, and for those that no problem uses.
    fn report_unused(&mut self, problems: &[Problem]) {
        let submitted = self.submitted;
        let is_code = |file: &&StudentFile| {
            let is_source =
                |problem: &Problem| problem.spec.languages.of_file(&file.name).is_some();
            is_header(&file.name) || is_notebook(&file.name) || problems.iter().any(is_source)
        };
        let (code, data): (Vec<_>, Vec<_>) = self.unused().into_iter().partition(is_code);
        let refused = |n: &DownloadWarning| {
            DownloadWarning::new(&n.subject, format!("refused: {}", n.reason))
        };
        self.add_notices(submitted.refused.iter().map(|file| refused(&file.notice)));
        let unused =
            |file: &StudentFile| DownloadWarning::new(&file.path, why_unused(file, problems));
        self.add_notices(code.into_iter().map(unused));
        let not_source = |file: &StudentFile| DownloadWarning::new(&file.path, "not a source file");
        let data = data.into_iter().map(not_source);
        self.add_notices(submitted.notices.iter().cloned().chain(data));
    }

    /// Adds at most [`MAX_LISTED`] notices. If there are more, the last added notice says how many
    /// were left out.
    fn add_notices(&mut self, mut found: impl Iterator<Item = DownloadWarning>) {
        self.notices.extend(found.by_ref().take(MAX_LISTED));
        if let (more @ 1.., Some(last)) = (found.count(), self.notices.last_mut()) {
            let more = pluralize(more, "more such file");
            last.reason += &format!(" (and {more} of this student)");
        }
    }
}

fn program_work(
    own: &[&StudentFile],
    files: Vec<usize>,
    sources: ProgramSources,
    passed_over: Vec<String>,
) -> StudentWork {
    let (first, helpers) = (own[0], &own[1..]);
    let names = helpers.iter().flat_map(|file| file.name.rsplit('/').next());
    StudentWork::Program {
        sources,
        files,
        entry: first.path.clone(),
        description: match helpers {
            [] => first.path.clone(),
            _ => format!("{} with {}", first.path, join_list(names)),
        },
        late: own.iter().any(|file| file.late),
        passed_over,
    }
}

fn why_unused(file: &StudentFile, problems: &[Problem]) -> String {
    let not_part = |name| format!("not part of a program that is graded for {name}");
    match (&file.named.problems[..], problems) {
        _ if is_header(&file.name) => "no graded program uses it".into(),
        (&[index], _) => not_part(&problems[index].spec.name),
        _ if file.named.is_other_exercise => "its number is not that of any problem".into(),
        ([], [only]) => not_part(&only.spec.name),
        ([], _) => {
            let names = join_list(problems.iter().map(|problem| &problem.spec.name));
            format!("its path names none of the problems ({names}); rename it, or add to `aliases`")
        }
        _ => "its path names more than one problem".into(),
    }
}
