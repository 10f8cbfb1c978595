//! Converts a problem's tree of groups into a list of subtasks whose scores add up, which is the
//! only shape that both formats can express.

use crate::problem::{Group, GroupMember, PassRule, ScoreAggregation, round_score};

/// The name of a subtask whose cases are in no named group.
pub const UNGROUPED: &str = "other";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubtaskScoring {
    AllOrNothing,
    /// Each case earns an equal share of the points.
    EachCase,
    /// The case with the least credit decides.
    WorstCase,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    /// The name of the group that this subtask is, or is a part of.
    pub group: String,
    pub cases: Vec<usize>,
    pub points: f64,
    pub scoring: SubtaskScoring,
    /// The groups that must pass, including those that they need in turn.
    pub needs: Vec<String>,
}

fn subgroups(group: &Group) -> impl Iterator<Item = &Group> {
    group.members.iter().filter_map(|member| match member {
        GroupMember::Group(inner) => Some(inner),
        GroupMember::Case { .. } => None,
    })
}

pub fn cases_of(group: &Group) -> Vec<usize> {
    let of_member = |member: &GroupMember| match member {
        GroupMember::Case { index, .. } => vec![*index],
        GroupMember::Group(inner) => cases_of(inner),
    };
    group.members.iter().flat_map(of_member).collect()
}

/// Returns `group` and all groups under it, each before its own subgroups.
pub fn all_groups(group: &Group) -> Vec<&Group> {
    [group]
        .into_iter()
        .chain(subgroups(group).flat_map(all_groups))
        .collect()
}

pub fn group_named<'a>(root: &'a Group, name: &str) -> Option<&'a Group> {
    all_groups(root)
        .into_iter()
        .find(|group| group.name.as_deref() == Some(name))
}

/// Returns the names in `needs`, and the names of all groups that those need in turn.
fn with_indirect_needs(root: &Group, mut pending: Vec<String>) -> Vec<String> {
    let mut needs = Vec::new();
    while let Some(name) = pending.pop() {
        if let Some(group) = group_named(root, &name).filter(|_| !needs.contains(&name)) {
            pending.extend(group.needs.iter().cloned());
            needs.push(name);
        }
    }
    needs.sort_by(|a, b| alphanumeric_sort::compare_str(a, b));
    needs
}

/// Returns whether a single failed case makes the group fail.
fn needs_every_case(group: &Group) -> bool {
    group.passes == PassRule::All
        && subgroups(group)
            .filter(|inner| inner.counts)
            .all(needs_every_case)
}

fn scoring_cases(group: &Group) -> Vec<usize> {
    let of_member = |member: &GroupMember| match member {
        GroupMember::Group(inner) if !inner.counts => Vec::new(),
        GroupMember::Group(inner) => scoring_cases(inner),
        GroupMember::Case { index, .. } => vec![*index],
    };
    group.members.iter().flat_map(of_member).collect()
}

/// Adds the subtasks of `group` to `into`. `outer` gives the name and the needs that it inherits.
fn flatten(group: &Group, outer: &Subtask, into: &mut Vec<Subtask>) -> Result<(), String> {
    let mut own = Subtask {
        group: group.name.clone().unwrap_or_else(|| outer.group.clone()),
        cases: scoring_cases(group),
        points: if group.counts { group.max_score() } else { 0.0 },
        scoring: SubtaskScoring::AllOrNothing,
        needs: [&outer.needs[..], &group.needs].concat(),
    };
    let place = group
        .name
        .as_ref()
        .map_or("the problem".into(), |name| format!("the group `{name}`"));
    let refuse = |what: &str| Err(format!("{place} {what}"));
    let case_points = group.members.iter().filter_map(|member| match *member {
        GroupMember::Case {
            index,
            points,
            fail_score,
        } => Some((index, points, fail_score)),
        GroupMember::Group(_) => None,
    });
    let case_points = Vec::from_iter(case_points);
    let has_even_cases = case_points.len() == group.members.len()
        && case_points
            .iter()
            .all(|&(_, points, _)| points == own.points);
    if group.grader.is_some() {
        return refuse("is scored by a grader program");
    } else if case_points
        .iter()
        .any(|&(.., fail_score)| fail_score != 0.0)
    {
        return refuse("gives points for a failed case");
    } else if own.points == 0.0 || !group.scores_when_failed && needs_every_case(group) {
        into.push(own);
        return Ok(());
    } else if has_even_cases && group.aggregate == ScoreAggregation::Min {
        own.scoring = SubtaskScoring::WorstCase;
        into.push(own);
        return Ok(());
    } else if group.aggregate != ScoreAggregation::Sum {
        return refuse("does not add up the scores of its parts");
    } else if group.stops_at_failure && !case_points.is_empty() && group.members.len() > 1 {
        return refuse("stops adding points at its first failed case");
    }
    for inner in subgroups(group) {
        flatten(inner, &own, into)?;
        if group.stops_at_failure && inner.counts && needs_every_case(inner) {
            own.needs.extend(inner.name.clone());
        }
    }
    // Within one subtask, all cases are worth the same.
    let mut by_points = case_points;
    by_points.sort_by(|a, b| a.1.total_cmp(&b.1));
    for same in by_points.chunk_by(|a, b| a.1 == b.1) {
        into.push(Subtask {
            cases: same.iter().map(|&(index, ..)| index).collect(),
            points: round_score(same[0].1 * same.len() as f64),
            scoring: SubtaskScoring::EachCase,
            ..own.clone()
        });
    }
    Ok(())
}

