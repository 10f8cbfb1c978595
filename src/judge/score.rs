//! Adds up the results of cases to the scores of groups and of the whole submission.

use crate::model::{CaseResult, CheckerScore, Fault, GroupResult, Verdict};
use crate::problem::{Group, GroupMember, PassRule, VerdictRule, round_score};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TotalScore {
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: f64,
    pub groups: Vec<GroupResult>,
    /// Set if the problem's grader failed.
    pub fault: Option<Fault>,
}

/// The verdict and score that a case or a group contributes to its parent group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VerdictAndScore {
    pub verdict: Verdict,
    pub score: f64,
}

impl VerdictAndScore {
    fn passes(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// A callback that runs the problem's grader. It takes the grader's arguments, and the verdict and
/// score of each member of a group.
pub type RunGrader<'a> =
    &'a dyn Fn(&[String], &[VerdictAndScore]) -> Result<VerdictAndScore, Fault>;

/// The verdicts from worst to best, as Kattis's `worst_error` orders them.
const WORST_FIRST: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
    Verdict::PresentationError,
];

fn combine(group: &Group, parts: &[VerdictAndScore]) -> VerdictAndScore {
    let passes = match group.passes {
        PassRule::All => parts.iter().all(VerdictAndScore::passes),
        PassRule::Any => parts.iter().any(VerdictAndScore::passes),
        PassRule::Always => true,
    };
    let mut failures = parts.iter().filter(|p| !p.passes()).map(|p| p.verdict);
    let failure = match group.verdict {
        _ if passes => None,
        VerdictRule::WorstMember => {
            failures.min_by_key(|verdict| WORST_FIRST.iter().position(|v| v == verdict))
        }
        VerdictRule::FirstCase | VerdictRule::FirstMember => failures.next(),
    };
    let scores: Vec<f64> = parts.iter().map(|part| part.score).collect();
    VerdictAndScore {
        verdict: failure.unwrap_or(Verdict::Accepted),
        score: group.aggregate.of(&scores),
    }
}

/// Returns JE if any case is JE, or else the first failure, or else SKIP if any case was not run.
pub(super) fn overall_verdict(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let rank = |verdict: &Verdict| match verdict {
        Verdict::JudgeError => 0,
        Verdict::Skipped => 2,
        Verdict::Accepted => 3,
        _ => 1,
    };
    verdicts.min_by_key(rank).unwrap_or(Verdict::Skipped)
}

struct Scorer<'a> {
    /// Indexed like the problem's cases, with `None` for a case that was not selected.
    results: &'a [Option<CaseResult>],
    by_name: HashMap<&'a str, &'a Group>,
    run_grader: RunGrader<'a>,
    groups: Vec<GroupResult>,
    fault: Option<Fault>,
}

fn each_group<'a>(group: &'a Group, visit: &mut impl FnMut(&'a Group)) {
    visit(group);
    for member in &group.members {
        if let GroupMember::Group(inner) = member {
            each_group(inner, visit);
        }
    }
}

impl<'a> Scorer<'a> {
    fn verdicts(&self, group: &Group, into: &mut Vec<Verdict>) {
        for member in &group.members {
            match member {
                GroupMember::Case { index, .. } => into.push(
                    self.results[*index]
                        .as_ref()
                        .map_or(Verdict::Skipped, |r| r.verdict),
                ),
                GroupMember::Group(inner) => self.verdicts(inner, into),
            }
        }
    }

    /// Finds the first failed group that `group` depends on, directly or through other groups.
    /// Returns that group's name and verdicts.
    fn unmet_need(&self, group: &'a Group) -> Option<(&'a str, Vec<Verdict>)> {
        let mut pending: Vec<&String> = group.needs.iter().rev().collect();
        let mut seen = HashSet::new();
        while let Some(name) = pending.pop() {
            let Some(needed) = self
                .by_name
                .get(name.as_str())
                .filter(|_| seen.insert(name))
            else {
                continue;
            };
            let mut verdicts = Vec::new();
            self.verdicts(needed, &mut verdicts);
            if verdicts.iter().any(|&verdict| verdict != Verdict::Accepted) {
                return Some((name, verdicts));
            }
            pending.extend(&needed.needs);
        }
        None
    }

    fn grade_of_case(&self, index: usize, worth: f64, fail_score: f64) -> VerdictAndScore {
        let result = self.results[index].as_ref();
        let verdict = result.map_or(Verdict::Skipped, |result| result.verdict);
        let score = match result.and_then(|result| result.award) {
            Some(CheckerScore::Points(points)) => points,
            Some(CheckerScore::Credit(share)) => share * worth,
            None if verdict == Verdict::Accepted => worth,
            None => fail_score,
        };
        VerdictAndScore { verdict, score }
    }

