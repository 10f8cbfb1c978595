//! `grade`: every student's program on every problem.

use super::batch::{self, Entry, Policy};
use super::candidate::Candidate;
use super::{Context, Error, Result};
use crate::class::{Assignment, Class, Intake, Work};
use crate::judge::Judge;
use crate::model::{SubmissionResult, Verdict};
use crate::problem::{Problem, Source};
use crate::program::Role;
use std::path::Path;

/// With fewer programs, all failing one case is no sign that the case is wrong.
const FEWEST_FOR_SUSPICION: usize = 2;

pub fn read_class(
    context: Context,
    problems: &[Problem],
    submissions: &Path,
    roster: Option<&Path>,
) -> Result<Class> {
    let assignment = |problem: &Problem| Assignment {
        name: problem.name.clone(),
        aliases: problem.aliases.clone(),
    };
    let rows = problems
        .iter()
        .flat_map(|problem| problem.languages.values());
    let intake = Intake {
        problems: &problems.iter().map(assignment).collect::<Vec<_>>(),
        extensions: &rows
            .flat_map(|row| row.extensions())
            .map(str::to_lowercase)
            .collect::<Vec<_>>(),
        encoding: context.builder.options.encoding,
        roster,
        scratch: &context.builder.sandbox.folder()?,
    };
    intake
        .read(submissions)
        .map_err(|error| Error::Usage(error.to_string()))
}

/// `language` is for the sources whose extension it has, as PyPy is for `.py`.
pub fn grade(
    context: Context,
    problems: &[Problem],
    class: &Class,
    language: Option<&str>,
) -> Result<Vec<SubmissionResult>> {
    context.require_sandbox()?;
    let judges = problems
        .iter()
        .map(|problem| Judge::new(context.builder, problem));
    let judges = judges.collect::<Result<Vec<_>, _>>()?;
    let pairs = || {
        class.students.iter().flat_map(|student| {
            student
                .work
                .iter()
                .zip(&judges)
                .map(move |(w, j)| (student, w, j))
        })
    };
    let entries = context.stage("reading", pairs().collect(), |(student, work, judge)| {
        let Work::Program { path, .. } = work else {
            return None;
        };
        let stage =
            |source: &Source| Candidate::stage(context, source, judge.problem, Role::Contestant);
        let source = Source {
            language: language
                .filter(|name| has_extension_of(name, path, judge.problem))
                .map(str::to_owned),
            ..Source::at(path)
        };
        Some(Entry {
            label: student.label.clone(),
            judge,
            candidate: stage(&source),
        })
    });
    let entries: Vec<Entry> = entries.into_iter().flatten().collect();
    let mut judged = batch::judge_all(context, &entries, Policy::Remember).into_iter();
    let results = pairs().filter_map(|(student, work, judge)| {
        let unjudged = |verdict, message| {
            batch::without_cases(&student.label, judge.problem, verdict, message)
        };
        let result = match work {
            Work::Missing => unjudged(Verdict::Missing, String::new()),
            Work::Undecided { reason } => unjudged(Verdict::JudgeError, reason.clone()),
            Work::Program { late, .. } => SubmissionResult {
                late: *late,
                ..judged.next()?
            },
        };
        Some(SubmissionResult {
            student_id: student.id.clone(),
            ..result
        })
    });
    Ok(results.collect())
}

fn has_extension_of(language: &str, program: &Path, problem: &Problem) -> bool {
    let files = if program.is_dir() {
        crate::files::files_under(program).unwrap_or_default()
    } else {
        vec![program.into()]
    };
    let mut own = problem
        .languages
        .get(language)
        .into_iter()
        .flat_map(|row| row.extensions());
    own.any(|own| {
        files.iter().any(|file| {
            file.extension()
                .is_some_and(|e| e.eq_ignore_ascii_case(own))
        })
    })
}

/// A warning for each problem with cases that no program passed.
pub fn suspicious_cases(problems: &[Problem], results: &[SubmissionResult]) -> Vec<String> {
    let warning = |problem: &Problem| {
        let judged: Vec<_> = results
            .iter()
            .filter(|r| r.problem == problem.name && !r.cases.is_empty())
            .collect();
        let is_failed_by_all = |at: usize| {
            judged.iter().all(|r| {
                r.cases[at].verdict.is_failure() && r.cases[at].verdict != Verdict::JudgeError
            })
        };
        let cases = judged
            .get(FEWEST_FOR_SUSPICION - 1)?
            .cases
            .iter()
            .enumerate();
        let names: Vec<&String> = cases
            .filter(|&(at, _)| is_failed_by_all(at))
            .map(|(_, case)| &case.name)
            .collect();
        (!names.is_empty()).then(|| {
            let names = crate::model::listed(names);
            format!(
                "{}: everybody fails {names}; the expected output may be wrong",
                problem.name
            )
        })
    };
    problems.iter().filter_map(warning).collect()
}
