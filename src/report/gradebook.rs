//! Arranges results in a table with a row for each student and a column for each problem. Also
//! finds the failed cases and judge errors that several students share.

use super::figures::Score;
use crate::model::{CaseResult, SubmissionResult, Verdict};
use std::{cmp::Reverse, collections::HashMap, hash::Hash};

pub struct Gradebook<'a> {
    pub problems: Vec<GradebookProblem<'a>>,
    pub students: Vec<GradebookStudent<'a>>,
}

pub struct GradebookProblem<'a> {
    pub name: &'a str,
    pub max_score: f64,
    /// The name of every case that any result has.
    pub cases: Vec<&'a str>,
    pub results: Vec<&'a SubmissionResult>,
}

pub struct GradebookStudent<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    pub total: Score,
    pub results: Vec<&'a SubmissionResult>,
}

pub struct OftenFailedCase<'a> {
    pub problem: &'a str,
    pub name: &'a str,
    pub failed: usize,
    pub judged: usize,
}

/// One reason for JE, with all the students whom it affects.
pub struct JudgeErrorGroup<'a> {
    /// The problem, and the case if there is one.
    pub place: String,
    pub reason: &'a str,
    pub students: Vec<&'a str>,
}

/// Groups the values by key. The keys are in the order of their first appearance.
fn grouped<K: Copy + Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut positions = HashMap::new();
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        let position = *positions.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(value);
    }
    groups
}

impl<'a> Gradebook<'a> {
    pub fn new(results: &'a [SubmissionResult]) -> Self {
        let problems = grouped(results.iter().map(|r| (r.problem.as_str(), r)));
        let students = grouped(results.iter().map(|r| (r.submission.as_str(), r)));
        Self {
            problems: problems.into_iter().map(GradebookProblem::new).collect(),
            students: students.into_iter().map(GradebookStudent::new).collect(),
        }
    }

    pub fn has_ids(&self) -> bool {
        self.students.iter().any(|student| student.id.is_some())
    }

    pub fn max_total(&self) -> f64 {
        self.problems.iter().map(|problem| problem.max_score).sum()
    }

    /// Returns the students' totals that are known, the lowest first.
    pub fn totals(&self) -> Vec<f64> {
        let known = self.students.iter().filter_map(|s| s.total.points);
        let mut totals: Vec<f64> = known.collect();
        totals.sort_by(f64::total_cmp);
        totals
    }

    pub fn mean(&self) -> Option<Score> {
        let totals = self.totals();
        let mean = totals.iter().sum::<f64>() / totals.len() as f64;
        (!totals.is_empty()).then(|| Score::new(Some(mean), self.max_total()))
    }

    pub fn full_marks(&self) -> usize {
        self.students.iter().filter(|s| s.total.is_full()).count()
    }

    pub fn unscored(&self) -> usize {
        self.students.len() - self.totals().len()
    }

    /// Returns the cases that somebody failed, with the most failures first. JE and SKIP are not
    /// counted.
    pub fn hard_cases(&self) -> Vec<OftenFailedCase<'a>> {
        let outcomes = self.results().flat_map(|result| {
            let cases = result.cases.iter();
            cases
                .filter(|case| case.verdict.is_conclusive())
                .map(|case| ((&*result.problem, &*case.name), case.verdict))
        });
        let mut cases: Vec<_> = grouped(outcomes)
            .into_iter()
            .map(|((problem, name), verdicts)| OftenFailedCase {
                problem,
                name,
                failed: verdicts.iter().filter(|v| v.is_failure()).count(),
                judged: verdicts.len(),
            })
            .filter(|case| case.failed > 0)
            .collect();
        cases.sort_by_key(|case| Reverse(case.failed));
        cases
    }

    pub fn judge_errors(&self) -> Vec<JudgeErrorGroup<'a>> {
        let mut affected = Vec::new();
        for result in self.results().filter(|r| r.is_unresolved_error()) {
            let (problem, student) = (&*result.problem, &*result.submission);
            if !result.message.is_empty() || result.count(Verdict::JudgeError) == 0 {
                affected.push(((problem, None, &*result.message), student));
            }
            for case in &result.cases {
                if case.verdict == Verdict::JudgeError {
                    affected.push(((problem, Some(&*case.name), &*case.message), student));
                }
            }
        }
        grouped(affected.into_iter())
            .into_iter()
            .map(|((problem, case, reason), students)| JudgeErrorGroup {
                place: case.map_or(problem.to_owned(), |case| format!("{problem}, case {case}")),
                reason,
                students,
            })
            .collect()
    }

    fn results(&self) -> impl Iterator<Item = &'a SubmissionResult> {
        self.problems.iter().flat_map(|p| p.results.iter().copied())
    }
}

impl<'a> GradebookProblem<'a> {
    fn new((name, results): (&'a str, Vec<&'a SubmissionResult>)) -> Self {
        let cases = results.iter().flat_map(|result| &result.cases);
        let cases = grouped(cases.map(|case| (case.name.as_str(), ())));
        Self {
            name,
            max_score: results.iter().map(|r| r.max_score).fold(0.0, f64::max),
            cases: cases.into_iter().map(|(name, _)| name).collect(),
            results,
        }
    }

    /// Returns the cases of `result`, in the order of [`Self::cases`].
    pub fn row(&self, result: &'a SubmissionResult) -> Vec<Option<&'a CaseResult>> {
        let by_name: HashMap<_, _> = result.cases.iter().map(|c| (&*c.name, c)).collect();
        let found = self.cases.iter().map(|name| by_name.get(name).copied());
        found.collect()
    }
}

impl<'a> GradebookStudent<'a> {
    fn new((name, results): (&'a str, Vec<&'a SubmissionResult>)) -> Self {
        Self {
            name,
            id: results.iter().find_map(|r| r.student_id.as_deref()),
            total: Score::total(results.iter().map(|result| Score::of(result))),
            results,
        }
    }

    pub fn on(&self, problem: &GradebookProblem) -> Option<&'a SubmissionResult> {
        let mut results = self.results.iter().copied();
        results.find(|result| result.problem == problem.name)
    }

    pub fn is_late(&self) -> bool {
        self.results.iter().any(|result| result.late)
    }
}
