//! A CMS task's subtasks, from `gen/GEN` or from `task.yaml`.

use crate::files::text::read_settings;
use crate::import::yaml::Yaml;
use crate::problem::{Group, ProblemDraft, ProblemError, Result};
use std::path::Path;

/// Its points, and how many cases it takes of those that are left.
type Subtask = (f64, usize);

/// What `gen/GEN` lists.
#[derive(Default)]
pub struct Plan {
    pub cases: usize,
    pub subtasks: Vec<Subtask>,
}

fn is_points(points: &f64) -> bool {
    (0.0..=1e9).contains(points)
}

pub fn read_plan(root: &Path) -> Result<Plan> {
    let (path, mut plan) = (root.join("gen/GEN"), Plan::default());
    if !path.exists() {
        return Ok(plan);
    }
    let text = read_settings(&path).map_err(|error| ProblemError::at(&path, error))?;
    for (number, line) in (1..).zip(text.lines()) {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let wrong = || {
                ProblemError::at(
                    &path,
                    format!("line {number}: `ST:` needs a number of points"),
                )
            };
            let points = points.trim().parse().ok().filter(is_points);
            plan.subtasks.push((points.ok_or_else(wrong)?, 0));
        } else if !arguments.trim().is_empty() || comment.trim().starts_with("COPY:") {
            plan.cases += 1;
            if let Some((_, count)) = plan.subtasks.last_mut() {
                *count += 1;
            }
        }
    }
    Ok(plan)
}

pub fn read(manifest: &Yaml, planned: Vec<Subtask>, problem: &mut ProblemDraft) -> Result<()> {
    let all = Vec::from_iter(0..problem.spec.cases.len());
    let parameters = manifest.entries.get("score_type_parameters");
    let subtasks = match (manifest.text("score_type").as_deref(), parameters) {
        (Some("Sum"), Some(_)) => {
            let each = manifest.number("score_type_parameters")?.unwrap_or(0.0);
            problem.spec.scoring = Some(Group::shared(None, &all, each * all.len() as f64));
            return Ok(());
        }
        (Some("GroupMin"), Some(list)) => serde_json::from_value(list.clone()).ok(),
        (Some(_), Some(_)) => None,
        _ if planned.is_empty() => {
            let total = manifest.number("total_value")?.unwrap_or(100.0);
            problem.spec.scoring = Some(Group::shared(None, &all, total));
            return Ok(());
        }
        _ => Some(planned),
    };
    let Some(subtasks): Option<Vec<Subtask>> = subtasks else {
        let what = "`score_type` is ignored, so cases get verdicts but no score: \
                    only Sum, and GroupMin with counts of cases, are read";
        problem.warnings.push(manifest.error(what).to_string());
        return Ok(());
    };
    let mismatch = || {
        let count = all.len();
        manifest.error(format!(
            "the subtasks must hold each of the {count} cases once"
        ))
    };
    let (mut groups, mut rest) = (Vec::new(), &all[..]);
    for (number, (points, count)) in (1..).zip(subtasks) {
        let cases = rest.split_off(..count).ok_or_else(mismatch)?;
        groups.push(Group::weakest(
            Some(&format!("subtask {number}")),
            cases,
            points,
        ));
    }
    if !rest.is_empty() {
        return Err(mismatch());
    }
    problem.spec.scoring = Some(Group::total(groups, all.len()));
    Ok(())
}
