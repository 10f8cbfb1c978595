//! Which source uses which, and the programs that they make up.

use super::java;
use super::outline::{defines_main, file_name, references, skim, stem};
use crate::language::{Language, LanguageDescription, Languages, describe_file, is_header};
use crate::problem::{ProblemMatch, SourceFile};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// A source or a header. Other nodes are given by their index in the graph.
pub struct Node<'a> {
    /// Its index among the files.
    pub file: usize,
    /// `None` for a file that is never a program by itself.
    pub language: Option<&'a Language>,
    pub description: &'static LanguageDescription,
    pub claim: ProblemMatch,
    pub folder: &'a Path,
    stem: &'a str,
    /// The name by which other files refer to it.
    pub module: &'a str,
    pub uses: Vec<usize>,
    calls: Vec<usize>,
    main_classes: Vec<String>,
    pub starts: bool,
    is_used: bool,
    /// It has a `main`, but another file with one calls on it.
    pub is_called: bool,
}

impl<'a> Node<'a> {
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
            claim: source.claim,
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

    /// `test_sum`, `sum-tests` and `SumTest`, but not `contest`.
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

    /// Its rank, if its name says that it starts the program. Where the linker finds `main`, two of
    /// them are two programs, whatever they are called.
    pub fn convention(&self, entry: Option<&str>) -> Option<usize> {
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

    fn may_serve(&self, entry: &Self) -> bool {
        let claims = [self.claim, entry.claim];
        let same_side =
            (self.claim == ProblemMatch::Foreign) == (entry.claim == ProblemMatch::Foreign);
        self.family() == entry.family() && (claims.contains(&ProblemMatch::Unnamed) || same_side)
    }
}

pub struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
}

/// Whether one of these files uses all the others, by name.
pub fn is_one_by_reference(files: &[SourceFile]) -> bool {
    let graph = Graph::new(files, |name| Languages::built_in().of_file(name));
    if let [only] = &graph.nodes[..]
        && only.description.has_main()
    {
        return only.language.is_some()
            && defines_main(only.description, &skim(&files[only.file].blob));
    }
    let count = graph.nodes.len();
    (0..count).any(|entry| graph.nodes[entry].starts && graph.reach(vec![entry]).len() == count)
}

impl<'a> Graph<'a> {
    pub fn new(
        files: &'a [SourceFile],
        language_of: impl Fn(&str) -> Option<&'a Language>,
    ) -> Self {
        let nodes = files.iter().enumerate().filter_map(|(at, file)| {
            let language = language_of(&file.name).filter(|_| !is_header(&file.name));
            (language.is_some() || is_header(&file.name)).then(|| Node::new(at, file, language))
        });
        let mut graph = Self {
            nodes: nodes.collect(),
        };
        // A lone file is the program whatever it holds, so it is not parsed.
        if graph.nodes.len() > 1 {
            graph.link(files);
        }
        graph.mark_starts();
        graph
    }

    fn link(&mut self, files: &[SourceFile]) {
        let modules: HashSet<&str> = self.nodes.iter().map(|node| node.module).collect();
        let mut by_module: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
        for (at, node) in self.nodes.iter().enumerate() {
            let namesakes = by_module.entry((node.family(), node.module));
            namesakes.or_default().push(at);
        }
        for at in 0..self.nodes.len() {
            let language = self.nodes[at].description;
            let text = skim(&files[self.nodes[at].file].blob);
            let found = references(language, &text, &modules);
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
                    claim == used.claim || [claim, used.claim].contains(&ProblemMatch::Unnamed);
                used.is_called |= is_called;
            }
        }
        for node in &mut self.nodes {
            node.starts = match node.language {
                None => false,
                Some(_) if node.description.has_main() => node.starts,
                Some(_) => {
                    node.convention(None).is_some() || !node.is_used && !node.tests_another()
                }
            };
        }
    }

    /// Of several files with one name, such as `a/Board.java` and `b/Board.java`, those closest to
    /// `user`. A header and its source are chosen apart, as they may lie in `include` and `src`.
    fn nearest(&self, user: usize, namesakes: &[usize]) -> Vec<usize> {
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
            let alike = namesakes.iter().copied();
            let alike = alike.filter(|&at| self.nodes[at].language.is_none() == is_header);
            let best = alike.clone().map(closeness).max();
            chosen.extend(alike.filter(|&at| at != user && Some(closeness(at)) == best));
        }
        chosen
    }

    /// Compiled files need not name each other. Those beside the only `main` are taken as its own.
    fn neighbours(&self, entry: &Node) -> Vec<usize> {
        if !entry.description.compiles_together || !entry.starts {
            return Vec::new();
        }
        let (mains, helpers): (Vec<usize>, Vec<usize>) = (0..self.nodes.len())
            .filter(|&at| self.nodes[at].may_serve(entry) && self.nodes[at].folder == entry.folder)
            .partition(|&at| self.nodes[at].starts);
        // Beside `4396.cpp` often lie other exercises with `main` commented out. C and Java name
        // what they use, so those stay out.
        let takes_any = entry.claim == ProblemMatch::Unnamed || entry.description.has_package_scope;
        let belongs = |&at: &usize| {
            let node = &self.nodes[at];
            mains.len() == 1 && !node.is_named_as_test() && (takes_any || node.claim == entry.claim)
        };
        helpers.into_iter().filter(belongs).collect()
    }

    /// These nodes, and all that they use.
    pub fn reach(&self, mut nodes: Vec<usize>) -> Vec<usize> {
        let mut seen = vec![false; self.nodes.len()];
        nodes.retain(|&at| !std::mem::replace(&mut seen[at], true));
        let mut next = 0;
        while let Some(&at) = nodes.get(next) {
            for &used in &self.nodes[at].uses {
                // A file that is named outright is needed, whichever problem its own name has.
                let is_rival = self.nodes[used].starts && self.nodes[used].description.has_main();
                if !std::mem::replace(&mut seen[used], true) && !is_rival {
                    nodes.push(used);
                }
            }
            next += 1;
        }
        nodes
    }

    pub fn program_of(&self, entry: usize) -> Vec<usize> {
        self.reach([vec![entry], self.neighbours(&self.nodes[entry])].concat())
    }

    /// Every source is in at least one. Each has its first file first.
    pub fn programs(&self) -> Vec<Vec<usize>> {
        let mut taken = vec![false; self.nodes.len()];
        let mut programs = Vec::new();
        // First the files that start a program, then those left over that no other file uses, then
        // those that only use each other.
        let rounds: [fn(&Node, bool) -> bool; 3] = [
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
