//! Builds the graph of includes and imports between a submission's files, and groups the files into
//! programs.

mod cmake;

use super::java;
use super::outline::{defines_main, file_name, read_code, read_text, references, stem};
use crate::language::notebook::is_notebook;
use crate::language::{Language, LanguageDescription, LanguageRegistry, describe_file, is_header};
use crate::problem::{PathProblemMatch, SourceFile};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

/// One source or header file in the [`ImportGraph`]. It refers to other files by their index in the
/// graph.
pub struct ImportGraphFile<'a> {
    /// The index of this file in the submission's list of files.
    pub file: usize,
    /// The file's language. It is `None` for a file that can never be a program alone, such as a
    /// header.
    pub language: Option<&'a Language>,
    pub description: &'static LanguageDescription,
    pub claim: PathProblemMatch,
    pub folder: &'a Path,
    stem: &'a str,
    /// The module name that other files use to refer to this file.
    pub module: &'a str,
    pub uses: Vec<usize>,
    calls: Vec<usize>,
    main_classes: Vec<String>,
    /// Whether the file can start a program.
    pub starts: bool,
    is_used: bool,
    /// Whether another file that has a `main` calls code in this file.
    pub is_called: bool,
}

impl<'a> ImportGraphFile<'a> {
    fn new(file: usize, source: &'a SourceFile, language: Option<&'a Language>) -> Self {
        let (stem, description) = (stem(&source.name), describe_file(&source.name));
        let folder = Path::new(&source.name).parent().unwrap_or(Path::new(""));
        let module = match description.folder_module == Some(stem) {
            true => file_name(folder.to_str().unwrap_or_default()),
            false => stem,
        };
        Self {
            file,
            language: language.filter(|_| stem != "__init__"),
            description,
            claim: source.problem_match,
            folder,
            stem,
            module,
            uses: Vec::new(),
            calls: Vec::new(),
            main_classes: Vec::new(),
            starts: false,
            is_used: false,
            is_called: false,
        }
    }

    /// Returns true for names such as `test_sum`, `sum-tests` and `SumTest`, but not for `contest`.
    pub fn is_named_as_test(&self) -> bool {
        let mut words = self.stem.split(|c: char| !c.is_alphabetic());
        words.any(|word| {
            let in_camel_case = ["Test", "Tests"].iter().any(|end| word.ends_with(end))
                || ["Test", "test"].iter().any(|start| {
                    (word.strip_prefix(start)).is_some_and(|r| r.starts_with(char::is_uppercase))
                });
            in_camel_case || ["test", "tests"].contains(&&*word.to_lowercase())
        })
    }

    pub fn tests_another(&self) -> bool {
        self.is_named_as_test() && !self.uses.is_empty()
    }

    /// Returns a rank if the file or its class has a conventional name for an entry point, such as
    /// `main.py`. A lower rank is better. In languages where the linker finds `main`, names give no
    /// rank: two files that each define `main` are two programs.
    pub fn conventional_rank(&self, entry: Option<&str>) -> Option<usize> {
        if self.description.starts_by_class {
            let classes = self.main_classes.iter();
            return classes
                .filter_map(|class| java::rank(class, entry, None))
                .min();
        }
        let is_own_name = |usual: &&str| self.stem.eq_ignore_ascii_case(usual);
        let rank = ["__main__", "main"].iter().position(is_own_name);
        rank.filter(|_| !self.description.compiles_together)
    }

    pub fn family(&self) -> &'static str {
        self.description.family
    }

    fn may_belong_to(&self, entry: &Self) -> bool {
        let claims = [self.claim, entry.claim];
        let same_side = (self.claim == PathProblemMatch::OtherProblem)
            == (entry.claim == PathProblemMatch::OtherProblem);
        self.family() == entry.family()
            && (claims.contains(&PathProblemMatch::Unnamed) || same_side)
    }
}

/// A graph of a submission's sources and headers. Each file has an edge to every file that it
/// includes or imports.
pub struct ImportGraph<'a> {
    pub nodes: Vec<ImportGraphFile<'a>>,
    /// The sources of each executable that a `CMakeLists.txt` declares. The first has the `main`.
    targets: Vec<Vec<usize>>,
}

/// Returns whether one of these files starts a program and refers to all the others.
pub fn forms_one_program(files: &[SourceFile]) -> bool {
    let graph = ImportGraph::new(files, |name| LanguageRegistry::built_in().of_file(name));
    if let [only] = &graph.nodes[..]
        && only.description.has_main()
    {
        return only.language.is_some()
            && defines_main(only.description, &read_text(&files[only.file].blob));
    }
    let count = graph.nodes.len();
    (0..count).any(|entry| graph.nodes[entry].starts && graph.reachable(vec![entry]).len() == count)
}