    /// Returns the verdict and score of each case or subgroup that counts toward the group's score.
    fn parts(&mut self, group: &'a Group) -> Vec<VerdictAndScore> {
        let mut parts = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let (part, counts) = match member {
                GroupMember::Group(inner) => (self.evaluate(inner), inner.counts),
                &GroupMember::Case {
                    index,
                    points: worth,
                    fail_score,
                } => (self.grade_of_case(index, worth, fail_score), true),
            };
            if counts && !has_stopped {
                parts.push(part);
                has_stopped = group.stops_at_failure && !part.passes();
            }
        }
        parts
    }

    /// Scores a group, and records its result. The score is meaningless if the verdict is JE or
    /// SKIP.
    fn evaluate(&mut self, group: &'a Group) -> VerdictAndScore {
        let position = self.groups.len();
        let parts = self.parts(group);
        let mut verdicts = Vec::new();
        self.verdicts(group, &mut verdicts);
        let of_cases = overall_verdict(verdicts.iter().copied());
        let has_cases_known = verdicts.iter().all(|&verdict| verdict.is_conclusive());
        let unknown = |verdict| VerdictAndScore {
            verdict,
            score: 0.0,
        };
        let ungraded = parts.iter().find(|part| !part.verdict.is_conclusive());
        let mut grade = match (&group.grader, ungraded) {
            _ if !has_cases_known => unknown(of_cases),
            (_, Some(part)) => unknown(part.verdict),
            (None, None) => combine(group, &parts),
            (Some(arguments), None) => (self.run_grader)(arguments, &parts)
                .unwrap_or_else(|fault| unknown(self.fault.get_or_insert(fault).verdict())),
        };
        let unmet = self.unmet_need(group);
        let is_scored = unmet.is_none() && (grade.passes() || group.scores_when_failed);
        grade.score = match is_scored {
            true => round_score(group.pass_score.unwrap_or(grade.score)),
            false => 0.0,
        };
        if let Some(name) = &group.name {
            let mut needed = unmet.iter().flat_map(|(_, verdicts)| verdicts);
            let has_score = has_cases_known
                && grade.verdict.is_conclusive()
                && needed.all(|&verdict| verdict.is_conclusive());
            let result = GroupResult {
                name: name.clone(),
                score: has_score.then_some(grade.score),
                verdict: reported(group, grade, of_cases),
                max_score: round_score(group.max_score()).max(grade.score),
                hidden: group.hidden,
                message: unmet
                    .as_ref()
                    .map(|(name, _)| format!("needs {name}"))
                    .unwrap_or_default(),
            };
            self.groups.insert(position, result);
        }
        grade
    }
}

fn reported(group: &Group, grade: VerdictAndScore, of_cases: Verdict) -> Verdict {
    match group.verdict {
        VerdictRule::FirstCase => of_cases,
        VerdictRule::FirstMember | VerdictRule::WorstMember => grade.verdict,
    }
}

/// Returns the verdict and the score that some of the cases earn by themselves. Each case whose result
/// is `None` counts as failed, so that nothing can be learnt about it from the score.
pub fn score_of_part<'a>(
    scoring: Option<&Group>,
    results: impl Iterator<Item = Option<&'a CaseResult>>,
) -> (Verdict, Option<f64>) {
    let results = Vec::from_iter(results);
    let failed = CaseResult::not_run("", Verdict::WrongAnswer, "");
    let filled = Vec::from_iter(
        results
            .iter()
            .map(|result| Some(result.unwrap_or(&failed).clone())),
    );
    let verdict = overall_verdict(results.iter().flatten().map(|case| case.verdict));
    (
        verdict,
        score(scoring, &filled, &|_, _| Err(Fault::Cancelled)).score,
    )
}

pub fn score(
    scoring: Option<&Group>,
    results: &[Option<CaseResult>],
    run_grader: RunGrader,
) -> TotalScore {
    let of_cases = overall_verdict(results.iter().flatten().map(|case| case.verdict));
    let Some(root) = scoring else {
        return TotalScore {
            verdict: of_cases,
            score: None,
            max_score: 0.0,
            groups: Vec::new(),
            fault: None,
        };
    };
    let mut by_name = HashMap::new();
    each_group(root, &mut |group| {
        by_name.extend(group.name.as_deref().map(|name| (name, group)));
    });
    let mut tally = Scorer {
        results,
        by_name,
        run_grader,
        groups: Vec::new(),
        fault: None,
    };
    let grade = tally.evaluate(root);
    let is_complete = results
        .iter()
        .all(|result| result.as_ref().is_some_and(|r| r.verdict.is_conclusive()));
    TotalScore {
        verdict: match &tally.fault {
            Some(fault) => fault.verdict(),
            None if is_complete => reported(root, grade, of_cases),
            None => of_cases,
        },
        score: (is_complete && tally.fault.is_none()).then_some(grade.score),
        // A checker may award more points than the problem's stated maximum.
        max_score: round_score(root.max_score()).max(grade.score),
        groups: tally.groups,
        fault: tally.fault,
    }
}
