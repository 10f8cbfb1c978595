//! How cases add up to a score: a tree of groups, which every format's scoring is put into.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// Absent for a group that is only a step in the sum, and is not reported.
    pub name: Option<String>,
    pub members: Vec<GroupMember>,
    pub aggregate: Aggregate,
    /// The most that it can score, where that does not follow from its members.
    pub ceiling: Option<f64>,
    /// Groups that must pass for this one to score.
    pub needs: Vec<String>,
    pub hidden: bool,
    /// Whether it adds to its parent; samples often do not.
    pub counts: bool,
    /// Members after the first that fails are left out.
    pub stops_at_failure: bool,
    /// How many of its members must pass for it to pass.
    pub passes: PassRule,
    /// Without this it scores nothing unless it passes.
    pub scores_when_failed: bool,
    /// Its score if it passes, in place of what its members add up to.
    pub worth_when_passed: Option<f64>,
    pub verdict: VerdictRule,
    /// The arguments for the problem's grader, where that gives its verdict and score.
    pub grader: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum GroupMember {
    Case {
        index: usize,
        worth: f64,
        /// What it scores when it fails.
        consolation: f64,
    },
    Group(Group),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aggregate {
    Sum,
    Min,
    Max,
    Average,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PassRule {
    All,
    Any,
    Always,
}

/// Which failure a group reports as its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VerdictRule {
    /// That of its first failing case, whether or not the case counts.
    FirstCase,
    /// None if it passes; else the first among the members that count.
    FirstMember,
    /// None if it passes; else the gravest among the members that count.
    WorstMember,
}

impl Group {
    pub fn new(name: Option<&str>, aggregate: Aggregate, members: Vec<GroupMember>) -> Self {
        Self {
            name: name.map(str::to_owned),
            members,
            aggregate,
            ceiling: None,
            needs: Vec::new(),
            hidden: false,
            counts: true,
            stops_at_failure: false,
            passes: PassRule::All,
            scores_when_failed: true,
            worth_when_passed: None,
            verdict: VerdictRule::FirstCase,
            grader: None,
        }
    }

    fn of_cases(name: Option<&str>, aggregate: Aggregate, cases: &[usize], worth: f64) -> Self {
        let members = cases.iter().map(|&index| GroupMember::case(index, worth));
        Self::new(name, aggregate, members.collect())
    }

    /// Each case earns an equal share of `points`.
    pub fn shared(name: Option<&str>, cases: &[usize], points: f64) -> Self {
        Self::of_cases(name, Aggregate::Sum, cases, points / cases.len() as f64)
    }

    /// The case with the least credit decides the share of `points`.
    pub fn weakest(name: Option<&str>, cases: &[usize], points: f64) -> Self {
        Self::of_cases(name, Aggregate::Min, cases, points)
    }

    pub fn all_or_nothing(name: Option<&str>, cases: &[usize], points: f64) -> Self {
        Self {
            scores_when_failed: false,
            ..Self::weakest(name, cases, points)
        }
    }

    /// The score of a problem that says nothing about it.
    pub fn evenly(case_count: usize) -> Self {
        Self::shared(None, &Vec::from_iter(0..case_count), 100.0)
    }

    /// The total of `groups`. If none is worth anything, they only label the cases.
    pub fn total(mut groups: Vec<Group>, case_count: usize) -> Self {
        if groups.iter().all(|group| group.most() == 0.0) {
            groups.push(Self::evenly(case_count));
        }
        Self::new(
            None,
            Aggregate::Sum,
            groups.into_iter().map(GroupMember::Group).collect(),
        )
    }

    /// The score when every case earns its worth.
    pub fn most(&self) -> f64 {
        let members = self.members.iter().filter_map(|member| match member {
            GroupMember::Case { worth, .. } => Some(*worth),
            GroupMember::Group(group) => group.counts.then(|| group.most()),
        });
        self.worth_when_passed
            .or(self.ceiling)
            .unwrap_or_else(|| self.aggregate.of(&members.collect::<Vec<_>>()))
    }
}

impl GroupMember {
    pub fn case(index: usize, worth: f64) -> Self {
        Self::Case {
            index,
            worth,
            consolation: 0.0,
        }
    }
}

impl Aggregate {
    pub fn of(self, scores: &[f64]) -> f64 {
        let all = scores.iter().copied();
        let result = match self {
            Self::Sum => all.reduce(|a, b| a + b),
            Self::Min => all.reduce(f64::min),
            Self::Max => all.reduce(f64::max),
            Self::Average => all
                .reduce(|a, b| a + b)
                .map(|sum| sum / scores.len() as f64),
        };
        result.unwrap_or(0.0)
    }
}

/// Sums of thirds and the like should still print as whole numbers.
pub fn tidy(score: f64) -> f64 {
    (score * 1e6).round() / 1e6
}
