//! Converts the `[[group]]` tables to the scoring tree.

use super::cases::is_matched;
use super::manifest::{GroupScoring, TomlGroup};
use crate::import::values::check_points;
use crate::model::{Visibility, join_list};
use crate::problem::{
    Case, CasePatterns, Group, GroupMember, ProblemDraft, Result, ScoreAggregation, ValidatorArgs,
};
use crate::user_config::TomlDocument;
use std::ops::Range;
use std::sync::Arc;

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

/// Returns the patterns that select a group's cases, and where the manifest gives them.
fn patterns_of(table: &TomlGroup, document: &TomlDocument) -> Result<(Range<usize>, CasePatterns)> {
    let (span, patterns) = match &table.cases {
        Some(patterns) => (patterns.span(), &patterns.get_ref()[..]),
        None => (
            table.name.span(),
            std::slice::from_ref(table.name.get_ref()),
        ),
    };
    let patterns =
        CasePatterns::new(patterns).map_err(|what| document.error(span.clone(), what))?;
    Ok((span, patterns))
}

pub fn validator_args(table: &TomlGroup) -> Arc<ValidatorArgs> {
    let words = table.validator_args.iter().map(ToString::to_string);
    Arc::new(ValidatorArgs::ForAll(words.collect()))
}

/// Gives each group's `validator_args` to its cases, including those that are not generated yet.
pub fn read_validator_args(
    tables: &[TomlGroup],
    document: &TomlDocument,
    problem: &mut ProblemDraft,
) -> Result<()> {
    for table in tables.iter().filter(|t| !t.validator_args.is_empty()) {
        let ((_, patterns), args) = (patterns_of(table, document)?, validator_args(table));
        let listed = problem.tools.to_generate.iter_mut();
        let cases = (problem.spec.cases.iter_mut()).chain(listed.map(|entry| &mut entry.case));
        for case in cases.filter(|case| is_matched(case, &patterns, &problem.root)) {
            if case.validator_args.is_empty() {
                case.validator_args.push(Arc::new(ValidatorArgs::NONE));
            }
            case.validator_args.push(args.clone());
        }
    }
    Ok(())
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
        let (span, patterns) = patterns_of(table, document)?;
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
            let mut listed = problem.tools.to_generate.iter();
            let what = match listed.any(|entry| is_matched(&entry.case, &patterns, &problem.root)) {
                true => format!("the group `{name}` has no case until `minejudge gen` writes them"),
                false => format!("the group `{name}` matches no case; there are {cases}"),
            };
            return Err(document.error(span, what));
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
    let cases_have_points = problem.spec.cases.iter().any(|case| case.points.is_some());
    problem.tools.has_points = cases_have_points || groups.iter().any(|g| g.max_score() > 0.0);
    if cases_have_points {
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
    if !ungrouped.is_empty() && problem.tools.has_points {
        let names = join_list(ungrouped);
        problem.warn(format!("in no group, and so worth no points: {names}"));
    }
    Ok(Group::total(groups, problem.spec.cases.len()))
}
