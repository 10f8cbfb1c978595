//! Checks the links between the pages of the manual.

use crate::support::{files_under, repo_path};
use regex::Regex;
use std::fs::read_to_string;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let docs = repo_path("docs");
    let files = files_under(&docs)
        .into_iter()
        .map(|(name, _)| docs.join(name));
    Vec::from_iter(files.filter(|path| path.extension().is_some_and(|it| it == "md")))
}

/// Returns whether a page has a heading to which GitHub gives this anchor.
fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = read_to_string(page).unwrap();
    let mut headings = text.lines().filter_map(|line| line.strip_prefix('#'));
    headings.any(|heading| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase();
        let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
        words.replace(is_dropped, "").replace(' ', "-") == anchor
    })
}

#[test]
fn every_link_leads_to_a_file_or_a_heading() {
    let link = Regex::new(r"\]\(([^)\s:#]*)#?([^)\s:]*)\)").unwrap();
    let mut broken = Vec::new();
    for page in [pages(), vec![repo_path("README.md")]].concat() {
        for parts in link.captures_iter(&read_to_string(&page).unwrap()) {
            let (whole, [file, anchor]) = parts.extract();
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{}: {whole}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read_to_string(repo_path("README.md")).unwrap();
    for page in pages() {
        let name = page.strip_prefix(repo_path("")).unwrap().display();
        assert!(readme.contains(&format!("]({name})")), "{name}");
    }
}