impl<'a> ImportGraph<'a> {
    pub fn new(
        files: &'a [SourceFile],
        language_of: impl Fn(&str) -> Option<&'a Language>,
    ) -> Self {
        let nodes = files.iter().enumerate().filter_map(|(at, file)| {
            let language = language_of(&file.name).filter(|_| !is_header(&file.name));
            (language.is_some() || is_header(&file.name))
                .then(|| ImportGraphFile::new(at, file, language))
        });
        let mut graph = Self {
            nodes: nodes.collect(),
            targets: Vec::new(),
        };
        // A single file is always the program, so it does not need to be parsed.
        if graph.nodes.len() > 1 {
            graph.link(files);
        }
        graph.mark_starts();
        graph.read_targets(files);
        graph
    }

    /// Reads the executables of the submission's CMake projects. A target is passed over if it is
    /// out of date: if it has no single `main`, or lacks a source that goes with one of its headers.
    fn read_targets(&mut self, files: &[SourceFile]) {
        let sources = self.nodes.iter().zip(0..);
        let sources =
            sources.filter(|(node, _)| node.language.is_some() && node.description.is_c_or_cpp());
        let by_path: HashMap<&Path, usize> =
            (sources.map(|(node, at)| (Path::new(&files[node.file].name), at))).collect();
        let is_project = |file: &&SourceFile| file_name(&file.name) == "CMakeLists.txt";
        for project in files
            .iter()
            .filter(is_project)
            .filter(|_| by_path.len() > 1)
        {
            let folder = Path::new(&project.name).with_file_name("");
            for paths in cmake::executables(&folder, &read_text(&project.blob)) {
                let listed = paths
                    .iter()
                    .filter_map(|path| by_path.get(&**path).copied());
                let (mains, helpers): (BTreeSet<usize>, BTreeSet<usize>) =
                    listed.partition(|&at| self.nodes[at].starts);
                let target = Vec::from_iter(mains.iter().chain(&helpers).copied());
                if mains.len() == 1 && !self.targets.contains(&target) && self.is_complete(&target)
                {
                    self.targets.push(target);
                }
            }
        }
    }

    /// Returns whether these sources use no other source, directly or through headers.
    fn is_complete(&self, sources: &[usize]) -> bool {
        let used = self.reachable(sources.to_vec());
        (used[sources.len()..].iter()).all(|&at| self.nodes[at].language.is_none())
    }

    /// Returns the CMake targets that contain this source.
    pub fn targets_with(&self, source: usize) -> impl Iterator<Item = &Vec<usize>> {
        (self.targets.iter()).filter(move |target| target.contains(&source))
    }

    /// Returns a source for each other CMake target that has the same `main` as `program`. Given that
    /// source, [`Self::program_of`] returns that target.
    pub fn other_targets(&self, program: &[usize]) -> impl Iterator<Item = usize> {
        self.targets_with(program[0]).skip(1).filter_map(|target| {
            let selects_it = |&at: &usize| self.targets_with(at).next() == Some(target);
            target.iter().copied().find(selects_it)
        })
    }

    fn link(&mut self, files: &[SourceFile]) {
        let modules: HashSet<&str> = self.nodes.iter().map(|node| node.module).collect();
        let mut by_module: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
        // Python cannot import a notebook.
        let nodes = self.nodes.iter().enumerate();
        for (at, node) in nodes.filter(|(_, node)| !is_notebook(&files[node.file].name)) {
            let same_named = by_module.entry((node.family(), node.module));
            same_named.or_default().push(at);
        }
        for at in 0..self.nodes.len() {
            let language = self.nodes[at].description;
            let file = &files[self.nodes[at].file];
            let text = read_code(&file.name, &file.blob);
            let mut found = references(language, &text, &modules);
            let has_header = |name: &&str| {
                let mut same_named = by_module
                    .get(&(language.family, *name))
                    .into_iter()
                    .flatten();
                same_named.any(|&other| self.nodes[other].language.is_none())
            };
            for name in found.bracketed.drain().filter(has_header) {
                found.uses.insert(name);
                found.calls.insert(name);
            }
            let [uses, calls] = [&found.uses, &found.calls].map(|names| {
                let named = names
                    .iter()
                    .filter_map(|&name| by_module.get(&(language.family, name)));
                let mut found: Vec<usize> = named.flat_map(|all| self.nearest(at, all)).collect();
                found.sort_unstable();
                found
            });
            let node = &mut self.nodes[at];
            (node.uses, node.calls, node.starts) = (uses, calls, defines_main(language, &text));
            if language.starts_by_class && node.starts {
                node.main_classes = java::classes(&text).with_main;
            }
        }
    }

