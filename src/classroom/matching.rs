//! Gives each problem one student's files for it, or the reason why there is no program among them.

use super::handin::{Handin, Notice, StudentFile};
use super::names::{Naming, ProblemNames};
use super::student::Student;
use super::{unjudged, used};
use crate::language::is_header;
use crate::model::{join_list, pluralize};
use crate::problem::{LanguageChoice, Problem, ProblemMatch, ProgramRole, SourceLayout, Sources};
use crate::program::resolve::{NoChoice, choose};

/// Of each student's files that are not graded, so many are listed by name.
const MAX_LISTED: usize = 10;

#[derive(Debug)]
pub enum StudentWork {
    Missing,
    Program {
        sources: Sources,
        /// Which of the sources make it up; the one that starts it comes first.
        files: Vec<usize>,
        /// The first of them in the download.
        entry: String,
        /// Its files in the download.
        shown: String,
        late: bool,
    },
    /// The reason speaks only of this student's own files.
    Undecided {
        reason: String,
        /// A file that the teacher could choose.
        candidate: Option<String>,
    },
}

pub struct Matching {
    /// One for each problem, in order.
    pub work: Vec<StudentWork>,
    pub notices: Vec<Notice>,
}

/// Reads the names in a folder as they would be read among a student's files.
pub fn claim_by_names(sources: &mut Sources, problem: &Problem) {
    let names = ProblemNames::of(std::slice::from_ref(problem));
    for file in &mut sources.files {
        file.claim = Naming::default().along(&file.name, &names).claim_on(0);
    }
}

impl Matching {
    pub fn new(student: &Student, problems: &[Problem], language: &LanguageChoice) -> Self {
        let handin = &student.handin;
        let shape = match problems.len() {
            1 => SourceLayout::Folder,
            _ => SourceLayout::SharedFolder,
        };
        let mut matcher = Matcher {
            handin,
            accounted: vec![false; handin.files.len()],
            notices: Vec::new(),
        };
        let work = problems.iter().enumerate().map(|(index, problem)| {
            let files = handin.files.iter();
            let files = files.map(|file| file.with_claim(file.naming.claim_on(index)));
            let mut sources = Sources::new(
                student.label.clone(),
                ProgramRole::Contestant,
                shape,
                files.collect(),
            );
            sources.language = language.clone();
            let chosen = student
                .adjustments
                .get(&index)
                .and_then(|a| a.file.as_deref());
            matcher.work_on(index, problem, sources, chosen)
        });
        let mut work: Vec<StudentWork> = work.collect();
        let unused = matcher.unused();
        for (index, (work, problem)) in work.iter_mut().zip(problems).enumerate() {
            if matches!(work, StudentWork::Missing)
                && let Some((reason, candidate)) =
                    unjudged::reason(student, &unused, index, problem)
            {
                *work = StudentWork::Undecided { reason, candidate };
            }
        }
        matcher.list_the_rest(problems);
        let notices = matcher.notices;
        Self { work, notices }
    }
}

struct Matcher<'a> {
    handin: &'a Handin,
    /// By the index of the file: whether some problem's result speaks of it.
    accounted: Vec<bool>,
    notices: Vec<Notice>,
}

