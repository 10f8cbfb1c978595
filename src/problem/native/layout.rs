//! Pairs inputs with their answers in the layouts that people use.

use crate::model::listed;
use crate::problem::{Case, CaseSettings, ProblemError, Result, walk};
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Layout {
    /// `NAME.in`
    Extension,
    /// `NAME/input.txt`
    Folder,
    /// `sample_input.txt`, `input/3.txt`
    Word,
}

fn folded(path: &Path) -> String {
    walk::name_of(path).to_lowercase()
}

fn is_input_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    name.eq_ignore_ascii_case("input") || name.eq_ignore_ascii_case("inputs")
}

fn layout_of(file: &Path) -> Option<Layout> {
    let name = folded(file.file_name()?.as_ref());
    let in_input_folder = file.ancestors().skip(1).any(is_input_folder);
    match &*name {
        "input.txt" => Some(Layout::Folder),
        _ if name.ends_with(".in") => Some(Layout::Extension),
        _ if !name.ends_with(".txt") || name.contains("output") || name == "expected.txt" => None,
        _ => (name.contains("input") || in_input_folder).then_some(Layout::Word),
    }
}

pub fn is_input(file: &Path) -> bool {
    layout_of(file).is_some()
}

/// The same path with `output` for `input`, in the same letter case.
pub fn with_output_for_input(path: &Path) -> PathBuf {
    let mut rest = path.as_os_str().as_bytes();
    let mut changed = Vec::new();
    while let Some(at) = rest
        .windows(5)
        .position(|word| word.eq_ignore_ascii_case(b"input"))
    {
        changed.extend(&rest[..at]);
        changed.extend(match &rest[at..at + 2] {
            b"IN" => b"OUTPUT",
            b"In" => b"Output",
            _ => b"output",
        });
        rest = &rest[at + 5..];
    }
    OsString::from_vec([&changed, rest].concat()).into()
}

/// The folder from which a file named on its own can be paired with its answer.
pub fn folder_of_lone_input(file: &Path) -> &Path {
    let folder = file.parent().unwrap_or(file);
    let is_nested = layout_of(file) == Some(Layout::Folder) || is_input_folder(folder);
    match folder.parent() {
        Some(outer) if is_nested && folder.file_name().is_some() => outer,
        _ => folder,
    }
}

impl Layout {
    fn case_name(self, input: &Path) -> String {
        match input.parent() {
            Some(folder) if self == Self::Folder && folder != Path::new("") => {
                walk::name_of(folder)
            }
            _ => walk::name_of(&input.with_extension("")),
        }
    }

    /// Where the answer may be, the preferred place first.
    fn answers(self, input: &Path) -> Vec<PathBuf> {
        let beside = |name: &Path| input.with_file_name(name);
        let mut places = match self {
            Self::Extension => vec![input.with_extension("out"), input.with_extension("ans")],
            Self::Folder => vec![
                beside("expected.txt".as_ref()),
                beside("output.txt".as_ref()),
            ],
            Self::Word => Vec::new(),
        };
        if self != Self::Extension {
            places.push(with_output_for_input(input));
            places.push(beside(&with_output_for_input(
                input.file_name().unwrap_or_default().as_ref(),
            )));
        }
        let mut seen = HashSet::from([folded(input)]);
        places.retain(|place| seen.insert(folded(place)));
        places
    }
}

fn looks_like_answer(file: &Path) -> bool {
    let path = folded(file);
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_text_answer =
        name == "expected.txt" || name.ends_with(".txt") && path.contains("output");
    name != "a.out" && (name.ends_with(".out") || name.ends_with(".ans") || is_text_answer)
}

/// The cases among a problem's files.
pub struct Pairing {
    pub cases: Vec<Case>,
    pub warnings: Vec<String>,
    /// How often each layout uses each of its places for the answer.
    habits: HashMap<(Layout, usize), usize>,
    root: PathBuf,
    settings: Arc<CaseSettings>,
}

impl Pairing {
    /// `wanted` is asked about each case's name and the path of its file.
    pub fn new(
        root: &Path,
        files: &[PathBuf],
        settings: Arc<CaseSettings>,
        wanted: impl Fn(&str, &Path) -> bool,
    ) -> Result<Self> {
        let mut by_name: HashMap<String, Vec<&PathBuf>> = HashMap::new();
        for file in files {
            by_name.entry(folded(file)).or_default().push(file);
        }
        let mut pairing = Self {
            cases: Vec::new(),
            warnings: Vec::new(),
            habits: HashMap::new(),
            root: root.to_owned(),
            settings,
        };
        let (mut claimed, mut unanswered) = (HashSet::new(), Vec::new());
        for (input, layout) in files
            .iter()
            .filter_map(|file| Some((file, layout_of(file)?)))
        {
            let mut found: Vec<(usize, &PathBuf)> = Vec::new();
            for (rank, place) in layout.answers(input).iter().enumerate() {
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
                [] => unanswered.push((layout, input)),
                [(rank, answer)] => {
                    *pairing.habits.entry((layout, rank)).or_default() += 1;
                    pairing.cases.push(pairing.case(name, input, answer));
                }
                _ => {
                    let both = listed(found.iter().map(|(_, answer)| answer.display()));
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
            let (one, other) = (a.input.display(), b.input.display());
            let what = format!(
                "{one} and {other} are both the case `{}`; rename one",
                a.name
            );
            return Err(ProblemError(what));
        }
        let orphans = files
            .iter()
            .filter(|file| looks_like_answer(file) && !claimed.contains(file));
        let orphans = orphans.filter(|file| wanted(&walk::name_of(file), file));
        let mut orphans: Vec<String> = orphans
            .map(|f| root.join(f).display().to_string())
            .collect();
        orphans.sort();
        if !orphans.is_empty() {
            pairing
                .warnings
                .push(format!("no input goes with {}", listed(orphans)));
        }
        Ok(pairing)
    }

    fn case(&self, name: String, input: &Path, answer: &Path) -> Case {
        let mut case = Case::new(
            name,
            self.root.join(input),
            self.root.join(answer),
            self.settings.clone(),
        );
        case.full_score = Some(1.0);
        case
    }

    /// Its answer is to go where most of its neighbours have theirs.
    fn unanswered_case(&self, layout: Layout, input: &Path) -> Case {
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
        match known {
            Ok(index) => self.cases[index].clone(),
            Err(_) if uses(Layout::Extension) > uses(Layout::Folder) => {
                self.unanswered_case(Layout::Extension, format!("{name}.in").as_ref())
            }
            Err(_) => self.unanswered_case(Layout::Folder, &Path::new(name).join("input.txt")),
        }
    }
}