    fn mark_starts(&mut self) {
        for at in 0..self.nodes.len() {
            if self.nodes[at].is_named_as_test() {
                continue;
            }
            let (claim, has_main) = (self.nodes[at].claim, self.nodes[at].starts);
            for used in self.nodes[at].uses.clone() {
                let is_called = has_main && self.nodes[at].calls.contains(&used);
                let used = &mut self.nodes[used];
                // `p2.py` may import `p1.py`, which is still the program for its own problem.
                used.is_used |=
                    claim == used.claim || [claim, used.claim].contains(&PathProblemMatch::Unnamed);
                used.is_called |= is_called;
            }
        }
        for node in &mut self.nodes {
            node.starts = match node.language {
                None => false,
                Some(_) if node.description.has_main() => node.starts,
                Some(_) => {
                    node.conventional_rank(None).is_some() || !node.is_used && !node.tests_another()
                }
            };
        }
    }

    /// Chooses among files with the same name, such as `a/Board.java` and `b/Board.java`. Returns
    /// those whose folder is closest to the importing file `user`. Headers and sources are chosen
    /// separately, because they may be in `include` and `src`.
    fn nearest(&self, user: usize, same_named: &[usize]) -> Vec<usize> {
        let home = &self.nodes[user];
        let closeness = |at: usize| {
            let node = &self.nodes[at];
            let shared = node.folder.iter().zip(home.folder);
            let shared = shared.take_while(|(a, b)| a == b).count();
            let depth = node.folder.iter().count();
            (shared, node.claim == home.claim, Reverse(depth))
        };
        let mut chosen = Vec::new();
        for is_header in [true, false] {
            let alike = same_named.iter().copied();
            let alike = alike.filter(|&at| self.nodes[at].language.is_none() == is_header);
            let best = alike.clone().map(closeness).max();
            chosen.extend(alike.filter(|&at| at != user && Some(closeness(at)) == best));
        }
        chosen
    }

    /// Returns the other sources in the folder of `entry` that belong to its program, if `entry`
    /// has the only `main` in that folder. This is needed because files that are compiled together
    /// do not have to import each other.
    fn neighbours(&self, entry: &ImportGraphFile) -> Vec<usize> {
        if !entry.description.compiles_together || !entry.starts {
            return Vec::new();
        }
        let (mains, helpers): (Vec<usize>, Vec<usize>) = (0..self.nodes.len())
            .filter(|&at| {
                self.nodes[at].may_belong_to(entry) && self.nodes[at].folder == entry.folder
            })
            .partition(|&at| self.nodes[at].starts);
        // The folder of `4396.cpp` often holds other exercises with `main` commented out. C and
        // Java sources refer explicitly to the files that they use, so those other exercises can be
        // left out.
        let takes_any =
            entry.claim == PathProblemMatch::Unnamed || entry.description.has_package_scope;
        let belongs = |&at: &usize| {
            let node = &self.nodes[at];
            mains.len() == 1 && !node.is_named_as_test() && (takes_any || node.claim == entry.claim)
        };
        helpers.into_iter().filter(belongs).collect()
    }

    /// Returns these nodes and all that they use, directly or indirectly.
    pub fn reachable(&self, mut nodes: Vec<usize>) -> Vec<usize> {
        let mut seen = vec![false; self.nodes.len()];
        nodes.retain(|&at| !std::mem::replace(&mut seen[at], true));
        let mut next = 0;
        while let Some(&at) = nodes.get(next) {
            for &used in &self.nodes[at].uses {
                // A file that the source refers to is needed, even if its name matches another
                // problem.
                let is_rival = self.nodes[used].starts && self.nodes[used].description.has_main();
                if !std::mem::replace(&mut seen[used], true) && !is_rival {
                    nodes.push(used);
                }
            }
            next += 1;
        }
        nodes
    }

    /// Returns the files of the program that `entry` starts, or of the first CMake target that
    /// contains `entry`.
    pub fn program_of(&self, entry: usize) -> Vec<usize> {
        self.reachable(match self.targets_with(entry).next() {
            Some(target) => target.clone(),
            None => [vec![entry], self.neighbours(&self.nodes[entry])].concat(),
        })
    }

    /// Returns each program as a list of node indices, with the file that starts the program first.
    /// Every source belongs to at least one program.
    pub fn programs(&self) -> Vec<Vec<usize>> {
        let mut taken = vec![false; self.nodes.len()];
        for &at in self.targets.iter().flatten() {
            taken[at] = true;
        }
        let mut programs = Vec::new();
        // The first file of each program is chosen in three rounds. Round 1 takes the files that
        // can start a program. Round 2 takes the remaining files that no other file uses. Round 3
        // takes the rest, which use each other in a cycle.
        let rounds: [fn(&ImportGraphFile, bool) -> bool; 3] = [
            |node, _| node.starts,
            |node, taken| !taken && !node.is_used,
            |_, taken| !taken,
        ];
        for is_entry in rounds {
            for (entry, node) in self.nodes.iter().enumerate() {
                if node.language.is_some() && is_entry(node, taken[entry]) {
                    let program = self.program_of(entry);
                    for &at in &program {
                        taken[at] = true;
                    }
                    programs.push(program);
                }
            }
        }
        programs
    }
}
