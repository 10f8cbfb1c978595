//! Pairs the inputs among a problem's files with their answers.

use super::layout::{AllowedCaseLayouts, CaseLayout, folded, looks_like_answer};
use super::short_layout;
use crate::files::text::open_regular;
use crate::import::walk;
use crate::model::join_list;
use crate::problem::{Case, CasePathPattern, ProblemError, Result};
use alphanumeric_sort::compare_str;
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Decides whether a case is wanted, given its name and the path of its input.
type CaseFilter<'a> = &'a dyn Fn(&str, &Path) -> bool;

/// The cases that were found by pairing a problem's input files with its answer files.
pub struct InputAnswerPairs {
    pub cases: Vec<Case>,
    /// The files that look like answers but have no input.
    pub orphans: Vec<PathBuf>,
    /// How many cases use each way of naming the answer. The key is the naming convention and an
    /// index into the result of [`CaseLayout::answers`].
    answer_counts: HashMap<(CaseLayout, usize), usize>,
    root: PathBuf,
}

/// Returns whether a file is compiled code. `a.out` next to `a.in` is more often a compiler's
/// output than an answer. Likewise, `in` next to `in.c` is more often a compiler's output than an
/// input.
fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = open_regular(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && crate::files::is_machine_code(&start)
}

impl InputAnswerPairs {
    /// Pairs the files by the usual naming conventions. If that finds no case, tries again with the
    /// short convention (`in_1.txt`) too.
    pub fn new(root: &Path, files: &[PathBuf], wanted: CaseFilter) -> Result<Self> {
        let usual = Self::of(AllowedCaseLayouts::Usual, root, files, wanted)?;
        match usual.cases.is_empty() {
            true => Self::of(AllowedCaseLayouts::All, root, files, wanted),
            false => Ok(usual),
        }
    }

    /// Pairs `files`, which are relative to `root`, by the naming conventions in `set`.
    pub fn of(
        set: AllowedCaseLayouts,
        root: &Path,
        files: &[PathBuf],
        wanted: CaseFilter,
    ) -> Result<Self> {
        let mut by_name: HashMap<String, Vec<&PathBuf>> = HashMap::new();
        let is_built = |file: &&PathBuf| {
            let may_be = file.ends_with("a.out") || file.extension().is_none();
            set == AllowedCaseLayouts::All && may_be && is_executable(&root.join(file))
        };
        let files: Vec<&PathBuf> = files.iter().filter(|file| !is_built(file)).collect();
        for &file in &files {
            by_name.entry(folded(file)).or_default().push(file);
        }
        let mut pairing = Self {
            cases: Vec::new(),
            orphans: Vec::new(),
            answer_counts: HashMap::new(),
            root: root.to_owned(),
        };
        let (mut claimed, mut unanswered) = (HashSet::new(), Vec::new());
        for &input in &files {
            let is_in_set =
                |&layout: &_| set == AllowedCaseLayouts::All || layout != CaseLayout::Short;
            let Some(layout) = CaseLayout::of(input).filter(is_in_set) else {
                continue;
            };
            let mut paths = layout.answers(input);
            if set == AllowedCaseLayouts::All
                && !paths.iter().any(|p| by_name.contains_key(&folded(p)))
            {
                // The naming conventions may be mixed, as in `in/1.in` with `out/1.out`.
                paths.extend(short_layout::answers(input));
            }
            // If both `A.in` and `a.in` exist, each input gets the answer whose name has the same
            // letter case.
            let is_exact = by_name[&folded(input)].len() > 1;
            let mut found: Vec<(usize, &PathBuf)> = Vec::new();
            for (rank, path) in paths.iter().enumerate() {
                let spellings = by_name.get(&folded(path)).into_iter().flatten();
                let spellings = spellings.filter(|&&spelling| !is_exact || spelling == path);
                found.extend(spellings.map(|&spelling| (rank, spelling)));
            }
            claimed.extend(found.iter().map(|&(_, answer)| answer));
            let name = layout.case_name(input);
            match found[..] {
                _ if !wanted(&name, input) => {}
                [] if layout == CaseLayout::Short && !short_layout::needs_no_answer(input) => {}
                [] => unanswered.push((layout, input)),
                [(rank, answer)] => {
                    *pairing.answer_counts.entry((layout, rank)).or_default() += 1;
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
        let cases = &mut pairing.cases;
        cases.sort_by(|a, b| compare_str(&a.name, &b.name));
        if let Some([a, b]) = cases.array_windows().find(|[a, b]| a.name == b.name) {
            let (name, one, other) = (&a.name, a.input().display_path(), b.input().display_path());
            let what = format!("{one} and {other} are both the case `{name}`; rename one");
            return Err(ProblemError(what));
        }
        let is_orphan = |file: &&PathBuf| looks_like_answer(file) && !claimed.contains(file);
        let orphans = files.into_iter().filter(is_orphan);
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

    /// Creates a case whose answer file does not exist yet. The answer's path follows the naming
    /// that most other cases use.
    fn unanswered_case(&self, layout: CaseLayout, input: &Path) -> Case {
        let paths = layout.answers(input).into_iter().enumerate().rev();
        let usual = paths.max_by_key(|&(rank, _)| self.answer_counts.get(&(layout, rank)));
        let answer = usual.map(|(_, path)| path).unwrap_or_default();
        self.case(layout.case_name(input), input, &answer)
    }

    /// Returns the case with this name. If there is none, returns a new case whose paths follow the
    /// naming convention of the other cases.
    pub fn case_named(&self, name: &str) -> Case {
        if let Ok(index) = self.cases.binary_search_by(|c| compare_str(&c.name, name)) {
            return self.cases[index].clone();
        }
        let count = |layout, rank| self.answer_counts.get(&(layout, rank));
        let uses = |layout| -> usize { (0..3).filter_map(|rank| count(layout, rank)).sum() };
        let is_short = |case: &Case| {
            let input = case.input().path().strip_prefix(&self.root);
            input.is_ok_and(|input| CaseLayout::of(input) == Some(CaseLayout::Short))
        };
        // If the existing cases have short names such as `in_1.txt`, the new case needs one too. A
        // single case with a usual name would make the search ignore all the cases with short
        // names.
        if self.cases.iter().any(is_short) {
            let mut cases = self.cases.iter().rev();
            match cases.find_map(|case| CasePathPattern::like(case, &self.root)) {
                Some(pattern) => pattern.case(name),
                None => self.unanswered_case(CaseLayout::Short, format!("in_{name}.txt").as_ref()),
            }
        } else if uses(CaseLayout::Extension) > uses(CaseLayout::Folder) {
            self.unanswered_case(CaseLayout::Extension, format!("{name}.in").as_ref())
        } else {
            self.unanswered_case(CaseLayout::Folder, &Path::new(name).join("input.txt"))
        }
    }
}