impl<'a> Matcher<'a> {
    fn unused(&self) -> Vec<&'a StudentFile> {
        let files = self.handin.files.iter().zip(&self.accounted);
        files
            .filter_map(|(file, &accounted)| (!accounted).then_some(file))
            .collect()
    }

    /// `decided` is the file or folder that the teacher chose.
    fn work_on(
        &mut self,
        index: usize,
        problem: &Problem,
        mut sources: Sources,
        decided: Option<&str>,
    ) -> StudentWork {
        let handin = self.handin;
        // For each of the sources, its index among the student's files.
        let places: Vec<usize> = match decided {
            Some(path) => used::narrow(&mut sources, &handin.files, path),
            None => (0..handin.files.len()).collect(),
        };
        let shown = |file: usize| &handin.files[places[file]].shown;
        let undecided = |reason, file: Option<&usize>| StudentWork::Undecided {
            reason,
            candidate: file.map(|&file| shown(file).clone()),
        };
        let chosen = choose(&sources, &problem.spec);
        let files = match &chosen {
            Ok(choice) => &choice.files[..],
            Err(NoChoice::Candidates(files)) => files,
            Err(NoChoice::Ambiguous(file)) => std::slice::from_ref(file),
            Err(NoChoice::Nothing) => &[],
        };
        if let Some(path) = decided {
            let is_meant = |&file: &usize| sources.entry.is_none() || shown(file) == path;
            if !files.iter().any(is_meant) {
                return undecided(
                    format!("`{path}` was chosen, but it is no source of a program"),
                    None,
                );
            }
        }
        // What was refused may have held a program whose claim is as good.
        let is_named = (files.iter()).any(|&file| sources.files[file].claim == ProblemMatch::Named);
        let refusal = handin
            .refusals
            .iter()
            .find(|refusal| match refusal.naming.problems[..] {
                [] => !is_named,
                ref named => named.contains(&index),
            });
        if let (Some(refusal), None) = (refusal, decided) {
            let Notice { shown, reason, .. } = &refusal.notice;
            return undecided(format!("`{shown}` was refused: {reason}"), files.first());
        }
        let copies = chosen.as_ref().map_or(&[][..], |choice| &choice.copies);
        for &file in files.iter().chain(copies) {
            self.accounted[places[file]] = true;
        }
        let quoted = join_list(files.iter().map(|&file| format!("`{}`", shown(file))));
        let reason = match &chosen {
            Ok(_) => {
                let own: Vec<_> = files.iter().map(|&at| &handin.files[places[at]]).collect();
                return program(&own, files.to_vec(), sources);
            }
            Err(NoChoice::Nothing) => return StudentWork::Missing,
            Err(NoChoice::Ambiguous(_)) => {
                format!("the path of {quoted} names more than one problem")
            }
            Err(NoChoice::Candidates(_)) => {
                let count = pluralize(files.len(), "candidate");
                format!("{count} for {}: {quoted}", problem.spec.name)
            }
        };
        self.notices.push(Notice::new(shown(files[0]), &reason));
        undecided(reason, files.first())
    }

    fn list_the_rest(&mut self, problems: &[Problem]) {
        let handin = self.handin;
        let is_code = |file: &&StudentFile| {
            let is_source =
                |problem: &Problem| problem.spec.languages.of_file(&file.name).is_some();
            is_header(&file.name) || problems.iter().any(is_source)
        };
        let (code, data): (Vec<_>, Vec<_>) = self.unused().into_iter().partition(is_code);
        let refused = handin.refusals.iter().map(|refusal| &refusal.notice);
        self.list_some(refused.map(|n| Notice::new(&n.shown, format!("refused: {}", n.reason))));
        self.list_some(
            code.iter()
                .map(|file| Notice::new(&file.shown, why_unused(file, problems))),
        );
        let data = data
            .iter()
            .map(|file| Notice::new(&file.shown, "not a source file"));
        self.list_some(handin.notices.iter().cloned().chain(data));
    }

    fn list_some(&mut self, mut found: impl Iterator<Item = Notice>) {
        self.notices.extend(found.by_ref().take(MAX_LISTED));
        if let (more @ 1.., Some(last)) = (found.count(), self.notices.last_mut()) {
            last.reason += &format!(
                " (and {} of this student)",
                pluralize(more, "more such file")
            );
        }
    }
}

fn program(own: &[&StudentFile], files: Vec<usize>, sources: Sources) -> StudentWork {
    let (first, helpers) = (own[0], &own[1..]);
    let names = helpers
        .iter()
        .filter_map(|file| file.name.rsplit('/').next());
    StudentWork::Program {
        sources,
        files,
        entry: first.shown.clone(),
        shown: match helpers {
            [] => first.shown.clone(),
            _ => format!("{} with {}", first.shown, join_list(names)),
        },
        late: own.iter().any(|file| file.late),
    }
}

fn why_unused(file: &StudentFile, problems: &[Problem]) -> String {
    let not_part = |problem: &Problem| {
        format!(
            "not part of a program that is graded for {}",
            problem.spec.name
        )
    };
    match (&file.naming.problems[..], problems) {
        _ if is_header(&file.name) => "no graded program uses it".into(),
        (&[index], _) => not_part(&problems[index]),
        ([], [only]) => not_part(only),
        ([], _) => {
            let names = join_list(problems.iter().map(|problem| &problem.spec.name));
            format!("its path names none of the problems ({names}); rename it, or add to `aliases`")
        }
        _ => "its path names more than one problem".into(),
    }
}
