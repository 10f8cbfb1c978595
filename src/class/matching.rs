//! Gives each problem one student's files for it, or the reason why there is no program among them.

use super::handin::{Handin, Notice, StudentFile};
use super::names::{Naming, ProblemNames};
use super::student::Student;
use super::unjudged;
use crate::model::{counted, listed};
use crate::problem::{Claim, LanguageChoice, Problem, Role, Shape, Sources, is_header};
use crate::program::resolve::{Choice, NoChoice, choose};
use std::path::PathBuf;

/// Of each student's files that are not graded, so many are listed by name.
const MOST_LISTED: usize = 10;

#[derive(Debug)]
pub enum Work {
    Missing,
    Program {
        sources: Sources,
        /// Its files in the download.
        shown: String,
        /// Its file in the download, if it has only one.
        only_file: Option<PathBuf>,
        late: bool,
    },
    /// The reason speaks only of this student's own files.
    Undecided {
        reason: String,
    },
}

pub struct Matching {
    /// One for each problem, in order.
    pub work: Vec<Work>,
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
            1 => Shape::Folder,
            _ => Shape::SharedFolder,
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
                Role::Contestant,
                shape,
                files.collect(),
            );
            sources.language = language.clone();
            matcher.work_on(index, problem, sources)
        });
        let mut work: Vec<Work> = work.collect();
        let unused = matcher.unused();
        for (index, (work, problem)) in work.iter_mut().zip(problems).enumerate() {
            if matches!(work, Work::Missing)
                && let Some(reason) = unjudged::reason(student, &unused, index, problem)
            {
                *work = Work::Undecided { reason };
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

    fn work_on(&mut self, index: usize, problem: &Problem, sources: Sources) -> Work {
        let chosen = choose(&sources, &problem.spec);
        let files = match &chosen {
            Ok(choice) => &choice.files[..],
            Err(NoChoice::Candidates(files)) => files,
            Err(NoChoice::Ambiguous(file)) => std::slice::from_ref(file),
            Err(NoChoice::Nothing) => &[],
        };
        // What was refused may have held a program whose claim is as good.
        let is_named = (files.iter()).any(|&file| sources.files[file].claim == Claim::Named);
        let mut refusals = self.handin.refusals.iter();
        if let Some(refusal) = refusals.find(|refusal| match refusal.naming.problems[..] {
            [] => !is_named,
            ref named => named.contains(&index),
        }) {
            let Notice { shown, reason, .. } = &refusal.notice;
            let reason = format!("`{shown}` was refused: {reason}");
            return Work::Undecided { reason };
        }
        for &file in files {
            self.accounted[file] = true;
        }
        let quoted = listed(
            files
                .iter()
                .map(|&at| format!("`{}`", self.handin.files[at].shown)),
        );
        let reason = match &chosen {
            Ok(choice) => return self.program(choice, sources),
            Err(NoChoice::Nothing) => return Work::Missing,
            Err(NoChoice::Ambiguous(_)) => {
                format!("the path of {quoted} names more than one problem")
            }
            Err(NoChoice::Candidates(_)) => {
                let count = counted(files.len(), "candidate");
                format!("{count} for {}: {quoted}", problem.spec.name)
            }
        };
        let first = &self.handin.files[files[0]];
        self.notices.push(Notice::new(&first.shown, &reason));
        Work::Undecided { reason }
    }

    fn program(&mut self, choice: &Choice, sources: Sources) -> Work {
        for &copy in &choice.copies {
            self.accounted[copy] = true;
        }
        let files: Vec<&StudentFile> = choice
            .files
            .iter()
            .map(|&at| &self.handin.files[at])
            .collect();
        let (first, helpers) = (files[0], &files[1..]);
        let names = helpers
            .iter()
            .filter_map(|file| file.name.rsplit('/').next());
        Work::Program {
            sources,
            shown: match helpers {
                [] => first.shown.clone(),
                _ => format!("{} with {}", first.shown, listed(names)),
            },
            only_file: helpers.is_empty().then(|| first.shown.clone().into()),
            late: files.iter().any(|file| file.late),
        }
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
        self.notices.extend(found.by_ref().take(MOST_LISTED));
        if let (more @ 1.., Some(last)) = (found.count(), self.notices.last_mut()) {
            last.reason += &format!(" (and {} of this student)", counted(more, "more such file"));
        }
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
            let names = listed(problems.iter().map(|problem| &problem.spec.name));
            format!("its path names none of the problems ({names}); rename it, or add to `aliases`")
        }
        _ => "its path names more than one problem".into(),
    }
}
