//! Converts the `[[group]]` tables to the scoring tree.

use super::cases::is_matched;
use super::manifest::{GroupScoring, TomlGroup};
use crate::import::values::check_points;
use crate::model::{Visibility, join_list};
use crate::problem::{
    Case, CasePatterns, Group, GroupMember, ProblemDraft, Result, ScoreAggregation,
};
use crate::user_config::TomlDocument;

const MAX_GROUPS: usize = 256;

/// Checks that the names are unique, and that `needs` names existing groups and has no cycle.
fn check_needs(tables: &[TomlGroup], document: &TomlDocument) -> Result<()> {
    let names: Vec<&String> = tables.iter().map(|table| table.name.get_ref()).collect();
    for (index, table) in tables.iter().enumerate() {
        if names[index].is_empty() || names[..index].contains(&names[index]) {
            return Err(document.error(table.name.span(), "each group needs a name of its own"));
        }
        if let Some(need) = table.needs.iter().find(|n| !names.contains(&n.get_ref())) {
            let names = join_list(&names);
            let what = format!("there is no group `{need}`; the groups are {names}");
            return Err(document.error(need.span(), what));
        }
    }
    let mut waiting: Vec<&TomlGroup> = tables.iter().collect();
    while let Some(first) = waiting.first() {
        let is_blocked = |table: &TomlGroup| waiting.iter().any(|w| table.needs.contains(&w.name));
        let blocked: Vec<&TomlGroup> = waiting.iter().copied().filter(|t| is_blocked(t)).collect();
        if blocked.len() == waiting.len() {
            return Err(document.error(first.name.span(), "`needs` goes in a circle from here"));
        }
        waiting = blocked;
    }
    Ok(())
}

/// Returns a group in which each of the cases at `indexes` earns its own points. A case that
/// `is_scored` in another group earns nothing here, so that it counts once.
fn sum_of_case_points(
    name: Option<&str>,
    indexes: &[usize],
    cases: &[Case],
    is_scored: &mut [bool],
) -> Group {
    let member = |&index: &usize| {
        let points = cases[index]
            .points
            .filter(|_| !std::mem::replace(&mut is_scored[index], true));
        GroupMember::case(index, points.unwrap_or(0.0))
    };
    Group::new(
        name,
        ScoreAggregation::Sum,
        indexes.iter().map(member).collect(),
    )
}

/// Returns the scoring tree, and hides the cases of hidden groups.
pub fn read(
    tables: &[TomlGroup],
    document: &TomlDocument,
    problem: &mut ProblemDraft,
) -> Result<Group> {
    if let Some(extra) = tables.get(MAX_GROUPS) {
        let what = format!("a problem has at most {MAX_GROUPS} groups");
        return Err(document.error(extra.name.span(), what));
    }
    check_needs(tables, document)?;
    let mut grouped = vec![false; problem.spec.cases.len()];
    // Whether each case already earns points through a group.
    let mut is_scored = grouped.clone();
    let mut groups = Vec::new();
    for table in tables {
        let name = table.name.get_ref();
        let (span, patterns) = match &table.cases {
            Some(patterns) => (patterns.span(), &patterns.get_ref()[..]),
            None => (table.name.span(), std::slice::from_ref(name)),
        };
        let blame = |what| document.error(span.clone(), what);
        let patterns = CasePatterns::new(patterns).map_err(blame)?;
        let hidden = table.hidden || table.visibility == Visibility::Hidden;
        let mut members = Vec::new();
        for (index, case) in problem.spec.cases.iter_mut().enumerate() {
            if is_matched(case, &patterns, &problem.root) {
                members.push(index);
                grouped[index] = true;
                case.hidden |= hidden;
                case.visibility = case.visibility.max(table.visibility);
            }
        }
        if members.is_empty() {
            let cases = join_list(problem.spec.cases.iter().map(|case| &case.name));
            let what = format!("the group `{name}` matches no case; there are {cases}");
            return Err(blame(what));
        }
        let points = document.check(&table.points, check_points)?;
        let has_points = |&index: &usize| problem.spec.cases[index].points.is_some();
        if let (Some(own), Some(index)) = (&table.points, members.iter().copied().find(has_points))
        {
            let case = &problem.spec.cases[index].name;
            let what = format!(
                "the group `{name}` has points, and so has its case `{case}`; give points to the group or to its cases"
            );
            return Err(document.error(own.span(), what));
        }
        for &index in members
            .iter()
            .filter(|_| points.is_some_and(|points| points > 0.0))
        {
            is_scored[index] = true;
        }
        let build = match table.scoring {
            GroupScoring::All => Group::all_or_nothing,
            GroupScoring::Each => Group::sum_of_cases,
            GroupScoring::Min => Group::min_of_cases,
        };
        let group = match members.iter().any(has_points) {
            true => sum_of_case_points(Some(name), &members, &problem.spec.cases, &mut is_scored),
            false => build(Some(name), &members, points.unwrap_or(0.0)),
        };
        let needs = table.needs.iter().map(ToString::to_string).collect();
        groups.push(Group {
            needs,
            hidden,
            ..group
        });
    }
    if problem.spec.cases.iter().any(|case| case.points.is_some()) {
        let all = Vec::from_iter(0..problem.spec.cases.len());
        groups.push(sum_of_case_points(
            None,
            &all,
            &problem.spec.cases,
            &mut is_scored,
        ));
        let cases = problem.spec.cases.iter().zip(is_scored);
        let unscored = Vec::from_iter(
            cases
                .filter(|(_, is_scored)| !is_scored)
                .map(|(case, _)| case.name.clone()),
        );
        problem.warn_of_names("other cases have points, so these are worth 0:", unscored);
        let members = groups.into_iter().map(GroupMember::Group).collect();
        return Ok(Group::new(None, ScoreAggregation::Sum, members));
    }
    let cases = problem.spec.cases.iter().zip(grouped);
    let ungrouped = cases.filter_map(|(case, grouped)| (!grouped).then_some(&case.name));
    let ungrouped: Vec<&String> = ungrouped.collect();
    if !ungrouped.is_empty() && groups.iter().any(|group| group.max_score() > 0.0) {
        let names = join_list(ungrouped);
        problem.warn(format!("in no group, and so worth no points: {names}"));
    }
    Ok(Group::total(groups, problem.spec.cases.len()))
}
