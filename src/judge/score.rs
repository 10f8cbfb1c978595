//! Adds the results of cases up to the scores of groups and of the whole submission.

use crate::model::{CaseResult, GroupResult, Verdict};
use crate::problem::{Group, Member, Passes, tidy};
use std::collections::{HashMap, HashSet};

pub struct Scored {
    pub score: Option<f64>,
    pub max_score: f64,
    pub groups: Vec<GroupResult>,
}

/// JE if any case is, else the first failure, else SKIP if any case was not run.
pub fn overall_verdict(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let rank = |verdict: &Verdict| match verdict {
        Verdict::JudgeError => 0,
        Verdict::Skipped => 2,
        Verdict::Accepted => 3,
        _ => 1,
    };
    verdicts.min_by_key(rank).unwrap_or(Verdict::Skipped)
}

struct Tally<'a> {
    /// By the index of the case; `None` where it was not selected.
    results: &'a [Option<CaseResult>],
    by_name: HashMap<&'a str, &'a Group>,
    groups: Vec<GroupResult>,
}

fn each_group<'a>(group: &'a Group, visit: &mut impl FnMut(&'a Group)) {
    visit(group);
    for member in &group.members {
        if let Member::Group(inner) = member {
            each_group(inner, visit);
        }
    }
}

impl<'a> Tally<'a> {
    fn verdicts(&self, group: &Group, into: &mut Vec<Verdict>) {
        for member in &group.members {
            match member {
                Member::Case { index, .. } => into.push(
                    self.results[*index]
                        .as_ref()
                        .map_or(Verdict::Skipped, |r| r.verdict),
                ),
                Member::Group(inner) => self.verdicts(inner, into),
            }
        }
    }

    /// The first group needed, directly or through others, that did not pass, with its verdicts.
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

    /// The group's score, and whether it passed.
    fn evaluate(&mut self, group: &'a Group) -> (f64, bool) {
        let position = self.groups.len();
        let mut parts = Vec::new();
        let mut has_stopped = false;
        for member in &group.members {
            let (part, counts) = match member {
                Member::Group(inner) => (self.evaluate(inner), inner.counts),
                &Member::Case {
                    index,
                    worth,
                    consolation,
                } => {
                    let result = self.results[index].as_ref();
                    let passed = result.is_some_and(|result| result.verdict == Verdict::Accepted);
                    let awarded =
                        result.and_then(|r| r.points.or(r.credit.map(|credit| credit * worth)));
                    (
                        (
                            awarded.unwrap_or(if passed { worth } else { consolation }),
                            passed,
                        ),
                        true,
                    )
                }
            };
            if counts && !has_stopped {
                parts.push(part);
                has_stopped = group.stops_at_failure && !part.1;
            }
        }
        let passed = match group.passes {
            Passes::All | Passes::AllButScoresAnyway => parts.iter().all(|part| part.1),
            Passes::Any => parts.iter().any(|part| part.1),
            Passes::Always => true,
        };
        let unmet = self.unmet_need(group);
        let scores: Vec<f64> = parts.iter().map(|part| part.0).collect();
        let is_scored = unmet.is_none() && (passed || group.passes == Passes::AllButScoresAnyway);
        let score = if is_scored {
            tidy(group.aggregate.of(&scores))
        } else {
            0.0
        };
        if let Some(name) = &group.name {
            let mut verdicts = Vec::new();
            self.verdicts(group, &mut verdicts);
            let mut deciding = verdicts
                .iter()
                .chain(unmet.iter().flat_map(|(_, verdicts)| verdicts));
            let result = GroupResult {
                name: name.clone(),
                score: deciding.all(|&verdict| is_known(verdict)).then_some(score),
                verdict: overall_verdict(verdicts.into_iter()),
                max_score: tidy(group.most()).max(score),
                hidden: group.hidden,
                message: unmet
                    .as_ref()
                    .map(|(name, _)| format!("needs {name}"))
                    .unwrap_or_default(),
            };
            self.groups.insert(position, result);
        }
        (score, passed && unmet.is_none())
    }
}

fn is_known(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::JudgeError | Verdict::Skipped)
}

pub fn score(scoring: Option<&Group>, results: &[Option<CaseResult>]) -> Scored {
    let Some(root) = scoring else {
        return Scored {
            score: None,
            max_score: 0.0,
            groups: Vec::new(),
        };
    };
    let mut by_name = HashMap::new();
    each_group(root, &mut |group| {
        by_name.extend(group.name.as_deref().map(|name| (name, group)));
    });
    let mut tally = Tally {
        results,
        by_name,
        groups: Vec::new(),
    };
    let (score, _) = tally.evaluate(root);
    let is_complete = results
        .iter()
        .all(|result| result.as_ref().is_some_and(|r| is_known(r.verdict)));
    Scored {
        score: is_complete.then_some(score),
        // A checker may award points without bound.
        max_score: tidy(root.most()).max(score),
        groups: tally.groups,
    }
}
