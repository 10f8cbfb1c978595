//! Reads a CMS task's subtasks, from `gen/GEN` or from `task.yaml`.

use crate::import::values::is_points;
use crate::import::walk;
use crate::import::yaml::Yaml;
use crate::problem::{Group, ProblemDraft, ProblemError, Result};
use std::path::Path;

/// A subtask's points and its number of cases. The cases are assigned to the subtasks in order.
type Subtask = (f64, usize);

/// The number of cases and the subtasks that the `gen/GEN` file of a CMS task lists.
#[derive(Default)]
pub struct CmsGenFile {
    pub cases: usize,
    pub subtasks: Vec<Subtask>,
}

/// Reads `gen/GEN`. If the file is missing, the result has no cases and no subtasks.
pub fn read_gen_file(root: &Path) -> Result<CmsGenFile> {
    let (path, mut file) = (root.join("gen/GEN"), CmsGenFile::default());
    if !path.exists() {
        return Ok(file);
    }
    for (number, line) in (1..).zip(walk::read_text(&path)?.lines()) {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let Some(points) = points.trim().parse().ok().filter(is_points) else {
                let what = format!("line {number}: `ST:` needs a number of points");
                return Err(ProblemError::at(&path, what));
            };
            file.subtasks.push((points, 0));
        } else if !arguments.trim().is_empty() || comment.trim().starts_with("COPY:") {
            file.cases += 1;
            if let Some((_, count)) = file.subtasks.last_mut() {
                *count += 1;
            }
        }
    }
    Ok(file)
}

/// Returns whether `task.yaml` replaces `gen/GEN`. As in CMS, that takes all three of these keys.
pub fn is_set_by_manifest(manifest: &Yaml) -> bool {
    let keys = ["score_type", "score_type_parameters", "n_input"];
    keys.iter().all(|key| manifest.has(key))
}

/// Sets the problem's scoring. `listed` holds the subtasks from `gen/GEN`.
pub fn read(manifest: &Yaml, listed: Vec<Subtask>, problem: &mut ProblemDraft) -> Result<()> {
    problem.tools.has_points = true;
    let all = Vec::from_iter(0..problem.spec.cases.len());
    let parameters = manifest.entries.get("score_type_parameters");
    let is_set = is_set_by_manifest(manifest);
    if !is_set && (parameters.is_some() || manifest.has("score_type")) {
        let what = "`score_type` is ignored, as in CMS, unless `score_type`, \
                    `score_type_parameters` and `n_input` are all given";
        problem.warn(manifest.error(what));
    }
    let parameters = parameters.filter(|_| is_set);
    let subtasks = match (manifest.text("score_type").as_deref(), parameters) {
        (Some("Sum"), Some(_)) => {
            let each = manifest.number("score_type_parameters")?.unwrap_or(0.0);
            problem.spec.scoring = Some(Group::sum_of_cases(None, &all, each * all.len() as f64));
            return Ok(());
        }
        (Some("GroupMin"), Some(list)) => serde_json::from_value(list.clone()).ok(),
        (Some(_), Some(_)) => None,
        _ if listed.is_empty() => {
            let total = manifest.number("total_value")?.unwrap_or(100.0);
            problem.spec.scoring = Some(Group::sum_of_cases(None, &all, total));
            return Ok(());
        }
        _ => Some(listed),
    };
    let Some(subtasks): Option<Vec<Subtask>> = subtasks else {
        let what = "`score_type` is ignored, so cases get verdicts but no score: \
                    only Sum, and GroupMin with counts of cases, are read";
        problem.warn(manifest.error(what));
        return Ok(());
    };
    let count = all.len();
    let mismatch = format!("the subtasks must hold each of the {count} cases once");
    let mismatch = || manifest.error(&mismatch);
    let (mut groups, mut rest) = (Vec::new(), &all[..]);
    for (number, (points, count)) in (1..).zip(subtasks) {
        let cases = rest.split_off(..count).ok_or_else(mismatch)?;
        let name = format!("subtask {number}");
        groups.push(Group::min_of_cases(Some(&name), cases, points));
    }
    if !rest.is_empty() {
        return Err(mismatch());
    }
    problem.spec.scoring = Some(Group::total(groups, all.len()));
    Ok(())
}
