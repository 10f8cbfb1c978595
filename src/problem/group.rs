//! The tree of groups that combines the results of cases into a score. The scoring of every package
//! format is converted to this tree.

use serde::{Deserialize, Serialize};

/// A node of the scoring tree, such as a subtask.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// The group's name. A group without a name is used to calculate the score, but is not shown in
    /// reports.
    pub name: Option<String>,
    pub members: Vec<GroupMember>,
    pub aggregate: ScoreAggregation,
    /// The maximum score, if it cannot be calculated from the members.
    pub declared_max: Option<f64>,
    /// The names of the groups that must pass before this group can earn points.
    pub needs: Vec<String>,
    pub hidden: bool,
    /// Whether the group's score counts toward its parent's score. This is often false for the
    /// group of samples.
    pub counts: bool,
    /// Whether the remaining members are ignored after one member fails.
    pub stops_at_failure: bool,
    /// How many of the members must pass for the group to pass.
    pub passes: PassRule,
    /// If false, a group that fails scores zero.
    pub scores_when_failed: bool,
    /// A fixed score that the group gets if it passes, instead of the combined score of its
    /// members.
    pub pass_score: Option<f64>,
    pub verdict: VerdictRule,
    /// The arguments for the problem's grader, if the grader decides the verdict and the score.
    pub grader: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum GroupMember {
    Case {
        index: usize,
        points: f64,
        /// The score of the case when it fails.
        fail_score: f64,
    },
    Group(Group),
}

/// How a group combines the scores of its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScoreAggregation {
    Sum,
    Min,
    Max,
    Average,
}

/// How many of a group's members must pass for the group to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PassRule {
    All,
    Any,
    Always,
}

/// Which member's failure becomes the verdict of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VerdictRule {
    /// The first failed case, even if that case does not count toward the score.
    FirstCase,
    /// The first failed member that counts toward the score. If the group passes, no failure is
    /// reported.
    FirstMember,
    /// The most severe failure among the members that count toward the score. If the group passes,
    /// no failure is reported.
    WorstMember,
}

impl Group {
    pub fn new(name: Option<&str>, aggregate: ScoreAggregation, members: Vec<GroupMember>) -> Self {
        Self {
            name: name.map(str::to_owned),
            members,
            aggregate,
            declared_max: None,
            needs: Vec::new(),
            hidden: false,
            counts: true,
            stops_at_failure: false,
            passes: PassRule::All,
            scores_when_failed: true,
            pass_score: None,
            verdict: VerdictRule::FirstCase,
            grader: None,
        }
    }

    fn of_cases(
        name: Option<&str>,
        aggregate: ScoreAggregation,
        cases: &[usize],
        worth: f64,
    ) -> Self {
        let members = cases.iter().map(|&index| GroupMember::case(index, worth));
        Self::new(name, aggregate, members.collect())
    }

    /// Creates a group in which each case earns an equal share of `points`.
    pub fn sum_of_cases(name: Option<&str>, cases: &[usize], points: f64) -> Self {
        Self::of_cases(
            name,
            ScoreAggregation::Sum,
            cases,
            points / cases.len() as f64,
        )
    }

    /// Creates a group that is worth `points`, and whose score is the score of its worst case.
    pub fn min_of_cases(name: Option<&str>, cases: &[usize], points: f64) -> Self {
        Self::of_cases(name, ScoreAggregation::Min, cases, points)
    }

    pub fn all_or_nothing(name: Option<&str>, cases: &[usize], points: f64) -> Self {
        Self {
            scores_when_failed: false,
            ..Self::min_of_cases(name, cases, points)
        }
    }

    /// Returns the default scoring: 100 points, divided equally among all cases.
    pub fn evenly(case_count: usize) -> Self {
        Self::sum_of_cases(None, &Vec::from_iter(0..case_count), 100.0)
    }

    /// Returns a group that adds up `groups`. If none of `groups` has any points, they only label
    /// the cases, and the default scoring applies.
    pub fn total(mut groups: Vec<Group>, case_count: usize) -> Self {
        if groups.iter().all(|group| group.max_score() == 0.0) {
            groups.push(Self::evenly(case_count));
        }
        let members = groups.into_iter().map(GroupMember::Group);
        Self::new(None, ScoreAggregation::Sum, members.collect())
    }

    /// Returns the score when every case earns all of its points.
    pub fn max_score(&self) -> f64 {
        let members = self.members.iter().filter_map(|member| match member {
            GroupMember::Case { points: worth, .. } => Some(*worth),
            GroupMember::Group(group) => group.counts.then(|| group.max_score()),
        });
        self.pass_score
            .or(self.declared_max)
            .unwrap_or_else(|| self.aggregate.of(&members.collect::<Vec<_>>()))
    }
}

impl GroupMember {
    pub fn case(index: usize, worth: f64) -> Self {
        Self::Case {
            index,
            points: worth,
            fail_score: 0.0,
        }
    }
}

impl ScoreAggregation {
    /// Combines the scores. The result for no scores is zero.
    pub fn of(self, scores: &[f64]) -> f64 {
        let (all, count) = (scores.iter().copied(), scores.len() as f64);
        let result = match self {
            Self::Sum => all.reduce(|a, b| a + b),
            Self::Min => all.reduce(f64::min),
            Self::Max => all.reduce(f64::max),
            Self::Average => all.reduce(|a, b| a + b).map(|sum| sum / count),
        };
        result.unwrap_or(0.0)
    }
}

/// Rounds a score to six decimals, so that a sum of thirds prints as a whole number.
pub fn round_score(score: f64) -> f64 {
    (score * 1e6).round() / 1e6
}