/// Returns the subtasks of a scoring tree, in which each comes after the groups that it needs.
/// `has_partial_credit` says whether a case can earn a part of its points.
pub fn of(root: &Group, has_partial_credit: bool) -> Result<Vec<Subtask>, String> {
    let top = Subtask {
        group: UNGROUPED.into(),
        cases: Vec::new(),
        points: 0.0,
        scoring: SubtaskScoring::AllOrNothing,
        needs: Vec::new(),
    };
    let mut pending = Vec::new();
    flatten(root, &top, &mut pending)?;
    for subtask in &mut pending {
        subtask.needs = with_indirect_needs(root, std::mem::take(&mut subtask.needs));
        let is_one_result =
            subtask.scoring == SubtaskScoring::WorstCase || subtask.cases.len() == 1;
        if subtask.points == 0.0 || is_one_result && !has_partial_credit {
            subtask.scoring = SubtaskScoring::AllOrNothing;
        }
        if subtask.points == 0.0 {
            subtask.needs.clear();
        }
    }
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let is_ready = |it: &Subtask| pending.iter().all(|other| !it.needs.contains(&other.group));
        ordered.push(pending.remove(pending.iter().position(is_ready).unwrap_or(0)));
    }
    Ok(ordered)
}

#[cfg(test)]
mod tests {
    use super::{SubtaskScoring::*, *};

    fn summary(
        groups: Vec<Group>,
        has_partial_credit: bool,
    ) -> Vec<(Vec<usize>, f64, SubtaskScoring, String)> {
        let subtasks = of(&Group::total(groups, 4), has_partial_credit)
            .unwrap()
            .into_iter();
        subtasks
            .map(|it| (it.cases, it.points, it.scoring, it.needs.join(" ")))
            .collect()
    }

    #[test]
    fn a_subtask_follows_the_groups_that_it_needs() {
        let needing = |name, need: &str, case| Group {
            needs: vec![need.into()],
            ..Group::min_of_cases(Some(name), &[case], 10.0)
        };
        let first = Group::sum_of_cases(Some("a"), &[0, 1], 5.0);
        assert_eq!(
            summary(
                vec![needing("c", "b", 3), needing("b", "a", 2), first],
                false
            ),
            [
                (vec![0, 1], 5.0, EachCase, "".into()),
                (vec![2], 10.0, AllOrNothing, "a".into()),
                (vec![3], 10.0, AllOrNothing, "a b".into()),
            ]
        );
    }

    #[test]
    fn cases_with_different_points_are_parted() {
        let members = [2.0, 0.0, 2.0, 7.0].into_iter().enumerate();
        let members = members.map(|(index, points)| GroupMember::case(index, points));
        let mut group = Group::new(Some("a"), ScoreAggregation::Sum, members.collect());
        assert_eq!(
            summary(vec![group.clone()], true),
            [
                (vec![1], 0.0, AllOrNothing, "".into()),
                (vec![0, 2], 4.0, EachCase, "".into()),
                (vec![3], 7.0, EachCase, "".into()),
            ]
        );
        group.aggregate = ScoreAggregation::Max;
        assert!(of(&group, true).unwrap_err().contains("the group `a`"));
    }
}
