//! The short list of what the teacher must look at before the marks are final.

use crate::class::{Notice, Student};
use crate::model::{Attention, Blame, SubmissionResult, Verdict, clip, listed};
use crate::problem::Problem;
use std::collections::BTreeMap;

/// With fewer programs, all failing one case is no sign that the case is wrong.
const FEWEST_FOR_SUSPICION: usize = 2;

pub fn of_download(notices: &[Notice]) -> impl Iterator<Item = Attention> {
    let urgent = notices.iter().filter(|notice| notice.is_urgent);
    urgent.map(|notice| Attention::new(notice.to_string()))
}

pub fn of_student(student: &Student) -> Option<Attention> {
    Some(Attention {
        submission: Some(student.label.clone()),
        ..Attention::new(student.doubt.clone()?)
    })
}

/// An item for each unclear submission, and one for each other cause of JE, whomever it struck.
pub fn of_results(results: &[SubmissionResult]) -> Vec<Attention> {
    let mut items = Vec::new();
    let mut struck: BTreeMap<(&str, String), Vec<&str>> = BTreeMap::new();
    for result in results.iter().filter(|r| r.verdict == Verdict::JudgeError) {
        if result.fault == Some(Blame::Submission) {
            items.push(Attention {
                submission: Some(result.submission.clone()),
                problem: Some(result.problem.clone()),
                ..Attention::new(result.message.clone())
            });
            continue;
        }
        let case = result
            .cases
            .iter()
            .find(|c| c.verdict == Verdict::JudgeError);
        let message = case.map_or(&result.message, |case| &case.message);
        let cause = clip(message.lines().next().unwrap_or_default(), 200);
        struck
            .entry((&result.problem, cause))
            .or_default()
            .push(&result.submission);
    }
    items.extend(struck.into_iter().map(|((problem, cause), students)| {
        let (submission, whom) = match students[..] {
            [only] => (Some(only.into()), String::new()),
            _ => (None, format!(" for {}", listed(students))),
        };
        Attention {
            submission,
            problem: Some(problem.into()),
            ..Attention::new(format!("no score{whom}: {cause}"))
        }
    }));
    items
}

/// An item if the problem has cases that no program passed.
pub fn of_cases(problem: &Problem, results: &[SubmissionResult]) -> Option<Attention> {
    let name = &problem.spec.name;
    let judged = results
        .iter()
        .filter(|r| r.problem == *name && !r.cases.is_empty());
    let judged: Vec<_> = judged.collect();
    let is_failed_by_all = |at: usize| {
        let mut verdicts = judged.iter().map(|result| result.cases[at].verdict);
        verdicts.all(|verdict| verdict.is_failure() && verdict != Verdict::JudgeError)
    };
    let cases = judged
        .get(FEWEST_FOR_SUSPICION - 1)?
        .cases
        .iter()
        .enumerate();
    let failed = cases.filter(|&(at, _)| is_failed_by_all(at));
    let failed: Vec<&String> = failed.map(|(_, case)| &case.name).collect();
    (!failed.is_empty()).then(|| {
        let failed = listed(failed);
        let message = format!("everybody fails {failed}; the expected output may be wrong");
        Attention {
            problem: Some(name.clone()),
            ..Attention::new(message)
        }
    })
}
