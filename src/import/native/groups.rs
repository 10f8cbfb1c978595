//! Turns the `[[group]]` tables into a tree of scores.

use super::cases::is_matched;
use super::manifest::{GroupTable, Scoring};
use crate::model::{Visibility, join_list};
use crate::problem::{CasePatterns, Document, Group, ProblemDraft, Result};

fn check_needs(tables: &[GroupTable], document: &Document) -> Result<()> {
    let names: Vec<&String> = tables.iter().map(|table| table.name.get_ref()).collect();
    for (index, table) in tables.iter().enumerate() {
        if names[index].is_empty() || names[..index].contains(&names[index]) {
            return Err(document.error(table.name.span(), "each group needs a name of its own"));
        }
        if let Some(need) = table
            .needs
            .iter()
            .find(|need| !names.contains(&need.get_ref()))
        {
            let what = format!(
                "there is no group `{need}`; the groups are {}",
                join_list(&names)
            );
            return Err(document.error(need.span(), what));
        }
    }
    let mut waiting: Vec<&GroupTable> = tables.iter().collect();
    while let Some(first) = waiting.first() {
        let is_blocked = |table: &GroupTable| waiting.iter().any(|w| table.needs.contains(&w.name));
        let blocked: Vec<&GroupTable> = waiting.iter().copied().filter(|t| is_blocked(t)).collect();
        if blocked.len() == waiting.len() {
            return Err(document.error(
                first.name.span(),
                "`needs` leads round in a circle from here",
            ));
        }
        waiting = blocked;
    }
    Ok(())
}

pub fn assemble(
    tables: &[GroupTable],
    document: &Document,
    problem: &mut ProblemDraft,
) -> Result<Group> {
    const MAX_GROUPS: usize = 256;
    if let Some(extra) = tables.get(MAX_GROUPS) {
        return Err(document.error(
            extra.name.span(),
            format!("a problem has at most {MAX_GROUPS} groups"),
        ));
    }
    check_needs(tables, document)?;
    let mut grouped = vec![false; problem.spec.cases.len()];
    let mut groups = Vec::new();
    for table in tables {
        let name = table.name.get_ref();
        let patterns = match document.check(&table.cases, |patterns| CasePatterns::new(patterns))? {
            Some(patterns) => patterns,
            None => CasePatterns::new(std::slice::from_ref(name))
                .map_err(|e| document.error(table.name.span(), e))?,
        };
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
            let span = table
                .cases
                .as_ref()
                .map_or(table.name.span(), |cases| cases.span());
            let cases = join_list(problem.spec.cases.iter().map(|case| &case.name));
            return Err(document.error(
                span,
                format!("the group `{name}` matches no case; there are {cases}"),
            ));
        }
        let points = document.check(&table.points, |&points| {
            match (0.0..=1e9).contains(&points) {
                true => Ok(points),
                false => Err("points lie between 0 and 1e9".into()),
            }
        })?;
        let build = match table.scoring {
            Scoring::All => Group::all_or_nothing,
            Scoring::Each => Group::shared,
            Scoring::Min => Group::weakest,
        };
        groups.push(Group {
            needs: table
                .needs
                .iter()
                .map(|need| need.get_ref().clone())
                .collect(),
            hidden,
            ..build(Some(name), &members, points.unwrap_or(0.0))
        });
    }
    let loose = problem
        .spec
        .cases
        .iter()
        .zip(grouped)
        .filter(|(_, grouped)| !grouped);
    let loose: Vec<&String> = loose.map(|(case, _)| &case.name).collect();
    if !loose.is_empty() && groups.iter().any(|group| group.most() > 0.0) {
        let what = format!("in no group, and so worth no points: {}", join_list(loose));
        problem.warnings.push(what);
    }
    Ok(Group::total(groups, problem.spec.cases.len()))
}
