//! Joins one student's sources into programs: a file that starts it, and the files that it needs.

use super::source::{Family, Source, outline};
use std::collections::{HashMap, HashSet};
use std::fs;

pub struct Program<'a> {
    /// The one that starts it comes first.
    pub files: Vec<&'a Source>,
    /// False for a file that lacks `main`. It is graded, as CE, only when there is nothing else.
    pub can_start: bool,
    pub problems: Vec<usize>,
}

pub fn assemble(sources: &[Source]) -> Vec<Program<'_>> {
    let graph = Graph::new(sources);
    let mut taken = vec![false; sources.len()];
    let mut programs = Vec::new();
    // First the files that start a program, then those left over that no other file uses, then
    // those that only use each other.
    let rounds: [&dyn Fn(usize, bool) -> bool; 3] = [
        &|file, _| graph.starts[file],
        &|file, taken| !taken && !graph.is_used[file],
        &|_, taken| !taken,
    ];
    for is_entry in rounds {
        for (entry, source) in sources.iter().enumerate() {
            if source.is_header() || !is_entry(entry, taken[entry]) {
                continue;
            }
            let files = graph.reach(entry, graph.neighbours(entry));
            files.iter().for_each(|&file| taken[file] = true);
            let files: Vec<&Source> = files.into_iter().map(|file| &sources[file]).collect();
            let mut problems = source.naming.problems.clone();
            if problems.is_empty() {
                problems.extend(files.iter().flat_map(|file| &file.naming.problems));
                problems.sort_unstable();
                problems.dedup();
            }
            programs.push(Program {
                files,
                can_start: graph.starts[entry],
                problems,
            });
        }
    }
    programs
}

/// Whether one file uses all the others, by name.
pub fn is_one_by_reference(sources: &[Source]) -> bool {
    let graph = Graph::new(sources);
    (0..sources.len())
        .any(|entry| graph.starts[entry] && graph.reach(entry, Vec::new()).len() == sources.len())
}

/// Which file uses which, by index.
struct Graph<'a> {
    sources: &'a [Source],
    families: Vec<Family>,
    uses: Vec<Vec<usize>>,
    is_used: Vec<bool>,
    starts: Vec<bool>,
}

impl<'a> Graph<'a> {
    fn new(sources: &'a [Source]) -> Self {
        let families: Vec<Family> = sources.iter().map(Source::family).collect();
        let modules: HashSet<&str> = sources.iter().map(Source::module).collect();
        let mut by_module: HashMap<(Family, &str), Vec<usize>> = HashMap::new();
        for (file, source) in sources.iter().enumerate() {
            by_module
                .entry((families[file], source.module()))
                .or_default()
                .push(file);
        }

        let (mut uses, mut defines_main) = (Vec::new(), Vec::new());
        let mut is_used = vec![false; sources.len()];
        for (file, source) in sources.iter().enumerate() {
            // A file that cannot be read any more fails when it is copied.
            let bytes = fs::read(&source.path).unwrap_or_default();
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let outline = outline(&text, families[file], &modules);
            let named = outline
                .uses
                .iter()
                .filter_map(|&name| by_module.get(&(families[file], name)));
            let mut used: Vec<usize> = named
                .flat_map(|files| nearest(sources, file, files))
                .collect();
            used.sort_unstable();
            if !source.is_named_as_test() {
                // `p2.py` may import `p1.py`, which is still the program for its own problem.
                for &other in &used {
                    let (own, theirs) = (&source.naming.problems, &sources[other].naming.problems);
                    is_used[other] |= own.is_empty() || theirs.is_empty() || own == theirs;
                }
            }
            uses.push(used);
            defines_main.push(outline.defines_main);
        }

        let starts = sources.iter().enumerate().map(|(file, source)| {
            let tests_another = source.is_named_as_test() && !uses[file].is_empty();
            match source.stem() {
                _ if source.is_header() => false,
                _ if families[file].has_main() => defines_main[file],
                "main" | "__main__" => true,
                _ => !is_used[file] && !tests_another,
            }
        });
        Self {
            starts: starts.collect(),
            sources,
            families,
            uses,
            is_used,
        }
    }

    fn may_serve(&self, file: usize, entry: usize) -> bool {
        let [own, wanted] = [file, entry].map(|index| &self.sources[index].naming.problems);
        self.families[file] == self.families[entry]
            && (own.is_empty() || wanted.is_empty() || own.iter().any(|p| wanted.contains(p)))
    }

    /// Compiled files need not name each other. Those beside the only `main` are taken as its own.
    fn neighbours(&self, entry: usize) -> Vec<usize> {
        let family = self.families[entry];
        if !family.compiles_together() || !self.starts[entry] {
            return Vec::new();
        }
        let folder = self.sources[entry].folder();
        let (mains, helpers): (Vec<usize>, Vec<usize>) = (0..self.sources.len())
            .filter(|&file| self.may_serve(file, entry) && self.sources[file].folder() == folder)
            .partition(|&file| self.starts[file]);
        // Beside `4396.cpp` often lie other exercises with `main` commented out. C and Java name
        // what they use, so those stay out.
        let named = &self.sources[entry].naming.problems;
        let takes_any = named.is_empty() || matches!(family, Family::Go | Family::Kotlin);
        let belongs = |&file: &usize| {
            let source = &self.sources[file];
            mains.len() == 1
                && !source.is_named_as_test()
                && (takes_any || source.naming.problems == *named)
        };
        helpers.into_iter().filter(belongs).collect()
    }

    /// `entry`, `extra`, and all that they use.
    fn reach(&self, entry: usize, extra: Vec<usize>) -> Vec<usize> {
        let mut files = [vec![entry], extra].concat();
        let mut seen = vec![false; self.sources.len()];
        files.iter().for_each(|&file| seen[file] = true);
        let mut next = 0;
        while let Some(&file) = files.get(next) {
            for &used in &self.uses[file] {
                // A file that is named outright is needed, whichever problem its own name has.
                let is_rival = self.starts[used] && self.families[used].has_main();
                if !std::mem::replace(&mut seen[used], true) && !is_rival {
                    files.push(used);
                }
            }
            next += 1;
        }
        files
    }
}

/// Of several files with one name, such as `a/Board.java` and `b/Board.java`, those closest to
/// `user`. A header and its source are chosen apart, as they may lie in `include` and `src`.
fn nearest(sources: &[Source], user: usize, files: &[usize]) -> Vec<usize> {
    let home = &sources[user];
    let closeness = |file: usize| {
        let (source, folder) = (&sources[file], sources[file].folder());
        let shared = folder
            .iter()
            .zip(home.folder())
            .take_while(|(a, b)| a == b)
            .count();
        let same_problem = source.naming.problems == home.naming.problems;
        (
            shared,
            same_problem,
            std::cmp::Reverse(folder.iter().count()),
        )
    };
    let mut chosen = Vec::new();
    for is_header in [true, false] {
        let alike = files
            .iter()
            .copied()
            .filter(|&file| sources[file].is_header() == is_header);
        let best = alike.clone().map(closeness).max();
        chosen.extend(alike.filter(|&file| file != user && Some(closeness(file)) == best));
    }
    chosen
}
