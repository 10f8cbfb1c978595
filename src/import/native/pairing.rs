//! Pairs the inputs among a problem's files with their answers.

use super::layout::{CaseLayout, Layouts, folded, looks_like_answer};
use super::short;
use crate::files::text::open_regular;
use crate::model::join_list;
use crate::problem::{Case, CasePlace, ProblemError, Result, walk};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The cases among a problem's files.
pub struct Pairing {
    pub cases: Vec<Case>,
    /// Files that look like answers, and have no input.
    pub orphans: Vec<PathBuf>,
    /// How often each layout uses each of its places for the answer.
    habits: HashMap<(CaseLayout, usize), usize>,
    root: PathBuf,
}

/// `a.out` beside `a.in` is more often a compiler's work than an answer, and so is `in` beside `in.c`.
fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = open_regular(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && crate::files::is_machine_code(&start)
}

impl Pairing {
    /// The short layout counts only where the usual ones find nothing.
    pub fn new(
        root: &Path,
        files: &[PathBuf],
        wanted: &dyn Fn(&str, &Path) -> bool,
    ) -> Result<Self> {
        let usual = Self::of(Layouts::Usual, root, files, wanted)?;
        match usual.cases.is_empty() {
            true => Self::of(Layouts::All, root, files, wanted),
            false => Ok(usual),
        }
    }

    /// `wanted` is asked about each case's name and the path of its file.
    pub fn of(
        layouts: Layouts,
        root: &Path,
        files: &[PathBuf],
        wanted: &dyn Fn(&str, &Path) -> bool,
    ) -> Result<Self> {
        let mut by_name: HashMap<String, Vec<&PathBuf>> = HashMap::new();
        let is_built = |file: &&PathBuf| {
            let may_be = file.ends_with("a.out") || file.extension().is_none();
            layouts == Layouts::All && may_be && is_executable(&root.join(file))
        };
        let files: Vec<&PathBuf> = files.iter().filter(|file| !is_built(file)).collect();
        for &file in &files {
            by_name.entry(folded(file)).or_default().push(file);
        }
        let mut pairing = Self {
            cases: Vec::new(),
            orphans: Vec::new(),
            habits: HashMap::new(),
            root: root.to_owned(),
        };
        let (mut claimed, mut unanswered) = (HashSet::new(), Vec::new());
        for (input, layout) in files
            .iter()
            .filter_map(|&file| Some((file, CaseLayout::of(file)?)))
            .filter(|&(_, layout)| layouts == Layouts::All || layout != CaseLayout::Short)
        {
            let mut places = layout.answers(input);
            if layouts == Layouts::All && !places.iter().any(|p| by_name.contains_key(&folded(p))) {
                // The layouts are mixed, as in `in/1.in` with `out/1.out`.
                places.extend(short::answers(input));
            }
            let mut found: Vec<(usize, &PathBuf)> = Vec::new();
            for (rank, place) in places.iter().enumerate() {
                let spellings = by_name.get(&folded(place)).into_iter().flatten();
                // `A.in` and `a.in` side by side each keep the answer that is spelled as they are.
                let has_twin = by_name[&folded(input)].len() > 1;
                found.extend(
                    spellings
                        .filter(|s| !has_twin || **s == place)
                        .map(|&s| (rank, s)),
                );
            }
            claimed.extend(found.iter().map(|&(_, answer)| answer));
            let name = layout.case_name(input);
            match found[..] {
                _ if !wanted(&name, input) => {}
                [] if layout == CaseLayout::Short && !short::needs_no_answer(input) => {}
                [] => unanswered.push((layout, input)),
                [(rank, answer)] => {
                    *pairing.habits.entry((layout, rank)).or_default() += 1;
                    pairing.cases.push(pairing.case(name, input, answer));
                }
                _ => {
                    let both = join_list(found.iter().map(|(_, answer)| answer.display()));
                    let what = format!("its answer could be {both}; remove all but one");
                    return Err(ProblemError::at(&root.join(input), what));
                }
            }
        }
        for (layout, input) in unanswered {
            pairing.cases.push(pairing.unanswered_case(layout, input));
        }
        pairing
            .cases
            .sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        if let Some([a, b]) = pairing
            .cases
            .array_windows()
            .find(|[a, b]| a.name == b.name)
        {
            let (one, other) = (a.input().shown(), b.input().shown());
            let what = format!(
                "{one} and {other} are both the case `{}`; rename one",
                a.name
            );
            return Err(ProblemError(what));
        }
        let orphans = files
            .into_iter()
            .filter(|file| looks_like_answer(file) && !claimed.contains(file));
        let orphans = orphans.filter(|file| wanted(&walk::name_of(file), file));
        pairing.orphans = orphans.map(|file| root.join(file)).collect();
        pairing.orphans.sort();
        Ok(pairing)
    }

    fn case(&self, name: String, input: &Path, answer: &Path) -> Case {
        let (input, answer) = (self.root.join(input), self.root.join(answer));
        let mut case = Case::new(name, input, answer);
        case.expectation.full_score = Some(1.0);
        case
    }

    /// Its answer is to go where most of its neighbours have theirs.
    fn unanswered_case(&self, layout: CaseLayout, input: &Path) -> Case {
        let places = layout.answers(input).into_iter().enumerate().rev();
        let usual = places.max_by_key(|&(rank, _)| self.habits.get(&(layout, rank)));
        let answer = usual.map(|(_, place)| place).unwrap_or_default();
        self.case(layout.case_name(input), input, &answer)
    }

    /// The case of this name, or where it is to be written: as `NAME.in` if the others are.
    pub fn place_for(&self, name: &str) -> Case {
        let known = self
            .cases
            .binary_search_by(|c| alphanumeric_sort::compare_str(&c.name, name));
        let uses = |layout| -> usize {
            (0..3)
                .filter_map(|rank| self.habits.get(&(layout, rank)))
                .sum()
        };
        // A case in a usual layout would hide all those in the short one.
        let is_short = |case: &&Case| {
            let input = case.input().path().strip_prefix(&self.root);
            input.is_ok_and(|input| CaseLayout::of(input) == Some(CaseLayout::Short))
        };
        if known.is_err() && self.cases.iter().any(|case| is_short(&case)) {
            let mut cases = self.cases.iter().rev();
            return match cases.find_map(|case| CasePlace::like(case, &self.root)) {
                Some(place) => place.case(name),
                None => self.unanswered_case(CaseLayout::Short, format!("in_{name}.txt").as_ref()),
            };
        }
        match known {
            Ok(index) => self.cases[index].clone(),
            Err(_) if uses(CaseLayout::Extension) > uses(CaseLayout::Folder) => {
                self.unanswered_case(CaseLayout::Extension, format!("{name}.in").as_ref())
            }
            Err(_) => self.unanswered_case(CaseLayout::Folder, &Path::new(name).join("input.txt")),
        }
    }
}
