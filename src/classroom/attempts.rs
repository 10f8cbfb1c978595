//! Chooses among a student's attempts, in a download that has all of them.

use super::class_reader::DownloadReader;
use super::names::ProblemNames;
use super::submitted_files::DownloadWarning;
use super::submitter::SubmittedEntry;
use std::cmp::Reverse;
use std::collections::HashSet;

/// Removes the entries that a later attempt replaces. An earlier entry stays if it names a problem
/// that no later one names, since a student may submit the problems one at a time. If the time of
/// any entry is unknown, all of them stay.
pub fn keep_last(
    reader: &DownloadReader,
    names: &ProblemNames,
    entries: &mut Vec<SubmittedEntry>,
    notices: &mut Vec<DownloadWarning>,
) {
    if entries.len() < 2 || entries.iter().any(|owned| owned.time.is_none()) {
        return;
    }
    entries.sort_by_key(|owned| Reverse(owned.time));
    let (last, mut covered) = (entries[0].time, HashSet::new());
    entries.retain(|owned| {
        let folder = owned.entry.opened(reader);
        let children = folder.and_then(|folder| folder.children(reader));
        let mut problems = owned.named.problems.clone();
        for child in children.unwrap_or_default() {
            problems.extend(names.problems(child.title()));
        }
        let is_needed = reader.problems.len() > 1 && problems.iter().any(|p| !covered.contains(p));
        covered.extend(problems);
        let is_kept = owned.time == last || is_needed;
        if !is_kept {
            let reason = "not graded, since there is a later attempt";
            notices.push(DownloadWarning::new(&owned.entry.path, reason));
        }
        is_kept
    });
}
