//! Groups the programs for which `--find-fix` has found the same edit.

use crate::model::{MistakeGroup, SubmissionResult};
use std::collections::HashMap;

/// Returns one group for each fix. Programs without a fix are in no group.
pub fn group_by_fix(results: &[&SubmissionResult]) -> Vec<MistakeGroup> {
    let (mut groups, mut indexes) = (Vec::new(), HashMap::new());
    for (result, fix) in results
        .iter()
        .filter_map(|result| Some((result, result.fix()?)))
    {
        let index = *indexes.entry(&fix.summary).or_insert(groups.len());
        if index == groups.len() {
            let case = result.failed_cases().min_by_key(|case| case.case_bytes());
            groups.push(MistakeGroup {
                problem: result.problem.clone(),
                summary: format!("Passes every case after one edit: {}.", fix.summary),
                students: Vec::new(),
                example: result.submission.clone(),
                verdict: case.map_or(result.verdict, |case| case.verdict),
                cause: None,
                case: case.map(|case| case.name.clone()),
                like: None,
                is_starter_code: false,
                fix: Some(fix.clone()),
            });
        }
        groups[index].students.push(result.submission.clone());
    }
    groups
}
