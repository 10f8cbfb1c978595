//! Writes the students' pages into a folder, and removes the outdated pages of an earlier run.
//!
//! Each page ends with a checksum of its name and content. A page that somebody has edited or
//! renamed no longer matches its checksum, and so it is never replaced or removed.

use super::console::{Console, WARNING};
use super::publish::write_file;
use crate::files::{Digest, atomic};
use crate::model::{Audience, Report, join_list, pluralize};
use crate::report::{self, Verbosity};
use crate::session::{Error, Result};
use std::collections::HashSet;
use std::fs;
use std::path::Path;

pub fn write(folder: &Path, report: &Report, audience: Audience, console: &Console) -> Result<()> {
    atomic::remove_stale_temp_files(folder);
    let mut current = HashSet::new();
    for (name, page) in report::feedback_pages(report, audience) {
        // No student's own page has two dots in its name.
        let beside = name.replace(".html", ".new.html");
        let free = [&name, &beside]
            .into_iter()
            .find(|name| may_write(folder, name));
        if let Some(free) = free {
            write_file(&folder.join(free), |out| {
                write!(out, "{page}{}", checksum_comment(free, &page))
            })?;
            current.insert(free.clone());
        }
        if free != Some(&name) {
            let outcome = match free {
                Some(_) => format!("the new page is {beside}"),
                None => format!("so is {beside}, and the new page was not written"),
            };
            console.warn([format!(
                "{} is kept, since it was edited or is not minejudge's; {outcome}",
                folder.join(&name).display()
            )]);
            current.extend([name, beside]);
        }
    }
    let (mut removed, mut kept) = (Vec::new(), Vec::new());
    for name in other_pages(folder, &current) {
        let path = folder.join(&name);
        let Ok(text) = fs::read_to_string(&path) else {
            continue;
        };
        if has_valid_checksum(&name, &text) {
            fs::remove_file(&path).map_err(|error| {
                let path = path.display();
                Error::Usage(format!("cannot remove the outdated page {path}: {error}"))
            })?;
            removed.push(name);
        } else if report::is_feedback_page(&text) {
            kept.push(name);
        }
    }
    let folder = folder.display();
    if !removed.is_empty() && console.verbosity != Verbosity::Quiet {
        let (pages, names) = (
            pluralize(removed.len(), "outdated page"),
            join_list(removed),
        );
        let note = format!("removed {pages} from {folder}: {names}");
        console.print_labelled(WARNING, "note:", &note);
    }
    if !kept.is_empty() {
        console.warn(&[format!(
            "{folder} also holds {}, which this run did not write; a page that was edited or \
             renamed, or is from an older minejudge, is left for you to remove",
            join_list(kept)
        )]);
    }
    Ok(())
}

/// Returns whether `name` is unused in `folder`, or is a page that is as minejudge wrote it.
fn may_write(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    let is_unedited = |text: String| has_valid_checksum(name, &text);
    path.symlink_metadata().is_err()
        || path.is_file() && fs::read_to_string(&path).is_ok_and(is_unedited)
}

/// Returns the sorted names of the regular `.html` files in `folder` that are not in `current`.
fn other_pages(folder: &Path, current: &HashSet<String>) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.ends_with(".html") && !current.contains(name))
        .collect();
    names.sort();
    names
}

fn checksum_comment(name: &str, page: &str) -> String {
    format!("\n<!-- minejudge {} -->\n", Digest::of(&(name, page)))
}

fn has_valid_checksum(name: &str, text: &str) -> bool {
    let start = text.rfind("\n<!--").unwrap_or(0);
    text[start..] == checksum_comment(name, &text[..start])
}
